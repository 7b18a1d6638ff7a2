"""A comparison's tables of results."""

from dataclasses import dataclass

import pandas as pd

from ensdiv_core.compare.results import Comparison
from ensdiv_core.measures.ranks import LEVEL, Ranking, holm
from ensdiv_core.measures.rates import RATES
from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.result_table import ResultTable, best_of
from ensdiv_core.present.scores import PROTOCOL_NAMES, SCORE_NAMES, VERDICT_NAMES, difference
from ensdiv_core.search.result import SCORES
from ensdiv_core.words import unused_name


@dataclass(frozen=True, eq=False)
class VerdictTable(ResultTable):
    """A table of tests. Its first columns name what is tested, and its last holds the verdicts."""

    n_name_columns: int = 1


def means(comparison: Comparison, table: str, score: str) -> ResultTable:
    """Tabulate the study's four scores, the aim and `score`, each with its spread over folds."""
    design = comparison.design
    summary = comparison.summary[comparison.summary["data"] == table].reset_index(drop=True)
    cells, best = _name_columns(comparison, summary), set()
    # Means over different folds cannot be ranked.
    has_winner = table in comparison.means(score, design.main_protocol).index
    are_comparable = has_winner and (summary["folds"] == comparison.n_folds_done[table]).all()
    for key in (*SCORES, design.settings.aim, score):
        heading, percent = str(RATES[key].title), 100 * summary[key]
        cells[heading] = _with_spread(percent, 100 * summary[f"{key}_sd"])
        if are_comparable:
            for _, rivals in percent.groupby(summary["protocol"]):
                best |= {(int(rivals.index[at]), heading) for at in best_of(rivals, decimals=1)}
    notes = [
        Message(
            "Each score is the mean ± the standard deviation over the folds, with the best in "
            "bold. Features and seconds are means for one fit."
        )
    ]
    if design.n_seeds > 1:
        cells[tr("SD between seeds")] = 100 * summary[f"{score}_seed_sd"]
        name = SCORE_NAMES[score]
        notes.append(Message("The SD between seeds is that of the mean {score}.", score=name))
    cells[tr("Features", "count")] = summary["features"].round().astype(int)
    cells[tr("Seconds")] = summary["seconds"]
    if (summary["folds"] < comparison.n_folds_planned[table]).any():
        cells[tr("Folds done")] = summary["folds"]
    title = Message("Scores on {table}, in %", table=table)
    note = paragraph(*notes, *wording.optimistic(comparison))
    return ResultTable(title, cells, frozenset(best), note, decimals=1)


def _with_spread(means: pd.Series, spreads: pd.Series) -> list[str]:
    return [
        f"{mean:.1f}" + (f" ± {spread:.1f}" if pd.notna(spread) else "")
        for mean, spread in zip(means, spreads, strict=True)
    ]


def _name_columns(comparison: Comparison, rows: pd.DataFrame) -> pd.DataFrame:
    """Give the columns that say what each row is about."""
    cells = pd.DataFrame({tr("Method"): _method_names(comparison, rows["variant"])})
    if "optimistic" in comparison.design.protocols:
        cells[tr("Protocol")] = [str(PROTOCOL_NAMES[protocol]) for protocol in rows["protocol"]]
    return cells


def _method_names(comparison: Comparison, variants: pd.Series | pd.Index) -> list[str]:
    titles = comparison.design.titles
    return [str(titles[variant]) for variant in variants]


def _verdict_names(verdicts: pd.Series) -> list[str]:
    return [str(VERDICT_NAMES[verdict]) for verdict in verdicts]


def differences(comparison: Comparison, table: str, reference: str, score: str) -> VerdictTable:
    """Tabulate the test of each method against `reference`."""
    rows = []
    for (data, variant, protocol), gap in comparison.contrasts(reference, score).items():
        if data != table:
            continue
        # Optimistic scores come from the rows that guided the choice, so they get no test.
        gap = gap if protocol == "held-out" else Difference.untested(gap.mean)
        verdict = gap.verdict if protocol == "held-out" else "untested"
        rows.append((variant, protocol, str(difference(score, gap, is_brief=True)), gap.p, verdict))
    tests = pd.DataFrame(rows, columns=["variant", "protocol", "difference", "p", "verdict"])
    p_values = tests["p"].dropna().astype(float)
    p_holm = pd.Series(holm(p_values.to_numpy()), p_values.index).reindex(tests.index)
    names = _name_columns(comparison, tests)
    results = {
        tr("Difference in points (95% interval)"): tests["difference"],
        tr("p"): tests["p"],
        tr("Holm's p"): p_holm,
        tr("Verdict"): _verdict_names(tests["verdict"].mask(p_holm >= LEVEL, "unclear")),
    }
    title = Message(
        "{score} against {method}, on {table}",
        score=RATES[score].title,
        method=comparison.design.titles[reference],
        table=table,
    )
    cells = names.join(pd.DataFrame(results))
    return VerdictTable(title, cells, note=wording.T_TEST, n_name_columns=len(names.columns))


def by_table(comparison: Comparison, ranking: Ranking, score: str) -> ResultTable:
    """Tabulate a row for each table and a column for each method, with the mean ranks below."""
    percent, ranks = 100 * ranking.scores, ranking.mean_ranks[ranking.scores.columns]
    methods = _method_names(comparison, percent.columns)
    rows = [[table, *(f"{value:.1f}" for value in row)] for table, row in percent.iterrows()]
    rows.append([unused_name(tr("Mean rank"), percent.index), *(f"{rank:.2f}" for rank in ranks)])
    winners = [best_of(row, decimals=1) for row in percent.to_numpy()]
    winners.append(best_of(ranks, lower_is_better=True, decimals=2))
    if comparison.design.main_protocol == "held-out":
        notes = [wording.friedman(ranking), *wording.too_few_tables(ranking)]
    else:
        notes = wording.optimistic(comparison)
    legend = Message("The best in each row is in bold, and 1 is the best rank.")
    return ResultTable(
        Message("{score} on each table, in %", score=RATES[score].title),
        pd.DataFrame(rows, columns=[tr("Table"), *methods]),
        frozenset((row, methods[at]) for row, best in enumerate(winners) for at in best),
        paragraph(legend, *notes, *wording.left_out(comparison)),
    )


def pairs(comparison: Comparison, ranking: Ranking) -> VerdictTable:
    """Tabulate the test of each pair of methods over all the tables."""
    tests = ranking.pairs
    direction = tests["is_first_ahead"].map({True: "better", False: "worse"})
    cells = {
        tr("Method"): _method_names(comparison, tests["first"]),
        tr("Against"): _method_names(comparison, tests["second"]),
        tr("Wins"): tests["wins"],
        tr("Ties"): tests["ties"],
        tr("Losses"): tests["losses"],
        tr("p"): tests["p"],
        tr("Holm's p"): tests["p_holm"],
        tr("Verdict"): _verdict_names(direction.where(tests["differ"], "unclear")),
    }
    rule = Message(
        "Wilcoxon's signed-rank test over {n} tables. A pair differs if the Friedman test's "
        "p-value and its own, after Holm's correction, are both under 0.05.",
        n=ranking.n_tables,
    )
    return VerdictTable(
        Message("Pairs of methods over the tables"),
        pd.DataFrame(cells),
        note=paragraph(rule, *wording.too_few_tables(ranking)),
        n_name_columns=2,
    )
