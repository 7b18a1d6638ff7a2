"""The forms in which `TeamClassifier` takes its candidates."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from sklearn.base import BaseEstimator, is_classifier

from ensdiv_core.api.estimator_base import refuse_if_frozen
from ensdiv_core.candidates import keys
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.workflows.candidates import BEST_TEAM, CandidateSpec

_FORMS = Message(
    "candidates must be a list of keys, or a dict or list of pairs from names to scikit-learn "
    "classifiers or keys. The keys are: {keys}.",
    keys=keys.KEYS,
)
Given: TypeAlias = BaseEstimator | str
"""The user's own classifier, or the key of one of ours."""


def has_strong_set(candidates: object) -> bool:
    items = candidates if isinstance(candidates, list | tuple) else [candidates]
    return any(map(_is_strong_set, items))


def _is_strong_set(given: object) -> bool:
    return given is None or (isinstance(given, str) and given == keys.SET_KEY)


def with_names(candidates: object) -> list[tuple[str, Any]]:
    """Give each candidate with its name, in the user's order."""
    given = BEST_TEAM.keys if _is_strong_set(candidates) else candidates
    if isinstance(given, Mapping):
        return [(str(name), candidate) for name, candidate in given.items()]
    if not isinstance(given, list | tuple):
        raise InputError(_FORMS)
    pairs = list[tuple[str, Any]]()
    for item in given:
        if isinstance(item, str):
            pairs += [(keys.NAMES.get(key, key), key) for key in keys.expanded([item])]
        elif isinstance(item, list | tuple) and len(item) == 2:
            pairs.append((str(item[0]), item[1]))
        else:
            pairs.append((type(item).__name__, item))
    return pairs


def by_name(candidates: object) -> dict[str, Given]:
    """Check the candidates. Plain keys come back in the order that the app and commands use."""
    named = dict[str, Given]()
    for name, given in with_names(candidates):
        is_estimator = isinstance(given, BaseEstimator) and is_classifier(given)
        if not (is_estimator or (isinstance(given, str) and given in keys.NAMES)):
            raise InputError(paragraph(Message("“{name}” is not a classifier.", name=name), _FORMS))
        if named.setdefault(name, given) != given:
            raise InputError(
                "Two candidates are called “{name}”. Give each its own name.", name=name
            )
        refuse_if_frozen(name, given)
    if len(named) < 2:
        raise InputError(
            paragraph(Message("A team is chosen from at least two candidates."), _FORMS)
        )
    if all(keys.NAMES.get(str(given)) == name for name, given in named.items()):
        return {keys.NAMES[key]: key for key in CandidateSpec(list(named.values())).keys}
    return named
