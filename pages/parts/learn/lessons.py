"""The Learn page's lessons. Each has a control or two, a picture, and a thing to notice."""

import streamlit as st

from ensdiv_core.figures.style import Chart
from ensdiv_core.lessons import ants, boundaries, voting
from ensdiv_core.models.catalogue import CATALOGUE
from ensdiv_core.wording import diversity as wording
from pages.parts.common import charts
from pages.parts.common.choices import Select, Several, Slider

PLAY_SECONDS = 0.9


def _notice(sentence: str) -> None:
    st.info(sentence, icon=":material/lightbulb:")


def good_and_different() -> None:
    controls, picture = st.columns([2, 3], gap="large")
    with controls:
        percent = Slider("lesson-accuracy", "Each member's accuracy", 70, 30, 95, 5).draw("%d%%")
        alike = Slider("lesson-likeness", "How alike their errors are", 0.3, -0.5, 1.0, 0.1)
        accuracy, likeness = percent / 100, alike.draw("%.1f")
        team = voting.three_members(accuracy, likeness)
        first, second, third = st.columns(3)
        first.metric("Q", wording.shown(team.overall("q")))
        second.metric("Double fault", wording.shown(team.overall("df")))
        third.metric("The vote", f"{voting.vote_accuracy(team):.1%}")
        st.dataframe(wording.pair(team, "A", "B").table())
        st.caption(f"The four counts of two of the three, on {voting.ROWS:,} simulated rows.")
    with picture:
        charts.show(voting.vote_chart(accuracy, likeness), "The vote against Q", "lesson-vote")
    _notice(
        "The less alike the errors, the more the vote gains. But set the accuracy under 50%, and "
        "diversity does harm: the vote then makes a poor answer poorer."
    )


def decision_boundaries() -> None:
    first, second = st.columns(2, gap="large")
    with first:
        names = {key: CATALOGUE[key].name for key in boundaries.QUICK}
        usual = ["tree", "logistic", "knn"]
        keys = Several("lesson-classifiers", "Two or three classifiers", usual, names).draw(
            max_selections=3
        )
    with second:
        noise = Slider("lesson-noise", "Noise", 0.3, 0.1, 0.6, 0.05).draw()
    if len(keys) < 2:
        st.write("Pick two or three, so that they can vote.")
        return
    panels = _panels(keys, noise)
    for number, (column, title) in enumerate(zip(st.columns(len(panels)), panels, strict=True)):
        with column:
            charts.show(panels[title], title, f"lesson-panel-{number}")
    _notice(
        "Ringed points are missed; none of these simulated points was trained on. A "
        "point that only "
        "one of three misses is outvoted, and one that two miss is lost. With two, a "
        "tie goes to blue."
    )


def what_sc_cannot_see() -> None:
    control, sc, q, df = st.columns([3, 1, 1, 1], gap="large")
    label = f"Of the {voting.MISSED} rows that each misses in a class, both miss"
    with control:
        pair = voting.twins(Slider("lesson-shared", label, voting.MISSED, 0, voting.MISSED).draw())
    sc.metric("Output similarity, Sc", wording.shown(pair.sc))
    q.metric("Q", wording.shown(pair.report.overall("q")))
    df.metric("Double fault", wording.shown(pair.report.overall("df")))
    charts.show(pair.chart, "The rows that two classifiers miss", "lesson-twins")
    _notice(
        "Slide the misses apart. Q falls from 1 to −1, and Sc stays at 1: it sees only how many "
        "rows of each class are missed, never which."
    )


def the_colony() -> None:
    state = st.session_state
    playing = state.setdefault("lesson-playing", False)

    def go(frame: int, play: bool) -> None:
        state.update({"lesson-frame": min(frame, ants.ITERATIONS - 1), "lesson-playing": play})

    def next_frame() -> int:
        """After the last iteration comes the first."""
        return (state["lesson-frame"] + 1) % ants.ITERATIONS

    def play() -> None:
        # The first refresh moves on by one.
        go(next_frame() - 1, True)

    def pause() -> None:
        go(max(0, state["lesson-frame"]), False)

    with st.container(horizontal=True):
        st.button(
            "Step", "step", on_click=lambda: go(next_frame(), False), icon=":material/skip_next:"
        )
        if playing:
            st.button("Pause", "play", on_click=pause, icon=":material/pause:", type="primary")
        else:
            st.button("Play", "play", on_click=play, icon=":material/play_arrow:", type="primary")
        st.button("Reset", "reset", on_click=go, args=(0, False), icon=":material/replay:")

    @st.fragment(run_every=PLAY_SECONDS if playing else None)
    def draw() -> None:
        number = state.setdefault("lesson-frame", 0)
        if playing:
            go(number + 1, number + 2 < ants.ITERATIONS)
            if not state["lesson-playing"]:
                st.rerun()
        frame = _frames()[state["lesson-frame"]]
        st.markdown(
            f"**Iteration {state['lesson-frame'] + 1} of {ants.ITERATIONS}.** Subsets "
            "that entered the "
            f"Pareto archive: {frame.entered}. That left it: {frame.left}."
        )
        views = {
            "The ants' picks": frame.picks,
            "Pheromone": frame.pheromone,
            "Pareto archive": frame.archive,
        }
        for number, (column, title) in enumerate(zip(st.columns(3), views, strict=True)):
            with column:
                charts.show(views[title], title, f"lesson-colony-{number}")

    draw()
    _notice(
        "Each ant picks four sonar bands. Pheromone gathers on those in the archive, and the picks "
        "fall into columns. The first ants follow the trail for accuracy, and the last the one for "
        "dissimilarity. To watch a search of your own, open its Replay tab once it has ended."
    )


def selection_bias() -> None:
    first, second = st.columns(2, gap="large")
    with first:
        sizes = {rows: str(rows) for rows in (20, 40, 80, 160)}
        rows = Select("lesson-rows", "Rows to search on", 40, sizes).draw_segments()
    with second:
        seed = Slider("lesson-draw", "Draw of the noise", 1, 1, 10).draw()
    chart = _selection_bias(rows, seed)
    charts.show(chart, "The best subset so far, on pure noise", "lesson-bias")
    _notice(ants.selection_bias_sentence(chart.numbers))


_COMPILING = "Working it out. The first time, this also compiles code."


@st.cache_resource(max_entries=100, show_spinner=False)
def _panels(keys: list[str], noise: float) -> dict[str, Chart]:
    return boundaries.panels(keys, noise)


@st.cache_resource(show_spinner=_COMPILING)
def _frames() -> list[ants.Frame]:
    return ants.frames()


@st.cache_resource(max_entries=40, show_spinner=_COMPILING)
def _selection_bias(rows: int, seed: int) -> Chart:
    return ants.selection_bias(rows, seed)
