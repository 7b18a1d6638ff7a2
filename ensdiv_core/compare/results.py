"""What a comparison has found so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb

import pandas as pd

from ensdiv_core.compare.design import CHOOSE_NOTHING, MCSBFS, METHODS, Design, Unit
from ensdiv_core.compare.methods import Outcome
from ensdiv_core.compare.study import study_set
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import RATES, in_a_sentence
from ensdiv_core.measures.significance import Difference
from ensdiv_core.models.validation import Resampling
from ensdiv_core.tables.task import Task
from ensdiv_core.words import counted

KEYS = ["data", "method", "protocol"]
MEASURED = [*SCORES, "balanced_accuracy", "features", "seconds"]
OPTIMISTIC = (
    "Optimistic figures come from the very folds that guided the choice of features, so they are "
    "too high. They serve to reproduce the study and to show selection bias."
)


@dataclass(frozen=True)
class ComparedTable:
    """What a comparison knows of one of its tables."""

    resampling: Resampling
    study: str | None
    """Its name in the published study, if it is one of that study's tables."""

    @classmethod
    def of(cls, task: Task, design: Design) -> "ComparedTable":
        return cls(design.resampling(task), study_set(task))


@dataclass(frozen=True, eq=False)
class Comparison:
    design: Design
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

    def readable(self, *more: str) -> pd.DataFrame:
        """The study's four scores, the aim, and any `more`."""

        def with_spread(key: str, factor: int, digits: int) -> list[str]:
            pairs = zip(factor * self.summary[key], factor * self.summary[f"{key}_sd"], strict=True)
            return [
                f"{m:.{digits}f}" + (f" ± {sd:.{digits}f}" if pd.notna(sd) else "")
                for m, sd in pairs
            ]

        scores = {key: RATES[key][0] for key in (*SCORES, self.design.settings.aim, *more)}
        columns = {f"{title}, %": with_spread(key, 100, 1) for key, title in scores.items()}
        columns |= {
            "Features": with_spread("features", 1, 0),
            "Seconds": with_spread("seconds", 1, 1),
        }
        return _titled(self.summary[KEYS]).assign(**columns, Folds=self.summary["folds"])

    def contrasts(self, reference: str, score: str) -> dict[tuple[str, str, str], Difference]:
        """By table, method and protocol: against `reference`, on the folds that both have done."""
        found = {}
        for (data, protocol), part in self.by_fold.groupby(["data", "protocol"], observed=True):
            scores = part.pivot(index=["repeat", "fold"], columns="method", values=score)
            for method in scores.columns.drop(reference) if reference in scores else ():
                gaps = (scores[method] - scores[reference]).to_dict()
                found[data, method, protocol] = self.tables[data].resampling.test(gaps)
        return found

    def differences(self, reference: str, score: str = "accuracy") -> pd.DataFrame:
        rows = []
        for (data, method, protocol), found in self.contrasts(reference, score).items():
            # Optimistic scores come from the rows that guided the choice, so they get no test.
            found = found if protocol == "held-out" else Difference.untested(found.mean)
            verdict = found.verdict if protocol == "held-out" else "none: not held out"
            rows.append((data, method, protocol, str(found), found.p, verdict))
        return _titled(pd.DataFrame(rows, columns=[*KEYS, "difference", "p", "verdict"]))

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
        return ranks.T.rename(index=METHODS).rename_axis(index="Method", columns=None)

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
    def notices(self) -> list[str]:
        failed = {(u.method, u.table): o.failure for u, o in self.outcomes.items() if o.failure}
        failures = [
            f"{METHODS[m]} failed on {self.names[t]}: {why}" for (m, t), why in failed.items()
        ]
        optimistic = [OPTIMISTIC] if "optimistic" in self.design.protocols else []
        return [*failures, *optimistic, *self._same_splits()]

    def _same_splits(self) -> list[str]:
        counts = {name: table.resampling.n_repeats for name, table in self.tables.items()}
        return [
            f"On {name}, the groups or times gave only "
            f"{counted(count, 'split', 'different splits')} into folds, not {self.design.repeats}. "
            "The same split again is no new evidence."
            for name, count in counts.items()
            if count < self.design.repeats
        ]

    def headline(self, score: str) -> str:
        means = self._means(score)
        protocol = "held-out" if "held-out" in self.design.protocols else "optimistic"
        what = f"{protocol} {in_a_sentence(RATES[score][0])}"
        if protocol not in means.index.unique("protocol"):
            return "No fold has been finished by every method."
        if len(means := means.loc[protocol]) > 1:
            ranks = self.mean_ranks(score)[protocol]
            return (
                f"Over {len(means)} tables, {ranks.idxmin()} has the best mean rank in {what}: "
                f"{ranks.min():.1f} of {len(ranks)}."
            )
        table, best = means.index[0], means.iloc[0].idxmax()
        highest = f"{METHODS[best]} has the highest {what} on {table}: {means.at[table, best]:.1%}."
        others = {
            METHODS[method]: difference
            for (data, method, under), difference in self.contrasts(best, score).items()
            if (data, under) == (table, protocol)
        }
        if not others or protocol == "optimistic":
            return highest
        # These folds picked the winner, so any pair could have been the one that is tested.
        level = 0.05 / comb(len(others) + 1, 2)
        beaten = ", ".join(name for name, gap in others.items() if gap.mean < 0 and gap.p < level)
        lead = f"It is clearly ahead of {beaten}" if beaten else "No lead is clear of chance"
        allowance = ", allowing for the number of methods" if len(others) > 1 else ""
        return f"{highest} {lead}{allowance}."

    @property
    def described(self) -> str:
        design = self.design
        made = dict.fromkeys(
            f"{table.resampling.n_repeats} × {counted(table.resampling.n_folds, 'fold')}"
            for table in self.tables.values()
        )
        words = f"{' or '.join(made)}, the same for all methods; seed {design.seed}."
        for name, keys in [("MCSBFS", MCSBFS), ("FSBACO", ["fsbaco"])]:
            if set(keys) & set(design.methods):
                own = design.settings_of(keys[0])
                words += (
                    f" {name}: the {own.preset} preset, with "
                    f"{counted(own.n_iterations, 'iteration')} of {counted(own.n_ants, 'ant')} "
                    f"on at most {own.max_search_rows:,} rows."
                )
        return words


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    named = table.assign(method=table["method"].map(METHODS))
    return named.rename(columns=lambda name: name if name == "p" else name.capitalize())
