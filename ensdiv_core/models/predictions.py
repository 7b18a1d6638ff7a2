"""Several classifiers' predictions for rows that they were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import RATES, confusion, rates
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.models.folds import FoldRule
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.guards import LOPSIDED
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.task import Task, could_be_predictions


@dataclass(frozen=True, eq=False)
class Predictions:
    task: Task
    rows: np.ndarray
    """Positions in the task of the rows that were scored."""
    names: tuple[str, ...]
    support: np.ndarray
    """Shape (classifiers, rows, K): probabilities, or else 1 for the predicted class."""
    has_probabilities: bool
    scope: str
    """Which rows the predictions come from, in words."""
    notices: tuple[str, ...] = ()

    @cached_property
    def truth(self) -> np.ndarray:
        return self.task.y[self.rows]

    @cached_property
    def classes(self) -> np.ndarray:
        """The predicted classes, shape (classifiers, rows)."""
        return self.support.argmax(axis=2)

    @cached_property
    def diversity(self) -> DiversityReport:
        return DiversityReport(self.names, (self.classes == self.truth).T)

    @property
    def rule(self) -> FoldRule:
        return FoldRule(self.task.groups, self.task.times).take(self.rows)

    @cached_property
    def scores(self) -> pd.DataFrame:
        counts = confusion(self.truth, self.classes, len(self.task.classes))
        table = pd.DataFrame([rates(c, self.task.positive) for c in counts], index=self.names)
        return table.rename(columns=lambda key: RATES[key][0]).rename_axis("Classifier")

    def rare_class(self) -> list[str]:
        """Where one class dwarfs the others, what accuracy hides."""
        counts = np.bincount(self.truth)
        if counts.max() < LOPSIDED * counts.sum():
            return []
        rare = np.where(counts > 0, counts, counts.max() + 1).argmin()
        recall = (self.classes[:, self.truth == rare] == rare).mean(axis=1)
        return [
            f"Of the {counts[rare]:,} “{self.task.classes[rare]}” rows, the classifiers find "
            f"{recall.min():.0%} ({self.names[recall.argmin()]}) to {recall.max():.0%} "
            f"({self.names[recall.argmax()]})."
        ]

    def take(self, positions: np.ndarray) -> "Predictions":
        return replace(self, rows=self.rows[positions], support=self.support[:, positions])

    def set_aside(self) -> tuple["Predictions", "Predictions"]:
        """The rows that may guide a pick, and about 30% that are kept back to check it."""
        [(guiding, aside)] = self.rule.folds(self.truth, 1, seed=0)
        if not (self.rule.take(guiding).can_part and self.rule.take(aside).can_part):
            raise InputError("There are too few groups or times to set some aside. Use all rows.")
        scope = f"{self.scope} {len(aside):,} of them are set aside, and not shown."
        return replace(self.take(guiding), scope=scope), self.take(aside)

    def show_rows(self, positions: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
        """Some scored rows in the table's order, with the truth and what `names` predicted."""
        classes, features = np.array(self.task.classes), self.task.X.iloc[self.rows[positions]]
        answers = {f"{self.task.label} (true)": classes[self.truth[positions]]} | {
            f"{name} says": classes[self.classes[self.names.index(name), positions]]
            for name in names
        }
        answered = pd.DataFrame(answers, index=features.index)
        shown = answered.merge(
            features, left_index=True, right_index=True, suffixes=("", " (feature)")
        ).sort_index()
        return shown.set_axis(shown.index + 1).rename_axis("Row")


def looks_like_predictions(task: Task) -> bool:
    """Only for classes with names: columns of 0 and 1, or of yes and no, may be features."""
    are_answers = task.labels.dtype.kind != "U" or {"yes", "true", "y"} & set(
        map(str.lower, task.classes)
    )
    return not are_answers and task.X.shape[1] > 1 and could_be_predictions(task.X, task.classes)


def from_table(task: Task) -> Predictions:
    """Take each feature for a model's predicted labels or, for two classes, its probabilities."""
    if task.X.shape[1] > MAX_MODELS:
        raise InputError(f"At most {MAX_MODELS} models can be compared. Leave some columns out.")
    read = {name: _support(name, column, task) for name, column in task.X.items()}
    found = {name: support for name, support in read.items() if support is not None}
    if len(found) < 2:
        raise InputError(
            f"Fewer than two columns hold predictions of “{task.label}”. Each model needs a column "
            f"of labels, such as “{task.classes[0]}”, or for two classes one of probabilities."
        )
    soft = [name for name, support in found.items() if (support % 1 > 0).any()]
    notices = []
    if others := [name for name in read if name not in found]:
        notices.append(f"Left out, as they hold no predictions: {', '.join(others[:10])}.")
    if soft:
        notices.append(f"Read as the probability of “{task.positive_class}”: {', '.join(soft)}.")
        if all(found[name][np.arange(len(task.y)), task.y].mean() < 0.5 for name in soft):
            notices.append("They are worse than chance. Is the other class the positive one?")
    scope = (
        f"The {len(task.y):,} rows and their predictions are the file's own. Nothing is trained."
    )
    support = np.array(list(found.values()))
    return Predictions(
        task,
        np.arange(len(task.y)),
        tuple(found),
        support,
        len(soft) == len(found),
        scope,
        tuple(notices),
    )


def _support(name: str, column: pd.Series, task: Task) -> np.ndarray | None:
    filled = column.dropna()
    if (
        len(task.classes) == 2
        and column.dtype.kind == "f"
        and filled.between(0, 1).all()
        and (filled % 1).any()
    ):
        both = [1 - column, column] if task.positive else [column, 1 - column]
        support, is_known = np.column_stack(both), column.notna()
    else:
        typed = as_typed(column)
        positions = {c.lower(): n for n, c in enumerate(task.classes)}
        codes = typed.map({c: n for n, c in enumerate(task.classes)}).fillna(
            typed.str.lower().map(positions)
        )
        is_known = codes.notna()
        if is_known.sum() <= len(filled) / 2:
            return None
        support = np.eye(len(task.classes))[codes.fillna(0).astype(int)]
    if not is_known.all():
        row = is_known.idxmin()
        what = (
            "nothing"
            if pd.isna(column[row])
            else f"“{column[row]}”, which is no class of the label,"
        )
        raise InputError(
            f"“{name}” predicts {what} in row {row + 1:,}. Mend the row, or leave the column out."
        )
    return support
