"""The cells of new rows as a model's features, with a count of all that could not be read so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from ensdiv_core.messages import listed
from ensdiv_core.tables.cells import is_missing_number
from ensdiv_core.tables.new_numbers import Marks, read_numbers
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.spellings import find_spellings
from ensdiv_core.words import counted

_MAX_NOTICES_OF_A_KIND = 5


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    values: pd.Series
    n_missing: int
    """Cells that are empty, or that say "missing"."""
    strays: pd.Series
    """The other cells that are no number, or no known category, by row."""
    remark: str = ""


def read_features(
    cells: Mapping[str, pd.Series], schema: Schema, marks: Mapping[str, Marks]
) -> tuple[pd.DataFrame, list[str]]:
    """Return the features, and notices. `marks` has an entry for each column of numbers."""
    numbers = [_read_number(name, cells[name], schema, marks[name]) for name in schema.numbers]
    categories = [
        read_category(name, cells[name], known, schema.layout.decided.keep_case)
        for name, known in schema.categories.items()
    ]
    notices = [
        *_stray_notices(numbers, "hold no number", "They are treated as missing."),
        *unknown_value_notices(categories),
        *_missing_notice(numbers, "Missing numbers are filled in as they were in training"),
        *_missing_notice(categories, "Missing categories count as a category of their own"),
        *_remarks(numbers),
        *_range_notice(numbers, schema),
    ]
    return pd.DataFrame({f.name: f.values for f in numbers + categories}, copy=False), notices


def _read_number(name: str, cells: pd.Series, schema: Schema, marks: Marks) -> Feature:
    values, remark = read_numbers(name, cells, schema, marks)
    unread = cells[values.isna()]
    is_missing = is_missing_number(unread)
    return Feature(name, values, int(is_missing.sum()), unread[~is_missing], remark)


def read_category(
    name: str, cells: pd.Series, known: Sequence[str], keep_case: bool = False
) -> Feature:
    positions = find_spellings(cells, known, keep_case=keep_case, truth_values=True)
    spelled = pd.array(known, "str").take(positions.fillna(-1).to_numpy(int), allow_fill=True)
    unknown = cells[positions.isna()]
    is_missing = is_missing_number(unknown)
    strays = unknown[~is_missing].str.strip()
    return Feature(
        name, pd.Series(spelled, cells.index).fillna(strays), int(is_missing.sum()), strays
    )


def unknown_value_notices(categories: list[Feature]) -> list[str]:
    return _stray_notices(
        categories,
        "hold a value that was never trained on",
        "For those rows, the model relies on the other columns.",
    )


def _stray_notices(features: list[Feature], what: str, outcome: str) -> list[str]:
    odd = sorted((f for f in features if len(f.strays)), key=lambda f: -len(f.strays))
    notices = [
        f"Cells in “{f.name}” that {what}: {len(f.strays):,} of {len(f.values):,}, such as "
        f"“{f.strays.iloc[0][:40]}” in row {f.strays.index[0] + 1:,}. {outcome}"
        for f in odd[:_MAX_NOTICES_OF_A_KIND]
    ]
    if others := odd[_MAX_NOTICES_OF_A_KIND:]:
        cells = counted(sum(len(f.strays) for f in others), "cell")
        notices.append(f"The same is true of {cells} in {counted(len(others), 'more column')}.")
    return notices


def _missing_notice(features: list[Feature], outcome: str) -> list[str]:
    gappy = sorted((f for f in features if f.n_missing), key=lambda f: -f.n_missing)
    if not gappy:
        return []
    total = counted(sum(f.n_missing for f in gappy), "cell")
    return [f"{outcome}: {total}, in {listed([f'“{f.name}” ({f.n_missing:,})' for f in gappy])}."]


def _remarks(features: list[Feature]) -> list[str]:
    remarks = [feature.remark for feature in features if feature.remark]
    if others := remarks[_MAX_NOTICES_OF_A_KIND:]:
        more = f"The same is true of {counted(len(others), 'more column')}."
        return [*remarks[:_MAX_NOTICES_OF_A_KIND], more]
    return remarks


def _range_notice(numbers: list[Feature], schema: Schema) -> list[str]:
    """A sign that columns have moved, or are in other units."""
    outside = [
        f"“{f.name}”"
        for f in numbers
        if f.values.between(*schema.numbers[f.name]).sum() < f.values.count() / 2
    ]
    return (
        [f"In these columns, most values are outside the training range: {listed(outside)}."]
        if outside
        else []
    )
