"""Small helpers for names and lines of text, in any script."""

import math
import unicodedata
from collections.abc import Container

import regex

# A line neither ends in an opening mark nor starts with a closing one.
_WORD = regex.compile(r" ?[“（]*(?:\p{Han}|[^\p{Han} （，。、；：？）]+|.)[”），。、；：？]*")


def letters_of(name: str) -> str:
    """A name without its case, spaces and punctuation, unless nothing would be left."""
    # Unlike `re`, `regex` counts the vowel signs of Hindi or Thai as parts of a word.
    return regex.sub(r"[\W_]", "", name.casefold()) or name


def width_of(text: str) -> int:
    """In Latin letters. A Chinese character takes the room of two."""
    if text.isascii():  # A live chart measures every feature's name for each of its points.
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def wrapped(text: str, width: float, widest_word: float | None = None) -> list[str]:
    """Break a text into lines, at spaces and between Chinese characters.

    A longer word has a line to itself, and is cut where it passes `widest_word`.
    """
    lines, used = [""], 0
    limit = max(width, widest_word) if widest_word else math.inf
    for word in _WORD.findall(" ".join(text.split())):
        if used and used + width_of(word) > width:
            lines.append("")
            used, word = 0, word.lstrip()
        for letter in word:
            if used + width_of(letter) > limit:
                lines.append("")
                used = 0
            lines[-1] += letter
            used += width_of(letter)
    return lines


def unused_name(name: str, taken: Container[str]) -> str:
    """A heading of our own that differs from all the users' names in `taken`."""
    while name in taken:
        name += "*"
    return name
