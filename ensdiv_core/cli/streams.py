"""Standard output and error, made fit for users' text.

Every command runs inside `guarded_streams`, so none has to escape what it prints.
"""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from ensdiv_core.errors import InputError, cause_of
from ensdiv_core.present.files.control_codes import harmless


def give_up(stream: TextIO, error: OSError) -> None:
    """Discard the rest after a failed write. It is an error unless the reader has merely left."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
    # Windows calls a closed pipe an invalid argument.
    closed_pipe = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    if error.errno not in closed_pipe:
        raise InputError(
            "Cannot write the output: {cause}. Redirect it to another place.", cause=cause_of(error)
        ) from error


class _Guarded(io.TextIOBase):
    """Passes on harmless text. If the reader leaves, the command goes on to write its files."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.buffer = stream, stream.buffer

    def write(self, text: str) -> int:
        if not isinstance(text, str):  # This is how Typer tells text streams from binary ones.
            raise TypeError("A text stream takes only text.")  # untranslated
        try:
            self.stream.write(harmless(text))
        except OSError as error:
            give_up(self.stream, error)
        return len(text)

    def flush(self) -> None:
        try:
            self.stream.flush()
        except OSError as error:
            give_up(self.stream, error)

    def close(self) -> None:
        """The stream is not ours to close."""

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self.stream.encoding

    def isatty(self) -> bool:
        return self.stream.isatty()

    def fileno(self) -> int:
        return self.stream.fileno()


def unguarded(stream: TextIO) -> TextIO:
    """Give the stream itself, for bytes and for the control codes that draw the progress bar."""
    return stream.stream if isinstance(stream, _Guarded) else stream


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Print control codes harmlessly, and write what is redirected as UTF-8 on every system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    with redirect_stdout(_Guarded(sys.stdout)), redirect_stderr(_Guarded(sys.stderr)):
        yield
