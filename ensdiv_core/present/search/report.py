"""What goes into the report of a search."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from ensdiv_core.compare.results import kinds_of
from ensdiv_core.compare.software import versions
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, joined, paragraph, tr
from ensdiv_core.present import method, settings
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.files.report import Part, Report
from ensdiv_core.present.method import MethodParagraph
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import panel as panel_words
from ensdiv_core.present.search import panel_figure, tables, verdict
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.present.search.curve_figures import column_count_curve, member_count_curve
from ensdiv_core.present.search.feature_figures import subset_map
from ensdiv_core.search.panel import Panel
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.selection import by_column_count
from ensdiv_core.team.baseline import Standing

_MAX_RANKED = 60

_Parts = dict[str, tuple[Part, str]]
"""By its heading, each chart or table with the note under it, which may be empty."""


def search_report(
    name: str,
    result: SearchResult,
    whole: SearchResult,
    standing: Standing | None,
    panel: Panel | None,
    left_out: Sequence[str] = (),
) -> Report:
    """Report on `result`, which is the `whole` search or a smaller team from its curve."""
    design, task = result.design, result.task
    notes: list[str] = [wording.headline(result), verdict.grounds(standing)] if standing else []
    if panel:
        notes.insert(0, paragraph(panel_words.stability(panel), panel_words.grounds(panel)))
    if len(result.rounds) < len(whole.rounds):
        notes.append(wording.FROM_THE_CURVE)
    notes += [wording.own_score(result), *task.notices, *wording.limits(task, design)]
    scores = {str(RATES[key].title): [value] for key, value in asdict(result.held_out).items()}
    parts = _of_panel(result, panel) if panel else {}
    parts[Message("Held-out scores")] = pd.DataFrame(scores), scope_of_rates(task)
    parts |= _curves(result, whole, standing) | _of_team(result)
    return Report(
        Message("A search on {table}", table=name),
        verdict.answer(standing).in_full if standing else wording.headline(result),
        [*notes, *left_out, *wording.earlier_method(design.settings)],
        {heading: part for heading, (part, _) in parts.items()},
        settings.of_task(task) | settings.of_search(task.label, task.positive_class, design),
        command="",
        captions={heading: note for heading, (_, note) in parts.items() if note},
        method=_method(name, result),
    )


def _method(name: str, result: SearchResult) -> MethodParagraph:
    design, task, sources = result.design, result.task, Bibliography()
    packages = design.base.learner.packages if design.base else ()
    text = paragraph(
        method.data(name, task),
        method.folds(task, len(result.folds), design.seed),
        method.ONLY_THE_TRAINING_PART,
        *method.encoding(kinds_of(task)),
        method.search(design.settings, [design.settings.method], sources, design.base),
        *wording.colony(design),
        Message(
            "The search ran once in each fold to give the held-out scores, and once on all rows to "
            "give the model, which has {n:# member|# members} on {n_columns:# column|# columns}.",
            n=result.size,
            n_columns=len(result.features),
        ),
        Message("This report was made with {versions}.", versions=joined(versions(*packages))),
    )
    return MethodParagraph(text, sources.in_full)


def _of_panel(result: SearchResult, panel: Panel) -> _Parts:
    table = panel_words.table(panel)
    parts: _Parts = {table.title: (table, table.note)}
    if heatmap := panel_figure.panel_heatmap(result.task, panel):
        parts[panel_figure.TITLE] = heatmap, panel_figure.ABOUT
    return parts


def _curves(result: SearchResult, whole: SearchResult, standing: Standing | None) -> _Parts:
    """Draw the whole search's curves, as the page does, with the reported team marked."""
    rival, aim, size = None, result.aim, result.size
    if standing:
        n_columns = standing.rivals.n_columns if standing.rivals else 0
        rival = verdict.rival_line(n_columns, standing.baseline.verdict.single_score)
    parts: _Parts = {}
    if budget := min(result.design.settings.max_features, len(result.task.features)):
        by_columns = column_count_curve(by_column_count(whole), budget, aim, size, rival)
        parts[Message("Held-out score by columns")] = by_columns, feature_words.plateau(whole)
    by_members = member_count_curve(whole.curve, whole.n_built, aim, rival, taken=size)
    return parts | {
        Message("Held-out scores by member count"): (by_members, wording.plateau(whole))
    }


def _of_team(result: SearchResult) -> _Parts:
    task, size = result.task, result.size
    last_iteration = result.rounds[size - 1].last_iteration
    archive = archive_chart(last_iteration, result.design.settings, True, task.features)
    features = subset_map(dict(enumerate(result.subsets)))
    ranking = tables.ranked_features(result)[:_MAX_RANKED]
    similarities = tables.mean_similarities(result).rename_axis(tr("Mean"))
    return {
        Message("Output distribution matrix"): (by_class(result.distribution, task.classes), ""),
        Message("The archive of member {number}", number=size): (archive, ""),
        Message("The features of each member"): (features, feature_words.needed(result.features)),
        Message("The most chosen features"): (ranking, feature_words.stability(result)),
        Message("Members"): (tables.member_rows(result), ""),
        Message("Between members"): (similarities, ""),
    }
