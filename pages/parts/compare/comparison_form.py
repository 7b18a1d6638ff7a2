"""The choices before a comparison starts, and how long it would take."""

import streamlit as st

from ensdiv_core.compare.design import (
    DEFAULTS,
    MAX_REPEATS,
    MAX_SEEDS,
    PROTOCOL_CHOICES,
    ComparisonDesign,
)
from ensdiv_core.compare.keys import MCSBFS, METHODS
from ensdiv_core.compare.sweep import Sweep, as_written, parameters_in_use, suggested_values
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import MAX_SEED
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search.sentences import duration
from ensdiv_core.runs import hosting, queue
from ensdiv_core.search.settings import PARAMETERS, Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows import comparison_time
from pages.parts.common import table
from pages.parts.common.choices import Number, Select, Several, Text, Toggle
from pages.parts.common.panels import Panel
from pages.parts.compare import further_tables
from pages.parts.search import search_form

_EXPERIMENT = Select(
    "compare-experiment",
    Message("Experiment"),
    "methods",
    {"methods": Message("Compare methods"), "sweep": Message("Sweep a parameter")},
    help=Message(
        "A sweep runs the search with several values of one parameter, on the same folds. Other "
        "methods that you add to it are drawn as level lines."
    ),
)
_ABOUT_METHODS = Message(
    "Every classifier has its default settings. The default team is the one that the Team page "
    "starts with, and the best team is that of “Find the best team”. Both are chosen afresh "
    "inside each training part. For balanced accuracy or F1, every method moves its cut-off."
)
_METHODS = Several(
    "compare-methods", Message("Methods"), list(DEFAULTS.methods), METHODS, help=_ABOUT_METHODS
)
_SWEEP_METHODS = Several(
    "compare-sweep-methods",
    Message("Methods"),
    list(ComparisonDesign.default_methods(is_sweep=True)),
    METHODS,
    help=_ABOUT_METHODS,
)
_PRESET = search_form.preset("compare-preset")
_PROTOCOL = Select(
    "compare-protocol",
    Message("Protocol"),
    DEFAULTS.protocol_choice,
    {"held-out": Message("Held out"), "optimistic": Message("Optimistic"), "both": Message("Both")},
    help=paragraph(
        explain("held_out_rows"),
        Message(
            "The optimistic protocol chooses features on the test fold, as the MCSBFS study seems "
            "to have done. Pick both to see how much that adds."
        ),
    ),
)
_REPEATS = Number(
    "compare-repeats",
    Message("Repeats"),
    DEFAULTS.repeats,
    1,
    MAX_REPEATS,
    help=Message(
        "How often the rows are dealt into five folds. More repeats give a steadier mean."
    ),
)
_SEEDS = Number(
    "compare-seeds",
    Message("Seeds"),
    DEFAULTS.n_seeds,
    1,
    MAX_SEEDS,
    help=Message(
        "How often each method is fitted on each fold, each time with another seed. Two or more "
        "show how much of a difference is the method's own chance."
    ),
)
_MEMBERS = search_form.parameter("n_members", DEFAULTS.settings.max_members, "compare-members")
_SEED = Number("compare-seed", Message("First seed"), DEFAULTS.seed, 0, MAX_SEED)
_SENSITIVITY = Toggle(
    "compare-41",
    Message("Go on to 41 members"),
    DEFAULTS.sensitivity,
    help=Message("The study's sensitivity figure. It about doubles the time of MCSBFS."),
)
_SCHEDULER = Text("compare-scheduler", Message("Dask scheduler"), "")


class ComparisonForm:
    """Draws the methods and the main choices, with the others folded away."""

    def __init__(self) -> None:
        with st.container(horizontal=True):
            self.is_sweep = _EXPERIMENT.draw_segments() == "sweep"
            self._methods = _SWEEP_METHODS if self.is_sweep else _METHODS
            for_sweep = st.container(horizontal=True, width="content")
            self._methods.draw(placeholder=tr("Pick one method or more"), select_all=False)
        self.row = st.container(horizontal=True, vertical_alignment="bottom")
        self._aim = table.aim("compare", AIMS)
        with self.row:
            self._parameters = search_form.Parameters("compare", _PRESET.value)
            _REPEATS.draw(90)
            _SEEDS.draw(90)
            fields = [_PRESET, _PROTOCOL, _MEMBERS, _SEED, _SENSITIVITY, self._aim, _SCHEDULER]
            more = Panel.of(
                Message("More"), "compare-settings", [*fields, *self._parameters.choices.values()]
            )
            with more.popover():
                self._draw_more()
            further_tables.draw()
        if self.is_sweep:
            with for_sweep:
                self._swept.draw(250)
                self._values.draw(200, tr("Such as 1, 2, 4"))
        more.notice()

    def _draw_more(self) -> None:
        with st.container(horizontal=True, width=680):
            _PRESET.draw_segments()
            _PROTOCOL.draw_segments()
        with st.container(horizontal=True, width=680, vertical_alignment="bottom"):
            _MEMBERS.draw()
            _SEED.draw()
            _SENSITIVITY.draw()
        self._aim.draw(200)
        self._parameters.draw()
        if not hosting.limits():
            _SCHEDULER.draw(414, tr("Empty uses this machine"))

    @property
    def _swept(self) -> Select:
        in_use = parameters_in_use(self._parameters.usual, self._methods.value)
        titles = {name: PARAMETERS[name].title for name in in_use}
        return Select("compare-sweep-parameter", Message("Parameter"), in_use[0], titles)

    @property
    def _values(self) -> Text:
        name = self._swept.value
        usual = ", ".join(map(as_written, suggested_values(name, self._parameters.usual)))
        about = paragraph(
            PARAMETERS[name].help,
            Message("Write numbers with a decimal point, and commas between."),
        )
        return Text(f"compare-sweep-values-{name}", Message("Values"), usual, help=about)

    def design(self) -> ComparisonDesign:
        if not self._methods.value:
            raise InputError("Pick one method or more.")
        if self.is_sweep and not MCSBFS.keys() & self._methods.value:
            raise InputError("A sweep changes the search, so add MCSBFS to the methods.")
        return ComparisonDesign(
            methods=tuple(key for key in METHODS if key in self._methods.value),
            settings=self._parameters.spec(n_members=_MEMBERS.value, aim=self._aim.value).settings,
            protocols=PROTOCOL_CHOICES[_PROTOCOL.value],
            repeats=_REPEATS.value,
            seed=_SEED.value,
            sensitivity=_SENSITIVITY.value,
            sweep=Sweep.parse(self._swept.value, self._values.value) if self.is_sweep else None,
            n_seeds=_SEEDS.value,
        )

    @property
    def scheduler(self) -> str | None:
        return None if hosting.limits() else _SCHEDULER.value.strip() or None


def time_needed(tasks: dict[str, Task], design: ComparisonDesign) -> None:
    with st.spinner(str(search_form.TIMING)):
        digests = [task.digest for task in tasks.values()]
        seconds = _total_seconds(digests, repr(design), tasks, design)
    st.caption(tr("Takes about {duration}", duration=duration(seconds)), width="content")


@st.cache_data(max_entries=100, show_spinner=False)
def _total_seconds(
    digests: list[str], key: str, _tasks: dict[str, Task], _design: ComparisonDesign
) -> float:
    def time_unit(task: Task, method: str, settings: Settings) -> float:
        return _unit_seconds(task.digest, method, repr(settings), task, settings)

    return comparison_time.total_seconds(_tasks.values(), _design, queue.cores_per_run(), time_unit)


@st.cache_data(max_entries=1000, show_spinner=False)
def _unit_seconds(digest: str, method: str, key: str, _task: Task, _settings: Settings) -> float:
    return comparison_time.unit_seconds(_task, method, _settings)
