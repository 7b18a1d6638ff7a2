"""What a model was saved for, and how well it was expected to do."""

from dataclasses import dataclass

from ensdiv_core.team_model.decisions import Decision


@dataclass(frozen=True)
class Expected:
    """The results on held-out rows. A score that is undefined has no entry."""

    scores: dict[str, float]
    """The team's five scores, under its decision."""
    members: dict[str, dict[str, float]]
    """Each member's, by its name."""
    counts: list[list[int]]
    """The team's confusion matrix."""
    main_score: str
    """What the decisions are judged by: one of the five scores, or the cost."""
    costs: tuple[tuple[float, ...], ...]
    """The goal's costs, if it has any: by true class, and then by decided class."""
    design_effect: float
    """How many rows tell as much as one independent row, where a group's rows are alike."""


@dataclass(frozen=True)
class Terms:
    """What the last steps add to a trained team."""

    expected: Expected
    decision: Decision | None = None
    """None leaves the team its own, which serves the aim."""
    in_words: str = ""
