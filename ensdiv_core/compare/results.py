"""What a comparison has found so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb

import pandas as pd

from ensdiv_core.compare.design import CHOOSE_NOTHING, MCSBFS, ComparisonDesign, Unit
from ensdiv_core.compare.methods import Outcome
from ensdiv_core.compare.study import study_set
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.significance import Difference
from ensdiv_core.models.validation import Resampling
from ensdiv_core.tables.task import Task

KEYS = ["data", "method", "protocol"]
MEASURED = [*SCORES, "balanced_accuracy", "features", "seconds"]


@dataclass(frozen=True)
class ComparedTable:
    """What a comparison knows of one of its tables."""

    resampling: Resampling
    study: str | None
    """Its name in the published study, if it is one of that study's tables."""

    @classmethod
    def of(cls, task: Task, design: ComparisonDesign) -> "ComparedTable":
        return cls(design.resampling(task), study_set(task))


@dataclass(frozen=True)
class Leader:
    """The best method so far."""

    method: str
    protocol: str
    tables: tuple[str, ...]
    figure: float
    """Its score on one table, or its mean rank over several."""
    n_methods: int
    beaten: tuple[str, ...] = ()
    """On one table, the methods that it is ahead of by more than chance."""


@dataclass(frozen=True, eq=False)
class Comparison:
    design: ComparisonDesign
    tables: Mapping[str, ComparedTable]
    """By name, in the order that units count them."""
    outcomes: Mapping[Unit, Outcome]

    @property
    def names(self) -> list[str]:
        return list(self.tables)

    @cached_property
    def by_fold(self) -> pd.DataFrame:
        """One row for each table, method, protocol, repeat and fold that is done."""
        done = [(unit, found) for unit, found in sorted(self.outcomes.items()) if not found.failure]
        rows = [
            self._about(unit) | {"protocol": protocol} | vars(found) | found.scores
            for unit, found in done
            for protocol in (
                self.design.protocols if unit.method in CHOOSE_NOTHING else [unit.protocol]
            )
        ]
        table = pd.DataFrame(rows, columns=[*KEYS, "repeat", "fold", *MEASURED])
        order = zip(KEYS, (self.names, self.design.methods, self.design.protocols), strict=True)
        return table.astype(
            {key: pd.CategoricalDtype(values, ordered=True) for key, values in order}
        )

    def _about(self, unit: Unit) -> dict[str, object]:
        return {"data": self.names[unit.table], **unit._asdict()}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The mean over folds, and beside it the standard deviation."""
        grouped = self.by_fold.groupby(KEYS, observed=True)[MEASURED]
        table = grouped.mean().join(grouped.std().add_suffix("_sd")).assign(folds=grouped.size())
        return table.reset_index().astype(dict.fromkeys(KEYS, str))

    def contrasts(self, reference: str, score: str) -> dict[tuple[str, str, str], Difference]:
        """By table, method and protocol: against `reference`, on the folds that both have done."""
        found = {}
        for (data, protocol), part in self.by_fold.groupby(["data", "protocol"], observed=True):
            scores = part.pivot(index=["repeat", "fold"], columns="method", values=score)
            for method in scores.columns.drop(reference) if reference in scores else ():
                gaps = (scores[method] - scores[reference]).to_dict()
                found[data, method, protocol] = self.tables[data].resampling.test(gaps)
        return found

    def _means(self, score: str) -> pd.DataFrame:
        """By protocol and table, each method's mean over the folds that all of them have done."""
        folds = self.by_fold.astype(dict.fromkeys(KEYS, str))
        scores = folds.pivot(
            index=["protocol", "data", "repeat", "fold"], columns="method", values=score
        )
        return scores.dropna().groupby(["protocol", "data"]).mean()

    def mean_ranks(self, score: str = "accuracy") -> pd.DataFrame:
        """1 is best. Only tables with a figure for every method count."""
        ranks = (
            self._means(score).round(10).rank(axis=1, ascending=False).groupby("protocol").mean()
        )
        return ranks.T

    @cached_property
    def by_member_count(self) -> pd.DataFrame:
        rows = [
            self._about(unit) | {"members": 2 * position + 1} | scores
            for unit, found in sorted(self.outcomes.items())
            if unit.method in MCSBFS
            for position, scores in enumerate(found.by_member_count)
        ]
        table = pd.DataFrame(rows, columns=[*KEYS, "members", *SCORES])
        return table.groupby([*KEYS, "members"], sort=False).mean().reset_index()

    @property
    def failures(self) -> dict[tuple[str, str], str]:
        """By method and table, why a fit failed."""
        failed = {unit: found.failure for unit, found in self.outcomes.items() if found.failure}
        return {(unit.method, self.names[unit.table]): reason for unit, reason in failed.items()}

    def leader(self, score: str) -> Leader | None:
        """None until a fold is finished by every method."""
        protocol = "held-out" if "held-out" in self.design.protocols else "optimistic"
        all_means = self._means(score)
        if protocol not in all_means.index.unique("protocol"):
            return None
        means = all_means.loc[protocol]
        if len(means) > 1:
            ranks = self.mean_ranks(score)[protocol]
            return Leader(ranks.idxmin(), protocol, tuple(means.index), ranks.min(), len(ranks))
        table, best = means.index[0], means.iloc[0].idxmax()
        others = {
            method: gap
            for (data, method, under), gap in self.contrasts(best, score).items()
            if (data, under) == (table, protocol)
        }
        # These folds picked the winner, so any pair could have been the one that is tested.
        level = 0.05 / max(1, comb(len(others) + 1, 2))
        beaten = tuple(method for method, gap in others.items() if gap.mean < 0 and gap.p < level)
        return Leader(best, protocol, (table,), means.at[table, best], len(others) + 1, beaten)
