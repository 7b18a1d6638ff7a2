"""What someone gains who follows the Team page, with the truth from rows that it never saw.

    python -m benchmarks.advice FOLDER [--cache FOLDER] [--seeds 16]

FOLDER holds tables as NAME.csv or NAME.csv.gz, each with its label last. The app's default
classifiers are cross-validated on samples of each, and a model's true score comes from 3,000 of
the other rows. The cache keeps the classifiers' predictions for another run.
"""

import argparse
import warnings
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

from ensdiv_core.candidates.out_of_fold import predict_out_of_fold
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.measures.report import pair_values
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.task import Task, make_task
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.workflows.candidates import CandidateSpec
from ensdiv_core.workflows.team import TeamSpec

SIZES, OTHER_ROWS = (200, 600), 3000
POSITIVE_SHARES = {"balanced": 0.5, "rare": 0.05}
SONAR = Path(__file__).parents[1] / "sample_data" / "sonar.csv"


@dataclass(frozen=True, eq=False)
class Sample:
    predictions: Predictions
    others: np.ndarray
    """Each classifier's probabilities for the other rows."""
    truth: np.ndarray
    """The classes of the other rows."""

    def true_scores(self, chosen: ChosenTeam) -> np.ndarray:
        """Give a team's accuracy in points, and its log loss."""
        combiner, decision = chosen.vote
        probabilities = combiner.combine(self.others[list(chosen.team)].astype(np.float64))
        accuracy = 100 * np.mean(decision.decide(probabilities) == self.truth)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        classes = range(probabilities.shape[1])
        return np.array([accuracy, log_loss(self.truth, probabilities, labels=classes)])


def out_of_fold(task: Task) -> Predictions:
    warnings.simplefilter("ignore")
    spec = CandidateSpec()
    return predict_out_of_fold(spec.trainer.cross_validation(task), spec.candidates())


def task_of(path: Path) -> Task:
    table = read_table(path)
    return make_task(table, table.columns[-1].name, split_copies=True, no_groups=True)


def drawn(path: Path, size: int, seed: int) -> tuple[Predictions, np.ndarray, np.ndarray]:
    """Give the fields of a `Sample`. The cache cannot hold a class of this script."""
    table, spec = task_of(path), CandidateSpec()
    sizes = {"train_size": size, "test_size": min(OTHER_ROWS, len(table.y) - size)}
    parts = train_test_split(np.arange(len(table.y)), stratify=table.y, random_state=seed, **sizes)
    task, others = map(table.take, parts)
    predictions = out_of_fold(task)
    models = [c.fit(task, spec.trainer) for c in spec.candidates() if c.name in predictions.names]
    return predictions, np.array([m.probabilities(others.X) for m in models]), others.y


def noise(path: Path, size: int, positive_share: float, seed: int) -> Predictions:
    """Give a sample of a table's features a label that is drawn at random."""
    table, rng = task_of(path), np.random.default_rng([seed, size, round(100 * positive_share)])
    sample = table.take(rng.choice(len(table.y), size, replace=False))
    y = (rng.permutation(size) < positive_share * size).astype(int)
    return out_of_fold(replace(sample, y=y, classes=("no", "yes"), positive=1))


def whole(path: Path) -> Predictions:
    return out_of_fold(task_of(path))


def after_all_moves(chosen: ChosenTeam) -> ChosenTeam:
    while move := chosen.best_move:
        chosen = chosen.review.choose("", chosen.after_move(move))
    return chosen


def every_pick(review: Review) -> list[ChosenTeam]:
    names = review.predictions.names
    teams = [team for size in range(len(names)) for team in combinations(names, size + 1)]
    return [review.choose("", team) for team in teams]


def measured(sample: Sample) -> dict[str, float]:
    review = TeamSpec().review(sample.predictions)
    suggested, single = review.choose("greedy"), review.choose("single")
    lowest_q = review.choose("", pair_values(review.predictions.diversity.matrix("q")).idxmin())
    advised = suggested if suggested.verdict.advice == "team" else single
    most_accurate = review.choose("", [review.predictions.diversity.accuracy.idxmax()])
    base = sample.true_scores(single)

    def gain(chosen: ChosenTeam) -> np.ndarray:
        return sample.true_scores(chosen) - base

    picks = [(pick.verdict.outcome, gain(pick)) for pick in every_pick(review)]
    five_worse = [outcome == "worse" for outcome, (points, _) in picks if -5.5 <= points <= -4.5]
    is_called_better, is_better = suggested.verdict.outcome == "better", gain(suggested)[1] < 0
    return {
        "following the advice: accuracy, points": gain(advised)[0],
        "  against the most accurate classifier": gain(advised)[0] - gain(most_accurate)[0],
        "following the advice: log loss": gain(advised)[1],
        "the lowest-Q pair, points": gain(lowest_q)[0],
        "moves from the lowest-Q pair, points": gain(after_all_moves(lowest_q))[0],
        "moves from the best single one, points": gain(after_all_moves(single))[0],
        "wrongly advised none, %": 100 * (suggested.verdict.advice == "none"),
        "a pick 5 points worse is called worse, %": 100 * np.mean(five_worse or np.nan),
        "a true better for the suggested team, %": 100 * (is_called_better and is_better),
        "a false better for the suggested team, %": 100 * (is_called_better and not is_better),
        "a false better for any pick by eye, %": 100
        * any(outcome == "better" and loss >= 0 for outcome, (_, loss) in picks),
    }


def advice_on(predictions: Predictions) -> str:
    return TeamSpec().review(predictions).choose("greedy").verdict.advice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--seeds", type=int, default=16)
    arguments = parser.parse_args()
    paths, seeds = sorted(arguments.folder.glob("*.csv*")), range(arguments.seeds)
    cached, parallel = Memory(arguments.cache, verbose=0).cache, Parallel(-1)

    columns = {}
    for size in SIZES:
        samples = parallel(delayed(cached(drawn))(p, size, seed) for p in paths for seed in seeds)
        columns[f"{size} rows"] = pd.DataFrame(
            parallel(delayed(measured)(Sample(*s)) for s in samples)
        )
    columns["all"] = pd.concat(columns)
    table = pd.DataFrame({name: found.mean() for name, found in columns.items()})
    table = table.assign(error=columns["all"].sem(), samples=columns["all"].count())
    print("Gains are against the best single classifier.", table.round(3).to_string(), sep="\n")

    for name, share in POSITIVE_SHARES.items():
        cases = [(path, SIZES[seed % 2], share, seed) for path in paths for seed in seeds]
        tables = parallel(delayed(cached(noise))(*case) for case in cases)
        advice = parallel(map(delayed(advice_on), tables))
        print(f"Noise with {name} classes: none in {advice.count('none')} of {len(advice)} tables")
    tables = parallel(delayed(cached(whole))(path) for path in [*paths, SONAR])
    advice = parallel(map(delayed(advice_on), tables))
    print(f"The whole tables and Sonar: none in {advice.count('none')} of {len(advice)}")


if __name__ == "__main__":
    main()
