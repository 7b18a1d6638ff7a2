"""Results go to standard output, and progress and notices to standard error."""

import codecs
import json
import math
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from typer import Exit

from ensdiv_core.cli.streams import discard_the_rest, harmless, is_closed_pipe, unguarded
from ensdiv_core.errors import InputError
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
    """Gives a function of the share done and a text. Off a terminal it prints every tenth."""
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
    """Whole rows of UTF-8. They are unchanged when redirected, and harmless on a terminal.

    The command ends quietly if the reader of a pipe has left.
    """
    stream = unguarded(sys.stdout)
    try:
        _write_to(stream, chunk)
    except OSError as error:
        discard_the_rest(stream)
        if is_closed_pipe(error):
            raise Exit(1) from error
        raise InputError(
            f"Cannot write the output: {error.strerror}. Redirect it to another place."
        ) from error


def _write_to(stream: TextIO, data: bytes) -> None:
    if stream.isatty():
        stream.write(harmless(data.removeprefix(codecs.BOM_UTF8).decode(errors="replace")))
    else:
        stream.flush()
        stream.buffer.write(data)
    stream.flush()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file to stream into. The old one survives anything that ends the block early."""
    try:
        with replacing(path) if _is_replaceable(path) else path.open("ab") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    notify([f"Wrote {path}"])


def _is_replaceable(path: Path) -> bool:
    """Not so a pipe, a device, or the file that standard output is redirected to."""
    if not path.exists():
        return True
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno())):
            return False
    return path.is_file()


def write_file(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


def this_command() -> str:
    return shlex.join(["ensdiv", *sys.argv[1:]])
