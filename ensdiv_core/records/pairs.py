"""From records to an ordinary table: one row a pair, with its features and what is known of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.records.assumed import may_be_matches
from ensdiv_core.records.candidates import NEIGHBOURS, candidates
from ensdiv_core.records.features import Comparer
from ensdiv_core.records.linkage import MIN_MATCHES, Linkage, is_among
from ensdiv_core.records.texts import Texts
from ensdiv_core.tables.task import Task

LABEL, GROUP, CLASSES = "match", "group_id", ("match", "non-match")
MATCH, NON_MATCH, UNKNOWN = 0, 1, -1
"""A pair's label: a position in `CLASSES`, as in any task."""
_ASSUMED_CLASSES = ("match", "non-match (assumed)")


@dataclass(frozen=True, eq=False)
class Pairs:
    linkage: Linkage
    about: pd.DataFrame
    """`left`, `right`, `is_candidate`, `label`, and the `group` that keeps a pair in one fold."""
    features: pd.DataFrame
    n_matches: int
    """All known matches, also those that are no candidates."""

    @property
    def labelled(self) -> np.ndarray:
        return np.flatnonzero(self.about["label"] != UNKNOWN)

    @cached_property
    def is_assumed(self) -> np.ndarray:
        """Mark the pairs that are labelled as non-matches, although the list does not say so."""
        if self.linkage.is_complete:
            return np.zeros(len(self.about), bool)
        is_listed = is_among(self.about, self.linkage.non_matches)
        return (self.about["label"] == NON_MATCH).to_numpy() & ~is_listed

    @property
    def known_labels(self) -> np.ndarray:
        """Give the labels that the list vouches for. Only these are scored or shown."""
        return np.where(self.is_assumed, UNKNOWN, self.about["label"])

    def to_train_on(self, positions: np.ndarray) -> np.ndarray:
        """Keep these labelled pairs, except the assumed non-matches that may be matches."""
        is_match = self.about["label"].to_numpy()[positions] == MATCH
        features, is_assumed = self.features.iloc[positions], self.is_assumed[positions]
        return positions[~may_be_matches(features, is_match, is_assumed)]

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

    @cached_property
    def as_table(self) -> pd.DataFrame:
        """Tabulate the labelled pairs, with assumed non-matches only if too few are known."""
        if self.linkage.can_tell_precision:
            rows, classes = np.flatnonzero(self.known_labels != UNKNOWN), CLASSES
        else:
            rows, classes = self.to_train_on(self.labelled), _ASSUMED_CLASSES
        groups, labels = self.about[GROUP].iloc[rows], self.about["label"].iloc[rows]
        # Named at random, since a group's number follows its record's position.
        names = np.char.add("g", np.random.default_rng(0).permutation(groups.max() + 1).astype(str))
        columns = {GROUP: names[groups], LABEL: np.array(classes)[labels]}
        return self.features.iloc[rows].assign(**columns).reset_index(drop=True)


def make_pairs(
    linkage: Linkage,
    neighbours: int = NEIGHBOURS,
    on_progress: Callable[[float, Message], object] = lambda share, text: None,
) -> Pairs:
    on_progress(0, Message("Finding each record's nearest neighbours"))
    fields = {name: Texts(linkage.text_of(name)) for name in linkage.records}
    whole = Texts(
        pd.concat([texts.text for texts in fields.values()], axis=1).agg(" ".join, axis=1)
    )
    vectors = _for_blocking(linkage.records, fields, whole)
    about = pd.DataFrame(
        candidates(vectors, linkage.n_first, neighbours), columns=["left", "right"]
    )
    if len(linkage.non_matches):
        about = about.merge(linkage.known, how="outer", indicator=True)
        about["is_candidate"] = about.pop("_merge") != "right_only"
    else:
        about["is_candidate"] = True
    if about.empty:
        raise InputError("No two records share any text. Check which columns are paired.")
    left, right = about["left"].to_numpy(), about["right"].to_numpy()
    about["label"] = _labels(linkage, about)
    about[GROUP] = linkage.cluster[left]
    _check_counts(about["label"])

    del vectors
    comparer, features = Comparer(left, right), dict[str, np.ndarray]()
    for number, name in enumerate(list(fields)):
        on_progress(
            (number + 1) / (linkage.records.shape[1] + 2),
            Message("Comparing {column} in {n:,} pairs", column=name, n=len(about)),
        )
        compared = comparer.field(linkage.records[name], fields.pop(name))
        features |= {f"{name}: {what}": values.astype(np.float32) for what, values in compared}
    features |= {
        f"all fields: {what}": values.astype(np.float32) for what, values in comparer.text(whole)
    }
    varied = pd.DataFrame({name: v for name, v in features.items() if not (v == v[0]).all()})
    about = about.drop(columns="is_match", errors="ignore")
    return Pairs(linkage, about, varied, _count_matches(linkage))


def _for_blocking(
    records: pd.DataFrame, fields: dict[str, Texts], whole: Texts
) -> sparse.csr_matrix:
    """Give vectors of the whole record and of each text field, weighted by how much it varies."""
    parts = [
        texts.grams * np.float32(np.sqrt(texts.text.nunique() / len(records)))
        for name, texts in fields.items()
        if records[name].dtype.kind not in "iufM"
    ]
    return sparse.hstack([whole.grams, *parts], format="csr")


def _labels(linkage: Linkage, about: pd.DataFrame) -> np.ndarray:
    left, right = linkage.cluster[about["left"]], linkage.cluster[about["right"]]
    is_match = (left == right) & ~is_among(about, linkage.non_matches)
    if linkage.is_complete:
        return np.where(is_match, MATCH, NON_MATCH)
    # Training needs non-matches, so a record whose match is listed is assumed to have no other.
    has_match = np.bincount(linkage.cluster) > 1
    is_other = has_match[left] | has_match[right] | is_among(about, linkage.non_matches)
    return np.select([is_match, is_other], [MATCH, NON_MATCH], UNKNOWN)


def _count_matches(linkage: Linkage) -> int:
    """Count the known matches. If A matches B and B matches C, A matches C unless listed as not."""
    cluster = linkage.cluster
    first = np.bincount(cluster[: linkage.n_first], minlength=cluster.max() + 1)
    second = np.bincount(cluster) - first
    within = first * (first - 1) // 2 if linkage.is_one_table else first * second
    return int(within.sum()) - len(linkage.linked_non_matches)


def _check_counts(labels: pd.Series) -> None:
    n_matches, n_non_matches = (labels == MATCH).sum(), (labels == NON_MATCH).sum()
    if min(n_matches, n_non_matches) < MIN_MATCHES:
        raise InputError(
            "The pairs hold {n_matches:# known match|# known matches} and "
            "{n_non_matches:# non-match|# non-matches}, and learning needs {minimum} of each. "
            "Check which columns are paired, or label more pairs.",
            n_matches=n_matches,
            n_non_matches=n_non_matches,
            minimum=MIN_MATCHES,
        )
