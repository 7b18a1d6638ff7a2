"""A fitted team as a file that loads with skops and scikit-learn alone, and its predictions."""

import io
import json
import warnings
import zipfile
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version

import numpy as np
import pandas as pd
import skops.io
from sklearn.base import BaseEstimator
from sklearn.exceptions import InconsistentVersionWarning

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.tables.limits import MAX_BYTES
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_with

FORMAT = 1
_MOST_SPELLINGS = 100
_CARD = "ensdiv.json"
# Beyond what skops trusts by itself. A file that needs any other type is refused.
TRUSTED = (
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
)


@dataclass(frozen=True)
class Card:
    """What is stored beside the model, so that new rows are read as its own table was."""

    label: str
    numbers: dict[str, list[float]]
    """Each one's lowest and highest value."""
    categories: dict[str, list[str]]
    """Each one's commonest values."""
    versions: dict[str, str]
    has_header: bool = True
    decimal: str | None = None
    keep_case: bool = False
    format: int = FORMAT


@dataclass(frozen=True, eq=False)
class SavedModel:
    estimator: BaseEstimator
    card: Card

    @classmethod
    def of(
        cls, estimator: BaseEstimator, X: pd.DataFrame, label: str, read: Options
    ) -> "SavedModel":
        """`X` holds the columns that the estimator uses, and `read` is how its table was read."""
        words = X.select_dtypes(exclude="number")
        spellings = {
            name: cells.value_counts().index[:_MOST_SPELLINGS].tolist()
            for name, cells in words.items()
        }
        versions = {name: version(name) for name in ("scikit-learn", "numpy", "pandas", "skops")}
        if any("XGB" in type(part).__name__ for part in _last_steps(estimator)):
            import xgboost

            versions["xgboost"] = xgboost.__version__
        ends = (
            X.drop(columns=list(spellings))
            .astype(float)
            .fillna(X.mean(numeric_only=True).fillna(0))
        )
        numbers = dict(zip(ends, np.column_stack([ends.min(), ends.max()]).tolist(), strict=True))
        card = Card(
            label, numbers, spellings, versions, read.header_row != 0, read.decimal, read.keep_case
        )
        return cls(estimator, card)

    def to_bytes(self) -> bytes:
        file = io.BytesIO(
            skops.io.dumps(self.estimator, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
        )
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(_CARD, json.dumps(asdict(self.card), indent=1))
        return file.getvalue()

    def loading_lines(self, file_name: str) -> str:
        pins = " ".join(f"{name}=={number}" for name, number in self.card.versions.items())
        trusted = "".join(f'    "{name}",\n' for name in TRUSTED)
        return (
            f"# pip install {pins}\nimport skops.io\n\ntrusted = [\n{trusted}]\n"
            f"model = skops.io.load({file_name!r}, trusted=trusted)\n"
            "labels = model.predict(rows)  # a DataFrame with the table's own columns"
        )

    def read(self, data: bytes, options: Options) -> Table:
        """New rows, with each column of the kind that it had in training."""
        card = self.card
        kinds = dict.fromkeys(card.numbers, "number") | dict.fromkeys(card.categories, "category")
        header_row = options.header_row if card.has_header or options.header_row else 0
        options = replace(options, kinds=kinds, header_row=header_row, keep_case=card.keep_case)
        table = read_with(data, options, skip_absent_kinds=True)
        if table.doubts_decimal and card.decimal:
            table = read_with(data, replace(options, decimal=card.decimal), skip_absent_kinds=True)
        if absent := [name for name in kinds if name not in table.frame]:
            more = f" and {len(absent) - 5:,} more" if len(absent) > 5 else ""
            raise InputError(
                f"The file lacks columns that the model needs: “{'”, “'.join(absent[:5])}”{more}. "
                "Add them; their cells may be empty."
            )
        notices = *table.notices, *table.oddities(but=card.label), *self._surprises(table)
        return replace(table, notices=notices)

    def _surprises(self, table: Table) -> list[str]:
        """Signs that columns have moved, or are in other units or spellings than in training."""
        card, X = self.card, self._inputs(table)
        notices = [] if card.has_header else ["With no header, columns are matched by position."]
        outside = [
            n
            for n, (low, high) in card.numbers.items()
            if ((X[n] < low) | (X[n] > high)).mean() > 0.5
        ]
        if outside:
            notices.append(
                f"Mostly outside the range that was trained on: {', '.join(outside[:5])}."
            )
        for name, known in card.categories.items():
            unseen = X[name].dropna()[lambda cells, known=known: ~cells.isin(known)]
            if len(unseen) and len(known) < _MOST_SPELLINGS:
                notices.append(
                    f"In “{name}”, values such as “{unseen.iloc[0]}” were never trained on."
                )
        return notices[:8]

    def _inputs(self, table: Table) -> pd.DataFrame:
        X = table.frame[[*self.card.numbers, *self.card.categories]].copy()
        for name, known in ({} if self.card.keep_case else self.card.categories).items():
            spelled = X[name].str.lower().map({word.lower(): word for word in reversed(known)})
            X[name] = X[name].where(X[name].isin(known) | spelled.isna(), spelled)
        return X

    def predict(self, table: Table) -> pd.DataFrame:
        """The label and its share of the vote, followed by the table's own columns."""
        X = self._inputs(table)
        shares = _shares(self.estimator, X)
        answers = {
            "prediction": self.estimator.classes_[shares.argmax(axis=1)],
            "vote_share": shares.max(axis=1).round(4),
        }
        return pd.DataFrame(answers).merge(
            table.frame, left_index=True, right_index=True, suffixes=("", " (file)")
        )


def _last_steps(team: BaseEstimator) -> list[BaseEstimator]:
    return [getattr(member, "estimator", member)[-1] for member in team.estimators_]


def _shares(team: BaseEstimator, X: pd.DataFrame) -> np.ndarray:
    if hasattr(team, "predict_proba"):
        return team.predict_proba(X)
    return (team.transform(X)[:, :, None] == np.arange(len(team.classes_))).mean(axis=1)


def load_model(data: bytes) -> tuple[SavedModel, list[str]]:
    """The model, and a notice for each library whose version differs. Nothing is unpickled."""
    card = _read_card(data)
    try:
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            estimator = skops.io.loads(data, trusted=list(TRUSTED))
    except skops.io.exceptions.UntrustedTypesFoundException as error:
        raise InputError(
            "The file holds types that no ensdiv model has, so it is not loaded. "
            "Save the model again from ensdiv."
        ) from error
    except Exception as error:  # A library of another version can fail in any way.
        pins = ", ".join(f"{name} {number}" for name, number in card.versions.items())
        raise InputError(
            f"The model cannot be loaded: {first_line(error)}. It was saved with {pins}. "
            "Install those, or save it again."
        ) from error
    saved, installed = card.versions["scikit-learn"], version("scikit-learn")
    differs = f"The model was saved with scikit-learn {saved}, and this is {installed}."
    return SavedModel(estimator, card), [differs] if saved != installed else []


def _read_card(data: bytes) -> Card:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 8 * MAX_BYTES:
                raise InputError("The model file expands to more than 4 GB, so it is not loaded.")
            fields = json.loads(archive.read(_CARD))
        if fields["format"] > FORMAT:
            raise InputError("The model was saved by a newer ensdiv. Upgrade ensdiv to use it.")
        return Card(**fields)
    except (zipfile.BadZipFile, KeyError, TypeError, json.JSONDecodeError) as error:
        raise InputError(
            "The file is not a model that ensdiv saved. Download one from the Team or Search "
            "page, or write one with --save."
        ) from error
