"""Where in a file its table lies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Packing:
    """A script needs this to find the table without ensdiv."""

    wrappers: tuple[tuple[str, str], ...] = ()
    """From the outside in: Python's module that expands the file, and a zip archive's member."""
    variant: str = ""
    """The ending of pyreadstat's function, "T" for a turned MATLAB matrix, or the orient of JSON.

    After the orient stands "lines" for JSON Lines, or "row" for a single object.
    """
    keys: tuple[str, ...] = ()
    """The MATLAB variable, or the JSON keys that lead to the table."""
    width: int = 0
    """The number of columns that a turned table has in the file."""
    no_samples: tuple[int, ...] = ()
    """The positions of those that hold names, notes or nothing."""
