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
from ensdiv_core.runs.store import PATIENCE, Run, Store

_BEAT_SECONDS = 0.5
# Each has a function `work`. Only the one that is needed is imported, for a quick start.
_MODULES = {"search": "searches", "comparison": "comparisons", "matching": "matchings"}


def _beat_until_stopped(store: Store, run: Run) -> None:
    heard = time.monotonic()
    while time.monotonic() - heard < PATIENCE:
        # A busy or full disk may pass. If it does not, the silence marks the run as interrupted.
        with suppress(InputError):
            if not store.beat(run):
                break
            heard = time.monotonic()
        time.sleep(_BEAT_SECONDS)
    # Steps are stored whole, so it is safe to leave in the middle of any work.
    os._exit(0)


def main(folder: str, run_id: str, token: str) -> None:
    ignore_training_limits()
    if hasattr(os, "nice"):
        os.nice(5)  # Pages stay quick while every core is busy.
    store = Store(Path(folder))
    run = replace(store.run(run_id), worker=token)
    threading.Thread(target=_beat_until_stopped, args=(store, run), daemon=True).start()
    try:
        import_module(f"ensdiv_core.runs.{_MODULES[run.kind]}").work(store, run)
    except Exception as error:  # The page shows the reason, and the log has the rest.
        store.end(run, "failed", first_line(error))
        traceback.print_exc()
    else:
        store.end(run, "done")


if __name__ == "__main__":
    main(*sys.argv[1:])
