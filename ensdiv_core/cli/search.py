"""`ensdiv search`"""

import time
from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from ensdiv_core.cli.options import File, Json, Label, LeaveOut
from ensdiv_core.cli.output import notify, print_json, progress_bar
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SCORES, SearchResult
from ensdiv_core.mcsbfs.settings import METHODS, PRESETS, SHORT_BUDGET, base_recipe, settings_for
from ensdiv_core.models.catalogue import CATALOGUE
from ensdiv_core.runs import searches
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.task import make_task


def search(
    file: File,
    label: Label = None,
    preset: Annotated[str, Option(help=" or ".join(PRESETS))] = "published",
    method: Annotated[str, Option(help=" or ".join(METHODS))] = "pareto",
    members: Annotated[int, Option(help="An odd number.")] = 21,
    short: Annotated[bool, Option("--short", help="Use the app's short budget.")] = False,
    iterations: Annotated[int | None, Option(help="By default, the budget's.")] = None,
    ants: Annotated[int | None, Option(help="By default, the budget's.")] = None,
    base: Annotated[str, Option(help=f"The members' classifier: {', '.join(CATALOGUE)}.")] = "svm",
    folds: Annotated[int, Option(help="Held-out folds. 1 is a single 70/30 split.")] = 5,
    seed: int = 0,
    positive: Annotated[str | None, Option(help="The class for precision and recall.")] = None,
    leave_out: LeaveOut = None,
    as_json: Json = False,
) -> None:
    """Build a team with MCSBFS, and score it on held-out rows. Ctrl-C keeps finished members."""
    changes = {"method": method, "n_members": members, "n_iterations": iterations, "n_ants": ants}
    given = {name: value for name, value in changes.items() if value is not None}
    settings = settings_for(preset, **(SHORT_BUDGET if short else {}) | given)
    plan = Plan(settings, base_recipe(base), folds, seed)
    task = make_task(read_table(file), label, positive, leave_out or ())
    notify([*task.notices, *explain.limits(task, plan)])
    store = Store()
    run = _wait(store, searches.start(store, file.name, task, plan), len(task.features))
    if run.state != "done":
        notify([explain.ending(run.state, run.reason, run.n_steps)])
    if result := searches.load_result(store, run):
        (_print_as_json if as_json else _print_as_text)(run, result)
    if run.state != "done":
        raise Exit(1)


def _wait(store: Store, run: Run, n_features: int) -> Run:
    try:
        with progress_bar() as update:
            while (run := store.run(run.id)).is_active:
                progress = searches.progress(store, run, n_features)
                update(progress.share, progress.text)
                time.sleep(0.25)
    except KeyboardInterrupt:
        store.end(run, "stopped")
    return store.run(run.id)


def _print_as_json(run: Run, result: SearchResult) -> None:
    task = result.task
    print_json(
        {
            "run": run.id,
            "state": run.state,
            "members": result.size,
            "subsets": result.subsets,
            "positive": task.positive_class,
            "held_out": asdict(result.held_out),
            "search_accuracy": result.own_accuracy,
            "by_member_count": result.curve.reset_index().to_dict("records"),
            "levels_off_at": result.plateau,
            "between_members": result.mean_similarities["held_out"].to_dict(),
        }
    )


def _print_as_text(run: Run, result: SearchResult) -> None:
    print(explain.headline(result), explain.own_score(result), sep="\n")
    print(f"\nHeld-out scores by member count. {explain.scope_of_rates(result.task)}")
    print(result.curve[list(SCORES)].round(3).to_string(), explain.plateau(result), sep="\n")
    print(f"\nSubsets of run {run.id}, found on all rows:")
    for number, subset in enumerate(result.subsets, start=1):
        print(f"{number:3}  {', '.join(subset)}")
