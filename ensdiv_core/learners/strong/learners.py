"""The members of the strong set. A key is stored with runs, so it never changes its meaning."""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.pipeline import Pipeline

from ensdiv_core.learners.strong import boosting, forest, kernel, linear, network
from ensdiv_core.learners.strong.rows import TrainingRows

SET_KEY = "strong"
"""Stands for all of them, wherever classifiers are named."""


@dataclass(frozen=True)
class StrongLearner:
    name: str
    title: str
    fit: Callable[[TrainingRows], Pipeline]
    max_rows: int
    """In one fold. Each fold draws another sample."""
    can_use_all_rows: bool = False
    """Whether its final model is trained on all rows, however many there are."""

    @property
    def uses_xgboost(self) -> bool:
        return self.fit in (boosting.by_leaf, boosting.by_depth)


# In the order of training. The first two already make a good team.
STRONG = {
    "leaf-boosting": StrongLearner(
        "Leaf boost", "Boosted trees that grow leaf by leaf", boosting.by_leaf, 50_000, True
    ),
    "wide-network": StrongLearner(
        "Wide network", "Neural network with two hidden layers", network.fit, 50_000, True
    ),
    "depth-boosting": StrongLearner(
        "Depth boost", "Boosted trees that grow level by level", boosting.by_depth, 50_000, True
    ),
    "tuned-forest": StrongLearner("Tuned forest", "Extremely randomised trees", forest.fit, 15_000),
    "kernel-ridge": StrongLearner(
        "Kernel ridge", "Kernel ridge regression with an RBF kernel", kernel.fit, 15_000
    ),
    "tuned-linear": StrongLearner(
        "Tuned linear",
        "Logistic regression, with piecewise features if they help",
        linear.fit,
        50_000,
    ),
}
