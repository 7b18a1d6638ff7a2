"""Which cells are set in bold."""

import numpy as np
import pytest

from ensdiv_core import measure_diversity
from ensdiv_core.present.diversity import tables as diversity_tables
from ensdiv_core.present.team import tables as team_tables
from ensdiv_core.team.review import Review
from tests.helpers import predictions_of

TRUTH = np.arange(60) % 2


def bold(table):
    return {(table.cells.iat[row, 0], column) for row, column in table.best}


def wrong_on(*rows_of_each):
    return np.array([TRUTH ^ np.isin(np.arange(60), rows) for rows in rows_of_each])


@pytest.fixture
def predictions():
    """The first only raises false alarms, and the others only miss. No two fail together."""
    labels = wrong_on([0, 2], [1, 3, 5, 7], [9, 11, 13, 15, 17])
    return predictions_of(TRUTH, 0.1 + 0.8 * np.eye(2)[labels])


def test_the_lowest_error_rates_and_the_highest_scores_are_best(predictions):
    first, second, third = predictions.names
    table = diversity_tables.scores(predictions)
    assert {column for name, column in bold(table) if name == first} == {
        "Accuracy",
        "Balanced accuracy",
        "Recall",
        "F1",
        "Misses",
    }
    assert {name for name, column in bold(table) if column == "False alarms"} == {second, third}


@pytest.mark.parametrize("key", ["q", "df", "disagreement"])
def test_the_most_diverse_pair_and_average_are_best(key):
    labels = wrong_on(range(10), range(2, 12), range(9, 19))
    report = measure_diversity(TRUTH, dict(zip(["a", "Average", "c"], labels, strict=True)))
    assert bold(diversity_tables.triangle(report, key)) == {("a", "c"), ("c", "Average*")}


def test_a_triangle_has_no_empty_column_or_row(predictions):
    cells = diversity_tables.triangle(predictions.diversity, "q").cells.iloc[:, 1:] != ""
    assert cells.any(axis=0).all()
    assert cells.any(axis=1).all()


def test_the_lowest_loss_leads_the_leaderboard(predictions):
    table = team_tables.leaderboard(Review(predictions, "soft", "log_loss").choose("greedy"))
    losses = table.cells["Log loss"].astype(float)
    assert {losses[row] for row, _ in table.best} == {losses.min()} != {losses.max()}


def test_the_leaderboard_marks_own_scores_and_sets_the_advice_in_bold(predictions):
    chosen = Review(predictions, "hard", "accuracy").choose("greedy", predictions.names)
    table = team_tables.leaderboard(chosen)
    assert table.cells.iloc[0, :3].tolist() == ["Your team", "100.0%", "own"]
    assert bold(table) == {("Your team", "Accuracy")}
    worst = team_tables.leaderboard(chosen.review.choose("greedy", predictions.names[-1:]))
    assert bold(worst) == {(predictions.names[0], "Accuracy")}
