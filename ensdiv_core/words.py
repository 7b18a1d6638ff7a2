"""Small helpers for sentences."""

from collections.abc import Container


def counted(count: float, noun: str, plural: str = "") -> str:
    """“1 row” or “1,200 rows”. `plural` is for a phrase that does not just add an s."""
    return f"{count:,.10g} {noun if count == 1 else plural or f'{noun}s'}"


def unused_name(name: str, taken: Container[str]) -> str:
    """A heading of our own that differs from all the users' names in `taken`."""
    while name in taken:
        name += "*"
    return name
