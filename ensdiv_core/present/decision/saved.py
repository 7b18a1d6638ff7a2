"""A saved model under the user's goal, which its card records in words."""

from ensdiv_core.messages import Message
from ensdiv_core.present.decision.sentences import decided, goal
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team_model.file import SavedModel


def with_goal(model: SavedModel, outcome: Outcome | None) -> SavedModel:
    """Give the same team, with the decision that meets the goal in place of the aim's."""
    if outcome is None or outcome.goal.is_the_aim:
        return model
    in_words = Message("{goal}. {decision}", goal=goal(outcome), decision=decided(outcome))
    return model.deciding(outcome.decision, in_words)
