"""Rows that belong to one individual, such as a patient, and so must share a fold.

Groups are given as a whole number for each row. Three things point to individuals:

- Kappa says how far two rows of one value agree on the label, beyond chance.
- The rows look alike if the other numbers differ far more between the values than within one.
- The column's name is that of a person or an id. The less it says, the more the rows must show.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom

from ensdiv_core.tables.columns import ID_NAME, PERSON_NAME, ROWS_TO_LEARN_FROM
from ensdiv_core.tables.copies import without_copies
from ensdiv_core.tables.leaks import SIGNIFICANCE_LEVEL, chance_agreement, count_values

_MIN_GROUPS, _MIN_NAMED_GROUPS = 10, 4
"""A column with fewer values is a category that new rows will have too."""
_MANY_GROUPS = 20
"""With fewer values, a category such as a job can nearly decide the label too."""
_MAX_VALUES_PER_ROW = 0.95
"""A column in which nearly every row has its own value holds nothing together."""
_MIN_SHARING, _MIN_SHARING_IF_MEASURED = 0.1, 0.5
"""This share of the rows must share a value. Among measurements, a few always do by chance."""
_MAX_GROUP_SHARE = 0.25
"""A count or a grade has one value in more of the rows than this, as no individual does."""
_MOSTLY_ONE_LABEL, _ONE_LABEL = 0.5, 0.9
"""As kappa between two rows of one value. Shops whose rates spread evenly from 0 to 1 have 0.33."""
_MIN_VARIANCE_BETWEEN = 0.3
"""Rows of one value look alike if this share of a feature's variance lies between the values."""
_MIN_STEPS_OF_ONE = 0.9
"""Values run 1, 2, 3 if this share of the steps between them is 1."""
_MAX_COLUMNS_SEEN, _MAX_SITE_COLUMNS = 50, 10


def numbered(values: pd.Series) -> np.ndarray:
    """Give each value a number. A row with no value is a group of its own."""
    groups = pd.factorize(values)[0]
    is_blank = groups < 0
    return np.where(is_blank, groups.max() + np.cumsum(is_blank), groups)


def lie_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Say whether each of the inner groups, such as a patient, is in just one of the outer."""
    return bool(pd.Series(outer).groupby(inner).nunique().max() == 1)


def merged_by_copies(groups: np.ndarray, copies: np.ndarray) -> np.ndarray | None:
    """Merge the groups that share a copied row. Give None if most rows would become one group."""
    # The graph has a node for each group and for each set of copies. Each row links its two.
    n_groups = groups.max() + 1
    n_nodes = n_groups + copies.max() + 1
    links = coo_array((np.ones(len(groups)), (groups, n_groups + copies)), (n_nodes, n_nodes))
    _, component_of_node = connected_components(links, directed=False)
    merged = pd.factorize(component_of_node[groups])[0]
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
    columns: pd.DataFrame, y: np.ndarray, copies: np.ndarray | None
) -> GroupColumn | None:
    """Find the column whose values stand for individuals, each with several rows and one label.

    A model can then recognise the individual instead of learning the label. A shop whose rows have
    mixed labels is no group, and neither is a measurement or a broad category. `copies` is what
    `find_copies` gave.
    """
    # Copies of a row share every value and the label, which says nothing about any one column.
    rows = without_copies(copies)
    originals, y = columns.iloc[rows], y[rows]
    n_values = count_values(originals)
    may_hold_groups = (n_values >= _MIN_NAMED_GROUPS) & (n_values < _MAX_VALUES_PER_ROW * len(y))
    candidates = [
        GroupColumn(
            name,
            numbered(columns[name]),
            kappa,
            names_an_individual(name),
            _may_be_measured(columns[name]),
        )
        for name in originals.columns[may_hold_groups]
        if (kappa := _agreement_of_individuals(name, originals, y)) is not None
    ]
    return max(candidates, key=_preference, default=None)


def _preference(column: GroupColumn) -> tuple[float, ...]:
    """Rank a column by its name, then by its kappa, then by being no measurement.

    Last, fewer groups win: of a visit and its patient, the patient is the safer choice.
    """
    return column.is_named, round(column.kappa, 1), not column.may_be_measured, -column.n_groups


def names_an_individual(name: str) -> bool:
    return bool(ID_NAME.search(name) or PERSON_NAME.match(name))


def _names_the_subject(name: str) -> bool:
    """Say whether it names whom the rows are about. A bare “id” that repeats does."""
    return bool(PERSON_NAME.match(name)) or name.strip().lower() in ("id", "编号")


def _agreement_of_individuals(name: str, columns: pd.DataFrame, y: np.ndarray) -> float | None:
    """Give kappa within the column's values, or None if they stand for no individuals."""
    column, is_named = columns[name], names_an_individual(name)
    codes, values = pd.factorize(column.array)
    n_classes = y.max() + 1
    if is_named:
        min_groups = max(_MIN_NAMED_GROUPS, n_classes + 1)
    else:
        min_groups = max(_MIN_GROUPS, 2 * n_classes)
    if not min_groups <= len(values) < len(y):
        return None

    is_filled = codes >= 0
    sizes = np.bincount(codes[is_filled])
    shares_value = is_filled & (sizes[codes] > 1)
    is_unnamed_number = not is_named and column.dtype.kind in "iufM"
    if shares_value.mean() < (_MIN_SHARING_IF_MEASURED if is_unnamed_number else _MIN_SHARING):
        return None
    if not is_named and sizes.max() > _MAX_GROUP_SHARE * len(y):
        return None

    # Unless its name singles the column out, any other had the same chance to agree by luck.
    n_tests = 1 if is_named else columns.shape[1]
    kappa = _label_agreement(codes[shares_value], y[shares_value], n_tests)
    # A shop's id has rows enough to learn its rate from. One with a few rows is only remembered.
    has_few_rows_each = sizes.mean() < ROWS_TO_LEARN_FROM
    if is_named and len(values) >= _MANY_GROUPS and has_few_rows_each and kappa > 0:
        return kappa
    if kappa < _MOSTLY_ONE_LABEL and not _names_the_subject(name):
        return None
    return kappa if _are_individuals(name, columns[is_filled], y[is_filled], kappa) else None


def _are_individuals(name: str, columns: pd.DataFrame, y: np.ndarray, kappa: float) -> bool:
    """Say whether the values stand for individuals."""
    if _names_the_subject(name):
        return kappa >= _MOSTLY_ONE_LABEL or any(
            _rows_look_alike(name, columns, strata) for strata in _possible_strata(columns, y)
        )
    sizes = columns[name].value_counts()
    # The mean is over the rows, so that values which stand in only one row hardly count.
    typical_size = (sizes**2).sum() / sizes.sum()
    are_many = len(sizes) >= max(_MANY_GROUPS, typical_size)
    if kappa < _ONE_LABEL:
        return are_many and _rows_look_alike(name, columns, y)
    return (
        (names_an_individual(name) and len(sizes) >= _MANY_GROUPS)
        or (are_many and _are_codes(columns[name], y))
        or _rows_look_alike(name, columns, y)
    )


def _possible_strata(columns: pd.DataFrame, y: np.ndarray) -> Iterator[np.ndarray]:
    """Yield each division of the rows within which subjects may be numbered from 1.

    The first is by class. The others are by class and by a column that could name a site.
    """
    yield y
    n_classes = y.max() + 1
    possible_sites = columns.select_dtypes(exclude="float").iloc[:, :_MAX_SITE_COLUMNS]
    for _, column in possible_sites.items():
        sites, site_names = pd.factorize(column, use_na_sentinel=False)
        if 1 < len(site_names) <= _MANY_GROUPS:
            yield sites * n_classes + y


def _may_be_measured(column: pd.Series) -> bool:
    """Say whether it holds dates, or numbers that neither have an id's name nor run 1, 2, 3."""
    if column.dtype.kind == "M":
        return True
    if names_an_individual(str(column.name)) or column.dtype.kind not in "iuf":
        return False
    steps = np.diff(np.unique(column.dropna()))
    return bool((steps == 1).mean() < _MIN_STEPS_OF_ONE)


def _label_agreement(codes: np.ndarray, y: np.ndarray, n_tests: int) -> float:
    """Give kappa between a row's label and that of another with its value, or 0 if it is chance."""
    value_and_label = pd.factorize(codes * (y.max() + 1) + y)[0]
    sizes = np.bincount(codes)
    others_with_value = sizes[codes] - 1
    others_with_both = np.bincount(value_and_label)[value_and_label] - 1
    agreement, chance = (others_with_both / others_with_value).mean(), chance_agreement(y)
    if agreement <= chance or chance == 1:
        return 0.0
    # A value with k rows counts as k - 1 pairs, since its other pairs follow from those.
    n_pairs = len(y) - np.count_nonzero(sizes)
    p_value = binom.sf(agreement * n_pairs - 1, n_pairs, chance)
    kappa = float((agreement - chance) / (1 - chance))
    return kappa if p_value * n_tests < SIGNIFICANCE_LEVEL else 0.0


def _rows_look_alike(name: str, columns: pd.DataFrame, strata: np.ndarray) -> bool:
    """Say whether the other numbers differ far more between the column's values than within one.

    Only neighbouring values of one stratum, such as a class, are compared. So a feature that
    follows the class, or that rises smoothly with the column as height does with age, gives no
    sign.
    """
    others = columns.drop(columns=name).select_dtypes("number").iloc[:, :_MAX_COLUMNS_SEEN]
    ranks = others.loc[:, others.nunique() > 1].rank()
    by_value = ranks.groupby([strata, columns[name].to_numpy()])
    means, sizes = by_value.mean(), by_value.size()
    residuals = ranks - by_value.transform("mean")
    variance_within = (residuals**2).sum() / (len(ranks) - len(sizes))
    # Half the squared step from one mean to the next estimates the variance of the means.
    # A part of that is only the noise of averaging a few rows.
    steps = means.groupby(level=0).diff()
    variance_of_means = (steps**2 / 2).mean()
    variance_between = variance_of_means - variance_within * (1 / sizes).mean()
    shares = (variance_between / ranks.var()).dropna()
    return not shares.empty and bool(shares.median() >= _MIN_VARIANCE_BETWEEN)


def _are_codes(column: pd.Series, y: np.ndarray) -> bool:
    """Say whether the values are names or arbitrary whole numbers."""
    if column.dtype.kind not in "iuf":
        return True
    if (column % 1).any():
        return False
    # Under a measurement, the next higher value has the same label far more often than by chance.
    labels = pd.Series(y).groupby(column.to_numpy()).first().to_numpy()
    agreement, chance = (np.diff(labels) == 0).mean(), chance_agreement(labels)
    follows_a_scale = agreement > chance + _MOSTLY_ONE_LABEL * (1 - chance)
    return not follows_a_scale
