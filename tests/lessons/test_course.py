import re
from pathlib import Path

import pytest

from ensdiv_core.lessons import course, drawing, sc_and_q


def test_the_course_takes_45_minutes_and_keeps_the_published_addresses():
    keys = list(course.LESSONS)
    assert course.MINUTES == 45
    assert (keys[0], *keys[-2:]) == ("good-and-different", "sc-and-q", "colony")
    assert {"boundaries", "selection-bias"} < set(keys)


def test_previous_and_next_stop_at_the_ends():
    assert course.neighbours("good-and-different") == (None, "boundaries")
    assert course.neighbours("colony") == ("sc-and-q", None)


@pytest.mark.parametrize("lesson", course.LESSONS.values(), ids=course.LESSONS)
def test_a_lesson_asks_in_two_sentences_and_has_terms_and_an_exercise(lesson):
    assert re.findall(r"[.?](?= |$)", lesson.question) == [".", "?"]
    assert len(lesson.terms) >= 3
    assert all(sentence.count("**") == 2 for sentence in lesson.terms)
    assert "?" in lesson.exercise
    assert lesson.answer.endswith(".")


def test_the_guide_lists_every_lesson_with_its_minutes():
    page = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
    for key, lesson in course.LESSONS.items():
        assert f"| {course.number(key)}. {lesson.title} | `{key}` | {lesson.minutes} |" in page


def test_projecting_enlarges_a_copy():
    [chart] = sc_and_q.Pair(0).charts().values()
    large = drawing.projected(chart, 250).figure.layout
    assert (large.font.size, large.xaxis.title.font.size, large.height) == (18, 18, 250)
    assert (chart.figure.layout.font.size, chart.figure.layout.height) == (None, drawing.HEIGHT)
