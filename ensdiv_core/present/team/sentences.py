"""A team, its leaderboard and its diversity in words."""

from collections.abc import Iterable

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.messages import Message, paragraph, tr, with_commas
from ensdiv_core.present.scores import SCORE_NAMES, score
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.decomposition import Decomposition
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team_model.combiner import STACKING_FLOOR

VOTE_NAMES = {
    "hard": Message("a hard vote"),
    "soft": Message("a soft vote"),
    "weighted": Message("a weighted vote"),
    "stacked": Message("a stacked vote"),
}
_LOSSES = {"brier": Message("Brier score"), "log_loss": Message("log loss")}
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


def titles(predictions: Predictions, names: Iterable[str]) -> Message:
    """List classifiers under the names that users see."""
    return with_commas(map(predictions.title, names))


def members(chosen: ChosenTeam) -> Message:
    """List the members, with their weights if the vote has any."""
    predictions = chosen.review.predictions
    if not chosen.has_weights:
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
    if chosen.meta_learner:
        return _meta_learner(Classifier(chosen.meta_learner))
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


def _meta_learner(classifier: Classifier) -> Message:
    role = Message(
        "The meta-learner is {name}. It learns from the members' out-of-fold probabilities, and "
        "its own are then calibrated.",
        name=classifier.learner.name_in_print or classifier.name,
    )
    settings = Message("Its settings are {settings}.", settings=classifier.describe())
    return paragraph(role, settings if classifier.values else None)


def _calibration(chosen: ChosenTeam) -> str:
    """Say which members are calibrated before they vote, or give "" if none is."""
    title, factors = chosen.review.predictions.title, chosen.inverse_temperatures
    if chosen.combiner.vote == "hard" or (factors == 1).all():
        return ""
    return Message(
        "To be as sure as they have reason to be, these members have their log-odds multiplied "
        "before they vote: {factors}.",
        factors=[
            Message("{name} by {factor:.3g}", name=title(name), factor=factor)
            for name, factor in factors[factors != 1].items()
        ],
    )


def how_it_votes(chosen: ChosenTeam) -> Message:
    """Give what one must know, besides the weights, to work out the team's probabilities."""
    return paragraph(stacking(chosen), _calibration(chosen))


def guessing(review: Review) -> Message:
    return Message(
        "The {aim} of guessing is {score}.",
        aim=SCORE_NAMES[review.aim],
        score=score(review.aim, review.guessing.score),
    )


def leaderboard_note(chosen: ChosenTeam) -> Message:
    kinds = Message(
        "A fair score includes the choosing. An own score leaves it out, so the best of several "
        "is partly lucky."
    )
    if is_loss(chosen.review.aim):
        differences = Message(
            "Lower is better. Differences are taken on the same held-out rows, with 95% intervals."
        )
    else:
        differences = Message(
            "Differences are in points, taken on the same held-out rows, with 95% intervals."
        )
    notes = [Message("The classifiers' intervals do not allow for making many comparisons.")]
    if np.ptp(chosen.review.scorer.class_weights):
        notes.append(
            Message("Every line uses the aim's cut-off, and not simply the most likely class.")
        )
    if chosen.rule is None:
        notes.append(Message("That of your pick allows for your having looked at every team."))
    if chosen.review.aside is not None:
        notes.append(Message("The rows that are set aside have no part in this table."))
    return paragraph(kinds, guessing(chosen.review), differences, *notes)


def all_teams_note(review: Review) -> Message:
    luck = Message("Better teams lie higher up. These are own scores, so the best is partly lucky.")
    return paragraph(luck, guessing(review))


def suggestions_note(review: Review) -> Message:
    fair = Message(
        "A rule's fair score comes from repeating it on some rows and scoring it on the others."
    )
    return paragraph(fair, guessing(review))


def decomposition(decomposition: Decomposition) -> Message:
    loss, mean_loss = _LOSSES[decomposition.loss], decomposition.mean_loss
    if len(decomposition.members) == 1:
        return Message(
            "A team of one has no diversity, so its {loss} is its member's: {team_loss:.4f}.",
            loss=loss,
            team_loss=decomposition.team_loss,
        )
    no_split = Message(
        "A meta-learner's loss cannot be split, so here the team is the plain mean of its members."
    )
    parts = Message(
        "The members' mean {loss} is {mean_loss:.4f}. Their diversity takes {diversity:.4f} off "
        "it ({share:.1%}), which leaves the team's {team_loss:.4f}.",
        loss=loss,
        mean_loss=mean_loss,
        diversity=decomposition.diversity,
        share=decomposition.diversity / mean_loss if mean_loss else 0,
        team_loss=decomposition.team_loss,
    )
    return paragraph(no_split if decomposition.is_of_the_mean else None, parts)


def decomposition_note(decomposition: Decomposition) -> Message:
    means = Message(
        "Means are weighted as in the vote, and come from the rows that guided the choice. A team "
        "beats its best member only if diversity makes up for the others."
    )
    return paragraph(_ABOUT_LOSSES[decomposition.loss], means)


def own_loss_heading(decomposition: Decomposition) -> str:
    return tr("Own {loss}", loss=_LOSSES[decomposition.loss])
