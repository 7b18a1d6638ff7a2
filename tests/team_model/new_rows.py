"""Small models, and new rows for them."""

import csv
import io

from ensdiv_core.present.files.csv import csv_chunks
from ensdiv_core.present.predicted_rows import predicted_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task, usable_features
from tests.helpers import saved_model
from tests.tables.files import read


def trained(data, label=None, key="tree", **options):
    table = read(data, **options)
    task = make_task(
        table, label, split_copies=True, no_groups=True, keep=usable_features(table, label)
    )
    return saved_model(task, table.layout, [key], "soft")


def one_feature(cells):
    """A model that tells the last of some values of x from the others."""
    rows = [
        f"{cell};{n // len(cells) % 2};{'yes' if cell == cells[-1] else 'no'}\n"
        for n, cell in enumerate(cells * 6)
    ]
    return trained("x;noise;y\n" + "".join(rows))


def new_rows(model, data, **options):
    return model.read(data.encode() if isinstance(data, str) else data, Options(**options))


def written(model, rows):
    """Without the probabilities at the end of each line."""
    text = b"".join(csv_chunks(predicted_rows(model, rows))).decode("utf-8-sig")
    return [row[: -len(model.card.classes)] for row in csv.reader(io.StringIO(text, newline=""))]


def predicted(model, data, **options):
    return [row[0] for row in written(model, new_rows(model, data, **options))[1:]]
