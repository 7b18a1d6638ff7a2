"""The candidates that are plain data, and so can be stored and sent to a worker."""

from collections.abc import Sequence

import msgspec

from ensdiv_core.candidates.catalogued import CatalogueCandidate
from ensdiv_core.candidates.notices import Notice
from ensdiv_core.candidates.out_of_fold import sampling
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.strong import StrongCandidate

StoredCandidate = CatalogueCandidate | StrongCandidate | SearchCandidate


def to_bytes(candidate: StoredCandidate) -> bytes:
    """The same for equal candidates, so its digest is the candidate's id."""
    return msgspec.json.encode(candidate, order="sorted")


def from_bytes(data: bytes) -> StoredCandidate:
    return msgspec.json.decode(data, type=StoredCandidate)


def lone_search(members: Sequence[StoredCandidate]) -> SearchCandidate | None:
    """The search that is the whole team, if it is one."""
    return members[0] if len(members) == 1 and isinstance(members[0], SearchCandidate) else None


def sampling_in_model(members: Sequence[StoredCandidate], n_rows: int) -> list[Notice]:
    """Which members of a saved model are trained on a sample."""
    limited = [
        member
        for member in members
        if not (isinstance(member, StrongCandidate) and member.learner.can_use_all_rows)
    ]
    return sampling(limited, n_rows)
