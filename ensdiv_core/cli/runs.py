"""`ensdiv runs`"""

from typing import Annotated

import pandas as pd
from typer import Argument, Option

from ensdiv_core.cli import compare, match_output, search
from ensdiv_core.cli.goals import GoalFlags
from ensdiv_core.cli.options import Json, Latex, Output, Report, Save
from ensdiv_core.cli.output import notify, print_json, write_file
from ensdiv_core.cli.waiting import follow
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.files.commands import command
from ensdiv_core.runs import housekeeping, models, queue
from ensdiv_core.runs.kinds import has_model, is_listed, searches
from ensdiv_core.runs.overview import in_words, overview, side_by_side
from ensdiv_core.runs.store import KINDS, STATES, Run, Store

Id = Annotated[str, Argument(help=Message("The id of a run, as `ensdiv runs list` shows it."))]

_HEADINGS = {
    "run": Message("run"),
    "name": Message("name"),
    "kind": Message("kind"),
    "state": Message("state"),
    "started": Message("started"),
    "headline": Message("headline"),
}
_FILES_OF_KINDS = {
    "search": ("save", "report"),
    "comparison": ("report", "output", "latex"),
    "matching": ("output", "matches"),
    "refit": ("save",),
    "upload": ("save",),
}
"""What `show` can write for each kind of run. The other kinds have no files."""


def list_runs(
    everything: Annotated[
        bool, Option("--all", help=Message("Also list the runs that ensdiv started by itself."))
    ] = False,
    as_json: Json = False,
) -> None:
    runs = [run for run in Store().runs() if everything or is_listed(run)]
    if as_json:
        print_json([overview(run) for run in runs])
    elif runs:
        print(pd.DataFrame(map(_as_row, runs)).to_string(index=False))
    else:
        print(tr("There are no runs yet."))


def _as_row(run: Run) -> dict[str, str]:
    cells = in_words(run)
    return {str(heading): str(cells[key]) for key, heading in _HEADINGS.items()}


def _state_of(run: Run) -> Message:
    return Message("The run is {state}.", state=STATES[run.state])


def show(
    run: Id,
    match_flags: match_output.MatchFlags,
    goal_flags: GoalFlags,
    save: Save = None,
    report: Report = None,
    output: Output = None,
    latex: Latex = None,
    as_json: Json = False,
) -> None:
    store = Store()
    stored = store.run(run)
    if stored.state != "done":
        notify([paragraph(_state_of(stored), stored.reason)])
    targets = {
        "save": save,
        "report": report,
        "output": output,
        "matches": match_flags.any_file,
        "latex": latex,
    }
    for file, path in targets.items():
        if path and file not in _FILES_OF_KINDS.get(stored.kind, ()):
            raise InputError(
                "A {kind} has nothing to write to {path}. See --help.",
                kind=KINDS[stored.kind],
                path=path,
            )
    if goal_flags.is_given and stored.kind != "search":
        raise InputError("Only a search takes costs or another goal here. Leave them out.")
    if stored.kind == "search":
        search.present(store, stored, as_json, save, report, goal_flags)
    elif stored.kind == "comparison":
        compare.present(store, stored, as_json, output, report, latex)
    elif stored.kind == "matching":
        match_output.show(store, stored, as_json, match_flags, output)
    else:
        _present_automatic(store, stored, as_json, save)


def _present_automatic(store: Store, run: Run, as_json: bool, save: Save) -> None:
    if as_json:
        print_json(overview(run))
    else:
        print(side_by_side([run]).to_string(header=False))
    if save and has_model(run):
        model = models.StoredModel.of(store, run).on_terms(models.last_terms(run))
        write_file(save, model.to_bytes())


def _follow(store: Store, run: Run, as_json: bool) -> None:
    def present(ended: Run) -> None:
        show(ended.id, match_output.MatchFlags(), GoalFlags(), as_json=as_json)

    follow(store, run, present)
    explain = command("runs", ["show", run.id], {"help": True})
    notify([Message("To see how to write its files, run: {command}", command=explain)])


def stop(run: Id) -> None:
    store = Store()
    if (stored := store.run(run)).is_active:
        store.end(stored, "stopped")
    notify([_state_of(store.run(run))])


def resume(
    run: Id,
    members: Annotated[
        int | None, Option(help=Message("Extend a search to this many members."))
    ] = None,
    as_json: Json = False,
) -> None:
    store = Store()
    stored = store.run(run)
    if members is not None:
        stored = searches.extend(store, stored, members)
    elif stored.state != "done":
        stored = queue.resume(store, stored)
    _follow(store, stored, as_json)


def repeat(run: Id, as_json: Json = False) -> None:
    store = Store()
    _follow(store, queue.repeat(store, store.run(run)), as_json)


def rename(run: Id, name: Annotated[str, Argument(help=Message("The new name."))]) -> None:
    store = Store()
    store.rename(store.run(run), name)


def delete(run: Id) -> None:
    store = Store()
    housekeeping.delete(store, store.run(run))
