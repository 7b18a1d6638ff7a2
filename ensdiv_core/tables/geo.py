"""A series matrix file of the Gene Expression Omnibus (GEO)."""

import re
from collections.abc import Iterator
from itertools import chain

from ensdiv_core.errors import InputError
from ensdiv_core.tables.dialect import split_rows

_START = re.compile(rb'\s*"?!(?:Series|Sample)_\w+"?\t|\s*!series_matrix_table_begin')
_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"


def is_series(text: bytes) -> bool:
    return bool(_START.match(text))


def read(text: str) -> tuple[list[str], Iterator[list[str]]]:
    """Give the names of the samples' characteristics, and the rows: ids, those, and the probes."""
    above, _, rest = text.partition(_BEGIN)
    table, end, _ = rest.partition(_END)
    if not end:
        raise InputError("The GEO series file is cut short. Download it again.")
    rows = (row.cells for row in split_rows(table, "\t"))
    ids, first = next(rows, []), next(rows, None)
    if first is None:
        raise InputError(
            "The GEO series file describes its samples, but holds no measurements. Get the table "
            "from the series' supplementary files, and add a row with the classes."
        )
    traits = _characteristics(above, len(ids) - 1)
    probes = ([cell if cell != "null" else "" for cell in row] for row in chain([first], rows))
    described = [["sample", *ids[1:]], *([name, *cells] for name, cells in traits.items())]
    return list(traits), chain(described, probes)


def _characteristics(text: str, n_samples: int) -> dict[str, list[str]]:
    """Collect cells such as "disease state: tumor" by name, since one line can mix several."""
    traits: dict[str, list[str]] = {}
    for number, cells in enumerate(_lines(text, "!Sample_characteristics_ch1"), start=1):
        for at, cell in enumerate(cells[:n_samples]):
            name, colon, value = cell.partition(":")
            if not colon:
                name, value = f"characteristics {number}", cell
            if value.strip():
                traits.setdefault(name.strip(), [""] * n_samples)[at] = value.strip()
    # Older series name the classes only here. Beside other classes, it would give them away.
    if all(len(set(cells)) in (1, n_samples) for cells in traits.values()):
        for cells in _lines(text, "!Sample_source_name_ch1"):
            traits["source"] = cells
    return traits


def _lines(text: str, name: str) -> list[list[str]]:
    lines = "\n".join(line for line in text.split("\n") if line.lstrip('"').startswith(name))
    return [row.cells[1:] for row in split_rows(lines, "\t")]
