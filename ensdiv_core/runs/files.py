"""Files kept under the hash of their content."""

import hashlib
import secrets
from pathlib import Path

from ensdiv_core.errors import InputError


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        path = self._folder / digest
        if not path.exists():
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
