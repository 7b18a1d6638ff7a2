"""A panel of columns, in words and as a table."""

import pandas as pd

from ensdiv_core.messages import Message, listed, paragraph, tr
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.search.panel import FIRM_IN_FOLDS, MIN_LIKENESS, Column, Panel

_STABILITY = {
    "stable": Message("The panel is stable: other rows give nearly the same columns."),
    "interchangeable": Message(
        "The names in the panel are not stable, but its signal is: other rows give different "
        "columns that can mostly stand in for these."
    ),
    "partly": Message("The panel is only partly stable: other rows change some of its columns."),
    "unstable": Message(
        "The panel is not stable: other rows change many of its columns. It can still predict, but "
        "do not take these columns as the ones that matter."
    ),
    "unknown": Message(
        "The folds cannot show whether the panel is stable. That needs two folds or more, and "
        "fewer columns than the table has."
    ),
}
ABOUT_THE_TABLE = Message(
    "Folds says how often the search chose the column again, from a fold's training rows. "
    "Resamples says how often a quicker, linear selection chose it from resampled rows. A stand-in "
    "has a rank correlation of at least {likeness} with the column, up or down, and tells nearly "
    "as much about the label. Its likeness is in brackets. Categories are compared by their "
    "counts, and text is not compared. No team was scored with a stand-in.",
    likeness=MIN_LIKENESS,
)


def stability(panel: Panel) -> Message:
    return _STABILITY[panel.stability]


def grounds(panel: Panel) -> Message:
    """Give the counts behind `stability`."""
    if panel.stability == "unknown":
        return paragraph()
    values = {"found": panel.found_again, "n": len(panel.columns)}
    if round(panel.found_or_replaced, 1) > round(panel.found_again, 1):
        again = Message(
            "On average a fold chooses {found:.1f} of the {n}, or {replaced:.1f} if stand-ins "
            "count.",
            replaced=panel.found_or_replaced,
            **values,
        )
    else:
        again = Message("On average a fold chooses {found:.1f} of the {n}.", **values)
    if firm := [column.name for column in panel.columns if column.is_firm]:
        core = Message(
            "At least {share:.0%} of the folds and half of the resamples choose {names}.",
            share=FIRM_IN_FOLDS,
            names=listed(firm, 12),
        )
    else:
        core = Message(
            "No column is chosen by {share:.0%} of the folds and also half of the resamples.",
            share=FIRM_IN_FOLDS,
        )
    return paragraph(again, core)


def table(panel: Panel, max_stand_ins: int = 10) -> ResultTable:
    lines = [
        {
            tr("Column"): column.name,
            tr("Folds, %"): round(100 * column.folds),
            tr("Resamples, %"): round(100 * column.resamples),
            tr("Stand-ins"): _stand_ins(column, max_stand_ins),
        }
        for column in panel.columns
    ]
    title = Message("The panel of {n:# column|# columns}", n=len(lines))
    return ResultTable(title, pd.DataFrame(lines), note=ABOUT_THE_TABLE)


def _stand_ins(column: Column, limit: int) -> str:
    each = [
        Message("{name} ({likeness:.2f})", name=other.name, likeness=other.likeness)
        for other in column.stand_ins
    ]
    return str(listed(each, limit)) if each else tr("none")
