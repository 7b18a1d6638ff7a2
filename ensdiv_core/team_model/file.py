"""A fitted team as a file that loads with skops and scikit-learn alone, and its predictions."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ensdiv_core.candidates.catalogued import CatalogueCandidate
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate, lone_search
from ensdiv_core.candidates.strong import StrongCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.present.decision.sentences import decided, goal
from ensdiv_core.present.reasons.sentences import reasons
from ensdiv_core.search.result import SearchResult
from ensdiv_core.tables.beside import around
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.new_rows import NewRows, read_new_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.model import columns_used, deciding, fit_team, with_probabilities
from ensdiv_core.team.reasons.columns import typical_values, worth_trying
from ensdiv_core.team.reasons.contributions import contributions
from ensdiv_core.team_model import card as cards
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.decisions import Decision, taken_apart
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from ensdiv_core.team_model.fast.prediction import class_shares

_MAX_ROWS_AT_ONCE, _MAX_CELLS_AT_ONCE = 50_000, 2_000_000
_MAX_ROWS_WITH_REASONS = 500


@dataclass(frozen=True, eq=False)
class SavedModel:
    estimator: BaseEstimator
    card: Card

    @classmethod
    def fit(
        cls,
        task: Task,
        members: Sequence[StoredCandidate],
        trainer: Trainer,
        combiner: Combiner,
        layout: Layout,
    ) -> "SavedModel":
        """The team, trained on all rows. It asks only for the columns that it uses."""
        estimator = fit_team(task, members, trainer, combiner)
        versions = {name: version(name) for name in ("scikit-learn", "numpy", "pandas", "skops")}
        if any(map(_uses_xgboost, members)):
            import xgboost

            versions["xgboost"] = xgboost.__version__
        if any(map(_is_knora, members)):
            versions["ensdiv"] = version("ensdiv")
        columns = columns_used(task, members)
        schema = Schema.of(task.X[columns], task.label, layout)
        typical = typical_values(task.X[worth_trying(task, columns)])
        search = lone_search(members)
        factor = search.inverse_temperature if search else None
        return cls(estimator, Card(schema, task.classes, versions, typical, factor))

    @classmethod
    def of_search(cls, result: SearchResult, layout: Layout) -> "SavedModel":
        alone = Combiner.equal("soft", 1)
        return cls.fit(result.task, [SearchCandidate.of(result)], Trainer(), alone, layout)

    def deciding(self, outcome: Outcome | None) -> "SavedModel":
        """The same team, with the decision that meets the user's goal in place of the aim's."""
        if outcome is None or outcome.goal.is_the_aim:
            return self
        card = replace(self.card, decision=f"{goal(outcome)}. {decided(outcome)}")
        example, factor = card.schema.example, card.inverse_temperature
        return SavedModel(deciding(self.team, outcome.decision, example, factor), card)

    @property
    def needs_ensdiv(self) -> bool:
        return "ensdiv" in self.card.versions

    @property
    def team(self) -> BaseEstimator:
        return taken_apart(self.estimator)[0]

    @property
    def decision(self) -> Decision:
        return taken_apart(self.estimator)[1]

    @property
    def has_probabilities(self) -> bool:
        """A hard vote of format 1 may have only its shares of the votes."""
        if hasattr(self.team, "predict_proba") or self.card.inverse_temperature is not None:
            return True
        return all(hasattr(member, "predict_proba") for member in self.team.estimators_)

    def shares(self, X: pd.DataFrame) -> np.ndarray:
        """What the decision rests on: the probabilities, or the shares of a hard vote."""
        return class_shares(self.team, X, self.decision)

    def probabilities(self, X: pd.DataFrame, shares: np.ndarray | None = None) -> np.ndarray:
        """Shape (rows, K). They are what `team.model.with_probabilities` would give, but sooner."""
        team, factor = self.team, self.card.inverse_temperature
        is_hard_vote = not hasattr(team, "predict_proba")
        if is_hard_vote and factor is None and self.has_probabilities:
            return class_shares(with_probabilities(team, None), X)
        if shares is None:
            shares = self.shares(X)
        if is_hard_vote and factor is not None:
            return softmax(factor * shares, axis=1)
        return shares

    def to_bytes(self) -> bytes:
        file = io.BytesIO(dump_estimator(self.estimator))
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(cards.NAME, self.card.to_json())
        return file.getvalue()

    def read(self, data: bytes, options: Options) -> NewRows:
        return read_new_rows(data, options, self.card.schema)

    def predict(
        self, rows: NewRows, start: int = 0, with_reasons: bool = False
    ) -> Iterator[pd.DataFrame]:
        """Chunk by chunk from the row `start`.

        A row has the label and its share of the vote, the cells as typed, and the probabilities.
        """
        max_rows = _MAX_ROWS_WITH_REASONS if with_reasons else _MAX_ROWS_AT_ONCE
        size = np.clip(_MAX_CELLS_AT_ONCE // rows.typed.shape[1], 1, max_rows)
        headings = [probability_heading(name) for name in self.card.classes]
        for first in range(start, len(rows.X), size):
            chunk = rows.take(slice(first, first + size))
            shares, index = self.shares(chunk.X), chunk.X.index
            labels = self.decision.decide(shares)
            answers = {
                "prediction": np.array(self.card.classes)[labels],
                "vote_share": shares[np.arange(len(labels)), labels].round(4),
            }
            more = pd.DataFrame(self.probabilities(chunk.X, shares).round(6), index, headings)
            if with_reasons:
                more = more.join(reasons(self.contributions(chunk.X, labels), chunk.typed_features))
            yield around(pd.DataFrame(answers, index), chunk.typed, more)

    def contributions(self, X: pd.DataFrame, towards: np.ndarray) -> pd.DataFrame:
        if not self.card.typical:
            raise InputError(
                "An earlier ensdiv saved this model, without the typical values that reasons "
                "need. Save it again, or predict without reasons."
            )
        return contributions(self.probabilities, X, self.card.typical, towards)


def probability_heading(class_name: str) -> str:
    return f"probability_{class_name}"


def ranked(chunks: Iterable[pd.DataFrame], class_name: str) -> pd.DataFrame:
    """The predictions, with the rows that are most likely to be of this class first."""
    heading = probability_heading(class_name)
    return pd.concat(chunks).sort_values(heading, ascending=False, kind="stable")


def _is_knora(member: StoredCandidate) -> bool:
    return isinstance(member, CatalogueCandidate) and member.classifier.key == "knora-u"


def _uses_xgboost(member: StoredCandidate) -> bool:
    if isinstance(member, StrongCandidate):
        return member.learner.uses_xgboost
    if isinstance(member, SearchCandidate):
        return member.uses_xgboost
    return member.classifier.key == "xgboost"


def load_model(data: bytes) -> tuple[SavedModel, list[str]]:
    """The model, and notices, as when scikit-learn's version differs. Nothing is unpickled."""
    try:
        fields = cards.read_fields(data)
        estimator = load_estimator(data, fields["versions"])
        card = Card.from_fields(fields, estimator)
        model = SavedModel(estimator, card)
        # Parts that do not fit together show now, and not in the middle of the user's rows.
        model.probabilities(card.schema.example).reshape(len(card.classes))
        saved = card.versions["scikit-learn"]
    except InputError:
        raise
    except Exception as error:  # A damaged archive can fail in any way.
        raise InputError(
            "The file is not a model that ensdiv saved, or it is damaged. Download one from the "
            "Team or Search page, or write one with --save."
        ) from error
    installed, notices = version("scikit-learn"), []
    if saved != installed:
        notices.append(
            f"The model was saved with scikit-learn {saved}, but version {installed} is installed."
        )
    if not model.has_probabilities:
        notices.append(
            "This model's members give only labels, so its probabilities are the shares of their "
            "votes."
        )
    return model, notices
