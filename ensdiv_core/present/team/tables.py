"""The tables about a team."""

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.diversity.sentences import shown
from ensdiv_core.present.result_table import (
    ResultTable,
    best_in_columns,
    best_of,
    one_line,
    with_row_names,
)
from ensdiv_core.present.scores import by_class, scope_of_rates, score
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.team.aims import TEAM_AIMS, is_loss
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.suggestions import SUGGESTIONS

_WHILE_CHOOSING = Message("The scores come from the rows that guided the choice.")
_BEST_HELD_OUT = Message("The best held-out score is in bold.")


def leaderboard(chosen: ChosenTeam) -> ResultTable:
    """Rank the models. A team picked by eye is never in bold, since its score is optimistic."""
    aim = chosen.review.aim
    fair_scores = [
        np.nan if line.kind == "team" and chosen.rule is None else line.score
        for line in chosen.leaderboard
    ]
    best = frozenset((row, TEAM_AIMS[aim]) for row in best_of(fair_scores, is_loss(aim)))
    note = paragraph(_BEST_HELD_OUT, wording.leaderboard_note(chosen))
    return ResultTable(tr("Leaderboard"), wording.leaderboard(chosen), best, note)


def scores(chosen: ChosenTeam) -> ResultTable:
    aim, rates = chosen.review.aim, chosen.rates
    values: dict[str, str] = {
        TEAM_AIMS[aim]: score(aim, chosen.score),
        tr("Precision"): f"{rates.precision:.1%}",
        tr("Recall"): f"{rates.recall:.1%}",
    }
    if len(chosen.team) > 1:
        values |= {
            tr("Q"): shown(chosen.diversity.overall("q")),
            tr("Double fault"): shown(chosen.diversity.overall("df")),
        }
    note = paragraph(
        Message("The team is {members}.", members=wording.members(chosen)),
        _WHILE_CHOOSING,
        scope_of_rates(chosen.review.predictions.task),
    )
    return one_line(tr("The team's scores while choosing"), values, note)


def confusion(chosen: ChosenTeam) -> ResultTable:
    counts = by_class(chosen.confusion, chosen.review.predictions.task.classes)
    note = tr("It counts the rows that guided the choice.")
    return ResultTable(tr("The team's confusion matrix"), with_row_names(counts), note=note)


def moves(chosen: ChosenTeam) -> ResultTable:
    cells, lower_is_better = wording.moves(chosen), is_loss(chosen.review.aim)
    decimals, change = 4 if lower_is_better else 2, cells.columns[1]
    best = frozenset((row, change) for row in best_of(cells[change], lower_is_better, decimals))
    note = paragraph(Message("The change that gives the best score is in bold."), _WHILE_CHOOSING)
    return ResultTable(
        tr("The effect of adding or removing one classifier"),
        with_row_names(cells),
        best,
        note,
        decimals,
    )


def weights(chosen: ChosenTeam) -> ResultTable:
    decomposition, numbers = chosen.decomposition, wording.decomposition_table(chosen)
    best = best_in_columns(numbers, lower=[wording.own_loss_heading(decomposition)], decimals=4)
    note = paragraph(
        Message("The lowest loss is in bold."),
        wording.decomposition(decomposition),
        _WHILE_CHOOSING,
    )
    return ResultTable(
        tr("The members' weights and losses"), with_row_names(numbers), best, note, 4
    )


def suggestions(review: Review) -> ResultTable:
    held_out = [review.choose(key).verdict.team_score for key in SUGGESTIONS]
    best = frozenset((row, tr("Held out")) for row in best_of(held_out, is_loss(review.aim)))
    title = tr("{aim} of the team that each rule picks", aim=TEAM_AIMS[review.aim])
    return ResultTable(title, with_row_names(wording.suggestions(review)), best, _BEST_HELD_OUT)


def tried(review: Review, teams: list[list[str]]) -> ResultTable:
    aim = str(TEAM_AIMS[review.aim])
    team_scores = [review.scorer.score(review.scorer.team_of(names)) for names in teams]
    members = [str(wording.titles(review.predictions, names)) for names in teams]
    cells = pd.DataFrame({tr("Members"): members, aim: team_scores})
    best = frozenset((row, aim) for row in best_of(team_scores, is_loss(review.aim), 4))
    note = paragraph(Message("The best is in bold."), _WHILE_CHOOSING)
    return ResultTable(tr("The teams that were picked by eye"), cells, best, note, 4)
