"""A run of any kind, in brief."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import pandas as pd

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.result_table import ResultTable, with_row_names
from ensdiv_core.runs.kinds import kind_of
from ensdiv_core.runs.store import KINDS, STATES, Run, with_full_stop
from ensdiv_core.tables.grid import unique_names

_MONTHS = (
    Message("Jan"),
    Message("Feb"),
    Message("Mar"),
    Message("Apr"),
    Message("May"),
    Message("Jun"),
    Message("Jul"),
    Message("Aug"),
    Message("Sep"),
    Message("Oct"),
    Message("Nov"),
    Message("Dec"),
)
_TITLES = {
    "run": Message("Run"),
    "name": Message("Name"),
    "kind": Message("Kind"),
    "state": Message("State"),
    "started": Message("Started"),
    "headline": Message("Headline"),
}


def overview(run: Run) -> dict[str, str]:
    """Give the run as JSON has it, with ids for its kind and state."""
    return {
        "run": run.id,
        "name": run.name,
        "kind": run.kind,
        "state": run.state,
        "started": f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
        "headline": run.headline,
    }


def in_words(run: Run) -> dict[str, str]:
    """Give the `overview` as users see it, with names for its kind and state."""
    return overview(run) | {"kind": KINDS[run.kind], "state": STATES[run.state]}


def settings(run: Run) -> dict[str, str]:
    return kind_of(run).settings(run)


def title(run: Run) -> str:
    return Message(
        "{name} ({kind} of {day} {month}, {time})",
        name=run.name,
        kind=KINDS[run.kind],
        **_day_and_time(run.created),
    )


def dated(name: str, when: float) -> str:
    return Message("{name} ({day} {month}, {time})", name=name, **_day_and_time(when))


def _day_and_time(when: float) -> dict[str, object]:
    moment = datetime.fromtimestamp(when)
    return {"day": moment.day, "month": _MONTHS[moment.month - 1], "time": f"{moment:%H:%M}"}


def titles(runs: Iterable[Run]) -> dict[str, str]:
    """Give the titles by id, in the order given.

    Of runs with the same title, the later ones get a number.
    """
    runs = list(runs)
    oldest_first = sorted(runs, key=lambda run: run.created)
    numbered = unique_names([str(title(run)) for run in oldest_first])
    by_id = {run.id: name for run, name in zip(oldest_first, numbered, strict=True)}
    return {run.id: by_id[run.id] for run in runs}


def outcome(run: Run) -> str:
    """Say what the run has found, and its state unless it is done."""
    headline = with_full_stop(run.headline)
    if run.state == "done":
        return headline
    if run.is_active:
        state = Message("It is queued.") if run.state == "queued" else Message("It is running.")
        return paragraph(state, headline)
    return paragraph(run.ending, headline)


def titles_apart(first: Run, second: Run) -> tuple[str, str]:
    """Give each run's name, with what tells it from the other: a setting, or else its start."""
    theirs = settings(second)
    ours = {
        name: value for name, value in settings(first).items() if theirs.get(name, value) != value
    }
    if not ours:
        names = titles([first, second])
        return names[first.id], names[second.id]
    setting = next(iter(ours))

    def with_setting(run: Run, value: str) -> str:
        return tr("{run}, {setting}: {value}", run=run.name, setting=setting, value=value)

    return with_setting(first, ours[setting]), with_setting(second, theirs[setting])


def side_by_side(runs: Sequence[Run]) -> pd.DataFrame:
    """Give a column for each run, with what differs between them first."""
    names = titles(runs)
    table = pd.DataFrame({names[run.id]: _column(run) for run in runs}).fillna("")
    return table.iloc[(table.nunique(axis=1) == 1).argsort(kind="stable")]


def _column(run: Run) -> dict[str, str]:
    """Give the run's overview and settings by title, in the user's language."""
    cells = {_TITLES[key]: value for key, value in in_words(run).items()}
    return {str(row): str(value) for row, value in [*cells.items(), *settings(run).items()]}


def settings_table(runs: Sequence[Run]) -> ResultTable:
    heading = (
        Message("The settings of the run") if len(runs) == 1 else Message("The runs side by side")
    )
    return ResultTable(heading, with_row_names(side_by_side(runs)))
