"""How often the Team page says "better" of simulated classifiers, and how quickly it answers.

python -m benchmarks.verdict
"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ensdiv_core.figures.team import all_teams, classifier_map
from ensdiv_core.models.predictions import Predictions
from ensdiv_core.tables.task import Task
from ensdiv_core.team.jury import Jury
from ensdiv_core.team.review import Review
from ensdiv_core.team.suggestions import greedy
from ensdiv_core.team.verdict import Trials

TRIALS = 300

Misses = Callable[[np.random.Generator, tuple[int, int]], np.ndarray]
"""Who is wrong, shape (classifiers, rows)."""


def coin_flips(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """On two rows in five each guesses alone, so every classifier and every vote is 80% right."""
    return (rng.random(shape[1]) < 0.4) & (rng.random(shape) < 0.5)


def near_copies(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """All miss the same tenth of the rows, and guess on one row in twenty."""
    kind = rng.random(shape[1])
    return (kind < 0.1) | ((kind > 0.95) & (rng.random(shape) < 0.5))


def partly_independent(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """All miss the same tenth, and each a tenth of its own, which a vote mends."""
    return (rng.random(shape[1]) < 0.1) | (rng.random(shape) < 0.1)


def jury_of(wrong: np.ndarray) -> Jury:
    truth = np.arange(wrong.shape[1]) % 2
    task = Task(pd.DataFrame(index=truth), truth, "label", ("no", "yes"), 1)
    names = tuple(f"model {number}" for number in range(len(wrong)))
    return Jury(
        Predictions(task, np.arange(len(truth)), names, np.eye(2)[truth ^ wrong], False, "")
    )


def one_trial(misses: Misses, rows: int, seed: int) -> tuple[bool, bool]:
    jury = jury_of(misses(np.random.default_rng(seed), (7, rows)))
    looks_better = jury.score_one(greedy(jury)) > jury.singles.max()
    return looks_better, Trials(jury).of_rule(greedy).outcome == "better"


def clicks() -> None:
    """All that the page works out after a click, with both charts as JSON."""
    rng = np.random.default_rng(0)
    review, start = Review(jury_of(partly_independent(rng, (12, 10_000)))), time.perf_counter()
    assert review.landscape.is_complete
    review.suggested("greedy")
    opening, seconds = time.perf_counter() - start, []
    for _ in range(20):
        start = time.perf_counter()
        pick = review.by_eye(tuple(np.flatnonzero(rng.random(12) < 0.6).tolist()))
        _ = pick.rates, pick.changes, pick.diversity.overall("q"), pick.verdict.sentence
        for chart in (classifier_map, all_teams):
            chart(review, pick).figure.to_json()
        seconds.append(time.perf_counter() - start)
    print(
        f"12 classifiers, 10,000 rows: {opening:.1f} s to open, {np.median(seconds):.3f} s a click"
    )


if __name__ == "__main__":
    clicks()
    for misses in (coin_flips, near_copies, partly_independent):
        for rows in (200, 1000):
            trials = Parallel(-1)(delayed(one_trial)(misses, rows, seed) for seed in range(TRIALS))
            looks, called = np.mean(trials, axis=0)
            print(
                f"{misses.__name__}, {rows:,} rows: looks better {looks:.0%}, is called "
                f"better {called:.1%}"
            )
