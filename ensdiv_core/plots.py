"""The app's charts as Plotly figures, from the results of the Python interface."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from ensdiv_core.api.search_classifier import MCSBFSClassifier
from ensdiv_core.api.team_classifier import TeamClassifier
from ensdiv_core.api.teams import TeamResult
from ensdiv_core.errors import InputError
from ensdiv_core.measures.inputs import read_truth
from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.measures.rates import confusion, rates
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.diversity.error_map import error_map
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.pairs import pair_heatmap, title_of_pairs
from ensdiv_core.present.diversity.sentences import shown
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.present.search.curve_figures import member_count_curve
from ensdiv_core.present.search.sentences import archive_title
from ensdiv_core.present.team import figures as team_charts
from ensdiv_core.search.fitted import FittedSearch
from ensdiv_core.search.result import SCORES
from ensdiv_core.team.review import ChosenTeam

__all__ = ["all_teams", "archive", "classifier_map", "errors", "heatmap", "member_count", "pairs"]


def heatmap(
    diversity: DiversityReport | TeamResult | TeamClassifier, measure: str = "q"
) -> go.Figure:
    """Plot a measure between every two classifiers: "q", "df", "disagreement" or "correlation"."""
    if isinstance(diversity, TeamResult | TeamClassifier):
        diversity = _chosen(diversity).review.predictions.diversity
    if not isinstance(diversity, DiversityReport):
        raise InputError(
            "This plot takes the result of measure_diversity or choose_team, or a fitted "
            "TeamClassifier; got {given}.",
            given=type(diversity).__name__,
        )
    if not isinstance(measure, str) or measure not in PAIRWISE:
        raise InputError(
            "measure must be one of {keys}; got {given}.", keys=list(PAIRWISE), given=repr(measure)
        )
    named = DiversityReport(tuple(map(str, diversity.names)), diversity.right)
    overall = shown(named.overall(measure))
    title = Message("{measure}: {value} overall", measure=PAIRWISE[measure].title, value=overall)
    return _titled(diversity_heatmap(named, measure), title)


def pairs(team: TeamResult | TeamClassifier) -> go.Figure:
    """Plot each pair's own score. Blue pairs beat the best single classifier."""
    review = _chosen(team).review
    return _titled(pair_heatmap(review), title_of_pairs(review))


def errors(team: TeamResult | TeamClassifier) -> go.Figure:
    """Plot the rows that each classifier misses, in blocks, with the team's misses beneath."""
    return _titled(error_map(_chosen(team)), Message("The error map"))


def classifier_map(team: TeamResult | TeamClassifier) -> go.Figure:
    """Plot each classifier's score against its mean disagreement. Members are filled."""
    return _titled(
        team_charts.classifier_map(_chosen(team)),
        Message("The classifiers, with the team's members as filled points"),
    )


def all_teams(team: TeamResult | TeamClassifier) -> go.Figure:
    """Plot each team's score against its number of members, and mark the chosen one."""
    return _titled(team_charts.all_teams(_chosen(team)), Message("Teams"))


def archive(search: MCSBFSClassifier, member: int | None = None) -> go.Figure:
    """Plot the subsets that were tried for a member, counting from 1. The default is the last."""
    fitted = _fitted(search)
    joined = fitted.joined
    member = len(joined) if member is None else member
    if not isinstance(member, int | np.integer) or not 1 <= member <= len(joined):
        raise InputError(
            "member must be a whole number from 1 to {n}; got {given}.",
            n=len(joined),
            given=repr(member),
        )
    iteration = joined[member - 1].last_iteration
    chart = archive_chart(iteration, fitted.settings, True, fitted.features)
    return _titled(chart, archive_title(member - 1, fitted.settings))


def member_count(
    search: MCSBFSClassifier, X: ArrayLike | None = None, y: ArrayLike | None = None
) -> go.Figure:
    """Plot the scores of a search's first 1, 3, 5 and so on members, on held-out rows `X` and `y`.

    Without those rows it shows the search's inner cross-validation, which is optimistic.
    """
    fitted = _fitted(search)
    joined, n_classes = fitted.joined, fitted.n_classes
    if (X is None) != (y is None):
        raise InputError("Give both X and y of some held-out rows, or neither.")
    if X is None or y is None:
        counts = [confusion(event.own.truth, event.own.vote, n_classes) for event in joined]
        axis = tr("Inner cross-validation (optimistic)")
    else:
        labels = fitted.staged_labels(search._as_frame(X, reset=False))
        truth = pd.Index(search.classes_).get_indexer(read_truth(y))
        if len(truth) != labels.shape[1] or (truth < 0).any():
            raise InputError("y must hold one of the search's classes for each row of X.")
        counts, axis = list(confusion(truth, labels, n_classes)), tr("Score on the given rows")
    aim, sizes = fitted.settings.aim, pd.RangeIndex(1, len(joined) + 1, 2, name="members")
    scores = pd.DataFrame([rates(each, fitted.positive) for each in counts[::2]], sizes)
    curve = scores[list(dict.fromkeys([*SCORES, aim]))]
    no_spread = curve.add_suffix("_sd") * np.nan
    chart = member_count_curve(curve.join(no_spread), len(joined), aim)
    return _titled(chart, Message("Scores by member count")).update_yaxes(title=axis)


def _chosen(team: TeamResult | TeamClassifier) -> ChosenTeam:
    if isinstance(team, TeamClassifier):
        if not hasattr(team, "result_"):
            raise InputError("The TeamClassifier is not fitted. Call its fit first.")
        team = team.result_
    if not isinstance(team, TeamResult):
        raise InputError(
            "This plot takes the result of choose_team, or a fitted TeamClassifier; got {given}.",
            given=type(team).__name__,
        )
    return team._choice.chosen


def _fitted(search: MCSBFSClassifier) -> FittedSearch:
    if not isinstance(search, MCSBFSClassifier):
        raise InputError(
            "This plot takes the result of MCSBFSClassifier().fit; got {given}.",
            given=type(search).__name__,
        )
    if not hasattr(search, "_search"):
        raise InputError("The MCSBFSClassifier is not fitted. Call its fit first.")
    return search._search


def _titled(chart: Chart, title: str) -> go.Figure:
    """Give a chart the title and the background that, in the app, it gets from the page."""
    return chart.figure.update_layout(
        title={"text": str(title), "x": 0.01, "y": 0.99, "yanchor": "top", "font": {"size": 15}},
        margin={"t": 70},
        height=chart.figure.layout.height + 40,
        paper_bgcolor="white",
        font_color="#262b33",
    )
