"""The choices before a search starts, and how long it would take."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from joblib import cpu_count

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
from ensdiv_core.tables.task import Task
from pages.parts import classifiers, workspace

PRESETS = {"recommended": "Recommended", "short": "Published, short", "published": "Published"}
METHODS = {"pareto": "Pareto", "weighted": "Weighted"}
HELD_OUT = {5: "5 folds", 1: "One split"}


def choose() -> Plan:
    """The main choices in a row, and the others folded away."""
    preset = _segments(
        "Preset",
        "search-preset",
        PRESETS,
        "Recommended picks a learner for each member, and does best on new rows. Published is "
        "the study's search, and its short form has a budget that you can watch to the end.",
    )
    method = _segments(
        "Method",
        "search-method",
        METHODS,
        "Pareto keeps the best trade-offs between accuracy and dissimilarity (the study's "
        "Method 1). Weighted adds the two up (Method 2).",
    )
    members = _parameter("n_members", 21, "search-members", step=2, width=130)
    defaults = (
        settings_for("published", SHORT_BUDGET) if preset == "short" else settings_for(preset)
    )
    with st.popover("More", icon=":material/tune:", key="search-settings"):
        return _expert_choices(
            defaults, f"search-expert-{preset}", method=method, n_members=members
        )


def _expert_choices(defaults: Settings, prefix: str, **main: Any) -> Plan:
    """Each preset keeps its own, under `prefix`."""
    with st.container(horizontal=True, width=680):
        aim = _select("Aim", "search-aim", AIMS, "accuracy", "The last two suit a rare class.")
        folds = _select("Held-out rows", "search-folds", HELD_OUT, 5, "One split is quicker.")
        seed = st.number_input("Seed", 0, MAX_SEED, width=200, **workspace.widget("search-seed", 0))
        unlike = _select(
            "Dissimilarity",
            f"{prefix}-dissimilarity",
            DISSIMILARITIES,
            defaults.dissimilarity,
            "Sc compares rates of error. The others see which rows are missed.",
        )
        changes = {
            name: _parameter(name, getattr(defaults, name), f"{prefix}-{name}", width=200)
            for name in PARAMETERS
            if name != "n_members" and (name, defaults.preset) != ("n_colonies", "published")
        }
    with st.container(width=680):
        base = _base(defaults.preset, prefix)
    st.button("Back to the preset's values", on_click=workspace.forget, args=[prefix])
    settings = settings_for(defaults.preset, aim=aim, dissimilarity=unlike, **changes, **main)
    return Plan(settings, base, folds, seed)


def _base(preset: str, prefix: str) -> Recipe | None:
    names = {key: classifier.name for key, classifier in CATALOGUE.items()}
    options = names if preset == "published" else {"": "Chosen for each member"} | names
    help_ = "Other than the SVM, these are scored through scikit-learn, which is far slower."
    key = _select("Members' classifier", f"{prefix}-base", options, next(iter(options)), help_)
    return classifiers.edit(base_recipe(key, preset), prefix) if key else None


def _segments(label: str, name: str, options: Mapping[str, str], help: str) -> str:
    default = next(iter(options))
    choice = workspace.widget(name, default, options)
    picked = st.segmented_control(
        label, options, format_func=options.__getitem__, required=True, help=help, **choice
    )
    return picked or default


def _select(label: str, name: str, options: Mapping[Any, str], default: Any, help: str) -> Any:
    choice = workspace.widget(name, default, options)
    return st.selectbox(
        label, options, format_func=options.__getitem__, help=help, width=200, **choice
    )


def _parameter(parameter: str, default: float, name: str, **look: Any) -> Any:
    title, low, high, help_ = PARAMETERS[parameter]
    form = "%d" if isinstance(low, int) else "%g"
    choice = workspace.widget(name, default)
    return st.number_input(title, low, high, format=form, help=help_, **look, **choice)


def time_needed(task: Task, plan: Plan) -> str:
    pace = _pace(task.digest, repr(estimate.to_time(plan)), task, plan)
    return explain.duration(estimate.estimate_seconds(pace, task.X.shape[1], plan, cpu_count()))


@st.cache_resource(max_entries=64, show_spinner=False)
def _pace(digest: str, timed: str, _task: Task, _plan: Plan) -> estimate.Pace:
    return estimate.measure_pace(_task, estimate.to_time(_plan))
