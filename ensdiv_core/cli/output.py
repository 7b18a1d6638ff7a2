"""Results go to standard output, and progress and notices to standard error."""

import json
import math
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ensdiv_core.errors import InputError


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
    console = Console(stderr=True)
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task, tenths = bar.add_task("", total=1), set()

        def update(share: float, text: str) -> None:
            bar.update(task, completed=share, description=text)
            if not console.is_terminal and int(share * 10) not in tenths:
                tenths.add(int(share * 10))
                notify([text])

        yield update


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    notify([f"Wrote {path}"])


def this_command() -> str:
    return shlex.join(["ensdiv", *sys.argv[1:]])
