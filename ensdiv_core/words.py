"""Small helpers for names and sentences."""

import unicodedata
from collections.abc import Container

import regex


def counted(count: float, noun: str, plural: str = "") -> str:
    """“1 row” or “1,200 rows”. `plural` is for a phrase that does not just add an s."""
    return f"{count:,.10g} {noun if count == 1 else plural or f'{noun}s'}"


def letters_of(name: str) -> str:
    """A name without its case, spaces and punctuation, unless nothing would be left."""
    # Unlike `re`, `regex` counts the vowel signs of Hindi or Thai as parts of a word.
    return regex.sub(r"[\W_]", "", name.casefold()) or name


def width_of(text: str) -> int:
    """In Latin letters. A Chinese character takes the room of two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def unused_name(name: str, taken: Container[str]) -> str:
    """A heading of our own that differs from all the users' names in `taken`."""
    while name in taken:
        name += "*"
    return name
