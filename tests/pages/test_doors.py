"""The same table, classifiers and seed give the same team, whichever door they come through."""

import json
import shlex

import docx
import numpy as np
import pandas as pd
import pytest

from ensdiv_core import TeamClassifier, read_table
from ensdiv_core.learners import tuning
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS
from ensdiv_core.tables.task import make_task
from ensdiv_core.workflows import compared_teams
from ensdiv_core.workflows.team import train_team
from pages.parts.team import answer
from tests.tables import leaky


def random_table(seed):
    """It has patients, ids that follow the classes, rows filed under a second patient, and gaps."""
    rng = np.random.default_rng(seed)
    frame = leaky.visits(rng.integers(30, 40), rng.integers(3, 5), seed, "patient", "P{}".format)
    frame["a"] += 1.5 * (frame["y"] == "ill")
    frame["b"] = frame["b"].mask(rng.random(len(frame)) < 0.1)
    frame["site"] = rng.choice(["north", "south", "east"], len(frame))
    frame["outcome"] = frame["y"].map({"ill": "K", "well": "G"})
    copied = frame[frame["patient"].isin(["P0", "P1", "P2"])]
    frame = pd.concat([frame, copied.assign(patient=copied["patient"] + "b")], ignore_index=True)
    frame = leaky.with_ids_by_class(frame)
    return frame[[*frame.columns.drop("y"), "y"]]


def numbers_of(chosen):
    weights = dict(zip(chosen.names, chosen.combiner.coefficients, strict=True))
    return {**weights, "team": chosen.verdict.team_score, "single": chosen.verdict.single_score}


@pytest.mark.parametrize("seed", [0, 1, pytest.param(2, marks=pytest.mark.slow)])
def test_all_four_doors_give_the_same_team(seed, tmp_path, ensdiv_json, open_page, monkeypatch):
    path, frame = tmp_path / "visits.csv", random_table(seed)
    frame.to_csv(path, index=False)
    task = make_task(read_table(path))
    assert [guard.kind for guard in task.guards] == ["leak", "groups", "copies"]
    assert task.features == ("a", "b", "c", "d", "site")

    printed = ensdiv_json("team", path, "--seed", seed)
    scores = printed["held_out"]
    expected = {**printed["weights"], "team": scores["team"], "single": scores["best_single"]}
    expected = pytest.approx(expected, abs=1e-6)
    assert (printed["vote"], printed["aim"]) == ("weighted", "log_loss")

    shown = []
    monkeypatch.setattr(answer, "show", lambda chosen, pool: shown.append(chosen))
    open_page("team", path, **{"classifiers-seed": seed})
    assert numbers_of(shown[-1]) == expected

    X, y = pd.read_csv(path).drop(columns="y"), frame["y"]
    team = TeamClassifier(list(DEFAULT_CLASSIFIERS), random_state=seed).fit(X, y)
    scores = {"team": team.verdict_.team_score, "single": team.verdict_.single_score}
    assert {**team.weights_[team.result_.members], **scores} == expected

    trained = []
    monkeypatch.setattr(
        compared_teams, "train_team", lambda *job: trained.append(train_team(*job)) or trained[0]
    )
    rows = np.arange(len(frame))
    labels = compared_teams.team_labels("team", task, Fold(rows, rows), "accuracy", seed)
    assert numbers_of(trained[0].choice.chosen) == expected
    assert task.labels[labels].tolist() == team.predict(X).tolist()


@pytest.mark.slow
def test_a_tuned_stack_is_the_same_through_every_door(
    messy_file, tmp_path, ensdiv, open_page, monkeypatch
):
    monkeypatch.setattr(tuning, "N_TRIALS", 4)
    keys, shown = ["tree", "logistic", "knn"], []
    monkeypatch.setattr(answer, "show", lambda chosen, pool: shown.append(chosen))
    choices = {"table-tune": True, "table-rare-classes": "smote", "team-rule": "everyone"}
    choices |= {"team-vote": "stacked", "team-meta-learner": "lda"}
    page = open_page("team", messy_file, classifiers=keys, **choices)
    page.session_state["team-tabs-wanted"] = "Take it away"
    command = next(code.value for code in page.run().code if code.value.startswith("ensdiv"))

    _, job, _, *flags = shlex.split(command)
    word = tmp_path / "report.docx"
    printed = json.loads(ensdiv(job, messy_file, *flags, "--json", "--report", word)[1])
    assert (printed["meta_learner"], printed["weights"]) == ("lda", None)

    frame = read_table(messy_file).frame
    how = {"tune": True, "rare_classes": "smote", "meta_learner": "lda", "rule": "everyone"}
    team = TeamClassifier(keys, random_state=0, **how).fit(frame.iloc[:, :-1], frame["grade"])
    assert printed["tuned"] == team.tuned_ and len(team.tuned_) == 3
    expected = pytest.approx(printed["held_out"]["team"], abs=1e-6)
    assert (shown[-1].verdict.team_score, team.verdict_.team_score) == (expected, expected)

    words = "".join(docx.Document(word).element.xpath("//w:t/text()"))
    for part in ("The tuned settings", "The meta-learner was LDA", "Chawla, N. V.", "Optuna "):
        assert part in words
    assert f"kNN had n_neighbors = {team.tuned_['kNN']['n_neighbors']}." in words
