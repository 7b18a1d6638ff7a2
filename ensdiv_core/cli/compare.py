"""`ensdiv compare`"""

from pathlib import Path
from typing import Annotated

from joblib import cpu_count
from typer import Argument, Option

from ensdiv_core.cli.options import (
    Json,
    Latex,
    Output,
    ReadingFlags,
    Report,
    Scheduler,
    Seed,
    TaskFlags,
    keys_in,
    naming,
    one_of,
)
from ensdiv_core.cli.output import notify, print_json, report_file, this_command, write_from_run
from ensdiv_core.cli.search import SearchFlags
from ensdiv_core.cli.settings import parse_changes
from ensdiv_core.cli.waiting import follow
from ensdiv_core.compare.design import DEFAULTS, PROTOCOL_CHOICES, ComparisonDesign
from ensdiv_core.compare.keys import TYPED_KEYS, method_of
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import Sweep
from ensdiv_core.messages import Message
from ensdiv_core.present.comparison.report import comparison_latex, comparison_report
from ensdiv_core.present.comparison.sentences import T_TEST
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.search.sentences import duration
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds import comparisons
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.grid import unique_names
from ensdiv_core.workflows.comparison_time import total_seconds

_ABOUT_METHODS = Message(
    "The methods to compare, separated by commas. Choose from: {keys}. The default is {default}. "
    "In a sweep it is {sweep_default}.",
    keys=TYPED_KEYS.values(),
    default=[TYPED_KEYS[method] for method in DEFAULTS.methods],
    sweep_default=ComparisonDesign.default_methods(is_sweep=True),
)


def compare(
    files: Annotated[
        list[Path], Argument(help=Message("One or more tables to compare the methods on."))
    ],
    task_flags: TaskFlags,
    search_flags: SearchFlags,
    reading: ReadingFlags,
    methods: Annotated[str | None, Option(help=_ABOUT_METHODS)] = None,
    sweep: Annotated[
        str | None,
        Option(help=Message("Try several values of one search parameter, such as alpha=0,1,2.")),
    ] = None,
    protocol: Annotated[str, one_of(list(PROTOCOL_CHOICES))] = DEFAULTS.protocol_choice,
    repeats: Annotated[
        int, Option(help=Message("How many times to repeat cross-validation, up to 20."))
    ] = DEFAULTS.repeats,
    folds: Annotated[
        int, Option(help=Message("The number of cross-validation folds."))
    ] = DEFAULTS.n_folds,
    seed: Seed = DEFAULTS.seed,
    seeds: Annotated[
        int, Option(help=Message("How many seeds to fit each method with on each fold, up to 10."))
    ] = DEFAULTS.n_seeds,
    sensitivity: Annotated[
        bool, Option("--sensitivity", help=Message("Also score MCSBFS with 1, 3, ... 41 members."))
    ] = DEFAULTS.sensitivity,
    scheduler: Scheduler = None,
    estimate: Annotated[
        bool, Option("--estimate", help=Message("Only say how long it would take."))
    ] = False,
    output: Output = None,
    report: Report = None,
    latex: Latex = None,
    as_json: Json = False,
) -> None:
    name, _, values = (sweep or "").partition("=")
    swept = None if sweep is None else Sweep.parse(name.strip(), values)
    keys = ComparisonDesign.default_methods(is_sweep=swept is not None)
    if methods is not None:
        keys = tuple(dict.fromkeys(map(method_of, keys_in(methods))))
    settings = search_flags.spec(parse_changes(search_flags.changes)).settings
    design = ComparisonDesign(
        keys, settings, PROTOCOL_CHOICES[protocol], repeats, folds, seed, sensitivity, swept, seeds
    )
    names, tasks = unique_names([file.name.partition(".")[0] for file in files]), {}
    for name, file in zip(names, files, strict=True):
        with naming(file):
            tasks[name] = task_flags.task(reading.read(file))
    seconds = total_seconds(tasks.values(), design, cpu_count())
    notify([Message("On this machine it takes about {duration}.", duration=duration(seconds))])
    if estimate:
        return
    store = Store()
    run = queue.submit(store, comparisons.request(tasks, design, scheduler, this_command()))
    follow(store, run, lambda run: present(store, run, as_json, output, report, latex))


def present(
    store: Store,
    run: Run,
    as_json: bool,
    output: Output = None,
    report: Report = None,
    latex: Latex = None,
) -> None:
    comparison = comparisons.load(store, run)
    view = ComparisonView(comparison, comparison.design.settings.aim)
    notify([*view.notices, *view.too_few_tables])
    if as_json:
        tables = {"rows": comparison.summary, "by_member_count": comparison.by_member_count}
        records = {key: comparison.with_methods(t).to_dict("records") for key, t in tables.items()}
        tests = {"friedman": _friedman(comparison), "method": view.paragraph.with_references}
        print_json({"run": run.id, "state": run.state} | records | tests)
    elif not comparison.summary.empty:
        print(view.headline, *view.friedman, view.design, T_TEST, sep="\n")
        for table in view.all_tables():
            print(f"\n{table.title}\n{table.as_text().to_string(index=False)}")
    if output:
        write_from_run(run.id, "output", output, to_csv(comparison.with_methods(comparison.by_fit)))
    if report and not comparison.summary.empty:
        page = comparison_report(view, comparisons.Request.of(run).command)
        write_from_run(run.id, "report", report, report_file(page, report))
    if latex and not comparison.summary.empty:
        write_from_run(run.id, "latex", latex, comparison_latex(view))


def _friedman(comparison: Comparison) -> dict[str, float] | None:
    ranking = comparison.tested_ranking(comparison.design.settings.aim)
    if ranking is None:
        return None
    statistic, p = ranking.friedman
    return {"statistic": statistic, "p": p, "critical_difference": ranking.critical_difference}
