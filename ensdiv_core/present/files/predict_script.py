"""A script that loads a saved model without ensdiv and predicts a file, and its requirements."""

import codecs
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import jinja2

from ensdiv_core.messages import tr
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.new_numbers import FAR_OUTSIDE, Marks
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.quantities import EITHER_MARK
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.statistics_files import PROGRAMS
from ensdiv_core.tables.units import PERCENT
from ensdiv_core.team_model import card as cards
from ensdiv_core.team_model.estimator_file import OWN_TYPES, TRUSTED
from ensdiv_core.team_model.file import SavedModel, installed_version

_READERS = {"workbook": ["python-calamine"], "Parquet": ["pyarrow"]} | {
    program: ["pyreadstat"] for program in PROGRAMS
}
# What the reader calls a column whose own name is blank or taken.
_MADE_UP_NAME = re.compile(r"column \d+|.* \(\d+\)")


def requirements(model: SavedModel, layout: Layout) -> str:
    """Pin the libraries that saved the model, and those that read a file of this layout."""
    versions = {name: installed_version(name) for name in ("scipy", *_READERS.get(layout.form, []))}
    versions |= model.card.versions
    pins = [
        f"{name}=={number}"
        for name, number in versions.items()
        if name not in ("ensdiv", "xgboost")
    ]
    if number := versions.get("xgboost"):  # The usual package brings 400 MB for graphics cards.
        pins += [f'xgboost-cpu=={number}; sys_platform != "darwin"']
        pins += [f'xgboost=={number}; sys_platform == "darwin"']
    return "".join(f"{pin}\n" for pin in sorted(pins))


def predict_script(model: SavedModel, rows: NewRows | None = None) -> str:
    """Write the script for files like that of `rows`, or else like the training table."""
    trained = model.card.schema.layout
    layout, names = (rows.layout, rows.names) if rows else (trained, trained.columns)
    marks = _marks_by_column(model.card.schema, rows)
    source = Path(__file__).with_name("predict_script.py.jinja").read_text(encoding="utf-8")
    return jinja2.Template(source, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
        purpose=tr(
            "Predict the rows of a file with the model beside this script. It was written for "
            "Python {version}.",
            version=f"{sys.version_info.major}.{sys.version_info.minor}",
        ),
        notes=_notes(model, layout),
        says=_what_it_says(),
        trusted=[*TRUSTED, *OWN_TYPES] if model.needs_ensdiv else TRUSTED,
        model_file=cards.MODEL_FILE,
        card_file=cards.NAME,
        layout=layout,
        wrappers=_wrappers(layout),
        is_statistics=layout.form in PROGRAMS,
        has_codes=bool(trained.codes or layout.codes),
        pyreadstat_encoding=layout.decided.encoding and codecs.lookup(layout.decided.encoding).name,
        is_by_name=_has_plain_header(layout),
        renamed={old: new for old, new in zip(layout.columns, names, strict=True) if old != new},
        around_numbers=_around_numbers(trained, layout, keeps_marks=bool(marks)),
        marks=marks,
        either_mark=EITHER_MARK,
        far_outside=FAR_OUTSIDE,
        has_percentages=PERCENT in trained.units.values(),
        has_texts=bool(model.card.schema.texts),
        has_dates=bool(model.card.schema.dates),
        keeps_case=trained.decided.keep_case,
        probability_method=_probability_method(model),
    )


def _notes(model: SavedModel, layout: Layout) -> Iterator[str]:
    """Yield what the script's user must know. Its code and comments are English for everyone."""
    if layout.form in ("ARFF", "LIBSVM"):
        yield tr(
            "pandas does not read {form}, so FILE is CSV, in UTF-8, with the columns' names in its "
            "first line.",
            form=layout.form,
        )
    elif layout.form == "text":
        yield tr("FILE is a text file, with the encoding and the separator that are named below.")
    else:
        form = "Excel" if layout.form == "workbook" else layout.form
        yield tr("FILE has this form: {form}.", form=form)
    if model.needs_ensdiv:
        yield tr("KNORA-U is a member, and scikit-learn lacks it. So install ensdiv as well.")


def _what_it_says() -> dict[str, str]:
    """Give the script's messages as the source of f-strings, whose fields are its own variables."""
    sentences = {
        "no_file": tr("There is no file {file}.", file="{file}"),
        "no_columns": tr(
            "The file lacks the columns {absent}. Its own are {present}.",
            absent="{absent}",
            present="{list(rows)}",
        ),
        "no_number": tr(
            "{column} has {n} cells without a number. They count as missing.",
            column="{name}",
            n="{X[name].isna().sum()}",
        ),
        "new_value": tr(
            "{column} has {n} cells that are empty or new.",
            column="{name}",
            n="{(~X[name].isin(known)).sum()}",
        ),
        "no_date": tr(
            "{column} has {n} cells without a date. They count as missing.",
            column="{name}",
            n="{read.isna().sum()}",
        ),
    }
    return {key: f"f{sentence!r}" for key, sentence in sentences.items()}


def _wrappers(layout: Layout) -> tuple[tuple[str, str], ...]:
    """Give what the script must take off the file. pandas itself expands a .csv.gz."""
    wrappers = layout.packing.wrappers
    return () if layout.form == "text" and wrappers == (("gzip", ""),) else wrappers


def _probability_method(model: SavedModel) -> str | None:
    if model.team.counts_votes:
        return None
    return "predict_proba" if hasattr(model.estimator, "predict_proba") else "transform"


def _has_plain_header(layout: Layout) -> bool:
    """Tell whether pandas would give the columns the names that ensdiv's reader gave them."""
    has_made_up_names = any(map(_MADE_UP_NAME.fullmatch, layout.columns))
    return layout.has_names and layout.n_header_rows == 1 and not has_made_up_names


def _marks_by_column(schema: Schema, rows: NewRows | None) -> dict[str, tuple[str, bool]]:
    """Give the marks that group each column's thousands, and whether that is certain.

    It is empty if the training table had one decimal mark for all columns.
    """
    if not schema.layout.decimals.keys() & schema.numbers.keys():
        return {}
    as_trained = {name: Marks.as_in_training(schema, name) for name in schema.numbers}
    return {
        name: ("." * marks.point_groups + "," * marks.comma_groups, marks.is_certain)
        for name, marks in (rows.marks if rows else as_trained).items()
    }


def _around_numbers(trained: Layout, layout: Layout, keeps_marks: bool) -> str:
    """Give a pattern for spaces, currency signs, thousands marks and the training table's units."""
    thousands_mark = r"\." if layout.decided.decimal == "," else ","
    units = sorted({unit.lower() for unit in trained.units.values()} - {PERCENT})
    endings = [f"{re.escape(unit)}s?$" for unit in units]
    marks = [] if keeps_marks else [thousands_mark + r"(?=\d{3}\b)"]
    return "|".join([r"[\s%$€£¥]", *marks, *endings])
