"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[Path, Argument(help="A CSV file, plain or gzipped.")]
Label = Annotated[
    str | None, Option(help="The column to predict. By default, the last that is not empty.")
]
LeaveOut = Annotated[
    list[str] | None, Option(help="A column not to use as a feature. May be repeated.")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
