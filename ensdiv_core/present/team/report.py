"""What goes into the report of a team."""

from collections.abc import Sequence

import pandas as pd

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.messages import Message
from ensdiv_core.present import settings
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.diversity import predictions as prediction_words
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.tables import titled_diversity, titled_scores
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.scores import by_class
from ensdiv_core.present.search import sentences as search_words
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team.figures import all_teams, classifier_map, decomposition_chart
from ensdiv_core.present.team.tables import leaderboard_cells, suggestion_cells
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import VOTES


def team_report(
    name: str, chosen: ChosenTeam, candidates: Sequence[StoredCandidate], command: str
) -> Report:
    review, predictions = chosen.review, chosen.review.predictions
    confusion = by_class(chosen.confusion, predictions.task.classes)
    classifiers, diversity = classifier_map(chosen), titled_diversity(predictions)
    parts: dict[str, Chart | pd.DataFrame] = {
        Message("Leaderboard"): leaderboard_cells(chosen),
        Message("The classifiers, with the team's members as filled points"): classifiers,
        Message("Teams, scored on the rows that guided the choice"): all_teams(chosen),
        Message("What diversity is worth"): decomposition_chart(chosen),
        Message("Q statistic"): diversity_heatmap(diversity, "q"),
        Message("Double fault"): diversity_heatmap(diversity, "df"),
        Message("Suggestions"): suggestion_cells(review),
        Message("The team's confusion matrix, on the rows that guided the choice"): confusion,
        Message("Each classifier alone"): titled_scores(predictions),
    }
    stacking = wording.stacking(chosen)
    notes = [
        *([stacking] if stacking else []),
        wording.grounds(chosen),
        wording.leaderboard_note(chosen),
        wording.decomposition(chosen.decomposition),
        prediction_words.scope(predictions),
        *predictions.task.notices,
        *prediction_words.notices(predictions),
    ]
    used = settings.of_task(predictions.task) | {
        Message("Members"): wording.members(chosen),
        Message("Vote"): VOTES[review.vote],
        Message("Aim"): TEAM_AIMS[review.aim],
    }
    if predictions.trainer:
        used[Message("Seed")] = str(predictions.trainer.seed)
        used |= {
            predictions.title(candidate.name): _settings_of(candidate) for candidate in candidates
        }
    title = Message("A team for {table}", table=name)
    return Report(title, wording.verdict(chosen.verdict), notes, parts, used, command)


def _settings_of(candidate: StoredCandidate) -> str:
    if isinstance(candidate, SearchCandidate):
        return search_words.design(candidate.design)
    if candidate.tunes_itself:
        learner = candidate.learner.title
        return Message("{learner}, with settings from its training rows", learner=learner)
    return candidate.classifier.describe()
