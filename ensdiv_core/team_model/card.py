"""What a model's file records beside the estimator."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec

from ensdiv_core import messages
from ensdiv_core.errors import InputError
from ensdiv_core.tables.date_parts import DatePart
from ensdiv_core.tables.limits import MAX_BYTES
from ensdiv_core.tables.schema import Schema

FORMAT = 5
NAME = "ensdiv.json"
_MAX_DECISION_LENGTH = 100_000
"""A template can repeat and pad its values. Past this length, the card's English is used."""

Value = float | str | None
Typical = dict[str, list[tuple[Value, float]]]
"""By column, a few values that stand for all of its rows, each with its weight."""


@dataclass(frozen=True)
class Card:
    schema: Schema
    classes: tuple[str, ...]
    """As typed, in the order of the estimator's own."""
    versions: dict[str, str]
    """The version of each library that saved the estimator."""
    typical: Typical = field(default_factory=dict)
    """The reasons for a prediction need these."""
    inverse_temperature: float | None = None
    """This makes probabilities of the shares of a published search's votes."""
    decision: str = ""
    """The user's goal and the rule that meets it, in words. The estimator holds the rule itself."""
    date_parts: dict[str, DatePart] = field(default_factory=dict)
    """By their names, the numbers that the estimator takes in the place of the dates."""

    def to_json(self) -> str:
        """The decision is there twice: in English for any reader, and as a message for ensdiv."""
        own = asdict(self) | {"decision_message": messages.to_data(self.decision)}
        return json.dumps(own.pop("schema") | own | {"format": FORMAT}, indent=1)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Card":
        card = msgspec.convert(fields | {"schema": fields}, cls)
        if messages.length_at_most(fields["decision_message"]) > _MAX_DECISION_LENGTH:
            return card
        return cls(**vars(card) | {"decision": messages.from_data(fields["decision_message"])})


def read_fields(data: bytes) -> dict[str, Any]:
    """Give the card of a model's file, as it is stored."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 8 * MAX_BYTES:
            raise InputError("The model file expands to more than 4 GB, so it is not loaded.")
        if not _is_intact(archive):
            raise InputError("The model's file is damaged. Copy, download or save it again.")
        fields = json.loads(archive.read(NAME))
    if fields["format"] > FORMAT:
        raise InputError("The model was saved by a newer ensdiv. Upgrade ensdiv to use it.")
    return fields


def _is_intact(archive: zipfile.ZipFile) -> bool:
    try:
        return archive.testzip() is None
    except (zlib.error, EOFError):
        return False
