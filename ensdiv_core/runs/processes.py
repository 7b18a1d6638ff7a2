"""The processes that work in the background, out of reach of a Ctrl-C in the console.

Python takes seconds to start with scikit-learn, so a worker that has finished a run waits for
another. It exits when the process that started it does, but never in the middle of a run.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from ensdiv_core.errors import InputError, cause_of
from ensdiv_core.locations import PACKAGE
from ensdiv_core.runs import hosting, presence
from ensdiv_core.runs.store import Run, Store

_MAX_IDLE = 2
# After a longer run a worker is let go, and with it whatever memory the run left behind.
_LONGEST_RUN_SECONDS = 60
# A spare worker starts only this long after another, so as not to slow a short run down.
# On a shared server, another visitor may need it soon.
_SPARE_DELAY_SECONDS, _SHARED_SPARE_DELAY_SECONDS = 30, 6
_WORKER_ENVIRONMENT = {
    # A run has threads of its own, so the numerical libraries get one each.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
}


class _Worker:
    def __init__(self, store: Store, *flags: str) -> None:
        # joblib counts the cores for whatever starts threads, and a shared server allows one.
        cores = {"LOKY_MAX_CPU_COUNT": "1"} if hosting.limits() else {}
        with _open_log(store) as log:
            self._process = _start(
                ["ensdiv_core.runs.worker", *flags],
                outlives_console=True,
                env=os.environ | _WORKER_ENVIRONMENT | cores,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def hand_over(self, store: Store, run: Run) -> None:
        assert self._process.stdin
        message = json.dumps([str(store.folder.absolute()), run.id, run.worker])
        with suppress(OSError):  # If it has just died, `wait` finds that out.
            self._process.stdin.write(f"{message}\n".encode())
            self._process.stdin.flush()

    def wait(self) -> bool:
        """Wait until the run is over, and say whether the worker can take another."""
        assert self._process.stdout
        return bool(self._process.stdout.readline())

    def dismiss(self) -> int:
        """Let the worker go, and give its exit status."""
        with suppress(OSError), self._process:  # Closes the pipes, at which the worker exits.
            pass
        return self._process.wait()


class _Pool:
    def __init__(self) -> None:
        self._lock, self._idle = threading.Lock(), list[_Worker]()
        self._last_busy = float("-inf")

    def take(self, store: Store) -> _Worker:
        with self._lock:
            self._last_busy = time.monotonic()
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                worker.dismiss()
        return _Worker(store)

    def give_back(self, worker: _Worker) -> None:
        with self._lock:
            self._idle.append(worker)
            surplus, self._idle = self._idle[:-_MAX_IDLE], self._idle[-_MAX_IDLE:]
        for other in surplus:
            other.dismiss()

    def keep_one_ready(self, store: Store) -> None:
        delay = _SHARED_SPARE_DELAY_SECONDS if hosting.limits() else _SPARE_DELAY_SECONDS
        with self._lock, suppress(OSError):  # A run that gets no worker says why.
            if not self._idle and time.monotonic() - self._last_busy > delay:
                self._last_busy = time.monotonic()
                self._idle.append(_Worker(store, "--warm"))


_pool = _Pool()


def keep_one_ready(store: Store) -> None:
    """Start a spare worker if one is due. A server calls this again and again."""
    _pool.keep_one_ready(store)


def start_worker(store: Store, run: Run, on_exit: Callable[[int], None]) -> None:
    """Hand a run to a worker.

    `on_exit` gets 0 or the worker's exit status, in another thread, unless this process ends.
    """
    with ExitStack() as starting:
        starting.enter_context(presence.shown(store.folder, run.worker))
        try:
            worker, began = _pool.take(store), time.monotonic()
        except OSError as error:
            raise InputError(
                "The system did not start a process for the run: {cause}. Close other "
                "programs, and resume the run.",
                cause=cause_of(error),
            ) from error
        worker.hand_over(store, run)
        vouching = starting.pop_all()

    def watch() -> None:
        with vouching:
            if worker.wait() and time.monotonic() - began < _LONGEST_RUN_SECONDS:
                _pool.give_back(worker)
                on_exit(0)
            else:
                on_exit(worker.dismiss())

    threading.Thread(target=watch, daemon=True).start()


def start_warm_up() -> subprocess.Popen[bytes]:
    """Start the process that compiles the scorers.

    It prints to the console, and the caller ends it.
    """
    return _start(["ensdiv_core.runs.warm_up"], outlives_console=False, stdin=subprocess.DEVNULL)


def _open_log(store: Store) -> BinaryIO:
    """Open the workers' log or else the null device, since a run can do without its log."""
    try:
        return (store.folder / "workers.log").open("ab")
    except OSError:
        return open(os.devnull, "wb")  # noqa: PTH123


def _start(words: list[str], outlives_console: bool, **options: Any) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        options["creationflags"] = flags | (subprocess.CREATE_NO_WINDOW if outlives_console else 0)
    else:
        # Not a session of its own, since Linux would give that a full share of the cores.
        options["process_group"] = 0
    return subprocess.Popen(
        [sys.executable, "-m", *words],
        cwd=PACKAGE.parent,  # Finds the package in a checkout that is not installed.
        **options,
    )
