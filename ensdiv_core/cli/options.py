"""The arguments that several commands share."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ensdiv_core.cli.output import notify
from ensdiv_core.errors import InputError, first_line
from ensdiv_core.launch import LAUNCHED
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.files.commands import command_line, reading_flags
from ensdiv_core.runs.kinds.searches import Source
from ensdiv_core.tables.cuts import equal_cuts
from ensdiv_core.tables.guards import LATER_ROWS, Guard
from ensdiv_core.tables.joining import join_files, named_files
from ensdiv_core.tables.label import default_label, default_label_notices
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_bytes, read_with
from ensdiv_core.tables.task import Task, check_column, make_task
from ensdiv_core.time_limit import Deadline

File = Annotated[
    Path,
    Argument(
        help=Message(
            "A table: CSV, Excel, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or LIBSVM. It may "
            "be compressed."
        )
    ),
]
Files = Annotated[
    list[Path],
    Argument(
        help=Message(
            "A table. For your own models' predictions, you can also give one file for each model."
        )
    ),
]
Json = Annotated[bool, Option("--json", help=Message("Print JSON instead of text."))]
Save = Annotated[
    Path | None, Option(help=Message("Write the model, refitted on all rows, to this file."))
]
Report = Annotated[
    Path | None,
    Option(
        help=Message("Write a report to this file: Word if it ends in .docx, and otherwise HTML.")
    ),
]
Latex = Annotated[
    Path | None, Option(help=Message("Write the tables and the method as LaTeX to this file."))
]
Output = Annotated[Path | None, Option(help=Message("Write the results as CSV to this file."))]
Seed = Annotated[int, Option(help=Message("The random seed."))]
Scheduler = Annotated[str | None, Option(help=Message("The address of a Dask scheduler."))]
TimeLimit = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help=Message("End after about this many seconds, with the best model so far."),
    ),
]
Text = str | None

# The libraries have taken this long to load, and the user has waited for that too.
_IMPORT_SECONDS = time.monotonic() - LAUNCHED
_SEPARATOR_WORDS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SEPARATOR_NAMES = {r"\t": "\t"} | {
    name: sign for word, sign in _SEPARATOR_WORDS.items() for name in (word, f"{word}s")
}


def deadline_of(time_limit: float | None) -> Deadline:
    """Check --time-limit, and count it from the start of the command. Call this first."""
    return Deadline.after(time_limit, spent=_IMPORT_SECONDS)


def keys_in(typed: str) -> list[str]:
    """Split a list such as svm,tree. A Chinese keyboard types commas of its own."""
    return re.findall(r"[^,，、\s]+", typed.lower())


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """Put the file's name before any refusal, for a command that reads more than one file."""
    try:
        yield
    except InputError as error:
        raise InputError("{file}: {problem}", file=file.name, problem=first_line(error)) from error


def one_of(options: Sequence[str]) -> Any:
    return Option(help=Message("One of: {options}.", options=options))


@dataclass(frozen=True)
class ReadingFlags:
    """Flags that overrule the reader."""

    encoding: Annotated[
        Text, Option(help=Message("The file's text encoding, such as utf-8, gbk or shift_jis."))
    ] = None
    separator: Annotated[
        Text, Option(help=Message("The character between values, or the word tab or space."))
    ] = None
    decimal: Annotated[Text, Option(help=Message("The decimal mark: . or ,"))] = None
    header_row: Annotated[
        int | None,
        Option(help=Message("The line number of the header, or 0 if there is no header.")),
    ] = None
    sheet: Annotated[
        Text, Option(help=Message("The name of the sheet to read from a workbook."))
    ] = None
    day_first: Annotated[
        bool | None,
        Option(
            "--day-first/--month-first",
            help=Message("Say whether a date such as 01/02/2024 starts with the day or the month."),
        ),
    ] = None
    keep_case: Annotated[
        bool, Option("--keep-case", help=Message("Treat Yes and yes as different categories."))
    ] = False
    kind: Annotated[
        list[str] | None,
        Option(
            help=Message(
                "Set a column's kind, as COLUMN=KIND. The kinds are number, category, date, "
                "identifier and text. May be repeated."
            )
        ),
    ] = None
    transpose: Annotated[
        bool,
        Option(
            "--transpose",
            help=Message("Turn a table that has its samples in columns, such as a gene table."),
        ),
    ] = False

    def options(self) -> Options:
        if any("=" not in pair for pair in self.kind or ()):
            raise InputError("Write --kind as COLUMN=KIND, such as --kind zip=category.")
        given = asdict(self)
        pairs = [pair.rpartition("=") for pair in given.pop("kind") or ()]
        kinds = {name: kind for name, _, kind in pairs}
        given["separator"] = _SEPARATOR_NAMES.get(self.separator or "", self.separator)
        return Options(**given, kinds=kinds)

    def read(self, *files: Path) -> Table:
        """Read one file, or join several that each hold one model's predictions."""
        if len(files) == 1:
            table = read_with(read_bytes(files[0]), self.options())
        else:
            table = read_with(join_files(named_files(files), self.options()), Options())
        notify(table.notices)
        return table


def source_of(file: Path, table: Table, task_flags: "TaskFlags", reading: ReadingFlags) -> Source:
    return Source(file.name, table.layout, asdict(task_flags) | reading_flags(reading.options()))


@dataclass(frozen=True)
class TaskFlags:
    """Flags that make a task of a table."""

    label: Annotated[
        Text,
        Option(
            help=Message(
                "The column to predict. The default is y_true, or else the last column that can "
                "hold classes."
            )
        ),
    ] = None
    positive: Annotated[
        Text, Option(help=Message("The positive class, which precision, recall and F1 refer to."))
    ] = None
    leave_out: Annotated[
        list[str] | None, Option(help=Message("A column not to use as a feature. May be repeated."))
    ] = None
    group: Annotated[
        Text, Option(help=Message("A column of groups. Rows of the same group stay in one fold."))
    ] = None
    time: Annotated[
        Text,
        Option(help=Message("A column of dates. Each fold is then trained only on earlier rows.")),
    ] = None
    split_copies: Annotated[
        bool, Option("--split-copies", help=Message("Let identical rows fall in different folds."))
    ] = False
    no_groups: Annotated[
        bool,
        Option("--no-groups", help=Message("Let the rows of one patient or customer split up.")),
    ] = False
    keep: Annotated[
        list[str] | None,
        Option(help=Message("A column to use even if it gives the label away. May be repeated.")),
    ] = None
    cut_at: Annotated[
        list[float] | None,
        Option(help=Message("Cut a label such as a price into classes here. May be repeated.")),
    ] = None
    cut_into: Annotated[
        int | None, Option(help=Message("Cut such a label into this many groups of equal size."))
    ] = None

    def _cuts(self, table: Table) -> list[float]:
        if self.cut_into is None:
            return self.cut_at or []
        if self.cut_at:
            raise InputError("Give either --cut-at or --cut-into, and not both.")
        check_column(table, label := self.label or default_label(table))
        return equal_cuts(table.frame[label], self.cut_into)

    def task(self, table: Table, are_predictions: bool = False) -> Task:
        flags: dict[str, Any] = asdict(self) | {
            "keep": self.keep or (),
            "cut_at": self._cuts(table),
        }
        del flags["cut_into"]
        left_out = flags.pop("leave_out") or ()
        task = make_task(table, **flags, left_out=left_out, are_predictions=are_predictions)
        if self.label is None:
            way_on = Message("See --label.")
            notify(paragraph(notice, way_on) for notice in default_label_notices(table))
        notify([*table.oddities(but=task.label), *task.other_notices])
        notify(paragraph(guard.sentence, _how_to_undo(guard)) for guard in task.guards)
        if column := task.date_for_folds:
            way_on = Message(
                "If the model will predict later rows, add {flags}",
                flags=command_line(["--time", column]),
            )
            notify([paragraph(LATER_ROWS, way_on)])
        return task


def _how_to_undo(guard: Guard) -> Message:
    flags = {
        "label": ["--keep", guard.column],
        "leak": ["--keep", guard.column],
        "groups": ["--no-groups"],
        "copies": ["--split-copies"],
    }
    return Message("To undo this, add {flags}", flags=command_line(flags[guard.kind]))
