"""What goes into the report of each kind of work."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import pandas as pd

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.strong import StrongCandidate
from ensdiv_core.measures.rates import RATES
from ensdiv_core.present import settings
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.decision import sentences as decision_words
from ensdiv_core.present.decision.figures import cut_off_chart
from ensdiv_core.present.decision.probability_figures import ranking_charts, reliability_chart
from ensdiv_core.present.diversity import predictions as prediction_words
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.reasons import sentences as reason_words
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.present.search.curve_figures import column_count_curve, member_count_curve
from ensdiv_core.present.search.feature_figures import MAX_FEATURES, subset_map
from ensdiv_core.present.team import figures as team_charts
from ensdiv_core.present.team import sentences as team_words
from ensdiv_core.present.team.decomposition import decomposition_chart
from ensdiv_core.search.result import SIMILARITIES, SearchResult
from ensdiv_core.search.selection import by_column_count
from ensdiv_core.tables.task import Task
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.baseline import Baseline
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.reasons.misses import Misses
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import VOTES


def team_report(
    name: str, chosen: ChosenTeam, candidates: Sequence[StoredCandidate], command: str
) -> Report:
    review, predictions = chosen.review, chosen.review.predictions
    confusion = by_class(chosen.confusion, predictions.task.classes)
    parts = {
        "Leaderboard": team_words.leaderboard(chosen),
        "The classifiers, with the team's members as filled points": team_charts.classifier_map(
            chosen
        ),
        "Teams, scored on the rows that guided the choice": team_charts.all_teams(chosen),
        "What diversity is worth": decomposition_chart(chosen.decomposition),
        "Q statistic": diversity_heatmap(predictions.diversity, "q"),
        "Double fault": diversity_heatmap(predictions.diversity, "df"),
        "Suggestions": team_words.suggestions(review),
        "The team's confusion matrix, on the rows that guided the choice": confusion,
        "Each classifier alone": predictions.scores,
    }
    notes = [
        *team_words.stacking(chosen).splitlines(),
        team_words.grounds(chosen),
        team_words.leaderboard_note(chosen),
        team_words.decomposition(chosen.decomposition),
        prediction_words.scope(predictions),
        *predictions.task.notices,
        *prediction_words.notices(predictions),
    ]
    used = _about(predictions.task) | {
        "Members": team_words.members(chosen),
        "Vote": VOTES[review.vote],
        "Aim": TEAM_AIMS[review.aim],
    }
    if predictions.trainer:
        used |= {"Seed": predictions.trainer.seed}
        used |= {candidate.name: _settings_of(candidate) for candidate in candidates}
    lead = team_words.verdict(chosen.verdict)
    return Report(f"A team for {name}", lead, notes, parts, used, command)


def _settings_of(candidate: StoredCandidate) -> str:
    if isinstance(candidate, SearchCandidate):
        return wording.design(candidate.design)
    if isinstance(candidate, StrongCandidate):
        return f"{candidate.learner.title}, with settings from its training rows"
    return candidate.classifier.describe()


def search_report(
    name: str, result: SearchResult, baseline: Baseline | None, command: str
) -> Report:
    design, task = result.design, result.task
    scores = {RATES[key].title: [value] for key, value in asdict(result.held_out).items()}
    last, ranking = result.rounds[result.size - 1].last_iteration, feature_words.ranking(result)
    parts = {
        "Held-out scores": pd.DataFrame(scores),
        "Held-out scores by member count": member_count_curve(
            result.curve, result.size, result.aim
        ),
        "Output distribution matrix": by_class(result.distribution, task.classes),
        f"The archive of member {result.size}": archive_chart(
            last, design.settings, True, task.features
        ),
        "The features of each member": subset_map(result.subsets, list(ranking.index)),
        "The most chosen features": ranking[:MAX_FEATURES],
        "Members": result.members,
        "Between members": result.mean_similarities.rename(index=SIMILARITIES).rename_axis("Mean"),
    }
    notes = [wording.own_score(result), wording.plateau(result), scope_of_rates(task)]
    notes += [feature_words.needed(result.features), feature_words.stability(result)]
    if budget := min(design.settings.max_features, len(task.features)):
        curve = column_count_curve(by_column_count(result), budget, result.aim, result.size, None)
        parts = {"Held-out score by columns": curve} | parts
        notes.append(feature_words.plateau(result))
    if baseline:
        notes = [team_words.baseline(baseline), team_words.baseline_grounds(baseline), *notes]
    return Report(
        f"A search on {name}",
        wording.headline(result),
        [
            *notes,
            *task.notices,
            *wording.limits(task, design),
            *wording.earlier_method(design.settings),
        ],
        parts,
        _about(task) | settings.of_search(task.label, task.positive_class, design),
        command,
    )


def with_decision(report: Report, outcome: Outcome) -> Report:
    """A team's or a search's report, with its last steps. A goal's come before all the rest."""
    held_out, misses = outcome.held_out, Misses(outcome.held_out)
    notes = [f"{decision_words.headline(outcome)} {decision_words.grounds(outcome)}"]
    parts: dict[str, Chart | pd.DataFrame] = {"The decisions": decision_words.confusion(outcome)}
    if outcome.goal.costs:
        parts["The cost of each decision"] = decision_words.costs(outcome)
    if held_out.has_probabilities:
        task = held_out.task
        notes += [
            f"{decision_words.trust(held_out)} {decision_words.probability_grounds(held_out)}"
        ]
        if len(task.classes) == 2:
            parts["What each cut-off gives"] = cut_off_chart(outcome)
        parts["Reliability"] = reliability_chart(held_out)
        if task.positive is not None:
            parts |= ranking_charts(held_out, task.positive)
    notes.append(reason_words.missed_by_all(misses))
    if misses.rules:
        parts["Where every member misses"] = reason_words.rules(misses)
    decision = {"Goal": decision_words.goal(outcome), "Decision": decision_words.decided(outcome)}
    report = replace(report, settings={**report.settings, **decision})
    if outcome.goal.is_the_aim:
        return replace(report, notes=[*report.notes, *notes], parts={**report.parts, **parts})
    return replace(report, notes=[*notes, *report.notes], parts={**parts, **report.parts})


def _about(task: Task) -> dict[str, object]:
    return {"Label": task.label, "Rows": len(task.y), "Features": len(task.features)}
