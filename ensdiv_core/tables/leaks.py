"""Columns from which the label can be read off.

A recoding of the label and a row counter are leaks. A measurement that separates the classes may
be a true marker, so it is only pointed out.

Errors are counted against the rows outside the largest class, because a constant column already
gets all the other rows right.
"""

import numpy as np
import pandas as pd
from scipy.special import gammaln
from scipy.stats import kruskal

SIGNIFICANCE_LEVEL = 0.001
"""A pattern counts only if chance would give it less often than this."""
_ROWS_SEEN = 2000
"""A sample of this size shows a leak as surely as the whole table does."""
_COLUMNS_AT_ONCE = 500
"""Sorting takes copies, which must stay small beside a wide table."""

_MAX_RECODING_ERRORS = 0.01
"""A copy of the label may differ from it in this share of the rows outside the largest class."""

_MIN_COUNTER_VALUES = 20
"""Fewer whole numbers than this can lie side by side by chance."""
_MAX_COUNTER_FLAWS = 0.01
"""A number that was typed twice must not hide a counter, so this share may repeat or be uneven."""
_TIMES_FEWER_REPEATS = 20
"""A counter repeats at least so many times less often than a measurement would."""
_TIMES_FEWER_CHANGES = 5
"""The classes lie in blocks if they change so many times less often than in a random order."""
_TIMES_FEWER_CHANGES_IF_DECIDED = 25
"""Of two equal classes, 1% of the rows may then be misplaced. Seasons change more often."""

_MAX_SEPARATION_ERRORS = 0.02
"""A column separates the classes if it misplaces at most this share, counted in the same way."""
_MIN_ROWS_TO_SEPARATE = 10
"""Fewer rows outside the largest class can fall in line by chance."""
_MIN_SHARE_OF_REPEATS = 0.8
"""A value that stands in one row has one class anyway, so values tell only if most repeat."""


def recodings(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that are the label under other names, with one value for each class."""
    n_values = count_values(columns)
    n_classes = len(np.unique(y[_sample(len(y))]))
    # The count is only a quick filter. It is loose, since blanks and slips change it.
    candidates = columns.columns[n_values.between(n_classes / 2, 2 * n_classes)]
    recoded = [name for name in candidates if _is_recoding(columns[name], y, columns.shape[1])]
    two_valued = columns.columns[n_values <= 2].difference(recoded)
    return recoded + _one_hot_label(columns, two_valued, y)


def _is_recoding(column: pd.Series, y: np.ndarray, n_columns: int) -> bool:
    """Say whether a column matches the label, with a blank as one class's name or as a gap."""
    codes = pd.factorize(column.array)[0]  # A blank gets -1.
    if _match_one_to_one(codes + 1, y, n_columns):
        return True
    is_filled = codes >= 0
    has_some_gaps = 0.5 < is_filled.mean() < 1
    return has_some_gaps and _match_one_to_one(codes[is_filled], y[is_filled], n_columns)


def _one_hot_label(columns: pd.DataFrame, two_valued: pd.Index, y: np.ndarray) -> list[str]:
    """Name the columns that each mark one class, if together they tell every class.

    Alone, such a column may be a true marker, as feathers are of birds.
    """
    n_classes = len(np.unique(y))
    if n_classes <= 2:  # There, such a column is a recoding by itself.
        return []
    marked_class = {}
    for name in two_valued:
        codes = pd.factorize(columns[name].array, use_na_sentinel=False)[0]
        # The commonest class under either value is the only one that it could mark.
        commonest = {np.bincount(y[codes == code]).argmax() for code in np.unique(codes)}
        for label in commonest:
            if _match_one_to_one(codes, (y == label).astype(int), columns.shape[1]):
                marked_class[name] = label
    # One class needs no column, since it has the rows that no column marks.
    tell_every_class = len(set(marked_class.values())) >= n_classes - 1
    return list(marked_class) if tell_every_class else []


def _match_one_to_one(codes: np.ndarray, y: np.ndarray, n_columns: int) -> bool:
    """Say whether values and classes pair off, in too many rows for that to be chance."""
    n_values, n_classes = codes.max() + 1, y.max() + 1
    counts = np.bincount(codes * n_classes + y, minlength=n_values * n_classes)
    counts = counts.reshape(n_values, n_classes)
    class_sizes = counts.sum(axis=0)

    n_with_usual_value, n_with_usual_class = counts.max(axis=0).sum(), counts.max(axis=1).sum()
    n_errors = len(y) - min(n_with_usual_value, n_with_usual_class)
    if n_errors > _MAX_RECODING_ERRORS * (len(y) - class_sizes.max()):
        return False

    # Of all orders of the labels, one matches for each renaming of the classes, in any column.
    log_orders = _log_factorial(len(y)) - _log_factorial(class_sizes).sum()
    log_matching_orders = _log_factorial(np.count_nonzero(class_sizes)) + np.log(n_columns)
    return bool(log_matching_orders - log_orders < np.log(SIGNIFICANCE_LEVEL))


def _log_factorial(n: np.ndarray | np.integer | int) -> np.ndarray:
    return gammaln(n + 1)


def row_counters(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that number the rows, also if those were shuffled or many were removed.

    They hold whole numbers that lie close together and yet hardly repeat, unlike a measurement.
    `columns` must hold no copied rows.
    """
    numbers = columns.select_dtypes("number")
    n_sampled = min(len(columns), _ROWS_SEEN)
    has_many_values = count_values(numbers) >= max(_MIN_COUNTER_VALUES, n_sampled / 2)
    return [
        name
        for name in numbers.columns[has_many_values]
        if _are_serial_numbers(numbers[name], columns.shape[1])
        and not _acts_as_a_measurement(numbers[name], y)
    ]


def _are_serial_numbers(column: pd.Series, n_columns: int) -> bool:
    """Say whether they are whole, and lie so close that a measurement would have repeated many."""
    numbers = column.dropna()
    as_floats = numbers.to_numpy(float)
    if (as_floats % 1 > 0).any():
        return False
    steps = np.diff(np.unique(as_floats))
    median_step = np.median(steps)
    # Of n numbers drawn at random, with a median step s between them, about n / 3s repeat.
    # The smallest step is the unit of s, so that 10, 20, 30 is judged as 1, 2, 3 is.
    expected_repeats = len(steps) / (3 * median_step / steps.min())
    max_repeats = min(_MAX_COUNTER_FLAWS * len(numbers), expected_repeats / _TIMES_FEWER_REPEATS)
    if numbers.duplicated().sum() > max_repeats:
        return False
    rise_evenly = median_step == 1 or (steps == median_step).mean() >= 1 - _MAX_COUNTER_FLAWS
    # A measurement has no repeats with a chance of exp(-expected_repeats), in each column.
    is_beyond_chance = expected_repeats > np.log(n_columns / SIGNIFICANCE_LEVEL)
    return bool(rise_evenly or is_beyond_chance)


def _acts_as_a_measurement(column: pd.Series, y: np.ndarray) -> bool:
    """Say whether the classes shift gradually along a column, as along a rank or a dose.

    Along a counter they lie in blocks or at random, or else it follows the order of the rows.
    """
    column, y = column.dropna(), y[column.notna().to_numpy()]
    if column.is_monotonic_increasing or len(np.unique(y)) < 2:
        return False
    if _lie_in_blocks(y[np.argsort(column.to_numpy())], _TIMES_FEWER_CHANGES):
        return False
    by_class = [column[y == label] for label in np.unique(y)]
    return bool(kruskal(*by_class).pvalue < SIGNIFICANCE_LEVEL)


def _lie_in_blocks(y: np.ndarray, times_fewer_changes: float) -> bool:
    change_rate, change_rate_by_chance = (np.diff(y) != 0).mean(), 1 - chance_agreement(y)
    return bool(change_rate <= change_rate_by_chance / times_fewer_changes)


def lie_in_blocks_along(numbers: np.ndarray, y: np.ndarray) -> bool:
    """Say whether long ranges of the numbers each hold one class, with hardly an exception."""
    rows = _sample(len(y))
    if len(rows) - np.bincount(y[rows]).max() < _MIN_ROWS_TO_SEPARATE:
        return False
    in_order = y[rows][np.argsort(numbers[rows], kind="stable")]
    is_one_block_each = np.count_nonzero(np.diff(in_order)) < len(np.unique(in_order))
    return bool(is_one_block_each) or _lie_in_blocks(in_order, _TIMES_FEWER_CHANGES_IF_DECIDED)


def separating(columns: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the columns that tell the classes apart alone, by ranges or by repeated values."""
    rows = _sample(len(y))
    y = y[rows]
    n_outside_largest = len(y) - np.bincount(y).max()
    if n_outside_largest < _MIN_ROWS_TO_SEPARATE:
        return []
    # In a column's order, the class changes once at each border, and twice at a misplaced row.
    n_borders = len(np.unique(y)) - 1
    max_changes = 2 * _MAX_SEPARATION_ERRORS * n_outside_largest
    names = []
    for name, column in columns.items():
        is_number = column.dtype.kind in "iuf"
        values = column.to_numpy()[rows] if is_number else pd.factorize(column.iloc[rows])[0]
        order = np.argsort(values, kind="stable")
        is_class_change = np.diff(y[order]) != 0
        is_repeat = np.diff(values[order]) == 0
        by_range = is_number and is_class_change.sum() - n_borders <= max_changes
        mostly_repeats = is_repeat.mean() > _MIN_SHARE_OF_REPEATS
        by_value = mostly_repeats and (is_class_change & is_repeat).sum() <= max_changes
        if by_range or by_value:
            names.append(name)
    return names


def chance_agreement(y: np.ndarray) -> float:
    """Give the chance that two rows drawn at random have the same class."""
    shares = np.bincount(y) / len(y)
    return float((shares**2).sum())


def count_values(columns: pd.DataFrame) -> pd.Series:
    """Count each column's different values in a sample of the rows, quickly even if it is wide."""
    rows = _sample(len(columns))
    starts = range(0, columns.shape[1] or 1, _COLUMNS_AT_ONCE)
    parts = (columns.iloc[:, start : start + _COLUMNS_AT_ONCE] for start in starts)
    return pd.concat(_count_in(part.iloc[rows]) for part in parts)


def _count_in(sample: pd.DataFrame) -> pd.Series:
    numbers = sample.select_dtypes("number")
    in_order = np.sort(numbers.to_numpy(float), axis=0)
    n_steps = (np.diff(in_order, axis=0) > 0).sum(axis=0)
    of_numbers = pd.Series(1 + n_steps, numbers.columns)
    of_others = sample.drop(columns=numbers.columns).nunique()
    return pd.concat([of_numbers, of_others]).reindex(sample.columns)


def _sample(n_rows: int) -> np.ndarray:
    """Pick rows in a shuffled order, so that those with equal values are not sorted by class."""
    return np.random.default_rng(0).permutation(n_rows)[:_ROWS_SEEN]
