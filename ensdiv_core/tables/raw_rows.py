"""A text table's rows with each cell's own bytes, and the faults that only these show.

pandas makes every row as long as the longest, and joins the lines between two quotation marks.
So both are dealt with here, before it reads the table.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, count, islice, pairwise, repeat, starmap
from typing import NamedTuple

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message

_BLANK = b' "\n'
# No table has so many columns side by side with neither a name nor a value.
_WIDE_GAP = 100
# More values than this beyond such a gap are a part of the table.
_MAX_FAR_NOTES = 10
_ROWS_COMPARED = 1000


class RawRow(NamedTuple):
    first_line: int
    cells: list[bytes]
    """With their spaces and quotation marks."""

    def filled_columns(self) -> Iterator[int]:
        return compress(count(), map(bytes.strip, self.cells, repeat(_BLANK)))


def raw_rows(data: bytes, separator: bytes) -> Iterator[RawRow]:
    """Yield every row, even an empty one. Joining the cells and the rows gives the text back."""
    between = re.escape(separator)
    cell = rb'(?: *"(?:[^"]++|"")*+")?+[^%b\n]*+' % between
    row_pattern = re.compile(rb"(?:%b%b)*+%b" % (cell, between, cell))
    cell_pattern = re.compile(rb"(%b)%b" % (cell, between))
    file, line_number = io.BytesIO(data), 1
    for line in file:
        text = line.removesuffix(b"\n")
        if b'"' in line and (row := row_pattern.match(data, file.tell() - len(line))):
            text = row[0]
            file.seek(row.end() + 1)
            yield RawRow(line_number, cell_pattern.findall(text + separator))
        else:
            yield RawRow(line_number, text.split(separator))
        line_number += text.count(b"\n") + 1


def without_spare_cells(data: bytes, separator: str, usual_width: int) -> tuple[bytes, list[str]]:
    """Cut off what stands to the right of the table: empty cells, and a few notes far away.

    The notices name the notes. Every line keeps its number.
    """
    between = separator.encode()
    if separator == " " or not _may_have_spare_cells(data, between, usual_width):
        return data, []
    filled = Counter(at for row in raw_rows(data, between) for at in row.filled_columns())
    width = _width_without_far_notes(filled)
    has_far_notes = width <= max(filled, default=0)
    if not has_far_notes:
        width = max(width, usual_width)
    cut, notes = io.BytesIO(), list[str]()
    for row in raw_rows(data, between):
        cut.write(between.join(row.cells[:width]) + b"\n")
        if spare := b" ".join(row.cells[width:]).strip(_BLANK):
            cut.write(b"\n" * sum(cell.count(b"\n") for cell in row.cells[width:]))
            note = " ".join(spare.decode().split())[:60]
            notes.append(
                Message(
                    "A note far to the right of the table, on line {line:,}, is left out: "
                    "“{note}”.",
                    line=row.first_line,
                    note=note,
                )
            )
    text = cut.getvalue()
    if has_far_notes:  # The empty rows down to such a note are no part of the table either.
        last_line_end = text.index(b"\n", len(text.rstrip(between + b"\n")))
        text = text[: last_line_end + 1]
    return text, notes


def _may_have_spare_cells(data: bytes, separator: bytes, usual_width: int) -> bool:
    """Say from a quick look whether the slow reading of each row is needed."""
    return separator * _WIDE_GAP in data or any(
        line.rstrip(_BLANK).endswith(separator) and line.count(separator) > usual_width
        for line in io.BytesIO(data)
    )


def _width_without_far_notes(filled: Counter[int]) -> int:
    """Give the table's width. `filled` counts the values in each column that has any."""
    columns, n_beyond = sorted(filled), filled.total()
    for column, following in pairwise(columns):
        n_beyond -= filled[column]
        if following - column > _WIDE_GAP and n_beyond <= _MAX_FAR_NOTES:
            return column + 1
    return max(columns, default=0) + 1


def check_quotation_marks(data: bytes, separator: str, width: int) -> None:
    """Refuse a file in which two stray quotation marks make one value of the rows between them.

    A true value can also run over several lines. It is told apart by its lines: they do not each
    have the table's number of cells, or they do not start or end as the other rows do.
    """
    between = separator.encode()
    full_rows = (row.cells for row in raw_rows(data, between) if len(row.cells) == width)
    one_line_rows = (cells for cells in full_rows if b"\n" not in b"".join(cells))
    starts, ends = set(), set()
    for cells in islice(one_line_rows, _ROWS_COMPARED):
        starts.add(_shape(cells[0]))
        ends.add(_shape(cells[-1]))

    def are_two_rows(upper: list[bytes], lower: list[bytes]) -> bool:
        fits = _shape(upper[-1]) in ends or _shape(lower[0]) in starts
        return fits and len(upper) == len(lower) == width

    joined_rows, n_true_values = list[tuple[int, int]](), 0
    for row in raw_rows(data, between):
        text = between.join(row.cells)
        if b"\n" not in text:
            continue
        lines = [line.split(between) for line in text.split(b"\n") if line]
        if sum(starmap(are_two_rows, pairwise(lines))) >= len(lines) / 2:
            joined_rows.append((row.first_line, row.first_line + text.count(b"\n")))
        else:
            n_true_values += 1
    # Among many true values of several lines, a few will look like rows by chance.
    if len(joined_rows) > n_true_values:
        opened, closed = joined_rows[0]
        raise InputError(
            "A quotation mark on line {first_line:,} is only closed on line {last_line:,}, so "
            "the rows between them would be lost. Remove both quotation marks, and save the "
            "file again.",
            first_line=opened,
            last_line=closed,
        )


def _shape(cell: bytes) -> bytes:
    """Give the cell with 0 in place of each number, so that P7 and P12 are alike."""
    return re.sub(rb"-?\d[\d.]*", b"0", cell.strip(_BLANK))
