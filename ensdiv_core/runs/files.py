"""Files kept under the hash of their content."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ensdiv_core.errors import InputError


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def put(self, data: bytes) -> str:
        digest = digest_of(data)
        path = self._folder / digest
        if path.exists():
            path.touch()
        else:
            # Renamed into place, so that no reader ever sees half a file.
            partial = path.with_suffix(f".{secrets.token_hex(4)}")
            try:
                partial.write_bytes(data)
                partial.replace(path)
            except OSError as error:
                partial.unlink(missing_ok=True)
                raise InputError(
                    f"Cannot write to {self._folder}: {error.strerror}. "
                    "Free some space, or set ENSDIV_HOME to another folder."
                ) from error
        return digest

    def get(self, digest: str) -> bytes:
        try:
            return (self._folder / digest).read_bytes()
        except FileNotFoundError as error:
            raise InputError("The stored table has been removed. Upload the file again.") from error

    def remove(self, digest: str) -> None:
        (self._folder / digest).unlink(missing_ok=True)

    def older_than(self, seconds: float) -> set[str]:
        names = set()
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > seconds:
                    names.add(path.name)
        return names

    def size(self, digests: Iterable[str]) -> int:
        total = 0
        for digest in digests:
            with suppress(FileNotFoundError):
                total += (self._folder / digest).stat().st_size
        return total
