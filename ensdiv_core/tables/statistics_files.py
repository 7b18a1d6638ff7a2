"""The data sets of SPSS, Stata and SAS, with their value labels and missing codes."""

import codecs
import io
import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import Message, listed
from ensdiv_core.tables import limits
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.codes import Codes
from ensdiv_core.tables.contents import Contents, with_whole_numbers
from ensdiv_core.tables.packing import Packing

# By the ending of pyreadstat's function: the program, and how its file starts.
_VARIANTS = {
    "sav": ("SPSS", rb"\$FL[23]@"),
    "por": ("SPSS", rb".{0,250}SPSS PORT FILE"),
    "dta": ("Stata", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"),
    "sas7bdat": ("SAS", rb"\0{12}\xc2\xea\x81\x60"),
    "xport": ("SAS", rb"HEADER RECORD\*{7}LIB"),
}
PROGRAMS = ("SPSS", "Stata", "SAS")
_XPORT_RECORD = 80


def variant_of(data: bytes) -> str | None:
    starts = (name for name, (_, mark) in _VARIANTS.items() if re.match(mark, data, re.DOTALL))
    return next(starts, None)


def read(data: bytes, variant: str, encoding: str | None, kinds: Mapping[str, str]) -> Contents:
    """Read coded columns as their labels, unless `kinds` asks for numbers."""
    form = _VARIANTS[variant][0]
    stored, about, missing = _load(data, variant, encoding)
    frame = pd.DataFrame(
        {name: _plain(cells, about.readstat_variable_types[name]) for name, cells in stored.items()}
    )
    labels = about.variable_value_labels
    codes = {
        name: _codes(labels.get(name, {}), missing.get(name, []), frame[name].dtype.kind in "if")
        for name in frame
        if name in labels or name in missing
    }
    coded = [name for name in codes if _is_coded(frame[name], codes[name], kinds.get(name))]
    measured = [name for name in codes if name not in coded and name not in kinds]
    return Contents(
        form,
        frame.assign(**{name: codes[name].labelled(frame[name]) for name in coded}),
        encoding=encoding,
        kinds=dict.fromkeys(coded, "category"),
        case_sensitive=frozenset(coded),
        notices=_unused_label_notices(frame[measured], codes),
        codes=codes,
        unlabelled=frame[list(codes)],
        packing=Packing(variant=variant),
    )


def _load(data: bytes, variant: str, encoding: str | None) -> tuple[pd.DataFrame, Any, Any]:
    """Give the values, pyreadstat's description of them, and the missing codes by column."""
    import pyreadstat  # Seldom needed.

    def parse(**how: Any) -> Any:
        if encoding and variant != "por":
            how["encoding"] = codecs.lookup(encoding).name
        return getattr(pyreadstat, f"read_{variant}")(io.BytesIO(data), **how)

    if _is_cut_short(data, variant):
        raise InputError("The file is cut short. Copy, download or save it again.")
    try:
        _, about = parse(metadataonly=True, **({"user_missing": True} if variant == "sav" else {}))
        n_columns, row_size = about.number_columns, sum(about.variable_storage_width.values())
        _check_size(about.number_rows or 0, n_columns, row_size)
        most_rows = min(
            limits.MAX_ROWS, limits.MAX_CELLS // n_columns, limits.MAX_BYTES // row_size
        )
        row_limit = 0 if about.number_rows else most_rows + 1
        frame, described = parse(dates_as_pandas_datetime=True, row_limit=row_limit)
    except InputError:
        raise
    except Exception as error:  # A damaged file can fail in any of the library's conversions.
        raise InputError(
            "The {program} file cannot be read: {reason}. If it is damaged or cut short, save it "
            "again. If its text is not Unicode, choose its encoding.",
            program=_VARIANTS[variant][0],
            reason=first_line(error).rstrip("."),
        ) from error
    _check_size(len(frame), n_columns, row_size)
    return frame, described, about.missing_ranges


def _is_cut_short(data: bytes, variant: str) -> bool:
    """Find the cuts that pyreadstat overlooks: in the last rows of SAS, or the labels of Stata."""
    if variant == "xport":
        return len(data) % _XPORT_RECORD > 0
    return data.startswith(b"<stata_dta>") and b"</stata_dta>" not in data[-100:]


def _check_size(n_rows: int, n_columns: int, row_size: int) -> None:
    limits.check_shape(n_rows, n_columns)
    limits.check_bytes(n_rows * row_size, "expanded_file")


def _plain(cells: pd.Series, stored_type: str) -> pd.Series:
    """Give a column as numbers, dates, or text with NaN for an empty cell."""
    if cells.dtype.kind == "M":
        return cells
    if stored_type == "string" or pd.api.types.infer_dtype(cells) == "time":
        return cells.astype("str").str.strip().replace("", None)
    if stored_type == "float":  # Otherwise Stata's 0.1 would be 0.10000000149.
        cells = cells.to_numpy(np.float32).astype(str)
    return pd.Series(with_whole_numbers(np.asarray(cells, float)))


def _codes(labels: dict[Any, str], missing: list[dict[str, Any]], holds_numbers: bool) -> Codes:
    bounds = [(each["lo"], each["hi"]) for each in missing]
    texts = [low.strip() for low, _ in bounds if isinstance(low, str)]
    largest = sys.float_info.max  # JSON has no infinity for a range with an open end.
    ranges = [(max(-largest, lo), min(largest, hi)) for lo, hi in bounds if not isinstance(lo, str)]
    valid = {}
    for code, label in labels.items():
        is_text, label = isinstance(code, str), label.strip()
        text = code.strip() if is_text else np.format_float_positional(float(code), trim="-")
        if is_text and holds_numbers:  # It is one of Stata's .a to .z.
            texts += [f".{text}", label]
        elif text in texts or (not is_text and any(lo <= code <= hi for lo, hi in ranges)):
            texts.append(label)
        elif label:
            valid[text] = label
    return Codes(valid, tuple(ranges), tuple(texts))


def _is_coded(cells: pd.Series, codes: Codes, kind: str | None) -> bool:
    """Say whether most of its different values have labels, which a measurement's do not."""
    if not codes.labels or kind == "number" or cells.dtype.kind == "M":
        return False
    if kind or cells.dtype.kind not in "if":
        return True
    return bool(as_typed(cells.dropna().drop_duplicates()).isin(codes.labels).mean() > 0.5)


def _unused_label_notices(measured: pd.DataFrame, codes: dict[str, Codes]) -> tuple[str, ...]:
    """Name the labelled codes among measurements, since one may mean "no answer"."""
    examples = []
    for name, cells in measured.items():
        labels = codes[name].labels
        if present := labels and labels.keys() & set(as_typed(cells.drop_duplicates())):
            code = max(present, key=lambda code: abs(float(code)))
            examples.append(
                Message(
                    "{code} (“{label}”) in “{column}”", code=code, label=labels[code], column=name
                )
            )
    if not examples:
        return ()
    return (
        Message(
            "Columns with labels on only a few values stay numbers, and so do those values: "
            "{examples}. If one means that there is no answer, declare it as missing in the file.",
            examples=listed(examples),
        ),
    )
