"""From records to an ordinary table: one row a pair, with its features and what is known of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ensdiv_core.errors import InputError
from ensdiv_core.records.candidates import NEIGHBOURS, candidates
from ensdiv_core.records.features import Comparer
from ensdiv_core.records.linkage import FEWEST_MATCHES, Linkage
from ensdiv_core.records.texts import Texts
from ensdiv_core.tables.task import Task
from ensdiv_core.words import counted

LABEL, GROUP, CLASSES = "match", "group_id", ("match", "non-match")
MATCH, NON_MATCH, UNKNOWN = 0, 1, -1
"""A pair's label: a position in `CLASSES`, as in any task."""


@dataclass(frozen=True, eq=False)
class Pairs:
    about: pd.DataFrame
    """`left`, `right`, `is_candidate`, `label`, and the `group` that keeps a pair in one fold."""
    features: pd.DataFrame
    n_matches: int
    """All known matches, also those that are no candidates."""

    @property
    def labelled(self) -> np.ndarray:
        return np.flatnonzero(self.about["label"] != UNKNOWN)

    @property
    def blocking_recall(self) -> float:
        return float(
            ((self.about["label"] == MATCH) & self.about["is_candidate"]).sum() / self.n_matches
        )

    def task(self) -> Task:
        about, X = self.about.iloc[self.labelled], self.features.iloc[self.labelled]
        return Task(
            X, about["label"].to_numpy(), LABEL, CLASSES, MATCH, groups=about[GROUP].to_numpy()
        )

    def as_table(self, classes: tuple[str, str] = CLASSES) -> pd.DataFrame:
        task, groups = self.task(), self.about[GROUP].iloc[self.labelled]
        # Named at random, since a group's number follows its record's position.
        names = np.char.add("g", np.random.default_rng(0).permutation(groups.max() + 1).astype(str))
        return task.X.assign(
            **{GROUP: names[groups], LABEL: np.array(classes)[task.y]}
        ).reset_index(drop=True)


def clusters(left: np.ndarray, right: np.ndarray, size: int) -> np.ndarray:
    """For each record, a number that it shares with all that it is linked to."""
    links = sparse.coo_matrix((np.ones(len(left)), (left, right)), shape=(size, size))
    return connected_components(links, directed=False)[1]


def make_pairs(
    linkage: Linkage,
    neighbours: int = NEIGHBOURS,
    on_progress: Callable[[float, str], object] = lambda share, text: None,
) -> Pairs:
    on_progress(0, "Finding each record's nearest neighbours")
    fields = {name: Texts(linkage.text_of(name)) for name in linkage.records}
    whole = Texts(
        pd.concat([texts.text for texts in fields.values()], axis=1).agg(" ".join, axis=1)
    )
    vectors = _for_blocking(linkage.records, fields, whole)
    about = pd.DataFrame(
        candidates(vectors, linkage.n_first, neighbours), columns=["left", "right"]
    )
    if linkage.has_non_matches:
        about = about.merge(linkage.known, how="outer", indicator=True)
    about["is_candidate"] = about.pop("_merge") != "right_only" if "_merge" in about else True
    if about.empty:
        raise InputError("No two records share any text. Check which columns are paired.")
    left, right = about["left"].to_numpy(), about["right"].to_numpy()
    matches = linkage.known[linkage.known["is_match"]]
    cluster = clusters(matches["left"], matches["right"], len(linkage.records))
    about["label"] = _labels(linkage, about, cluster)
    about[GROUP] = cluster[left]
    _check_counts(about["label"])

    del vectors
    comparer, features = Comparer(left, right), dict[str, np.ndarray]()
    for number, name in enumerate(list(fields)):
        on_progress(
            (number + 1) / (linkage.records.shape[1] + 2),
            f"Comparing {name} in {len(about):,} pairs",
        )
        compared = comparer.field(linkage.records[name], fields.pop(name))
        features |= {f"{name}: {what}": values.astype(np.float32) for what, values in compared}
    features |= {
        f"all fields: {what}": values.astype(np.float32) for what, values in comparer.text(whole)
    }
    varied = pd.DataFrame({name: v for name, v in features.items() if not (v == v[0]).all()})
    count = len(matches) if linkage.has_non_matches else _pairs_within(cluster, linkage)
    return Pairs(about.drop(columns="is_match", errors="ignore"), varied, count)


def _for_blocking(
    records: pd.DataFrame, fields: dict[str, Texts], whole: Texts
) -> sparse.csr_matrix:
    """The whole record, and each text field by how well it tells records apart."""
    parts = [
        texts.grams * np.float32(np.sqrt(texts.text.nunique() / len(records)))
        for name, texts in fields.items()
        if records[name].dtype.kind not in "iufM"
    ]
    return sparse.hstack([whole.grams, *parts], format="csr")


def _labels(linkage: Linkage, about: pd.DataFrame, cluster: np.ndarray) -> np.ndarray:
    if linkage.has_non_matches:
        return about["is_match"].map({True: MATCH, False: NON_MATCH}).fillna(UNKNOWN).to_numpy(int)
    left, right = cluster[about["left"]], cluster[about["right"]]
    is_match, sizes = left == right, np.bincount(cluster)
    if linkage.is_complete:
        return np.where(is_match, MATCH, NON_MATCH)
    # Training needs non-matches, so a record whose match is listed is assumed to have no other.
    is_other = (sizes[left] > 1) | (sizes[right] > 1)
    return np.select([is_match, is_other], [MATCH, NON_MATCH], UNKNOWN)


def _pairs_within(cluster: np.ndarray, linkage: Linkage) -> int:
    """If A matches B and B matches C, then A matches C, whether or not that is listed."""
    first = np.bincount(cluster[: linkage.n_first], minlength=cluster.max() + 1)
    second = np.bincount(cluster) - first
    return int((first * (first - 1) // 2 if linkage.is_one_table else first * second).sum())


def _check_counts(labels: pd.Series) -> None:
    matches, others = (labels == MATCH).sum(), (labels == NON_MATCH).sum()
    if min(matches, others) < FEWEST_MATCHES:
        raise InputError(
            f"The pairs hold {counted(matches, 'known match', 'known matches')} and "
            f"{counted(others, 'non-match', 'non-matches')}, and learning needs "
            f"{FEWEST_MATCHES} of each. Check which columns are paired, or label more pairs."
        )
