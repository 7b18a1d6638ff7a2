"""The JavaScript files of this folder."""

from pathlib import Path


def joined(*names: str) -> str:
    """Join files into one script, in which a later one can call an earlier one's functions."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
