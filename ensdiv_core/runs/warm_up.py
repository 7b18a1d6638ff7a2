"""Work that is done before a run needs it. `python -m ensdiv_core.runs.warm_up` compiles."""

import threading
from importlib import import_module

import numpy as np
import pandas as pd

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.libraries import can_load
from ensdiv_core.messages import tr
from ensdiv_core.search.fitted import fit_search
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task


def load_libraries() -> None:
    """Load those that a first training would otherwise wait for."""
    import_module("ensdiv_core.runs.kinds.trainings")
    import_module("pyarrow.parquet")
    can_load("xgboost")


def compile_scorers() -> None:
    # Loading compiled code takes less than this, so only a first start speaks.
    words = tr(
        "Compiling the scorers for this machine. This happens only once, and you can already "
        "use the app."
    )
    notice = threading.Timer(3, print, [f"  {words}"], {"flush": True})
    notice.start()
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=["first", "second"])
    task = Task(X, np.arange(20) % 2, "label", ("0", "1"), positive=1)
    settings = settings_for("recommended", n_members=1, n_iterations=1, n_ants=1)
    fit_search(Dataset.of(task), settings, base=None, seed=0)
    notice.cancel()


if __name__ == "__main__":
    compile_scorers()
