"""What goes into the report of a team."""

from collections.abc import Sequence

import pandas as pd

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.messages import Message
from ensdiv_core.present import settings
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.diversity import error_map, pairs
from ensdiv_core.present.diversity import predictions as prediction_words
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.tables import titled_diversity, titled_scores
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.search import sentences as search_words
from ensdiv_core.present.team import advice, tables
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team.figures import all_teams, decomposition_chart
from ensdiv_core.present.team.moves import moves_chart, moves_note
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import VOTES


def team_report(
    name: str, chosen: ChosenTeam, candidates: Sequence[StoredCandidate], command: str
) -> Report:
    review, predictions = chosen.review, chosen.review.predictions
    captioned = _captioned_parts(chosen)
    notes = [
        Message("The team is {members}.", members=wording.members(chosen)),
        advice.grounds(chosen),
        prediction_words.scope(predictions),
        *filter(None, [wording.how_it_votes(chosen)]),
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
    return Report(
        Message("A team for {table}", table=name),
        advice.answer(chosen).in_full,
        notes,
        {heading: part for heading, (part, _) in captioned.items()},
        used,
        command,
        {heading: caption for heading, (_, caption) in captioned.items()},
    )


def _captioned_parts(chosen: ChosenTeam) -> dict[str, tuple[Chart | pd.DataFrame, str]]:
    review, predictions = chosen.review, chosen.review.predictions
    diversity = titled_diversity(predictions)

    confusion = tables.confusion(chosen)
    return {
        Message("The next moves"): (moves_chart(chosen), moves_note(chosen)),
        Message("Leaderboard"): (
            tables.leaderboard_cells(chosen),
            wording.leaderboard_note(chosen),
        ),
        pairs.title_of_pairs(review): (pairs.pair_heatmap(review), pairs.legend(review)),
        Message("Q statistic"): (diversity_heatmap(diversity, "q"), explain("q_statistic")),
        Message("Double fault"): (diversity_heatmap(diversity, "df"), explain("double_fault")),
        Message("The error map"): (error_map.error_map(chosen), error_map.note(chosen)),
        Message("All teams"): (all_teams(chosen), wording.all_teams_note(review)),
        Message("What diversity is worth"): (
            decomposition_chart(chosen),
            wording.decomposition(chosen.decomposition),
        ),
        Message("Suggestions"): (tables.suggestion_cells(review), wording.suggestions_note(review)),
        confusion.title: (confusion.cells, confusion.note),
        Message("Each classifier alone"): (
            titled_scores(predictions),
            scope_of_rates(predictions.task),
        ),
    }


def _settings_of(candidate: StoredCandidate) -> str:
    if isinstance(candidate, SearchCandidate):
        return search_words.design(candidate.design)
    if candidate.tunes_itself:
        learner = candidate.learner.title
        return Message("{learner}, with settings from its training rows", learner=learner)
    return candidate.classifier.describe()
