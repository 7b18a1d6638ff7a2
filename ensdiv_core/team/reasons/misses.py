"""The rows that every member misses: what they have in common, and whose label looks wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom

from ensdiv_core.messages import tr
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.features import of_kind
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team.reasons.columns import Value, worth_trying
from ensdiv_core.words import unused_name

DOUBTFUL = 0.1
"""A label looks wrong if every member misses it, and the team gives it less than this."""
_MAX_RULES, _MAX_CONDITIONS, _MIN_MISSES = 3, 3, 5
_MAX_VALUES = 12
# So many conditions are tried that a milder test would find some on noise.
_SIGNIFICANCE = 1e-4


class Condition(NamedTuple):
    column: str
    relation: Literal["is", "is not", "is at most", "is above"]  # untranslated
    value: Value


class Rule(NamedTuple):
    conditions: list[Condition]
    n_rows: int
    n_missed: int
    """Both count all the rows that meet the conditions, so rules may overlap."""


@dataclass(frozen=True, eq=False)
class Misses:
    held_out: HeldOut

    @cached_property
    def is_missed(self) -> np.ndarray:
        return self.held_out.members.diversity.right.sum(axis=1) == 0

    @cached_property
    def probability_of_label(self) -> np.ndarray:
        truth = self.held_out.truth
        return self.held_out.probabilities[np.arange(len(truth)), truth]

    @cached_property
    def doubtful(self) -> np.ndarray:
        """Positions among the held-out rows, the least likely label first."""
        if not self.held_out.has_probabilities:
            return np.empty(0, int)
        positions = np.flatnonzero(self.is_missed & (self.probability_of_label < DOUBTFUL))
        return positions[np.argsort(self.probability_of_label[positions], kind="stable")]

    def doubtful_rows(self, typed: pd.DataFrame) -> pd.DataFrame:
        """Give the doubtful rows as typed, numbered from 1, the least likely label first."""
        task, at = self.held_out.task, self.doubtful
        rows = task.X.index[self.held_out.members.rows[at]]
        likeliest = self.held_out.probabilities[at].argmax(axis=1)
        answers = {
            tr("Most likely class"): np.array(task.classes)[likeliest],
            tr("Probability of its label"): self.probability_of_label[at].round(4),
        }
        shown = beside(pd.DataFrame(answers, rows), typed.loc[rows])
        return shown.set_axis(rows + 1).rename_axis(unused_name(tr("Row"), shown.columns))

    @property
    def n_doubtful_by_chance(self) -> float:
        """How many labels would be as unlikely if all labels and probabilities were true."""
        probabilities = self.held_out.probabilities
        return float(probabilities[probabilities < DOUBTFUL].sum())

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules, by sequential covering.

        Each is sought among the rows that the earlier ones left.
        """
        options = dict(self._conditions())
        conditions, meets = list(options), np.array(list(options.values()))
        rules, is_left = list[Rule](), np.ones(len(self.is_missed), bool)
        while len(rules) < _MAX_RULES and (chosen := _best_rule(meets, self.is_missed, is_left)):
            is_covered = meets[chosen].all(axis=0)
            counts = int(is_covered.sum()), int(self.is_missed[is_covered].sum())
            rules.append(Rule([conditions[at] for at in chosen], *counts))
            is_left &= ~is_covered
        return rules

    def _conditions(self) -> Iterator[tuple[Condition, np.ndarray]]:
        """Yield each condition with the rows that meet it. The label counts as a column."""
        task, members = self.held_out.task, self.held_out.members
        for number, name in enumerate(task.classes):
            yield Condition(task.label, "is", name), members.truth == number
        # The columns of a table of predictions are the members themselves.
        if not members.trainer:
            return
        X = worth_trying(task, of_kind(task.X, "number", "category", "date"))
        numbers = of_kind(X, "number")
        for name, cells in X.iloc[members.rows].items():
            if cells.hasnans:
                yield Condition(name, "is", None), cells.isna().to_numpy()
            if name in numbers:
                deciles = cells.astype(float).quantile(np.arange(1, 10) / 10, "lower").dropna()
                for value in deciles.unique().tolist():
                    at_most = Condition(name, "is at most", value)  # untranslated
                    yield at_most, (cells <= value).to_numpy()
                    yield Condition(name, "is above", value), (cells > value).to_numpy()
                continue
            values = cells.value_counts().index[:_MAX_VALUES]
            for value in values:
                yield Condition(name, "is", value), (cells == value).to_numpy()
            for value in values if len(values) > 2 else ():
                yield Condition(name, "is not", value), (cells != value).to_numpy()


def _best_rule(meets: np.ndarray, is_missed: np.ndarray, is_left: np.ndarray) -> list[int]:
    """Build a rule. Each step adds the condition under which the misses most exceed chance."""
    chosen, is_covered = list[int](), is_left
    while len(chosen) < _MAX_CONDITIONS and is_missed[is_covered].sum() >= _MIN_MISSES:
        n_rows = meets[:, is_covered].sum(axis=1)
        n_missed = meets[:, is_covered & is_missed].sum(axis=1)
        rate = is_missed[is_covered].mean()
        # Dividing by the square root would give the z-score, which favours narrow rules.
        gains = (n_missed - rate * n_rows) / n_rows.clip(1) ** 0.25
        best = int(np.where(n_missed >= _MIN_MISSES, gains, -np.inf).argmax())
        if binom.sf(n_missed[best] - 1, n_rows[best], rate) > _SIGNIFICANCE:
            break
        chosen, is_covered = [*chosen, best], is_covered & meets[best]
    return chosen
