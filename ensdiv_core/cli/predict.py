"""`ensdiv predict`"""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import pandas as pd
from typer import Argument, Option

from ensdiv_core.cli.options import File, Reading
from ensdiv_core.cli.output import notify, print_csv, progress_bar, writing
from ensdiv_core.export.model import load_model
from ensdiv_core.export.tables import csv_chunks
from ensdiv_core.tables.reading import read_bytes


def predict(
    model: Annotated[Path, Argument(help="A model that ensdiv saved.")],
    file: File,
    reading: Reading,
    output: Annotated[Path | None, Option(help="By default, standard output.")] = None,
) -> None:
    """Predict new rows. Writes CSV: the prediction, its share of the vote, and the row as typed."""
    saved, notices = load_model(read_bytes(model))
    rows = saved.read(read_bytes(file), reading.options())
    notify([*notices, *rows.notices])
    chunks = csv_chunks(_with_progress(saved.predict(rows), len(rows.X)))
    if output is None:
        print_csv(next(chunks).removeprefix(codecs.BOM_UTF8))
        for chunk in chunks:
            print_csv(chunk)
        return
    with writing(output) as target:
        target.writelines(chunks)


def _with_progress(parts: Iterator[pd.DataFrame], n_rows: int) -> Iterator[pd.DataFrame]:
    done = 0
    with progress_bar() as update:
        for part in parts:
            yield part
            if (done := done + len(part)) < n_rows:
                update(done / n_rows, f"Predicted {done:,} of {n_rows:,} rows")
