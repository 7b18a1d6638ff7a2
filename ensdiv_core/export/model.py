"""A fitted team as a file that loads with skops and scikit-learn alone, and its predictions."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd
from msgspec import ValidationError
from sklearn.base import BaseEstimator

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.strong import StrongCandidate
from ensdiv_core.errors import InputError
from ensdiv_core.export import card as cards
from ensdiv_core.export.card import Card
from ensdiv_core.export.class_shares import class_shares
from ensdiv_core.export.estimator_file import dump_estimator, load_estimator
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.models.trainer import Trainer
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.new_rows import NewRows, read_new_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.task import Task
from ensdiv_core.team.model import columns_used, fit_team
from ensdiv_core.team.votes import Combiner

_MOST_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE = 50_000, 2_000_000


@dataclass(frozen=True, eq=False)
class SavedModel:
    estimator: BaseEstimator
    card: Card

    @classmethod
    def fit(
        cls,
        task: Task,
        members: Sequence[StoredCandidate],
        trainer: Trainer,
        combiner: Combiner,
        layout: Layout,
    ) -> "SavedModel":
        """The team, trained on all rows. It asks only for the columns that it uses."""
        estimator = fit_team(task, members, trainer, combiner)
        versions = {name: version(name) for name in ("scikit-learn", "numpy", "pandas", "skops")}
        if any(map(_uses_xgboost, members)):
            import xgboost

            versions["xgboost"] = xgboost.__version__
        schema = Schema.of(task.X[columns_used(task, members)], task.label, layout)
        return cls(estimator, Card(schema, task.classes, versions))

    @classmethod
    def of_search(cls, result: SearchResult, layout: Layout) -> "SavedModel":
        alone = Combiner.equal("soft", 1)
        return cls.fit(result.task, [SearchCandidate.of(result)], Trainer(), alone, layout)

    def to_bytes(self) -> bytes:
        file = io.BytesIO(dump_estimator(self.estimator))
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(cards.NAME, self.card.to_json())
        return file.getvalue()

    def read(self, data: bytes, options: Options) -> NewRows:
        return read_new_rows(data, options, self.card.schema)

    def predict(self, rows: NewRows, start: int = 0) -> Iterator[pd.DataFrame]:
        """Chunk by chunk from the row `start`: the label, its share of the vote, and the row."""
        size = np.clip(_MOST_CELLS_AT_ONCE // rows.typed.shape[1], 1, _MOST_ROWS_AT_ONCE)
        for first in range(start, len(rows.X), size):
            X, typed = (table.iloc[first : first + size] for table in (rows.X, rows.typed))
            shares = class_shares(self.estimator, X)
            answers = {
                "prediction": np.array(self.card.classes)[shares.argmax(axis=1)],
                "vote_share": shares.max(axis=1).round(4),
            }
            yield beside(pd.DataFrame(answers, X.index), typed)


def _uses_xgboost(member: StoredCandidate) -> bool:
    if isinstance(member, StrongCandidate):
        return member.learner.uses_xgboost
    classifier = member.design.base if isinstance(member, SearchCandidate) else member.classifier
    return classifier is not None and classifier.key == "xgboost"


def load_model(data: bytes) -> tuple[SavedModel, list[str]]:
    """The model, and a notice if scikit-learn's version differs. Nothing is unpickled."""
    try:
        fields = cards.read_fields(data)
        estimator = load_estimator(data, fields["versions"])
        card = Card.from_fields(fields, estimator)
    except (
        zipfile.BadZipFile,
        KeyError,
        TypeError,
        json.JSONDecodeError,
        ValidationError,
    ) as error:
        raise InputError(
            "The file is not a model that ensdiv saved. Download one from the Team or Search "
            "page, or write one with --save."
        ) from error
    saved, installed = card.versions["scikit-learn"], version("scikit-learn")
    differs = f"The model was saved with scikit-learn {saved}, and this is {installed}."
    return SavedModel(estimator, card), [differs] if saved != installed else []
