"""Each lesson's controls, and the experiment that they set."""

from collections.abc import Callable

import streamlit as st

from ensdiv_core.learners.registry import LEARNERS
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
from ensdiv_core.lessons.trees import MAX_TREES
from ensdiv_core.messages import Message, tr
from pages.parts.common import text
from pages.parts.common.choices import Select, Several, Slider
from pages.parts.learn import layout, player, sources

_MAPS_AND_CURVE = [1, 1, 1.3]
_COMPILING = Message("Working it out. The first time, this also compiles code.")


def _slider(name: str, label: str, start: int, values: range, form: str | None = None) -> int:
    return Slider(name, label, start, values[0], values[-1], values.step).draw(form)


def _tree_counter(name: str, label: str, start: int, one_more: str) -> int:
    slider = Slider(name, label, start, 1, MAX_TREES)
    count = slider.draw()
    st.button(
        one_more,
        f"{name}-add",
        on_click=lambda: slider.keep(min(slider.value + 1, MAX_TREES)),
        icon=":material/add:",
        disabled=count == MAX_TREES,
    )
    return count


def _good_and_different() -> None:
    lesson = good_and_different
    controls, picture = layout.controls_and_picture()
    with controls:
        label = tr("Each member's accuracy")
        percent = _slider("lesson-accuracy", label, lesson.START_PERCENT, lesson.PERCENTS, "%d%%")
        low, high = lesson.LIKENESS[[0, -1]].tolist()
        label = tr("Likeness of their errors")
        alike = Slider("lesson-likeness", label, lesson.START_LIKENESS, low, high, 0.1).draw("%.1f")
    layout.show(lesson.VoteOfThree(percent / 100, alike), picture, [3, 2])


def _boundaries() -> None:
    first, second = st.container(key="course-controls").columns(2, gap="large")
    with first:
        names = {key: str(LEARNERS[key].name) for key in boundaries.QUICK}
        start = list(boundaries.START_CLASSIFIERS)
        several = Several("lesson-classifiers", tr("Two or three classifiers"), start, names)
        keys = several.draw(max_selections=3)
    with second:
        low, high = boundaries.NOISES[[0, -1]].tolist()
        noise = Slider("lesson-noise", tr("Noise"), boundaries.START_NOISE, low, high, 0.05).draw()
    if len(keys) < 2:
        st.write(tr("Pick two or three, so that they can vote."))
        return
    layout.show(boundaries.Boundaries.of(keys, round(noise, 2)))


def _more_voters() -> None:
    lesson = more_voters
    controls, picture = layout.controls_and_picture()
    with controls:
        data = sources.choose("voters")
        size = _slider(
            "lesson-voters-size", tr("Members", "count"), lesson.START_SIZE, lesson.SIZES
        )
    if data != sources.SIMULATED:
        with picture:
            source = sources.load(data)
            curves = source.train(lesson.forest_curves)
        voters = lesson.TreeVoters(curves, source.split.n_classes, size)
        layout.show(voters, picture, source=source.caption)
        text.warn(source.notices)
        return
    with controls:
        name, label = "lesson-voters-accuracy", tr("Each member's accuracy")
        percent = _slider(name, label, lesson.START_PERCENT, lesson.PERCENTS, "%d%%")
        name, label = "lesson-voters-shared", tr("Errors that all members share")
        shared = _slider(name, label, lesson.START_SHARED_PERCENT, lesson.SHARED_PERCENTS, "%d%%")
    layout.show(lesson.SimulatedVoters(percent, shared, size), picture)


def _bagging() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        data = sources.choose("bagging")
        methods = {"bagging": tr("Bagging"), "subspaces": tr("Subspaces"), "both": tr("Both")}
        method = Select("lesson-bagging-method", tr("Method"), "bagging", methods).draw_segments()
        count = _tree_counter(
            "lesson-bagging-trees", tr("Trees"), bagging.START_TREES, tr("Add a tree")
        )
    with picture:
        source = sources.load(data)
        team = source.train(bagging.grow, bagging.Method(method))
    layout.show(bagging.FirstTrees(team, count), picture, _MAPS_AND_CURVE, source.caption)
    text.warn(source.notices)


def _boosting() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        data = sources.choose("boosting")
        depth = _slider("lesson-boosting-depth", tr("Depth"), boosting.START_DEPTH, boosting.DEPTHS)
        count = _tree_counter(
            "lesson-boosting-round", tr("Round"), boosting.START_ROUND, tr("Add a round")
        )
    with picture:
        source = sources.load(data)
        team = source.train(boosting.grow, depth)
    rounds = boosting.FirstRounds(team, count)
    layout.show(rounds, picture, _MAPS_AND_CURVE, source.caption)
    text.warn(source.notices)


def _bias_variance() -> None:
    lesson = bias_variance
    controls, picture = layout.controls_and_picture()
    with controls:
        data = sources.choose("variance")
        depth = _slider("lesson-variance-depth", tr("Depth"), lesson.START_DEPTH, lesson.DEPTHS)
        size = _slider(
            "lesson-variance-size", tr("Trees in the team"), lesson.START_SIZE, lesson.SIZES
        )
        axes = {"depth": tr("Depth"), "size": tr("Team size")}
        axis = Select("lesson-variance-axis", tr("Horizontal axis"), "depth", axes).draw_segments()
    with picture:
        source = sources.load(data)
        parts = source.train(lesson.parts_of)
    decomposition = lesson.Decomposition(parts, depth, size, lesson.Axis(axis))
    layout.show(decomposition, picture, [4, 5], lesson.description(source.split))
    text.warn(source.notices)


def _selection_bias() -> None:
    lesson = selection_bias
    controls, picture = layout.controls_and_picture()
    with controls:
        counts = {rows: str(rows) for rows in lesson.ROW_COUNTS}
        rows = Select(
            "lesson-rows", tr("Rows to search on"), lesson.START_ROWS, counts
        ).draw_segments()
        seed = _slider("lesson-draw", tr("Random table"), lesson.START_DRAW, lesson.DRAWS)
    with picture:
        search = _noise_search(rows, seed)
    layout.show(search, picture)


def _sc_and_q() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        label, values = tr("Shared errors in each class"), range(sc_and_q.MISSED + 1)
        shared = _slider("lesson-shared", label, sc_and_q.START_SHARED, values)
    layout.show(sc_and_q.Pair(shared), picture)


def _colony() -> None:
    player.play(_frames(), colony.DESCRIPTION)


@st.cache_resource(show_spinner=_COMPILING)
def _frames() -> list[colony.Frame]:
    return colony.frames()


@st.cache_resource(max_entries=40, show_spinner=_COMPILING)
def _noise_search(rows: int, seed: int) -> selection_bias.NoiseSearch:
    return selection_bias.NoiseSearch.of(rows, seed)


BY_LESSON: dict[str, Callable[[], None]] = {
    good_and_different.LESSON.key: _good_and_different,
    boundaries.LESSON.key: _boundaries,
    more_voters.LESSON.key: _more_voters,
    bagging.LESSON.key: _bagging,
    boosting.LESSON.key: _boosting,
    bias_variance.LESSON.key: _bias_variance,
    selection_bias.LESSON.key: _selection_bias,
    sc_and_q.LESSON.key: _sc_and_q,
    colony.LESSON.key: _colony,
}
