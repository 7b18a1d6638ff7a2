"""From records to an ordinary table: one row a pair, with its features and what is known of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from ensdiv_core.messages import Message
from ensdiv_core.records.answers import Answers
from ensdiv_core.records.candidates import NEIGHBOURS, candidates
from ensdiv_core.records.features import ALL_FIELDS, Comparer
from ensdiv_core.records.keys import ends_of
from ensdiv_core.records.likeness import Field, likeness
from ensdiv_core.records.linkage import CLASSES, MATCH, NON_MATCH, UNKNOWN, Linkage
from ensdiv_core.records.texts import Texts, is_quantity, products
from ensdiv_core.tables.task import Task

LABEL, GROUP = "match", "group_id"
THRESHOLD = 0.5
"""Scores are scaled so that a pair is a match from here on."""
# More copies of one record would be all of each other's neighbours, and hide its variants.
_COPIES_SEARCHED = 3


@dataclass(frozen=True, eq=False)
class Pairs:
    linkage: Linkage
    about: pd.DataFrame
    """`left`, `right`, `is_candidate` and `likeness`, in the order of the first two."""
    features: pd.DataFrame

    @cached_property
    def ends(self) -> np.ndarray:
        return ends_of(self.about)

    @property
    def is_candidate(self) -> np.ndarray:
        """Mark the pairs of near neighbours. The others are here only because they are listed."""
        return self.about["is_candidate"].to_numpy()

    @property
    def likeness(self) -> np.ndarray:
        """How alike each pair is by a fixed rule, from about 0 to 1."""
        return self.about["likeness"].to_numpy()

    @cached_property
    def labels(self) -> np.ndarray:
        return self.linkage.labels_of(self.ends)

    @cached_property
    def n_matches(self) -> int:
        """Count all known matches, also those that are no candidates."""
        cluster = self.linkage.cluster
        first = np.bincount(cluster[: self.linkage.n_first], minlength=cluster.max() + 1)
        second = np.bincount(cluster) - first
        within = first * (first - 1) // 2 if self.linkage.is_one_table else first * second
        return int(within.sum()) - len(self.linkage.linked_non_matches)

    @property
    def blocking_recall(self) -> float:
        n_kept = ((self.labels == MATCH) & self.is_candidate).sum()
        return float(n_kept / self.n_matches) if self.n_matches else np.nan

    def with_answers(self, answers: Answers) -> "Pairs":
        return replace(self, linkage=self.linkage.with_answers(answers)) if answers else self

    def decided(self, scores: np.ndarray) -> np.ndarray:
        """Say which pairs are matches: as the user has said, or else by their scores."""
        return np.where(self.labels == UNKNOWN, scores >= THRESHOLD, self.labels == MATCH)

    @property
    def groups(self) -> np.ndarray:
        """Number the pairs alike if their left records are the same, or are known to match."""
        return self.linkage.cluster[self.ends[:, 0]]

    def task(self, is_match: np.ndarray) -> Task:
        y = np.where(is_match, MATCH, NON_MATCH)
        return Task(self.features, y, LABEL, CLASSES, MATCH, groups=self.groups)


def make_pairs(
    linkage: Linkage,
    neighbours: int = NEIGHBOURS,
    n_threads: int = 1,
    on_progress: Callable[[float, Message], object] = lambda share, text: None,
) -> Pairs:
    on_progress(0, Message("Finding each record's nearest neighbours"))
    fields = {name: Texts(linkage.text_of(name)) for name in linkage.records}
    joined = [" ".join(row) for row in zip(*(t.text for t in fields.values()), strict=True)]
    whole = Texts(pd.Series(joined, dtype="str"))
    profiles = {name: Field.of(texts) for name, texts in fields.items()}
    vectors = _for_blocking(linkage.records, fields, whole, profiles)
    about = pd.DataFrame(
        _candidates(linkage, vectors, whole, neighbours, n_threads), columns=["left", "right"]
    )
    if len(linkage.non_matches):
        about = about.merge(linkage.known[["left", "right"]], how="outer", indicator=True)
        about["is_candidate"] = about.pop("_merge") != "right_only"
    else:
        about["is_candidate"] = True
    if about.empty:
        return Pairs(linkage, about.assign(likeness=0.0), pd.DataFrame())
    left, right = about["left"].to_numpy(), about["right"].to_numpy()
    cosines = products(vectors, left, right)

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
        f"{ALL_FIELDS}: {what}": values.astype(np.float32) for what, values in comparer.text(whole)
    }
    about["likeness"] = likeness(cosines, features, profiles)
    varied = {name: values for name, values in features.items() if not (values == values[0]).all()}
    return Pairs(linkage, about, pd.DataFrame(varied or features))


def _for_blocking(
    records: pd.DataFrame, fields: dict[str, Texts], whole: Texts, profiles: dict[str, Field]
) -> sparse.csr_matrix:
    """Give unit vectors of the whole record and of each text field, weighted by its variety."""
    parts = [
        texts.grams * np.float32(np.sqrt(profiles[name].variety))
        for name, texts in fields.items()
        if not is_quantity(records[name])
    ]
    return normalize(sparse.hstack([whole.grams, *parts], format="csr"), copy=False)


def _candidates(
    linkage: Linkage, vectors: sparse.csr_matrix, whole: Texts, neighbours: int, n_threads: int
) -> np.ndarray:
    if not linkage.is_one_table:
        return candidates(vectors, linkage.n_first, neighbours, n_threads)
    copies = pd.Series(np.arange(linkage.n_first)).groupby(whole.text)
    is_searched = (copies.cumcount() < _COPIES_SEARCHED).to_numpy() | whole.is_blank
    searched, further = np.flatnonzero(is_searched), np.flatnonzero(~is_searched)
    found = searched[candidates(vectors[searched], len(searched), neighbours, n_threads)]
    with_first_copy = np.column_stack([copies.transform("first")[further], further])
    return np.unique(np.vstack([found, with_first_copy]), axis=0)
