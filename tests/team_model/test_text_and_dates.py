"""Saved models of text and dates, and their reasons."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn import config_context

from ensdiv_core import InputError, load_model, read_table
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.registry import CLASSIFIERS, STRONG_SET, VIEWS
from ensdiv_core.present.files.predict_script import predict_script
from ensdiv_core.present.reasons import sentences
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.reasons.fold_teams import importance_of
from ensdiv_core.team.reasons.words import key_words
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.decisions import CutOff
from ensdiv_core.team_model.estimator_file import TRUSTED, dump_estimator, load_estimator
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import candidates, run_script, saved_model
from tests.team_model.saved_models import catalogue_team


@pytest.fixture(scope="module")
def layout(sample_path):
    return read_table(sample_path["tickets"]).layout


@pytest.fixture(scope="module")
def model(tickets, layout):
    return saved_model(tickets.take(np.arange(600)), layout, ["logistic", "words"], "soft")


@pytest.fixture(scope="module")
def data(model):
    return model.to_bytes()


def with_blanks(X):
    return X.mask(np.eye(*X.shape, dtype=bool))


@pytest.mark.slow
def test_every_learner_predicts_the_same_from_its_file(tickets, model):
    team = catalogue_team(tickets.take(np.arange(120)), "soft", (*CLASSIFIERS, *STRONG_SET, *VIEWS))
    saved, X = SavedModel(team, model.card), with_blanks(tickets.X[200:240])
    loaded = SavedModel.from_bytes(saved.to_bytes())
    expected = pytest.approx(team.predict_proba(X), abs=2e-3)
    assert loaded.probabilities(X) == expected
    assert loaded.estimator.predict_proba(loaded.for_estimator(X)) == expected


def test_the_file_splits_a_text_once_for_all_members_and_holds_none_of_it(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"disappointed" not in everything
    assert not any(word in name for name in TRUSTED for word in ("operator", "getattr", "eval"))
    front = skops.io.loads(data, trusted=TRUSTED)[0][0]
    assert [columns for *_, columns in front.transformers_].count(["message"]) == 1


def test_a_loaded_model_takes_a_new_decision_and_any_global_output(data, tickets):
    deciding = SavedModel.from_bytes(data).deciding(CutOff(1, 0.2), "")
    again, X = SavedModel.from_bytes(deciding.to_bytes()), tickets.X[:50]
    with config_context(transform_output="pandas"):
        labels = again.estimator.predict(again.for_estimator(X))
    assert (labels == "yes").tolist() == (deciding.probabilities(X)[:, 1] >= 0.2).tolist()


def test_the_script_needs_no_ensdiv(model, data, sample_path, predict_elsewhere, tmp_path):
    rows = pd.read_csv(sample_path["tickets"])[600:700]
    rows["delivered"] = pd.to_datetime(rows["delivered"]).dt.strftime("%d %b %y")
    (tmp_path / "in").mkdir()
    with_blanks(rows).to_csv(file := tmp_path / "in" / "rows.csv", index=False)
    lines = predict_script(model)
    expected = load_model(io.BytesIO(data)).predict(file)["prediction"].tolist()
    assert predict_elsewhere(data, lines, file) == expected


@pytest.mark.parametrize(
    "form",
    [
        "%Y年%m月%d日",
        "%Y-%m-%d %H:%M EST",
        "%Y-%m-%d %H:%M GMT+8",
        "%d/%m/%y",
        "%Y-%m-%dT%H:%M:00Z",
    ],
)
def test_the_script_reads_dates_as_ensdiv_does(tickets, form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame({"at": tickets.X["ordered"].dt.strftime(form), "y": tickets.y})[:100]
    rows.to_csv("rows.csv", index=False)
    table = read_table("rows.csv")
    model = saved_model(task := make_task(table), table.layout, ["lda"], "soft")
    script = run_script(model, (tmp_path / "rows.csv").read_bytes(), tmp_path)
    assert script["dates"]["at"].tolist() == task.X["at"].tolist()
    assert script["result"].iloc[:, 1:3].to_numpy() == pytest.approx(
        model.probabilities(task.X), abs=1e-6
    )


def test_one_new_row_follows_the_training_order_of_day_and_month(as_table, sample_path):
    rows = pd.read_csv(sample_path["tickets"])
    day_first = pd.to_datetime(rows["delivered"]).dt.strftime("%d/%m/%Y")
    table = as_table(rows.assign(delivered=day_first)[["delivered", "refund"]])
    model = saved_model(make_task(table), table.layout, ["tree"], "soft")
    loaded = SavedModel.from_bytes(model.to_bytes())
    new = loaded.read(b"delivered\n01/02/2031\nsoon\n", Options())
    assert new.X["delivered"][0] == pd.Timestamp("2031-02-01")
    assert "hold no date: 1 of 2, such as “soon”" in new.notices[0]


def test_a_rows_reasons_name_its_words_and_its_wait(data):
    row = {"ordered": "2031-03-01 10:00", "delivered": "2031-03-16", "price": 50, "channel": "chat"}
    rows = pd.DataFrame([row | {"message": "The lamp arrived broken. I am very disappointed."}])
    [line] = load_model(io.BytesIO(data)).predict(rows, reasons=True).to_dict("records")
    reasons = " | ".join(line[f"reason_{n}"] for n in (1, 2, 3))
    assert line["prediction"] == "yes"
    assert "days from ordered to delivered = 15 (+" in reasons
    assert "message = “" in reasons
    assert "broken”" in reasons or "arrived”" in reasons


def test_key_words_are_those_that_the_model_looks_for():
    def predict(X):
        is_bad = X["text"].str.contains(r"难吃|\bcold\b").to_numpy(float)
        return np.column_stack([1 - is_bad, is_bad])

    X = pd.DataFrame({"text": ["It was cold, and scolded", "真难吃啊", "fine", None]})
    cold, chinese, *others = key_words(predict, X, "text", np.array([1, 1, 0, 0]))
    assert (cold, others) == (["cold"], [[], []])
    assert chinese == ["难吃"]


def test_the_importance_names_the_wait_and_the_telling_words(tickets):
    cv, members = Trainer().cross_validation(tickets), candidates("logistic")
    recipe = TeamRecipe(Trainer(), members, Combiner.equal("soft", 1))
    importance = importance_of(cv, recipe, [[]], np.arange(1200))
    assert "“message”, “days from ordered to delivered”, “price”" in sentences.reliance(importance)
    against, towards = sentences.telling_words(importance.effects[0], tickets.classes)
    assert "“invoice”" in against or "“manual”" in against
    assert "“stopped”" in towards or "“arrived”" in towards


@pytest.mark.parametrize("harm", ["index", "input"])
def test_a_front_that_would_read_elsewhere_is_refused(data, model, harm):
    estimator = skops.io.loads(data, trusted=TRUSTED)
    *_, splitters, scores, _ = estimator[0][0].transformers_[-1][1].estimator
    if harm == "index":
        scores.components_.indices[0] = 2**30
    else:
        splitters.transformer_list[0][1].input = "filename"
    with pytest.raises(InputError, match="damaged"):
        load_estimator(dump_estimator(estimator), model.card.versions)


def test_the_cut_of_a_label_is_saved(ensdiv, sample_path, tmp_path):
    flags = ["--label", "price", "--cut-into", 2, "--classifiers", "lda,tree"]
    status, _, messages = ensdiv("team", sample_path["tickets"], *flags, "--save", tmp_path / "m")
    assert status == 0, messages
    assert "add --time delivered" in messages
    median = pd.read_csv(sample_path["tickets"])["price"].quantile(0.5, "lower")
    with zipfile.ZipFile(tmp_path / "m") as archive:
        assert json.loads(archive.read("ensdiv.json"))["cuts"] == [median]
    assert load_model(tmp_path / "m").classes == [f"1: ≤ {median}", f"2: > {median}"]
