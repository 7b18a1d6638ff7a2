"""What a comparison has found so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from ensdiv_core.compare.design import CHOOSE_NOTHING, MCSBFS, METHODS, Design, Unit
from ensdiv_core.compare.methods import Outcome
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.significance import corrected_t_test

KEYS = ["data", "method", "protocol"]
MEASURED = [*SCORES, "balanced_accuracy", "features", "seconds"]
OPTIMISTIC = (
    "Optimistic figures come from the very folds that guided the choice of features, so they are "
    "too high. They serve to reproduce the study and to show selection bias."
)
STUDY = (
    "Published figures are quoted from the MCSBFS study, 高维数据实体分辨多分类器方法. It does not "
    "say which rows guided its search. That they lie near the optimistic ones is "
    "evidence, not proof."
)


def published() -> pd.DataFrame:
    """The study's scores as fractions, by data and method."""
    path = Path(__file__).with_name("published.csv")
    return pd.read_csv(path, comment="#", index_col=["data", "method"]) / 100


def study_set(table: str) -> str | None:
    """The study's set that has this name. It only suggests which figures to show alongside."""
    return table.lower() if table.lower() in published().index.unique("data") else None


@dataclass(frozen=True, eq=False)
class Comparison:
    design: Design
    tables: tuple[str, ...]
    rows: tuple[int, ...]
    """Each table's number of rows."""
    outcomes: Mapping[Unit, Outcome]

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
        order = zip(KEYS, (self.tables, self.design.methods, self.design.protocols), strict=True)
        return table.astype(
            {key: pd.CategoricalDtype(values, ordered=True) for key, values in order}
        )

    def _about(self, unit: Unit) -> dict[str, object]:
        return {"data": self.tables[unit.table], **unit._asdict()}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The mean over folds, and beside it the standard deviation."""
        grouped = self.by_fold.groupby(KEYS, observed=True)[MEASURED]
        table = grouped.mean().join(grouped.std().add_suffix("_sd")).assign(folds=grouped.size())
        return table.reset_index().astype(dict.fromkeys(KEYS, str))

    def readable(self) -> pd.DataFrame:
        def with_spread(key: str, factor: int, digits: int) -> list[str]:
            pairs = zip(factor * self.summary[key], factor * self.summary[f"{key}_sd"], strict=True)
            return [
                f"{m:.{digits}f}" + (f" ± {sd:.{digits}f}" if pd.notna(sd) else "")
                for m, sd in pairs
            ]

        columns = {f"{title}, %": with_spread(key, 100, 1) for key, title in SCORES.items()}
        columns |= {
            "Features": with_spread("features", 1, 0),
            "Seconds": with_spread("seconds", 1, 1),
        }
        return _titled(self.summary[KEYS]).assign(**columns, Folds=self.summary["folds"])

    def differences(self, reference: str, score: str = "accuracy") -> pd.DataFrame:
        """Each other method against `reference`, on the folds that both have finished."""
        rows = []
        for (data, protocol), part in self.by_fold.groupby(["data", "protocol"], observed=True):
            scores = part.pivot(index=["repeat", "fold"], columns="method", values=score)
            size = self.rows[self.tables.index(data)]
            for method in scores.columns.drop(reference) if reference in scores else ():
                gaps = (scores[method] - scores[reference]).to_numpy()
                found = corrected_t_test(gaps, 1 / (self.design.n_folds - 1), size)
                about = {"data": data, "method": method, "protocol": protocol}
                rows.append(
                    about | {"difference": str(found), "p": found.p, "verdict": found.verdict}
                )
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
            f"{METHODS[m]} failed on {self.tables[t]}: {why}" for (m, t), why in failed.items()
        ]
        return [*failures, OPTIMISTIC] if "optimistic" in self.design.protocols else failures

    @property
    def headline(self) -> str:
        aim, means = self.design.settings.aim, self._means(self.design.settings.aim)
        protocol = "held-out" if "held-out" in self.design.protocols else "optimistic"
        score = f"{protocol} {'F1' if aim == 'f1' else AIMS[aim].lower()}"
        if protocol not in means.index.unique("protocol"):
            return "No fold has been finished by every method."
        if len(means := means.loc[protocol]) > 1:
            ranks = self.mean_ranks(aim)[protocol]
            return (
                f"Over {len(means)} tables, {ranks.idxmin()} has the best mean rank in {score}: "
                f"{ranks.min():.1f} of {len(ranks)}."
            )
        table, best = means.index[0], means.iloc[0].idxmax()
        others = self.differences(best, aim).query("Protocol == @protocol and Data == @table")
        beaten = ", ".join(others["Method"][others["Verdict"] == "worse"])
        lead = f"It is clearly ahead of {beaten}." if beaten else "No lead is clear of chance."
        highest = (
            f"{METHODS[best]} has the highest {score} on {table}: {means.at[table, best]:.1%}."
        )
        return highest if others.empty else f"{highest} {lead}"

    @property
    def described(self) -> str:
        design = self.design
        words = f"{design.repeats} × {design.n_folds} folds, the same for all; seed {design.seed}."
        for name, keys in [("MCSBFS", MCSBFS), ("FSBACO", ["fsbaco"])]:
            if set(keys) & set(design.methods):
                own = design.settings_of(keys[0])
                words += (
                    f" {name}: the {own.preset} preset, with {own.n_iterations} iterations of "
                    f"{own.n_ants} ants on at most {own.max_search_rows:,} rows."
                )
        return words


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    named = table.assign(method=table["method"].map(METHODS))
    return named.rename(columns=lambda name: name if name == "p" else name.capitalize())
