"""`ensdiv diversity`"""

from dataclasses import replace
from typing import Annotated

from typer import Option

from ensdiv_core.cli.options import File, Json, Label, LeaveOut
from ensdiv_core.cli.output import notify, print_json, progress_bar
from ensdiv_core.export.tables import triangle_table
from ensdiv_core.measures.explain import caveats, summary
from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.measures.report import MEASURES
from ensdiv_core.models.catalogue import CATALOGUE, DEFAULT_CLASSIFIERS, TUTORIAL_SIX, Recipe
from ensdiv_core.models.out_of_fold import TUTORIAL, Validation, predict_out_of_fold
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.task import make_task


def diversity(
    file: File,
    label: Label = None,
    classifiers: Annotated[
        str | None, Option(help=f"With commas between, from: {', '.join(CATALOGUE)}.")
    ] = None,
    tutorial: Annotated[
        bool, Option("--tutorial", help="Six classifiers, one 70/30 split, no scaling, seed 1.")
    ] = False,
    seed: Annotated[int | None, Option(help="0 by default.")] = None,
    leave_out: LeaveOut = None,
    as_json: Json = False,
) -> None:
    """Measure which classifiers fail on the same rows."""
    usual = TUTORIAL_SIX if tutorial else DEFAULT_CLASSIFIERS
    keys = usual if classifiers is None else classifiers.lower().replace(",", " ").split()
    recipes = [Recipe(key) for key in dict.fromkeys(keys)]
    validation = TUTORIAL if tutorial else Validation()
    if seed is not None:
        validation = replace(validation, seed=seed)
    task = make_task(read_table(file), label, left_out=leave_out or ())
    notify(task.notices)
    with progress_bar() as update:
        predicted = predict_out_of_fold(task, recipes, validation, update)
    report = predicted.diversity()
    notify([*predicted.notices, *caveats(report)])
    if as_json:
        print_json(
            {
                "rows": len(predicted.rows),
                "accuracy": report.accuracy.to_dict(),
                "overall": {key: report.overall(key) for key in MEASURES},
                "averages": {key: report.averages(key).to_dict() for key in PAIRWISE},
                "matrices": {key: report.matrix(key).to_dict() for key in PAIRWISE},
                "failures": predicted.failures,
            }
        )
        return
    print(summary(report), predicted.scope, sep="\n")
    for key in ("q", "df"):
        print(
            f"\n{PAIRWISE[key].title}\n{triangle_table(report, key).to_string(index_names=False)}"
        )
    print(f"\nAccuracy\n{report.accuracy.round(3).to_string()}")
