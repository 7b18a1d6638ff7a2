"""Every candidate's predictions for the user's own test file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.stored import StoredCandidate, TeamRecipe
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.copies import find_copies
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.new_rows import read_new_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.task import Task
from ensdiv_core.team.score_sheet import TestFile
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.fast.prediction import fast_probabilities
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.team_model.labelled import true_classes
from ensdiv_core.team_model.model import TeamModel

_RARELY_REPEATED = 0.05


def every_candidate(predictions: Predictions, candidates: Sequence[StoredCandidate]) -> TeamRecipe:
    """Give the recipe that trains them all. Unlike a chosen team's, it has no decision."""
    assert predictions.trainer is not None
    by_name = {candidate.name: candidate for candidate in candidates}
    members = [by_name[name] for name in predictions.names]
    return TeamRecipe(predictions.trainer, members, Combiner.equal("soft", len(members)))


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A test file as it was read. That needs no model, so its faults show before any training."""

    name: str
    X: pd.DataFrame
    y: np.ndarray
    layout: Layout
    notices: Sequence[str]

    @classmethod
    def read(
        cls, name: str, data: bytes, options: Options, task: Task, layout: Layout
    ) -> "LabelledRows":
        """Read it as the table was read. `layout` is the table's."""
        schema = Schema.of(task.X, task.label, layout, task.cuts)
        rows = read_new_rows(data, options, schema)
        truth = true_classes(Card(schema, task.classes, versions={}), rows)
        X, notices = rows.X.iloc[truth.rows], [*rows.notices, *truth.notices]
        is_copy = _copies_of_training_rows(X, task)
        if is_copy.all():
            raise InputError(
                "Every row is also in the training table, so the file cannot test the "
                "classifiers. Give a file of other rows."
            )
        if n := is_copy.sum():
            notices.append(
                Message("Rows left out because a training row has the same features: {n:,}.", n=n)
            )
        return cls(name, X[~is_copy], truth.y[~is_copy], rows.layout, notices)

    def predicted_by(self, model: SavedModel) -> TestFile:
        """Give each member's probabilities. The `model` is that of `every_candidate`."""
        X = model.for_team(self.X[self.X.columns.intersection(model.card.schema.features)])
        alone = (TeamModel((member,), Combiner.equal("soft", 1)) for member in model.team.members)
        probabilities = np.array([fast_probabilities(member, X) for member in alone])
        return TestFile(self.name, self.y, probabilities, self.notices)


def _copies_of_training_rows(X: pd.DataFrame, task: Task) -> np.ndarray:
    """Mark the rows that the table has too, unless it has so few values that rows often repeat."""
    both = pd.concat([task.X, X], ignore_index=True)
    of_table, of_file = np.split(
        pd.util.hash_pandas_object(both, index=False).to_numpy(), [len(task.y)]
    )
    repeats_often = len(np.unique(of_table)) < (1 - _RARELY_REPEATED) * len(of_table)
    if repeats_often and find_copies(task.X, task.y) is None:
        return np.zeros(len(X), bool)
    return np.isin(of_file, of_table)
