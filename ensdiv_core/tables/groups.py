"""Rows that belong to one individual, such as a patient, and so must share a fold.

Groups are given as a whole number for each row.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom

from ensdiv_core.tables.columns import ID_NAME, PERSON_NAME
from ensdiv_core.tables.copies import without_copies
from ensdiv_core.tables.leaks import chance_agreement, count_values

_MIN_GROUPS, _MIN_NAMED_GROUPS = 10, 4
"""A column with fewer values is a category that new rows will have too."""
_MOSTLY_ONE_LABEL, _ONE_LABEL = 0.5, 0.9
"""As kappa between two rows of one value. Shops whose rates spread evenly from 0 to 1 have 0.33."""
_MANY_GROUPS = 20
_ALIKE = 0.3
"""The share of a feature's variance that lies between the values, if it tells them apart."""
_MAX_COLUMNS_SEEN, _MAX_SITE_COLUMNS = 50, 10
_FALSE_ALARM = 0.001


def numbered(values: pd.Series) -> np.ndarray:
    """Give each value a number. A row with no value is a group of its own."""
    groups = pd.factorize(values)[0]
    return np.where(groups < 0, groups.max() + np.cumsum(groups < 0), groups)


def lie_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Say whether each of the inner groups, such as a patient, is in just one of the outer."""
    return bool(pd.Series(outer).groupby(inner).nunique().max() == 1)


def joined(groups: np.ndarray, copies: np.ndarray) -> np.ndarray | None:
    """Merge the groups that share a copied row. Give None if most rows would become one group."""
    n_groups = groups.max() + 1
    size = n_groups + copies.max() + 1
    links = coo_array((np.ones(len(groups)), (groups, n_groups + copies)), (size, size))
    merged = pd.factorize(connected_components(links, directed=False)[1][groups])[0]
    return None if np.bincount(merged).max() > len(groups) / 2 else merged


@dataclass(frozen=True, eq=False)
class GroupColumn:
    name: str
    groups: np.ndarray
    kappa: float
    """How far two rows of one value agree on the label: 0 by chance, and 1 if they always do."""
    is_named: bool
    """Whether its name is that of an id or an individual."""
    may_be_measured: bool
    """A patient's weight marks that patient's rows too, and is still worth using."""

    @property
    def n_groups(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def shares_label(self) -> bool:
        return self.kappa >= _MOSTLY_ONE_LABEL


def find_group_column(
    columns: pd.DataFrame, y: np.ndarray, identical: np.ndarray | None
) -> GroupColumn | None:
    """Find the column whose values stand for individuals, each with several rows and one label.

    A model can then recognise the individual instead of learning the label. A shop whose rows have
    mixed labels is no group, and neither is a measurement or a broad category. `identical` is what
    `find_copies` gave.
    """
    # Copies of a row share every value and the label, which says nothing about any one column.
    originals = without_copies(identical)
    seen, y = columns.iloc[originals], y[originals]
    n_values = count_values(seen)
    names = seen.columns[(n_values >= _MIN_NAMED_GROUPS) & (n_values < 0.95 * len(y))]
    found = [
        GroupColumn(
            name,
            numbered(columns[name]),
            kappa,
            names_an_individual(name),
            _may_be_measured(columns[name]),
        )
        for name in names
        if (kappa := _agreement_of_individuals(name, seen, y)) is not None
    ]
    return max(found, key=_preference, default=None)


def _preference(column: GroupColumn) -> tuple[float, ...]:
    """Of a visit and its patient, the patient has the fewer groups and is the safer choice."""
    return column.is_named, round(column.kappa, 1), not column.may_be_measured, -column.n_groups


def names_an_individual(name: str) -> bool:
    return bool(ID_NAME.search(name) or PERSON_NAME.match(name))


def _agreement_of_individuals(name: str, columns: pd.DataFrame, y: np.ndarray) -> float | None:
    """Give kappa within the column's values, or None if they stand for no individuals."""
    column, is_named = columns[name], names_an_individual(name)
    codes, values = pd.factorize(column.array)
    n_classes = y.max() + 1
    fewest = max(_MIN_NAMED_GROUPS, n_classes + 1) if is_named else max(_MIN_GROUPS, 2 * n_classes)
    if not fewest <= len(values) < len(y):
        return None
    is_filled = codes >= 0
    sizes = np.bincount(codes[is_filled])
    has_company = is_filled & (sizes[codes] > 1)
    # Among measurements, a few rows always share a value by chance.
    if has_company.mean() < (0.1 if is_named or column.dtype.kind not in "iufM" else 0.5):
        return None
    # A count or a grade has one value in many rows, as no individual does.
    if not is_named and sizes.max() > len(y) / 4:
        return None
    n_tests = 1 if is_named else columns.shape[1]
    kappa = _label_agreement(codes[has_company], y[has_company], n_tests)
    if kappa < _MOSTLY_ONE_LABEL and not PERSON_NAME.match(name):
        return None
    return kappa if _are_individuals(name, columns[is_filled], y[is_filled], kappa) else None


def _are_individuals(name: str, columns: pd.DataFrame, y: np.ndarray, kappa: float) -> bool:
    """The less its name says, the more the rows must show. docs/methods.md states the rule."""
    if PERSON_NAME.match(name):
        return kappa >= _MOSTLY_ONE_LABEL or any(
            _rows_look_alike(name, columns, part) for part in _parts_numbered_apart(columns, y)
        )
    sizes = columns[name].value_counts()
    rows_of_a_typical_value = (sizes**2).sum() / sizes.sum()
    are_many = len(sizes) >= max(_MANY_GROUPS, rows_of_a_typical_value)
    if kappa < _ONE_LABEL:
        return are_many and _rows_look_alike(name, columns, y)
    return (
        (names_an_individual(name) and len(sizes) >= _MANY_GROUPS)
        or (are_many and _are_codes(columns[name], y))
        or _rows_look_alike(name, columns, y)
    )


def _parts_numbered_apart(columns: pd.DataFrame, y: np.ndarray) -> Iterator[np.ndarray]:
    """Subjects may be numbered from 1 within each class, or within each site."""
    yield y
    for _, column in columns.select_dtypes(exclude="float").iloc[:, :_MAX_SITE_COLUMNS].items():
        sites, names = pd.factorize(column, use_na_sentinel=False)
        if 1 < len(names) <= _MANY_GROUPS:
            yield sites * (y.max() + 1) + y


def _may_be_measured(column: pd.Series) -> bool:
    """Say whether it holds numbers, and has neither an id's name nor values that run 1, 2, 3."""
    if names_an_individual(str(column.name)) or column.dtype.kind not in "iuf":
        return False
    return bool((np.diff(np.unique(column.dropna())) == 1).mean() < 0.9)


def _label_agreement(codes: np.ndarray, y: np.ndarray, n_tests: int) -> float:
    """Give kappa between a row's label and that of another with its value, or 0 if it is chance."""
    value_and_label = pd.factorize(codes * (y.max() + 1) + y)[0]
    others_with_value = np.bincount(codes)[codes] - 1
    others_with_both = np.bincount(value_and_label)[value_and_label] - 1
    agreement, chance = (others_with_both / others_with_value).mean(), chance_agreement(y)
    n_pairs = len(y) - np.count_nonzero(np.bincount(codes))
    if agreement <= chance or chance == 1:
        return 0.0
    p_value = binom.sf(agreement * n_pairs - 1, n_pairs, chance)
    return float((agreement - chance) / (1 - chance)) if p_value * n_tests < _FALSE_ALARM else 0.0


def _rows_look_alike(name: str, columns: pd.DataFrame, y: np.ndarray) -> bool:
    """Say whether the other numbers differ far more between the column's values than within one.

    Only neighbouring values of one class are compared. So a feature that follows the class, or
    that rises smoothly with the column as height does with age, gives no sign.
    """
    others = columns.drop(columns=name).select_dtypes("number").iloc[:, :_MAX_COLUMNS_SEEN]
    ranks = others.loc[:, others.nunique() > 1].rank()
    by_value = ranks.groupby([y, columns[name].to_numpy()])
    means, sizes = by_value.mean(), by_value.size()
    within = ((ranks - by_value.transform("mean")) ** 2).sum() / (len(ranks) - len(sizes))
    # Half the squared step from one mean to the next, less the part that chance alone would give.
    steps = means.groupby(level=0).diff() ** 2 / 2
    between = steps.mean() - within * (1 / sizes).mean()
    shares = (between / ranks.var()).dropna()
    return not shares.empty and bool(shares.median() >= _ALIKE)


def _are_codes(column: pd.Series, y: np.ndarray) -> bool:
    """Say whether the values are names or arbitrary whole numbers."""
    if column.dtype.kind not in "iuf":
        return True
    if (column % 1).any():
        return False
    # Under a measurement, the next higher value has the same label far more often than by chance.
    labels = pd.Series(y).groupby(column.to_numpy()).first().to_numpy()
    chance = chance_agreement(labels)
    follows_a_scale = (np.diff(labels) == 0).mean() > chance + _MOSTLY_ONE_LABEL * (1 - chance)
    return not follows_a_scale
