"""What a comparison has found so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.keys import TYPED_KEYS, method_of
from ensdiv_core.compare.methods import FitResult
from ensdiv_core.compare.study import published, study_set
from ensdiv_core.learners.validation import Resampling
from ensdiv_core.measures.ranks import Ranking
from ensdiv_core.measures.significance import Difference
from ensdiv_core.search.result import SCORES
from ensdiv_core.tables.features import kind_of, many_valued
from ensdiv_core.tables.task import Task

KEYS = ["data", "variant", "protocol"]
PLACE = ["repeat", "fold"]
MEASURED = [*SCORES, "balanced_accuracy", "features", "seconds"]


@dataclass(frozen=True)
class ComparedTable:
    """What a comparison knows of one of its tables."""

    resampling: Resampling
    study: str | None
    """Its name in the published study, if it is one of that study's tables."""
    n_rows: int
    n_features: int
    n_classes: int
    positive_class: str | None
    folds_by: Literal["class", "group", "time"]
    kinds: frozenset[str]
    """Those of its features. A category with many values is also of the kind "many-valued"."""

    @classmethod
    def of(cls, task: Task, design: ComparisonDesign) -> "ComparedTable":
        n_rows, n_features = task.X.shape
        return cls(
            design.resampling(task),
            study_set(task),
            n_rows,
            n_features,
            len(task.classes),
            task.positive_class,
            folds_by(task),
            kinds_of(task),
        )


def folds_by(task: Task) -> Literal["class", "group", "time"]:
    return "time" if task.times is not None else "class" if task.groups is None else "group"


def kinds_of(task: Task) -> frozenset[str]:
    return frozenset([*map(kind_of, task.X.dtypes), *("many-valued" for _ in many_valued(task.X))])


@dataclass(frozen=True)
class Leader:
    """The best variant so far."""

    variant: str
    tables: tuple[str, ...]
    figure: float
    """Its score on one table, or its mean rank over several."""
    n_variants: int
    is_tied: bool
    beaten: tuple[str, ...] = ()
    """On one table, the variants that it is ahead of by more than chance."""


@dataclass(frozen=True, eq=False)
class Comparison:
    design: ComparisonDesign
    tables: Mapping[str, ComparedTable]
    """The tables by name, in the order that units count them."""
    outcomes: Mapping[Unit, FitResult]

    @property
    def names(self) -> list[str]:
        return list(self.tables)

    @property
    def software(self) -> list[str]:
        """Every version that some fit ran with."""
        return list(dict.fromkeys(v for fit in self.outcomes.values() for v in fit.software))

    @property
    def is_outdated(self) -> bool:
        return not self.design.is_current

    @cached_property
    def by_fit(self) -> pd.DataFrame:
        """One row for each table, variant, protocol, repeat, fold and seed that is done."""
        design = self.design
        done = [(unit, fit) for unit, fit in sorted(self.outcomes.items()) if not fit.failure]
        rows = [
            self._about(unit) | {"protocol": protocol} | vars(fit) | fit.scores
            for unit, fit in done
            for protocol in (
                [unit.protocol] if design.variants[unit.variant].has_protocols else design.protocols
            )
        ]
        table = pd.DataFrame(rows, columns=[*KEYS, *PLACE, *MEASURED, "seed_number"])
        order = zip(KEYS, (self.names, list(design.variants), design.protocols), strict=True)
        return table.astype(
            {key: pd.CategoricalDtype(values, ordered=True) for key, values in order}
        )

    def _about(self, unit: Unit) -> dict[str, object]:
        return {"data": self.names[unit.table], **unit._asdict()}

    @cached_property
    def _with_all_seeds(self) -> pd.DataFrame:
        n_done = self.by_fit.groupby([*KEYS, *PLACE], observed=True)["seed_number"].transform(
            "size"
        )
        return self.by_fit[n_done == self.design.n_seeds]

    @cached_property
    def by_fold(self) -> pd.DataFrame:
        """The mean over the seeds. More seeds are no more rows, so a fold counts once in a test."""
        folds = self._with_all_seeds.groupby([*KEYS, *PLACE], observed=True)
        return folds[MEASURED].mean().reset_index()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The mean over the folds, and its standard deviation over them and between the seeds."""
        grouped = self.by_fold.groupby(KEYS, observed=True)[MEASURED]
        table = grouped.mean().join(grouped.std().add_suffix("_sd")).assign(folds=grouped.size())
        if self.design.n_seeds > 1:
            by_seed = self._with_all_seeds.groupby([*KEYS, "seed_number"], observed=True)[MEASURED]
            spread = by_seed.mean().groupby(KEYS, observed=True).std()
            table = table.join(spread.add_suffix("_seed_sd"))
        return table.reset_index().astype(dict.fromkeys(KEYS, str))

    def with_methods(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give the table for a file, with each variant as its method and the swept value last."""
        variants = [self.design.variants[key] for key in table["variant"]]
        named = table.assign(variant=[TYPED_KEYS[variant.method] for variant in variants])
        if self.design.sweep:
            named[self.design.sweep.parameter] = [variant.value for variant in variants]
        return named.rename(columns={"variant": "method"})

    def contrasts(self, reference: str, score: str) -> dict[tuple[str, str, str], Difference]:
        """Test each variant against `reference`, on the folds that both have done.

        The keys are the table, the variant and the protocol.
        """
        differences = {}
        for (data, protocol), part in self.by_fold.groupby(["data", "protocol"], observed=True):
            scores = part.pivot(index=PLACE, columns="variant", values=score)
            for variant in scores.columns.drop(reference) if reference in scores else ():
                gaps = (scores[variant] - scores[reference]).to_dict()
                differences[data, variant, protocol] = self.tables[data].resampling.test(gaps)
        return differences

    def _shared_folds(self, score: str, protocol: str) -> pd.DataFrame:
        """Give each variant's score, by table and fold, on the folds that all of them have done.

        A variant that has only ever failed is not waited for.
        """
        folds = self.by_fold[self.by_fold["protocol"] == protocol]
        scores = folds.pivot(index=["data", *PLACE], columns="variant", values=score)
        only_failed = {variant for variant, _ in self.failures} - set(self.by_fit["variant"])
        awaited = [variant for variant in self.design.variants if variant not in only_failed]
        return scores.rename(columns=str).reindex(columns=awaited).dropna()

    @cached_property
    def n_folds_done(self) -> dict[str, int]:
        """By table, how many folds every variant has finished, over all the repeats."""
        shared = self._shared_folds("accuracy", self.design.main_protocol)
        tables = list(shared.index.get_level_values("data"))
        return {name: tables.count(name) for name in self.tables}

    @property
    def n_folds_planned(self) -> dict[str, int]:
        return {name: len(table.resampling.places) for name, table in self.tables.items()}

    def means(self, score: str, protocol: str) -> pd.DataFrame:
        """Give each variant's mean for each table, over the folds that all of them have done.

        One fold of several shows no spread, so a table with no more than that is left out.
        """
        means = self._shared_folds(score, protocol).groupby("data", observed=True).mean()
        done, planned = self.n_folds_done, self.n_folds_planned
        has_enough = [done[name] >= min(2, planned[name]) for name in means.index]
        return means.loc[has_enough].rename(index=str)

    def ranking(self, score: str) -> Ranking | None:
        """Rank the variants under the main protocol, once two have figures on two tables.

        Scores are not averaged over tables, since some tables are much harder than others.
        """
        means = self.means(score, self.design.main_protocol)
        return Ranking(means) if min(means.shape) > 1 else None

    def tested_ranking(self, score: str) -> Ranking | None:
        """Give the ranking if it may be tested. Optimistic scores get no test."""
        return self.ranking(score) if self.design.main_protocol == "held-out" else None

    def quoted(self, table: str, score: str) -> pd.Series:
        """Give the study's figures by method, or none unless the user is reproducing the study."""
        study = self.tables[table].study
        if not (study and self.design.follows_the_study and score in SCORES):
            return pd.Series(dtype=float)
        return published().loc[study, score].rename(method_of).filter(self.design.methods)

    @cached_property
    def by_member_count(self) -> pd.DataFrame:
        rows = [
            self._about(unit) | {"members": 2 * position + 1} | scores
            for unit, fit in sorted(self.outcomes.items())
            for position, scores in enumerate(fit.by_member_count)
        ]
        table = pd.DataFrame(rows, columns=[*KEYS, "members", *SCORES])
        return table.groupby([*KEYS, "members"], sort=False).mean().reset_index()

    @property
    def failures(self) -> dict[tuple[str, str], str]:
        """By variant and table, why a fit failed."""
        failed = {unit: fit.failure for unit, fit in self.outcomes.items() if fit.failure}
        return {(unit.variant, self.names[unit.table]): reason for unit, reason in failed.items()}

    def leader(self, score: str) -> Leader | None:
        """Give the best variant, or None until all have done enough folds of some table."""
        protocol = self.design.main_protocol
        means = self.means(score, protocol)
        if means.empty:
            return None
        if len(means) > 1:
            ranks = Ranking(means).mean_ranks
            is_tied = (ranks == ranks.iloc[0]).sum() > 1
            return Leader(ranks.index[0], tuple(means.index), ranks.iloc[0], len(ranks), is_tied)
        table, best = means.index[0], means.iloc[0].idxmax()
        others = {
            variant: gap
            for (data, variant, under), gap in self.contrasts(best, score).items()
            if (data, under) == (table, protocol)
        }
        # These folds picked the winner, so any pair could have been the one that is tested.
        level = 0.05 / max(1, comb(len(others) + 1, 2))
        beaten = tuple(variant for variant, gap in others.items() if gap.mean < 0 and gap.p < level)
        highest = means.at[table, best]
        is_tied = np.isclose(means.loc[table], highest).sum() > 1
        return Leader(best, (table,), highest, len(others) + 1, is_tied, beaten)
