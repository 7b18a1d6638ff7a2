"""The card's offer of the strong set, and of the way back from it."""

from dataclasses import replace
from functools import partial

from ensdiv_core.candidates.learner import is_to_be_tuned
from ensdiv_core.messages import Message
from ensdiv_core.present.scores import SCORE_NAMES, score
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.workflows.candidates import BEST_TEAM
from pages.parts.common import workspace
from pages.parts.common.verdict import Action
from pages.parts.diversity import classifiers
from pages.parts.diversity.pool import Pool, if_trained, resume_if_stopped, stop_training
from pages.parts.team import team_choice, team_settings


def offer(chosen: ChosenTeam, pool: Pool) -> Action | None:
    """Offer the set of classifiers that is not in use.

    It has a reason if it is the better bet. A strong set that has lost is not offered again.
    """
    task, trainer = pool.predictions.task, pool.predictions.trainer
    if trainer is None:
        return None

    def find() -> None:
        resume_if_stopped()
        changed = workspace.names(classifiers.STRONG_PREFIX)
        workspace.change({classifiers.STRONG_SET.name: True}, forget=changed)

    def go_back(to_the_suggestion: bool) -> None:
        stop_training(task)
        resume_if_stopped()
        classifiers.STRONG_SET.keep(False)
        if to_the_suggestion:
            team_choice.follow("greedy")

    if classifiers.STRONG_SET.value:
        # Under a time limit, even a few of the user's own may be ahead.
        is_limited = classifiers.time_limit() is not None
        own = if_trained(task, classifiers.before_the_strong_set(), or_some=is_limited)
        reason = _is_ahead(own, pool) if own else None
        back = partial(go_back, to_the_suggestion=bool(reason))
        lead = Message("Go back: the strong set does no better.") if reason else None
        return Action(Message("Back to my classifiers"), "own-classifiers", back, reason, lead=lead)
    action = Action(Message("Find the best team"), "best-team", find)
    if trainer.tutorial or chosen.verdict.team_accuracy == 1:
        return action
    if strong := if_trained(task, replace(BEST_TEAM.for_task(task), seed=trainer.seed)):
        reason = _is_ahead(strong, pool)
        return replace(action, reason=reason) if reason else None
    if chosen.verdict.advice == "none":  # Better settings seldom find what all of these missed.
        return action
    if any(map(is_to_be_tuned, pool.candidates)):
        other_kinds = Message("The strong set has other kinds of classifier, and may do better.")
        return replace(action, reason=other_kinds)
    likely = Message(
        "The strong set, whose classifiers fit their settings to your table, is likely to do "
        "better."
    )
    return replace(action, reason=likely)


def _is_ahead(other: Pool, in_use: Pool) -> Message | None:
    """Give the two sets' fair scores, if the advice for the `other` one has the better."""
    if in_use.is_growing:
        return None
    spec = team_settings.spec(in_use.predictions)
    ours, theirs = (team_settings.review(p, spec).choose("greedy").verdict for p in (in_use, other))
    values = {
        "aim": SCORE_NAMES[ours.aim],
        "theirs": score(ours.aim, theirs.advised_score),
        "ours": score(ours.aim, ours.advised_score),
    }
    if not theirs.is_ahead_of(ours) or values["theirs"] == values["ours"]:
        return None
    if classifiers.STRONG_SET.value:
        return Message(
            "Your own classifiers do better here: a fair {aim} of {theirs}, against {ours}.",
            **values,
        )
    return Message(
        "The strong set does better here: a fair {aim} of {theirs}, against {ours}.", **values
    )
