"""What a model's file records beside the estimator."""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec
import numpy as np

from ensdiv_core import messages
from ensdiv_core.errors import InputError
from ensdiv_core.tables.date_parts import DatePart
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.schema import Schema
from ensdiv_core.team_model.expected import Expected
from ensdiv_core.team_model.fingerprint import Fingerprint
from ensdiv_core.team_model.profiles import Profile

FORMAT = 5
NAME = "ensdiv.json"
MODEL_FILE = "model.skops"
"""What a model's file is called in the zip that hands it over."""
_MAX_DECISION_LENGTH = 100_000
"""A template can repeat and pad its values. Past this length, the card's English is used."""

Value = float | str | None
Typical = dict[str, list[tuple[Value, float]]]
"""By column, a few values that stand for all of its rows, each with its weight."""


@dataclass(frozen=True)
class TrainingTable:
    """What scoring needs to know of the rows that a model was trained on."""

    positive: int | None
    profiles: dict[str, Profile]
    """Those of the label, and of the columns that reasons can name."""
    fingerprint: Fingerprint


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
    training: TrainingTable | None = None
    expected: Expected | None = None
    """Models of earlier releases have neither of these two."""

    def to_json(self) -> str:
        """The decision is there twice: in English for any reader, and as a message for ensdiv."""
        own = asdict(self) | {"decision_message": messages.to_data(self.decision)}
        return json.dumps(own.pop("schema") | own | {"format": FORMAT}, indent=1)

    def check(self) -> None:
        """Raise an error if the parts that scoring reads do not fit together."""
        n_classes, fits = len(self.classes), []
        if expected := self.expected:
            matrices = expected.counts, expected.costs or expected.counts
            fits += [np.shape(matrix) == (n_classes, n_classes) for matrix in matrices]
            fits += [expected.design_effect >= 1]
        if training := self.training:
            training.fingerprint.recognise(self.schema.example)
            columns = {*self.schema.features, *self.date_parts, self.schema.label}
            fits += [
                training.positive in (None, *range(n_classes)),
                set(training.profiles) <= columns,
            ]
            fits += [len(each.counts) == each.n_bins for each in training.profiles.values()]
        if not all(fits):
            raise ValueError(NAME)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Card":
        card = msgspec.convert(fields | {"schema": fields}, cls)
        if messages.length_at_most(fields["decision_message"]) > _MAX_DECISION_LENGTH:
            return card
        return cls(**vars(card) | {"decision": messages.from_data(fields["decision_message"])})


def is_a_model(data: bytes) -> bool:
    """Say whether a file looks like a model's or holds one, without loading or expanding it."""
    names = _names_in(data)
    return NAME in names or _model_among(names) is not None


def model_file_in(data: bytes) -> bytes:
    """Give the model's file from a zip that hands it over. Any other file is given as it is."""
    names = _names_in(data)
    if NAME in names or (name := _model_among(names)) is None:
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(size := archive.getinfo(name).file_size, "expanded_file")
        with archive.open(name) as file:
            return file.read(size)


def _names_in(data: bytes) -> list[str]:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []
    return []


def _model_among(names: list[str]) -> str | None:
    """Find the one model's file. It is in a folder, if the zip was unpacked and packed again."""
    found = [name for name in names if name.rpartition("/")[2] == MODEL_FILE]
    return found[0] if len(found) == 1 else None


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
