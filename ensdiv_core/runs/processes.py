"""Start the processes that work in the background, out of reach of a Ctrl-C in the console."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, BinaryIO

from ensdiv_core.errors import InputError
from ensdiv_core.locations import PACKAGE
from ensdiv_core.runs import presence
from ensdiv_core.runs.store import Run, Store

_WORKER_ENVIRONMENT = {
    # A run has threads of its own, so the numerical libraries get one each.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
}


def start_worker(store: Store, run: Run, on_exit: Callable[[int], None]) -> None:
    """`on_exit` gets its exit status, in another thread, unless this process ends first."""
    with ExitStack() as starting, _open_log(store) as log:
        starting.enter_context(presence.shown(store.folder, run.worker))
        try:
            worker = _start(
                ["ensdiv_core.runs.worker", str(store.folder), run.id, run.worker],
                outlives_console=True,
                env=os.environ | _WORKER_ENVIRONMENT,
                stdout=log,
                stderr=log,
            )
        except OSError as error:
            raise InputError(
                f"The system did not start a process for the run: {error.strerror}. "
                "Close other programs, and resume the run."
            ) from error
        vouching = starting.pop_all()

    def watch() -> None:
        with vouching:
            on_exit(worker.wait())

    threading.Thread(target=watch, daemon=True).start()


def start_warm_up() -> subprocess.Popen[bytes]:
    """It prints to the console, and the caller ends it."""
    return _start(["ensdiv_core.runs.warm_up"], outlives_console=False)


def _open_log(store: Store) -> BinaryIO:
    """A run can do without its log."""
    try:
        return (store.folder / "workers.log").open("ab")
    except OSError:
        return open(os.devnull, "wb")  # noqa: PTH123


def _start(words: list[str], outlives_console: bool, **options: Any) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        options["creationflags"] = flags | (subprocess.CREATE_NO_WINDOW if outlives_console else 0)
    else:
        options["start_new_session"] = True
    return subprocess.Popen(
        [sys.executable, "-m", *words],
        cwd=PACKAGE.parent,  # Finds the package in a checkout that is not installed.
        stdin=subprocess.DEVNULL,
        **options,
    )
