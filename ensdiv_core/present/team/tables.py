"""The tables about a team."""

import pandas as pd

from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.result_table import (
    ResultTable,
    best_in_columns,
    best_of,
    with_row_names,
)
from ensdiv_core.present.scores import VERDICT_NAMES, difference, score
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.team.aims import TEAM_AIMS, is_loss, outcome
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.suggestions import SUGGESTIONS

_WHILE_CHOOSING = Message("The scores come from the rows that guided the choice.")


def leaderboard(chosen: ChosenTeam) -> ResultTable:
    """Rank the models. Bold marks the advice, and not an own score that may be luck."""
    advised = {"team": ("team", ""), "single": ("candidate", chosen.review.best_single)}
    best = frozenset(
        (row, TEAM_AIMS[chosen.review.aim])
        for row, line in enumerate(chosen.leaderboard)
        if (line.kind, line.name) == advised.get(chosen.verdict.advice)
    )
    bold = Message("The model to use is in bold.") if best else None
    note = paragraph(bold, wording.leaderboard_note(chosen))
    return ResultTable(tr("Leaderboard"), leaderboard_cells(chosen), best, note)


def leaderboard_cells(chosen: ChosenTeam) -> pd.DataFrame:
    aim = chosen.review.aim
    single = tr("Picking the best single one") if chosen.rule else tr("The best single one")
    others = {"team": tr("Your team"), "best single": single}

    def against(gap: Difference | None) -> str:
        if gap is None:
            return ""
        brief, result = difference(aim, gap, is_brief=True), outcome(aim, gap)
        if result == "unclear":
            return str(brief)
        return tr("{difference}, {outcome}", difference=brief, outcome=VERDICT_NAMES[result])

    lines = [
        {
            tr("Model"): others.get(line.kind) or chosen.review.predictions.title(line.name),
            str(TEAM_AIMS[aim]): str(score(aim, line.score)),
            tr("Kind of score"): tr("fair") if chosen.rule and line.kind in others else tr("own"),
            tr("Against your team"): against(line.from_team),
            tr("Against the best single one"): against(line.from_best_single),
        }
        for line in chosen.leaderboard
    ]
    return pd.DataFrame(lines)


def weights(chosen: ChosenTeam) -> ResultTable:
    decomposition, numbers = chosen.decomposition, decomposition_cells(chosen)
    best = best_in_columns(numbers, lower=[wording.own_loss_heading(decomposition)], decimals=4)
    note = paragraph(
        Message("The lowest loss is in bold."),
        wording.decomposition(decomposition),
        _WHILE_CHOOSING,
    )
    return ResultTable(
        tr("The members' weights and losses"), with_row_names(numbers), best, note, 4
    )


def decomposition_cells(chosen: ChosenTeam) -> pd.DataFrame:
    decomposition = chosen.decomposition
    own = {
        "weight": tr("Share of the weights") if decomposition.loss == "log_loss" else tr("Weight"),
        "loss": wording.own_loss_heading(decomposition),
        "distance": tr("Distance from the team"),
    }
    shares = {"loss": tr("Share of the mean"), "diversity": tr("Share of the diversity")}
    table = decomposition.members.rename(columns=own)
    table = table.join(decomposition.shares.rename(columns=shares))
    return table.rename(index=chosen.review.predictions.title).rename_axis(tr("Member"))


def suggestions(review: Review) -> ResultTable:
    held_out = [review.choose(key).verdict.team_score for key in SUGGESTIONS]
    best = frozenset((row, tr("Fair score")) for row in best_of(held_out, is_loss(review.aim)))
    title = tr("{aim} of the team that each rule picks", aim=TEAM_AIMS[review.aim])
    note = paragraph(Message("The best fair score is in bold."), wording.suggestions_note(review))
    return ResultTable(title, with_row_names(suggestion_cells(review)), best, note)


def suggestion_cells(review: Review) -> pd.DataFrame:
    rows = {}
    for key, suggestion in SUGGESTIONS.items():
        chosen = review.choose(key)
        rows[str(suggestion.title)] = {
            tr("Members"): str(wording.members(chosen)),
            tr("Own score"): str(score(review.aim, chosen.score)),
            tr("Fair score"): str(score(review.aim, chosen.verdict.team_score)),
            tr("Against the best single"): str(difference(review.aim, chosen.verdict.difference)),
            tr("Verdict"): str(VERDICT_NAMES[chosen.verdict.outcome]),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(tr("Rule"))


def tried(review: Review, teams: list[list[str]]) -> ResultTable:
    aim = str(TEAM_AIMS[review.aim])
    team_scores = [review.cross_fit.score(review.scorer.team_of(names)).value for names in teams]
    members = [str(wording.titles(review.predictions, names)) for names in teams]
    cells = pd.DataFrame({tr("Members"): members, aim: team_scores})
    best = frozenset((row, aim) for row in best_of(team_scores, is_loss(review.aim), 4))
    note = paragraph(Message("The best is in bold."), _WHILE_CHOOSING)
    return ResultTable(tr("The teams that were picked by eye"), cells, best, note, 4)
