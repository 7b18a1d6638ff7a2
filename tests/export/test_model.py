import io
import json
import zipfile
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.export.model import SavedModel, load_model
from ensdiv_core.export.tables import to_csv
from ensdiv_core.models.catalogue import CATALOGUE, Recipe
from ensdiv_core.models.out_of_fold import Trainer
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import read_with
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.model import fit_team

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def saved_team(task, keys, vote="hard"):
    recipes = [
        Recipe(key, {"n_estimators": 5} if "n_estimators" in Recipe(key).values else {})
        for key in keys
    ]
    return SavedModel.of(fit_team(task, recipes, Trainer(), vote), task.X, task.label, Options())


@pytest.fixture(scope="module")
def model(messy):
    return saved_team(messy, ["svm", "knn"])


def predictions(model, frame):
    return model.predict(model.read(frame.to_csv(index=False).encode(), Options()))


@pytest.mark.parametrize("vote", ["hard", "soft"])
def test_every_classifier_loads_where_ensdiv_cannot_be_imported(
    messy, messy_frame, vote, predict_elsewhere
):
    model = saved_team(messy, CATALOGUE, vote)
    expected = predictions(model, messy_frame)["prediction"].tolist()
    assert (
        predict_elsewhere(model.to_bytes(), model.loading_lines("model.skops"), messy.X) == expected
    )
    assert np.mean(expected == messy_frame["grade"]) > 0.85
    assert "xgboost" in model.card.versions


def test_a_tie_goes_to_the_first_class(model, messy, messy_frame):
    members = [
        Trainer().fit(messy, Recipe(key), np.arange(120)).predict(messy.X) for key in ("svm", "knn")
    ]
    said = predictions(model, messy_frame)
    assert said["prediction"].tolist() == messy.labels[np.min(members, axis=0)].tolist()
    assert set(said["vote_share"]) == {0.5, 1}


def test_new_rows_may_be_reordered_widened_or_hold_new_categories(model, messy_frame):
    loaded, notices = load_model(model.to_bytes())
    changed = messy_frame.iloc[:, ::-1].assign(
        extra=1, **{"![](x)": messy_frame["![](x)"].str.upper()}
    )
    assert not notices
    assert predictions(loaded, changed)["prediction"].equals(
        predictions(model, messy_frame)["prediction"]
    )
    assert len(predictions(loaded, messy_frame[:1].assign(**{"<b>x</b>": "7", "age<30": ""}))) == 1
    with pytest.raises(InputError, match="lacks columns that the model needs: “=1\\+1”"):
        predictions(loaded, messy_frame.drop(columns="=1+1"))


def test_numbers_as_labels_come_back_as_numbers(as_table, messy_frame):
    frame = messy_frame.replace({"grade": {"Mild": 2, "None": 10, "Severe": 1}})
    model = saved_team(make_task(as_table(frame)), ["xgboost"])
    assert (predictions(model, frame)["prediction"] == frame["grade"]).mean() > 0.85


def test_only_files_that_ensdiv_saved_are_loaded(model):
    with pytest.raises(InputError, match="not a model that ensdiv saved"):
        load_model(b"\x80\x04K\x01.")
    with pytest.raises(InputError, match="types that no ensdiv model has"):
        load_model(SavedModel({"part": Fraction}, model.card).to_bytes())
    newer = io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("ensdiv.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match="newer ensdiv"):
        load_model(newer.getvalue())


def test_no_cell_of_a_download_is_a_formula():
    frame = pd.DataFrame({"=1+1": ["@cmd", "-2.5", "+x", "+"]})
    assert to_csv(frame).decode("utf-8-sig").split() == ["'=1+1", "'@cmd", "-2.5", "'+x", "+"]


def test_new_rows_that_could_be_read_both_ways_follow_the_training_table():
    table = read_with(
        ("price;share;y\n" + "2.500;0,5;dear\n400;0,5;cheap\n450;0,7;cheap\n" * 4).encode(),
        Options(),
    )
    task = make_task(table)
    model = SavedModel.of(
        fit_team(task, [Recipe("tree")], Trainer(), "hard"), task.X, "y", table.decided
    )
    assert (
        model.predict(model.read(b"price;share\n2.900;1\n", Options()))["prediction"][0] == "dear"
    )


def test_rows_unlike_the_training_rows_get_a_notice(model, messy_frame):
    changed = messy_frame.assign(**{"age<30": 99.5, "![](x)": "w"})
    notices = model.read(changed.to_csv(index=False).encode(), Options()).notices
    assert "outside the range that was trained on: age<30" in notices[0]
    assert "“w” were never trained on" in notices[1]
