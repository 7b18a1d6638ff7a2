"""Which candidates the visitor has chosen, and their settings."""

import streamlit as st

from ensdiv_core.candidates import searched
from ensdiv_core.candidates.catalogued import CatalogueCandidate
from ensdiv_core.models.catalogue import CATALOGUE, DEFAULT_CLASSIFIERS, TUTORIAL_SIX, Classifier
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.models.own_predictions import looks_like_predictions
from ensdiv_core.models.trainer import TUTORIAL, Trainer
from ensdiv_core.tables.task import Task
from pages.parts.common import workspace
from pages.parts.common.choices import Number, Several, Toggle
from pages.parts.common.panels import Panel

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
        help="The label is the truth. Each model has a column of labels, or one for each class's "
        "probability, named like forest_cat and forest_dog. For two classes, one probability will "
        "do. Nothing is trained.",
    )


def trainer() -> Trainer:
    return Trainer(_TUTORIAL.value, _seed().value)


def from_the_catalogue() -> list[CatalogueCandidate]:
    return [
        CatalogueCandidate.of(Classifier(key, {name: c.value for name, c in settings.items()}))
        for key, settings in _settings().items()
    ]


def has_search() -> bool:
    return searched.KEY in _chosen().value


def may_add_search() -> bool:
    return searched.KEY in _chosen().options and not has_search()


def add_search(run_id: str | None = None) -> None:
    """By default the search that was chosen before, or else the first on the same folds."""
    keys = list(dict.fromkeys([*_chosen().value, searched.KEY]))
    workspace.change({_prefix(): keys} | ({"table-search": run_id} if run_id else {}))


def _prefix() -> str:
    """The tutorial's classifiers and settings are kept apart from the user's own."""
    return "tutorial-classifiers" if _TUTORIAL.value else "classifiers"


def _chosen() -> Several:
    usual = TUTORIAL_SIX if _TUTORIAL.value else DEFAULT_CLASSIFIERS
    names = {key: classifier.name for key, classifier in CATALOGUE.items()}
    names |= {} if _TUTORIAL.value else {searched.KEY: searched.NAME}
    return Several(_prefix(), "Classifiers", list(usual), names)


def _seed() -> Number:
    return Number(f"{_prefix()}-seed", "Seed", TUTORIAL.seed if _TUTORIAL.value else 0, 0, MAX_SEED)


def _settings() -> dict[str, dict[str, Number]]:
    chosen = _chosen().value
    return {key: settings_of(Classifier(key), _prefix()) for key in CATALOGUE if key in chosen}


def settings_of(usual: Classifier, prefix: str) -> dict[str, Number]:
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


def panel() -> Panel:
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
        with panel().popover():
            _seed().draw()
            for key, settings in _settings().items():
                st.markdown(f"**{CATALOGUE[key].title}**")
                with st.container(horizontal=True):
                    for choice in settings.values():
                        choice.draw()
