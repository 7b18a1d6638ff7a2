"""ARFF, as Weka reads it. SciPy's reader and liac-arff each refuse several of its valid forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.limits import check_shape
from ensdiv_core.tables.options import DATE_IN_FORMAT

_START = re.compile(rb"(?:\s*%[^\n]*\n)*+\s*@relation\s", re.I)
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d*)?([eE][-+]?\d+)?")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DATE_PART = re.compile(r"'[^']*'|(?P<letter>[A-Za-z])(?P=letter)*|.")
_DATE_FIELDS = {
    **{"yyyy": "%Y", "y": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "DDD": "%j", "D": "%j", "EEEE": "%A", "EEE": "%a", "E": "%a"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "a": "%p", "mm": "%M", "m": "%M"},
    **{"ss": "%S", "s": "%S", "SSS": "%f", "Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z"},
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: tuple[str, ...] | None
    """None unless it is nominal."""
    kind: str | None
    """As `values.read_values` takes it. None leaves it to the cells."""

    @property
    def omitted(self) -> str:
        """Give the value that it holds where a sparse row leaves it out."""
        return self.values[0] if self.values else "0"

    @property
    def is_case_sensitive(self) -> bool:
        values = set(self.values or ())
        return len({value.lower() for value in values}) < len(values)


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read(text: str) -> Contents:
    lines = enumerate(text.split("\n"), start=1)
    attributes = _attributes(lines)
    check_shape(text.count("\n") - len(attributes), len(attributes))
    rows, has_weights = list[dict[int, str] | list[str]](), False
    for number, line in lines:
        tokens = _tokens(line)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            tokens, has_weights = tokens[:-3], True
        if tokens and tokens[0] == "{":
            rows.append(_sparse_row(tokens, len(attributes), number))
        elif tokens:
            rows.append(_full_row(tokens, line, len(attributes), number))
    return Contents(
        "ARFF",
        _as_frame(rows, attributes),
        kinds={a.name: a.kind for a in attributes if a.kind},
        case_sensitive=frozenset(a.name for a in attributes if a.is_case_sensitive),
        notices=(Message("The file has row weights. They are not used."),) if has_weights else (),
    )


def _as_frame(rows: list[dict[int, str] | list[str]], attributes: list[_Attribute]) -> pd.DataFrame:
    """Put the rows in a frame, without spelling out the zeros that sparse rows leave out."""
    names = [attribute.name for attribute in attributes]
    if not any(isinstance(row, dict) for row in rows):
        return pd.DataFrame(rows, columns=names, dtype="str")
    given: list[dict[int, str]] = [{} for _ in attributes]
    for number, row in enumerate(rows):
        for position, cell in row.items() if isinstance(row, dict) else enumerate(row):
            given[position][number] = cell
    numbers, words = np.zeros((len(rows), len(attributes)), order="F"), {}
    for position, (attribute, cells) in enumerate(zip(attributes, given, strict=True)):
        if attribute.kind is None and all(map(_NUMBER.fullmatch, cells.values())):
            numbers[list(cells), position] = list(cells.values())
        else:
            words[position] = [cells.get(row, attribute.omitted) for row in range(len(rows))]
    frame = pd.DataFrame(numbers, copy=False)
    for position, column in words.items():
        frame[position] = pd.array(column, "str")
    return frame.set_axis(names, axis=1)


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Read `lines` up to @data, and give the attributes that they declare."""
    attributes = []
    for number, line in lines:
        keyword, name, kind, *rest = [*_tokens(line), "", "", ""]
        if keyword.lower() == "@data":
            break
        if keyword.lower() != "@attribute":
            continue
        if kind.lower() == "relational":
            raise InputError(
                "Line {line:,} declares a relational attribute, which is a table within the "
                "table. Flatten it, and save the file again.",
                line=number,
            )
        values = tuple(_value(token) for token in rest if token not in ("", "}"))
        if kind == "{":
            attributes.append(_Attribute(_value(name), values, "category"))
        else:
            declared = _date_kind(" ".join(values)) if kind.lower() == "date" else None
            attributes.append(_Attribute(_value(name), None, declared))
    if not attributes:
        raise InputError("This ARFF file declares no attributes. Save it again, or as CSV.")
    return attributes


def _date_kind(java_format: str) -> str | None:
    """Translate a format such as dd/MM/yyyy. Return None if there is none, or none for Python."""
    parts = []
    for match in _DATE_PART.finditer(java_format):
        part = match[0]
        if match["letter"] and part not in _DATE_FIELDS:
            return None
        parts.append(_DATE_FIELDS.get(part, part.strip("'").replace("%", "%%")))
    return DATE_IN_FORMAT + "".join(parts) if parts else None


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _value(token: str) -> str:
    if len(token) < 2 or token[0] != token[-1] or token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _full_row(tokens: list[str], line: str, width: int, number: int) -> list[str]:
    # Files that Weka did not write often lack the quotation marks around values with spaces.
    cells = tokens if len(tokens) == width else _BETWEEN_COMMAS.findall(line.strip())
    if len(cells) != width:
        raise InputError(
            "Line {line:,} has {n_values:# value|# values}, but the file declares "
            "{n_attributes:# attribute|# attributes}. Correct or remove the line.",
            line=number,
            n_values=len(tokens),
            n_attributes=width,
        )
    return list(map(_value, cells))


def _sparse_row(tokens: list[str], width: int, number: int) -> dict[int, str]:
    try:
        pairs = zip(tokens[1:-1:2], tokens[2:-1:2], strict=True)
        return {range(width)[int(position)]: _value(value) for position, value in pairs}
    except (ValueError, IndexError) as error:
        raise InputError(
            "Line {line:,} must hold pairs of an attribute's position, from 0 to "
            "{last_position}, and its value. Correct or remove the line.",
            line=number,
            last_position=width - 1,
        ) from error
