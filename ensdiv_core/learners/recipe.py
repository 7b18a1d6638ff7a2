"""A classifier as plain data, and the one function that trains it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from msgspec import Struct, structs
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline

from ensdiv_core.errors import InputError
from ensdiv_core.learners.calibration import Calibrated, Calibration, Method
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders.word_scores import WordScores
from ensdiv_core.learners.folds import Fold, stratified_sample
from ensdiv_core.learners.learner import Learner, Values
from ensdiv_core.learners.preparation import Needs, fitted_preparation
from ensdiv_core.learners.prepared import Prepared
from ensdiv_core.learners.rebalancing import Rebalancing
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import Model, Trained, needs_calibration, with_log_odds
from ensdiv_core.messages import Message, with_commas


@dataclass(frozen=True)
class Classifier:
    """What a user picks: a learner's id, and the settings that were changed."""

    key: str
    settings: Values = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.key not in LEARNERS:
            raise no_such_classifier(self.key, CLASSIFIERS)
        known = {setting.name: setting for setting in self.learner.settings}
        for name, value in self.settings.items():
            if name not in known:
                raise InputError(
                    "{classifier} has no setting “{setting}”. Use {settings}.",
                    classifier=self.name,
                    setting=name,
                    settings=known,
                )
            known[name].check(value)

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.key]

    @property
    def name(self) -> Message:
        return self.learner.name

    @property
    def values(self) -> dict[str, float | None]:
        return self.learner.values(self.settings)

    @property
    def changed(self) -> set[str]:
        """The real names of the settings that differ from their defaults."""
        return {
            setting.real_name
            for setting in self.learner.settings
            if self.values[setting.name] != setting.default
        }

    def describe(self, without: Collection[str] = ()) -> Message:
        """List the settings, but not those whose real names are given."""
        settings = zip(self.learner.settings, self.values.values(), strict=True)
        pairs = [
            Message("{name} = {value}", name=s.name, value=s.automatic if value is None else value)
            for s, value in settings
            if s.real_name not in without
        ]
        return with_commas(pairs)


def no_such_classifier(key: str, known: tuple[str, ...]) -> InputError:
    return InputError("There is no classifier “{key}”. Use {keys}.", key=key, keys=known)


class RowSample(Struct, frozen=True):
    """Which of the rows a model is trained on."""

    size: int
    seed: tuple[int, ...]
    favours_rare: bool = False

    def rows(self, y: np.ndarray) -> np.ndarray:
        return stratified_sample(y, self.size, np.random.default_rng(self.seed), self.favours_rare)


class Recipe(Struct, frozen=True, omit_defaults=True):
    """All that it takes to train the same model again, with none of the code that chose it."""

    learner: str
    settings: Values
    scaling: Needs
    seed: int | None
    """None leaves the user's own estimator as it is."""
    sample: RowSample
    has_encoders: bool = True
    """False keeps a category with many values as a plain one, as in a migrated search."""
    rebalancing: Rebalancing | None = None

    def fit(
        self, dataset: Dataset, learner: Learner | None = None, calibration: Method | None = None
    ) -> Trained:
        """Train on a sample of the rows. Give the `learner` if it is not in the registry.

        With a method of `calibration`, an estimator is calibrated if its probabilities need it.
        Text is encoded from all the rows, since more of them always teach more words.
        """
        record = learner or LEARNERS[self.learner]
        encoders, encoded = dataset.encoded(record.view) if self.has_encoders else ((), dataset)
        known = encoded.take(self.sample.rows(dataset.y))

        def fit_model(y: np.ndarray) -> Model:
            if record.fit:
                scores = {n for e in encoders if isinstance(e, WordScores) for n in e.sources}
                return record.fit(
                    TrainingRows(known.X, y, known.validation, self.seed or 0, scores)
                )
            prepare, rows = self._prepare(known, y)
            estimator = record.build(self.settings, self.seed, dataset.X.shape[1])
            model = make_pipeline(prepare, rows.fit(estimator, record, self.rebalancing, self.seed))
            return self._calibrated(model, rows, calibration) if calibration else model

        return replace(Trained.by(fit_model, known.y, known.n_classes), encoders=encoders)

    def _calibrated(self, model: Model, rows: Prepared, method: Method) -> Model:
        """Calibrate a model on inner folds of its training rows, unless it has no need of that.

        An SVM has no probabilities, and rebalancing makes the rare classes seem too likely.
        """
        if not (needs_calibration(model) or self.rebalancing):
            return model
        calibration = Calibration.by_inner_folds(
            partial(self.inner_scores, rows), rows.y, rows.validation, self.seed or 0, method
        )
        return Calibrated(with_log_odds(model), calibration)

    def prepared(self, dataset: Dataset, max_rows: int) -> Prepared:
        """Give the rows that `fit` trains its estimator on, or a sample of `max_rows`."""
        _, encoded = dataset.encoded(LEARNERS[self.learner].view)
        sample = structs.replace(self.sample, size=min(self.sample.size, max_rows))
        known = encoded.take(sample.rows(dataset.y))
        _, gapless = np.unique(known.y, return_inverse=True)
        _, rows = self._prepare(known, gapless)
        return rows

    def inner_scores(self, rows: Prepared, fold: Fold) -> np.ndarray:
        """Train on a fold of prepared rows, and give decision values for its test rows."""
        record, known = LEARNERS[self.learner], rows.take(fold.train)

        def fit_model(y: np.ndarray) -> Model:
            estimator = record.build(self.settings, self.seed)
            return with_log_odds(
                replace(known, y=y).fit(estimator, record, self.rebalancing, self.seed)
            )

        trained = Trained.by(fit_model, known.y, int(rows.y.max()) + 1)
        return trained.decision_values(rows.matrix[fold.test])

    def _prepare(self, known: Dataset, y: np.ndarray) -> tuple[ColumnTransformer, Prepared]:
        prepare, matrix = fitted_preparation(known.X, self.scaling)
        of_categories = range(matrix.shape[1])[prepare.output_indices_["categories"]]
        categories = list(of_categories) if self.scaling in ("trees", "names") else []
        return prepare, Prepared(matrix, y, known.validation, categories)
