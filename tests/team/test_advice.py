import pytest

from ensdiv_core.measures.significance import Difference
from ensdiv_core.present.team.sentences import answer
from ensdiv_core.team.verdict import Guessing, Verdict


@pytest.mark.parametrize(
    ("accuracy", "n_rows", "advice"),
    [
        (0.89, 200, "is right more often"),
        (0.83, 200, "The single model will do"),
        (0.89, 40, "The single model will do"),
    ],
)
def test_a_clear_lead_in_accuracy_counts_where_log_loss_is_unclear(accuracy, n_rows, advice):
    """Against 77% on 200 rows, a team of 89% needs a lead of 2 * sqrt(0.34 / 200), or 8 points."""
    found = Verdict(
        "repeated",
        "log_loss",
        team_score=0.40,
        single_score=0.46,
        difference=Difference(-0.06, -0.13, 0.01, 0.09),
        teams=[],
        singles=[],
        team_accuracy=accuracy,
        single_accuracy=0.77,
        guessing=Guessing(0.5, 0.693, n_rows),
    )
    assert advice in answer(found)[0]
