"""`ensdiv predict`"""

import codecs
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ensdiv_core.cli.options import File, Reading
from ensdiv_core.cli.output import notify, write_file
from ensdiv_core.export.model import load_model
from ensdiv_core.export.tables import to_csv
from ensdiv_core.tables.reading import read_bytes


def predict(
    model: Annotated[Path, Argument(help="A model that ensdiv saved.")],
    file: File,
    reading: Reading,
    output: Annotated[Path | None, Option(help="By default, standard output.")] = None,
) -> None:
    """Predict new rows. Writes CSV: the prediction, its share of the vote, and the row."""
    saved, notices = load_model(read_bytes(model))
    table = saved.read(read_bytes(file), reading.options())
    notify([*notices, *table.notices])
    rows = to_csv(saved.predict(table))
    if output:
        write_file(output, rows)
    else:
        sys.stdout.buffer.write(rows.removeprefix(codecs.BOM_UTF8))
