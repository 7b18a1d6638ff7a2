"""`ensdiv pack`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ensdiv_core.cli.output import notify, write_file
from ensdiv_core.cli.predict import Model
from ensdiv_core.messages import Message
from ensdiv_core.present.files.hand_over import hand_over
from ensdiv_core.tables.reading import read_bytes
from ensdiv_core.team_model.file import SavedModel

_ABOUT_THE_REPORT = Message(
    "The file that --report wrote. Without it, the zip gets a short report on the model."
)


def pack(
    model: Model,
    output: Annotated[Path, Option(help=Message("Write the zip to this file."))],
    report_file: Annotated[Path | None, Argument(help=_ABOUT_THE_REPORT)] = None,
) -> None:
    saved = SavedModel.from_bytes(data := read_bytes(model))
    notify(saved.notices)
    write_file(output, hand_over(saved, data, read_bytes(report_file) if report_file else None))
