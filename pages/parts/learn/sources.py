"""The choice of rows for a lesson on trees: simulated, sonar, or the visitor's own table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.lessons import datasets
from ensdiv_core.lessons.datasets import Split
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.tables.task import Task
from pages.parts.common import table
from pages.parts.common.choices import Select

Result = TypeVar("Result")
SIMULATED = "simulated"


@dataclass(frozen=True)
class Source:
    id: str
    split: Split
    notices: tuple[str, ...] = ()

    @property
    def caption(self) -> Message:
        """Say which rows these are, and for real ones the accuracy that a team has to beat."""
        if self.split.is_simulated:
            return self.split.description
        return paragraph(self.split.description, datasets.baseline_sentence(self.split))

    def train(self, work: Callable[..., Result], *settings: Any) -> Result:
        """Give `work(split, *settings)`, which is worked out once for all visitors."""
        return _train(self.id, f"{work.__module__}.{work.__name__}", settings, work, self.split)


def choose(lesson: str) -> str:
    options = {SIMULATED: tr("Simulated"), "sonar": tr("Sonar"), "own": tr("My table")}
    return Select(f"lesson-{lesson}-data", tr("Data"), SIMULATED, options).draw_segments()


def load(choice: str) -> Source:
    if choice != "own":
        return Source(choice, datasets.simulated() if choice == SIMULATED else datasets.sonar())
    if not table.is_open():
        raise InputError("No table is open yet. Open one, and then come back to this lesson.")
    task = table.task()
    return Source(task.digest, _sample(task.digest, task), task.notices)


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=Message("Taking a sample of the table"))
def _sample(digest: str, _task: Task) -> Split:
    return datasets.sample_of(_task)


@st.cache_resource(max_entries=60, ttl="1h", show_spinner=Message("Training the trees"))
def _train(
    source: str, name: str, settings: tuple[Any, ...], _work: Callable[..., Any], _split: Split
) -> Any:
    return _work(_split, *settings)
