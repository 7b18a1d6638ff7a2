"""Columns from which the label can be read off.

A recoding of the label and a row counter are leaks. A measurement that separates the classes may
be a true marker, so it is only pointed out.
"""

import numpy as np
import pandas as pd
from scipy.special import gammaln
from scipy.stats import kruskal

_ROWS_SEEN = 2000
"""A sample of this size shows a leak as surely as the whole table does."""
_COLUMNS_AT_ONCE = 500
"""Sorting takes copies, which must stay small beside a wide table."""
_SLIPS = 0.01
"""A copy of the label may differ from it in this share of the rows outside the largest class."""
_OVERLAP = 0.02
"""A measurement separates the classes if it misplaces at most this share of those rows."""
_ENOUGH_TO_COUNT = 20
"""Fewer whole numbers than this can lie side by side by chance."""
_FALSE_ALARM = 0.001


def recodings(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that are the label under other names, with one value for each class."""
    n_values, n_classes = count_values(columns), len(np.unique(y[_sample(len(y))]))
    may_be_one = n_values.between(n_classes / 2, 2 * n_classes)
    whole = [
        name
        for name in columns.columns[may_be_one]
        if _is_recoding(pd.factorize(columns[name].array)[0], y, columns.shape[1])
    ]
    return whole + _one_hot_label(columns, columns.columns[n_values <= 2].difference(whole), y)


def _one_hot_label(columns: pd.DataFrame, two_valued: pd.Index, y: np.ndarray) -> list[str]:
    """Name the columns that each mark one class, if together they tell every class.

    Alone, such a column may be a true marker, as feathers are of birds.
    """
    n_classes, marked = len(np.unique(y)), {}
    if n_classes <= 2:  # There, such a column is a recoding by itself.
        return []
    for name in two_valued:
        codes = pd.factorize(columns[name].array, use_na_sentinel=False)[0]
        # The commonest class under either value is the only one that it could mark.
        for label in {np.bincount(y[codes == code]).argmax() for code in np.unique(codes)}:
            if _pairs_off(codes, (y == label).astype(int), columns.shape[1]):
                marked[name] = label
    return list(marked) if len(set(marked.values())) >= n_classes - 1 else []


def count_values(columns: pd.DataFrame) -> pd.Series:
    """Count each column's different values in a sample of the rows, quickly even if it is wide."""
    rows, starts = _sample(len(columns)), range(0, columns.shape[1] or 1, _COLUMNS_AT_ONCE)
    parts = (columns.iloc[:, start : start + _COLUMNS_AT_ONCE] for start in starts)
    return pd.concat(_count_in(part.iloc[rows]) for part in parts)


def _count_in(sample: pd.DataFrame) -> pd.Series:
    numbers = sample.select_dtypes("number")
    in_order = np.sort(numbers.to_numpy(float), axis=0)
    of_numbers = pd.Series(1 + (np.diff(in_order, axis=0) > 0).sum(axis=0), numbers.columns)
    of_others = sample.drop(columns=numbers.columns).nunique()
    return pd.concat([of_numbers, of_others]).reindex(sample.columns)


def _is_recoding(codes: np.ndarray, y: np.ndarray, n_columns: int) -> bool:
    """A blank, whose code is -1, may be one class's name or else a gap in the copy."""
    is_filled = codes >= 0
    if _pairs_off(codes + 1, y, n_columns):
        return True
    return 0.5 < is_filled.mean() < 1 and _pairs_off(codes[is_filled], y[is_filled], n_columns)


def _pairs_off(codes: np.ndarray, y: np.ndarray, n_columns: int) -> bool:
    """Say whether values and classes match one to one, in too many rows for that to be chance."""
    shape = codes.max() + 1, y.max() + 1
    counts = np.bincount(codes * shape[1] + y, minlength=shape[0] * shape[1]).reshape(shape)
    class_sizes = counts.sum(axis=0)
    slips = len(y) - min(counts.max(axis=0).sum(), counts.max(axis=1).sum())
    if slips > _SLIPS * (len(y) - class_sizes.max()):
        return False
    log_orders_of_the_labels = gammaln(len(y) + 1) - gammaln(class_sizes + 1).sum()
    log_ways_to_match = gammaln(np.count_nonzero(class_sizes) + 1) + np.log(n_columns)
    return bool(log_ways_to_match - log_orders_of_the_labels < np.log(_FALSE_ALARM))


def row_counters(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that number the rows, also if those were shuffled or many were removed.

    They hold whole numbers that lie close together and yet hardly repeat, unlike a measurement.
    Give the columns without copied rows.
    """
    numbers = columns.select_dtypes("number")
    are_varied = count_values(numbers) >= max(_ENOUGH_TO_COUNT, min(len(columns), _ROWS_SEEN) / 2)
    return [
        name
        for name in numbers.columns[are_varied]
        if _are_serial_numbers(numbers[name], columns.shape[1])
        and not _acts_as_a_measurement(numbers[name], y)
    ]


def _are_serial_numbers(column: pd.Series, n_columns: int) -> bool:
    """Say whether they are whole, and lie so close that a measurement would have repeated many."""
    numbers = column.dropna()
    if (numbers.to_numpy(float) % 1 > 0).any():
        return False
    steps = np.diff(np.unique(numbers.to_numpy(float)))
    usual_step = np.median(steps)
    # Of n numbers drawn at random, with a median step s between them, about n / 3s repeat.
    expected_repeats = len(steps) / (3 * usual_step / steps.min())
    if numbers.duplicated().sum() > min(_SLIPS * len(numbers), expected_repeats / 20):
        return False
    rise_evenly = usual_step == 1 or (steps == usual_step).mean() >= 1 - _SLIPS
    return bool(rise_evenly or expected_repeats > np.log(n_columns / _FALSE_ALARM))


def _acts_as_a_measurement(column: pd.Series, y: np.ndarray) -> bool:
    """A rank or a dose has a value for each row too, but the classes shift gradually along it.

    Along a counter they lie in blocks or at random, or else it follows the order of the rows.
    """
    column, y = column.dropna(), y[column.notna().to_numpy()]
    if column.is_monotonic_increasing or len(np.unique(y)) < 2:
        return False
    changes_by_chance = 1 - chance_agreement(y)
    changes = (np.diff(y[np.argsort(column.to_numpy())]) != 0).mean()
    by_class = [column[y == label] for label in np.unique(y)]
    return bool(changes > changes_by_chance / 5 and kruskal(*by_class).pvalue < _FALSE_ALARM)


def chance_agreement(y: np.ndarray) -> float:
    """Give the chance that two rows drawn at random have the same class."""
    return float(((np.bincount(y) / len(y)) ** 2).sum())


def separating(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that tell the classes apart alone, by ranges or by repeated values."""
    rows = _sample(len(y))
    y, names = y[rows], list[str]()
    outside_largest = len(y) - np.bincount(y).max()
    if outside_largest < 10:  # So few rows can fall in line by chance.
        return names
    # A misplaced row changes the class twice.
    allowed_errors, n_borders = 2 * _OVERLAP * outside_largest, len(np.unique(y)) - 1
    for name, column in columns.items():
        is_number = column.dtype.kind in "iuf"
        values = column.to_numpy()[rows] if is_number else pd.factorize(column.iloc[rows])[0]
        order = np.argsort(values, kind="stable")
        class_changes, is_tie = np.diff(y[order]) != 0, np.diff(values[order]) == 0
        by_range = is_number and class_changes.sum() - n_borders <= allowed_errors
        values_repeat = is_tie.mean() > 0.8
        by_value = values_repeat and (class_changes & is_tie).sum() <= allowed_errors
        if by_range or by_value:
            names.append(name)
    return names


def _sample(n_rows: int) -> np.ndarray:
    """The rows are shuffled, so that those with equal values are not in their classes' order."""
    return np.random.default_rng(0).permutation(n_rows)[:_ROWS_SEEN]
