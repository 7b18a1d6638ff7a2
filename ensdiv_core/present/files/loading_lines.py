"""Python that loads a saved model without ensdiv, and predicts the rows of a file."""

import json
import re
import textwrap
from typing import Any

from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.units import PERCENT
from ensdiv_core.team_model import card as cards
from ensdiv_core.team_model.estimator_file import OWN_TYPES, TRUSTED
from ensdiv_core.team_model.file import SavedModel

_PACKAGES = {"workbook": ["python-calamine"], "Parquet": ["pyarrow"]}
# What the reader calls a column whose own name is blank or taken.
_MADE_UP_NAME = re.compile(r"column \d+|.* \(\d+\)")
_LINES = """\
# pip install {packages}{own}
import json
import zipfile

import pandas as pd
import skops.io

trusted = [
{trusted}
]
model = skops.io.load({model}, trusted=trusted)
with zipfile.ZipFile({model}) as archive:
    card = json.loads(archive.read({card}))

{reading}

{demands}
X = {{}}
for name in card["numbers"]:
    cells = rows[name].astype("str").str.strip().str.lower().replace({{"true": "1", "false": "0"}})
{numbers}
    X[name] = numbers.where(numbers.abs() < 1e38)
    if X[name].hasnans:
        print(name, "has", X[name].isna().sum(), "cells without a number. They count as missing.")
for name, known in card["categories"].items():
{categories}
    X[name] = cells.mask(cells.isin(["", "?"])).astype("str")
    if not X[name].isin(known).all():
        print(name, "has", (~X[name].isin(known)).sum(), "cells that are empty or new.")
labels = model.predict(pd.DataFrame(X)){probabilities}"""
_NEEDS_ENSDIV = "\n# KNORA-U is a member, and scikit-learn lacks it. So install ensdiv as well."
_KEEPING_CASE = '    cells = rows[name].astype("str").str.strip()'
_IGNORING_CASE = """\
    cells = rows[name].astype("str").str.strip()
    spelled = cells.str.lower().map({value.lower(): value for value in known})
    cells = cells.where(cells.isin(known) | spelled.isna(), spelled)"""


def loading_lines(
    model: SavedModel, model_file: str, table_file: str, rows: NewRows | None = None
) -> str:
    """`table_file` is the name of the file that `rows` came from, or else of the training table."""
    card = model.card
    trained = card.schema.layout
    layout, names = (rows.layout, rows.names) if rows else (trained, trained.columns)
    pins = [f"{name}=={number}" for name, number in card.versions.items() if name != "ensdiv"]
    trusted = (*TRUSTED, *OWN_TYPES) if model.needs_ensdiv else TRUSTED
    return _LINES.format(
        packages=" ".join(pins + _PACKAGES.get(layout.form, [])),
        trusted="\n".join(f"    {_code(name)}," for name in trusted),
        own=_NEEDS_ENSDIV if model.needs_ensdiv else "",
        model=_code(model_file),
        card=_code(cards.NAME),
        reading=_reading(table_file, layout, names),
        demands=_comment(_demands(trained, layout)),
        numbers=textwrap.indent(_conversion(trained, layout), "    "),
        categories=_KEEPING_CASE if trained.decided.keep_case else _IGNORING_CASE,
        probabilities=_probabilities(model),
    )


def _probabilities(model: SavedModel) -> str:
    if not hasattr(model.team, "predict_proba"):
        return ""
    method = "predict_proba" if hasattr(model.estimator, "predict_proba") else "transform"
    return f"\nprobabilities = model.{method}(pd.DataFrame(X))  # In the order of model.classes_."


def _reading(file: str, layout: Layout, names: tuple[str, ...]) -> str:
    """Lines that give `rows`, with every cell as text. `names` are the model's for the columns."""
    how = layout.decided
    tidy = 'rows.columns = [" ".join(str(name).split()) for name in rows.columns]'
    if layout.form == "Parquet":
        stored = (
            f"rows = pd.read_parquet({_code(file)})\n"
            "rows = rows.reset_index(drop=not any(rows.index.names))"
        )
        renamed = {old: new for old, new in zip(layout.columns, names, strict=True) if old != new}
        renaming = [f"rows = rows.rename(columns={_code(renamed)})"] if renamed else []
        return "\n".join([stored, tidy, *renaming])
    as_text: dict[str, Any] = {"dtype": "str", "keep_default_na": False}
    if how.header_row is None:
        advice = (
            f"pandas does not read {layout.form}. Save the rows as CSV, in UTF-8, with commas "
            "between the values and the model's names for the columns in the first line."
        )
        return "\n".join([_comment(advice), _call("read_csv", "rows.csv", as_text), tidy])
    if layout.form == "workbook":
        function, options = "read_excel", {"sheet_name": how.sheet, "engine": "calamine"}
    else:
        separator = r"\s+" if how.separator == " " else how.separator
        function, options = "read_csv", {"sep": separator, "encoding": how.encoding}
        as_text |= {"skipinitialspace": True, "index_col": False}
        as_text |= {"skip_blank_lines": False} if len(layout.columns) == 1 else {}
    is_renamed = names != layout.columns or any(map(_MADE_UP_NAME.fullmatch, names))
    if layout.has_names and layout.n_header_rows == 1 and not is_renamed:
        about = f"A file that is {layout.describe()}, with one value to a cell."
        by_name = options | as_text | {"skiprows": how.header_row - 1}
        return "\n".join([_comment(about), _call(function, file, by_name), tidy])
    about = "From its very first column on, the file must have these columns, in this order."
    by_position = options | as_text | {"header": None, "skiprows": layout.lines_above_data}
    naming = f"names = {_code(names)}\nrows = rows.rename(columns=dict(enumerate(names)))"
    if layout.form == "workbook":
        about = "The sheet must end with these columns, in this order."
        naming = (
            f"names = {_code(names)}\nrows = rows.iloc[:, -len(names) :].set_axis(names, axis=1)"
        )
    return "\n".join([_comment(about), _call(function, file, by_position), naming])


def _conversion(trained: Layout, layout: Layout) -> str:
    """Lines that turn the text `cells` into `numbers`."""
    has_commas = layout.decided.decimal == ","
    units = sorted({unit.lower() for unit in trained.units.values()} - {PERCENT})
    grouping = r"\." if has_commas else ","
    ignored = "|".join(
        [r"[\s%$€£¥]", rf"{grouping}(?=\d{{3}}\b)", *(f"{re.escape(u)}s?$" for u in units)]
    )
    lines = [f'bare = cells.str.replace({_code(ignored)}, "", regex=True)']
    if has_commas:
        lines.append('bare = bare.str.replace(",", ".")')
    lines.append('numbers = pd.to_numeric(bare, errors="coerce").astype(float)')
    if layout.form == "workbook" and PERCENT in trained.units.values():
        lines += [
            'is_share = ~cells.str.contains("%")  # A workbook holds 90% as 0.9.',
            'if card["layout"]["units"].get(name) == "%" and numbers[is_share].median() <= 1:',
            "    numbers = numbers.mask(is_share, (numbers * 100).round(12))",
        ]
    return "\n".join(lines)


def _demands(trained: Layout, layout: Layout) -> str:
    example = "-1.234,5" if layout.decided.decimal == "," else "-1,234.5"
    percent = ""
    if layout.form == "workbook":
        percent = " Only a column that held percentages in training may have a percent format."
    elif PERCENT in trained.units.values():
        percent = " A percentage is written as 90% or 90, not as 0.9."
    case = "" if trained.decided.keep_case else ", apart from letter case"
    return (
        f"Numbers are written like {example}, in the units of the training table; TRUE and FALSE "
        f"are 1 and 0.{percent} Categories are spelled as in training{case}."
    )


def _call(function: str, file: str, options: dict[str, Any]) -> str:
    arguments = [_code(file), *(f"{name}={_code(value)}" for name, value in options.items())]
    return (
        f"rows = pd.{function}(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
    )


def _code(value: object) -> str:
    """JSON's text and lists are also Python's, and have its usual quotation marks."""
    is_constant = value is None or isinstance(value, bool)
    return repr(value) if is_constant else json.dumps(value, ensure_ascii=False)


def _comment(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 88, initial_indent="# ", subsequent_indent="# ")
