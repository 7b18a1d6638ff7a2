"""The answer in words: what to use, how sure that is, and the scores behind it."""

from typing import NamedTuple

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.present.scores import SCORE_NAMES, difference, score
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.baseline import Baseline
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.team_model.combiner import FITTED_VOTES

NO_MODEL = Message("Use none of these models: none does better than guessing.")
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
        return _no_model(verdict, chosen.review.predictions.has_probabilities)
    if chosen.is_the_best_single:
        lead = Message("Use {name} alone.", name=best)
        is_all_there_is = chosen.rule not in (None, "single")
        why = Message("No team was found that beats it.") if is_all_there_is else None
        return Answer(lead, paragraph(why, _single_scores(verdict)), _helpful_move(chosen))
    if verdict.advice == "single":
        lead = Message("Use {name} alone, and not this team.", name=best)
    else:
        lead = Message("Use this team.")
    return Answer(lead, paragraph(_sureness(verdict), _figures(verdict)), _helpful_move(chosen))


def search_answer(baseline: Baseline) -> Answer:
    verdict = baseline.verdict
    if verdict.advice == "none":
        return _no_model(verdict, has_probabilities=True)
    if verdict.advice == "single":
        lead = Message("Use {name} alone, and not the search's team.", name=title_of(baseline.best))
    else:
        lead = Message("Use the search's team.")
    return Answer(lead, paragraph(_sureness(verdict), _figures(verdict)))


def _no_model(verdict: Verdict, has_probabilities: bool) -> Answer:
    if has_probabilities:
        why = Message("By AUC and by log loss, any lead over guessing is small enough to be luck.")
    else:
        why = Message("By balanced accuracy, any lead over guessing is small enough to be luck.")
    return Answer(NO_MODEL, paragraph(why, _scores(verdict)), _WHAT_TO_TRY)


def _sureness(verdict: Verdict) -> Message:
    if verdict.outcome in _PROVEN:
        return _PROVEN[verdict.outcome]
    if verdict.basis == "set aside but seen":  # untranslated
        return Message("The rows that were set aside have been seen, so they give no verdict.")
    if verdict.basis == "set aside":
        return Message(
            "The rows that were set aside cannot tell the team from the best single classifier, "
            "so this advice comes from the other rows."
        )
    if verdict.difference.low == verdict.difference.high == 0:
        return Message("The team does exactly as well, and one model is simpler.")
    return _NOT_PROVEN[verdict.advice]


def _figures(verdict: Verdict) -> Message:
    gap = difference(verdict.aim, verdict.difference)
    return paragraph(_scores(verdict), Message("The difference is {difference}.", difference=gap))


def _scores(verdict: Verdict) -> Message:
    """Compare the scores. A log loss means little to a newcomer, so accuracy precedes it."""
    scores = verdict.team_score, verdict.single_score, verdict.guessing.score
    if not is_loss(verdict.aim):
        return _compared(verdict, verdict.aim, *scores)
    team, single, guessing = (score(verdict.aim, each) for each in scores)
    losses = Message(
        "The advice follows the log loss, which also counts how sure a model is, and is better "
        "when lower: {team} against {single}, and {guessing} for guessing.",
        team=team,
        single=single,
        guessing=guessing,
    )
    accuracies = verdict.team_accuracy, verdict.single_accuracy, verdict.guessing.accuracy
    return paragraph(_compared(verdict, "accuracy", *accuracies), losses)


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
    aim, single, guessing = verdict.aim, verdict.single_score, verdict.guessing.score
    if is_loss(aim):
        aim, single, guessing = "accuracy", verdict.single_accuracy, verdict.guessing.accuracy
    values = {"aim": SCORE_NAMES[aim], "score": score(aim, single), "guess": score(aim, guessing)}
    if verdict.is_held_out:
        return Message("Its fair {aim} is {score}, against {guess} for guessing.", **values)
    return Message("Its own {aim} is {score}, against {guess} for guessing.", **values)


def _helpful_move(chosen: ChosenTeam) -> Message | None:
    if (name := chosen.next_move) is None:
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
    if review.vote in FITTED_VOTES:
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
    aim, single = review.aim, review.cross_fit.best_single
    is_right = single.labels == review.predictions.truth
    aim, own_score = ("accuracy", is_right.mean()) if is_loss(aim) else (aim, single.value)
    own = Message(
        "On all rows the best is {name}. Its own {aim}, {score}, leaves the choosing out, as the "
        "charts do.",
        name=review.predictions.title(review.best_single),
        aim=SCORE_NAMES[aim],
        score=score(aim, own_score),
    )
    return paragraph(fair, own)


def search_grounds(baseline: Baseline) -> Message:
    return Message(
        "{names} were trained on the same folds, with their default settings. On all rows, {best} "
        "does best. Its own score leaves the choosing out. For the fair score, the best one was "
        "picked on some rows and scored on the others.",
        names=listed(map(title_of, baseline.names), 12),
        best=title_of(baseline.best),
    )
