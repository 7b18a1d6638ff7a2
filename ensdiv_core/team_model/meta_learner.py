"""Any learner as the last step of a stack, with the members' probabilities as its features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.learners.calibration import CALIBRATION_FOLDS, Calibrated, Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.recipe import Classifier, Recipe, RowSample
from ensdiv_core.learners.trained import Trained, with_log_odds
from ensdiv_core.learners.validation import Validation
from ensdiv_core.team_model.combiner import Combiner


def meta_features(probabilities: np.ndarray) -> pd.DataFrame:
    """Put probabilities of shape (members, rows, K) side by side, as scikit-learn's stack does.

    Of two classes, only the second's is kept.
    """
    kept = probabilities[:, :, 1:] if probabilities.shape[2] == 2 else probabilities
    matrix = np.hstack(list(kept)).astype(np.float64)
    return pd.DataFrame(matrix).add_prefix("p")


@dataclass(frozen=True, eq=False)
class MetaRows:
    """What a meta-learner is trained on. Unlike the trained model, these can be stored."""

    probabilities: np.ndarray
    """The members' out-of-fold probabilities, of shape (members, rows, K)."""
    truth: np.ndarray
    rows: np.ndarray
    """The rows' positions in the table."""
    parts: np.ndarray
    """A number for each row. To calibrate, each part is scored by a copy trained on the others."""

    @classmethod
    def of(
        cls, probabilities: np.ndarray, truth: np.ndarray, rows: np.ndarray, validation: Validation
    ) -> "MetaRows":
        parts = np.zeros(len(truth), int)
        for number, fold in enumerate(validation.partition(truth, CALIBRATION_FOLDS)):
            parts[fold.test] = number
        return cls(probabilities, truth, rows, parts)

    def take(self, is_kept: np.ndarray) -> "MetaRows":
        by_row = self.truth[is_kept], self.rows[is_kept], self.parts[is_kept]
        return MetaRows(self.probabilities[:, is_kept], *by_row)


@dataclass(frozen=True, kw_only=True)
class MetaLearner(Combiner):
    """A stacked vote with a learner in the place of its weights, which are all equal.

    It is trained when it is first used. One from a model's file is trained already.
    """

    learner: str = ""
    training: MetaRows | None = None
    as_loaded: Any = None

    @classmethod
    def of(cls, learner: str, training: MetaRows) -> "MetaLearner":
        n_members = len(training.probabilities)
        return cls("stacked", (1 / n_members,) * n_members, learner=learner, training=training)

    @cached_property
    def model(self) -> Any:
        """It has `predict_proba`, which takes what `meta_features` gives."""
        if self.training is None:
            return self.as_loaded
        return Calibrated(self._fit(self.training).model, self._calibration)

    def scores(self, outputs: np.ndarray) -> np.ndarray:
        return np.log(self.model.predict_proba(meta_features(outputs)).clip(1e-300))

    def without(self, rows: np.ndarray) -> "MetaLearner":
        known = self._known
        return replace(self, training=known.take(~np.isin(known.rows, rows)))

    def held_out(self, probabilities: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Pass each row that it has learnt from to a copy that has not.

        A flexible learner is nearly always right on its own rows, so no cut-off may be set there.
        """
        position = pd.Index(self._known.rows).get_indexer(rows)
        is_new, answers = position < 0, np.empty(probabilities.shape[1:])
        answers[~is_new] = self._calibration.probabilities(self._own_scores[position[~is_new]])
        if is_new.any():
            answers[is_new] = self.combine(probabilities[:, is_new])
        return answers

    @property
    def _known(self) -> MetaRows:
        assert self.training is not None
        return self.training

    @cached_property
    def _calibration(self) -> Calibration:
        return Calibration.fit(self._own_scores, self._known.truth, "offsets")

    @cached_property
    def _own_scores(self) -> np.ndarray:
        known = self._known
        scores = np.empty(known.probabilities.shape[1:])
        for is_tested in known.parts == np.unique(known.parts)[:, None]:
            tested = meta_features(known.probabilities[:, is_tested])
            scores[is_tested] = self._fit(known.take(~is_tested)).decision_values(tested)
        return scores

    def _fit(self, known: MetaRows) -> Trained:
        """Train it. A class that the rows lack gets one, on which every member is sure of it."""
        n_members, _, n_classes = known.probabilities.shape
        absent = np.setdiff1d(np.arange(n_classes), known.truth)
        sure = np.tile(np.eye(n_classes)[absent], (n_members, 1, 1))
        X = meta_features(np.concatenate([known.probabilities, sure], axis=1))
        y, classifier = np.concatenate([known.truth, absent]), Classifier(self.learner)
        sample = RowSample(len(y), (0,))
        recipe = Recipe(self.learner, classifier.values, "standard", 0, sample, has_encoders=False)
        try:
            trained = recipe.fit(Dataset(X, y, n_classes))
            trained.predict(X.iloc[:1])  # Too few neighbours show only now.
        except Exception as error:  # A library can fail in any way.
            raise InputError(
                "{name} cannot be trained as the meta-learner, so pick another. {cause}",
                name=classifier.name,
                cause=first_line(error),
            ) from error
        return replace(trained, model=with_log_odds(trained.model))
