"""Every text that a user reads is a template with named values, so that it can be translated.

A template is a whole sentence, or a whole label. Its fields are those of `str.format`, and:

- `{n:# row has|# rows have}` takes the form that fits the number, with the number at the `#`;
  a language with one form writes `{n:#}`;
- a list is written with commas between its items, or as `{notes:sentences}` or `{names:or}`.

Where one English text has two meanings, a context tells them apart: `Message("Members", "count")`.
"""

import gettext
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from string import Formatter
from typing import Any, Self

import numpy as np

from ensdiv_core import languages


class Message(str):
    """A text that is kept: in a result, an error, a constant or the store.

    As a string it is the English, which is what programs and JSON get. `str()` and `format()`
    give it in the user's language.
    """

    template: str
    context: str
    values: Mapping[str, Any]

    def __new__(cls, template: str, context: str = "", /, **values: object) -> Self:
        plain_values = {name: _plain(value) for name, value in values.items()}
        message = super().__new__(cls, _IN_ENGLISH.write(template, context, plain_values))
        message.template, message.context, message.values = template, context, plain_values
        return message

    @property
    def english(self) -> str:
        """The English as a plain string, for use as a key."""
        return super().__str__()

    def __str__(self) -> str:
        return _for_the_user().write(self.template, self.context, self.values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.template, self.context), dict(self.values)


def tr(template: str, context: str = "", /, **values: object) -> str:
    """Translate a text that goes straight to a widget, a figure or a file, and is not kept."""
    return _for_the_user().write(template, context, {n: _plain(v) for n, v in values.items()})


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

    def write(self, template: str, context: str, values: Mapping[str, Any]) -> str:
        if context:
            translation = self._translations.pgettext(context, template)
        else:  # For an empty template, gettext would give the catalogue's header.
            translation = template and self._translations.gettext(template)
        return self.vformat(translation, (), values)

    def get_field(self, name: str, args: Sequence[Any], values: Mapping[str, Any]) -> Any:
        """A template may come from a file, so it can name a value but none of its attributes."""
        return values[name], name

    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, list):
            items = (self.format_field(item, "") for item in value)
            return self.format_field(_SEPARATORS[spec], "").join(items)
        if isinstance(value, Message):
            return format(self.write(value.template, value.context, value.values), spec)
        if "|" in spec or spec == "#":
            forms = spec.split("|")
            return forms[0 if value == 1 else -1].replace("#", f"{value:,.10g}")
        return format(value, spec)


def _for_the_user() -> _Writer:
    return _Writer(languages.catalogue(languages.current()))


_IN_ENGLISH = _Writer(gettext.NullTranslations())
_SEPARATORS = {
    "": Message(", "),
    "or": Message(" or "),
    # Chinese puts nothing between sentences, and to gettext an empty translation is a missing one.
    "sentences": Message("{sentence} {next_sentence}", sentence="", next_sentence=""),
}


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
        context = {"context": text.context} if text.context else {}
        return {"template": text.template, **context, "values": values}
    return list(map(to_data, text)) if isinstance(text, list | tuple) else text


def to_json(text: object) -> str:
    return json.dumps(to_data(text))


def from_json(text: str) -> Any:
    return from_data(json.loads(text))


def from_data(data: Any) -> Any:
    """Undo `to_data`."""
    if isinstance(data, dict):
        values = {name: from_data(value) for name, value in data["values"].items()}
        return Message(data["template"], data.get("context", ""), **values)  # untranslated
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
