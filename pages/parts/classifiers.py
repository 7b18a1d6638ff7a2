"""The visitor's classifiers, and their out-of-fold predictions."""

from collections.abc import Callable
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
)
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.models.out_of_fold import TUTORIAL, Step, Trainer, predict_out_of_fold
from ensdiv_core.models.predictions import (
    Predictions,
    from_table,
    is_truth_in_doubt,
    looks_like_predictions,
)
from ensdiv_core.tables.task import Task
from pages.parts import charts, table, workspace
from pages.parts.choices import Number, Select, Several, Toggle, as_options
from pages.parts.panels import Panel


@dataclass(frozen=True, eq=False)
class Pool:
    """The classifiers in play. A table of predictions has no recipes."""

    recipes: list[Recipe]
    trainer: Trainer
    guiding: Predictions
    aside: Predictions | None

    @property
    def key(self) -> str:
        """Equal exactly when the predictions are."""
        task = self.guiding.task
        about = (
            self.guiding.names,
            self.guiding.notices,
            self.recipes,
            self.trainer,
            self.aside is None,
        )
        return repr((task.digest, task.positive, about))

    @property
    def flags(self) -> Flags:
        if not self.recipes:
            return {"predictions": True}
        return {
            "classifiers": ",".join(recipe.key for recipe in self.recipes),
            "set": [change for recipe in self.recipes for change in recipe_settings(recipe)],
            "tutorial": self.trainer.tutorial,
            "seed": self.trainer.seed,
        }


_TUTORIAL = Toggle(
    "tutorial",
    "Tutorial's recipe",
    False,
    help="The six classifiers of the tutorial on diversity, with its settings: one 70/30 split, "
    "no scaling and seed 1. Your own come back when you switch it off.",
)


def are_predictions(task: Task) -> Toggle:
    return Toggle(
        "table-predictions",
        "The columns are my models' predictions",
        looks_like_predictions(task),
        help="The label is the truth, and each other column holds one model's predicted labels or, "
        "for two classes, its probabilities. Nothing is trained.",
    )


def pool(task: Task) -> Pool:
    """The predictions of the classifiers that were chosen, trained if need be."""
    trainer, recipes = Trainer(_TUTORIAL.value, _seed().value), list[Recipe]()
    if are_predictions(task).value:
        _ask_for_the_truth(task)
        predictions = from_table(task, is_positive_given=table.given_positive() is not None)
    else:
        _panel().notice("Diversity")
        recipes = [
            Recipe(key, {name: choice.value for name, choice in settings.items()})
            for key, settings in _settings().items()
        ]
        predictions = _train(task, recipes, trainer)
    guiding, aside = (
        predictions.set_aside() if workspace.get("table-set-aside") else (predictions, None)
    )
    return Pool([r for r in recipes if r.name in guiding.names], trainer, guiding, aside)


def _ask_for_the_truth(task: Task) -> None:
    """Where only its place in the file makes a column the label, the page goes no further."""
    if workspace.get("table-label") == task.label or not is_truth_in_doubt(task):
        return
    st.write("Several columns hold the same classes, and no name says which of them is the truth.")
    columns = as_options([*task.features, task.label])
    question = Select("table-label", "Which column holds the true labels?", None, columns)
    question.draw(320, "Pick one")
    st.stop()


def _prefix() -> str:
    """The tutorial's classifiers and settings are kept apart from the user's own."""
    return "tutorial-classifiers" if _TUTORIAL.value else "classifiers"


def _chosen() -> Several:
    usual = TUTORIAL_SIX if _TUTORIAL.value else DEFAULT_CLASSIFIERS
    names = {key: classifier.name for key, classifier in CATALOGUE.items()}
    return Several(_prefix(), "Classifiers", list(usual), names)


def _seed() -> Number:
    return Number(f"{_prefix()}-seed", "Seed", TUTORIAL.seed if _TUTORIAL.value else 0, 0, MAX_SEED)


def _settings() -> dict[str, dict[str, Number]]:
    chosen = _chosen().value
    return {key: settings_of(Recipe(key), _prefix()) for key in CATALOGUE if key in chosen}


def settings_of(usual: Recipe, prefix: str) -> dict[str, Number]:
    """A choice for each of a classifier's settings, with those of `usual` as the defaults."""
    return {
        s.name: Number(
            f"{prefix}-{usual.key}-{s.name}",
            s.title,
            usual.values[s.name],
            s.low,
            s.high,
            help=s.help,
        )
        for s in CATALOGUE[usual.key].settings
    }


def _panel() -> Panel:
    titled = [
        (f"{CATALOGUE[key].name}, {choice.label}", choice)
        for key, settings in _settings().items()
        for choice in settings.values()
    ]
    return Panel("Settings", "classifier-settings", [("Seed", _seed()), *titled])


def choose(task: Task) -> None:
    """A row of classifiers to pick from, with their settings folded away."""
    if are_predictions(task).value:
        are_predictions(task).draw()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        _chosen().draw_pills()
        st.space("stretch")
        _TUTORIAL.draw()
        with _panel().popover():
            _seed().draw()
            for key, settings in _settings().items():
                st.markdown(f"**{CATALOGUE[key].title}**")
                with st.container(horizontal=True):
                    for choice in settings.values():
                        choice.draw()


def _train(task: Task, recipes: list[Recipe], trainer: Trainer) -> Predictions:
    """Only the folds that are new are trained, and only those show progress."""
    wanted = repr((task.digest, recipes, trainer))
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
        key = repr((task.digest, step.recipe, trainer, step.number))
        try:
            return _remembered(key, _unknown)
        except KeyError:
            if is_stopped:
                raise InputError("its training was stopped.") from None
        support = announce(step)
        return _remembered(key, lambda: support)

    predictions = predict_out_of_fold(task, recipes, trainer, carry_out)
    if not is_stopped:
        place.empty()
    return predictions


def _unknown() -> np.ndarray:
    raise KeyError


@st.cache_data(max_size="300MB", show_spinner=False)
def _remembered(key: str, _otherwise: Callable[[], np.ndarray]) -> np.ndarray:
    """Training stays outside, because a cached function may not draw progress."""
    return _otherwise()
