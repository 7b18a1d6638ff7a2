"""The language of a script, a notebook or a command."""

from ensdiv_core import languages
from ensdiv_core.errors import InputError
from ensdiv_core.messages import either


def set_language(language: str) -> None:
    """Write this process's notices, errors, summaries and plots in "en" or "zh" from now on."""
    code = languages.code_of(str(language))
    if code is None:
        raise InputError(
            "The language must be {codes}; got “{given}”.",
            codes=either(languages.LANGUAGES),
            given=language,
        )
    languages.of_process = code
