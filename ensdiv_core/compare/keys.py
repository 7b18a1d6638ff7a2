"""The methods that can be compared: the study's own, every learner, and two teams of those."""

from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS, STRONG_SET
from ensdiv_core.messages import Message

MCSBFS = {"pareto": Message("MCSBFS pareto"), "weighted": Message("MCSBFS weighted")}
SELECTORS = {
    "fsbaco": Message("FSBACO"),
    "ig": Message("Information gain"),
    "relieff": Message("ReliefF"),
    "tuned-svm": Message("Tuned SVM"),
}
"""These and MCSBFS choose features or settings, so they differ between the two protocols."""
CANDIDATES = (*CLASSIFIERS, *STRONG_SET)
TEAMS = {"team": Message("Default team"), "best-team": Message("Best team")}
METHODS = (
    MCSBFS
    | SELECTORS
    | {id_: LEARNERS[id_].name_in_print or LEARNERS[id_].name for id_ in CANDIDATES}
    | TEAMS
)
DEFAULT_METHODS = (
    *MCSBFS,
    "fsbaco",
    "ig",
    "relieff",
    "adaboost",
    "random-forest",
    "xgboost",
    "tuned-svm",
)
TYPED_KEYS = {id_: id_ for id_ in METHODS} | {"tuned-svm": "svm", "svm": "rbf-svm"}
"""By id, what `--methods` takes and what files give. There, "svm" is the tuned one."""


def method_of(typed_key: str) -> str:
    return next((id_ for id_, key in TYPED_KEYS.items() if key == typed_key), typed_key)
