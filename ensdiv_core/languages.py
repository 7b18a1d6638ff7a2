"""The languages that ensdiv speaks, and the one in which it is speaking now.

A template holds at most two plural forms, and numbers always have a decimal point.
"""

import gettext
import io
import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    """As its own readers write it."""
    tag: str
    """As HTML and Word name it. A browser picks the shapes of Chinese characters by it."""


ENGLISH = "en"
LANGUAGES = {ENGLISH: Language("English", "en"), "zh": Language("中文", "zh-CN")}
VARIABLE = "ENSDIV_LANGUAGE"
"""The environment variable that stands in for --language."""

of_process: str | None = None
"""A command or a notebook has one user, whichever thread writes for them. None is no choice."""
of_visitor = ContextVar[str | None]("language", default=None)
"""The app has many users at once. Each of its threads writes for one of them."""


def current() -> str:
    return of_visitor.get() or of_process or ENGLISH


def current_tag() -> str:
    return LANGUAGES[current()].tag


def code_of(tag: str | None) -> str | None:
    """Give our code for a tag such as zh-Hans or en_GB, or None if ensdiv lacks that language."""
    code = re.split("[-_.]", (tag or "").lower())[0]
    return code if code in LANGUAGES else None


def catalogue_path(code: str) -> Path:
    return Path(__file__).with_name("locales") / f"{code}.po"


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """Compile a language's catalogue. That is quick, so no compiled copy is kept to go stale."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile  # English users need not wait for the import.

    with catalogue_path(code).open("rb") as source:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(source), use_fuzzy=False)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
