"""`ensdiv search`"""

from dataclasses import asdict, dataclass
from typing import Annotated

from typer import Option

from ensdiv_core.cli.classifiers import changed, parse_changes
from ensdiv_core.cli.options import Choices, File, Json, Reading, Report, Save, one_of
from ensdiv_core.cli.output import notify, print_json, write_from_run
from ensdiv_core.cli.waiting import follow
from ensdiv_core.errors import InputError
from ensdiv_core.export.commands import reading_flags, search_command
from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.reports import search_report
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.settings import (
    CHOICES,
    PARAMETERS,
    SHORT_BUDGET,
    Settings,
    base_recipe,
    settings_for,
)
from ensdiv_core.models.catalogue import CATALOGUE
from ensdiv_core.runs import queue, searches
from ensdiv_core.runs.store import Run, Store


@dataclass(frozen=True)
class Colony:
    """The flags that set up MCSBFS."""

    preset: Annotated[str, one_of(CHOICES["preset"])] = "recommended"
    members: Annotated[int, Option(help="An odd number.")] = 21
    aim: Annotated[str, one_of(CHOICES["aim"])] = "accuracy"
    dissimilarity: Annotated[str | None, one_of(CHOICES["dissimilarity"])] = None
    short: Annotated[bool, Option("--short", help="A short budget for the published preset.")] = (
        False
    )
    changes: Annotated[
        list[str] | None, Option("--set", help="A parameter, such as n_ants=10. May be repeated.")
    ] = None

    def settings(self, changes: dict[str, float | None], method: str = "pareto") -> Settings:
        if unknown := set(changes) - set(PARAMETERS):
            raise InputError(
                f"There is no parameter “{min(unknown)}”. Use {', '.join(PARAMETERS)}."
            )
        budget = SHORT_BUDGET if self.short and self.preset == "published" else {}
        chosen = {"n_members": self.members, "aim": self.aim, "dissimilarity": self.dissimilarity}
        return settings_for(self.preset, budget, method=method, **{**chosen, **changes})


def search(
    file: File,
    choices: Choices,
    colony: Colony,
    reading: Reading,
    method: Annotated[str, one_of(CHOICES["method"])] = "pareto",
    base: Annotated[str | None, one_of(list(CATALOGUE))] = None,
    folds: Annotated[int, Option(help="Held-out folds. 1 is a single 70/30 split.")] = 5,
    seed: int = 0,
    save: Save = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Build a team with MCSBFS, and score it on held-out rows. Ctrl-C keeps finished members."""
    changes = parse_changes(colony.changes)
    recipe = None if base is None else changed(base_recipe(base, colony.preset), changes)
    plan = Plan(colony.settings(changes, method), recipe, folds, seed)
    table = reading.read(file)
    task = choices.task(table)
    notify(explain.limits(task, plan))
    flags = asdict(choices) | reading_flags(reading.options())
    source = searches.Source(file.name, table.layout, flags)
    store = Store()
    run = queue.submit(store, searches.order(source, task, plan))
    follow(store, run, lambda run: present(store, run, as_json, save, report))


def present(
    store: Store, run: Run, as_json: bool, save: Save = None, report: Report = None
) -> None:
    found = searches.look(store, run.id)
    result, source = found.result, found.source
    notify(explain.earlier_method(found.plan.settings))
    if as_json:
        print_json({"run": run.id, "state": run.state} | (_as_json(result) if result else {}))
    elif result:
        _print_as_text(result)
    if result and save:
        model = SavedModel.of_search(result, source.layout)
        write_from_run(run.id, "save", save, model.to_bytes())
    if result and report:
        command = search_command(source.file, source.flags, result)
        page = search_report(source.file, result, command).to_html()
        write_from_run(run.id, "report", report, page)


def _as_json(result: SearchResult) -> dict[str, object]:
    return {
        "members": result.size,
        "subsets": result.subsets,
        "learners": result.members["Learner"].tolist(),
        "positive": result.task.positive_class,
        "aim": result.aim,
        "held_out": asdict(result.held_out),
        "search_accuracy": result.own_accuracy,
        "by_member_count": result.curve.reset_index().to_dict("records"),
        "levels_off_at": result.plateau,
        "between_members": result.mean_similarities["held_out"].to_dict(),
    }


def _print_as_text(result: SearchResult) -> None:
    print(explain.headline(result), explain.own_score(result), sep="\n")
    print(f"\nHeld-out scores by member count. {result.task.scope_of_rates}")
    print(
        result.curve[list(result.curve_scores)].round(3).to_string(),
        explain.plateau(result),
        sep="\n",
    )
    print("\nThe members, found on all rows:")
    for number, (learner, size, features) in result.members.iterrows():
        print(f"{number:3}  {learner} on {size}: {features[:200]}{'…' * (len(features) > 200)}")
