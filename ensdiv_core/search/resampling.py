"""Ants that choose columns on resamples of the rows, so that no one split's luck decides."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.search.colony.archives import Archive
from ensdiv_core.search.colony.colonies import Colony, Rules
from ensdiv_core.search.forward_selection import ForwardSelection
from ensdiv_core.search.heuristic import between_and_within
from ensdiv_core.search.scoring.encoded import Encoded

MAX_BUDGET = 200
"""The work grows with the square of the budget, so a larger one is left to the other ants."""
_RESAMPLED_SHARE, _MAX_ROWS = 0.8, 1200
_BEST_ALONE, _BEST_TOGETHER = 200, 60
_MAX_LOOKAHEAD = 10
_COPY = 0.98
"""Two columns with a higher correlation count as the same."""
_ELITE_SHARE = 1 / 3
_TRACE = 0.003
"""The share of the initial pheromone on a column that forward selection did not choose."""


class Shortlist:
    """The features that may enter a panel, each as its best column.

    They are those that tell the classes apart best, alone or in a long forward selection.
    """

    def __init__(self, encoded: Encoded, y: np.ndarray, budget: int, weighs_rare: bool) -> None:
        matrix = encoded.scaled("standard")
        between, within = between_and_within(matrix, y)
        ratios = between / (between + within + 1e-12)
        by_feature_and_ratio = np.lexsort([-ratios, encoded.owners])
        columns = by_feature_and_ratio[np.unique(encoded.owners, return_index=True)[1]]
        matrix = matrix[:, columns]
        self._matrix = matrix / np.maximum(matrix.std(axis=0), 1e-6)
        is_class = np.eye(y.max() + 1)[y]
        shares = is_class.mean(axis=0).clip(1 / len(y))
        self._targets = is_class / np.sqrt(shares) if weighs_rare else is_class
        # Few rows say little about how columns work together, so they get a strong penalty. More
        # than two classes need columns that complement each other, which a weaker one favours.
        self._penalty_per_row = (4 if y.max() == 1 else 1.2) * (60 / len(y)) ** 2
        self.features = np.argsort(-ratios[columns], kind="stable")[: _BEST_ALONE + budget]
        if len(self.features) < len(columns):
            every_nth_row = np.arange(0, len(y), 1 + len(y) // _MAX_ROWS)
            together = self.selection(np.arange(len(columns)), every_nth_row)
            self.features = np.union1d(self.features, together.add_best(_BEST_TOGETHER))
        self._drop_copies(ratios[columns], budget)

    def _drop_copies(self, ratios: np.ndarray, budget: int) -> None:
        """Keep the best of features that are nearly the same. The penalty would welcome a copy."""
        best_first = self.features[np.argsort(-ratios[self.features], kind="stable")]
        X = self._matrix[:, best_first] - self._matrix[:, best_first].mean(axis=0)
        is_copy = np.triu(np.abs(X.T @ X) / len(X) > _COPY, 1).any(axis=0)
        n_kept = max(budget, np.count_nonzero(~is_copy))
        self.features = np.concatenate([best_first[~is_copy], best_first[is_copy]])[:n_kept]

    def selection(self, features: np.ndarray, rows: np.ndarray | None = None) -> ForwardSelection:
        """Start a selection among these features, on some rows or on all."""
        rows = np.arange(len(self._matrix)) if rows is None else rows
        X = self._matrix[:, features][rows]
        return ForwardSelection(X, self._targets[rows], self._penalty_per_row * len(rows))

    def resample(self, rng: np.random.Generator) -> np.ndarray:
        n_rows = len(self._matrix)
        return rng.permutation(n_rows)[: min(_MAX_ROWS, round(_RESAMPLED_SHARE * n_rows))]


class ResamplingColony(Colony):
    """Looks for `n_new` features to join the `kept` ones, in a team that may have `budget`.

    Each ant gets its own resample. It fills the budget by the pheromone, improves that panel by
    swaps, and lays pheromone on it. So a feature gathers pheromone only if it serves many
    resamples. One elite ant works on all the rows, and lays a third of the pheromone. With
    `has_few_rows`, a subset's score is mostly luck, so the pheromone alone decides.
    """

    def __init__(
        self,
        shortlist: Shortlist,
        kept: Sequence[int],
        n_new: int,
        budget: int,
        n_features: int,
        rules: Rules,
        rng: np.random.Generator,
        has_few_rows: bool,
    ) -> None:
        super().__init__(np.ones(n_features), len(kept) + n_new, rules, rng)
        self._shortlist, self._has_few_rows = shortlist, has_few_rows
        self._kept, self._n_new = np.array(kept, int), n_new
        self._free = np.setdiff1d(shortlist.features, kept)
        self._n_places = min(budget - len(kept), max(n_new, _MAX_LOOKAHEAD))
        self.pheromone *= _TRACE
        self.pheromone[0, self._kept] = 0
        self.pheromone[0, self._panel(None, start=None)] = rules.initial_pheromone

    def steadiness(self, subsets: Sequence[np.ndarray]) -> np.ndarray:
        """Give the pheromone on each subset's new features, as a share of the most possible."""
        trail = self.pheromone[0]
        on_new = np.array([trail[np.setdiff1d(subset, self._kept)].sum() for subset in subsets])
        return on_new / self._n_new / (trail[self._free].sum() / self._n_places)

    def ask(self) -> np.ndarray:
        """Give the subset that the pheromone favours, and then each ant's."""
        rules, trail = self._rules, self.pheromone[0]
        log_weights = rules.alpha * np.log(trail[self._free] + np.finfo(float).tiny)
        panels = []
        for _ in range(rules.n_ants):
            start = self._leading(log_weights + self._rng.gumbel(size=len(log_weights)))
            panels.append(self._panel(self._shortlist.resample(self._rng), start))
        laid = (1 - _ELITE_SHARE) * np.bincount(np.concatenate(panels), minlength=len(trail))
        laid /= len(panels)
        trail *= 1 - rules.rho
        trail += laid / rules.deposit_divisor
        elite = self._panel(None, self._leading(trail[self._free]))
        trail[elite] += _ELITE_SHARE / rules.deposit_divisor
        return np.array([self._subset_from(panel) for panel in (self._free, *panels)])

    def tell(self, subsets: np.ndarray, objectives: np.ndarray, notes: np.ndarray) -> None:
        if self._has_few_rows:
            self.archive = Archive.empty(self.archive.keep, 1)
            subsets, objectives, notes = subsets[:1], objectives[:1], notes[:1]
        self.archive = self.archive.offered(subsets, objectives, notes)

    def _leading(self, weights: np.ndarray) -> list[int]:
        return np.argsort(-weights, kind="stable")[: self._n_places].tolist()

    def _panel(self, rows: np.ndarray | None, start: list[int] | None) -> np.ndarray:
        """Fill the free places from `start`, or by forward selection, and improve them once."""
        features = np.concatenate([self._free, self._kept])
        selection = self._shortlist.selection(features, rows)
        for column in [*range(len(self._free), len(features)), *(start or ())]:
            selection.add(column)
        return features[selection.improve(start or selection.add_best(self._n_places))]

    def _subset_from(self, panel: np.ndarray) -> np.ndarray:
        most_pheromone_first = panel[np.argsort(-self.pheromone[0, panel], kind="stable")]
        return np.union1d(self._kept, most_pheromone_first[: self._n_new])
