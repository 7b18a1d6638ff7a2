"""From scored pairs to matches, at a threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import Rates, rates
from ensdiv_core.records.clusters import allowed_links, clusters
from ensdiv_core.records.linkage import Linkage, is_among
from ensdiv_core.records.pairs import CLASSES, MATCH, NON_MATCH, Pairs
from ensdiv_core.tables.beside import beside

THRESHOLD = 0.5
"""Scores are scaled so that this is the cut-off with the best F1 in training."""


@dataclass(frozen=True, eq=False)
class Matches:
    pairs: Pairs
    scores: np.ndarray
    threshold: float = THRESHOLD
    one_to_one: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(
                "The threshold must be from 0 to 1; got {threshold}.", threshold=self.threshold
            )

    @property
    def linkage(self) -> Linkage:
        return self.pairs.linkage

    def _surest_first(self, positions: np.ndarray) -> np.ndarray:
        scores = self._all_pairs["score"].to_numpy()
        return positions[np.argsort(-scores[positions], kind="stable")]

    def _records(self, positions: np.ndarray) -> np.ndarray:
        return self._all_pairs[["left", "right"]].to_numpy()[positions]

    def _best_of_each_record(self, positions: np.ndarray) -> np.ndarray:
        """Keep those of the pairs whose records are not taken by a pair with a higher score."""
        ordered, taken = self._surest_first(positions), set[int]()
        is_kept = np.zeros(len(ordered), bool)
        for at, records in enumerate(self._records(ordered).tolist()):
            if taken.isdisjoint(records):
                is_kept[at] = True
                taken.update(records)
        return ordered[is_kept]

    @cached_property
    def _eligible(self) -> np.ndarray:
        """Mark the pairs that the model could call a match by itself, at some threshold."""
        positions = np.flatnonzero(self.pairs.about["is_candidate"])
        if self.one_to_one:
            positions = self._best_of_each_record(positions)
        return np.isin(np.arange(len(self.scores)), positions)

    def _rates_at(self, threshold: float) -> Rates:
        labels, is_chosen = self.pairs.known_labels, self._eligible & (self.scores >= threshold)
        hits, alarms = ((is_chosen & (labels == label)).sum() for label in (MATCH, NON_MATCH))
        n_non_matches = (labels == NON_MATCH).sum()
        counts = np.array([[hits, self.pairs.n_matches - hits], [alarms, n_non_matches - alarms]])
        all_rates = rates(counts, MATCH)
        if not self.linkage.can_tell_precision:
            unknown = ("accuracy", "balanced_accuracy", "precision", "f1", "false_alarm")
            return replace(all_rates, **dict.fromkeys(unknown, np.nan))
        return all_rates

    @cached_property
    def held_out(self) -> Rates:
        """Give the rates at the threshold. A known match that is no candidate counts as missed."""
        return self._rates_at(self.threshold)

    def by_threshold(self) -> pd.DataFrame:
        thresholds = pd.Index(np.arange(1, 50) / 50, name="threshold")
        table = pd.DataFrame([self._rates_at(t) for t in thresholds], thresholds)
        return table[["precision", "recall", "f1"]].dropna(axis=1)

    @cached_property
    def _all_pairs(self) -> pd.DataFrame:
        """List the scored pairs, then the unscored listed matches that were no candidates."""
        labels = self.pairs.known_labels
        scored = self.pairs.about[["left", "right"]].assign(label=labels, score=self.scores)
        listed = self.linkage.known.query("is_match")[["left", "right"]].assign(label=MATCH)
        return pd.concat([scored, listed]).drop_duplicates(["left", "right"], ignore_index=True)

    @cached_property
    def _listed(self) -> np.ndarray:
        return np.flatnonzero(self._all_pairs["label"] == MATCH)

    @cached_property
    def _predicted(self) -> np.ndarray:
        """Give the positions of the model's matches, whatever the list says."""
        return np.flatnonzero(self._eligible & (self.scores >= self.threshold))

    def _corrected_by_list(self) -> np.ndarray:
        """Give the positions of the model's matches, without those that the list rules out."""
        about = self.pairs.about
        is_denied = is_among(about, self.linkage.non_matches)
        is_predicted = about["is_candidate"].to_numpy() & (self.scores >= self.threshold)
        positions = np.flatnonzero(is_predicted & ~is_denied)
        if not self.one_to_one:
            return positions
        if not self.linkage.is_complete:
            is_taken = np.isin(self._records(positions), self.linkage.matches).any(axis=1)
            positions = positions[~is_taken]
        return self._best_of_each_record(positions)

    @cached_property
    def _links(self) -> np.ndarray:
        """Give the positions of the pairs that make the clusters.

        Where they would link a listed non-match, the model's weakest give way first, and a listed
        match gives way last.
        """
        stated = np.flatnonzero(is_among(self._all_pairs, self.linkage.matches))
        kinds = stated, self._listed, self._corrected_by_list()
        ordered = pd.unique(np.concatenate([self._surest_first(kind) for kind in kinds]))
        return ordered[allowed_links(self._records(ordered), self.linkage.non_matches)]

    @cached_property
    def chosen(self) -> np.ndarray:
        """Give the positions of the matches, the surest first.

        A complete list is there to be checked against, so its matches are not added.
        """
        if self.linkage.is_complete:
            return self._surest_first(np.intersect1d(self._links, self._corrected_by_list()))
        return self._surest_first(np.sort(self._links))

    def doubtful(self, count: int) -> np.ndarray:
        nearest = np.argsort(np.abs(self.scores - self.threshold), kind="stable")
        return nearest[self._eligible[nearest]][:count]

    def table(self, positions: np.ndarray) -> pd.DataFrame:
        """Tabulate the ids, the score, what the list says, and both records' columns as typed."""
        about, linkage = self._all_pairs.iloc[positions], self.linkage
        offset = 0 if linkage.is_one_table else linkage.n_first
        sides = {
            "a": linkage.typed[0].iloc[about["left"]],
            "b": linkage.typed[-1].iloc[about["right"] - offset],
        }
        columns = {f"id_{side}": rows.index for side, rows in sides.items()}
        columns |= {
            "score": about["score"].to_numpy().round(4),
            "known": np.array([*CLASSES, ""])[about["label"]],
        }
        values = {
            f"{name} ({side})": rows[name].array
            for name in dict.fromkeys([*sides["a"], *sides["b"]])
            for side, rows in sides.items()
            if name in rows
        }
        return pd.DataFrame(columns | values)

    def clusters(self) -> pd.DataFrame:
        """List every record, with a number that it shares with its found or listed duplicates."""
        records = pd.concat(self.linkage.typed)
        number = clusters(self._records(self._links), len(records))
        table = pd.DataFrame(
            {"cluster": number + 1, "size": np.bincount(number)[number], "id": records.index}
        )
        if not self.linkage.is_one_table:
            table.insert(2, "table", np.where(table.index < self.linkage.n_first, "a", "b"))
        table = beside(table, records)
        return table.sort_values(["size", "cluster"], ascending=[False, True], ignore_index=True)

    @property
    def n_only_listed(self) -> int:
        """Count the matches that the model would not have found."""
        return len(np.setdiff1d(self.chosen, self._predicted))
