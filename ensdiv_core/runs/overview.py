"""A run of any kind, in brief."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from ensdiv_core.runs.store import Run

_SETTINGS = ("plan", "design", "names", "neighbours", "n_members", "seed")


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
    label = {"label": run.request["task"]["label"]} if "task" in run.request else {}
    return _flat(label | {name: run.request[name] for name in _SETTINGS if name in run.request})


def _flat(nested: dict[str, Any]) -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in nested.items():
        if isinstance(value, dict):
            flat |= _flat(value)
        elif value is not None:
            shown = ", ".join(value) if isinstance(value, list) else str(value)
            flat["base" if name == "key" else name] = shown
    return flat


def side_by_side(runs: Sequence[Run]) -> pd.DataFrame:
    """One column a run, with what differs between them first."""
    table = (
        pd.DataFrame({run.id: overview(run) | settings(run) for run in runs}).drop("run").fillna("")
    )
    return table.iloc[(table.nunique(axis=1) == 1).argsort(kind="stable")]
