"""Files kept under the hash of their content."""

import hashlib
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from pathlib import Path

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.runs.disk import replacing
from ensdiv_core.runs.troubles import diagnosed

_WAY_ON = Message("Upload the file again, or give the same command again.")


class LostFileError(InputError):
    """A stored file is gone or damaged. Putting its data again repairs it."""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._in_memory: dict[str, bytes] = {}
        self._is_writing_to_memory = False

    def with_writes_in_memory(self) -> "Files":
        """Give a view for migrating a read-only store. What it puts is kept only in memory."""
        view = copy(self)
        view._is_writing_to_memory = True
        return view

    def open(self) -> None:
        with suppress(OSError):  # `put` tries again, and says why it cannot.
            self._folder.mkdir()

    def put(self, data: bytes) -> str:
        digest = digest_of(data)
        if self._is_writing_to_memory:
            self._in_memory[digest] = data
            return digest
        path = self._folder / digest
        if self._holds(digest):
            with suppress(OSError):  # Its age only keeps it from being swept for a while.
                os.utime(path)
            return digest
        with diagnosed(self._folder.parent):
            self._folder.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(data)
        return digest

    def get(self, digest: str) -> bytes:
        if digest in self._in_memory:
            return self._in_memory[digest]
        with diagnosed(self._folder.parent):
            try:
                data = (self._folder / digest).read_bytes()
            except FileNotFoundError as error:
                if not self._folder.parent.exists():
                    raise
                cause = Message("The stored table has been removed.")
                raise LostFileError(paragraph(cause, _WAY_ON)) from error
        if digest_of(data) != digest:
            cause = Message("The stored table is damaged: it is cut short or overwritten.")
            raise LostFileError(paragraph(cause, _WAY_ON))
        return data

    def remove(self, digest: str) -> None:
        # Windows does not remove a file that is being read. A later sweep does.
        in_use = [PermissionError] if sys.platform == "win32" else []
        with diagnosed(self._folder.parent), suppress(FileNotFoundError, *in_use):
            (self._folder / digest).unlink()

    def names(self) -> set[str]:
        with diagnosed(self._folder.parent), suppress(FileNotFoundError):
            return {path.name for path in self._folder.iterdir()}
        return set()

    def older_than(self, seconds: float) -> set[str]:
        stats = self._stats(self.names())
        return {name for name, about in stats.items() if time.time() - about.st_mtime > seconds}

    def size(self, digests: Iterable[str]) -> int:
        return sum(about.st_size for about in self._stats(digests).values())

    def _stats(self, names: Iterable[str]) -> dict[str, os.stat_result]:
        stats = {}
        for name in names:
            with diagnosed(self._folder.parent), suppress(FileNotFoundError):
                stats[name] = (self._folder / name).stat()
        return stats

    def _holds(self, digest: str) -> bool:
        try:
            with (self._folder / digest).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == digest
        except OSError:
            return False
