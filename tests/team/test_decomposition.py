"""The members' mean loss, less their diversity, is the team's loss."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import brier_score_loss, log_loss

from ensdiv_core.team.decomposition import decompose
from ensdiv_core.team.review import Review
from ensdiv_core.team_model.combiner import VOTES, Combiner
from tests.helpers import predictions_of


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("vote", VOTES)
def test_the_identity_holds_and_the_teams_loss_is_scikit_learns(vote, n_classes):
    rng = np.random.default_rng(n_classes)
    truth = rng.integers(n_classes, size=200)
    log_odds = np.eye(n_classes)[truth] + rng.normal(size=(4, 200, n_classes))
    found = predictions_of(truth, softmax(log_odds, axis=2))
    chosen = Review(found, vote, "accuracy").choose("everyone")
    decomposition, scorer = chosen.decomposition, chosen.review.scorer
    team = scorer.probabilities(chosen.team, scorer.fitted(chosen.team).combiner)
    if vote == "stacked":
        expected = log_loss(truth, team)
    else:
        expected = brier_score_loss(truth, team, scale_by_half=False)
    assert decomposition.diversity > 0.01
    assert decomposition.team_loss == pytest.approx(expected)
    assert decomposition.mean_loss - decomposition.diversity == pytest.approx(expected)


def test_shares_that_are_counted_by_hand():
    probabilities = np.array([[[1.0, 0.0]], [[0.2, 0.8]]])
    found = decompose(Combiner("weighted", (3, 1)), "ab", probabilities, np.array([0]))
    assert found.shares["loss"].tolist() == pytest.approx([0, 0.32])
    assert found.shares["diversity"].tolist() == pytest.approx([0.06, 0.18])
    assert found.team_loss == pytest.approx(0.08)
