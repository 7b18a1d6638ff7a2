"""The candidates that are plain data, and so can be stored and sent to a worker."""

import msgspec

from ensdiv_core.candidates.catalogued import CatalogueCandidate
from ensdiv_core.candidates.searched import SearchCandidate

StoredCandidate = CatalogueCandidate | SearchCandidate


def to_bytes(candidate: StoredCandidate) -> bytes:
    """The same for equal candidates, so its digest is the candidate's id."""
    return msgspec.json.encode(candidate, order="sorted")


def from_bytes(data: bytes) -> StoredCandidate:
    return msgspec.json.decode(data, type=StoredCandidate)
