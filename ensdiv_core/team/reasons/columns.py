"""What the reasons need to know of a table's columns."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats.contingency import association, crosstab

from ensdiv_core.learners.preparation import by_kind
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.date_parts import DatePart, varying_parts, with_parts
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.card import Typical, Value

MAX_COLUMNS = 60
"""Each column costs a round of predictions, so of a wider table only so many are tried."""
CORRELATED = 0.8
_TYPICAL_VALUES, _MAX_LEVELS, _MAX_ROWS = 5, 10, 3000


def worth_trying(
    task: Task, columns: list[str], parts: Sequence[DatePart] | None = None
) -> pd.DataFrame:
    """Give what a reason can name: the `columns`, with some or all `parts` in place of dates.

    Of too many, the texts stay, with the others that extra trees rank highest.
    """
    X = task.X[columns]
    X = with_parts(X, varying_parts(X) if parts is None else parts).drop(columns=of_kind(X, "date"))
    texts = X[of_kind(X, "text")]
    rows = TrainingRows(X.drop(columns=texts.columns), task.y, Validation.of(task), seed=0)
    return pd.concat([rows.with_best_features(MAX_COLUMNS).X, texts], axis=1)


def typical_values(X: pd.DataFrame, count: int = _TYPICAL_VALUES) -> Typical:
    """Give evenly spaced quantiles of a number, and the commonest values of a category.

    In both, a missing cell is a value with a share of its own. No text is typical, so a text is
    compared with an empty one.
    """
    numbers, texts, typical = by_kind(X)[0], of_kind(X, "text"), Typical()
    for name, cells in X.items():
        if name in texts:
            typical[name] = [(None, 1.0)]
            continue
        counts = cells.value_counts(dropna=False).head(count)
        if name in numbers:
            middles = (np.arange(count) + 0.5) / count
            quantiles = cells.astype(float).quantile(middles, interpolation="nearest")
            counts = quantiles.value_counts(normalize=True) * cells.count()
            if cells.hasnans:
                counts[np.nan] = cells.isna().sum()
        values = [None if pd.isna(value) else value for value in counts.index.tolist()]
        typical[name] = list(zip(values, (counts / counts.sum()).tolist(), strict=True))
    return typical


def with_value(X: pd.DataFrame, name: str, value: Value) -> pd.DataFrame:
    """Give the same rows, with this one value in a column."""
    changed = X.copy(deep=False)
    is_number = pd.api.types.is_numeric_dtype(X[name])
    changed[name] = pd.Series(value, X.index, float if is_number else X[name].dtype)
    return changed


def correlated_groups(X: pd.DataFrame) -> list[list[str]]:
    """Give sets of columns in which every two have an association of `CORRELATED` or more.

    For two numbers that most rows have, it is Spearman's correlation, without its sign. Otherwise
    it is Cramér's V.
    """
    if X.shape[1] < 2:
        return []
    X = X.sample(min(len(X), _MAX_ROWS), random_state=0)
    numbers = by_kind(X)[0]
    spearman = X[numbers].astype(float).corr("spearman", min_periods=len(X) // 2).abs()
    # Few rows in a cell would make any two columns look associated.
    n_levels = int(np.clip(np.sqrt(len(X) / 5), 2, _MAX_LEVELS))
    levels = {name: _levels(X[name], name in numbers, n_levels) for name in X}

    def between(first: str, second: str) -> float:
        if first in numbers and second in numbers and not np.isnan(spearman.loc[first, second]):
            return float(spearman.loc[first, second])
        counts = crosstab(levels[first], levels[second]).count
        return float(association(counts)) if min(counts.shape) > 1 else 0.0

    distances = np.array([1 - between(*pair) for pair in combinations(X.columns, 2)]).clip(0)
    groups = fcluster(linkage(distances, "complete"), 1 - CORRELATED, "distance")
    clusters = (X.columns[groups == number].tolist() for number in pd.unique(groups))
    return [group for group in clusters if len(group) > 1]


def _levels(cells: pd.Series, is_number: bool, n_levels: int) -> np.ndarray:
    if is_number and cells.nunique() > n_levels:
        cells = np.ceil(cells.rank(pct=True) * n_levels)
    commonest = cells.value_counts().index[:n_levels]
    return commonest.get_indexer(cells)
