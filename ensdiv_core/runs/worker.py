"""The process that carries out one run: `python -m ensdiv_core.runs.worker FOLDER RUN TOKEN`."""

import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.models.training import ignore_training_limits
from ensdiv_core.runs import presence
from ensdiv_core.runs.stopwatch import awake_seconds
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.runs.troubles import StoreError, Trouble

_BEAT_SECONDS = 0.5
# Each has a function `work`. Only the one that is needed is imported, for a quick start.
_MODULES = {"search": "searches", "comparison": "comparisons", "matching": "matchings"}


def _beat_until_stopped(store: Store, run: Run) -> None:
    start = awake_seconds()
    while _is_wanted(store, run, awake_seconds() - start):
        time.sleep(_BEAT_SECONDS)
    # Steps are stored whole, so it is safe to leave in the middle of any work.
    os._exit(0)


def _is_wanted(store: Store, run: Run, worked: float) -> bool:
    try:
        return store.beat(run, worked)
    except StoreError as error:
        # A busy or full disk may pass. If it does not, the next step fails and says why.
        return error.trouble not in (Trouble.DELETED, Trouble.DAMAGED)
    except InputError:  # A newer ensdiv has taken over the store.
        return False


def _carry_out(store: Store, run: Run) -> None:
    threading.Thread(target=_beat_until_stopped, args=(store, run), daemon=True).start()
    try:
        import_module(f"ensdiv_core.runs.{_MODULES[run.kind]}").work(store, run)
    except Exception as error:  # The page shows the reason, and the log has the rest.
        with suppress(OSError):  # The log may be on a full disk.
            traceback.print_exc()
        store.end(run, "failed", first_line(error))
    else:
        store.end(run, "done")


def main(folder: str, run_id: str, token: str) -> None:
    ignore_training_limits()
    if hasattr(os, "nice"):
        os.nice(5)  # Pages stay quick while every core is busy.
    try:
        with presence.shown(Path(folder), token):
            store = Store(Path(folder))
            _carry_out(store, replace(store.run(run_id), worker=token))
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
