"""Which candidates the visitor has chosen, and their settings."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import streamlit as st

from ensdiv_core.candidates.keys import SEARCH_KEY, TITLES
from ensdiv_core.learners.folds import MAX_SEED
from ensdiv_core.learners.rebalancing import REBALANCINGS
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.runs import hosting
from ensdiv_core.workflows.candidates import BEST_TEAM, CandidateSpec, views_of
from pages.parts.common import table, workspace
from pages.parts.common.choices import Number, Select, Several, Text, Toggle
from pages.parts.common.panels import Panel
from pages.parts.common.time_limit import TimeLimit

_TUTORIAL = Toggle("tutorial", Message("Tutorial's recipe"), False)
_ABOUT_THE_TUTORIAL = Message(
    "The tutorial is the blog post “Computing the diversity between classifiers” "
    "(计算分类器之间的差异性, 2024). The recipe has six classifiers, one 70/30 split, no scaling "
    "and seed 1. Your own settings come back when you switch it off."
)
STRONG_SET = Toggle(
    "table-strong",
    Message("Strong set"),
    False,
    help=paragraph(
        explain("strong_set"),
        Message(
            "“Find the best team” uses them. Your own classifiers come back when you switch this "
            "off."
        ),
    ),
)
STRONG_PREFIX = "table-strong-"
TIME_LIMIT = TimeLimit.named(
    "team-time-limit",
    Message(
        "This is for “Find the best team” and for Tune. To end in time, it tunes less, or leaves "
        "out classifiers, rows or folds, and says which."
    ),
)
_TUNE = Toggle(
    "table-tune",
    Message("Tune"),
    False,
    help=Message(
        "This searches for each classifier's settings, within the training rows of each fold. It "
        "takes many times as long. A setting that you change below is kept."
    ),
)
_RARE_CLASSES = Select(
    "table-rare-classes",
    Message("Rare classes"),
    "",
    {"": Message("As they are"), **REBALANCINGS},
    help=Message(
        "This changes only the training rows of each fold, and not for the strong set. The "
        "probabilities are calibrated afterwards. So to catch more of the rare rows, also pick the "
        "aim F1 or balanced accuracy on Team, or set a goal under Decide."
    ),
)
_SCHEDULER = Text("training-scheduler", Message("Dask scheduler"), "")


def spec() -> CandidateSpec:
    return _spec_of(_chosen().value)


def before_the_strong_set() -> CandidateSpec:
    """Give the visitor's own classifiers, which stand in until two of the strong set are ready."""
    return _spec_of(_own().value if STRONG_SET.value else [])


def _spec_of(keys: Sequence[str]) -> CandidateSpec:
    settings = {
        key: {name: choice.value for name, choice in choices.items()}
        for key, choices in _settings(keys).items()
    }
    plain = CandidateSpec(keys, settings, _is_tutorial(), _seed().value)
    if not _can_be_tuned(keys):
        return plain
    return replace(plain, tune=_TUNE.value, rebalancing=_RARE_CLASSES.value or None)


def _can_be_tuned(keys: Collection[str]) -> bool:
    return not _is_tutorial() and any(key in CLASSIFIERS for key in keys)


def scheduler() -> str | None:
    return None if hosting.limits() else _SCHEDULER.value.strip() or None


def time_limit() -> int | None:
    return TIME_LIMIT.seconds if STRONG_SET.value or spec().tune else None


def may_add_search() -> bool:
    return SEARCH_KEY in _chosen().options and not spec().has_search


def has_search(run_id: str) -> bool:
    return spec().has_search and workspace.get("table-search") == run_id


def add_search(run_id: str | None = None) -> None:
    """Add a search: by default the one chosen before, or else the first on the same folds."""
    keys = list(dict.fromkeys([*_chosen().value, SEARCH_KEY]))
    workspace.change({_chosen().name: keys} | ({"table-search": run_id} if run_id else {}))


def _is_tutorial() -> bool:
    return _TUTORIAL.value and not STRONG_SET.value


def _prefix() -> str:
    """Give the start of the choices' names, which keeps the tutorial's apart from the user's."""
    return "tutorial-classifiers" if _is_tutorial() else "classifiers"


def _chosen() -> Several:
    if _is_tutorial():
        return _several(_prefix(), CandidateSpec(tutorial=True).keys, CLASSIFIERS)
    if STRONG_SET.value:
        usual = BEST_TEAM.for_task(table.task()).keys
        return _several(f"{STRONG_PREFIX}classifiers", usual, (*usual, *CLASSIFIERS, SEARCH_KEY))
    return _own()


def _own() -> Several:
    task = table.task()
    on_offer = (*views_of(task), *CLASSIFIERS, SEARCH_KEY)
    return _several("classifiers", CandidateSpec().for_task(task).keys, on_offer)


def _several(name: str, usual: list[str], on_offer: Sequence[str]) -> Several:
    return Several(name, Message("Classifiers"), usual, {key: TITLES[key] for key in on_offer})


def _seed() -> Number:
    usual = CandidateSpec(tutorial=_is_tutorial()).trainer.seed
    return Number(f"{_prefix()}-seed", Message("Seed"), usual, 0, MAX_SEED)


def _settings(keys: Collection[str]) -> dict[str, dict[str, Number]]:
    return {key: settings_of(Classifier(key), _prefix()) for key in CLASSIFIERS if key in keys}


def settings_of(usual: Classifier, prefix: str) -> dict[str, Number]:
    """Make a choice for each of a classifier's settings, with those of `usual` as the defaults."""
    return {
        setting.name: Number(
            f"{prefix}-{usual.key}-{setting.name}",
            setting.title,
            usual.values[setting.name],
            setting.low,
            setting.high,
            help=setting.help,
        )
        for setting in LEARNERS[usual.key].settings
    }


def panel() -> Panel:
    titled = [
        (
            Message("{classifier}, {setting}", classifier=LEARNERS[key].name, setting=choice.label),
            choice,
        )
        for key, settings in _settings(_chosen().value).items()
        for choice in settings.values()
    ]
    tutorial = [] if STRONG_SET.value else [(_TUTORIAL.label, _TUTORIAL)]
    training = [(choice.label, choice) for choice in (_TUNE, _RARE_CLASSES)]
    training = training if _can_be_tuned(_chosen().value) else []
    return Panel(
        Message("Settings"),
        "classifier-settings",
        [*tutorial, *training, (Message("Seed"), _seed()), *titled, (_SCHEDULER.label, _SCHEDULER)],
    )


def choose() -> None:
    """Draw the list of classifiers, with their settings folded away."""
    if table.are_predictions().value:
        table.are_predictions().draw()
        return
    chosen, others = st.columns([7, 2], vertical_alignment="center")
    with chosen:
        _chosen().draw(select_all=False, label_visibility="collapsed")
    with others, st.container(horizontal=True, vertical_alignment="center"):
        STRONG_SET.draw()
        with panel().popover():
            if _can_be_tuned(_chosen().value):
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    if _TUNE.draw():
                        TIME_LIMIT.draw(200)
                _RARE_CLASSES.draw(200)
            if not STRONG_SET.value:
                _TUTORIAL.draw()
                st.caption(str(_ABOUT_THE_TUTORIAL), width=420)
            _seed().draw()
            for key, settings in _settings(_chosen().value).items():
                if not settings:
                    continue
                st.markdown(f"**{LEARNERS[key].title}**")
                with st.container(horizontal=True):
                    for choice in settings.values():
                        choice.draw()
            if not hosting.limits():
                _SCHEDULER.draw(414, tr("Empty uses this machine"))
