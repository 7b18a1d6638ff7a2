from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from ensdiv_core import InputError, measure_diversity
from ensdiv_core.measures.report import MEASURES, DiversityReport, pair_values
from ensdiv_core.measures.whole_team import WHOLE_TEAM
from ensdiv_core.present.diversity import sentences as wording


def report_of(right):
    right = np.array(right, dtype=bool)
    return DiversityReport(tuple("ABCDEFGH"[: right.shape[1]]), right)


def rows(**times):
    return [[int(bit) for bit in pattern[1:]] for pattern, n in times.items() for _ in range(n)]


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        (
            rows(r110=3, r101=3, r011=3, r000=1),
            [-1 / 2, -1 / 4, 3 / 5, 1 / 10, 1 / 5, -1 / 4, 9 / 10, 1 / 25, 3 / 4, 9 / 10],
        ),
        (
            rows(r111=4, r100=2, r010=2, r001=2),
            [1 / 3, 1 / 6, 2 / 5, 1 / 5, 2 / 15, 1 / 6, 3 / 5, 8 / 75, 1 / 2, 1 / 2],
        ),
    ],
)
def test_three_members_on_ten_rows(right, expected):
    keys = ["q", "correlation", "disagreement", "df", *WHOLE_TEAM]
    assert [report_of(right).overall(key) for key in keys] == pytest.approx(expected)


TUTORIAL_Q = [764, 991, 886, 998, 843, 679, 954, 726, 986, 826, 998, 764, 870, 982, 808]
TUTORIAL_DF = [68, 169, 77, 175, 68, 70, 81, 71, 94, 77, 201, 67, 80, 86, 69]


def rows_behind_the_tutorial(n_rows=100_000):
    """Its predictions are not public, so rows are built that give both of its triangles."""
    q, df = np.array([TUTORIAL_Q, TUTORIAL_DF]) / 1000
    wrong = np.array(list(product([0, 1], repeat=6)))
    first, second = (wrong[:, side].T for side in np.triu_indices(6, 1))

    def misfit(shares):
        both, neither = first * second @ shares, (1 - first) * (1 - second) @ shares
        apart = (first * (1 - second) @ shares) * ((1 - first) * second @ shares)
        found = (both * neither - apart) / (both * neither + apart)
        return np.concatenate([found - q, both - df, [shares.sum() - 1]])

    start = np.where(wrong.any(axis=1), 0.25 / 63, 0.75)
    shares = least_squares(misfit, start, bounds=(0, 1)).x
    return np.repeat(1 - wrong, np.round(n_rows * shares).astype(int), axis=0)


@pytest.mark.parametrize(
    ("measure", "triangle", "averages", "overall"),
    [
        ("q", TUTORIAL_Q, [896, 822, 852, 904, 880, 877], 872),
        ("df", TUTORIAL_DF, [111, 77, 117, 80, 119, 77], 97),
    ],
)
def test_the_tutorials_tables_come_out_of_rows(measure, triangle, averages, overall):
    report = report_of(rows_behind_the_tutorial())
    assert 1000 * pair_values(report.matrix(measure)).to_numpy() == pytest.approx(triangle, abs=1)
    assert 1000 * report.averages(measure).to_numpy() == pytest.approx(averages, abs=1)
    assert 1000 * report.overall(measure) == pytest.approx(overall, abs=1)


def test_kuncheva_and_whitakers_563_teams():
    teams = set()
    for all_three, ab, ac, bc in product(range(19), repeat=4):
        alone = 18 - all_three - ab - ac, 18 - all_three - ab - bc, 18 - all_three - ac - bc
        nobody = 30 - all_three - ab - ac - bc - sum(alone)
        if min(*alone, nobody) >= 0:
            teams.add((all_three, *min(permutations([ab, ac, bc])), nobody))
    assert len(teams) == 563
    reports = [
        report_of(
            rows(r111=n, r110=ab, r101=ac, r011=bc, r000=none)
            + rows(r100=18 - n - ab - ac, r010=18 - n - ab - bc, r001=18 - n - ac - bc)
        )
        for n, ab, ac, bc, none in teams
    ]
    accuracy = [(report.right.sum(axis=1) >= 2).mean() for report in reports]
    # Their sizes are published. More diversity goes with a better vote, which gives the signs.
    expected = {"q": -0.5127, "cfd": 0.7379}
    expected |= dict.fromkeys(["correlation", "df", "kappa", "difficulty"], -0.5210)
    expected |= dict.fromkeys(["disagreement", "kw", "entropy", "gd"], 0.5210)
    found = {
        key: spearmanr(np.round([r.overall(key) for r in reports], 10), accuracy).statistic
        for key in MEASURES
    }
    assert found == pytest.approx(expected, abs=1e-4)


teams = arrays(bool, st.tuples(st.integers(2, 30), st.integers(2, 7)), fill=st.nothing())


@given(teams.filter(lambda right: 0 < right.mean() < 1))
def test_identities_between_the_measures(right):
    value, size, p = report_of(right).overall, right.shape[1], right.mean()
    e, disagreement = 1 - p, value("disagreement")
    assert value("kw") == pytest.approx((size - 1) / (2 * size) * disagreement)
    assert value("kappa") == pytest.approx(1 - disagreement / (2 * p * e))
    assert value("difficulty") + value("kw") == pytest.approx(p * e)
    assert value("df") == pytest.approx(e - disagreement / 2)
    assert value("gd") == pytest.approx(1 - value("df") / e)


@given(teams)
def test_counts_match_counting_row_by_row(right):
    report = report_of(right)
    for (i, first), (j, second) in combinations(enumerate(report.names), 2):
        outcomes = [(bool(row[i]), bool(row[j])) for row in right]
        pair = wording.pair(report, first, second)
        assert list(pair.counts) == [outcomes.count(o) for o in product([True, False], repeat=2)]
        assert pair.both_miss.tolist() == [n for n, o in enumerate(outcomes) if not any(o)]


def test_a_flawless_classifier_has_no_q_but_a_double_fault():
    report = report_of(rows(r111=6, r110=2, r101=1, r100=1))
    assert report.matrix("q").loc["A"].isna().all()
    assert report.matrix("df").loc["A", "B"] == 0
    assert report.overall("q") == report.averages("q")["B"] == pytest.approx(0.5)
    assert wording.caveats(report)[:2] == [
        "A made no errors, so its Q is undefined.",
        "The averages of Q cover the other 1 of 3 pairs.",
    ]


def test_q_that_rests_on_two_rows_says_so():
    report = report_of(rows(r11=50, r10=1, r01=1))
    assert report.overall("q") == -1
    assert "rests on the 2 rows" in wording.caveats(report)[0]


def test_the_worked_formula_holds_the_pairs_counts():
    pair = wording.pair(report_of(rows(r11=6, r10=2, r01=1, r00=3)), "A", "B")
    assert (
        r"\frac{6 \cdot 3 - 2 \cdot 1}{6 \cdot 3 + 2 \cdot 1} = \text{0.800}"
        in pair.worked_formula("q")
    )


def test_rows_are_matched_by_position():
    truth = pd.Series(["a", "b", "a"], index=[10, 11, 12])
    report = measure_diversity(truth, pd.DataFrame({"x": ["a", "b", "b"], "y": ["b", "b", "b"]}))
    assert report.accuracy.tolist() == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("truth", "predictions", "cause"),
    [
        (["a", "b"], {"x": [0, 1], "y": [1, 1]}, "never holds"),
        ([0, 1, 1], {"x": [0, 1], "y": [1, 1]}, "3 labels and 2 rows"),
        ([0, 1], {"x": [0, 1]}, "at least two"),
        ([0, 1], {"x": [0, 1], "y": [1, None]}, "no prediction"),
    ],
)
def test_unusable_predictions_are_explained(truth, predictions, cause):
    with pytest.raises(InputError, match=cause):
        measure_diversity(truth, pd.DataFrame(predictions))
