"""Classifiers on two simulated features, where their boundaries can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.datasets import make_moons

from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.trained import train
from ensdiv_core.lessons.drawing import GRID, class_map, points_of
from ensdiv_core.lessons.lesson import Lesson, TitledChart
from ensdiv_core.messages import Message, paragraph, tr

QUICK = ("svm", "tree", "logistic", "knn", "random-forest", "naive-bayes", "lda")
NOISES = np.arange(10, 61, 5) / 100
START_CLASSIFIERS, START_NOISE = ("tree", "logistic", "knn"), 0.3
VOTE = "the-vote"
_TRAINING, _TESTED = 120, 160

LESSON = Lesson(
    key="boundaries",
    title=Message("Boundaries"),
    minutes=4,
    question=Message(
        "Real classifiers draw different boundaries between two classes, so they miss different "
        "rows. Can their vote miss fewer rows than the best of them?"
    ),
    terms=(
        Message("**A decision boundary** is where the predicted class (the shading) changes."),
        Message(
            "**Tree, Logistic and kNN** decide by questions, by a line, and by the nearest rows."
        ),
        Message("**Test rows** had no part in training. A ring marks a missed one."),
        Message("**Noise** scatters the simulated rows, so that the classes overlap."),
    ),
    exercise=Message(
        "Take out kNN, and put in LDA, which also draws a line. Does the vote still beat its best "
        "member?"
    ),
    answer=Message(
        "No. Logistic regression and LDA both draw nearly the same straight line, so together they "
        "win against the tree almost everywhere. This lesson starts at a good case. Over all "
        "settings, a vote of three usually beats its average member, but it beats its best member "
        "only about one time in five."
    ),
)


@lru_cache(maxsize=len(NOISES))
def _rows(noise: float) -> tuple[np.ndarray, np.ndarray]:
    return make_moons(_TRAINING + _TESTED, noise=noise, random_state=2)


@lru_cache(maxsize=len(QUICK) * len(NOISES))
def _predict(key: str, noise: float) -> np.ndarray:
    """Give the predicted classes of the test rows, and then of the grid."""
    X, y = _rows(noise)
    model = train(Classifier(key).learner.build({}, seed=0), X[:_TRAINING], y[:_TRAINING], 2)
    return model.predict(np.vstack([X[_TRAINING:], GRID]))


@dataclass(frozen=True, eq=False)
class Boundaries:
    X: np.ndarray
    y: np.ndarray
    labels: dict[str, np.ndarray]
    """By each member's key and then `VOTE`: the classes of the test rows, and then of the grid."""

    @classmethod
    def of(cls, keys: Sequence[str], noise: float) -> "Boundaries":
        X, y = _rows(noise)
        labels = {key: _predict(key, noise) for key in keys}
        labels[VOTE] = (np.mean(list(labels.values()), axis=0) > 0.5).astype(int)
        return cls(X[_TRAINING:], y[_TRAINING:], labels)

    @property
    def misses(self) -> dict[str, int]:
        return {key: int((labels[:_TESTED] != self.y).sum()) for key, labels in self.labels.items()}

    def sentence(self) -> Message:
        members = self.misses
        vote, best = members.pop(VOTE), min(members.values())
        result = Message(
            "The vote misses {n} of {n_rows} simulated test rows.", n=vote, n_rows=_TESTED
        )
        if vote < best:
            comparison = Message("That is fewer than the best member, which misses {n}.", n=best)
        elif vote > best:
            comparison = Message("That is more than the best member, which misses {n}.", n=best)
        else:
            comparison = Message("That is as many as the best member, which misses {n}.", n=best)
        n_wrong_members = np.sum([self.labels[key][:_TESTED] != self.y for key in members], axis=0)
        n_lone_errors = (n_wrong_members == 1).sum()
        if len(members) == 2:
            reason = Message(
                "The two disagree on {n:# row|# rows}, and a tie goes to the blue class.",
                n=n_lone_errors,
            )
        else:
            reason = Message(
                "It corrects the {n:# row|# rows} that only one member misses, but no row that two "
                "or three miss.",
                n=n_lone_errors,
            )
        return paragraph(result, comparison, reason)

    def charts(self) -> dict[str, TitledChart]:
        return {f"{key}-misses": self._map(key) for key in self.labels}

    def _map(self, key: str) -> TitledChart:
        if key == VOTE:
            title = tr("The vote misses {n}", n=self.misses[key])
        else:
            title = tr(
                "{classifier} misses {n}", classifier=Classifier(key).name, n=self.misses[key]
            )
        of_test_rows, of_grid = np.split(self.labels[key], [_TESTED])
        return class_map(title, points_of(self.X, self.y, predicted=of_test_rows), of_grid)
