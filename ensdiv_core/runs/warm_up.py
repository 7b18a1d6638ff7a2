"""Compiles the scorers before a search needs them: `python -m ensdiv_core.runs.warm_up`."""

import threading

import numpy as np

from ensdiv_core.mcsbfs.estimator import MCSBFSClassifier

if __name__ == "__main__":
    # Loading compiled code takes less than this, so only a first start speaks.
    words = (
        "  Compiling the scorers for this machine. It happens once, and the app works meanwhile."
    )
    notice = threading.Timer(3, print, [words], {"flush": True})
    notice.start()
    X, y = np.random.default_rng(0).normal(size=(20, 2)), np.arange(20) % 2
    MCSBFSClassifier(n_members=1, n_iterations=1, n_ants=1).fit(X, y)
    notice.cancel()
