"""From scored pairs to matches, at a threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import Rates, rates
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.pairs import MATCH, NON_MATCH, Pairs, clusters
from ensdiv_core.tables.beside import beside


@dataclass(frozen=True, eq=False)
class Matches:
    linkage: Linkage
    pairs: Pairs
    scores: np.ndarray
    threshold: float = 0.5
    one_to_one: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold must be from 0 to 1; got {self.threshold}.")

    @cached_property
    def _eligible(self) -> np.ndarray:
        """Candidates. One to one, only those whose records are in no pair with a higher score."""
        eligible = self.pairs.about["is_candidate"].to_numpy(copy=True)
        if self.one_to_one:
            records, taken = self.pairs.about[["left", "right"]].to_numpy().tolist(), set[int]()
            for at in np.argsort(-self.scores, kind="stable").tolist():
                eligible[at] &= taken.isdisjoint(records[at])
                taken.update(records[at] if eligible[at] else ())
        return eligible

    def _rates_at(self, threshold: float) -> Rates:
        labels, is_chosen = (
            self.pairs.about["label"].to_numpy(),
            self._eligible & (self.scores >= threshold),
        )
        hits, alarms = ((is_chosen & (labels == label)).sum() for label in (MATCH, NON_MATCH))
        others = (labels == NON_MATCH).sum()
        counts = np.array([[hits, self.pairs.n_matches - hits], [alarms, others - alarms]])
        found = rates(counts, MATCH)
        if self.linkage.assumes_non_matches:
            # Any of those pairs may be a true match, so no rate that counts them is known.
            unknown = ("accuracy", "balanced_accuracy", "precision", "f1", "false_alarm")
            return replace(found, **dict.fromkeys(unknown, np.nan))
        return found

    @cached_property
    def held_out(self) -> Rates:
        """A known match that is no candidate counts as missed."""
        return self._rates_at(self.threshold)

    def by_threshold(self) -> pd.DataFrame:
        thresholds = pd.Index(np.arange(1, 50) / 50, name="threshold")
        table = pd.DataFrame([self._rates_at(t) for t in thresholds], thresholds)
        return table[["precision", "recall", "f1"]].dropna(axis=1)

    @cached_property
    def _all_pairs(self) -> pd.DataFrame:
        """The scored pairs, then the listed matches that were no candidates and have no score."""
        scored = self.pairs.about[["left", "right", "label"]].assign(score=self.scores)
        listed = self.linkage.known.query("is_match")[["left", "right"]].assign(label=MATCH)
        return pd.concat([scored, listed]).drop_duplicates(["left", "right"], ignore_index=True)

    @cached_property
    def _listed(self) -> np.ndarray:
        return np.flatnonzero(self._all_pairs["label"] == MATCH)

    @cached_property
    def _found(self) -> np.ndarray:
        """What the model calls a match, whatever the list says."""
        return np.flatnonzero(self._eligible & (self.scores >= self.threshold))

    @cached_property
    def chosen(self) -> np.ndarray:
        """Positions of the matches, the surest first.

        A complete list is there to be checked against. Any other overrules the model.
        """
        pairs, positions = self._all_pairs, self._found
        if self.linkage.has_non_matches:
            positions = positions[pairs["label"].to_numpy()[positions] != NON_MATCH]
        if not self.linkage.is_complete:
            records = pairs[["left", "right"]].to_numpy()
            if self.one_to_one:
                is_taken = np.isin(records[positions], records[self._listed]).any(axis=1)
                positions = positions[~is_taken]
            positions = np.union1d(positions, self._listed)
        return positions[np.argsort(-pairs["score"].to_numpy()[positions], kind="stable")]

    def doubtful(self, count: int) -> np.ndarray:
        nearest = np.argsort(np.abs(self.scores - self.threshold), kind="stable")
        return nearest[self._eligible[nearest]][:count]

    def table(self, positions: np.ndarray) -> pd.DataFrame:
        """Ids, the score, what the list says, and each column of the two records, as typed."""
        about, linkage = self._all_pairs.iloc[positions], self.linkage
        offset = 0 if linkage.is_one_table else linkage.n_first
        sides = {
            "a": linkage.typed[0].iloc[about["left"]],
            "b": linkage.typed[-1].iloc[about["right"] - offset],
        }
        columns = {f"id_{side}": rows.index for side, rows in sides.items()}
        columns |= {
            "score": about["score"].to_numpy().round(4),
            "known": np.array([*linkage.classes, ""])[about["label"]],
        }
        values = {
            f"{name} ({side})": rows[name].array
            for name in dict.fromkeys([*sides["a"], *sides["b"]])
            for side, rows in sides.items()
            if name in rows
        }
        return pd.DataFrame(columns | values)

    def clusters(self) -> pd.DataFrame:
        """Every record, with a number that it shares with its duplicates, found or listed."""
        about = self._all_pairs.iloc[np.union1d(self.chosen, self._listed)]
        records = pd.concat(self.linkage.typed)
        number = clusters(about["left"], about["right"], len(records))
        found = pd.DataFrame(
            {"cluster": number + 1, "size": np.bincount(number)[number], "id": records.index}
        )
        if not self.linkage.is_one_table:
            found.insert(2, "table", np.where(found.index < self.linkage.n_first, "a", "b"))
        found = beside(found, records)
        return found.sort_values(["size", "cluster"], ascending=[False, True], ignore_index=True)

    @property
    def n_only_listed(self) -> int:
        """How many of the matches the model would not have found."""
        return len(np.setdiff1d(self.chosen, self._found))
