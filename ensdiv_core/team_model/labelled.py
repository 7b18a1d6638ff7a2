"""The true classes of new rows, read as the training table's label was."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables.cells import is_missing_number, trimmed
from ensdiv_core.tables.new_numbers import Marks, read_numbers
from ensdiv_core.tables.new_rows import NewRows, label_cells
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.spellings import find_spellings
from ensdiv_core.team_model.card import Card


@dataclass(frozen=True, eq=False)
class TrueClasses:
    rows: np.ndarray
    """The positions of the rows that have one of the model's classes."""
    y: np.ndarray
    """The class of each of those rows, as a position in the card's classes."""
    n_missing: int
    """The number of rows that have no label."""
    new_classes: dict[str, int]
    """The number of rows of each class that the model does not know, the commonest first."""
    notices: tuple[Message, ...]
    """These say which rows are left out, and which classes have no rows."""


def true_classes(card: Card, rows: NewRows) -> TrueClasses:
    """Read the label of new rows. Raises `InputError` if no row has one of the model's classes."""
    label = card.schema.label
    if (cells := label_cells(rows, card.schema)) is None:
        raise InputError(
            "The file has no column “{label}”, so its rows cannot be scored. Add that column, "
            "with the true class of each row.",
            label=label,
        )
    positions = _positions(cells, card)
    if own_codes := rows.layout.codes.get(str(cells.name)):
        positions = positions.fillna(_positions(own_codes.as_codes(cells), card))
    others = cells[positions.isna()]
    is_missing = is_missing_number(others)
    new_classes = trimmed(others[~is_missing]).value_counts().to_dict()
    if not positions.count():
        raise _no_known_class(card, list(new_classes))
    y, n_missing = positions.dropna().to_numpy(np.int64), int(is_missing.sum())
    absent = np.delete(card.classes, y).tolist()
    notices = (
        (n_missing, Message("Rows left out because they have no label: {n:,}.", n=n_missing)),
        (
            new_classes,
            Message(
                "Rows left out because the model does not know their class: {n:,}, of {classes}.",
                n=sum(new_classes.values()),
                classes=listed(quoted(new_classes), 5),
            ),
        ),
        (absent, Message("No row has these classes: {classes}.", classes=listed(quoted(absent)))),
    )
    said = tuple(notice for applies, notice in notices if applies)
    return TrueClasses(np.flatnonzero(positions.notna()), y, n_missing, new_classes, said)


def _positions(cells: pd.Series, card: Card) -> pd.Series:
    """Give each cell's class, or NaN."""
    schema = card.schema
    if codes := schema.layout.codes.get(schema.label):
        cells = codes.as_codes(cells) if schema.cuts else codes.as_labels(cells)
    # TRUE and yes can stand for 1 only where the classes are such an answer and its opposite.
    answers = find_spellings(pd.Series(["0", "1"]), card.classes, truth_values=True)
    positions = find_spellings(
        trimmed(cells),
        card.classes,
        keep_case=schema.layout.decided.keep_case,
        truth_values=not answers.hasnans,
    )
    return positions.fillna(_cut(cells, schema)) if schema.cuts else positions


def _cut(cells: pd.Series, schema: Schema) -> pd.Series:
    """Give the class of each measurement. A value on a cut belongs to the class below it."""
    label, cuts = schema.label, schema.cuts
    as_feature = Schema(label, {label: [cuts[0], cuts[-1]]}, {}, schema.layout)
    marks = Marks.of_decimal(as_feature.notation(label).decimal)
    numbers, _ = read_numbers(label, cells, as_feature, marks)
    return pd.Series(np.searchsorted(cuts, numbers), cells.index).where(numbers.notna())


def _no_known_class(card: Card, found: list[str]) -> InputError:
    if not found:
        return InputError(
            "The column “{label}” is empty in every row, so the rows cannot be scored. Fill in "
            "their true classes.",
            label=card.schema.label,
        )
    return InputError(
        "The column “{label}” holds {found}, but the model's classes are {classes}. Write the "
        "classes as the training table did.",
        label=card.schema.label,
        found=listed(quoted(found), 5),
        classes=listed(quoted(card.classes), 5),
    )
