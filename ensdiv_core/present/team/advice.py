"""The answer in words: what to use, how sure that is, and the scores behind it."""

from typing import NamedTuple

from ensdiv_core.messages import Message, joined, paragraph
from ensdiv_core.present.scores import SCORE_NAMES, difference, score
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.team_model.combiner import FITTED_VOTES

NO_MODEL = Message("Use none of these models: none is shown to beat guessing.")
_WHAT_TO_TRY = Message(
    "Check that the label is the right column, and then add rows, or columns that tell more "
    "about it."
)
_PROVEN = {
    "better": Message("The team is better than the best single classifier, by more than chance."),
    "worse": Message("The team is worse than the best single classifier, by more than chance."),
}
_NOT_PROVEN = {
    "team": Message(
        "It is the better bet, but these rows do not prove that it beats the best single "
        "classifier."
    ),
    "single": Message("That is the better bet, but these rows do not prove the team worse."),
}
_GROUNDS = {
    "set aside": Message(
        "The scores come from rows that were set aside. The check is fair if nothing that you saw "
        "of those rows earlier guided the pick."
    ),
    "set aside but seen": Message(  # untranslated
        "The scores come from rows that were set aside, but those rows were seen: they have "
        "checked another pick, or were in view while you picked by eye. A suggestion's own "
        "verdict is still fair."
    ),
}


class Answer(NamedTuple):
    lead: Message
    """What to use."""
    reasons: Message
    """How sure that is, and the scores."""
    next_step: Message | None = None

    @property
    def in_full(self) -> Message:
        return paragraph(*self)


def answer(chosen: ChosenTeam) -> Answer:
    verdict, title = chosen.verdict, chosen.review.predictions.title
    best = title(chosen.review.best_single)
    if verdict.advice == "none":
        return no_model(verdict, chosen.review.predictions.has_probabilities)
    next_step = _helpful_move(chosen) or _better_suggestion(chosen)
    if chosen.is_the_best_single:
        if next_step:
            lead = Message("{name} is the best alone, but a team is the better bet.", name=best)
        else:
            lead = Message("Use {name} alone.", name=best)
        why = Message("No team was found that beats it.") if chosen.rule == "greedy" else None
        return Answer(lead, paragraph(why, _single_scores(verdict), timid(verdict)), next_step)
    if verdict.advice == "team":
        lead = Message("Use this team.")
    elif len(chosen.team) == 1:
        lead = Message("Use {name}, and not {other}.", name=best, other=title(chosen.names[0]))
    else:
        lead = Message("Use {name} alone, and not this team.", name=best)
    return Answer(lead, against_single(verdict), next_step)


def against_single(verdict: Verdict) -> Message:
    """Say how sure the advice on a team and the best single classifier is, and give the scores."""
    return paragraph(_sureness(verdict), _figures(verdict))


def no_model(verdict: Verdict, has_probabilities: bool) -> Answer:
    if has_probabilities:
        why = Message("By AUC and by log loss, any lead over guessing is small enough to be luck.")
    else:
        why = Message("By balanced accuracy, any lead over guessing is small enough to be luck.")
    return Answer(NO_MODEL, paragraph(why, _scores(verdict)), _WHAT_TO_TRY)


def _sureness(verdict: Verdict) -> Message:
    if verdict.outcome in _PROVEN:
        return _PROVEN[verdict.outcome]
    if verdict.basis == "set aside but seen":  # untranslated
        return Message(
            "The rows that were set aside have been seen, so they give no verdict. The advice "
            "weighs them with the other rows."
        )
    if verdict.basis == "set aside":
        return Message(
            "The rows that were set aside cannot tell the team from the best single classifier, "
            "so the advice weighs them with the other rows."
        )
    if verdict.difference.low == verdict.difference.high == 0:
        return Message("The team does exactly as well, and one model is simpler.")
    return _NOT_PROVEN[verdict.advice]


def _figures(verdict: Verdict) -> Message:
    gap = difference(verdict.aim, verdict.difference)
    by_how_much = Message("The difference is {difference}.", difference=gap)
    return paragraph(_scores(verdict), by_how_much, timid(verdict))


def timid(verdict: Verdict) -> Message | None:
    """Say why a model is advised although guessing is right as often."""
    accuracy = verdict.team_accuracy if verdict.advice == "team" else verdict.single_accuracy
    if accuracy > verdict.guessing.accuracy or verdict.aim not in ("accuracy", "log_loss"):
        return None
    return Message(
        "Guessing is right at least as often, but cannot tell the classes apart, as this model "
        "can. To find a rare class, aim at balanced accuracy, or give costs."
    )


def _scores(verdict: Verdict) -> Message:
    """Compare the scores. A log loss means little to a newcomer, so accuracy precedes it."""
    scores = verdict.team_score, verdict.single_score, verdict.guessing.score
    if not is_loss(verdict.aim):
        return _compared(verdict, verdict.aim, *scores)
    team, single, guessing = (score(verdict.aim, each) for each in scores)
    losses = Message(
        "Models are judged by log loss, which also counts how sure they are, and is better "
        "when lower: {team} against {single}, and {guessing} for guessing.",
        team=team,
        single=single,
        guessing=guessing,
    )
    accuracies = verdict.team_accuracy, verdict.single_accuracy, verdict.guessing.accuracy
    is_more_accurate = verdict.team_accuracy > verdict.single_accuracy
    is_less_accurate = verdict.team_accuracy < verdict.single_accuracy
    disagree = {"team": is_less_accurate, "single": is_more_accurate}.get(verdict.advice)
    guide = Message("Where accuracy disagrees, log loss is the steadier guide.")
    return paragraph(
        _compared(verdict, "accuracy", *accuracies), losses, guide if disagree else None
    )


def _compared(verdict: Verdict, aim: str, team: float, single: float, guessing: float) -> Message:
    values = {
        "aim": SCORE_NAMES[aim],
        "team": score(aim, team),
        "single": score(aim, single),
        "guessing": score(aim, guessing),
    }
    if verdict.is_held_out:
        return Message(
            "The team's fair {aim} is {team}, against {single} for the best single classifier and "
            "{guessing} for guessing.",
            **values,
        )
    return Message(
        "The team's own {aim} is {team}, against {single} for the best single classifier and "
        "{guessing} for guessing.",
        **values,
    )


def _single_scores(verdict: Verdict) -> Message:
    def against_guessing(aim: str, single: float, guessing: float) -> Message:
        values = {
            "aim": SCORE_NAMES[aim],
            "score": score(aim, single),
            "guess": score(aim, guessing),
        }
        if verdict.is_held_out:
            return Message("Its fair {aim} is {score}, against {guess} for guessing.", **values)
        return Message("Its own {aim} is {score}, against {guess} for guessing.", **values)

    accuracy = against_guessing("accuracy", verdict.single_accuracy, verdict.guessing.accuracy)
    by_aim = against_guessing(verdict.aim, verdict.single_score, verdict.guessing.score)
    return paragraph(accuracy, by_aim) if is_loss(verdict.aim) else by_aim


def _better_suggestion(chosen: ChosenTeam) -> Message | None:
    if (suggested := chosen.better_suggestion) is None:
        return None
    aim = chosen.review.aim
    return Message(
        "The suggested team, {members}, is the best bet, with a fair {aim} of {score}.",
        members=joined(map(chosen.review.predictions.title, suggested.names)),
        aim=SCORE_NAMES[aim],
        score=score(aim, suggested.verdict.team_score),
    )


def _helpful_move(chosen: ChosenTeam) -> Message | None:
    if (name := chosen.advised_move) is None:
        return None
    aim, move = chosen.review.aim, chosen.moves.loc[name]
    values = {
        "name": chosen.review.predictions.title(name),
        "aim": SCORE_NAMES[aim],
        "score": score(aim, move["score"]),
    }
    if move["move"] == "add":
        return Message("Adding {name} would help most, for an own {aim} of {score}.", **values)
    return Message("Removing {name} would help most, for an own {aim} of {score}.", **values)


def grounds(chosen: ChosenTeam) -> Message:
    """Say which rows the verdict comes from, and why a classifier's own score is another."""
    review, basis = chosen.review, chosen.verdict.basis
    if basis == "seen":
        by_eye = Message(
            "This team was picked by eye, so the scores come from the rows that guided the pick, "
            "and flatter it. The interval allows for your having looked at every team."
        )
        stronger = Message(
            "For a stronger check, set rows aside before your first pick on a table."
        )
        return paragraph(by_eye, None if review.aside else stronger)
    if basis != "repeated":
        return _GROUNDS[basis]
    if review.meta_learner:
        fair = Message(
            "A fair score includes the choosing: the team, its meta-learner and the best single "
            "classifier were fitted on some rows and scored on the others, {n:# time|# times}.",
            n=len(review.splits),
        )
    elif review.vote in FITTED_VOTES:
        fair = Message(
            "A fair score includes the choosing: the team, its weights and the best single "
            "classifier were picked on some rows and scored on the others, {n:# time|# times}.",
            n=len(review.splits),
        )
    else:
        fair = Message(
            "A fair score includes the choosing: the team and the best single classifier were "
            "picked on some rows and scored on the others, {n:# time|# times}.",
            n=len(review.splits),
        )
    return paragraph(fair, _own_score_of_the_best(review))


def _own_score_of_the_best(review: Review) -> Message:
    aim, single = review.aim, review.cross_fit.best_single
    values = {
        "name": review.predictions.title(review.best_single),
        "score": score(aim, single.value),
    }
    if not is_loss(aim):
        return Message(
            "On all rows the best is {name}. The charts show its own {aim}, {score}, which leaves "
            "the choosing out.",
            aim=SCORE_NAMES[aim],
            **values,
        )
    return Message(
        "On all rows the best is {name}. The charts show its own scores, which leave the choosing "
        "out: an accuracy of {accuracy:.1%}, and a log loss of {score}.",
        accuracy=(single.labels == review.predictions.truth).mean(),
        **values,
    )
