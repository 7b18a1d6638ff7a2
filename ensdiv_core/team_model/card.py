"""What a model's file records beside the estimator, in each format that was released."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.limits import MAX_BYTES
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.schema import Schema
from ensdiv_core.team.reasons.columns import Typical

FORMAT = 3
NAME = "ensdiv.json"


@dataclass(frozen=True)
class Card:
    schema: Schema
    classes: tuple[str, ...]
    """As typed, in the order of the estimator's own."""
    versions: dict[str, str]
    """Of the libraries that saved the estimator."""
    typical: Typical = field(default_factory=dict)
    """For the reasons. Format 1 has none."""
    inverse_temperature: float | None = None
    """What makes probabilities of the shares of a published search's votes."""
    decision: str = ""
    """The user's goal and the rule that meets it, in words. The estimator holds the rule itself."""

    def to_json(self) -> str:
        own = asdict(self)
        return json.dumps(own.pop("schema") | own | {"format": FORMAT}, indent=1)

    @classmethod
    def from_fields(cls, fields: dict[str, Any], estimator: BaseEstimator) -> "Card":
        if fields["format"] == 1:
            return _from_format_1(fields, estimator)
        layout = msgspec.convert(fields["layout"], Layout)
        schema = Schema(fields["label"], fields["numbers"], fields["categories"], layout)
        return cls(
            schema,
            tuple(fields["classes"]),
            fields["versions"],
            msgspec.convert(fields.get("typical", {}), Typical),
            fields.get("inverse_temperature"),
            fields.get("decision", ""),
        )


def read_fields(data: bytes) -> dict[str, Any]:
    """The card of a model's file, as it is stored."""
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


def _from_format_1(fields: dict[str, Any], estimator: BaseEstimator) -> Card:
    """It lists only a category's 100 commonest values. The members' encoders know the others."""
    categories = {name: dict.fromkeys(known) for name, known in fields["categories"].items()}
    for member in estimator.estimators_:
        encoder = getattr(member, "estimator", member)[0].named_transformers_["categories"]
        names = getattr(encoder, "feature_names_in_", [])
        for name, values in zip(names, getattr(encoder, "categories_", []), strict=True):
            categories[name] |= dict.fromkeys(value for value in values if isinstance(value, str))
    decided = Options(
        decimal=fields["decimal"],
        header_row=int(fields["has_header"]),
        keep_case=fields["keep_case"],
    )
    known = {name: list(values) for name, values in categories.items()}
    schema = Schema(fields["label"], fields["numbers"], known, Layout.from_options(decided))
    return Card(schema, tuple(map(str, estimator.classes_)), fields["versions"])
