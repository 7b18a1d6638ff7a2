"""The tables of classifiers' scores and of their diversity."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.measures.rates import RATES
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.messages import Message, joined, paragraph, tr
from ensdiv_core.present.diversity import sentences as wording
from ensdiv_core.present.result_table import ResultTable, best_in_columns, best_of, with_row_names
from ensdiv_core.present.scores import scope_of_rates


def titled_diversity(predictions: Predictions) -> DiversityReport:
    """Give the diversity with the classifiers under the names that this user sees."""
    titles = tuple(map(predictions.title, predictions.names))
    report = predictions.diversity
    return report if titles == report.names else replace(report, names=titles)


def titled_scores(predictions: Predictions) -> pd.DataFrame:
    table = predictions.scores.rename(index=predictions.title, columns=_title_of_rate)
    return table.rename_axis(tr("Classifier"))


def _title_of_rate(key: str) -> str:
    return str(RATES[key].title)


def scores(predictions: Predictions) -> ResultTable:
    numbers, errors = titled_scores(predictions), list(map(_title_of_rate, ["false_alarm", "miss"]))
    best = best_in_columns(numbers, higher=numbers.columns.drop(errors), lower=errors)
    note = paragraph(
        Message("The best of each column is in bold."), scope_of_rates(predictions.task)
    )
    return ResultTable(
        tr("The scores of each classifier alone"), with_row_names(numbers), best, note
    )


def all_measures(report: DiversityReport) -> ResultTable:
    title = tr("The diversity of all {n} classifiers", n=len(report.names))
    return ResultTable(title, wording.all_measures(report))


def triangle(report: DiversityReport, key: str) -> ResultTable:
    measure, cells = PAIRWISE[key], wording.triangle_table(report, key)
    cells = cells.iloc[:, 1:]  # The first classifier has no earlier one to pair with.
    rows, columns = np.triu_indices(len(report.names), k=1)
    pairs = best_of(report.matrix(key).to_numpy()[rows, columns], measure.lower_is_diverse)
    averages = best_of(report.averages(key), measure.lower_is_diverse)
    best = {(int(rows[at]), report.names[columns[at]]) for at in pairs}
    best |= {(row, cells.columns[-1]) for row in averages}
    if measure.lower_is_diverse:
        direction = Message("Lower means more diverse.")
    else:
        direction = Message("Higher means more diverse.")
    bold = Message("The most diverse pair and the most diverse average are in bold.")
    title = tr("{measure} of each pair", measure=measure.title)
    return ResultTable(title, with_row_names(cells), frozenset(best), paragraph(direction, bold))


def pair_counts(pair: wording.Pair) -> ResultTable:
    note = tr("Each cell counts rows.")
    return ResultTable(joined([pair.first, pair.second]), with_row_names(pair.table()), note=note)
