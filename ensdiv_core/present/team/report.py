"""What goes into the report of a team."""

from collections.abc import Sequence

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message
from ensdiv_core.present import settings
from ensdiv_core.present.diversity import error_map, pairs
from ensdiv_core.present.diversity import predictions as prediction_words
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.tables import titled_diversity
from ensdiv_core.present.files.report import Part, Report
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search import sentences as search_words
from ensdiv_core.present.team import advice, score_sheet, tables
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team.figures import all_teams, decomposition_chart
from ensdiv_core.present.team.method import team_method
from ensdiv_core.present.team.moves import moves_chart, moves_note
from ensdiv_core.present.team.training import final_settings, tuned_table
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.score_sheet import ScoreSheet, TestFile, on_folds, on_test_file
from ensdiv_core.team_model.combiner import VOTES

_Parts = dict[str, tuple[Part, str]]
"""By its heading, each chart or table with the note under it."""


def team_report(
    name: str,
    chosen: ChosenTeam,
    candidates: Sequence[StoredCandidate],
    command: str,
    goal: Goal | None = None,
    test_file: TestFile | None = None,
) -> Report:
    review, predictions, goal = chosen.review, chosen.review.predictions, goal or Goal()
    sheets = [
        on_folds(chosen, goal),
        *([on_test_file(chosen, goal, test_file)] if test_file else []),
    ]
    main = _main_parts(sheets)
    if tuned := tuned_table(candidates):
        main[tuned.title] = tuned, tuned.note
    captioned = main | _further_parts(chosen)
    for_the_goal = Message(
        "The accuracy above takes no account of your goal. The scores below count the decisions "
        "that serve it, so their accuracy can be much lower."
    )
    notes = [
        *([] if goal.is_the_aim else [for_the_goal]),
        Message("The team is {members}.", members=wording.members(chosen)),
        advice.grounds(chosen),
        prediction_words.scope(predictions),
        *filter(None, [wording.how_it_votes(chosen)]),
        *predictions.task.notices,
        *prediction_words.notices(predictions),
        *(score_sheet.about_the_file(test_file.name, test_file.notices) if test_file else ()),
    ]
    used = settings.of_task(predictions.task) | {
        Message("Members"): wording.members(chosen),
        Message("Vote", "way"): VOTES[review.vote],
        Message("Aim"): TEAM_AIMS[review.aim],
    }
    if chosen.meta_learner:
        used[Message("Meta-learner")] = LEARNERS[chosen.meta_learner].name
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
        team_method(name, sheets, candidates),
        len(main),
    )


def _main_parts(sheets: Sequence[ScoreSheet]) -> _Parts:
    """Give what a paper prints, on the held-out rows and then on any test file."""
    parts: _Parts = {}
    for sheet in sheets:
        table = score_sheet.scores_table(sheet)
        parts[table.title] = table, table.note
        parts |= {title: (chart, note) for title, chart, note in score_sheet.charts(sheet).values()}
    return parts


def _further_parts(chosen: ChosenTeam) -> _Parts:
    review, predictions = chosen.review, chosen.review.predictions
    diversity = titled_diversity(predictions)
    leaderboard = tables.leaderboard(chosen)
    parts: _Parts = {
        leaderboard.title: (leaderboard, leaderboard.note),
        Message("The next moves"): (moves_chart(chosen), moves_note(chosen)),
        pairs.title_of_pairs(review): (pairs.pair_heatmap(review), pairs.legend(review)),
        Message("Q statistic"): (diversity_heatmap(diversity, "q"), explain("q_statistic")),
        Message("Double fault"): (diversity_heatmap(diversity, "df"), explain("double_fault")),
        Message("The error map"): (error_map.error_map(chosen), error_map.note(chosen)),
        Message("All teams"): (all_teams(chosen), wording.all_teams_note(review)),
        Message("What diversity is worth"): (
            decomposition_chart(chosen),
            wording.decomposition(chosen.decomposition),
        ),
    }
    if not review.meta_learner:  # Each further rule would train it in every split again.
        suggestions = tables.suggestions(review)
        parts[suggestions.title] = suggestions, suggestions.note
    return parts


def _settings_of(candidate: StoredCandidate) -> str:
    if isinstance(candidate, SearchCandidate):
        return search_words.design(candidate.design)
    if candidate.tunes_itself:
        learner = candidate.learner.title
        return Message("{learner}, with settings from its training rows", learner=learner)
    return final_settings(candidate)
