"""A team model with its card, as a file that loads with skops and scikit-learn alone."""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.classes import as_labels
from ensdiv_core.tables.date_parts import in_place_of_dates
from ensdiv_core.tables.new_rows import NewRows, read_new_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.team_model import card as cards
from ensdiv_core.team_model import earlier_cards
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from ensdiv_core.team_model.expected import Terms
from ensdiv_core.team_model.export import to_stock
from ensdiv_core.team_model.fast.prediction import fast_probabilities, fast_shares
from ensdiv_core.team_model.importer import from_stock, split_front
from ensdiv_core.team_model.model import TeamModel

_TIE = 1e-5
"""Within this margin, the stock parts' rounding could give another class than ours."""


def installed_version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # It may be installed under another name, as xgboost-cpu is.
        return import_module(package).__version__


@dataclass(frozen=True, eq=False)
class SavedModel:
    team: TeamModel
    card: Card
    as_loaded: BaseEstimator | None = None
    """The estimator in the file that it came from."""
    front: Pipeline | None = None
    """The first step of that estimator, if the team needs it for text or dates."""

    @classmethod
    def from_bytes(cls, data: bytes) -> "SavedModel":
        """Load a file of any format, or the zip that hands it over. Nothing is unpickled."""
        try:
            data = cards.model_file_in(data)
            fields = cards.read_fields(data)
            estimator = load_estimator(data, fields["versions"])
            front, stock_team = split_front(estimator)
            team = from_stock(stock_team, fields.get("inverse_temperature"))
            fields = earlier_cards.up_to_date(fields, team, list(estimator.classes_))
            model = cls(team, Card.from_fields(fields), estimator, front)
            # Parts that do not fit together show now, and not in the middle of the user's rows.
            model.card.check()
            model.probabilities(model.card.schema.example).reshape(len(model.card.classes))
            estimator.predict(model.for_estimator(model.card.schema.example))
        except InputError:
            raise
        except Exception as error:  # A damaged archive can fail in any way.
            raise InputError(
                "The file is not a model that ensdiv saved, or it is damaged. Download one "
                "from the Team or Search page, or write one with --save."
            ) from error
        return model

    def to_bytes(self) -> bytes:
        file = io.BytesIO(dump_estimator(self.estimator))
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(cards.NAME, self.card.to_json())
        return file.getvalue()

    @cached_property
    def estimator(self) -> BaseEstimator:
        """The team in stock parts. It takes what `for_estimator` gives, and gives its labels."""
        if self.as_loaded is not None:
            return self.as_loaded
        example = self.for_estimator(self.card.schema.example)
        return to_stock(self.team, example, as_labels(self.card.classes), self.front)

    def for_estimator(self, X: pd.DataFrame) -> pd.DataFrame:
        """Give the table's own columns, with each date replaced by its parts."""
        return in_place_of_dates(X, list(self.card.date_parts.values()))

    def for_team(self, X: pd.DataFrame) -> pd.DataFrame:
        """Give the rows as the team and each of its members take them."""
        if self.front is None:
            return X
        rows, schema = self.front.transform(self.for_estimator(X)), self.card.schema
        strings = {*schema.categories, *schema.texts}
        return rows.astype({name: np.float64 for name in rows if name not in strings})

    @property
    def needs_ensdiv(self) -> bool:
        return "ensdiv" in self.card.versions

    @property
    def notices(self) -> list[Message]:
        """What to know of a model that was loaded."""
        saved, installed = self.card.versions.get("scikit-learn"), version("scikit-learn")
        other_version = Message(
            "The model was saved with scikit-learn {saved}, but version {installed} is installed.",
            saved=saved,
            installed=installed,
        )
        only_labels = Message(
            "This model's members give only labels, so its probabilities are the shares of their "
            "votes."
        )
        notices = {other_version: saved != installed, only_labels: not self.team.has_probabilities}
        return [notice for notice, applies in notices.items() if applies]

    def deciding(self, decision: Decision, in_words: str) -> "SavedModel":
        card = replace(self.card, decision=in_words)
        return SavedModel(self.team.deciding(decision), card, front=self.front)

    def on_terms(self, terms: Terms | None) -> "SavedModel":
        """Give the same team with a goal's decision, if there is one, and the scores to expect."""
        if terms is None:
            return self
        model = self if terms.decision is None else self.deciding(terms.decision, terms.in_words)
        # The file is written anew, and so by the libraries that are installed now.
        versions = {name: installed_version(name) for name in self.card.versions}
        return replace(model, card=replace(model.card, expected=terms.expected, versions=versions))

    def read(self, data: bytes, options: Options) -> NewRows:
        return read_new_rows(data, options, self.card.schema)

    def shares(self, X: pd.DataFrame) -> np.ndarray:
        """Give what the decision rests on: the probabilities, or the shares of a hard vote."""
        return fast_shares(self.team, self.for_team(X))

    @config_context(transform_output="default")
    def decide(self, X: pd.DataFrame, shares: np.ndarray) -> np.ndarray:
        """Give each row's class as a number, exactly as the file's own estimator decides it."""
        labels, decision = self.team.decision.decide(shares), self.team.decision
        if not self.team.counts_votes and (is_tie := decision.margin(shares) < _TIE).any():
            by_estimator = self.estimator.predict(self.for_estimator(X[is_tie]))
            labels[is_tie] = np.searchsorted(self.estimator.classes_, by_estimator)
        return labels

    def probabilities(self, X: pd.DataFrame, shares: np.ndarray | None = None) -> np.ndarray:
        """Give the shape (rows, K). If the `shares` are known, they may spare the work."""
        team = self.team
        if team.counts_votes and team.calibration:
            return team.calibration.probabilities(self.shares(X) if shares is None else shares)
        if shares is None or team.counts_votes:
            return fast_probabilities(team, self.for_team(X))
        return shares
