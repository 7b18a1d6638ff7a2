"""What a user has said of single pairs."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Purpose = Literal["question", "second look", "audit"]


class Answer(NamedTuple):
    left: int
    right: int
    """The positions of the two records."""
    is_match: bool | None
    """None for a pair that was skipped."""
    purpose: Purpose = "question"

    @property
    def ends(self) -> tuple[int, int]:
        return self.left, self.right


Answers = tuple[Answer, ...]
"""In the order in which they were given. A later one takes the place of an earlier one."""


def to_learn_from(answers: Iterable[Answer]) -> Answers:
    """Leave out the audit, which scores the model and so must not train it."""
    return tuple(a for a in answers if a.purpose != "audit" and a.is_match is not None)
