"""The process that carries out runs, one after another.

Each line of its input names a run, as the JSON list [folder, run, token]. It answers with an empty
line when that run is over, and exits when its input ends.
"""

import json
import os
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.runs import presence
from ensdiv_core.runs.kinds import check_is_current, kind_of
from ensdiv_core.runs.stopwatch import awake_seconds
from ensdiv_core.runs.store import Run, State, Store
from ensdiv_core.runs.troubles import StoreError, Trouble
from ensdiv_core.runs.warm_up import load_libraries

_BEAT_SECONDS = 0.5


def _beat_until_over(store: Store, run: Run, is_over: threading.Event) -> None:
    start = awake_seconds()
    while _is_wanted(store, run, awake_seconds() - start):
        if is_over.wait(_BEAT_SECONDS):
            return
    if not is_over.is_set():
        # The run was stopped. Steps are stored whole, so it is safe to leave in the middle.
        os._exit(0)


def _is_wanted(store: Store, run: Run, worked: float) -> bool:
    try:
        return store.beat(run, worked)
    except StoreError as error:
        # A busy or full disk may pass. If it does not, the next step fails and says why.
        return error.trouble not in (Trouble.DELETED, Trouble.DAMAGED)
    except InputError:  # A newer ensdiv has taken over the store.
        return False


def carry_out(store: Store, run: Run) -> None:
    is_over = threading.Event()
    threading.Thread(target=_beat_until_over, args=(store, run, is_over), daemon=True).start()
    state: State = "done"
    reason = ""
    try:
        check_is_current(run)
        kind_of(run).work(store, run)
    except Exception as error:  # The page shows the reason, and the log has the rest.
        with suppress(OSError):  # The log may be on a full disk.
            traceback.print_exc()
        state, reason = "failed", first_line(error)
    is_over.set()
    store.end(run, state, reason)


def main() -> None:
    # Whatever a library prints goes to the log, so that it is not taken for an answer.
    answers = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    ignore_training_limits()
    if hasattr(os, "nice"):
        os.nice(5)  # Pages stay quick while every core is busy.
    if "--warm" in sys.argv:
        load_libraries()
    for line in sys.stdin:
        folder, run_id, token = json.loads(line)
        try:
            with presence.shown(Path(folder), token):
                store = Store(Path(folder))
                carry_out(store, replace(store.run(run_id), worker=token))
        except InputError as error:
            sys.exit(str(error))
        with suppress(OSError):  # The process that started this one may have ended.
            os.write(answers, b"\n")


if __name__ == "__main__":
    main()
