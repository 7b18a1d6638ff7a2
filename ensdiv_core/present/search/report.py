"""What goes into the report of a search."""

from dataclasses import asdict

import pandas as pd

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, tr
from ensdiv_core.present import settings
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search import tables
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.present.search.curve_figures import column_count_curve, member_count_curve
from ensdiv_core.present.search.feature_figures import MAX_FEATURES, subset_map
from ensdiv_core.present.team import advice
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.selection import by_column_count
from ensdiv_core.team.baseline import Baseline


def search_report(
    name: str, result: SearchResult, baseline: Baseline | None, command: str
) -> Report:
    design, task = result.design, result.task
    return Report(
        Message("A search on {table}", table=name),
        advice.search_answer(baseline).in_full if baseline else wording.headline(result),
        _notes(result, baseline),
        _parts(result),
        settings.of_task(task) | settings.of_search(task.label, task.positive_class, design),
        command,
    )


def _notes(result: SearchResult, baseline: Baseline | None) -> list[str]:
    design, task = result.design, result.task
    notes: list[str] = []
    if baseline:
        notes += [wording.headline(result), advice.search_grounds(baseline)]
    notes += [wording.own_score(result), wording.plateau(result), scope_of_rates(task)]
    notes += [feature_words.needed(result.features), feature_words.stability(result)]
    if design.settings.max_features:
        notes.append(feature_words.plateau(result))
    notes += [*task.notices, *wording.limits(task, design)]
    return [*notes, *wording.earlier_method(design.settings)]


def _parts(result: SearchResult) -> dict[str, Chart | pd.DataFrame]:
    design, task, size = result.design, result.task, result.size
    parts: dict[str, Chart | pd.DataFrame] = {}
    if budget := min(design.settings.max_features, len(task.features)):
        by_columns = column_count_curve(by_column_count(result), budget, result.aim, size, None)
        parts[Message("Held-out score by columns")] = by_columns
    scores = {str(RATES[key].title): [value] for key, value in asdict(result.held_out).items()}
    by_members = member_count_curve(result.curve, size, result.aim)
    last_iteration = result.rounds[size - 1].last_iteration
    archive = archive_chart(last_iteration, design.settings, True, task.features)
    ranking = tables.ranked_features(result)
    return parts | {
        Message("Held-out scores"): pd.DataFrame(scores),
        Message("Held-out scores by member count"): by_members,
        Message("Output distribution matrix"): by_class(result.distribution, task.classes),
        Message("The archive of member {number}", number=size): archive,
        Message("The features of each member"): subset_map(result.subsets, list(ranking.index)),
        Message("The most chosen features"): ranking[:MAX_FEATURES],
        Message("Members"): tables.member_rows(result),
        Message("Between members"): tables.mean_similarities(result).rename_axis(tr("Mean")),
    }
