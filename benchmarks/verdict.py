"""How often the Team page says "better" of simulated classifiers, and how quickly it answers.

python -m benchmarks.verdict
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.present.team.figures import all_teams
from ensdiv_core.present.team.moves import moves_chart
from ensdiv_core.present.team.tables import leaderboard_cells
from ensdiv_core.tables.task import Task
from ensdiv_core.team.review import Review
from ensdiv_core.team_model.combiner import FITTED_VOTES

TRIALS = 100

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


def labels_of(misses: Misses, rng: np.random.Generator, shape: tuple[int, int]) -> Predictions:
    truth = np.arange(shape[1]) % 2
    return _predictions(truth, np.eye(2)[truth ^ misses(rng, shape)], has_probabilities=False)


def one_knows(rng: np.random.Generator, shape: tuple[int, int]) -> Predictions:
    """One model gives the true probabilities, so no team can gain. The others add noise."""
    log_odds = rng.normal(0, 1.5, shape[1])
    noise = rng.normal(0, 0.3, shape) * (np.arange(shape[0]) > 0)[:, None]
    return _from_log_odds(rng, log_odds, log_odds + noise)


def each_knows_a_part(rng: np.random.Generator, shape: tuple[int, int]) -> Predictions:
    """Every model adds noise of its own to the true log-odds, which a team averages away."""
    log_odds = rng.normal(0, 1.5, shape[1])
    return _from_log_odds(rng, log_odds, 0.5 * (log_odds + rng.normal(0, 1.5, shape)))


def _from_log_odds(rng: np.random.Generator, true: np.ndarray, given: np.ndarray) -> Predictions:
    truth = (rng.random(len(true)) < special.expit(true)).astype(int)
    return _predictions(
        truth, np.stack([special.expit(-given), special.expit(given)], axis=2), True
    )


def _predictions(
    truth: np.ndarray, probabilities: np.ndarray, has_probabilities: bool
) -> Predictions:
    task = Task(pd.DataFrame(index=truth), truth, "label", ("no", "yes"), 1)
    names = tuple(f"model {number}" for number in range(len(probabilities)))
    return Predictions(task, np.arange(len(truth)), names, probabilities, has_probabilities)


Simulation = Callable[[np.random.Generator, tuple[int, int]], Predictions]
CASES: dict[str, tuple[Simulation, str, tuple[str, ...]]] = {
    "no gain: independent guesses": (
        partial(labels_of, coin_flips),
        "accuracy",
        ("hard", *FITTED_VOTES),
    ),
    "no gain: near copies": (partial(labels_of, near_copies), "accuracy", ("hard", *FITTED_VOTES)),
    "no gain: one model knows the truth": (one_knows, "log_loss", ("soft", *FITTED_VOTES)),
    "a gain in labels": (
        partial(labels_of, partly_independent),
        "accuracy",
        ("hard", *FITTED_VOTES),
    ),
    "a gain in probabilities": (each_knows_a_part, "log_loss", ("soft", *FITTED_VOTES)),
}


def one_trial(simulate: Simulation, vote: str, aim: str, rows: int, seed: int) -> bool:
    predictions = simulate(np.random.default_rng(seed), (7, rows))
    return Review(predictions, vote, aim).choose("greedy").verdict.outcome == "better"


def clicks() -> None:
    """All that the page works out after a click, with both charts as JSON."""
    rng = np.random.default_rng(0)
    predictions, start = labels_of(partly_independent, rng, (12, 10_000)), time.perf_counter()
    review = Review(predictions, "hard", "accuracy")
    assert review.landscape.is_complete
    leaderboard_cells(review.choose("greedy"))
    opening, seconds = time.perf_counter() - start, []
    for _ in range(20):
        start = time.perf_counter()
        chosen = review.choose("greedy", [n for n in predictions.names if rng.random() < 0.6])
        leaderboard_cells(chosen)
        for chart in (moves_chart, all_teams):
            chart(chosen).figure.to_json()
        seconds.append(time.perf_counter() - start)
    print(
        f"12 classifiers, 10,000 rows: {opening:.1f} s to open, {np.median(seconds):.3f} s a click"
    )


if __name__ == "__main__":
    clicks()
    for case, (simulate, aim, votes) in CASES.items():
        for rows in (200, 1000):
            shares = []
            for vote in votes:
                trials = (delayed(one_trial)(simulate, vote, aim, rows, s) for s in range(TRIALS))
                shares.append(f"{vote} {np.mean(Parallel(-1)(trials)):.1%}")
            print(f"{case}, {rows:,} rows, is called better: {', '.join(shares)}", flush=True)
