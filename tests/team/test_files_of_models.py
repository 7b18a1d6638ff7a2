"""Predictions in the forms that other tools write, through the commands."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from tests.helpers import read_csv
from tests.team.own_models import blended_as_printed, simulated

TRUTH, BY_MODEL = simulated(300, [0, 1])
P = {name: both[:, 1].round(4) for name, both in BY_MODEL.items()}


def written(path, **columns):
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def test_files_of_one_name_are_named_and_paired_by_their_folders(tmp_path, ensdiv, ensdiv_json):
    oof = [written(tmp_path / n / "oof_preds.csv", target=TRUTH, pred=p) for n, p in P.items()]
    new = {"net_1": 0.1, "rf": 0.9, "svm": 0.6}
    applied = [
        f"--apply={written(tmp_path / n / 'test_preds.csv', pred=[p])}" for n, p in new.items()
    ]
    printed = ensdiv_json("team", *oof)
    assert set(printed["weights"]) == set(P)
    blend = read_csv(ensdiv("team", *oof, *applied)[1])
    [expected] = blended_as_printed(printed, {name: [p] for name, p in new.items()})
    assert blend.iloc[0, -1] == pytest.approx(expected, abs=1e-3)


def test_a_score_beside_a_label_is_the_probability_of_that_label(tmp_path, ensdiv_json):
    paths = [
        written(
            tmp_path / f"{name}.csv",
            target=TRUTH,
            prediction_label=(p > 0.5) * 1,
            prediction_score=np.maximum(p, 1 - p),
        )
        for name, p in P.items()
    ]
    plain = written(tmp_path / "all.csv", **P, target=TRUTH)
    assert ensdiv_json("team", *paths)["held_out"] == pytest.approx(
        ensdiv_json("team", plain)["held_out"], abs=1e-4
    )


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("truth_is_last", [True, False])
def test_ids_and_folds_beside_models_are_not_trained_on(
    tmp_path, ensdiv_json, scale, truth_is_last
):
    models = {name: scale * p for name, p in P.items()} | {"fold": np.arange(300) % 5}
    models["patient_id"] = np.arange(300) // 3
    columns = models | {"target": TRUTH} if truth_is_last else {"target": TRUTH} | models
    found = ensdiv_json("team", written(tmp_path / "oof.csv", id=range(300), **columns))
    assert {line["name"] for line in found["leaderboard"]} == {"", *P}


@pytest.mark.parametrize("names", [("tree_height", "tree_age"), ("model_year", "nb_rooms")])
def test_measurements_with_a_models_word_in_their_names_are_trained_on(
    tmp_path, ensdiv_json, names
):
    columns = {name: (80 * p + 5).round() for name, p in zip(names, P.values(), strict=False)}
    path = written(tmp_path / "t.csv", **columns, target=TRUTH)
    assert set(ensdiv_json("team", path, "--classifiers", "tree,lda")["members"]) <= {"Tree", "LDA"}


def test_probabilities_in_another_order_than_the_classes_are_refused(tmp_path, ensdiv):
    truth, models = simulated(150, ["low", "medium", "high"])
    columns = {f"{name}_{k}": p[:, k] for name, p in models.items() for k in range(3)}
    status, _, message = ensdiv("team", written(tmp_path / "oof.csv", **columns, target=truth))
    assert status != 0
    assert "their order seems to be “low”, “medium”, “high”" in message


def test_a_stacked_blend_can_be_rebuilt_from_the_numbers_shown(tmp_path, ensdiv, ensdiv_json):
    oof = written(tmp_path / "oof.csv", **P, target=TRUTH)
    new = {name: p[:20] for name, p in P.items()}
    words = "team", oof, "--vote", "stacked"
    shown = ensdiv_json(*words)
    blend = read_csv(ensdiv(*words, "--apply", written(tmp_path / "test.csv", **new))[1])
    log_odds = sum(weight * logit(new[name]) for name, weight in shown["weights"].items())
    log_odds += shown["intercepts"]["1"] - shown["intercepts"]["0"]
    np.testing.assert_allclose(blend.iloc[:, -1], expit(log_odds), atol=2e-3)


def test_a_cost_matrix_is_printed_back_with_its_classes(messy_file, ensdiv):
    costs = "--costs", "0,1,2/5,0,1/20,5,0"
    output = ensdiv("team", messy_file, "--classifiers", "tree,lda", *costs)[1]
    assert "For a row of “Severe”, each decision costs: “Mild” 20, “None” 5, “Severe” 0." in output


def test_test_predictions_of_the_other_class_are_refused(tmp_path, ensdiv):
    oof = [written(tmp_path / n / "oof.csv", target=TRUTH, prob_1=p) for n, p in P.items()]
    applied = [f"--apply={written(tmp_path / n / 'test.csv', prob_0=[0.2])}" for n in P]
    assert "chosen on the probability of “1”" in ensdiv("team", *oof, *applied)[2]
