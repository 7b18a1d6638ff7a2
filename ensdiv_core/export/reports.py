"""What goes into the report of each kind of work."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import product

import pandas as pd

from ensdiv_core.compare.design import METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import STUDY
from ensdiv_core.export import settings
from ensdiv_core.export.report import Report
from ensdiv_core.figures import team as team_charts
from ensdiv_core.figures.archive import archive_chart
from ensdiv_core.figures.comparison import methods_chart, sensitivity_chart
from ensdiv_core.figures.curve import member_count_curve
from ensdiv_core.figures.features import subset_map
from ensdiv_core.figures.heatmaps import diversity_heatmap
from ensdiv_core.figures.style import Chart
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.result import SCORES, SIMILARITIES, SearchResult
from ensdiv_core.measures.rates import RATES
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.tables.task import Task
from ensdiv_core.team.jury import TEAM_AIMS, VOTES
from ensdiv_core.team.review import Pick, Review
from ensdiv_core.team.verdict import Verdict


def team_report(
    name: str,
    review: Review,
    pick: Pick,
    verdict: Verdict,
    recipes: Sequence[Recipe],
    seed: int | None,
    command: str,
) -> Report:
    predictions = review.jury.predictions
    parts = {
        "The classifiers; members are filled": team_charts.classifier_map(review, pick),
        "Teams, scored on the rows that guided the choice": team_charts.all_teams(review, pick),
        "Q statistic": diversity_heatmap(predictions.diversity, "q"),
        "Double fault": diversity_heatmap(predictions.diversity, "df"),
        "Suggestions": review.suggestions(),
        "The team's confusion matrix, on the rows that guided the choice": pick.confusion,
        "Each classifier alone": predictions.scores,
    }
    jury = review.jury
    team = {"Members": ", ".join(pick.names), "Vote": VOTES[jury.vote], "Aim": TEAM_AIMS[jury.aim]}
    trained = {"Seed": seed} | {recipe.name: recipe.describe() for recipe in recipes}
    return Report(
        f"A team for {name}",
        verdict.sentence,
        [verdict.grounds, predictions.scope, *predictions.task.notices, *predictions.notices],
        parts,
        _about(predictions.task) | team | (trained if recipes else {}),
        command,
    )


def search_report(name: str, result: SearchResult, command: str) -> Report:
    plan, task = result.plan, result.task
    scores = {RATES[key][0]: [value] for key, value in asdict(result.held_out).items()}
    last = result.rounds[result.size - 1].last_iteration
    parts = {
        "Held-out scores": pd.DataFrame(scores),
        "Held-out scores by member count": member_count_curve(
            result.curve, result.size, result.aim
        ),
        "Output distribution matrix": result.distribution,
        f"The archive of member {result.size}": archive_chart(last, plan.settings, True),
        "The features of each member": subset_map(result.subsets, task.features),
        "Members": result.members,
        "Between members": result.mean_similarities.rename(index=SIMILARITIES).rename_axis("Mean"),
    }
    notes = [explain.own_score(result), explain.plateau(result), task.scope_of_rates]
    return Report(
        f"A search on {name}",
        explain.headline(result),
        [
            *notes,
            *task.notices,
            *explain.limits(task, plan),
            *explain.earlier_method(plan.settings),
        ],
        parts,
        _about(task) | settings.of_search(task.label, task.positive_class, plan),
        command,
    )


def comparison_report(found: Comparison, score: str, command: str) -> Report:
    reference, title = found.design.methods[0], RATES[score][0]
    parts: dict[str, Chart | pd.DataFrame] = {
        f"{title} on {table}": methods_chart(found, table, score) for table in found.tables
    }
    parts["Means and standard deviations over the folds"] = found.readable(score)
    parts[f"{title} against {METHODS[reference]}: corrected resampled t-test"] = found.differences(
        reference, score
    )
    if len(found.tables) > 1:
        parts["Mean ranks"] = found.mean_ranks(score)
    for table, each in product(found.tables, SCORES) if found.design.sensitivity else ():
        parts[f"{SCORES[each]} by member count, on {table}"] = sensitivity_chart(found, table, each)
    quotes = [STUDY] if any(table.study for table in found.tables.values()) else []
    notes = [found.described, *found.notices, *quotes]
    used = settings.of_design(found.design)
    return Report("A comparison of methods", found.headline(score), notes, parts, used, command)


def _about(task: Task) -> dict[str, object]:
    return {"Label": task.label, "Rows": len(task.y), "Features": len(task.features)}
