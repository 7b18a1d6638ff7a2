"""The reader's decisions that a user can overrule. None leaves one to the reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message

# In order of trust: a file of decimal commas splits evenly at semicolons and at commas.
SEPARATORS = {
    "\t": Message("tabs"),
    ";": Message("semicolons"),
    "|": Message("bars"),
    ",": Message("commas"),
    " ": Message("spaces"),
}
CHOOSABLE_KINDS = ("number", "category", "date", "identifier", "text")
DATE_IN_FORMAT = "date as "
"""A file can also declare this kind, followed by a format such as %d/%m/%Y."""


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    day_first: bool | None = None
    keep_case: bool = False
    kinds: Mapping[str, str] = field(default_factory=dict)
    transpose: bool = False
    """The samples are in columns."""
    holds_records: bool = False
    """It may be a single column of names, whose spaces are then no separators."""

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise InputError(
                "The separator must be one character, such as ; or |. Got “{separator}”.",
                separator=separator,
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(
                "The decimal mark must be a point or a comma; got “{mark}”.", mark=self.decimal
            )
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row must be a line number from 1, or 0 for no header.")
        for name, kind in self.kinds.items():
            if kind not in CHOOSABLE_KINDS:
                raise InputError(
                    "“{column}” cannot be read as {kind}. Pick one of {kinds}.",
                    column=name,
                    kind=kind,
                    kinds=CHOOSABLE_KINDS,
                )
