"""The choices before a search starts, and how long it would take."""

from typing import Any

import streamlit as st

from ensdiv_core.mcsbfs import estimate, explain
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.settings import (
    PARAMETERS,
    SHORT_BUDGET,
    Settings,
    base_recipe,
    settings_for,
)
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.models.catalogue import CATALOGUE, Recipe
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.runs import queue
from ensdiv_core.tables.task import Task
from pages.parts import classifiers, workspace

PRESETS = {"recommended": "Recommended", "short": "Published, short", "published": "Published"}
TIMING = "Timing it. The first time, this also compiles code."


def choose() -> Plan:
    """The main choices in a row, and the others folded away."""
    chosen = preset("search-preset")
    method = workspace.segments(
        "Method",
        "search-method",
        {"pareto": "Pareto", "weighted": "Weighted"},
        help="Pareto keeps the best trade-offs between accuracy and dissimilarity (the study's "
        "Method 1). Weighted adds the two up (Method 2).",
    )
    members = parameter("n_members", 21, "search-members", step=2, width=130)
    aim = workspace.select(
        "Aim", "search-aim", AIMS, help="The last two suit a rare class.", width=180
    )
    with st.popover("More", icon=":material/tune:", key="search-settings"):
        with st.container(horizontal=True, width=680):
            held_out = {5: "5 folds", 1: "One split, for speed"}
            folds = workspace.select("Held-out rows", "search-folds", held_out, width=200)
            seed = st.number_input(
                "Seed", 0, MAX_SEED, width=200, **workspace.widget("search-seed", 0)
            )
            base = _base(chosen)
        settings = expert_settings(chosen, "search", method=method, n_members=members, aim=aim)
    return Plan(settings, base, folds, seed)


def preset(name: str) -> str:
    return workspace.segments(
        "Preset",
        name,
        PRESETS,
        help="Recommended picks a learner for each member, and does best on new rows. Published is "
        "the study's search, and its short form has a budget that you can watch to the end.",
    )


def expert_settings(preset: str, page: str, **main: Any) -> Settings:
    """A field for every parameter. Each preset keeps its own values."""
    usual = settings_for("published", SHORT_BUDGET) if preset == "short" else settings_for(preset)
    prefix = f"{page}-expert-{preset}"
    with st.container(horizontal=True, width=680):
        unlike = workspace.select(
            "Dissimilarity",
            f"{prefix}-dissimilarity",
            DISSIMILARITIES,
            usual.dissimilarity,
            help="Sc compares rates of error. The others see which rows are missed.",
            width=200,
        )
        changes = {
            name: parameter(name, getattr(usual, name), f"{prefix}-{name}", width=200)
            for name in PARAMETERS
            if name != "n_members" and (name, usual.preset) != ("n_colonies", "published")
        }
    st.button("Back to the preset's values", on_click=workspace.forget, args=[prefix])
    return settings_for(usual.preset, dissimilarity=unlike, **changes, **main)


def _base(chosen: str) -> Recipe | None:
    preset, prefix = "published" if chosen == "short" else chosen, f"search-expert-{chosen}"
    names = {key: classifier.name for key, classifier in CATALOGUE.items()}
    options = names if preset == "published" else {"": "Chosen for each member"} | names
    help_ = "Most of these are scored through scikit-learn, which is far slower."
    key = workspace.select("Members' classifier", f"{prefix}-base", options, help=help_, width=200)
    return classifiers.edit(base_recipe(key, preset), prefix) if key else None


def parameter(parameter: str, default: float, name: str, **look: Any) -> Any:
    title, low, high, help_ = PARAMETERS[parameter]
    form = "%d" if isinstance(low, int) else "%g"
    choice = workspace.widget(name, default)
    return st.number_input(title, low, high, format=form, help=help_, **look, **choice)


def time_needed(task: Task, plan: Plan) -> None:
    with st.spinner(TIMING):
        pace = _pace(task.digest, repr(estimate.to_time(plan)), task, plan)
    if pace:
        seconds = estimate.estimate_seconds(pace, task.X.shape[1], plan, queue.cores_per_run())
        st.caption(f"Takes about {explain.duration(seconds)}", width="content")


@st.cache_resource(max_entries=64, show_spinner=False)
def _pace(digest: str, timed: str, _task: Task, _plan: Plan) -> estimate.Pace | None:
    try:
        return estimate.measure_pace(_task, estimate.to_time(_plan))
    except ValueError:  # A classifier that cannot be trained gives its reason when it is run.
        return None
