"""Classifiers on two simulated features, where their boundaries can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.datasets import make_moons

from ensdiv_core.learners.registry import Classifier
from ensdiv_core.learners.trained import train
from ensdiv_core.lessons.drawing import GRID, class_map, points_of
from ensdiv_core.lessons.lesson import Lesson
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.words import counted

QUICK = ("svm", "tree", "logistic", "knn", "random-forest", "naive-bayes", "lda")
NOISES = np.arange(10, 61, 5) / 100
START_CLASSIFIERS, START_NOISE = ("tree", "logistic", "knn"), 0.3
VOTE = "The vote"
_TRAINING, _TESTED = 120, 160

LESSON = Lesson(
    key="boundaries",
    title="Boundaries",
    minutes=4,
    question="Real classifiers draw different boundaries between two classes, so they miss "
    "different rows. Can their vote miss fewer rows than the best of them?",
    terms={
        "A decision boundary": "is where the predicted class (the shading) changes.",
        "Tree, Logistic and kNN": "decide by questions, by a line, and by the nearest rows.",
        "Test rows": "had no part in training. A ring marks a missed one.",
        "Noise": "scatters the simulated rows, so that the classes overlap.",
    },
    exercise="Take out kNN, and put in LDA, which also draws a line. Does the vote still beat its "
    "best member?",
    answer="No. Logistic regression and LDA both draw nearly the same straight line, so together "
    "they win against the tree almost everywhere. This lesson starts at a good case. Over all "
    "settings, a vote of three usually beats its average member, but it beats its best member only "
    "about one time in five.",
)


@lru_cache(maxsize=len(NOISES))
def _rows(noise: float) -> tuple[np.ndarray, np.ndarray]:
    return make_moons(_TRAINING + _TESTED, noise=noise, random_state=2)


@lru_cache(maxsize=len(QUICK) * len(NOISES))
def _predict(key: str, noise: float) -> np.ndarray:
    """The classes of the test rows, and then of the grid."""
    X, y = _rows(noise)
    model = train(Classifier(key).build(0), X[:_TRAINING], y[:_TRAINING], 2)
    return model.predict(np.vstack([X[_TRAINING:], GRID]))


@dataclass(frozen=True, eq=False)
class Boundaries:
    X: np.ndarray
    y: np.ndarray
    labels: dict[str, np.ndarray]
    """Of each member and then of their vote, for the test rows and then for the grid."""

    @classmethod
    def of(cls, keys: Sequence[str], noise: float) -> "Boundaries":
        X, y = _rows(noise)
        labels = {Classifier(key).name: _predict(key, noise) for key in keys}
        labels[VOTE] = (np.mean(list(labels.values()), axis=0) > 0.5).astype(int)
        return cls(X[_TRAINING:], y[_TRAINING:], labels)

    @property
    def misses(self) -> dict[str, int]:
        return {name: int((of[:_TESTED] != self.y).sum()) for name, of in self.labels.items()}

    def sentence(self) -> str:
        members = self.misses
        vote, best = members.pop(VOTE), min(members.values())
        standing = "fewer than" if vote < best else "more than" if vote > best else "as many as"
        wrong = np.sum([self.labels[name][:_TESTED] != self.y for name in members], axis=0)
        lone = counted((wrong == 1).sum(), "row")
        if len(members) == 2:
            reason = f"The two disagree on {lone}, and a tie goes to the blue class."
        else:
            reason = (
                f"It corrects the {lone} that only one member misses, but no row that two or "
                "three miss."
            )
        return (
            f"The vote misses {vote} of {_TESTED} simulated test rows. That is {standing} the "
            f"best member, which misses {best}. {reason}"
        )

    def charts(self) -> dict[str, Chart]:
        misses = self.misses
        return {
            f"{name} misses {misses[name]}": class_map(
                points_of(self.X, self.y, predicted=labels[:_TESTED]), labels[_TESTED:]
            )
            for name, labels in self.labels.items()
        }
