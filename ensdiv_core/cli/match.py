"""`ensdiv match`"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ensdiv_core.cli.options import File, Json, Output, Reading
from ensdiv_core.cli.output import print_json, write_file
from ensdiv_core.cli.waiting import follow
from ensdiv_core.export.tables import to_csv
from ensdiv_core.records.candidates import NEIGHBOURS
from ensdiv_core.records.linkage import make_linkage
from ensdiv_core.records.matches import Matches, blocking_sentence, scope_sentence
from ensdiv_core.runs import matchings, queue
from ensdiv_core.runs.store import Run, Store


def match(
    first: File,
    matches: Annotated[Path, Option(help="Two columns of ids, and perhaps a third of 1 or 0.")],
    reading: Reading,
    second: Annotated[
        Path | None, Argument(help="Without it, duplicates in the first are found.")
    ] = None,
    complete: Annotated[
        bool, Option("--complete/--partial", help="Whether the list holds every match.")
    ] = True,
    id_columns: Annotated[
        str | None, Option("--id", help="The id column, or FIRST=SECOND.")
    ] = None,
    field: Annotated[
        list[str] | None, Option(help="A column to compare, or FIRST=SECOND. May be repeated.")
    ] = None,
    neighbours: Annotated[int, Option(help="Candidates for each record.")] = NEIGHBOURS,
    members: int = 21,
    seed: int = 0,
    threshold: float = 0.5,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="A record matches at most one.")
    ] = False,
    output: Output = None,
    clusters: Annotated[Path | None, Option(help="Write each record's cluster as CSV.")] = None,
    pairs: Annotated[Path | None, Option(help="Write the labelled pairs' features as CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Find the records that describe the same thing, in two tables or in one."""
    exact = replace(reading, keep_case=True)
    a, b, known = (
        exact.read(first),
        exact.read(second) if second else None,
        Reading(keep_case=True).read(matches),
    )
    ids = None if id_columns is None else _both(id_columns)
    linkage = make_linkage(a, b, known, complete, ids, dict(map(_both, field)) if field else None)
    name = " and ".join(path.name for path in (first, second) if path)
    store = Store()

    def finish(run: Run) -> None:
        found = present(store, run, as_json, threshold, one_to_one)
        if found and output:
            write_file(output, to_csv(found.table(found.chosen)))
        if found and clusters:
            write_file(clusters, to_csv(found.clusters()))
        if found and pairs:
            write_file(pairs, to_csv(found.pairs.as_table()))

    follow(
        store,
        queue.submit(store, matchings.order(name, linkage, neighbours, members, seed)),
        finish,
    )


def _both(names: str) -> tuple[str, str]:
    first, _, second = names.partition("=")
    return first, second or first


def present(
    store: Store, run: Run, as_json: bool, threshold: float = 0.5, one_to_one: bool = False
) -> Matches | None:
    scored = matchings.look(store, run).matches
    found = scored and replace(scored, threshold=threshold, one_to_one=one_to_one)
    if as_json:
        print_json({"run": run.id, "state": run.state} | (_as_json(found) if found else {}))
    elif found:
        print(
            found.headline,
            blocking_sentence(found.linkage, found.pairs),
            scope_sentence(found.linkage),
            sep="\n",
        )
    return found


def _as_json(found: Matches) -> dict[str, object]:
    return {
        "candidates": int(found.pairs.about["is_candidate"].sum()),
        "blocking_recall": found.pairs.blocking_recall,
        "matches": len(found.chosen),
        "held_out": asdict(found.held_out),
    }
