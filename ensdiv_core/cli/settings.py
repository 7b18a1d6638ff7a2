"""The values of --set."""

from collections.abc import Sequence

from ensdiv_core.errors import InputError
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import CHOICES, PARAMETERS, settings_for
from ensdiv_core.workflows.search import SearchSpec

Changes = dict[str, float | None]


def parse_changes(pairs: Sequence[str] | None) -> Changes:
    changes: Changes = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        try:
            changes[name] = None if value == "auto" else _number(value)
        except ValueError as error:
            raise InputError("Write --set as NAME=NUMBER; got “{given}”.", given=pair) from error
    return changes


def _number(text: str) -> float:
    return int(text) if text.isdigit() else float(text)


def take_settings(key: str, changes: Changes) -> Changes:
    """Take one classifier's settings out of `changes`."""
    own = [name for name in changes if name.startswith(f"{key}.")]
    return {name.partition(".")[2]: changes.pop(name) for name in own}


def base_classifier(preset: str, key: str | None, changes: Changes) -> Classifier | None:
    """Give a search's base classifier, and take its settings out of `changes`."""
    if key is None:
        return None
    usual = settings_for(preset).behaviour.base_classifier(key)
    return Classifier(key, {**usual.settings, **take_settings(key, changes)})


def check_parameters(changes: Changes) -> None:
    if unknown := set(changes) - set(PARAMETERS):
        raise InputError(
            "There is no parameter “{name}”. Use {names}.",
            name=min(unknown),
            names=list(PARAMETERS),
        )


def search_design(pairs: Sequence[str], seed: int) -> SearchDesign:
    """Design a search from pairs such as n_members=5, preset=published, base=svm and svm.C=10."""
    words, numeric_pairs = {}, []
    for pair in pairs:
        name, _, value = pair.partition("=")
        if name in (*CHOICES, "base"):
            words[name] = value
        else:
            numeric_pairs.append(pair)
    numbers = parse_changes(numeric_pairs)
    preset = words.pop("preset", SearchSpec.preset)
    base = base_classifier(preset, words.pop("base", None), numbers)
    check_parameters(numbers)
    return SearchSpec(preset, parameters={**words, **numbers}, base=base, seed=seed).design
