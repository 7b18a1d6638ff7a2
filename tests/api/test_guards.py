"""The estimators pass the same guards as a file, and take any kind of frame."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core import InputError, MCSBFSClassifier, TeamClassifier
from ensdiv_core.errors import Notice
from tests.tables import leaky

OWN = [("tree", DecisionTreeClassifier(random_state=0)), ("bayes", GaussianNB())]
KEYS = ["tree", "naive-bayes"]


def patients_numbered_by_class():
    frame = leaky.visits(n_patients=80, n_visits=3)
    return frame.assign(subject=frame["subject"] + 1000 * (frame["y"] == "ill"))


LEAKY = {
    "not used as features: id": leaky.with_ids_by_class(leaky.noise(200)),
    "only numbers the rows": leaky.with_ids_by_class(leaky.noise(200), "Lfd"),
    "under other names": leaky.noise(200).assign(e=lambda frame: (frame["y"] == "ill") * 1),
    "Copies are kept in one fold": leaky.with_copies(leaky.noise(100)),
    "groups stays in one fold": patients_numbered_by_class(),
}


def rows_and_labels(frame):
    return frame.drop(columns="y"), frame["y"]


@pytest.mark.parametrize("candidates", [KEYS, OWN], ids=["keys", "own"])
@pytest.mark.parametrize("notice", LEAKY)
def test_noise_is_scored_as_noise_and_a_warning_says_why(notice, candidates):
    team = TeamClassifier(candidates, aim="accuracy", random_state=0)
    with pytest.warns(Notice, match=notice) as warned:
        team.fit(*rows_and_labels(LEAKY[notice]))
    assert warned[0].filename == __file__
    assert team.verdict_.team_accuracy < 0.65
    team.set_params(guards=False).fit(*rows_and_labels(LEAKY[notice]))
    assert team.verdict_.team_accuracy > 0.8


def test_a_search_learns_nothing_from_ids_that_follow_the_classes():
    frame = leaky.with_ids_by_class(leaky.noise(400))
    search = MCSBFSClassifier(n_members=1, n_ants=4, n_iterations=2, random_state=0)
    with pytest.warns(Notice, match="id"):
        search.fit(*rows_and_labels(frame[:200]))
    assert search.score(*rows_and_labels(frame[200:])) < 0.65


@pytest.mark.parametrize("candidates", [KEYS, ["tree", ("own", OWN[0][1])]], ids=["keys", "mixed"])
@pytest.mark.parametrize("form", [pl.from_pandas, np.asarray, sparse.csr_array])
def test_every_kind_of_frame_gives_the_numbers_of_pandas(form, candidates):
    X, y = load_wine(return_X_y=True, as_frame=True)
    team = TeamClassifier(candidates, random_state=0)
    expected = team.fit(X, y).predict_proba(X), team.verdict_.team_score
    np.testing.assert_allclose(team.fit(form(X), y).predict_proba(form(X)), expected[0])
    assert team.verdict_.team_score == pytest.approx(expected[1])


def test_polars_keeps_numbers_beside_words(messy_frame):
    X, y = messy_frame.drop(columns="grade"), messy_frame["grade"]
    team = TeamClassifier(KEYS, random_state=0)
    expected = team.fit(X, y).predict_proba(X)
    found = team.fit(pl.from_pandas(X), pl.from_pandas(y)).predict_proba(pl.from_pandas(X))
    np.testing.assert_allclose(found, expected)


def test_groups_are_the_same_from_a_column_the_index_or_an_argument():
    X, y = rows_and_labels(leaky.visits())
    team = TeamClassifier(KEYS, random_state=0)
    with pytest.warns(Notice, match="same “subject”"):
        expected = team.fit(X, y).verdict_.team_score
    with pytest.warns(Notice, match="same “subject”"):
        assert team.fit(X.set_index("subject"), y).verdict_.team_score == expected
    with pytest.warns(Notice, match="same “index”"):
        assert team.fit(X.set_index("subject").rename_axis(None), y).verdict_.team_score == expected
    assert team.fit(X, y, groups=X["subject"]).verdict_.team_score == expected


@pytest.mark.parametrize("as_frame", [True, False])
def test_repeated_texts_share_a_fold_and_still_reach_a_pipeline(as_frame):
    rng = np.random.default_rng(0)
    noise = [" ".join(f"w{n}" for n in rng.integers(500, size=6)) for _ in range(100)]
    y = ["a", "b"] * 150

    def accuracy(texts):
        words = CountVectorizer()
        words = make_column_transformer((words, "text")) if as_frame else words
        models = {str(a): make_pipeline(words, MultinomialNB(alpha=a)) for a in (0.5, 1)}
        X = pd.DataFrame({"text": texts * 3}) if as_frame else texts * 3
        return TeamClassifier(models, random_state=0).fit(X, y).verdict_.team_accuracy

    assert accuracy(noise) < 0.7
    assert accuracy([f"{text} sign_{label}" for text, label in zip(noise, y, strict=False)]) > 0.95


@pytest.mark.parametrize(
    "form", [lambda n: f"${n:,}", lambda n: f"{n / 1000:g}K" if n > 999 else str(n)]
)
def test_numbers_in_a_frames_text_are_read_as_in_a_file(form):
    amounts = np.random.default_rng(0).integers(1, 90, 120) * 100
    X, y = pd.DataFrame({"collect": amounts}), amounts > 4000
    team = TeamClassifier(KEYS, random_state=0)
    expected = team.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(team.fit(X.map(form), y).predict_proba(X.map(form)), expected)
    np.testing.assert_allclose(team.predict_proba(X[:1].map(form)), expected[:1])


def test_training_on_a_sample_is_a_warning():
    X, y = rows_and_labels(leaky.noise(6400))
    with pytest.warns(Notice, match="trained on a sample.*SVM"):
        TeamClassifier(["svm", "lda"], random_state=0).fit(X.assign(a=X["a"] + 3 * (y == "ill")), y)


def test_what_cannot_work_is_refused_by_its_cause():
    X, y = rows_and_labels(leaky.noise(40))
    with pytest.raises(InputError, match="no sample_weight"):
        TeamClassifier(KEYS).fit(X, y, sample_weight=np.ones(40))
    with pytest.raises(InputError, match="third argument of fit is groups"):
        TeamClassifier(KEYS).fit(X, y, np.linspace(0.5, 2, 40))
    with pytest.raises(InputError, match="“a” holds infinity, or a number too large"):
        TeamClassifier(KEYS).fit(X.assign(a=X["a"].mask(X.index == 3, 1e300)), y)
    frozen = FrozenEstimator(GaussianNB().fit(X, y))
    for old in (frozen, CalibratedClassifierCV(frozen), make_pipeline(frozen)):
        with pytest.raises(InputError, match="“old” holds a FrozenEstimator"):
            TeamClassifier({"old": old, "new": "tree"}).fit(X, y)


def test_costs_speak_of_yes_even_where_it_is_the_commoner_class():
    frame = leaky.noise(300, classes=["yes", "yes", "no"])
    team = TeamClassifier(["logistic", "lda"], costs={"miss": 5, "false_alarm": 1}, random_state=0)
    X, y = rows_and_labels(frame)
    assert pd.Series(team.fit(X, y).predict(X)).eq("yes").all()
    assert "Missing a row of “yes” costs 5" in team.result_.decision.sentence


def test_costs_say_which_class_they_speak_of_where_the_names_do_not():
    X, y = rows_and_labels(leaky.noise(90, classes=["Paid", "Paid", "Not paid"]))
    with pytest.warns(Notice, match="The costs are about “Not paid”"):
        TeamClassifier(KEYS, costs={"miss": 5, "false_alarm": 1}).fit(X, y)


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (["01", "02", "X"], 2),
        ([1.0, 2.0, "?x"], 2.0),
        (["no", "Gold", "x"], "gold "),
        (["FALSE", "TRUE", "x"], True),
    ],
)
def test_a_category_is_the_same_however_its_batch_was_typed(trained, new):
    X = leaky.noise(90).drop(columns="y").assign(kind=pd.Series(trained * 30, dtype=object))
    y = (X.index % 3 == 1) ^ (X.index < 9)
    team = TeamClassifier(["logistic", "lda"], random_state=0).fit(X, y)
    alone = X[10:11].assign(kind=new)
    np.testing.assert_allclose(team.predict_proba(alone), team.predict_proba(X)[10:11])
    with pytest.warns(Notice, match="never trained on: 1 of 1, such as “other”"):
        team.predict(alone.assign(kind="other"))


def test_a_frames_spellings_and_missing_labels_are_read_as_in_a_file(as_table):
    frame = leaky.noise(90, classes=["ill", "well"] * 4 + ["NA"])
    frame.insert(0, "smokes", ["Yes", "No", "yes", "No ", "?"] * 18)
    frame["a"] += frame["y"] == "ill"
    team = TeamClassifier(["logistic", "lda"], random_state=0)
    with pytest.warns(Notice, match="no label: 10"):
        expected = team.fit(*rows_and_labels(as_table(frame).frame)).verdict_.team_score
        assert team.fit(*rows_and_labels(frame)).verdict_.team_score == expected
    assert team.classes_.tolist() == ["ill", "well"]
