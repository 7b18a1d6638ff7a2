"""The Learn page's lessons. Each has a control or two, a picture, and a thing to notice."""

import streamlit as st

from ensdiv_core.figures.style import Chart
from ensdiv_core.lessons import ants, boundaries, voting
from ensdiv_core.measures import explain
from ensdiv_core.models.catalogue import CATALOGUE
from pages.parts import charts

PLAY_SECONDS = 0.9


def _notice(sentence: str) -> None:
    st.info(sentence, icon=":material/lightbulb:")


def good_and_different() -> None:
    controls, picture = st.columns([2, 3], gap="large")
    with controls:
        accuracy = (
            st.slider("Each member's accuracy", 30, 95, 70, 5, "%d%%", key="lesson-accuracy") / 100
        )
        likeness = st.slider(
            "How alike their errors are", -0.5, 1.0, 0.3, 0.1, "%.1f", key="lesson-likeness"
        )
        team = voting.three_members(accuracy, likeness)
        first, second, third = st.columns(3)
        first.metric("Q", explain.shown(team.overall("q")))
        second.metric("Double fault", explain.shown(team.overall("df")))
        third.metric("The vote", f"{voting.vote_accuracy(team):.1%}")
        st.dataframe(explain.pair(team, "A", "B").table())
        st.caption(f"The four counts of two of the three, on {voting.ROWS:,} simulated rows.")
    with picture:
        charts.show(voting.vote_chart(accuracy, likeness), "The vote against Q", "lesson-vote")
    _notice(
        "The less alike the errors, the more the vote gains. But set the accuracy under 50%, and "
        "diversity does harm: the vote then makes a poor answer poorer."
    )


def decision_boundaries() -> None:
    first, second = st.columns(2, gap="large")
    keys = first.multiselect(
        "Two or three classifiers",
        boundaries.QUICK,
        ["tree", "logistic", "knn"],
        lambda key: CATALOGUE[key].name,
        max_selections=3,
    )
    noise = second.slider("Noise", 0.1, 0.6, 0.3, 0.05, key="lesson-noise")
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
    pair = voting.twins(control.slider(label, 0, voting.MISSED, voting.MISSED, key="lesson-shared"))
    sc.metric("Output similarity, Sc", explain.shown(pair.sc))
    q.metric("Q", explain.shown(pair.report.overall("q")))
    df.metric("Double fault", explain.shown(pair.report.overall("df")))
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

    with st.container(horizontal=True):
        st.button(
            "Step",
            "step",
            on_click=lambda: go(state["lesson-frame"] + 1, False),
            icon=":material/skip_next:",
        )
        label, icon = (
            ("Pause", ":material/pause:") if playing else ("Play", ":material/play_arrow:")
        )
        st.button(
            label,
            "play",
            on_click=lambda: go(state["lesson-frame"], not playing),
            icon=icon,
            type="primary",
        )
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
    rows = first.select_slider("Rows to search on", [20, 40, 80, 160], 40, key="lesson-rows")
    seed = second.slider("Draw of the noise", 1, 10, key="lesson-draw")
    charts.show(_selection_bias(rows, seed), "The best subset so far, on pure noise", "lesson-bias")
    _notice(
        "The labels have nothing to do with the features, yet the search's own score climbs: it "
        "keeps whatever was lucky on those rows. On new rows the same subset stays at chance."
    )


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
