"""A file of rows to predict: all of its rows, and which of its columns the model needs."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd
import regex

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables.cells import is_missing_number, text_of
from ensdiv_core.tables.containers import unpack
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.dates import to_dates
from ensdiv_core.tables.dialect import Expected
from ensdiv_core.tables.grid import Grid
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.limits import MAX_COLUMNS
from ensdiv_core.tables.new_numbers import Marks
from ensdiv_core.tables.new_values import read_features
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.quantities import Quantities
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.spellings import find_spellings
from ensdiv_core.words import unused_name

_CELLS_JUDGED = 20
_NO_FIT, _BY_POSITION, _BY_NAME = range(3)
_NOTICE_WITHOUT_LABEL = Message(
    "Columns are matched by position, as in the training table without its label."
)
# In body-weight a hyphen only joins two words, while in CD4- and CD4-CD8+ it is a sign.
_JOINING_HYPHEN = r"(?<=[^\W\d_])-(?=[^\W_])|(?<=\d)-(?=\d)| - "
_PUNCTUATION = r"(?:_|[^\w\p{S}%‰#*!'′-])+"


@dataclass(frozen=True, eq=False)
class NewRows:
    typed: pd.DataFrame = field(repr=False)
    """Every row and column of the file, with each cell's own text."""
    X: pd.DataFrame = field(repr=False)
    """The same rows, as the model takes them."""
    names: tuple[str, ...]
    """The file's columns, with each feature under the model's name for it."""
    layout: Layout
    notices: tuple[str, ...]
    marks: dict[str, Marks] = field(repr=False)
    """For each feature that is a number, how the mark in 1,234 was read."""

    def take(self, rows: slice) -> "NewRows":
        return replace(self, typed=self.typed.iloc[rows], X=self.X.iloc[rows])

    @property
    def typed_features(self) -> pd.DataFrame:
        """Give the cells behind `X`, under its names. A feature that LIBSVM left out is 0."""
        return self.typed.set_axis(self.names, axis=1).reindex(
            columns=self.X.columns, fill_value="0" if self.layout.form == "LIBSVM" else ""
        )


def read_new_rows(data: bytes, options: Options, schema: Schema) -> NewRows:
    """Read a file as the training table was read. No row's values depend on another row."""
    contents, grid = _oriented(data, options, schema)
    sources, notices = _find_columns(grid.layout, schema)
    if grid.layout.decided.transpose and not options.transpose:
        notices.insert(0, Message("The file has its samples in columns, and is turned."))
    cells = grid.typed()
    rows = grid.rows_of(cells)
    if rows.footer:
        notices.append(
            Message(
                "“{text}” looks like a note or total, but is predicted as a row.", text=rows.footer
            )
        )
    # LIBSVM leaves out the features that are 0, and JSON may leave out those that are missing.
    absent = pd.Series("0" if contents.form == "LIBSVM" else None, cells.index, "str")
    needed = {
        name: absent
        if at is None
        else _decoded(cells[at], grid.layout.columns[at], contents, name, schema)
        for name, at in sources.items()
    }
    marks = {name: _marks(name, sources[name], grid, options, schema) for name in schema.numbers}
    X, about_values = read_features(needed, schema, marks, options.day_first)
    notices = [*grid.notices, *rows.notices, *notices, *about_values]
    typed, features = grid.named(cells), {at: name for name, at in sources.items()}
    names = tuple(
        features.get(at) or unused_name(name, sources)
        for at, name in enumerate(grid.layout.columns)
    )
    return NewRows(typed, X, names, grid.layout, tuple(notices), marks)


def label_cells(rows: NewRows, schema: Schema) -> pd.Series | None:
    """Give the cells of the label, if the file has it. It is found as the features are."""
    layout, trained = rows.layout, schema.layout
    at = _by_name(layout, replace(schema, texts=(*schema.texts, schema.label))).get(schema.label)
    is_by_position = not (layout.has_names and (trained.has_names or _by_name(layout, schema)))
    if is_by_position and layout.form not in ("LIBSVM", "MATLAB"):
        is_whole = schema.label in trained.columns and len(layout.columns) >= len(trained.columns)
        at = trained.columns.index(schema.label) if is_whole else None
    is_absent = at is None or at >= rows.typed.shape[1] or rows.names[at] in schema.features
    return None if is_absent else rows.typed.iloc[:, at]


def _oriented(data: bytes, options: Options, schema: Schema) -> tuple[Contents, Grid]:
    """Give the file as `options` ask, or the other way round if only that fits the model."""

    def read(transpose: bool) -> tuple[Contents, Grid]:
        how = replace(options, transpose=transpose)
        contents = unpack(data, how, schema.layout)
        if contents.form == "GEO" and not transpose:
            return read(True)
        return contents, _find_grid(contents, how, schema)

    def other_way(better_than: int) -> tuple[Contents, Grid] | None:
        with suppress(InputError):
            other = read(not options.transpose)
            return other if _fit(other[1].layout, schema) > better_than else None
        return None

    try:
        asked = read(options.transpose)
    except InputError:
        if other := other_way(_NO_FIT):
            return other
        raise
    fit = _fit(asked[1].layout, schema)
    is_too_long = not options.transpose and _count_lines(asked[0]) > MAX_COLUMNS
    return asked if fit == _BY_NAME or is_too_long else other_way(fit) or asked


def _count_lines(contents: Contents) -> int:
    return contents.data.count(b"\n") if isinstance(contents.data, bytes) else 0


def _fit(layout: Layout, schema: Schema) -> int:
    """Say how surely the columns are the model's. Their number counts if training was turned."""
    if layout.form == "MATLAB":
        return _BY_NAME if _in_matrix(layout, schema) else _NO_FIT
    if layout.has_names and len(_by_name(layout, schema)) > len(schema.features) / 2:
        return _BY_NAME
    has_as_many = len(schema.layout.columns) - len(layout.columns) in (0, 1)
    is_by_position = has_as_many and not (layout.has_names and schema.layout.has_names)
    return _BY_POSITION if is_by_position and schema.layout.decided.transpose else _NO_FIT


def _decoded(
    cells: pd.Series, column: str, contents: Contents, feature: str, schema: Schema
) -> pd.Series:
    """Give a column's cells as codes or as labels, whichever the model was trained on."""
    own, trained = contents.codes.get(column), schema.layout.codes.get(feature)
    known = [] if feature in schema.texts else schema.categories.get(feature)
    if own and own.labels:
        stored, labels = contents.unlabelled[column], pd.Series([*own.labels.values()], dtype="str")
        wants_labels = known is not None and (
            (trained and trained.labels) or not known or find_spellings(labels, known).count()
        )
        cells = own.labelled(stored) if wants_labels else text_of(stored)
    if trained is None:
        return cells
    return trained.as_codes(cells) if known is None else trained.as_labels(cells)


def _marks(name: str, at: int | None, grid: Grid, options: Options, schema: Schema) -> Marks:
    """Decide from the file's form, and never from its rows, what the mark in 1,234 can mean."""
    new, trained = grid.layout, schema.layout
    stored = grid.source if isinstance(grid.source, pd.DataFrame) else None
    holds_numbers = at is None or (stored is not None and stored[at].dtype.kind in "iuf")
    was_stored_so = new.decided.transpose and not new.is_text_or_sheet
    if holds_numbers or was_stored_so or new.columns[at or 0] in new.codes:
        return Marks.of_decimal(".", is_certain=True)
    is_like_training = (new.form, new.decided.separator) == (
        trained.form,
        trained.decided.separator,
    )
    # To name the training file's mark again does not overrule a column that had its own.
    keeps_own_mark = name in trained.decimals and options.decimal == trained.decided.decimal
    if options.decimal and not (is_like_training and keeps_own_mark):
        return Marks.of_decimal(options.decimal, is_certain=True)
    if is_like_training or new.form == "Parquet":
        return Marks.as_in_training(schema, name)
    # Another program wrote this file, so only the size of the column's numbers can tell.
    has_thousands = name in schema.with_thousands
    points_are_decimal = new.decided.separator in (",", None)
    return Marks(point_groups=has_thousands and not points_are_decimal, comma_groups=has_thousands)


def _find_grid(contents: Contents, options: Options, schema: Schema) -> Grid:
    """Give the grid. If no line names the features, their values decide whether it has a header."""
    expected = Expected(
        names=schema.features,
        may_have_two_header_rows=schema.layout.n_header_rows == 2,
        may_have_one_column=len(schema.features) == 1,
    )
    grid = Grid.of(contents, options, expected)
    is_settled = options.header_row is not None or grid.layout.decided.header_row is None
    is_settled |= options.transpose
    if is_settled or not grid.layout.has_names or _by_name(grid.layout, schema):
        return grid
    headless = Grid.of(contents, replace(options, header_row=0), expected)
    positions = _by_position(headless.layout, schema)
    if positions and _could_be_row(headless.typed(1).iloc[0], positions, schema):
        return headless
    return grid


def _could_be_row(cells: pd.Series, positions: dict[str, int], schema: Schema) -> bool:
    def fits(name: str) -> bool:
        cell = pd.Series([cells[positions[name]]], dtype="str")
        if name in schema.dates:
            read = to_dates(cell, None).values
        elif name in schema.categories:
            read = find_spellings(cell, schema.categories[name], truth_values=True)
        else:
            read = Quantities.of(cell).values(schema.notation(name))
        return bool((read.notna() | is_missing_number(cell)).all())

    # Any cell could be a text, so a text tells nothing.
    judged = [name for name in schema.features if name not in schema.texts][:_CELLS_JUDGED]
    is_complete = len(positions) == len(schema.features)
    return is_complete and sum(map(fits, judged)) >= max(1, len(judged)) / 2


def _find_columns(layout: Layout, schema: Schema) -> tuple[dict[str, int | None], list[str]]:
    """Give each feature's position in the new file, and a notice if its name did not give it."""
    is_libsvm = layout.form == "LIBSVM"
    if is_libsvm and schema.layout.form != "LIBSVM":
        raise InputError(
            "The file is in LIBSVM's format, which numbers its features, but the model needs "
            "these columns: {features}. Give the rows in the form of the training table.",
            features=listed(quoted(schema.features), 5),
        )
    if layout.form == "MATLAB":
        return _matrix_columns(layout, schema)
    positions = _by_name(layout, schema) if layout.has_names else {}
    renamed = [
        Message("“{column}” as “{feature}”", column=layout.columns[at], feature=name)
        for name, at in positions.items()
        if name != layout.columns[at]
    ]
    notices = list[str]()
    if renamed:
        notices.append(
            Message(
                "These columns are taken by a similar name: {columns}.", columns=listed(renamed)
            )
        )
    if not positions and not (layout.has_names and schema.layout.has_names):
        positions = _by_position(layout, schema)
        has_label = len(layout.columns) >= len(schema.layout.columns)
        notices.append(
            Message("Columns are matched by position, as in the training table.")
            if has_label
            else _NOTICE_WITHOUT_LABEL
        )
    absent = [name for name in schema.features if name not in positions]
    if absent and layout.form == "JSON" and layout.has_names and len(absent) <= len(positions):
        notices.append(
            Message(
                "No row of the JSON file has these keys, so their values are missing: {features}.",
                features=listed(quoted(absent), 5),
            )
        )
    elif absent and not is_libsvm:
        raise InputError(_explain_absent(absent, layout, schema))
    return {name: positions.get(name) for name in schema.features}, notices


def _matrix_columns(layout: Layout, schema: Schema) -> tuple[dict[str, int | None], list[str]]:
    if not (positions := _in_matrix(layout, schema)):
        raise InputError(
            "The MATLAB file's matrix does not have the model's {n:# feature|# features}. Give "
            "the same columns as in training, in the same order.",
            n=len(schema.features),
        )
    return dict(positions), [] if schema.layout.form == "MATLAB" else [_NOTICE_WITHOUT_LABEL]


def _in_matrix(layout: Layout, schema: Schema) -> dict[str, int]:
    """Give each feature's position in MATLAB's X, whose columns have no names."""
    width, features = sum(name[0] == "f" for name in layout.columns), set(schema.features)
    names = [name for name in schema.layout.columns or schema.features if name != schema.label]
    if len(names) != width:
        names = [name for name in names if name in features]
    if schema.layout.form == "MATLAB" and layout.columns == schema.layout.columns:
        names = list(layout.columns[:width])  # A file without Y has its label in X.
    return {name: at for at, name in enumerate(names) if name in features and len(names) == width}


def _name_key(name: str) -> str:
    """Return a name without its case, spaces and punctuation, but with signs such as + and <."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("−", "-").replace("–", "-")
    text = regex.sub(_JOINING_HYPHEN, " ", text)
    # What parts two digits counts, or PM2.5 would be PM25.
    words = regex.sub(_PUNCTUATION, " ", text).strip()
    return regex.sub(r"(?<!\d) | (?!\d)", "", words) or name


def _by_name(layout: Layout, schema: Schema) -> dict[str, int]:
    """Give the position of each feature that the file names.

    A name may differ in case, spaces and punctuation, if that leaves no doubt.
    """
    exact = {name: at for at, name in enumerate(layout.columns)}
    taken = {*schema.features, *schema.layout.columns}
    others = pd.Series({name: _name_key(name) for name in exact if name not in taken}, dtype="str")
    lacking = pd.Series({n: _name_key(n) for n in schema.features if n not in exact}, dtype="str")
    by_key = {key: name for name, key in others.drop_duplicates(keep=False).items()}
    positions = {name: exact[name] for name in schema.features if name in exact}
    return positions | {
        name: exact[by_key[key]]
        for name, key in lacking.drop_duplicates(keep=False).items()
        if key in by_key
    }


def _by_position(layout: Layout, schema: Schema) -> dict[str, int]:
    """Give each feature's position by the training table's order, with or without the label."""
    names, width = list(schema.layout.columns), len(layout.columns)
    if width < len(names):
        names = [name for name in names if name != schema.label]
    if schema.layout.has_names and width != len(names):
        return {}
    positions = {name: at for at, name in enumerate(names[:width])}
    return {name: positions[name] for name in schema.features if name in positions}


def _explain_absent(absent: list[str], layout: Layout, schema: Schema) -> Message:
    if layout.has_names and schema.layout.has_names:
        return Message(
            "The file lacks columns that the model needs: {features}. Its columns are {columns}. "
            "Rename the columns, or add them with empty cells. If the file was misread, choose "
            "its encoding, separator or header row.",
            features=listed(quoted(absent), 5),
            columns=listed(quoted(layout.columns), 5),
        )
    width = len(schema.layout.columns)
    if not width:
        return Message(
            "The file has no header. Add one that names the columns: {features}.",
            features=listed(quoted(absent), 5),
        )
    return Message(
        "The file has {n_columns:# column|# columns}, which must be matched by position, but the "
        "training table had {n_expected:,} and the label. Give the same columns in the same order.",
        n_columns=len(layout.columns),
        n_expected=width - 1,
    )
