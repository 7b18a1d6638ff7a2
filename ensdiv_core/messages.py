"""Every text that a user reads is a template with named values, so that it can be translated.

A template is a whole sentence, or a whole label. Its fields are those of `str.format`, and:

- `{n:# row has|# rows have}` takes the form that fits the number, with the number at the `#`;
- a list is written with commas between its items, or as `{notes:sentences}` or `{names:or}`.
"""

import gettext
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from string import Formatter
from typing import Any, Self

import numpy as np

# Two objects, so that a change to the default leaves the English, which serves as keys.
_ENGLISH, _DEFAULT = gettext.NullTranslations(), gettext.NullTranslations()
catalogue = ContextVar("catalogue", default=_DEFAULT)
"""The translations for the user who is being served."""


class Message(str):
    """A text that is kept: in a result, an error, a constant or the store.

    As a string it is the English, which is what programs and JSON get. `str()` and `format()`
    give it in the user's language.
    """

    template: str
    values: Mapping[str, Any]

    def __new__(cls, template: str, /, **values: object) -> Self:
        plain_values = {name: _plain(value) for name, value in values.items()}
        message = super().__new__(cls, _Writer(_ENGLISH).write(template, plain_values))
        message.template, message.values = template, plain_values
        return message

    @property
    def english(self) -> str:
        """The English as a plain string, for use as a key."""
        return super().__str__()

    def __str__(self) -> str:
        return _Writer(catalogue.get()).write(self.template, self.values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), dict(self.values)


def tr(template: str, /, **values: object) -> str:
    """Translate a text that goes straight to a widget, a figure or a file, and is not kept."""
    return _Writer(catalogue.get()).write(template, {n: _plain(v) for n, v in values.items()})


def _plain(value: object) -> object:
    """Reduce a value to what JSON can hold: text, a number, or a list of those."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    return list(map(_plain, value)) if isinstance(value, Iterable) else str(value)


class _Writer(Formatter):
    def __init__(self, translations: gettext.NullTranslations) -> None:
        self._translations = translations

    def write(self, template: str, values: Mapping[str, Any]) -> str:
        return self.vformat(self._translations.gettext(template), (), values)

    def get_field(self, name: str, args: Sequence[Any], values: Mapping[str, Any]) -> Any:
        """A template may come from a file, so it can name a value but none of its attributes."""
        return values[name], name

    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, list):
            items = (self.format_field(item, "") for item in value)
            return self.format_field(_SEPARATORS[spec], "").join(items)
        if isinstance(value, Message):
            return format(self.write(value.template, value.values), spec)
        if "|" in spec:
            singular, plural = spec.split("|")
            return (singular if value == 1 else plural).replace("#", f"{value:,.10g}")
        return format(value, spec)


_SEPARATORS = {"": Message(", "), "sentences": Message(" "), "or": Message(" or ")}


def paragraph(*sentences: str | None) -> Message:
    """Put sentences one after another. Empty ones are passed over."""
    return Message("{sentences:sentences}", sentences=[each for each in sentences if each])


def with_commas(items: Iterable[str]) -> Message:
    """Give “a, b, c”."""
    return Message("{items}", items=items)


def listed(items: Iterable[str], limit: int = 4) -> Message:
    """Give “a, b, c, d and 7 more”."""
    items = list(items)
    if len(items) <= limit:
        return with_commas(items)
    return Message("{items} and {n:,} more", items=items[:limit], n=len(items) - limit)


def joined(items: Iterable[str]) -> Message:
    """Give “a, b and c”."""
    items = list(items)
    if len(items) < 2:
        return with_commas(items)
    return Message("{items} and {last}", items=items[:-1], last=items[-1])


def either(items: Iterable[str]) -> Message:
    """Give “a or b or c”."""
    return Message("{items:or}", items=items)


def quoted(names: Iterable[object]) -> list[Message]:
    """Put each of the user's names in quotation marks."""
    return [Message("“{name}”", name=name) for name in names]


def to_data(text: Any) -> Any:
    """Give a text as JSON can hold it. One that is no message, such as a user's, stays a string."""
    if isinstance(text, Message):
        values = {name: to_data(value) for name, value in text.values.items()}
        return {"template": text.template, "values": values}
    return list(map(to_data, text)) if isinstance(text, list | tuple) else text


def to_json(text: object) -> str:
    return json.dumps(to_data(text))


def from_json(text: str) -> Any:
    return from_data(json.loads(text))


def from_data(data: Any) -> Any:
    """Undo `to_data`."""
    if isinstance(data, dict):
        values = {name: from_data(value) for name, value in data["values"].items()}
        return Message(data["template"], **values)  # untranslated
    return list(map(from_data, data)) if isinstance(data, list) else data


def length_at_most(data: Any) -> float:
    """Give a bound on the length of what `from_data` would write, without writing it."""
    if isinstance(data, list):
        return sum(4 + length_at_most(item) for item in data)
    if not isinstance(data, dict):
        return 500 + len(str(data))  # A number may be written out in full, and padded.
    lengths = {name: length_at_most(value) for name, value in data["values"].items()}
    fields = [
        (name, spec or "") for _, name, spec, _ in Formatter().parse(data["template"]) if name
    ]
    if any(re.search(r"\d{3}|\{", spec) for _, spec in fields):
        return math.inf
    return len(data["template"]) + sum((1 + spec.count("#")) * lengths[n] for n, spec in fields)
