"""Refuse a file that cannot or must not be written, before any work is done."""

import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any, TextIO

from ensdiv_core.errors import InputError, cause_of
from ensdiv_core.locations import data_folder
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.runs.disk import try_writing_beside

TARGET_FLAGS = ("save", "output", "report", "latex", "clusters", "joined", "ask", "pairs")
"""These name files to write. Every other path among a command's flags is read."""
ANOTHER_FILE = Message("Name another file.")


def check_targets(flags: Mapping[str, Any]) -> None:
    targets = {flag: flags[flag] for flag in TARGET_FLAGS if flags.get(flag) is not None}
    inputs = [
        path
        for flag, given in flags.items()
        for path in (given if isinstance(given, list) else [given])
        if flag not in targets and isinstance(path, Path)
    ]
    for target in targets.values():
        _check_writable(target)
        for source in [*inputs, data_folder() / "store.sqlite"]:
            if _would_overwrite(target, source):
                problem = Message(
                    "Cannot write {path}: that would overwrite {source}, which ensdiv reads.",
                    path=target,
                    source=source,
                )
                raise InputError(paragraph(problem, ANOTHER_FILE))
    files = {flag: target for flag, target in targets.items() if not is_stream(target)}
    for (flag, target), (other_flag, other) in combinations(files.items(), 2):
        if _are_one_file(target, other):
            raise InputError(
                "--{flag} and --{other_flag} both name {path}. Give each a file of its own.",
                flag=flag,
                other_flag=other_flag,
                path=target,
            )


def is_stream(path: Path) -> bool:
    """Say whether it is written in place: a pipe, a device, or a file that is open already."""
    try:
        about = path.stat()
    except FileNotFoundError:
        return False
    has_no_name = about.st_nlink == 0 and sys.platform != "win32"
    is_standard = leads_to(path, sys.stdout) or leads_to(path, sys.stderr)
    return not stat.S_ISREG(about.st_mode) or has_no_name or is_standard


def leads_to(path: Path, stream: TextIO) -> bool:
    with suppress(OSError, ValueError):
        about = path.stat()
        # Windows gives every device and pipe the number 0.
        return about.st_ino != 0 and os.path.samestat(about, os.fstat(stream.fileno()))
    return False


def refusal(path: Path, error: OSError) -> Message:
    """Say why the operating system would not write a file."""
    return Message("Cannot write {path}: {cause}.", path=path, cause=cause_of(error))


def _check_writable(target: Path) -> None:
    try:
        problem = _obstacle(target)
    except OSError as error:
        problem = refusal(target, error)
    if problem:
        raise InputError(paragraph(problem, ANOTHER_FILE))


def _obstacle(target: Path) -> Message | None:
    if target.is_dir():
        return Message("Cannot write {path}: it is a folder.", path=target)
    if is_stream(target):
        return None
    folder = target.resolve().parent
    if not folder.is_dir():
        return Message(
            "Cannot write {path}: there is no folder {folder}.", path=target, folder=folder
        )
    if target.exists():
        if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            return Message("Cannot write {path}: it is read-only.", path=target)
        try:
            target.open("ab").close()
        except PermissionError:  # As on Windows, while a spreadsheet shows the file.
            return Message("Cannot write {path}: another program has it open.", path=target)
    try:
        try_writing_beside(target)
    except PermissionError:
        return Message(
            "Cannot write {path}: you may not write in the folder {folder}.",
            path=target,
            folder=folder,
        )
    return None


def _would_overwrite(target: Path, source: Path) -> bool:
    """Say whether both are one regular file. A terminal or a pipe may be read and written."""
    with suppress(OSError):
        return source.is_file() and source.samefile(target)
    return False


def _are_one_file(first: Path, second: Path) -> bool:
    with suppress(OSError):
        return first.samefile(second)
    return first.resolve() == second.resolve()
