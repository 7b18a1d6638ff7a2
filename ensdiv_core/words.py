"""Small helpers for users' names."""

import unicodedata
from collections.abc import Container

import regex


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
