"""What `ensdiv match` and `ensdiv runs show` print and write of a matching."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import pandas as pd
from typer import Option

from ensdiv_core.cli.options import Output
from ensdiv_core.cli.output import notify, print_json, write_from_run
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.matching import checking, tables
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.records.known import answered_rows, is_own_file
from ensdiv_core.records.pairs import GROUP, THRESHOLD
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import read_bytes, read_with
from ensdiv_core.workflows.matching import Matching

NOTHING_TO_JOIN = Message("--joined needs two tables. For one, use --clusters.")
NOTHING_TO_ASK = Message(
    "There is nothing to ask if the list is complete, or if an earlier version made the run. "
    "Leave out --ask."
)


@dataclass(frozen=True)
class MatchFlags:
    """The flags that turn scored pairs into matches and files."""

    threshold: Annotated[
        float,
        Option(min=0, max=1, help=Message("The lowest score at which a pair counts as a match.")),
    ] = THRESHOLD
    one_to_one: Annotated[
        bool,
        Option("--one-to-one", help=Message("Let each record match at most one other record.")),
    ] = False
    clusters: Annotated[
        Path | None,
        Option(help=Message("Write every record with its cluster, and which to keep, as CSV.")),
    ] = None
    joined: Annotated[
        Path | None,
        Option(help=Message("Write every record of both tables, with each match in one row.")),
    ] = None
    ask: Annotated[
        Path | None,
        Option(
            help=Message(
                "Write the next 20 pairs to judge. Fill the third column with 1 or 0, and give "
                "the file to --matches."
            )
        ),
    ] = None
    pairs: Annotated[
        Path | None, Option(help=Message("Write the labelled pairs' features as CSV."))
    ] = None

    @property
    def any_file(self) -> Path | None:
        return self.clusters or self.joined or self.ask or self.pairs


def spare_answers(target: Path | None) -> None:
    """Refuse to write questions over a file in which someone has answered earlier ones."""
    if not (target and target.is_file()):
        return
    try:
        present = read_with(read_bytes(target), Options())
    except InputError:
        return
    if is_own_file(present) and len(answered_rows(present)):
        raise InputError(
            "{path} holds answers. Give it to --matches, and name another file for --ask.",
            path=target,
        )


def show(store: Store, run: Run, as_json: bool, flags: MatchFlags, output: Output) -> None:
    """Present a stored run, with the answers that were given on its tables in the app."""
    spare_answers(flags.ask)
    matching = matchings.load(store, run).matching
    matching = matching and matching.with_answers(matchings.answers_of(run, store).read())
    if matching and matching.answers:
        notify([Message("Answers from the app are used: {n:,}.", n=len(matching.answers))])
    present(run, matching, as_json, flags, output)


def present(
    run: Run, matching: Matching | None, as_json: bool, flags: MatchFlags, output: Output
) -> None:
    matching = matching and matching.cut(flags.threshold, flags.one_to_one)
    if as_json:
        print_json({"run": run.id, "state": run.state} | (_as_json(matching) if matching else {}))
    if matching is None:
        return
    matches, scored = matching.matches, matching.scored
    scope = wording.scope(scored.linkage) if scored.linkage.can_tell_recall else None
    if as_json:
        quality = None if scored.linkage.is_complete else wording.headline(matching)
        notify(filter(None, [quality, scope]))
    else:
        sentences = (
            wording.headline(matching),
            checking.findings(matching.audit) if matching.is_audited else None,
            wording.shape(matches),
            wording.links_cut(matches),
            None if scored.linkage.is_complete else wording.held_out(scored),
            wording.blocking(scored.pairs),
            scope,
        )
        print(*filter(None, sentences), sep="\n")
    _write_files(run, matching, flags, output)


def _write_files(run: Run, matching: Matching, flags: MatchFlags, output: Output) -> None:
    matches, interview = matching.matches, matching.interview
    if flags.joined and matches.linkage.is_one_table:
        raise InputError(NOTHING_TO_JOIN)
    if flags.ask and not interview and len(matches.scores):
        raise InputError(NOTHING_TO_ASK)

    def write(flag: str, path: Path | None, make: Callable[[], pd.DataFrame]) -> None:
        if path:
            cut = {"threshold": flags.threshold, "one_to_one": flags.one_to_one}
            write_from_run(run.id, flag, path, to_csv(make()), **cut)

    def questions() -> pd.DataFrame:
        ends = interview.for_a_file() if interview else matches.pairs.ends[:0]
        return tables.of_questions(matches.linkage, ends)

    write("output", output, lambda: tables.of_matches(matches))
    write("clusters", flags.clusters, lambda: tables.of_clusters(matches))
    write("joined", flags.joined, lambda: tables.joined(matches))
    write("ask", flags.ask, questions)
    write("pairs", flags.pairs, lambda: tables.of_features(matches))
    if flags.pairs:
        use = Message("Use it with --group {column} --aim f1.", column=GROUP)
        notify(filter(None, [wording.about_features(matches.linkage), use]))


def _as_json(matching: Matching) -> dict[str, object]:
    pairs = matching.scored.pairs
    return {
        "candidates": int(pairs.is_candidate.sum()),
        "blocking_recall": pairs.blocking_recall,
        "matches": len(matching.matches.found),
        "held_out": asdict(matching.scored.held_out),
    }
