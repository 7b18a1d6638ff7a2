"""The cells of new rows as a model's features, with a count of all that could not be read so."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, paragraph, quoted
from ensdiv_core.tables.cells import is_missing_number, trimmed, without_missing
from ensdiv_core.tables.dates import DateStyle, to_dates
from ensdiv_core.tables.features import MANY_VALUES
from ensdiv_core.tables.new_numbers import ENOUGH_TO_REFUSE, Marks, read_numbers
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.spellings import find_spellings

_MAX_NOTICES_OF_A_KIND = 5
_OTHER_COLUMNS_COUNT = Message("For those rows, the model relies on the other columns.")


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    values: pd.Series
    n_missing: int
    """Cells that are empty, or that say "missing"."""
    strays: pd.Series
    """The other cells that are no number, no date or no known category, by row."""
    remark: str = ""

    @classmethod
    def of(cls, name: str, cells: pd.Series, values: pd.Series, remark: str) -> "Feature":
        """Sort the `cells` that gave none of the `values` into missing ones and strays."""
        if not values.hasnans:  # This saves time on the thousands of columns of a gene table.
            return cls(name, values, 0, cells.iloc[:0], remark)
        unread = cells[values.isna()]
        is_missing = is_missing_number(unread)
        return cls(name, values, int(is_missing.sum()), unread[~is_missing], remark)


def read_features(
    cells: Mapping[str, pd.Series],
    schema: Schema,
    marks: Mapping[str, Marks],
    day_first: bool | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the features, and notices. `marks` has an entry for each column of numbers."""
    numbers = [
        Feature.of(name, cells[name], *read_numbers(name, cells[name], schema, marks[name]))
        for name in schema.numbers
    ]
    categories = [
        read_category(name, cells[name], known, schema.layout.decided.keep_case)
        for name, known in schema.categories.items()
    ]
    dates = [
        read_dates(name, cells[name], style, day_first) for name, style in schema.dates.items()
    ]
    notices = [
        *_stray_notices(numbers, _not_a_number_notice),
        *unknown_value_notices(categories),
        *date_notices(dates),
        *_missing_notices(numbers + dates, categories),
        *_remarks(numbers),
        *_range_notice(numbers, schema),
    ]
    values = {feature.name: feature.values for feature in numbers + categories + dates}
    values |= {name: without_missing(trimmed(cells[name])) for name in schema.texts}
    return pd.DataFrame({name: values[name] for name in schema.features}, copy=False), notices


def read_dates(name: str, cells: pd.Series, style: DateStyle, day_first: bool | None) -> Feature:
    dates = to_dates(trimmed(cells), day_first, style)
    if dates.is_doubtful:
        raise InputError(
            "The dates in “{column}” can be read day first or month first, and the training table "
            "wrote them in another way. Write them as 2024-12-31, or say which with --day-first "
            "or --month-first.",
            column=name,
        )
    note = paragraph(*dates.notes)
    remark = note and Message("In “{column}”: {note}", column=name, note=note)
    feature = Feature.of(name, cells, style.on_its_clock(dates.values), remark)
    if not feature.values.count() and feature.strays.nunique() >= ENOUGH_TO_REFUSE:
        raise InputError(
            "No cell of “{column}” holds a date. The first is “{cell}”. Write the dates as "
            "2024-12-31, or format them as dates in your spreadsheet.",
            column=name,
            cell=feature.strays.iloc[0][:40],
        )
    return feature


def date_notices(dates: list[Feature]) -> list[str]:
    return [*_stray_notices(dates, _not_a_date_notice), *_remarks(dates)]


def read_category(
    name: str, cells: pd.Series, known: Sequence[str], keep_case: bool = False
) -> Feature:
    positions = find_spellings(cells, known, keep_case=keep_case, truth_values=True)
    spelled = pd.array(known, "str").take(positions.fillna(-1).to_numpy(int), allow_fill=True)
    # Among very many values, a new one is still read by its spelling.
    remark = _OTHER_COLUMNS_COUNT if len(known) <= MANY_VALUES else ""
    feature = Feature.of(name, cells, pd.Series(spelled, cells.index), remark)
    strays = feature.strays.str.strip()
    return replace(feature, values=feature.values.fillna(strays), strays=strays)


def unknown_value_notices(categories: list[Feature]) -> list[str]:
    return _stray_notices(categories, _unknown_value_notice)


def _not_a_number_notice(feature: Feature) -> Message:
    return Message(
        "Cells in “{column}” that hold no number: {n:,} of {n_rows:,}, such as “{cell}” in row "
        "{row:,}. They are treated as missing.",
        **_about_strays(feature),
    )


def _not_a_date_notice(feature: Feature) -> Message:
    return Message(
        "Cells in “{column}” that hold no date: {n:,} of {n_rows:,}, such as “{cell}” in row "
        "{row:,}. They are treated as missing.",
        **_about_strays(feature),
    )


def _unknown_value_notice(feature: Feature) -> Message:
    count = Message(
        "Cells in “{column}” that hold a value that was never trained on: {n:,} of {n_rows:,}, "
        "such as “{cell}” in row {row:,}.",
        **_about_strays(feature),
    )
    return paragraph(count, feature.remark)


def _about_strays(feature: Feature) -> dict[str, object]:
    return {
        "column": feature.name,
        "n": len(feature.strays),
        "n_rows": len(feature.values),
        "cell": feature.strays.iloc[0][:40],
        "row": feature.strays.index[0] + 1,
    }


def _stray_notices(features: list[Feature], notice_on: Callable[[Feature], str]) -> list[str]:
    """Give a notice on each of the features with the most strays, and one on all the others."""
    odd = sorted((f for f in features if len(f.strays)), key=lambda f: -len(f.strays))
    notices = [notice_on(feature) for feature in odd[:_MAX_NOTICES_OF_A_KIND]]
    if others := odd[_MAX_NOTICES_OF_A_KIND:]:
        n_cells = sum(len(feature.strays) for feature in others)
        notices.append(
            Message(
                "The same is true of {n_cells:# cell|# cells} in "
                "{n_columns:# more column|# more columns}.",
                n_cells=n_cells,
                n_columns=len(others),
            )
        )
    return notices


def _missing_notices(numbers: list[Feature], categories: list[Feature]) -> list[str]:
    notices = list[str]()
    if n_cells := sum(feature.n_missing for feature in numbers):
        notices.append(
            Message(
                "Missing numbers are filled in as they were in training: "
                "{n_cells:# cell|# cells}, in {columns}.",
                n_cells=n_cells,
                columns=_columns_with_gaps(numbers),
            )
        )
    if n_cells := sum(feature.n_missing for feature in categories):
        notices.append(
            Message(
                "Missing categories count as a category of their own: {n_cells:# cell|# cells}, "
                "in {columns}.",
                n_cells=n_cells,
                columns=_columns_with_gaps(categories),
            )
        )
    return notices


def _columns_with_gaps(features: list[Feature]) -> Message:
    with_gaps = sorted((f for f in features if f.n_missing), key=lambda f: -f.n_missing)
    return listed(Message("“{column}” ({n:,})", column=f.name, n=f.n_missing) for f in with_gaps)


def _remarks(features: list[Feature]) -> list[str]:
    remarks = [feature.remark for feature in features if feature.remark]
    if others := remarks[_MAX_NOTICES_OF_A_KIND:]:
        more = Message(
            "The same is true of {n_columns:# more column|# more columns}.", n_columns=len(others)
        )
        return [*remarks[:_MAX_NOTICES_OF_A_KIND], more]
    return remarks


def _range_notice(numbers: list[Feature], schema: Schema) -> list[str]:
    """Give a notice on columns outside the training range: they may have moved or changed unit."""
    outside = [
        f.name
        for f in numbers
        if f.values.between(*schema.numbers[f.name]).sum() < f.values.count() / 2
    ]
    if not outside:
        return []
    return [
        Message(
            "In these columns, most values are outside the training range: {columns}.",
            columns=listed(quoted(outside)),
        )
    ]
