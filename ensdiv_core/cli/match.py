"""`ensdiv match`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ensdiv_core.candidates.keys import SEARCH_KEY
from ensdiv_core.cli import match_output
from ensdiv_core.cli.match_output import NOTHING_TO_ASK, NOTHING_TO_JOIN, MatchFlags
from ensdiv_core.cli.options import File, Json, Output, ReadingFlags, Seed
from ensdiv_core.cli.output import notify
from ensdiv_core.cli.waiting import follow
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, joined
from ensdiv_core.present.matching import checking, inputs
from ensdiv_core.records.known import is_own_file
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.reading import Table, read_bytes, read_with
from ensdiv_core.workflows.matching import (
    DEFAULTS,
    Columns,
    MatchSpec,
    Tables,
    choose_columns,
    link,
)

_HOW_TO_GO_ON = Message(
    "To improve the matches, write questions with --ask FILE and answer them. Then give every file "
    "of answers so far to a --matches of its own. To audit the matches, open this run in the app."
)


def match(
    first: File,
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
    matches: Annotated[
        list[Path] | None,
        Option(
            help=Message(
                "A file of known matches, with two columns of ids. An optional third column "
                "holds 1 for a match and 0 for a non-match. May be repeated."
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
    model: Annotated[
        str | None,
        Option(
            help=Message(
                "What scores the pairs: committee, team, mcsbfs, or a classifier such as xgboost. "
                "The default is committee, or mcsbfs with --complete or --members."
            )
        ),
    ] = DEFAULTS.model,
    members: Annotated[
        int | None,
        Option(
            help=Message(
                "The number of members of MCSBFS: odd, and {n} by default.", n=DEFAULTS.n_members
            )
        ),
    ] = None,
    seed: Seed = DEFAULTS.seed,
    output: Output = None,
    as_json: Json = False,
) -> None:
    if match_flags.joined and not second:
        raise InputError(NOTHING_TO_JOIN)
    if match_flags.ask and complete:
        raise InputError(NOTHING_TO_ASK)
    match_output.spare_answers(match_flags.ask)
    of_lists = ReadingFlags(encoding=list_encoding, keep_case=True)
    given = Tables(
        _records(first, reading),
        _records(second, reading) if second else None,
        [of_lists.read(path) for path in matches or ()],
    )
    spec = MatchSpec(
        is_complete=complete,
        ids=None if id_columns is None else _both(id_columns),
        fields=dict(map(_both, field)) if field else None,
        neighbours=neighbours,
        model=model or (None if members is None else SEARCH_KEY),
        n_members=DEFAULTS.n_members if members is None else members,
        seed=seed,
    )
    columns = choose_columns(given, spec)
    linkage = link(given, replace(spec, ids=columns.ids, fields=columns.fields))
    notify([inputs.compared(columns), inputs.ids(columns), *inputs.notices(columns, linkage)])
    name, store = joined(path.name for path in (first, second) if path), Store()
    run = queue.submit(store, matchings.request(name, linkage, spec))

    def present(ended: Run) -> None:
        matching = matchings.load(store, ended).matching
        match_output.present(ended, matching, as_json, match_flags, output)
        if matching and matching.interview:
            notify(checking.doubted(matching.interview))
            if not field and (strays := linkage.undecided_fields):
                notify([inputs.stray_question_in_files(linkage, strays)])
            elif _can_say_when_to_stop(given, spec, columns):
                change = matching.interview.change_by_the_list
                notify([checking.when_to_stop(change, len(linkage.known))])
            notify([_HOW_TO_GO_ON])

    follow(store, run, present)


def _can_say_when_to_stop(given: Tables, spec: MatchSpec, columns: Columns) -> bool:
    """Say whether the newest list answers our questions, and has left the columns as they were."""
    if not (given.lists and is_own_file(given.lists[-1])):
        return False
    before = given._replace(lists=given.lists[:-1])
    return not columns.strays or choose_columns(before, spec).strays == columns.strays


def _records(file: Path, reading: ReadingFlags) -> Table:
    options = replace(reading.options(), keep_case=True, holds_records=True)
    table = read_with(read_bytes(file), options)
    notify(table.notices)
    return table


def _both(names: str) -> tuple[str, str]:
    first, _, second = names.partition("=")
    return first, second or first
