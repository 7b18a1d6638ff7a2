"""The models in the store: those that were trained here, and those that were uploaded."""

from dataclasses import dataclass

from ensdiv_core.runs.kinds import refits, uploads
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.team_model.expected import Terms
from ensdiv_core.team_model.file import SavedModel


@dataclass(frozen=True, eq=False)
class StoredModel:
    data: bytes
    saved: SavedModel
    terms: Terms | None = None
    """Those that `saved` has, but `data` lacks."""

    @classmethod
    def of(cls, store: Store, run: Run) -> "StoredModel":
        """Load the model as it was trained or uploaded."""
        data = (uploads if run.kind == "upload" else refits).load(store, run) or b""
        return cls(data, SavedModel.from_bytes(data))

    def on_terms(self, terms: Terms | None) -> "StoredModel":
        return StoredModel(self.data, self.saved.on_terms(terms), terms)

    def to_bytes(self) -> bytes:
        return self.saved.to_bytes() if self.terms else self.data


def last_terms(run: Run) -> Terms | None:
    return refits.Request.of(run).terms if run.kind == "refit" else None
