"""Tests of several methods over several tables, after Demšar (2006)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import ceil, comb, log2

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
ENOUGH_TABLES = 10
"""With fewer, the Friedman test's p-value is only a rough approximation."""


def holm(p_values: np.ndarray) -> np.ndarray:
    """Give Holm's adjusted p-values, in the order given."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(1, stepped)[np.argsort(order)]


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: pd.DataFrame
    """A row for each table, and a column for each method. Higher is better."""

    @property
    def n_tables(self) -> int:
        return len(self.scores)

    @property
    def n_methods(self) -> int:
        return self.scores.shape[1]

    @cached_property
    def _ranks(self) -> pd.DataFrame:
        # Rounded, so that means of the same counts in another order tie.
        return self.scores.round(10).rank(axis=1, ascending=False)

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """Give each method's mean rank, the best first. 1 is the best that a method can have."""
        return self._ranks.mean().sort_values(kind="stable")

    @cached_property
    def friedman(self) -> tuple[float, float]:
        """Give the chi-squared statistic, corrected for ties, and its p-value."""
        centred, freedom = self._ranks - (self.n_methods + 1) / 2, self.n_methods - 1
        within_tables = (centred**2).sum(axis=None)
        statistic = freedom * (centred.sum() ** 2).sum() / within_tables if within_tables else 0.0
        return float(statistic), float(stats.chi2(freedom).sf(statistic))

    @property
    def methods_differ(self) -> bool:
        return self.friedman[1] < LEVEL

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Give each pair, the better mean rank first, with Wilcoxon's signed-rank test."""
        rows = []
        for first, second in combinations(self.mean_ranks.index, 2):
            gaps = (self.scores[first] - self.scores[second]).round(10).to_numpy()
            wins, losses = int((gaps > 0).sum()), int((gaps < 0).sum())
            p, is_ahead = _signed_rank_test(gaps)
            rows.append((first, second, wins, len(gaps) - wins - losses, losses, is_ahead, p))
        columns = ["first", "second", "wins", "ties", "losses", "is_first_ahead", "p"]
        table = pd.DataFrame(rows, columns=columns)
        adjusted = holm(table["p"].to_numpy())
        return table.assign(p_holm=adjusted, differ=self.methods_differ & (adjusted < LEVEL))

    @cached_property
    def critical_difference(self) -> float:
        """Give Nemenyi's critical difference: mean ranks that are further apart differ."""
        k = self.n_methods
        q = stats.studentized_range.isf(LEVEL, k, np.inf) / np.sqrt(2)
        return float(q * np.sqrt(k * (k + 1) / (6 * self.n_tables)))

    @property
    def groups(self) -> list[tuple[int, int]]:
        """Give the first and last position of each longest run of ranks that do not differ."""
        ranks = self.mean_ranks.to_numpy()
        reach = self.critical_difference if self.methods_differ else np.inf
        runs: list[tuple[int, int]] = []
        for first, rank in enumerate(ranks):
            last = int(np.searchsorted(ranks, rank + reach, side="right")) - 1
            if last > max(first, runs[-1][1] if runs else 0):
                runs.append((first, last))
        return runs

    @property
    def tables_needed(self) -> int:
        """Give the number of tables below which not even winning on all is significant."""
        # Its exact two-sided p-value is 2 / 2^tables, and Holm multiplies it by the pairs.
        return ceil(log2(2 * comb(self.n_methods, 2) / LEVEL))


def _signed_rank_test(gaps: np.ndarray) -> tuple[float, bool]:
    """Give the two-sided p-value without the tables that tie, and whether the gains outweigh."""
    gaps = gaps[gaps != 0]
    if not len(gaps):
        return 1.0, False
    # Doubled, the ranks of tied gaps are whole too. Under chance, each counts with a half.
    ranks = (2 * stats.rankdata(np.abs(gaps))).astype(int)
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    gains, losses = ranks[gaps > 0].sum(), ranks[gaps < 0].sum()
    return min(1.0, 2 * float(chances[: min(gains, losses) + 1].sum())), bool(gains > losses)
