"""The lessons in the order in which they are taught."""

from ensdiv_core.lessons import (
    bagging,
    bias_variance,
    boosting,
    boundaries,
    colony,
    good_and_different,
    more_voters,
    sc_and_q,
    selection_bias,
)

_IN_ORDER = (
    good_and_different.LESSON,
    boundaries.LESSON,
    more_voters.LESSON,
    bagging.LESSON,
    boosting.LESSON,
    bias_variance.LESSON,
    selection_bias.LESSON,
    sc_and_q.LESSON,
    colony.LESSON,
)
LESSONS = {lesson.key: lesson for lesson in _IN_ORDER}
MINUTES = sum(lesson.minutes for lesson in _IN_ORDER)


def number(key: str) -> int:
    """Give a lesson's place in the course, counted from 1."""
    return list(LESSONS).index(key) + 1


def neighbours(key: str) -> tuple[str | None, str | None]:
    """Give the keys of the lessons before and after this one, or None at an end of the course."""
    padded = [None, *LESSONS, None]
    return padded[number(key) - 1], padded[number(key) + 1]
