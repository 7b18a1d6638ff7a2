"""`ensdiv predict` on a million simulated rows by 20, with the model of a default search.

The peer is the saved model's own `predict`, with stock scikit-learn. It is too slow for all the
rows, so it gets those nearest to a tie and as many others, and its time is scaled up.

    python -m benchmarks.predicting
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import skops.io
from sklearn.datasets import make_classification
from sklearn.pipeline import Pipeline

from ensdiv_core.team_model.estimator_file import TRUSTED

TRAINING_ROWS, NEW_ROWS, CHECKED_ROWS = 50_000, 1_000_000, 10_000
ENSDIV = [sys.executable, "-m", "ensdiv_core.cli.main"]


def write_tables(training: Path, new: Path) -> None:
    """Noisy labels give the SVMs many support vectors, which is their slow case."""
    X, y = make_classification(
        TRAINING_ROWS + NEW_ROWS, 20, n_informative=12, flip_y=0.1, random_state=0
    )
    table = pd.DataFrame(X.round(4)).add_prefix("x")
    for name in ("x18", "x19"):
        table[name] = pd.qcut(table[name], 4, labels=["north", "east", "south", "west"])
    table[:TRAINING_ROWS].assign(label=y[:TRAINING_ROWS]).to_csv(training, index=False)
    table[TRAINING_ROWS:].to_csv(new, index=False)


def seconds_and_gigabytes(words: list[str | Path]) -> tuple[float, float]:
    """A small process starts the command, since a child's peak memory counts its parent's."""
    measure = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    kilobytes = subprocess.check_output([sys.executable, "-c", measure, *words])
    return time.perf_counter() - start, int(kilobytes) / 1e6


def main(folder: Path) -> None:
    training, new, model_file, output = (
        folder / name for name in ("training.csv", "new.csv", "model.skops", "output.csv")
    )
    write_tables(training, new)
    subprocess.run(
        [*ENSDIV, "search", training, "--folds", "1", "--save", model_file],
        env=os.environ | {"ENSDIV_HOME": str(folder / "store")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    seconds, gigabytes = seconds_and_gigabytes(
        [*ENSDIV, "predict", model_file, new, "--output", output]
    )

    written = pd.read_csv(output)
    nearest_ties = written["vote_share"].nsmallest(CHECKED_ROWS // 2).index
    checked = written.loc[np.r_[nearest_ties, : CHECKED_ROWS // 2]]
    model = skops.io.load(model_file, trusted=list(TRUSTED))
    start = time.perf_counter()
    own = model.predict(checked)
    peer_seconds = (time.perf_counter() - start) * NEW_ROWS / len(checked)

    members = Counter(
        type(member[-1]).__name__ if isinstance(member, Pipeline) else "boosted trees"
        for member in model.estimators_
    )
    print(f"Members: {dict(members)}")
    print(
        f"{len(written):,} rows in {seconds:.0f} s and {gigabytes:.2f} GB: "
        f"{peer_seconds / seconds:.0f} times as fast as the model's own predict"
    )
    print(f"{(own == checked['prediction']).sum():,} of {len(checked):,} predictions are its own")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
