"""The keys by which users name candidates, on a page, on the command line and in Python."""

from collections.abc import Iterable

from ensdiv_core.candidates import searched
from ensdiv_core.candidates.catalogued import CatalogueCandidate
from ensdiv_core.candidates.strong import StrongCandidate
from ensdiv_core.learners.registry import CATALOGUE, Classifier
from ensdiv_core.learners.strong.learners import SET_KEY, STRONG

NAMES = (
    {key: entry.name for key, entry in CATALOGUE.items()}
    | {key: learner.name for key, learner in STRONG.items()}
    | {searched.KEY: searched.NAME}
)
KEYS = (*NAMES, SET_KEY)


def candidate_for(key: str) -> CatalogueCandidate | StrongCandidate:
    """With its default settings. A search is made by a run of its own."""
    return StrongCandidate(key) if key in STRONG else CatalogueCandidate.of(Classifier(key))


def expanded(keys: Iterable[str]) -> list[str]:
    """Each key once, with the strong set's own keys in the place of its name."""
    return list(
        dict.fromkeys(each for key in keys for each in (STRONG if key == SET_KEY else [key]))
    )


def shortened(keys: Iterable[str]) -> list[str]:
    """The reverse of `expanded`, where the whole set is among the keys."""
    keys = list(keys)
    has_the_set = set(STRONG) <= set(keys)
    return list(dict.fromkeys(SET_KEY if has_the_set and key in STRONG else key for key in keys))
