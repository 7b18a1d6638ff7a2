"""The same table, classifiers and seed give the same team, whichever door they come through."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import TeamClassifier, read_table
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
