"""The visitor's classifiers, and their out-of-fold predictions."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from ensdiv_core.models.catalogue import (
    CATALOGUE,
    DEFAULT_CLASSIFIERS,
    TUTORIAL_SIX,
    Recipe,
    Setting,
)
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.models.out_of_fold import (
    TUTORIAL,
    OutOfFold,
    Validation,
    predict_fold,
    predict_out_of_fold,
)
from ensdiv_core.tables.task import Task
from pages.parts import workspace


def choose() -> tuple[list[Recipe], Validation]:
    """A row of classifiers to pick from, with their settings folded away."""
    tutorial = workspace.get("tutorial", False)
    with st.container(horizontal=True, vertical_alignment="center"):
        keys = st.pills(
            "Classifiers",
            list(CATALOGUE),
            selection_mode="multi",
            format_func=lambda key: CATALOGUE[key].name,
            label_visibility="collapsed",
            **workspace.widget(
                "classifiers", list(TUTORIAL_SIX if tutorial else DEFAULT_CLASSIFIERS), CATALOGUE
            ),
        )
        st.space("stretch")
        st.toggle(
            "Tutorial's recipe",
            help="The six classifiers of the tutorial on diversity, with its settings: "
            "one 70/30 split, no scaling and seed 1.",
            **workspace.widget("tutorial", False) | {"on_change": _switch_recipe},
        )
        with st.popover("Settings", icon=":material/tune:", key="classifier-settings"):
            default_seed = TUTORIAL.seed if tutorial else 0
            seed = st.number_input(
                "Seed", 0, MAX_SEED, width=200, **workspace.widget("classifiers-seed", default_seed)
            )
            recipes = [_settings_of(key) for key in CATALOGUE if key in keys]
    return recipes, Validation(tutorial, seed)


def _switch_recipe() -> None:
    workspace.forget("classifiers")
    workspace.keep("tutorial", st.session_state.tutorial)


def _settings_of(key: str) -> Recipe:
    st.markdown(f"**{CATALOGUE[key].title}**")
    return edit(Recipe(key), "classifiers")


def edit(recipe: Recipe, prefix: str) -> Recipe:
    """A field for each of a classifier's settings, starting from those of `recipe`."""
    values = recipe.values
    with st.container(horizontal=True):
        edited = {
            setting.name: _field(setting, f"{prefix}-{recipe.key}-{setting.name}", values)
            for setting in CATALOGUE[recipe.key].settings
        }
    return Recipe(recipe.key, edited)


def _field(setting: Setting, name: str, values: Mapping[str, float | None]) -> float | None:
    number = type(setting.low)
    return st.number_input(
        setting.title,
        number(setting.low),
        number(setting.high),
        value=None if setting.default is None else "min",
        format="%d" if number is int else "%g",
        placeholder="Automatic",
        help=setting.help,
        width=200,
        **workspace.widget(name, values[setting.name]),
    )


def train(task: Task, recipes: list[Recipe], validation: Validation) -> OutOfFold:
    """Only folds that are new are trained, and only those show progress."""
    bar, pending = st.empty(), []

    def predict(task: Task, recipe: Recipe, validation: Validation, fold: int) -> np.ndarray:
        key = task.digest, recipe.key, tuple(recipe.values.items()), validation, fold
        known = _known(key)
        if not known:
            bar.progress(*pending[-1])
            known.append(predict_fold(task, recipe, validation, fold))
        return known[0]

    predicted = predict_out_of_fold(
        task, recipes, validation, lambda *progress: pending.append(progress), predict
    )
    bar.empty()
    return predicted


@st.cache_resource(max_entries=600, show_spinner=False)
def _known(key: tuple[object, ...]) -> list[np.ndarray]:
    """A place for one fold's predictions. A cached function itself may not draw progress."""
    return []
