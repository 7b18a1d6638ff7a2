"""Which of two classes is the positive one."""

import pytest

from ensdiv_core.tables.task import make_task
from tests.tables import leaky


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        ("positive", "negative"),
        ("Yes", "No"),
        ("是", "否"),
        ("1", "0"),
        ("1", "-1"),
        ("TRUE", "FALSE"),
        ("Cad", "Normal"),
        ("churn", "no churn"),
        ("relapse", "disease-free"),
        ("relapse", "no evidence of disease"),
        ("阳性", "阴性"),
        ("Not OK", "OK"),
        ("不合格", "合格"),
        ("rain", "no rain"),
        ("ER+", "ER-"),
    ],
)
@pytest.mark.parametrize("n_positive", [10, 30])
def test_the_names_tell_the_positive_class_whichever_is_rarer(
    as_table, positive, negative, n_positive
):
    frame = leaky.noise(40).assign(y=[positive] * n_positive + [negative] * (40 - n_positive))
    assert make_task(as_table(frame)).positive_class == positive


@pytest.mark.parametrize(
    "pair", [("Paid", "Not paid"), ("True", "Fake"), ("M", "F"), ("1", "2"), ("north", "south")]
)
def test_where_names_do_not_tell_the_rarer_class_is_positive(as_table, pair):
    for rare, common in (pair, pair[::-1]):
        frame = leaky.noise(40, classes=[rare, common, common])
        assert make_task(as_table(frame)).positive_class == rare
