"""A team, its verdict and its leaderboard in words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import Message, listed, paragraph, tr, with_commas
from ensdiv_core.present.scores import SCORE_NAMES, difference, score
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.baseline import Baseline
from ensdiv_core.team.decomposition import Decomposition
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.team_model.combiner import FITTED_VOTES, STACKING_FLOOR

VOTE_NAMES = {
    "hard": Message("a hard vote"),
    "soft": Message("a soft vote"),
    "weighted": Message("a weighted vote"),
    "stacked": Message("a stacked vote"),
}
_LOSSES = {"brier": Message("Brier score"), "log_loss": Message("log loss")}
_SHOWN_AS_ACCURACY = ("accuracy", "log_loss")
_TEAM_LEADS = {
    "better": Message("The team is better than the best single classifier."),
    "worse": Message("The team is worse than the best single classifier. Keep the single model."),
    "unclear": Message(
        "The team is not clearly better than the best single classifier. The single model will do."
    ),
}
_SEARCH_LEADS = {
    "better": Message("The search is better than the best single classifier."),
    "worse": Message("The search is worse than the best single classifier."),
    "unclear": Message("The search is not clearly better than the best single classifier."),
}
_GROUNDS = {
    "seen": Message(
        "This team was picked by eye, and is scored on the rows that guided the pick, so it looks "
        "better than it is. For a fair check, take a suggestion, set rows aside before your first "
        "pick on a table, or try the model on new rows."
    ),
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
_ABOUT_LOSSES = {
    "brier": Message(
        "The Brier score is the squared error of the probabilities, or of the shares of a hard "
        "vote. Diversity is the members' mean squared distance from the team."
    ),
    "log_loss": Message(
        "Each member is first made as sure as stacking makes the team. Diversity is the mean "
        "Kullback-Leibler divergence of the members from the team."
    ),
}


class Answer(NamedTuple):
    lead: Message
    figures: Message


def titles(predictions: Predictions, names: Iterable[str]) -> Message:
    """List classifiers under the names that users see."""
    return with_commas(map(predictions.title, names))


def members(chosen: ChosenTeam) -> Message:
    """List the members, with their weights if the vote has any."""
    predictions = chosen.review.predictions
    if chosen.combiner.vote not in FITTED_VOTES:
        return titles(predictions, chosen.names)
    # The weights of stacking are no parts of a whole, so they are not shown as percentages.
    form = ".4f" if chosen.combiner.vote == "stacked" else ".0%"
    weighted = [
        Message("{name} {weight}", name=predictions.title(name), weight=format(weight, form))
        for name, weight in zip(chosen.names, chosen.combiner.coefficients, strict=True)
    ]
    return with_commas(weighted)


def stacking(chosen: ChosenTeam) -> str:
    """Say how a stacked vote's probabilities follow from its weights. Other votes get ""."""
    if chosen.combiner.vote != "stacked":
        return ""
    by_class = zip(chosen.review.predictions.task.classes, chosen.combiner.intercepts, strict=True)
    return Message(
        "A stacked vote is not a weighted mean. A class's score is its intercept, plus each "
        "member's weight times ln({floor:g} + {factor:g} p), where p is the member's probability "
        "of that class. The team's probabilities are the softmax of the scores. The intercepts "
        "are {intercepts}.",
        floor=STACKING_FLOOR,
        factor=1 - 2 * STACKING_FLOOR,
        intercepts=[
            Message("{intercept:z.4f} for “{name}”", intercept=intercept, name=name)
            for name, intercept in by_class
        ],
    )


def answer(verdict: Verdict) -> Answer:
    if not verdict.is_held_out:
        lead = Message("No verdict is possible, since you have seen the rows that score this team.")
        return Answer(lead, _scores(verdict))
    if verdict.is_like_guessing:
        return _no_model(verdict)
    if verdict.difference.low == verdict.difference.high == 0:
        lead = Message(
            "The team does exactly as well as the best single classifier. Keep the single model."
        )
        return Answer(lead, _scores(verdict))
    if verdict.wins_on_accuracy:
        lead = Message("The team is right more often than the best single classifier.")
        tie = Message("By log loss, the two cannot be told apart.")
        return Answer(lead, paragraph(_figures(verdict), tie))
    return Answer(_TEAM_LEADS[verdict.outcome], _figures(verdict))


def _no_model(verdict: Verdict) -> Answer:
    figures = Message(
        "The team's held-out accuracy is {accuracy:.1%}, against {guessing_accuracy:.1%} for "
        "always naming the commonest class. Its log loss is {loss:.3f}, against "
        "{guessing_loss:.3f} for guessing, and lower is better. Any lead is small enough to be "
        "luck. It takes more telling columns, or more rows, to predict this label.",
        accuracy=verdict.team_accuracy,
        guessing_accuracy=verdict.guessing.accuracy,
        loss=verdict.team_score,
        guessing_loss=verdict.guessing.log_loss,
    )
    return Answer(Message("No model here does better than guessing."), figures)


def is_the_single_model(chosen: ChosenTeam) -> bool:
    """Tell whether a rule picked the best classifier alone, and no team is shown to beat it."""
    is_alone = chosen.rule is not None and chosen.names == [chosen.review.best_single]
    verdict = chosen.verdict
    is_unbeaten = verdict.is_held_out and verdict.outcome != "better"
    return is_alone and is_unbeaten and not verdict.is_like_guessing


def single_answer(chosen: ChosenTeam) -> Answer:
    verdict, [name] = chosen.verdict, map(chosen.review.predictions.title, chosen.names)
    if chosen.rule == "single":
        lead = Message("You have the best single classifier, {name}.", name=name)
    else:
        lead = Message(
            "No team was found that beats {name} alone. The single model will do.", name=name
        )
    if verdict.aim in _SHOWN_AS_ACCURACY:
        expected = Message(
            "Expect accuracy of about {accuracy:.1%} on new rows, against {guessing:.1%} for "
            "guessing.",
            accuracy=verdict.single_accuracy,
            guessing=verdict.guessing.accuracy,
        )
    else:
        expected = Message(
            "Expect {aim} of about {score} on new rows.",
            aim=SCORE_NAMES[verdict.aim],
            score=score(verdict.aim, verdict.single_score),
        )
    why = Message(
        "{name} can score better on the leaderboard, since those are the rows that picked it.",
        name=name,
    )
    return Answer(lead, paragraph(expected, why))


def verdict(verdict: Verdict) -> Message:
    return paragraph(*answer(verdict))


def search_answer(baseline: Baseline) -> Answer:
    return Answer(_SEARCH_LEADS[baseline.verdict.outcome], _figures(baseline.verdict))


def baseline(baseline: Baseline) -> Message:
    return paragraph(*search_answer(baseline))


def baseline_grounds(baseline: Baseline) -> Message:
    return Message(
        "{names} were trained on the same folds, with their default settings. On all rows, {best} "
        "does best. For a fair test, the best one was picked on some rows and scored on the "
        "others.",
        names=listed(map(title_of, baseline.names), 12),
        best=title_of(baseline.best),
    )


def _figures(verdict: Verdict) -> Message:
    gap = difference(verdict.aim, verdict.difference)
    return paragraph(_scores(verdict), Message("The difference is {difference}.", difference=gap))


def _scores(verdict: Verdict) -> Message:
    """Compare the two scores. A log loss means little to a newcomer, so accuracy precedes it."""
    if verdict.aim == "accuracy":
        return _accuracies(verdict)
    scores = {
        "team": score(verdict.aim, verdict.team_score),
        "single": score(verdict.aim, verdict.single_score),
    }
    if is_loss(verdict.aim):
        losses = Message(
            "Teams are judged by log loss, which also counts how sure they are, and lower is "
            "better: {team} against {single}.",
            **scores,
        )
        return paragraph(_accuracies(verdict), losses)
    aim = SCORE_NAMES[verdict.aim]
    if verdict.is_held_out:
        return Message(
            "Its held-out {aim} is {team}, against {single} for the best single classifier.",
            aim=aim,
            **scores,
        )
    return Message(
        "Its {aim} is {team}, against {single} for the best single classifier.", aim=aim, **scores
    )


def _accuracies(verdict: Verdict) -> Message:
    accuracies = {
        "team": verdict.team_accuracy,
        "single": verdict.single_accuracy,
        "guessing": verdict.guessing.accuracy,
    }
    if verdict.is_held_out:
        return Message(
            "Its held-out accuracy is {team:.1%}, against {single:.1%} for the best single "
            "classifier and {guessing:.1%} for guessing.",
            **accuracies,
        )
    return Message(
        "Its accuracy is {team:.1%}, against {single:.1%} for the best single classifier and "
        "{guessing:.1%} for guessing.",
        **accuracies,
    )


def grounds(chosen: ChosenTeam) -> Message:
    """Say which rows the verdict comes from."""
    if chosen.verdict.basis != "repeated":
        return _GROUNDS[chosen.verdict.basis]
    n_splits = len(chosen.verdict.teams)
    if chosen.review.vote in FITTED_VOTES:
        return Message(
            "For a fair test, the team, its weights and the best single classifier were picked on "
            "some rows and scored on the others, {n:# time|# times} in all.",
            n=n_splits,
        )
    return Message(
        "For a fair test, the team and the best single classifier were picked on some rows and "
        "scored on the others, {n:# time|# times} in all.",
        n=n_splits,
    )


def best_single(chosen: ChosenTeam) -> Message:
    """Name the best single classifier. The verdict does not, since it may differ in each split."""
    best = chosen.review.best_single
    title = chosen.review.predictions.title(best)
    if chosen.names == [best]:
        return Message(
            "This team is just {name}, which does best on all the rows in view.", name=title
        )
    return Message("On all the rows in view, the best single classifier is {name}.", name=title)


def why_scores_differ(chosen: ChosenTeam) -> Message:
    """Say why the team's score on the rows in view is not the one in its verdict."""
    too_good = Message(
        "This team is scored here on the rows that guided its choice, so it looks too good."
    )
    verdict = chosen.verdict
    if verdict.basis == "seen":
        return too_good
    held_out = score(verdict.aim, verdict.team_score)
    if verdict.basis == "repeated":
        source = Message(
            "The verdict's {score} is held out: it is the score of the rule, which may pick other "
            "members on other rows.",
            score=held_out,
        )
    else:
        source = Message(
            "The {score} above comes from the rows that were set aside.", score=held_out
        )
    return paragraph(too_good, source)


def leaderboard_note(chosen: ChosenTeam) -> Message:
    if is_loss(chosen.review.aim):
        differences = Message(
            "Lower is better. Differences are taken on the same held-out rows, with 95% intervals."
        )
    else:
        differences = Message(
            "Differences are in points, taken on the same held-out rows, with 95% intervals."
        )
    notes = [Message("The intervals do not allow for making many comparisons at once.")]
    if np.ptp(chosen.review.scorer.class_weights):
        notes.append(
            Message("Every line uses the aim's cut-off, and not simply the most likely class.")
        )
    if chosen.rule is None:
        notes.append(Message("A team that is picked by eye gets no interval."))
    if chosen.review.aside is not None:
        notes.append(Message("The rows that are set aside have no part in this table."))
    return paragraph(differences, *notes)


def decomposition(decomposition: Decomposition) -> Message:
    loss, mean_loss = _LOSSES[decomposition.loss], decomposition.mean_loss
    if len(decomposition.members) == 1:
        return Message(
            "A team of one has no diversity, so its {loss} is its member's: {team_loss:.4f}.",
            loss=loss,
            team_loss=decomposition.team_loss,
        )
    return Message(
        "The members' mean {loss} is {mean_loss:.4f}. Their diversity takes {diversity:.4f} off "
        "it ({share:.1%}), which leaves the team's {team_loss:.4f}.",
        loss=loss,
        mean_loss=mean_loss,
        diversity=decomposition.diversity,
        share=decomposition.diversity / mean_loss if mean_loss else 0,
        team_loss=decomposition.team_loss,
    )


def decomposition_note(decomposition: Decomposition) -> Message:
    means = Message(
        "Means are weighted as in the vote, and come from the rows that guided the choice. A team "
        "beats its best member only if diversity makes up for the others."
    )
    return paragraph(_ABOUT_LOSSES[decomposition.loss], means)


def own_loss_heading(decomposition: Decomposition) -> str:
    return tr("Own {loss}", loss=_LOSSES[decomposition.loss])
