"""What a saved model records of its goal and of its held-out results."""

from ensdiv_core.messages import Message
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team_model.expected import Terms
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.scoring import expected_of


def terms_of(outcome: Outcome) -> Terms:
    if outcome.goal.is_the_aim:
        return Terms(expected_of(outcome))
    in_words = Message(
        "{goal}. {decision}", goal=wording.goal(outcome), decision=wording.decided(outcome)
    )
    return Terms(expected_of(outcome), outcome.decision, in_words)


def with_goal(model: SavedModel, outcome: Outcome | None) -> SavedModel:
    """Give the same team, with the decision that meets the goal and the scores to expect of it."""
    return model.on_terms(terms_of(outcome)) if outcome else model
