"""A saved model, for predicting and scoring files and tables."""

import re
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import pandas as pd
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError, warn
from ensdiv_core.present import scoring as wording
from ensdiv_core.present.predicted_rows import predicted_rows
from ensdiv_core.tables.grid import unique_names
from ensdiv_core.tables.limits import MAX_COLUMNS
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.quantities import EITHER_MARK
from ensdiv_core.tables.reading import Source, read_bytes
from ensdiv_core.workflows.scoring import score_rows

if TYPE_CHECKING:
    from ensdiv_core.team_model.file import SavedModel

_OPTIONS = ("encoding", "separator", "decimal", "header_row", "sheet", "day_first", "transpose")


@dataclass(frozen=True, eq=False, repr=False)
class LoadedModel:
    """Made by `load_model`."""

    _saved: "SavedModel"

    @property
    def estimator(self) -> BaseEstimator:
        """The team and its decision, in stock scikit-learn parts."""
        return self._saved.estimator

    @property
    def classes(self) -> list[str]:
        return list(self._saved.card.classes)

    @property
    def features(self) -> list[str]:
        return list(self._saved.card.schema.features)

    def predict(
        self, source: Source | pd.DataFrame, *, reasons: bool = False, **reading: Any
    ) -> pd.DataFrame:
        """Give the table that `ensdiv predict` writes, for a path, a binary file or a DataFrame.

        With `reasons`, it also has the three values that contribute most to each prediction.
        `reading` may hold `encoding`, `separator`, `decimal`, `header_row`, `sheet`,
        `day_first` and `transpose`, as for `read_table`. Each notice, such as a count of missing
        cells, is a warning.
        """
        rows, index = self._read(source, reading)
        predicted = pd.concat(predicted_rows(self._saved, rows, with_reasons=reasons))
        return predicted if index is None else predicted.set_axis(index)

    def score(self, source: Source | pd.DataFrame, **reading: Any) -> pd.DataFrame:
        """Score rows that have the label. Give a row for the team, and one for each member.

        The columns are `accuracy`, `precision`, `recall`, `f1` and `auc`, and `cost` for each row
        if the goal has costs. Each also has its 95% interval, as in `auc_low` and `auc_high`, and
        what the model expected, as in `expected_auc`. The table's `attrs` hold the `verdict`, its
        `sentence`, and the `shifted` columns. Unless the model holds, that sentence is a warning
        too. `source` and `reading` are as for `predict`.
        """
        scoring = score_rows(self._saved, self._read(source, reading)[0])
        sentence, scores = wording.verdict(scoring), wording.scores_frame(scoring)
        warn([*wording.notices(scoring), *([] if scoring.verdict == "holds" else [sentence])])
        shifted = {shift.column: shift.index for shift in scoring.shifts}
        scores.attrs = {"verdict": scoring.verdict, "sentence": str(sentence), "shifted": shifted}
        return scores

    def _read(
        self, source: Source | pd.DataFrame, reading: dict[str, Any]
    ) -> tuple[NewRows, pd.Index | None]:
        """Give the rows and, for a table, their index."""
        _check_options(reading)
        if hasattr(source, "__arrow_c_stream__") and hasattr(source, "to_pandas"):
            source = source.to_pandas()  # It is a table of polars or pyarrow.
        if isinstance(source, pd.DataFrame):
            source = _upright(source, self.features, reading.pop("transpose", False))
        data = _as_parquet(source) if isinstance(source, pd.DataFrame) else read_bytes(source)
        rows = self._saved.read(data, Options(**reading))
        warn(rows.notices)
        return rows, source.index if isinstance(source, pd.DataFrame) else None

    def __repr__(self) -> str:
        return str(wording.about_model(self._saved.card))

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self))}</p>"


def _check_options(reading: dict[str, Any]) -> None:
    for name, value in reading.items():
        if name not in _OPTIONS:
            raise InputError(
                "There is no option “{name}”. Use {options}.", name=name, options=_OPTIONS
            )
        if name == "header_row" and not isinstance(value, Integral | None):
            raise InputError(
                "header_row must be a whole number or None; got {value}.", value=repr(value)
            )
        if name in ("day_first", "transpose") and value not in (True, False, None):
            raise InputError(
                "{name} must be True or False; got {value}.", name=name, value=repr(value)
            )
        if name not in ("header_row", "day_first", "transpose") and not isinstance(
            value, str | None
        ):
            raise InputError(
                "{name} must be text or None; got {value}.", name=name, value=repr(value)
            )


def _upright(frame: pd.DataFrame, features: list[str], transpose: bool) -> pd.DataFrame:
    """Turn a frame that names the features in its index or first column, or else if asked to."""

    def names_features(names: pd.Index) -> bool:
        return pd.Index(features).isin(names.map(str)).mean() > 0.5

    if frame.empty or names_features(frame.columns) or len(frame) > MAX_COLUMNS:
        return frame
    if names_features(pd.Index(frame.iloc[:, 0])):
        frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0])
    elif not (transpose or names_features(frame.index)):
        return frame
    return frame.T.infer_objects().set_axis(unique_names(list(frame.index.map(str))), axis=1)


def _as_parquet(frame: pd.DataFrame) -> bytes:
    if not frame.columns.is_unique:
        raise InputError("Two columns have the same name. Rename one.")
    columns = {name: _storable(column) for name, column in frame.reset_index(drop=True).items()}
    return pd.DataFrame(columns).rename(columns=str).to_parquet(index=False)


def _storable(column: pd.Series) -> pd.Series:
    """Give the column in a form that Parquet can hold.

    Parquet takes only values of one plain type in a column, so any others become text.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        is_plain = column.cat.categories.dtype.kind in "biufM"
        return column if is_plain else column.astype(object).astype("str").astype("category")
    return column.map(_unambiguous).astype("str") if column.dtype == object else column


def _unambiguous(cell: object) -> object:
    """Write the float 1.234 as 1.2340, whose point cannot be taken for a mark of thousands."""
    if isinstance(cell, Real | Decimal) and not pd.isna(cell):
        return f"{cell}0" if re.fullmatch(EITHER_MARK, str(cell)) else str(cell)
    return cell


def load_model(source: Source) -> LoadedModel:
    """Load a model that the app or `--save` wrote, from a path or a binary file.

    Nothing is unpickled. Still, load only models from a source that you trust. Each notice, such
    as one on another version of scikit-learn, is a warning.

    >>> load_model("team.skops").predict("new.csv")
    """
    from ensdiv_core.team_model.file import SavedModel  # skops is slow to import.

    saved = SavedModel.from_bytes(read_bytes(source))
    warn(saved.notices)
    return LoadedModel(saved)
