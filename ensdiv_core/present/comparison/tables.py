"""A comparison's tables of results."""

import pandas as pd

from ensdiv_core.compare.results import Comparison
from ensdiv_core.measures.ranks import LEVEL, Ranking, holm
from ensdiv_core.measures.rates import RATES
from ensdiv_core.measures.significance import Difference
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.result_table import ResultTable, best_of
from ensdiv_core.present.scores import difference, in_a_sentence
from ensdiv_core.search.result import SCORES
from ensdiv_core.words import unused_name


def means(found: Comparison, table: str, score: str) -> ResultTable:
    """The study's four scores, the aim and `score`, each with its spread over the folds."""
    design = found.design
    summary = found.summary[found.summary["data"] == table].reset_index(drop=True)
    cells, best = _named(found, summary), set()
    # Means over different folds cannot be ranked.
    has_winner = table in found.means(score, design.main_protocol).index
    are_comparable = has_winner and (summary["folds"] == found.n_folds_done[table]).all()
    for key in (*SCORES, design.settings.aim, score):
        title, percent = RATES[key].title, 100 * summary[key]
        cells[title] = _with_spread(percent, 100 * summary[f"{key}_sd"])
        for _, rivals in percent.groupby(summary["protocol"]) if are_comparable else ():
            best |= {(int(rivals.index[at]), title) for at in best_of(rivals, decimals=1)}
    note = "Each score is the mean ± the standard deviation over the folds, with the best in bold."
    note += " Features and seconds are means for one fit."
    if design.n_seeds > 1:
        cells["SD between seeds"] = 100 * summary[f"{score}_seed_sd"]
        note += f" The SD between seeds is that of the mean {in_a_sentence(RATES[score].title)}."
    cells["Features"] = summary["features"].round().astype(int)
    cells["Seconds"] = summary["seconds"]
    if (summary["folds"] < found.n_folds_planned[table]).any():
        cells["Folds done"] = summary["folds"]
    note = " ".join([note, *wording.optimistic(found)])
    return ResultTable(f"Scores on {table}, in %", cells, frozenset(best), note, decimals=1)


def _with_spread(means: pd.Series, spreads: pd.Series) -> list[str]:
    return [
        f"{mean:.1f}" + (f" ± {spread:.1f}" if pd.notna(spread) else "")
        for mean, spread in zip(means, spreads, strict=True)
    ]


def _named(found: Comparison, rows: pd.DataFrame) -> pd.DataFrame:
    """The columns that say what each row is about."""
    cells = pd.DataFrame({"Method": rows["variant"].map(found.design.titles)})
    has_optimistic = "optimistic" in found.design.protocols
    return cells.assign(Protocol=rows["protocol"]) if has_optimistic else cells


def differences(found: Comparison, table: str, reference: str, score: str) -> ResultTable:
    rows = []
    for (data, variant, protocol), gap in found.contrasts(reference, score).items():
        # Optimistic scores come from the rows that guided the choice, so they get no test.
        gap = gap if protocol == "held-out" else Difference.untested(gap.mean)
        verdict = gap.verdict if protocol == "held-out" else "none: not held out"
        if data == table:
            rows.append((variant, protocol, difference(score, gap, is_brief=True), gap.p, verdict))
    columns = ["Difference in points (95% interval)", "p", "Verdict"]
    gaps = pd.DataFrame(rows, columns=["variant", "protocol", *columns])
    tested = gaps["p"].dropna().astype(float)
    adjusted = pd.Series(holm(tested.to_numpy()), tested.index).reindex(gaps.index)
    cells = _named(found, gaps).join(gaps[columns])
    cells.insert(cells.columns.get_loc("Verdict"), "Holm's p", adjusted)
    cells["Verdict"] = cells["Verdict"].mask(adjusted >= LEVEL, "unclear")
    title = f"{RATES[score].title} against {found.design.titles[reference]}, on {table}"
    return ResultTable(title, cells, note=wording.T_TEST)


def by_table(found: Comparison, ranking: Ranking, score: str) -> ResultTable:
    """A row for each table and a column for each method, and the mean ranks below."""
    percent = (100 * ranking.scores).rename(columns=found.design.titles)
    ranks = ranking.mean_ranks[ranking.scores.columns]
    rows = [[table, *(f"{value:.1f}" for value in row)] for table, row in percent.iterrows()]
    last = [unused_name("Mean rank", percent.index), *(f"{rank:.2f}" for rank in ranks)]
    winners = [best_of(row, decimals=1) for row in percent.to_numpy()]
    winners.append(best_of(ranks, lower_is_better=True, decimals=2))
    is_held_out = found.design.main_protocol == "held-out"
    test = [wording.friedman(ranking), *wording.too_few_tables(ranking)]
    notes = [*(test if is_held_out else wording.optimistic(found)), *wording.left_out(found)]
    return ResultTable(
        f"{RATES[score].title} on each table, in %",
        pd.DataFrame([*rows, last], columns=["Table", *percent.columns]),
        frozenset((row, percent.columns[at]) for row, best in enumerate(winners) for at in best),
        " ".join(["The best in each row is in bold, and 1 is the best rank.", *notes]),
    )


def pairs(found: Comparison, ranking: Ranking) -> ResultTable:
    tests, titles = ranking.pairs, found.design.titles
    direction = tests["is_first_ahead"].map({True: "better", False: "worse"})
    cells = {
        "Method": tests["first"].map(titles),
        "Against": tests["second"].map(titles),
        "Wins": tests["wins"],
        "Ties": tests["ties"],
        "Losses": tests["losses"],
        "p": tests["p"],
        "Holm's p": tests["p_holm"],
        "Verdict": direction.where(tests["differ"], "unclear"),
    }
    note = (
        f"Wilcoxon's signed-rank test over {ranking.n_tables} tables. A pair differs if the "
        "Friedman test's p-value and its own, after Holm's correction, are both under 0.05."
    )
    note = " ".join([note, *wording.too_few_tables(ranking)])
    return ResultTable("Pairs of methods over the tables", pd.DataFrame(cells), note=note)
