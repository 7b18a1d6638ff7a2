"""The visitor's classifiers, and their out-of-fold predictions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.errors import InputError
from ensdiv_core.export.commands import Flags, recipe_settings
from ensdiv_core.models.catalogue import (
    CATALOGUE,
    DEFAULT_CLASSIFIERS,
    TUTORIAL_SIX,
    Recipe,
    Setting,
)
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.models.out_of_fold import TUTORIAL, Step, Validation, predict_out_of_fold
from ensdiv_core.models.predictions import Predictions, from_table, looks_like_predictions
from ensdiv_core.tables.task import Task
from pages.parts import charts, workspace


@dataclass(frozen=True, eq=False)
class Pool:
    """The classifiers in play. A table of predictions has no recipes."""

    recipes: list[Recipe]
    validation: Validation
    guiding: Predictions
    aside: Predictions | None

    @property
    def key(self) -> str:
        """Equal exactly when the predictions are."""
        task = self.guiding.task
        about = self.guiding.names, self.recipes, self.validation, self.aside is None
        return repr((task.digest, task.positive, about))

    @property
    def flags(self) -> Flags:
        if not self.recipes:
            return {"predictions": True}
        return {
            "classifiers": ",".join(recipe.key for recipe in self.recipes),
            "set": [change for recipe in self.recipes for change in recipe_settings(recipe)],
            "tutorial": self.validation.tutorial,
            "seed": self.validation.seed,
        }


def are_predictions(task: Task) -> bool:
    return workspace.get("table-predictions", looks_like_predictions(task))


def predictions_toggle(task: Task) -> None:
    st.toggle(
        "The columns are my models' predictions",
        help="The label is the truth, and each other column holds one model's predicted labels or, "
        "for two classes, its probabilities. Nothing is trained.",
        **workspace.widget("table-predictions", looks_like_predictions(task)),
    )


def pool(task: Task) -> Pool:
    """The predictions of the classifiers that were chosen, trained if need be."""
    recipes = [] if are_predictions(task) else [_recipe(key) for key in CATALOGUE if key in _keys()]
    validation = Validation(
        workspace.get("tutorial", False), workspace.get("classifiers-seed", _usual_seed())
    )
    predictions = from_table(task) if are_predictions(task) else _train(task, recipes, validation)
    guiding, aside = (
        predictions.set_aside() if workspace.get("table-set-aside") else (predictions, None)
    )
    return Pool([r for r in recipes if r.name in guiding.names], validation, guiding, aside)


def _keys() -> list[str]:
    usual = TUTORIAL_SIX if workspace.get("tutorial") else DEFAULT_CLASSIFIERS
    return workspace.chosen("classifiers", list(usual), CATALOGUE)


def _usual_seed() -> int:
    return TUTORIAL.seed if workspace.get("tutorial") else 0


def _recipe(key: str) -> Recipe:
    usual = Recipe(key).values
    return Recipe(key, {n: workspace.get(f"classifiers-{key}-{n}", v) for n, v in usual.items()})


def choose(task: Task) -> None:
    """A row of classifiers to pick from, with their settings folded away."""
    if are_predictions(task):
        predictions_toggle(task)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.pills(
            "Classifiers",
            list(CATALOGUE),
            selection_mode="multi",
            format_func=lambda key: CATALOGUE[key].name,
            label_visibility="collapsed",
            **workspace.widget("classifiers", _keys(), CATALOGUE),
        )
        st.space("stretch")
        st.toggle(
            "Tutorial's recipe",
            help="The six classifiers of the tutorial on diversity, with its settings: "
            "one 70/30 split, no scaling and seed 1.",
            key=workspace.widget("tutorial", False)["key"],
            on_change=_switch_recipe,
        )
        with st.popover("Settings", icon=":material/tune:", key="classifier-settings"):
            seed = workspace.widget("classifiers-seed", _usual_seed())
            st.number_input("Seed", 0, MAX_SEED, width=200, **seed)
            for key in (key for key in CATALOGUE if key in _keys()):
                st.markdown(f"**{CATALOGUE[key].title}**")
                edit(Recipe(key), "classifiers")


def _switch_recipe() -> None:
    workspace.forget("classifiers")
    workspace.keep("tutorial", st.session_state.tutorial)


def edit(recipe: Recipe, prefix: str) -> Recipe:
    """A field for each of a classifier's settings, starting from those of `recipe`."""
    with st.container(horizontal=True):
        edited = {
            setting.name: _field(setting, f"{prefix}-{recipe.key}-{setting.name}", recipe.values)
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


def _train(task: Task, recipes: list[Recipe], validation: Validation) -> Predictions:
    """Only the folds that are new are trained, and only those show progress."""
    wanted = repr((task.digest, recipes, validation))
    place, bars = st.empty(), list[DeltaGenerator]()
    is_stopped = st.session_state.get("stopped") == wanted
    if is_stopped:
        place.button("Go on training", "train", on_click=st.session_state.pop, args=["stopped"])

    def announce(step: Step) -> np.ndarray:
        if not bars:
            with place.container(horizontal=True, vertical_alignment="center", wrap=False):
                bars.append(st.empty())
                st.button(
                    "Stop",
                    "stop-training",
                    on_click=st.session_state.update,
                    args=[{"stopped": wanted}],
                )
                charts.prepare()
        bars[0].progress(step.share_done, step.text)
        return step()

    def carry_out(step: Step) -> np.ndarray:
        key = repr((task.digest, step.recipe, validation, step.number))
        try:
            return _remembered(key, _unknown)
        except KeyError:
            if is_stopped:
                raise InputError("its training was stopped.") from None
        support = announce(step)
        return _remembered(key, lambda: support)

    predictions = predict_out_of_fold(task, recipes, validation, carry_out)
    if not is_stopped:
        place.empty()
    return predictions


def _unknown() -> np.ndarray:
    raise KeyError


@st.cache_data(max_size="300MB", show_spinner=False)
def _remembered(key: str, _otherwise: Callable[[], np.ndarray]) -> np.ndarray:
    """Training stays outside, because a cached function may not draw progress."""
    return _otherwise()
