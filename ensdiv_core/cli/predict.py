"""`ensdiv predict`"""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import pandas as pd
from typer import Argument, Option

from ensdiv_core.cli.options import File, ReadingFlags
from ensdiv_core.cli.output import notify, print_csv, progress_bar, writing
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, tr
from ensdiv_core.present.files.csv import csv_chunks
from ensdiv_core.present.predicted_rows import predicted_rows, ranked
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.reading import read_bytes
from ensdiv_core.team_model.file import SavedModel

Model = Annotated[Path, Argument(help=Message("A model that ensdiv saved."))]


def predict(
    model: Model,
    file: File,
    reading: ReadingFlags,
    output: Annotated[
        Path | None,
        Option(help=Message("Write the predictions to this file instead of standard output.")),
    ] = None,
    reasons: Annotated[
        bool,
        Option(
            "--reasons",
            help=Message("Add the three values that contribute most to each prediction."),
        ),
    ] = False,
    rank_by: Annotated[
        str | None,
        Option(help=Message("Sort the rows by their probability of this class, highest first.")),
    ] = None,
) -> None:
    saved = SavedModel.from_bytes(read_bytes(model))
    classes = saved.card.classes
    if rank_by is not None and rank_by not in classes:
        raise InputError(
            "--rank-by must be one of {classes}; got “{given}”.",
            classes=listed(classes, 20),
            given=rank_by,
        )
    rows = read_rows(saved, file, reading)
    parts = _with_progress(predicted_rows(saved, rows, with_reasons=reasons), len(rows.X))
    chunks = csv_chunks(parts if rank_by is None else [ranked(parts, rank_by)])
    if output is None:
        print_csv(next(chunks).removeprefix(codecs.BOM_UTF8))
        for chunk in chunks:
            print_csv(chunk)
        return
    with writing(output) as target:
        target.writelines(chunks)


def read_rows(saved: SavedModel, file: Path, reading: ReadingFlags) -> NewRows:
    """Read new rows for a model, and print the notices on both."""
    rows = saved.read(read_bytes(file), reading.options())
    notify([*saved.notices, *rows.notices, *filter(None, [saved.card.decision])])
    return rows


def _with_progress(parts: Iterator[pd.DataFrame], n_rows: int) -> Iterator[pd.DataFrame]:
    done = 0
    with progress_bar() as update:
        for part in parts:
            yield part
            if (done := done + len(part)) < n_rows:
                status = tr("Predicted {done:,} of {total:,} rows", done=done, total=n_rows)
                update(done / n_rows, status)
