"""Permutation importance and partial dependence, on rows that the model was not trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.tables.features import kind_of
from ensdiv_core.team.reasons.columns import Value, correlated_groups, typical_values, with_value
from ensdiv_core.team.reasons.words import telling_words

MAX_ROWS = 2000
N_EFFECTS = 4
_EFFECT_ROWS, _EFFECT_VALUES = 400, 10
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 20_000, 4_000_000

Predict = Callable[[pd.DataFrame], np.ndarray]
"""Gives the team's probabilities and then each member's: shape (1 + members, rows, K)."""


@dataclass(frozen=True, eq=False)
class Part:
    """One fold's model, with some of its held-out rows."""

    predict: Predict
    X: pd.DataFrame
    y: np.ndarray


@dataclass(frozen=True)
class Reliance:
    """How much the Brier score rises when some columns are shuffled together."""

    columns: list[str]
    team: float
    standard_error: float
    members: list[float]

    @property
    def is_clear(self) -> bool:
        return self.team > 2 * self.standard_error


@dataclass(frozen=True)
class Effect:
    """The team's mean probabilities if every row had one value in a column."""

    column: str
    values: list[Value]
    probabilities: list[list[float]]
    """By value, and then by class."""
    is_text: bool = False
    """The values of a text are its most telling words, each standing alone."""


@dataclass(frozen=True)
class Importance:
    members: list[str]
    n_rows: int
    n_columns: int
    """How many the model uses. Of very many, not all are tried."""
    are_members_of_one_fold: bool
    single: list[Reliance]
    """The highest first."""
    correlated: list[Reliance]
    effects: list[Effect]


def measure(
    parts: Sequence[Part],
    columns: list[str],
    members: list[str],
    are_members_of_one_fold: bool = False,
    n_columns: int = 0,
    progress: Callable[[float], object] = lambda share: None,
) -> Importance:
    """Measure the importance of each column, and the effects of the main ones.

    A search has other members in each fold, so its members' figures come from the first.

    Columns that carry the same information hide each other's importance, so they are also shuffled
    together. A standard error allows for luck in the rows, but not for another training sample.
    """
    X = pd.concat([part.X[columns] for part in parts])
    sets = [[name] for name in columns] + correlated_groups(X)
    repeats = int(np.clip(MAX_ROWS // len(X), 1, 5))
    rises = []
    for number, part in enumerate(parts):
        progress(number / (len(parts) + 1))
        rises.append(_rises(part, sets, repeats, np.random.default_rng(number)))
    progress(len(parts) / (len(parts) + 1))
    by_row = np.concatenate(rises, axis=2)
    of_members = (rises[0] if are_members_of_one_fold else by_row)[:, 1:].mean(axis=2)
    errors = by_row[:, 0].std(axis=1) / np.sqrt(max(1, len(X) - 1))
    of_team = by_row[:, 0].mean(axis=1)
    reliances = list(map(Reliance, sets, of_team.tolist(), errors.tolist(), of_members.tolist()))
    single, correlated = (
        sorted(some, key=lambda reliance: -reliance.team)
        for some in (reliances[: len(columns)], reliances[len(columns) :])
    )
    effects = [_effect(parts, X, reliance.columns[0]) for reliance in single[:N_EFFECTS]]
    n_columns = n_columns or len(columns)
    return Importance(
        members, len(X), n_columns, are_members_of_one_fold, single, correlated, effects
    )


def _rises(
    part: Part, sets: Sequence[list[str]], repeats: int, rng: np.random.Generator
) -> np.ndarray:
    """Give each row's rise in the Brier score, shape (sets, 1 + members, rows)."""

    def brier(probabilities: np.ndarray) -> np.ndarray:
        return ((probabilities - np.eye(probabilities.shape[-1])[part.y]) ** 2).sum(axis=-1)

    def shuffled(names: list[str]) -> pd.DataFrame:
        changed = part.X.copy(deep=False)
        changed[names] = part.X[names].iloc[rng.permutation(len(part.y))].set_axis(part.X.index)
        return changed

    variants = [shuffled(names) for names in sets for _ in range(repeats)]
    before, *after = map(brier, predict_each(part.predict, [part.X, *variants]))
    return np.reshape(after, (len(sets), repeats, *before.shape)).mean(axis=1) - before


def _effect(parts: Sequence[Part], X: pd.DataFrame, name: str) -> Effect:
    values = [value for value, _ in typical_values(X[[name]], _EFFECT_VALUES)[name]]
    if is_text := kind_of(X[name].dtype) == "text":
        of_team = np.concatenate([part.predict(part.X)[0] for part in parts])
        values = [*telling_words(X[name], of_team, _EFFECT_VALUES)] or values
    if pd.api.types.is_numeric_dtype(X[name]):
        # Quantiles would pass over the rare value of a column such as a yes or no.
        filled = X[name].dropna().astype(float)
        has_few = filled.nunique() <= _EFFECT_VALUES
        drawn = filled if has_few else [value for value in values if value is not None]
        values = np.unique(np.array(drawn, float)).tolist() or [None]
    by_part = []
    for part in parts:
        rows = part.X.sample(min(len(part.X), _EFFECT_ROWS // len(parts)), random_state=0)
        answers = predict_each(part.predict, [with_value(rows, name, value) for value in values])
        by_part.append([team_first[0].mean(axis=0) for team_first in answers])
    return Effect(name, values, np.mean(by_part, axis=0).tolist(), is_text)


def predict_each(predict: Predict, frames: Sequence[pd.DataFrame]) -> list[np.ndarray]:
    """Predict for frames of one size.

    Several go into each call, since a call costs more than a row.
    """
    answers: list[np.ndarray] = []
    if frames:
        at_once = max(1, min(_ROWS_AT_ONCE // len(frames[0]), _CELLS_AT_ONCE // frames[0].size))
        for start in range(0, len(frames), at_once):
            batch = frames[start : start + at_once]
            answers += np.split(predict(pd.concat(batch, ignore_index=True)), len(batch), axis=-2)
    return answers
