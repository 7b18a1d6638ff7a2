"""The keys by which users pick candidates, and the names that results have for them."""

import re
from collections.abc import Iterable

from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS, STRONG_SET, VIEWS
from ensdiv_core.messages import Message

SET_KEY, SEARCH_KEY = "strong", "mcsbfs"
"""The first stands for the whole strong set."""
TITLES = {id_: LEARNERS[id_].name for id_ in (*CLASSIFIERS, *STRONG_SET, *VIEWS)}
TITLES[SEARCH_KEY] = Message("MCSBFS")
NAMES = {key: title.english for key, title in TITLES.items()}
KEYS = (*NAMES, SET_KEY)


def title_of(name: str) -> str:
    """Give what users see for the name of a candidate, or of a search's member."""
    if member := re.fullmatch(r"Member (\d+)", name):
        return Message("Member {number}", number=int(member[1]))
    return next((title for title in TITLES.values() if title == name), name)


def expanded(keys: Iterable[str]) -> list[str]:
    """Give each key once, with the strong set's own keys in the place of its name."""
    return list(
        dict.fromkeys(each for key in keys for each in (STRONG_SET if key == SET_KEY else [key]))
    )


def shortened(keys: Iterable[str]) -> list[str]:
    """Undo `expanded`, where the whole set is among the keys."""
    keys = list(keys)
    in_set = set(STRONG_SET) if set(STRONG_SET) <= set(keys) else set()
    return list(dict.fromkeys(SET_KEY if key in in_set else key for key in keys))
