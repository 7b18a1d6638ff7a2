import json
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ensdiv_core import InputError, load_model
from ensdiv_core.runs import database, formats, hosting, housekeeping, queue, workspaces
from ensdiv_core.runs import store as store_module
from ensdiv_core.runs.kinds import refits, searches, trainings
from ensdiv_core.runs.store import Store

ASSETS = Path(__file__).parents[1] / "assets"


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
    assert (
        ensdiv_json("runs", "resume", runs["search"], "--members", 5)["subsets"][:3]
        == search["subsets"]
    )


def test_a_search_of_version_1_goes_on_by_its_own_method(old_store, store, ensdiv):
    [run] = store.runs(kind="search")
    before = searches.load(store, run.id).result
    assert [round_.inverse_temperature for round_ in before.rounds] == [1, 1, 1]
    assert "can be too sure" in ensdiv("runs", "show", run.id)[2]
    replayed, stored = before.replay(2)[2].archive, before.rounds[2].last_iteration.archive
    assert replayed["accuracy"] == pytest.approx(stored["accuracy"], abs=1e-4)
    extended = searches.extend(store, run, 5)
    assert searches.load(store, extended.id).design.settings.version == 1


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
    assert "earlier version" not in ensdiv_json("runs", "show", runs["comparison"])["method"]
    assert workspaces.load(Store(), "visitor") == {"table-keep": ["hue"]}
    assert workspaces.is_visitor(Store(), "visitor")
    new_rows = pd.DataFrame(
        {"alcohol": [13.8, 12.1], "hue": [1.1, 1.1], "proline": ["1.2k", "450"]}
    )
    for model in (tmp_path / "model.skops", ASSETS / "model-3.skops"):
        with pytest.warns(UserWarning, match="“1.2k” is read as 1200"):
            assert load_model(model).predict(new_rows)["prediction"].tolist() == ["a", "b"]


def test_a_store_of_version_3_opens_whole(home, ensdiv, ensdiv_json, tmp_path):
    shutil.copytree(ASSETS / "store-3", home)
    runs = {run["kind"]: run["run"] for run in ensdiv_json("runs", "list")}
    model, matches = tmp_path / "model.skops", tmp_path / "matches.csv"
    search = ensdiv_json("runs", "show", runs["search"], "--save", model)
    assert round(search["held_out"]["accuracy"], 4) == 0.8652
    assert predicted_labels(ensdiv, model, tmp_path) == ["01", "02", "03"]
    assert ensdiv_json("runs", "show", runs["matching"], "--output", matches)["matches"] == 25
    assert {line[-4:] for line in matches.read_text("utf-8").splitlines()[1:]} == {",007"}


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


def test_a_later_version_migrates_it(old_store, monkeypatch):
    addition = "ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'new'"
    later = (*database.MIGRATIONS, lambda db: db.execute(addition))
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


def test_a_silent_worker_counts_as_dead_and_cannot_write_after_a_resume(store, monkeypatch):
    run = store.create("search", "x", "", "", {})
    store.claim(run)
    store.beat(run)
    monkeypatch.setattr(store_module, "PATIENCE", -1)
    assert store.run(run.id).state == "interrupted"
    store.requeue(run.id, {})
    store.add_step(run, 0, b"stale")
    assert store.steps(run.id) == {}


def test_a_full_disk_is_a_message_and_keeps_the_steps(store, monkeypatch):
    run = store.create("search", "x", "", "", {})
    store.add_step(run, 0, b"kept")
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 20")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(InputError, match="disk is full"):
        store.add_step(run, 1, bytes(10**6))
    assert store.steps(run.id) == {0: b"kept"}


@pytest.fixture
def shared(monkeypatch):
    """A shared server's limits, with runs claimed but no process started."""
    limits = hosting.Limits(workers=2, visitor_mb=0.01)
    monkeypatch.setenv(hosting.VARIABLE, limits.to_environment()[hosting.VARIABLE])
    monkeypatch.setattr(queue, "_launch", Store.claim)
    monkeypatch.setattr(queue, "_alive", {})
    return limits


def submit(store, name, files=()):
    return queue.submit(
        store, queue.Submission("search", name, "", {"name": name}, files), owner=name[0]
    )


def running(store):
    return sorted(run.name for run in store.runs(state="running"))


def test_visitors_take_turns_on_no_more_workers_than_allowed(store, shared):
    runs = {name: submit(store, name) for name in ("a1", "a2", "a3", "b1", "c1")}
    assert "number 3 of 5" in queue.status(store, runs["c1"])
    queue.schedule(store, shared)
    assert running(store) == ["a1", "b1"]
    store.end(runs["a1"], "done")
    queue.schedule(store, shared)
    assert running(store) == ["b1", "c1"]


def test_a_visitors_runs_bytes_and_minutes_are_limited(store, shared, monkeypatch):
    with pytest.raises(InputError, match="that you can store here"):
        submit(store, "a0", [bytes(20_000)])
    first, *_ = [submit(store, name) for name in ("a1", "a2", "a3")]
    with pytest.raises(InputError, match="3 runs under way"):
        submit(store, "a4")
    queue.schedule(store, shared)
    queue.schedule(store, hosting.Limits(workers=2, run_minutes=0))
    assert "limit of 0 minutes" in store.run(first.id).ending


def test_an_absent_visitors_work_expires(store, shared, monkeypatch):
    workspaces.update(store, "a", {"table-file": store.files.put(b"old")})
    submit(store, "a1")
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    kept = store.files.put(b"new")
    workspaces.update(store, "b", {"table-file": kept})
    housekeeping.sweep(store, shared)
    assert (store.runs(), workspaces.load(store, "a")) == ([], None)
    assert store.files.older_than(0) == {kept}


def test_two_tabs_keep_each_others_choices(store):
    workspaces.update(store, "a", {"table-file": "x", "match-input": 1})
    workspaces.update(store, "a", {"match-threshold": 0.3}, forget=["match-input"])
    assert workspaces.load(store, "a") == {"table-file": "x", "match-threshold": 0.3}
