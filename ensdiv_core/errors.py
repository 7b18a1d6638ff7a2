"""Errors and notices as users read them."""

import errno
import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path

from ensdiv_core.messages import Message


class InputError(ValueError):
    """A file, a choice or a setting cannot be used. The message names the cause and the way on.

    It takes a template and its values, as `Message` does, or a message that is already made.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        is_made = isinstance(template, Message)
        super().__init__(template if is_made else Message(template, **values))  # untranslated


class Notice(UserWarning):
    """In Python, something that ensdiv chose or noticed. Pages and commands print the same."""


def first_line(error: Exception) -> str:
    """Give our own error's message, or a library's without the pages of detail that some add."""
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    return str(error).strip().partition("\n")[0] or type(error).__name__


def cause_of(error: OSError) -> str:
    """Give the system's reason for an error. The common ones can be translated."""
    common: dict[int | None, Message] = {
        errno.ENOENT: Message("No such file or directory"),
        errno.EACCES: Message("Permission denied"),
        errno.EISDIR: Message("Is a directory"),
        errno.ENOSPC: Message("No space left on device"),
    }
    return common.get(error.errno) or error.strerror or first_line(error)


def warn(notices: Iterable[str]) -> None:
    """Give each notice as a warning that points at the user's own line."""
    package = str(Path(__file__).parent)
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    for notice in notices:
        warnings.warn(str(notice), Notice, stacklevel=level)
