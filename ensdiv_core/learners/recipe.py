"""A classifier as plain data, and the one function that trains it."""

from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import Struct
from sklearn.pipeline import make_pipeline

from ensdiv_core.errors import InputError
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders.word_scores import WordScores
from ensdiv_core.learners.folds import Fold, stratified_sample
from ensdiv_core.learners.learner import Learner, Values
from ensdiv_core.learners.preparation import Scaling, fitted_preparation
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import Model, Trained
from ensdiv_core.learners.validation import Validation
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

    def describe(self) -> Message:
        settings = zip(self.learner.settings, self.values.values(), strict=True)
        pairs = [
            Message("{name} = {value}", name=s.name, value=s.automatic if value is None else value)
            for s, value in settings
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
    scaling: Scaling
    seed: int | None
    """None leaves the user's own estimator as it is."""
    sample: RowSample
    has_encoders: bool = True
    """False keeps a category with many values as a plain one, as in a migrated search."""

    def fit(self, dataset: Dataset, learner: Learner | None = None) -> Trained:
        """Train on a sample of the rows. Give the `learner` if it is not in the registry.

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
            estimator = record.build(self.settings, self.seed, dataset.X.shape[1])
            if record.inner_folds:
                estimator.set_params(cv=_own_folds(y, known.validation, record.inner_folds))
            prepare, matrix = fitted_preparation(known.X, self.scaling)
            return make_pipeline(prepare, estimator.fit(matrix, y))

        return replace(Trained.by(fit_model, known.y, known.n_classes), encoders=encoders)


def _own_folds(y: np.ndarray, validation: Validation, count: int) -> list[tuple[np.ndarray, ...]]:
    """Give folds to an estimator that splits its training rows again.

    Where one group or period holds all rows but those of one class, the rows are shuffled instead.
    """
    for way_to_split in (validation, Validation()):
        folds: list[Fold] = way_to_split.partition(y, count)
        if all(len(np.unique(y[fold.train])) > 1 for fold in folds):
            return list(map(tuple, folds))  # A saved model holds them, and must not need `Fold`.
    raise InputError("It splits its training rows again, and needs two rows of each class.")
