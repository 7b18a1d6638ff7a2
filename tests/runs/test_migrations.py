"""What any release stored still opens, whole."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import Pipeline

from ensdiv_core import InputError, load_model
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.recipe import Recipe
from ensdiv_core.runs import database, formats, kinds, workspaces
from ensdiv_core.runs.kinds import matchings, refits, searches, trainings
from ensdiv_core.runs.store import Store
from ensdiv_core.search import settings
from ensdiv_core.search.settings import SEARCH_VERSION

ASSETS = Path(__file__).parents[1] / "assets"
STORES = [f"store-{version}" for version in range(1, len(database.MIGRATIONS) + 1)]


@pytest.fixture
def old_store(home):
    shutil.copytree(ASSETS / "store-1", home)


def test_a_store_of_version_1_opens_whole(old_store, ensdiv_json, tmp_path):
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    search = ensdiv_json("runs", "show", runs["search"], "--save", tmp_path / "model.skops")
    assert (search["members"], round(search["held_out"]["accuracy"], 4)) == (3, 0.9663)
    assert (
        round(ensdiv_json("runs", "show", runs["comparison"])["rows"][0]["accuracy"], 4) == 0.9663
    )
    assert round(ensdiv_json("runs", "show", runs["matching"])["held_out"]["f1"], 4) == 0.9412


def test_a_search_of_an_earlier_method_is_repeated_but_not_extended(old_store, store, ensdiv):
    [run] = store.runs(kind="search")
    before = searches.load(store, run.id).result
    assert [round_.inverse_temperature for round_ in before.rounds] == [1, 1, 1]
    assert "can be too sure" in ensdiv("runs", "show", run.id)[2]
    status, _, messages = ensdiv("runs", "resume", run.id, "--members", 5)
    assert (status, f"ensdiv runs repeat {run.id}" in messages) == (2, True)
    assert ensdiv("runs", "repeat", run.id)[0] == 0
    repeated, kept = (searches.load(store, each.id) for each in store.runs(kind="search"))
    assert (repeated.design.settings.is_current, len(repeated.rounds)) == (True, 3)
    assert (kept.design.settings.version, kept.result.team) == (1, before.team)


def test_a_search_of_an_earlier_method_keeps_its_baseline(home, ensdiv_json, monkeypatch):
    shutil.copytree(ASSETS / "store-6", home)
    [run] = Store().runs(kind="search")
    before = ensdiv_json("runs", "show", run.id)["against_best_single"]
    monkeypatch.setattr(trainings, "TRAINING_VERSION", trainings.TRAINING_VERSION + 1)
    monkeypatch.setattr(settings, "SEARCH_VERSION", settings.SEARCH_VERSION + 1)
    assert before["best_single"]
    assert ensdiv_json("runs", "show", run.id)["against_best_single"] == before


def test_a_matching_of_an_earlier_method_is_repeated_but_not_resumed(old_store, store):
    [run] = store.runs(kind="matching")
    assert (kinds.is_current(run), kinds.is_current(kinds.renewed(run))) == (False, True)


def test_a_comparison_that_had_not_begun_can_be_resumed_if_its_search_has_not_changed(
    home, ensdiv_json
):
    shutil.copytree(ASSETS / "store-5", home)
    with closing(sqlite3.connect(home / "store.sqlite")) as db, db:
        [run] = db.execute("SELECT id FROM runs WHERE kind = 'comparison'").fetchone()
        db.execute("DELETE FROM steps WHERE run = ?", [run])
        db.execute("UPDATE runs SET state = 'stopped' WHERE id = ?", [run])
        todays = "json_set(request, '$.design.settings.version', ?)"
        db.execute(f"UPDATE runs SET request = {todays} WHERE id = ?", [SEARCH_VERSION, run])
    assert ensdiv_json("runs", "resume", run)["state"] == "done"


def test_a_finished_member_is_not_shown_by_an_earlier_iteration(old_store, store):
    [run] = store.runs(kind="search")
    run = store.requeue(run.id, run.request)
    last = searches.load(store, run.id).rounds[-1].last_iteration
    for member, is_shown in [(last.member, False), (last.member + 1, True)]:
        store.show(run, 0, "", formats.write_iteration(replace(last, member=member, number=1)))
        assert (searches.load(store, run.id).iteration is not None) == is_shown


def test_choices_of_version_1_keep_their_meaning(old_store, home):
    same = {"table-file": "ab" * 32, "table-teams-tried": [["SVM"]], "search-seed": 4}
    tutorial = {"tutorial": True, "classifiers": ["svm", "knn"], "classifiers-svm-C": 5.0}
    checked = {"table-checked-0123": [[["SVM"], "hard", "recipes"]]}
    with closing(sqlite3.connect(home / "store.sqlite")) as db, db:
        for token, choices in {
            "a": same | tutorial | checked,
            "b": {"classifiers": ["lda"]},
        }.items():
            db.execute("INSERT INTO workspaces VALUES (?, ?, 0)", [token, json.dumps(choices)])
    migrated = workspaces.load(Store(), "a")
    seen = migrated.pop(f"seen-{'ab' * 8}")
    assert (len(seen["checks"]), seen["in_view"]) == (1, True)
    assert migrated == same | {
        "tutorial": True,
        "tutorial-classifiers": ["svm", "knn"],
        "tutorial-classifiers-svm-C": 5.0,
    }
    assert workspaces.load(Store(), "b") == {"classifiers": ["lda"]}


def test_the_list_drops_what_version_1_claimed_wrongly(old_store, home):
    with closing(sqlite3.connect(home / "store.sqlite")) as db, db:
        lead = "A has the highest accuracy: 90.0%. It is clearly ahead of B."
        db.execute("UPDATE runs SET headline = ? WHERE kind = 'comparison'", [lead])
        db.execute(
            "UPDATE runs SET request = replace(request, 'complete\": true', 'complete\": false')"
        )
    headlines = {run.kind: run.headline for run in Store().runs()}
    assert headlines["comparison"] == "A has the highest accuracy: 90.0%."
    assert headlines["matching"].endswith(" matches are found.")


def test_a_store_of_version_2_opens_whole(home, ensdiv_json):
    shutil.copytree(ASSETS / "store-2", home)
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    search = searches.load(Store(), runs["search"]).result
    assert (search.design.settings.version, round(search.score, 3)) == (2, 0.957)
    assert search.rounds[2].inverse_temperature == pytest.approx(0.6329, abs=1e-4)
    compared = ensdiv_json("runs", "show", runs["comparison"])["rows"]
    assert round(compared[1]["accuracy"], 3) == 0.983
    matched = ensdiv_json("runs", "show", runs["matching"])["held_out"]
    assert (round(matched["recall"], 3), matched["precision"]) == (0.889, None)
    assert workspaces.load(Store(), "sample")["tutorial-classifiers"] == ["svm", "knn"]


def test_a_model_of_format_1_predicts(ensdiv, sample_path):
    _, output, _ = ensdiv("predict", ASSETS / "model-1.skops", sample_path["wine"])
    rows = [line.split(",") for line in output.splitlines()[1:]]
    assert sum(row[0] == row[-4] for row in rows) == 178


def test_a_store_of_version_4_opens_whole(home, ensdiv_json):
    shutil.copytree(ASSETS / "store-4", home)
    [run] = ensdiv_json("runs", "list")
    swept = ensdiv_json("runs", "show", run["run"])
    rows = [(row["method"], row["beta"], round(row["accuracy"], 3)) for row in swept["rows"]]
    assert rows == [("pareto", 0.0, 0.969), ("pareto", 2.5, 0.969), ("knora-u", None, 0.947)]
    assert "2 seeds" in swept["method"]
    assert "scikit-learn 1.9.1" in swept["method"]


def test_a_store_of_version_5_and_a_model_of_format_3_open_whole(home, ensdiv_json, tmp_path):
    shutil.copytree(ASSETS / "store-5", home)
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    search = ensdiv_json("runs", "show", runs["search"], "--save", tmp_path / "model.skops")
    assert round(search["held_out"]["accuracy"], 3) == 0.927
    assert "earlier version" in ensdiv_json("runs", "show", runs["comparison"])["method"]
    assert workspaces.load(Store(), "visitor") == {"table-keep": ["hue"]}
    assert workspaces.is_visitor(Store(), "visitor")
    new_rows = pd.DataFrame(
        {"alcohol": [13.8, 12.1], "hue": [1.1, 1.1], "proline": ["1.2k", "450"]}
    )
    for model in (tmp_path / "model.skops", ASSETS / "model-3.skops"):
        with pytest.warns(UserWarning, match="“1.2k” is read as 1200"):
            assert load_model(model).predict(new_rows)["prediction"].tolist() == ["a", "b"]


def test_a_migrated_member_still_gets_a_category_of_many_values_one_hot(home):
    shutil.copytree(ASSETS / "store-5", home)
    [run] = Store().runs(kind="search")
    recipe = searches.load(Store(), run.id).result.team[0].recipe
    towns = pd.DataFrame({"town": [f"town {n % 60}" for n in range(240)]})
    trained = recipe.fit(Dataset(towns, np.arange(240) % 2, 2))
    assert trained.model[0].transform(towns).shape == (240, 30)


def test_a_store_of_version_6_opens_whole(home, ensdiv_json, tmp_path):
    shutil.copytree(ASSETS / "store-6", home)
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    search = ensdiv_json("runs", "show", runs["search"], "--save", tmp_path / "model.skops")
    assert round(search["held_out"]["accuracy"], 3) == 0.910
    assert search["learners"] == ["Extra trees", "Sharp SVM", "Ridge"]
    rows = ensdiv_json("runs", "show", runs["comparison"])["rows"]
    accuracy = {row["method"]: round(row["accuracy"], 3) for row in rows}
    assert accuracy == {"svm": 0.916, "rbf-svm": 0.927}


@pytest.mark.parametrize(
    ("name", "summed_probabilities"),
    [
        ("model-2-knora-u.skops", [56.853, 68.784, 52.363]),
        ("model-4.skops", [58.074, 68.521, 51.405]),
    ],
)
def test_a_model_predicts_as_it_did_when_it_was_saved(sample_path, name, summed_probabilities):
    predicted = load_model(ASSETS / name).predict(sample_path["wine"])
    assert (predicted["prediction"] == predicted["cultivar"]).sum() == 170
    sums = predicted.filter(like="probability").sum().tolist()
    assert sums == pytest.approx(summed_probabilities, abs=2e-3)


def test_a_model_of_text_and_dates_predicts_as_it_did_when_it_was_saved(sample_path):
    predicted = load_model(ASSETS / "model-5.skops").predict(sample_path["tickets"])
    assert (predicted["prediction"] == predicted["refund"]).sum() == 951
    assert predicted["probability_yes"].sum() == pytest.approx(490.535, abs=5e-3)


def test_a_store_of_version_3_opens_whole(home, ensdiv, ensdiv_json, tmp_path):
    shutil.copytree(ASSETS / "store-3", home)
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    model, matches = tmp_path / "model.skops", tmp_path / "matches.csv"
    search = ensdiv_json("runs", "show", runs["search"], "--save", model)
    assert round(search["held_out"]["accuracy"], 4) == 0.8652
    assert predicted_labels(ensdiv, model, tmp_path) == ["01", "02", "03"]
    assert ensdiv_json("runs", "show", runs["matching"], "--output", matches)["matches"] == 25
    assert {line[-4:] for line in matches.read_text("utf-8").splitlines()[1:]} == {",007"}


def test_a_store_of_version_7_opens_with_its_answers(home, ensdiv_json, tmp_path):
    shutil.copytree(ASSETS / "store-7", home)
    [run] = Store().runs()
    answers = matchings.answers_of(run, Store()).read()
    assert [answer[2:] for answer in answers] == [
        (True, "question"),
        (False, "question"),
        (None, "question"),
        (False, "audit"),
    ]
    ensdiv_json("runs", "show", run.id, "--output", tmp_path / "matches.csv")
    assert pd.read_csv(tmp_path / "matches.csv")["known"].count() == 1


def test_the_sample_of_records_keeps_its_complete_list(old_store, home):
    with closing(sqlite3.connect(home / "store.sqlite")) as db, db:
        choices = '{"match-input-is-sample": true, "match-input-members": 3}'
        db.execute("INSERT INTO workspaces VALUES ('goods', ?, 0)", [choices])
    kept = {"match-input-complete": "all", "match-input-members": 3}
    assert workspaces.load(Store(), "goods") == kept


def test_its_out_of_fold_predictions_and_refitted_model_open_too(home, ensdiv, tmp_path):
    shutil.copytree(ASSETS / "store-3", home)
    store = Store()
    training = trainings.load(store, *store.runs(kind="training"))
    assert training.predictions().diversity.accuracy.round(4).to_dict() == {
        "LDA": 0.8708,
        "MCSBFS": 0.8652,
        "Naive Bayes": 0.8202,
        "Tuned linear": 0.9101,
    }
    (model := tmp_path / "model.skops").write_bytes(refits.load(store, *store.runs(kind="refit")))
    assert predicted_labels(ensdiv, model, tmp_path) == ["01", "02", "03"]


def test_a_model_of_format_2_predicts(ensdiv, tmp_path):
    assert predicted_labels(ensdiv, ASSETS / "model-2.skops", tmp_path) == ["01", "02", "03"]


def predicted_labels(ensdiv, model, folder):
    """For a typical wine of each class, in the dialect that the model was trained on."""
    rows = "alcohol;hue;脯氨酸\n13,8%;1,1;高\n12,1%;1,1;低\n13,3%;0,6;低\n"
    (file := folder / "new.csv").write_bytes(rows.encode("gbk"))
    return [line.split(",")[0] for line in ensdiv("predict", model, file)[1].splitlines()[1:]]


def contents(store):
    """Every run's request and steps, as today's readers get them."""
    return {run.id: (run.request, len(store.steps(run.id))) for run in store.runs()}


@pytest.mark.parametrize("asset", STORES)
def test_a_migration_trains_nothing(home, monkeypatch, asset):
    def refuse(*given):
        raise AssertionError("A model was trained.")

    monkeypatch.setattr(Recipe, "fit", refuse)
    monkeypatch.setattr(Pipeline, "fit", refuse)
    shutil.copytree(ASSETS / asset, home)
    assert all(n_steps for _, n_steps in contents(Store()).values())
    with closing(sqlite3.connect(home / "store.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone()[0] == len(database.MIGRATIONS)


KILLED_AT_THE_END = """
import os
from ensdiv_core.runs import database
from ensdiv_core.runs.store import Store

def flush_and_die(db, files):
    db.execute("PRAGMA cache_size = 1")
    db.execute("UPDATE steps SET data = zeroblob(100000)")
    os._exit(9)

database.MIGRATIONS += (flush_and_die,)
Store()
"""


def test_a_migration_that_is_killed_is_made_again(home, tmp_path, monkeypatch):
    shutil.copytree(ASSETS / "store-3", home)
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_END]).returncode == 9
    before = (ASSETS / "store-3" / "store.sqlite").read_bytes()
    assert (home / "store.sqlite").read_bytes() != before
    after_the_kill = contents(Store())
    monkeypatch.setenv("ENSDIV_HOME", str(shutil.copytree(ASSETS / "store-3", tmp_path / "other")))
    assert after_the_kill == contents(Store())


@pytest.mark.parametrize("asset", ["store-3", "store-5"])
def test_a_read_only_store_gives_what_a_migrated_one_gives(
    open_home, forbidden, monkeypatch, tmp_path, asset
):
    def results():
        store = Store()
        [search], [training] = store.runs(kind="search"), store.runs(kind="training")
        predictions = trainings.load(store, training).predictions()
        return searches.load(store, search.id).result.team, predictions.probabilities

    with monkeypatch.context() as writable:
        writable.setenv("ENSDIV_HOME", str(shutil.copytree(ASSETS / asset, tmp_path / "writable")))
        expected_team, expected_probabilities = results()
    shutil.copytree(ASSETS / asset, open_home)
    with forbidden([open_home, *open_home.rglob("*")]):
        team, probabilities = results()
    assert team == expected_team
    assert np.array_equal(probabilities, expected_probabilities)
    before = (ASSETS / asset / "store.sqlite").read_bytes()
    assert (open_home / "store.sqlite").read_bytes() == before


@pytest.mark.parametrize("asset", ["store-3", "store-5"])
def test_a_migrated_candidate_keeps_its_predictions_and_is_its_search(home, asset):
    shutil.copytree(ASSETS / asset, home)
    store = Store()
    [run], [search] = store.runs(kind="training"), store.runs(kind="search")
    training = trainings.load(store, run)
    assert set(map(trainings.id_of, training.candidates)) == set(run.request["candidates"])
    assert training.finished() == training.candidates
    stored = [each for each in training.candidates if isinstance(each, SearchCandidate)]
    result = searches.load(store, search.id).result
    assert all(each.teams == SearchCandidate.of(result).teams for each in stored)


def test_a_later_version_migrates_it(old_store, monkeypatch):
    addition = "ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'new'"
    later = (*database.MIGRATIONS, lambda db, files: db.execute(addition))
    monkeypatch.setattr(database, "MIGRATIONS", later)
    with Store().db.reading() as db:
        assert [row["note"] for row in db.execute("SELECT note FROM runs")] == ["new"] * 3


def test_a_newer_store_is_refused_untouched(old_store, home):
    with closing(sqlite3.connect(home / "store.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "store.sqlite").read_bytes()
    with pytest.raises(InputError, match="written by a newer ensdiv"):
        Store()
    assert (home / "store.sqlite").read_bytes() == before
