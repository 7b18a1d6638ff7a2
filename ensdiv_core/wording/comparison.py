"""A comparison of methods in words and readable tables."""

import pandas as pd

from ensdiv_core.compare.design import MCSBFS, METHODS
from ensdiv_core.compare.results import KEYS, Comparison
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import RATES
from ensdiv_core.measures.significance import Difference
from ensdiv_core.wording.scores import difference, in_a_sentence
from ensdiv_core.words import counted

OPTIMISTIC = (
    "Optimistic figures come from the very folds that guided the choice of features, so they are "
    "too high. They serve to reproduce the study and to show selection bias."
)


def headline(found: Comparison, score: str) -> str:
    leader = found.leader(score)
    if leader is None:
        return "No fold has been finished by every method."
    name, what = METHODS[leader.method], f"{leader.protocol} {in_a_sentence(RATES[score][0])}"
    if len(leader.tables) > 1:
        return (
            f"Over {len(leader.tables)} tables, {name} has the best mean rank in {what}: "
            f"{leader.figure:.1f} of {leader.n_methods}."
        )
    highest = f"{name} has the highest {what} on {leader.tables[0]}: {leader.figure:.1%}."
    if leader.n_methods == 1 or leader.protocol == "optimistic":
        return highest
    beaten = ", ".join(METHODS[method] for method in leader.beaten)
    lead = f"It is clearly ahead of {beaten}" if beaten else "No lead is clear of chance"
    allowance = ", allowing for the number of methods" if leader.n_methods > 2 else ""
    return f"{highest} {lead}{allowance}."


def design(found: Comparison) -> str:
    made = dict.fromkeys(
        f"{table.resampling.n_repeats} × {counted(table.resampling.n_folds, 'fold')}"
        for table in found.tables.values()
    )
    words = f"{' or '.join(made)}, the same for all methods; seed {found.design.seed}."
    for name, keys in [("MCSBFS", MCSBFS), ("FSBACO", ["fsbaco"])]:
        if set(keys) & set(found.design.methods):
            own = found.design.settings_of(keys[0])
            words += (
                f" {name}: the {own.preset} preset, with "
                f"{counted(own.n_iterations, 'iteration')} of {counted(own.n_ants, 'ant')} "
                f"on at most {own.max_search_rows:,} rows."
            )
    if budget := found.design.settings.max_features:
        words += f" MCSBFS keeps to {counted(budget, 'column')}; the other methods have no budget."
    return words


def notices(found: Comparison) -> list[str]:
    failures = [
        f"{METHODS[method]} failed on {table}: {reason}"
        for (method, table), reason in found.failures.items()
    ]
    optimistic = [OPTIMISTIC] if "optimistic" in found.design.protocols else []
    same_splits = [
        f"On {name}, the groups or times gave only "
        f"{counted(table.resampling.n_repeats, 'split', 'different splits')} into folds, not "
        f"{found.design.repeats}. The same split again is no new evidence."
        for name, table in found.tables.items()
        if table.resampling.n_repeats < found.design.repeats
    ]
    return [*failures, *optimistic, *same_splits]


def means(found: Comparison, score: str) -> pd.DataFrame:
    """The study's four scores, the aim and `score`, each with its spread over the folds."""
    summary = found.summary

    def with_spread(key: str, factor: int, digits: int) -> list[str]:
        pairs = zip(factor * summary[key], factor * summary[f"{key}_sd"], strict=True)
        return [
            f"{mean:.{digits}f}" + (f" ± {sd:.{digits}f}" if pd.notna(sd) else "")
            for mean, sd in pairs
        ]

    keys = (*SCORES, found.design.settings.aim, score)
    columns = {f"{RATES[key][0]}, %": with_spread(key, 100, 1) for key in keys}
    columns |= {"Features": with_spread("features", 1, 0), "Seconds": with_spread("seconds", 1, 1)}
    return _titled(summary[KEYS]).assign(**columns, Folds=summary["folds"])


def differences(found: Comparison, reference: str, score: str) -> pd.DataFrame:
    rows = []
    for (data, method, protocol), gap in found.contrasts(reference, score).items():
        # Optimistic scores come from the rows that guided the choice, so they get no test.
        gap = gap if protocol == "held-out" else Difference.untested(gap.mean)
        verdict = gap.verdict if protocol == "held-out" else "none: not held out"
        rows.append((data, method, protocol, difference(score, gap), round(gap.p, 3), verdict))
    return _titled(pd.DataFrame(rows, columns=[*KEYS, "difference", "p", "verdict"]))


def mean_ranks(found: Comparison, score: str) -> pd.DataFrame:
    ranks = found.mean_ranks(score).round(2).rename(index=METHODS)
    return ranks.rename_axis(index="Method", columns=None).reset_index()


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    named = table.assign(method=table["method"].map(METHODS))
    return named.rename(columns=lambda name: name if name == "p" else name.capitalize())
