"""`ensdiv compare`"""

from pathlib import Path
from typing import Annotated

from joblib import cpu_count
from typer import Argument, Option

from ensdiv_core.cli.classifiers import parse_changes
from ensdiv_core.cli.options import Choices, Json, Output, Reading, Report, one_of
from ensdiv_core.cli.output import notify, print_json, this_command, write_from_run
from ensdiv_core.cli.search import Colony
from ensdiv_core.cli.waiting import follow
from ensdiv_core.compare.design import METHODS, PROTOCOLS, Design
from ensdiv_core.compare.estimate import total_seconds
from ensdiv_core.errors import InputError
from ensdiv_core.export.reports import comparison_report
from ensdiv_core.export.tables import to_csv
from ensdiv_core.mcsbfs.explain import duration
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.runs import comparisons, queue
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.grid import unique_names


def compare(
    files: Annotated[list[Path], Argument(help="One table or several.")],
    choices: Choices,
    colony: Colony,
    reading: Reading,
    methods: Annotated[str, Option(help="With commas between.")] = ",".join(METHODS),
    protocol: Annotated[str, one_of([*PROTOCOLS, "both"])] = "held-out",
    repeats: Annotated[int, Option(help="Rounds of cross-validation, up to 20.")] = 1,
    folds: int = 5,
    seed: int = 0,
    sensitivity: Annotated[
        bool, Option("--sensitivity", help="Also score MCSBFS with 1, 3, ... 41 members.")
    ] = False,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Only say how long it would take.")
    ] = False,
    output: Output = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Score MCSBFS and other methods on the same folds."""
    keys = tuple(dict.fromkeys(methods.lower().replace(",", " ").split()))
    protocols = PROTOCOLS if protocol == "both" else (protocol,)
    settings = colony.settings(parse_changes(colony.changes))
    design = Design(keys, settings, protocols, repeats, folds, seed, sensitivity)
    tasks = {}
    for name, file in zip(
        unique_names([f.name.partition(".")[0] for f in files]), files, strict=True
    ):
        try:
            tasks[name] = choices.task(reading.read(file))
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from error
    seconds = total_seconds(tasks.values(), design, cpu_count())
    notify([f"On this machine it takes about {duration(seconds)}."])
    if estimate:
        return
    store = Store()
    run = queue.submit(store, comparisons.order(tasks, design, scheduler, this_command()))
    follow(store, run, lambda run: present(store, run, as_json, output, report))


def present(
    store: Store, run: Run, as_json: bool, output: Output = None, report: Report = None
) -> None:
    found = comparisons.look(store, run)
    notify(found.notices)
    reference, aim = found.design.methods[0], found.design.settings.aim
    if as_json:
        tables = {"rows": found.summary, "by_member_count": found.by_member_count}
        print_json(
            {"run": run.id, "state": run.state}
            | {k: t.to_dict("records") for k, t in tables.items()}
        )
    elif not found.summary.empty:
        print(
            found.headline(aim),
            found.described,
            "",
            found.readable().to_string(index=False),
            sep="\n",
        )
        if not (differences := found.differences(reference, aim)).empty:
            print(f"\n{AIMS[aim]} against {METHODS[reference]}, by the corrected resampled t-test")
            print(differences.round(3).to_string(index=False))
        if len(found.names) > 1:
            print(f"\nMean ranks\n{found.mean_ranks(aim).round(2).to_string()}")
    if output:
        write_from_run(run.id, "output", output, to_csv(found.by_fold))
    if report and not found.summary.empty:
        page = comparison_report(found, aim, run.request["command"]).to_html()
        write_from_run(run.id, "report", report, page)
