"""A run of any kind, in brief."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import pandas as pd

from ensdiv_core.present.result_table import ResultTable, with_row_names
from ensdiv_core.runs.kinds import kind_of
from ensdiv_core.runs.store import Run
from ensdiv_core.tables.grid import unique_names


def overview(run: Run) -> dict[str, str]:
    return {
        "run": run.id,
        "name": run.name,
        "kind": run.kind,
        "state": run.state,
        "started": f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
        "headline": run.headline,
    }


def settings(run: Run) -> dict[str, str]:
    return kind_of(run).settings(run)


def title(run: Run) -> str:
    started = datetime.fromtimestamp(run.created)
    return f"{run.name} ({run.kind} of {started.day} {started:%b, %H:%M})"


def titles(runs: Iterable[Run]) -> dict[str, str]:
    """By id, in the order given. Of runs with the same title, the later ones get a number."""
    runs = list(runs)
    oldest_first = sorted(runs, key=lambda run: run.created)
    numbered = unique_names([title(run) for run in oldest_first])
    by_id = {run.id: name for run, name in zip(oldest_first, numbered, strict=True)}
    return {run.id: by_id[run.id] for run in runs}


def outcome(run: Run) -> str:
    """What it has found, and its state unless it is done."""
    found = f"{run.headline.rstrip('.')}." if run.headline else ""
    if run.state == "done":
        return found
    state = f"It is {run.state}." if run.is_active else run.ending
    return f"{state} {found}".strip()


def titles_apart(first: Run, second: Run) -> tuple[str, str]:
    """Each run's name, with what tells it from the other: a setting, or else its start."""
    theirs = settings(second)
    ours = {
        name: value for name, value in settings(first).items() if theirs.get(name, value) != value
    }
    if not ours:
        names = titles([first, second])
        return names[first.id], names[second.id]
    name = next(iter(ours))
    return f"{first.name}, {name}: {ours[name]}", f"{second.name}, {name}: {theirs[name]}"


def side_by_side(runs: Sequence[Run]) -> pd.DataFrame:
    """One column a run, with what differs between them first."""
    names = titles(runs)
    columns = {
        names[run.id]: {key.capitalize(): value for key, value in overview(run).items()}
        | settings(run)
        for run in runs
    }
    table = pd.DataFrame(columns).fillna("")
    return table.iloc[(table.nunique(axis=1) == 1).argsort(kind="stable")]


def settings_table(runs: Sequence[Run]) -> ResultTable:
    heading = "The settings of the run" if len(runs) == 1 else "The runs side by side"
    return ResultTable(heading, with_row_names(side_by_side(runs)))
