"""Text, dates and categories with many values, as the learners get them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import hstack
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import TimeSeriesSplit
from sklearn.svm import LinearSVC

from ensdiv_core import MCSBFSClassifier, TeamClassifier
from ensdiv_core.errors import Notice
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders import linear_svm, terms, word_scores
from ensdiv_core.learners.validation import Validation
from ensdiv_core.lessons.datasets import sample_of
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.tables.features import TEXT
from ensdiv_core.workflows.candidates import BEST_TEAM, CandidateSpec
from tests.helpers import trained_on

RNG = np.random.default_rng(0)


def sentences(words, joint, n_rows=400, length=8):
    return pd.Series([joint.join(RNG.choice(words, length)) for _ in range(n_rows)], name="text")


@pytest.mark.parametrize("splitting", [terms.SENTENCES, terms.SHORT_STRINGS])
def test_the_remembered_terms_are_those_of_the_stock_vectorizers(splitting):
    texts = ["", " ", "Don't buy! 😀", "很好吃，wifi快", "किताबें अच्छी", "a\nb  a", "ไม่ดี"]
    stock = hstack([terms.vectorizer(way).transform(texts) for way in splitting])
    assert abs(terms.term_matrix(texts, splitting) - stock).max() < 1e-6


def test_the_linear_svm_converges_to_scikit_learns(tickets):
    matrix = terms.term_matrix(tickets.X["message"][:200].tolist(), terms.SENTENCES)
    matrix, y = matrix[:, np.unique(matrix.indices)], tickets.y[:200]
    scale, rows = RNG.uniform(0.5, 2, matrix.shape[1]), np.arange(50, 200)
    ours = linear_svm.fit(matrix, rows, y == 1, scale, epochs=200)
    stock = LinearSVC(tol=1e-8, max_iter=10_000).fit(matrix[rows].toarray() * scale, y[rows])
    assert ours == pytest.approx([*(stock.coef_[0] * scale), *stock.intercept_], abs=2e-3)


@pytest.mark.parametrize(
    ("words", "joint"),
    [
        ([f"w{n}x" for n in range(12)], " "),
        (["好吃", "难吃", "很快", "太慢", "一般", "不错", "量大", "凉了", "送餐", "味道"], ""),
        (["की", "का", "को", "के", "कि", "कु", "कू", "कै", "कौ", "कं"], " "),
    ],
    ids=["spaced", "Chinese", "Hindi"],
)
def test_a_telling_word_is_found_in_any_script(words, joint):
    texts = sentences(words, joint)
    y = texts.str.contains(words[1], regex=False).to_numpy(int)
    encoder, _ = word_scores.fit(texts[:300], y[:300], Validation())
    assert roc_auc_score(y[300:], encoder.transform(texts[300:].to_frame())[:, 2]) > 0.97


def test_no_training_row_is_scored_by_a_model_that_saw_it_or_its_group():
    texts = sentences([f"w{n}" for n in range(300)], " ", 200, 20).repeat(3)
    y, groups = RNG.integers(2, size=200).repeat(3), np.arange(200).repeat(3)
    encoder, scores = word_scores.fit(texts, y, Validation(groups))
    assert roc_auc_score(y, encoder.transform(texts.to_frame())[:, 0]) > 0.99
    assert all(roc_auc_score(y, scores[:, at]) < 0.6 for at in range(3))


def test_a_misspelt_value_among_hundreds_is_read_by_its_spelling(tickets):
    trades = np.array(["plumber", "surgeon", "painter", "dentist"])[RNG.integers(4, size=600)]
    jobs = pd.DataFrame({"job": [f"{trade}{RNG.integers(60)}" for trade in trades]})
    task = replace(tickets, X=jobs, y=np.isin(trades, ["surgeon", "dentist"]).astype(int))
    new = pd.DataFrame({"job": ["Surgon", "plumbr", "dentists", "paintr"]})
    assert trained_on(task, "logistic").predict(new).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("texts", [[None] * 6, ["a b", "c d", "e f", "g", "h", None]])
def test_a_fold_with_next_to_no_words_still_trains(tickets, texts):
    X = pd.DataFrame({"text": pd.array(texts, TEXT), "x": [0.0, 1, 0, 1, 0, 1]})
    task = replace(tickets, X=X, y=np.array([0, 1] * 3))
    assert trained_on(task, "logistic").predict(X).tolist() == task.y.tolist()


def test_a_blank_or_unknown_text_gets_the_classes_shares(tickets):
    model = trained_on(replace(tickets, X=tickets.X[["message"]]), "logistic")
    probabilities = model.probabilities(pd.DataFrame({"message": [None, "好吃"]}))[:, 1]
    assert probabilities == pytest.approx(tickets.y.mean(), abs=0.05)


def test_no_trend_is_carried_past_the_last_training_date(tickets):
    dates = pd.date_range("2020-01-01", periods=600)
    y = (RNG.random(600) < np.linspace(0.2, 0.7, 600)).astype(int)
    model = trained_on(replace(tickets, X=pd.DataFrame({"d": dates}), y=y), "logistic")
    # The calendar repeats after 28 years.
    later = pd.DataFrame({"d": pd.to_datetime(["2022-06-15", "2050-06-15"])})
    soon, far = model.probabilities(later)[:, 1]
    assert soon == far == pytest.approx(0.7, abs=0.15)


@pytest.mark.parametrize(
    "change",
    [
        lambda dates: dates.mask(dates.index < 9, pd.Timestamp("1900-01-01")),
        lambda dates: dates.astype(str).mask(dates.index % 7 == 0, "9999-12-31"),
        lambda dates: dates.astype("category"),
        lambda dates: dates.dt.to_period("D"),
        lambda dates: dates.astype("date32[pyarrow]"),
    ],
    ids=["outliers", "placeholders", "categorical", "periods", "Arrow"],
)
def test_a_gap_is_learned_from_awkward_dates(change):
    start = pd.Series(
        pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(900, size=500), "D")
    )
    wait = RNG.integers(30, size=500)
    X = pd.DataFrame({"start": start, "end": change(start + pd.to_timedelta(wait, "D"))})
    y = wait + RNG.normal(0, 3, 500) > 15
    assert TeamClassifier(["logistic", "lda"]).fit(X[:350], y[:350]).score(X[350:], y[350:]) > 0.8


def test_the_views_join_the_usual_sets_only_for_text(tickets, wine):
    only_text = replace(tickets, X=tickets.X[["message"]])
    for spec in (CandidateSpec(), BEST_TEAM):
        added = [
            set(spec.for_task(task).keys) - set(spec.keys) for task in (tickets, only_text, wine)
        ]
        assert added == [{"words", "no-words"}, {"words"}, set()]
    for spec in (CandidateSpec(["tree", "lda"]), CandidateSpec(tutorial=True)):
        assert spec.for_task(tickets).keys == spec.keys


@pytest.fixture(scope="module")
def frame(sample_path):
    """As pandas reads it, with the dates as text."""
    return pd.read_csv(sample_path["tickets"])


def test_the_two_views_err_on_other_rows_and_make_a_better_team(frame):
    X, y = frame.drop(columns="refund"), frame["refund"]
    team = TeamClassifier(["words", "no-words", "logistic"], random_state=0)
    with pytest.warns(Notice, match="sort them by “delivered”"):
        team.fit(X[:900], y[:900])
    q = team.diversity_.matrix("q")
    assert q.loc["Words", "No words"] < q.loc["Words", "Logistic"] - 0.3
    assert team.score(X[900:], y[900:]) > 0.78
    as_stored = X.assign(ordered=pd.to_datetime(X["ordered"], utc=True).dt.tz_convert("Asia/Tokyo"))
    assert team.predict_proba(as_stored[900:901]) == pytest.approx(team.predict_proba(X[900:])[:1])


def test_folds_by_time_work_on_a_table_of_text_alone(frame):
    team = TeamClassifier(["words", "lda"], cv=TimeSeriesSplit(3))
    assert team.fit(frame[["message"]], frame["refund"]).verdict_.advice != "none"


def test_to_the_search_each_column_is_one_feature(tickets, frame):
    owners = Encoded(Dataset.of(tickets), with_gaps=True).owners
    assert np.unique(owners).tolist() == list(range(len(tickets.features)))
    X, y = frame[list(tickets.features)], frame["refund"]
    search = MCSBFSClassifier(n_members=1, random_state=0).fit(X[:500], y[:500])
    used = {tickets.features[at] for subset in search.subsets_ for at in subset}
    assert {"ordered", "delivered", "message"} <= used
    assert search.score(X[500:], y[500:]) > 0.75


def test_a_lesson_takes_a_table_of_text_alone(tickets):
    split = sample_of(replace(tickets, X=tickets.X[["message"]]))
    assert roc_auc_score(split.y_test, split.X_test[:, 0]) > 0.7


@pytest.mark.slow
def test_a_comparison_says_how_text_and_dates_were_encoded(frame, ensdiv_json, tmp_path):
    frame[:300].to_csv(file := tmp_path / "tickets.csv", index=False)
    flags = ["--methods", "svm,ig,relieff,lda", "--repeats", 1, "--folds", 3]
    found = ensdiv_json("compare", file, *flags)
    accuracy = {row["method"]: row["accuracy"] for row in found["rows"]}
    assert len(accuracy) == 4
    assert min(accuracy["svm"], accuracy["lda"]) > 0.7
    assert "hashed n-grams" in found["method"]
    assert "the gaps between them" in found["method"]


def test_a_new_code_among_codes_of_one_length_is_no_outlier():
    codes = pd.Series([f"p{row // 4}" for row in range(300)], name="code")
    encoder, known = word_scores.fit(codes, RNG.integers(2, size=300), Validation())
    new = encoder.transform(pd.DataFrame({"code": ["p75", "p99", "q1"]}))
    assert (abs(new - known.mean(axis=0)) <= 5 * known.std(axis=0)).all()
