"""`ensdiv search`"""

import time
from dataclasses import asdict
from typing import Annotated, Any

from typer import Exit, Option

from ensdiv_core.cli.options import File, Json, Label, LeaveOut
from ensdiv_core.cli.output import notify, print_json, progress_bar
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SCORES, SearchResult
from ensdiv_core.mcsbfs.settings import CHOICES, SHORT_BUDGET, base_recipe, settings_for
from ensdiv_core.models.catalogue import CATALOGUE
from ensdiv_core.runs import searches
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.task import make_task


def _one_of(setting: str) -> Any:
    return Option(help=f"One of: {', '.join(CHOICES[setting])}.")


def search(
    file: File,
    label: Label = None,
    preset: Annotated[str, _one_of("preset")] = "recommended",
    method: Annotated[str, _one_of("method")] = "pareto",
    aim: Annotated[str, _one_of("aim")] = "accuracy",
    dissimilarity: Annotated[str | None, _one_of("dissimilarity")] = None,
    members: Annotated[int, Option(help="An odd number.")] = 21,
    short: Annotated[
        bool, Option("--short", help="A short budget for the published preset.")
    ] = False,
    iterations: Annotated[int | None, Option(help="By default, the budget's.")] = None,
    ants: Annotated[int | None, Option(help="By default, the budget's.")] = None,
    base: Annotated[
        str | None, Option(help=f"Every member's classifier: {', '.join(CATALOGUE)}.")
    ] = None,
    folds: Annotated[int, Option(help="Held-out folds. 1 is a single 70/30 split.")] = 5,
    seed: int = 0,
    positive: Annotated[str | None, Option(help="The class for precision and recall.")] = None,
    leave_out: LeaveOut = None,
    as_json: Json = False,
) -> None:
    """Build a team with MCSBFS, and score it on held-out rows. Ctrl-C keeps finished members."""
    budget = SHORT_BUDGET if short and preset == "published" else {}
    settings = settings_for(
        preset,
        budget,
        method=method,
        aim=aim,
        dissimilarity=dissimilarity,
        n_members=members,
        n_iterations=iterations,
        n_ants=ants,
    )
    plan = Plan(settings, None if base is None else base_recipe(base, preset), folds, seed)
    task = make_task(read_table(file), label, positive, leave_out or ())
    notify([*task.notices, *explain.limits(task, plan)])
    store = Store()
    ended = _wait(store, searches.start(store, file.name, task, plan))
    run = ended.run
    if run.state != "done":
        notify([explain.ending(run.state, run.reason, run.n_steps)])
    if ended.result:
        (_print_as_json if as_json else _print_as_text)(run, ended.result)
    if run.state != "done":
        raise Exit(1)


def _wait(store: Store, run: Run) -> searches.Snapshot:
    now = None
    try:
        with progress_bar() as update:
            while (now := searches.look(store, run.id, now)).run.is_active:
                update(now.share, now.status)
                time.sleep(0.25)
    except KeyboardInterrupt:
        store.end(run, "stopped")
    return searches.look(store, run.id, now)


def _print_as_json(run: Run, result: SearchResult) -> None:
    task = result.task
    print_json(
        {
            "run": run.id,
            "state": run.state,
            "members": result.size,
            "subsets": result.subsets,
            "learners": result.members["Learner"].tolist(),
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
    for number, (learner, _, features) in result.members.iterrows():
        print(f"{number:3}  {learner}: {features}")
