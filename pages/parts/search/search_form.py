"""The choices before a search starts, and how long it would take."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from ensdiv_core.learners.folds import MAX_SEED
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import BASES, LEARNERS
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.runs import queue
from ensdiv_core.search import estimate
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import BUDGET_PARAMETERS, PARAMETERS, Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.search import SearchSpec
from pages.parts.common import table
from pages.parts.common.choices import Number, Select
from pages.parts.common.panels import Panel
from pages.parts.common.time_limit import TimeLimit
from pages.parts.diversity import classifiers

PRESETS = {
    "recommended": Message("Recommended"),
    "short": Message("Published, short"),
    "published": Message("Published"),
}
# For each of those, the preset and whether it has its short budget.
_STARTING_POINTS = {
    "recommended": ("recommended", False),
    "short": ("published", True),
    "published": ("published", False),
}
TIMING = Message("Estimating the time. The first estimate takes longer.")
_ABOUT_AIMS = paragraph(
    explain("aim", "balanced_accuracy"),
    Message(
        "For a rare class, pick that or F1. If errors have costs, open Decide once the search has "
        "ended."
    ),
)

_METHOD = Select(
    "search-method",
    Message("Method"),
    SearchSpec.method,
    {"pareto": Message("Pareto"), "weighted": Message("Weighted")},
    help=Message(
        "Pareto keeps the best trade-offs between accuracy and dissimilarity. Weighted adds the "
        "two up. The MCSBFS study calls them Method 1 and Method 2."
    ),
)
_GOAL = Select(
    "search-goal",
    Message("Look for"),
    "accurate",
    {"accurate": Message("Most accurate"), "few": Message("Few columns")},
    help=Message(
        "With few columns, the whole team keeps to a budget, and its model asks only for those. "
        "To limit each member too, set the largest subset under More."
    ),
)
_BUDGET = Number(
    "search-max-features", Message("Most columns"), 10, 1, PARAMETERS["max_features"].high
)
_FOLDS = Select(
    "search-folds",
    Message("Held-out rows", "way"),
    SearchSpec.n_folds,
    {5: Message("5 folds"), 1: Message("One split, for speed")},
)
_TIME_LIMIT = TimeLimit.named(
    "search-time-limit",
    Message(
        "The search ends in this time with the members that it has, and says what it left out. On "
        "a large table, they are trained on fewer rows."
    ),
)
_ABOUT_MEMBERS = Message(
    "Leave it empty, and the search stops when more members no longer help. With few columns, or "
    "as published, it then builds 21. A number must be odd, so that votes do not tie."
)
_SEED = Number("search-seed", Message("Seed"), SearchSpec.seed, 0, MAX_SEED)


def preset(name: str) -> Select:
    return Select(
        name,
        Message("Preset"),
        SearchSpec.preset,
        PRESETS,
        help=Message(
            "Recommended picks a learner for each member, and does best on new rows. Published is "
            "the search of the original MCSBFS study, which is slow. Its short form is quicker."
        ),
    )


def parameter(parameter: str, default: float | None, name: str) -> Number:
    title, low, high, help_ = PARAMETERS[parameter]
    return Number(
        name, title, default, low, high, 2 if parameter == "n_members" else None, help=help_
    )


@dataclass(frozen=True)
class Parameters:
    """A choice for each parameter of a preset. Each page and preset keeps its own values."""

    page: str
    preset: str

    @property
    def prefix(self) -> str:
        return f"{self.page}-expert-{self.preset}"

    @property
    def usual(self) -> Settings:
        preset, is_short = _STARTING_POINTS[self.preset]
        return SearchSpec(preset, is_short).settings

    @property
    def choices(self) -> dict[str, Number | Select]:
        usual = self.usual
        dissimilarity = Select(
            f"{self.prefix}-dissimilarity",
            Message("Dissimilarity"),
            usual.dissimilarity,
            DISSIMILARITIES,
            help=Message("Sc compares rates of error. The others see which rows are missed."),
        )
        return {"dissimilarity": dissimilarity} | {
            name: parameter(name, getattr(usual, name), f"{self.prefix}-{name}")
            for name in PARAMETERS
            if name not in ("n_members", *BUDGET_PARAMETERS, *usual.behaviour.unused_parameters)
        }

    def draw(self) -> None:
        with st.container(horizontal=True, width=680):
            for choice in self.choices.values():
                choice.draw(200)

    def spec(self, **main: Any) -> SearchSpec:
        values = {name: choice.value for name, choice in self.choices.items()}
        return SearchSpec(self.usual.preset, parameters=values | main)


class SearchForm:
    """The main choices in a row, with the others folded away. Making one draws it."""

    def __init__(self) -> None:
        self.row = st.container(horizontal=True, vertical_alignment="bottom")
        with self.row:
            starting_point = preset("search-preset")
            self._parameters = Parameters("search", starting_point.value)
            members = parameter("n_members", SearchSpec.n_members, "search-members")
            members = replace(members, help=_ABOUT_MEMBERS)
            self._main = {
                "max_features": self._draw_budget(),
                "method": _METHOD.value,
                "n_members": members.draw(175),
                "aim": table.aim("search", AIMS, _ABOUT_AIMS).draw(180),
            }
            fields: list[Select | Number] = [_TIME_LIMIT, _METHOD, _FOLDS, _SEED, self._base]
            fields += self._base_settings.values()
            folded = [starting_point, *fields, *self._parameters.choices.values()]
            more = Panel.of(Message("More"), "search-settings", folded)
            with more.popover():
                starting_point.draw_segments()
                with st.container(horizontal=True, width=680):
                    for field in fields:
                        field.draw(200)
                self._parameters.draw()
        more.notice()

    def _draw_budget(self) -> int | None:
        if not self._parameters.usual.behaviour.has_log_odds:
            return None
        return _BUDGET.draw(130) if _GOAL.draw_segments() == "few" else None

    def spec(self) -> SearchSpec:
        values = {name: choice.value for name, choice in self._base_settings.items()}
        base = Classifier(self._base.value, values) if self._base.value else None
        spec = self._parameters.spec(**self._main)
        return replace(
            spec, base=base, n_folds=_FOLDS.value, seed=_SEED.value, time_limit=_TIME_LIMIT.seconds
        )

    @property
    def _base(self) -> Select:
        names = {key: LEARNERS[key].name for key in BASES}
        has_own_base = self._parameters.usual.behaviour.base is not None
        options = names if has_own_base else {"": Message("Chosen for each member")} | names
        return Select(
            f"{self._parameters.prefix}-base",
            Message("Members' classifier"),
            next(iter(options)),
            options,
            help=Message("Most of these are scored through scikit-learn, which is far slower."),
        )

    @property
    def _base_settings(self) -> dict[str, Number]:
        if not self._base.value:
            return {}
        usual = self._parameters.usual.behaviour.base_classifier(self._base.value)
        return classifiers.settings_of(usual, self._parameters.prefix)


def time_needed(task: Task, design: SearchDesign, time_limit: float | None) -> None:
    with st.spinner(str(TIMING)):
        pace = _pace(task.digest, repr(estimate.to_time(design)), task, design)
    if pace:
        seconds = estimate.estimate_seconds(pace, task.X.shape[1], design, queue.cores_per_run())
        seconds = min(seconds, time_limit or seconds)
        st.caption(
            tr("Takes about {duration}", duration=wording.duration(seconds)), width="content"
        )


@st.cache_resource(max_entries=64, show_spinner=False)
def _pace(digest: str, timed: str, _task: Task, _design: SearchDesign) -> estimate.Pace | None:
    try:
        return estimate.measure_pace(_task, estimate.to_time(_design))
    except ValueError:  # A classifier that cannot be trained gives its reason when it is run.
        return None
