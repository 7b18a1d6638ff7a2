"""`TeamClassifier()` on very many simulated reviews, and the size of a saved model.

    python -m benchmarks.reviews [ROWS]     # 200,000 by default
    python -m benchmarks.reviews --saved FILE

The words follow Zipf's law with no upper limit, so the vocabulary keeps growing with the rows. The
peer is TF-IDF on words and pairs of words, with logistic regression. With --saved, the best team
for FILE is saved and loaded, by ensdiv and by skops alone.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import skops.io
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline

from ensdiv_core import TeamClassifier, load_model
from ensdiv_core.learners.libraries import logistic
from ensdiv_core.team_model.estimator_file import TRUSTED

_TESTED, _MEAN_WORDS, _TELLING_WORDS = 10_000, 60, 3000


def simulate(n_rows: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    """Give the reviews, their classes, and the number of different words."""
    rng = np.random.default_rng(0)
    lengths = 5 + rng.poisson(rng.gamma(3, (_MEAN_WORDS - 5) / 3, n_rows))
    ranks, starts = rng.zipf(1.25, lengths.sum()), np.append(0, lengths.cumsum())
    weights = rng.normal(size=_TELLING_WORDS + 1) * (np.arange(_TELLING_WORDS + 1) > 20)
    of_words = np.add.reduceat(weights[ranks * (ranks <= _TELLING_WORDS)], starts[:-1])
    age = rng.integers(18, 80, n_rows)
    y = rng.random(n_rows) < expit(6 * of_words / np.sqrt(lengths) + (age - 49) / 30)
    codes, different = pd.factorize(ranks)
    letters = rng.integers(ord("a"), ord("z") + 1, (len(different), 6), np.uint8)
    words = letters.view("S6").ravel().astype(str).astype(object)
    reviews = [" ".join(words[row]) for row in np.split(codes, starts[1:-1])]
    return pd.DataFrame({"review": reviews, "age": age}), y.astype(int), len(different)


def at_size(n_rows: int) -> None:
    X, y, n_words = simulate(n_rows + _TESTED)
    print(f"{n_rows:,} reviews with {n_words:,} different words")
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), logistic(10, 1000))
    models = {"ensdiv": (TeamClassifier(random_state=0, n_jobs=-1), X), "peer": (peer, X["review"])}
    seconds = {}
    for name, (model, rows) in models.items():
        start = time.perf_counter()
        probabilities = model.fit(rows[:n_rows], y[:n_rows]).predict_proba(rows[n_rows:])
        seconds[name] = time.perf_counter() - start
        print(f"{name}: {seconds[name]:.0f} s, log loss {log_loss(y[n_rows:], probabilities):.4f}")
        if name == "ensdiv":
            print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
    print(f"ensdiv takes {seconds['ensdiv'] / seconds['peer']:.1f} times the peer's time.")


def saved(file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model, ensdiv = Path(folder, "team.skops"), Path(sys.executable).with_name("ensdiv")
        command = [ensdiv, "team", file, "--classifiers", "strong", "--save", model]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        loaders = {
            "load_model": lambda: load_model(model),
            "skops alone": lambda: skops.io.load(model, trusted=TRUSTED),
        }
        print(f"The model takes {model.stat().st_size / 1e6:.1f} MB.")
        for name, load in loaders.items():
            start = time.perf_counter()
            load()
            print(f"{name}: {time.perf_counter() - start:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=200_000)
    parser.add_argument("--saved", type=Path)
    arguments = parser.parse_args()
    saved(arguments.saved) if arguments.saved else at_size(arguments.rows)


if __name__ == "__main__":
    main()
