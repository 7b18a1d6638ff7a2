"""Results go to standard output, and progress and notices to standard error."""

import codecs
import io
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from typer import Exit

from ensdiv_core.cli.streams import give_up, unguarded
from ensdiv_core.cli.targets import ANOTHER_FILE, is_stream, leads_to, refusal
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.files.commands import command, command_line
from ensdiv_core.present.files.control_codes import harmless
from ensdiv_core.present.files.report import Report
from ensdiv_core.runs.disk import replacing


def print_json(result: object) -> None:
    print(json.dumps(_with_nulls(result), indent=2, allow_nan=False))


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yield a function of the share done and a text. Off a terminal, it prints every tenth."""
    console = Console(file=unguarded(sys.stderr))
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    is_hidden = not console.is_terminal
    with Progress(
        *columns, console=console, transient=True, disable=is_hidden, redirect_stdout=False
    ) as bar:
        task, tenths = bar.add_task("", total=1), set()

        def update(share: float, text: str) -> None:
            bar.update(task, completed=share, description=harmless(text))
            if is_hidden and int(share * 10) not in tenths:
                tenths.add(int(share * 10))
                notify([text])

        yield update


def print_csv(chunk: bytes) -> None:
    """Print whole rows of UTF-8: unchanged when redirected, and harmless on a terminal.

    The command ends quietly if the reader of a pipe has left.
    """
    stream = unguarded(sys.stdout)
    try:
        if stream.isatty():
            stream.write(harmless(chunk.removeprefix(codecs.BOM_UTF8).decode(errors="replace")))
        else:
            stream.flush()
            stream.buffer.write(chunk)
        stream.flush()
    except OSError as error:
        give_up(stream, error)
        raise Exit(1) from error


class _StandardOutput(io.BytesIO):
    """Keeps what is written to /dev/stdout in order with what is printed."""

    def write(self, data: Any) -> int:
        chunk = bytes(data)
        print_csv(chunk)
        return len(chunk)


@contextmanager
def writing(path: Path, way_on: str = ANOTHER_FILE) -> Iterator[BinaryIO]:
    """Open a file to stream into. The old one survives anything that ends the block early."""
    try:
        with _opened(path) as file:
            yield file
    except OSError as error:
        raise InputError(paragraph(refusal(path, error), way_on)) from error
    notify([Message("Wrote {path}", path=path)])


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if leads_to(path, sys.stdout):
        return _StandardOutput()
    return path.open("ab") if is_stream(path) else replacing(path)


def write_file(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


def write_from_run(run_id: str, flag: str, path: Path, data: bytes, **flags: Any) -> None:
    """Write a file of a stored run. With `flag` and `flags`, `runs show` writes the same one."""
    again = command("runs", ["show", run_id], flags | {flag: "FILE"})
    way_on = Message(
        "The run is kept. To get the file without training again, run: {command}", command=again
    )
    with writing(path, way_on) as file:
        file.write(data)


def report_file(report: Report, path: Path) -> bytes:
    """Give the report in the form that the file's name asks for."""
    if path.suffix.lower() != ".docx":
        return report.to_html()
    from ensdiv_core.present.files import word  # python-docx is slow to import.

    notify([word.NO_PICTURES])
    return word.to_word(report)


def this_command() -> str:
    return command_line(["ensdiv", *sys.argv[1:]])
