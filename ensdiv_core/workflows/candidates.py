"""Which classifiers are tried for a team, and on which folds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ensdiv_core.candidates.keys import KEYS, NAMES, SEARCH_KEY, SET_KEY, expanded
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.out_of_fold import check_count
from ensdiv_core.candidates.trainer import TUTORIAL, Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.learners.encoders.choice import columns_in_view
from ensdiv_core.learners.rebalancing import REBALANCINGS, Rebalancing
from ensdiv_core.learners.recipe import Classifier, no_such_classifier
from ensdiv_core.learners.registry import (
    CLASSIFIERS,
    DEFAULT_CLASSIFIERS,
    LEARNERS,
    STRONG_SET,
    TUTORIAL_SIX,
    VIEWS,
)
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.task import Task

# Of two teams with the same score, the earlier wins. So the order cannot be left to the user.
_ORDER = (*STRONG_SET, *CLASSIFIERS, *VIEWS, SEARCH_KEY)


@dataclass(frozen=True)
class CandidateSpec:
    """What the user has said about the candidates. None leaves a choice to its default."""

    classifiers: Sequence[str] | None = None
    """Their keys. The default is the usual seven, or the tutorial's six."""
    settings: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    """By a classifier's key, the settings that differ from its own."""
    tutorial: bool = False
    seed: int | None = None
    tune: bool = False
    rebalancing: Rebalancing | None = None
    """These two are for the classifiers with settings. The others tune and calibrate themselves."""

    @property
    def keys(self) -> list[str]:
        usual = TUTORIAL_SIX if self.tutorial else DEFAULT_CLASSIFIERS
        keys = expanded(usual if self.classifiers is None else self.classifiers)
        if unknown := [key for key in keys if key not in _ORDER]:
            raise no_such_classifier(unknown[0], KEYS)
        return sorted(keys, key=_ORDER.index)

    def for_task(self, task: Task) -> "CandidateSpec":
        """Add the table's views to the default classifiers or to the strong set."""
        is_a_set = not self.tutorial if self.classifiers is None else SET_KEY in self.classifiers
        return replace(self, classifiers=[*self.keys, *views_of(task)]) if is_a_set else self

    @property
    def has_search(self) -> bool:
        return SEARCH_KEY in self.keys

    @property
    def searches(self) -> list[str]:
        """Name those that a time limit leaves out, since they are jobs of their own."""
        return [NAMES[SEARCH_KEY]] if self.has_search else []

    @property
    def trainer(self) -> Trainer:
        usual = TUTORIAL if self.tutorial else Trainer()
        return usual if self.seed is None else Trainer(self.tutorial, self.seed)

    def check(self) -> None:
        check_count(len(self.keys))
        check_rebalancing(self.rebalancing, self.keys)
        if self.tutorial and self.has_search:
            raise InputError(
                "The tutorial's settings cannot be used with MCSBFS. Leave out one of the two."
            )

    def candidates(self) -> list[LearnerCandidate]:
        """Give all but the search, which comes last and is a job of its own."""
        return [
            LearnerCandidate.of(
                Classifier(key, dict(self.settings.get(key, {}))), "", self.tune, self.rebalancing
            )
            for key in self.keys
            if key != SEARCH_KEY
        ]


def check_rebalancing(rebalancing: object, keys: Iterable[str]) -> None:
    if rebalancing not in (None, *REBALANCINGS):
        raise InputError(
            "For rare classes, use one of {ways}; got “{way}”.",
            ways=REBALANCINGS,
            way=str(rebalancing),
        )
    if rebalancing and not set(keys) & set(CLASSIFIERS):
        raise InputError(
            "Class weights and SMOTE are for classifiers that have settings, such as the SVM or "
            "XGBoost. Add one of those, or leave the rare classes as they are."
        )


def views_of(task: Task) -> list[str]:
    """Give the learners that see only a part of this table, if it has text."""
    has_text = bool(of_kind(task.X, "text"))
    return [key for key in VIEWS if has_text and columns_in_view(task.X, LEARNERS[key].view)]


BEST_TEAM = CandidateSpec([SET_KEY])
"""The candidates of “Find the best team”, of a goal such as costs, and of `TeamClassifier`."""
