"""`ensdiv match`"""

from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ensdiv_core.cli.options import File, Json, Output, ReadingFlags, Seed
from ensdiv_core.cli.output import notify, print_json, write_from_run
from ensdiv_core.cli.waiting import follow
from ensdiv_core.messages import Message, joined
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import GROUP
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import DEFAULTS, MatchSpec


@dataclass(frozen=True)
class MatchFlags:
    """The flags that turn scored pairs into matches and files."""

    threshold: Annotated[
        float,
        Option(min=0, max=1, help=Message("The lowest score at which a pair counts as a match.")),
    ] = DEFAULTS.threshold
    one_to_one: Annotated[
        bool,
        Option("--one-to-one", help=Message("Let each record match at most one other record.")),
    ] = DEFAULTS.one_to_one
    clusters: Annotated[
        Path | None, Option(help=Message("Write each record's cluster as CSV."))
    ] = None
    pairs: Annotated[
        Path | None, Option(help=Message("Write the labelled pairs' features as CSV."))
    ] = None


def match(
    first: File,
    matches: Annotated[
        Path,
        Option(
            help=Message(
                "A file of known matches, with two columns of ids. An optional third column "
                "holds 1 for a match and 0 for a non-match."
            )
        ),
    ],
    reading: ReadingFlags,
    match_flags: MatchFlags,
    second: Annotated[
        Path | None,
        Argument(
            help=Message(
                "A second table. Without it, ensdiv finds duplicates within the first table."
            )
        ),
    ] = None,
    complete: Annotated[
        bool,
        Option(
            "--complete/--partial",
            help=Message(
                "Say whether the list holds every match or only some. A complete list also "
                "gives the precision."
            ),
        ),
    ] = DEFAULTS.is_complete,
    id_columns: Annotated[
        str | None,
        Option(
            "--id",
            help=Message(
                "The id column. If its name differs between the tables, write FIRST=SECOND."
            ),
        ),
    ] = None,
    field: Annotated[
        list[str] | None,
        Option(
            help=Message(
                "A column to compare. If its name differs between the tables, write "
                "FIRST=SECOND. May be repeated."
            )
        ),
    ] = None,
    list_encoding: Annotated[
        str | None,
        Option("--matches-encoding", help=Message("The encoding of the list of matches.")),
    ] = None,
    neighbours: Annotated[
        int, Option(help=Message("How many nearest neighbours each record is compared with."))
    ] = DEFAULTS.neighbours,
    members: Annotated[
        int, Option(help=Message("The number of members. It must be odd."))
    ] = DEFAULTS.n_members,
    seed: Seed = DEFAULTS.seed,
    output: Output = None,
    as_json: Json = False,
) -> None:
    exact = replace(reading, keep_case=True)
    tables = matching.Tables(
        exact.read(first),
        exact.read(second) if second else None,
        ReadingFlags(encoding=list_encoding, keep_case=True).read(matches),
    )
    spec = MatchSpec(
        is_complete=complete,
        ids=None if id_columns is None else _both(id_columns),
        fields=dict(map(_both, field)) if field else None,
        neighbours=neighbours,
        n_members=members,
        seed=seed,
    )
    columns = matching.choose_columns(tables, spec)
    linkage = matching.link(tables, replace(spec, ids=columns.ids, fields=columns.fields))
    compared = Message(
        "Comparing {fields}, with ids from “{column}”.",
        fields=list(linkage.records),
        column=columns.ids[0],
    )
    notify([compared, *wording.notices(columns, linkage)])
    name, store = str(joined(path.name for path in (first, second) if path)), Store()
    run = queue.submit(store, matchings.request(name, linkage, spec))
    follow(store, run, lambda run: present(store, run, as_json, match_flags, output))


def _both(names: str) -> tuple[str, str]:
    first, _, second = names.partition("=")
    return first, second or first


def present(store: Store, run: Run, as_json: bool, match_flags: MatchFlags, output: Output) -> None:
    scored = matchings.load(store, run).matches
    matches = scored and replace(
        scored, threshold=match_flags.threshold, one_to_one=match_flags.one_to_one
    )
    if as_json:
        print_json({"run": run.id, "state": run.state} | (_as_json(matches) if matches else {}))
    if matches is None:
        return
    if as_json:
        notify([wording.scope(matches.linkage)])
    else:
        print(wording.headline(matches), wording.blocking(matches.pairs), sep="\n")
        print(wording.scope(matches.linkage))
    write = partial(
        write_from_run, run.id, threshold=match_flags.threshold, one_to_one=match_flags.one_to_one
    )
    if output:
        write("output", output, to_csv(matches.table(matches.chosen)))
    if match_flags.clusters:
        write("clusters", match_flags.clusters, to_csv(matches.clusters()))
    if match_flags.pairs:
        write("pairs", match_flags.pairs, to_csv(matches.pairs.as_table))
        notify([Message("Use it with --group {column} --aim f1.", column=GROUP)])


def _as_json(matches: Matches) -> dict[str, object]:
    return {
        "candidates": int(matches.pairs.about["is_candidate"].sum()),
        "blocking_recall": matches.pairs.blocking_recall,
        "matches": len(matches.chosen),
        "held_out": asdict(matches.held_out),
    }
