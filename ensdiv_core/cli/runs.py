"""`ensdiv runs`"""

from typing import Annotated

import pandas as pd
from typer import Argument, Option, Typer

from ensdiv_core.cli import compare, match, search
from ensdiv_core.cli.options import Json, Report, Save
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.cli.waiting import follow
from ensdiv_core.errors import InputError
from ensdiv_core.runs import housekeeping, queue, searches
from ensdiv_core.runs.overview import overview
from ensdiv_core.runs.store import Run, Store

Id = Annotated[str, Argument(help="As `ensdiv runs list` gives it.")]

runs = Typer(help="Earlier and running work.", no_args_is_help=True, rich_markup_mode=None)


@runs.command("list")
def list_runs(as_json: Json = False) -> None:
    """Every run, newest first."""
    rows = [overview(run) for run in Store().runs()]
    if as_json:
        print_json(rows)
    else:
        print(pd.DataFrame(rows).to_string(index=False) if rows else "There are no runs yet.")


@runs.command()
def show(run: Id, save: Save = None, report: Report = None, as_json: Json = False) -> None:
    """What a run has found, as the command that started it prints it."""
    store = Store()
    found = store.run(run)
    if found.state != "done":
        notify([queue.status(store, found) if found.is_active else found.ending])
    _present(store, found, as_json, save, report)


def _present(
    store: Store, run: Run, as_json: bool, save: Save = None, report: Report = None
) -> None:
    if (save and run.kind != "search") or (report and run.kind == "matching"):
        raise InputError(f"A {run.kind} has no {'model' if save else 'report'} to write.")
    if run.kind == "search":
        search.present(store, run, as_json, save, report)
    elif run.kind == "comparison":
        compare.present(store, run, as_json, report=report)
    else:
        match.present(store, run, as_json)


@runs.command()
def stop(run: Id) -> None:
    """Stop a run. What it has finished is kept."""
    store = Store()
    if (found := store.run(run)).is_active:
        store.end(found, "stopped")
    notify([f"The run is {store.run(run).state}."])


@runs.command()
def resume(
    run: Id,
    members: Annotated[int | None, Option(help="Extend a search to this many.")] = None,
    as_json: Json = False,
) -> None:
    """Go on from what a run has finished, and wait for its end."""
    store = Store()
    found = store.run(run)
    if members is not None:
        found = searches.extend(store, found, members)
    elif found.state != "done":
        found = queue.resume(store, found)
    follow(store, found, lambda ended: _present(store, ended, as_json))


@runs.command()
def repeat(run: Id, as_json: Json = False) -> None:
    """Do the same work again, as a new run."""
    store = Store()
    follow(
        store, queue.repeat(store, store.run(run)), lambda ended: _present(store, ended, as_json)
    )


@runs.command()
def rename(run: Id, name: str) -> None:
    """Give a run another name."""
    store = Store()
    store.rename(store.run(run), name)


@runs.command()
def delete(run: Id) -> None:
    """Stop a run, and remove it with its files."""
    store = Store()
    housekeeping.delete(store, store.run(run))
