"""Several classifiers' predictions for rows that they were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import RATES, confusion, rates
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.models.validation import Validation
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.guards import LOPSIDED
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.task import Task, could_be_predictions
from ensdiv_core.tables.truth import (
    are_names,
    are_probabilities,
    is_surely_the_truth,
    may_be_the_truth,
)
from ensdiv_core.words import counted, unused_name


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
    def validation(self) -> Validation:
        return Validation.of(self.task).take(self.rows)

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
        rows = counted(counts[rare], "row")
        return [
            f"Of the {rows} of “{self.task.classes[rare]}”, the classifiers find "
            f"{recall.min():.0%} ({self.names[recall.argmin()]}) to {recall.max():.0%} "
            f"({self.names[recall.argmax()]})."
        ]

    def take(self, positions: np.ndarray) -> "Predictions":
        return replace(self, rows=self.rows[positions], support=self.support[:, positions])

    def set_aside(self) -> tuple["Predictions", "Predictions"]:
        """The rows that may guide a pick, and about 30% that are kept back to check it."""
        # In the table's order, so that the classifiers' seed does not change which rows these are.
        order = np.argsort(self.rows)
        split = self.validation.take(order).set_aside(self.truth[order])
        guiding, aside = order[split.train], order[split.test]
        hidden = counted(len(aside), "of them is", "of them are")
        scope = f"{self.scope} {hidden} set aside, and not shown."
        return replace(self.take(guiding), scope=scope), self.take(aside)

    def show_rows(
        self, positions: np.ndarray, names: Sequence[str], typed: pd.DataFrame
    ) -> pd.DataFrame:
        """Some scored rows in the table's order, with the truth and what `names` predicted.

        `typed` is the whole table, as typed.
        """
        classes, in_table = np.array(self.task.classes), self.task.X.index[self.rows[positions]]
        answers = {f"{self.task.label} (true)": classes[self.truth[positions]]} | {
            f"{name} says": classes[self.classes[self.names.index(name), positions]]
            for name in names
        }
        shown = beside(pd.DataFrame(answers, in_table), typed.loc[in_table]).sort_index()
        return shown.set_axis(shown.index + 1).rename_axis(unused_name("Row", shown.columns))


def looks_like_predictions(task: Task) -> bool:
    """Only for classes with names: columns of 0 and 1, or of yes and no, may be features."""
    is_wide_enough = task.X.shape[1] > 1
    return are_names(task.classes) and is_wide_enough and could_be_predictions(task.X, task.classes)


def is_truth_in_doubt(task: Task) -> bool:
    """Whether, going by the names, another column could as well hold the true labels."""
    rivals = [name for name in task.X if could_be_predictions(task.X[[name]], task.classes)]
    if is_surely_the_truth(task.label):
        return any(map(is_surely_the_truth, rivals))
    return any(map(may_be_the_truth, rivals)) if may_be_the_truth(task.label) else bool(rivals)


def from_table(task: Task, is_positive_given: bool = False) -> Predictions:
    """Take each feature for a model's predicted labels or, for two classes, its probabilities."""
    if task.X.shape[1] > MAX_MODELS:
        raise InputError(f"At most {MAX_MODELS} models can be compared. Leave some columns out.")
    probable = _class_of_probabilities(task, is_positive_given)
    read = {name: _support(name, column, task, probable) for name, column in task.X.items()}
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
        notices.append(f"Read as the probability of “{task.classes[probable]}”: {', '.join(soft)}.")
        if backwards := [name for name in soft if _falls_with(found[name][:, 1], task.y == 1)]:
            notices.append(
                f"Worse than chance, so perhaps of the other class: {', '.join(backwards)}."
            )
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


def _class_of_probabilities(task: Task, is_positive_given: bool) -> int:
    """The class that columns of probabilities speak of, if there are two.

    It is the positive class if one was given, and else the 1 or yes of such a label, unless the
    columns clearly speak of the other. Otherwise it is the class that they fit better.
    """
    columns = [column for _, column in task.X.items() if are_probabilities(column)]
    if len(task.classes) != 2 or not columns:
        return 1
    mean = pd.concat(columns, axis=1).mean(axis=1).fillna(0.5).to_numpy()
    fitting = int(np.mean((mean - task.y) ** 2) <= np.mean((1 - mean - task.y) ** 2))
    if is_positive_given and task.positive is not None:
        expected = task.positive
    elif are_names(task.classes):
        return fitting
    else:
        expected = 1
    return fitting if _falls_with(mean, task.y == expected) else expected


def _falls_with(values: np.ndarray, is_in_class: np.ndarray) -> bool:
    test = mannwhitneyu(values[is_in_class], values[~is_in_class], alternative="less")
    return bool(test.pvalue < 0.01)


def _support(name: str, column: pd.Series, task: Task, probable: int) -> np.ndarray | None:
    """`probable` is the class that a column of probabilities speaks of."""
    filled = column.dropna()
    if len(task.classes) == 2 and are_probabilities(column):
        both = [1 - column, column] if probable else [column, 1 - column]
        support, is_known = np.column_stack(both), column.notna()
    else:
        codes = class_positions(column, task.classes)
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
