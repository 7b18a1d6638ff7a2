import io
import json
import zipfile
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import ensdiv_core
from ensdiv_core import InputError, read_table
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.files.predict_script import predict_script
from ensdiv_core.present.predicted_rows import predicted_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.estimator_file import dump_estimator
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import run_script, saved_model, trained_on

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def saved_team(table, keys, vote="hard"):
    task, layout = make_task(table, no_groups=True), table.layout
    classifiers = [
        Classifier(key, {"n_estimators": 5} if "n_estimators" in Classifier(key).values else {})
        for key in keys
    ]
    return saved_model(task, layout, classifiers, vote)


@pytest.fixture(scope="module")
def model(messy_file):
    return saved_team(read_table(messy_file), ["svm", "knn"])


def predictions(model, frame):
    rows = model.read(frame.to_csv(index=False).encode(), Options())
    return pd.concat(predicted_rows(model, rows))


@pytest.mark.parametrize("vote", [pytest.param("hard", marks=pytest.mark.slow), "soft"])
def test_every_stock_classifier_loads_where_ensdiv_cannot_be_imported(
    messy_file, messy_frame, vote, predict_elsewhere
):
    model = saved_team(
        read_table(messy_file), [key for key in CLASSIFIERS if key != "knora-u"], vote
    )
    expected = predictions(model, messy_frame)["prediction"].tolist()
    lines = predict_script(model)
    assert predict_elsewhere(model.to_bytes(), lines, messy_file) == expected
    assert np.mean(expected == messy_frame["grade"]) > 0.85
    assert "xgboost" in model.card.versions


def test_a_model_with_knora_says_that_it_needs_ensdiv(messy_file, messy_frame, tmp_path):
    model = saved_team(read_table(messy_file), ["knora-u", "lda"], "soft")
    assert "install ensdiv as well" in predict_script(model)
    said = run_script(model, messy_file.read_bytes(), tmp_path)["result"]
    loaded = SavedModel.from_bytes(model.to_bytes())
    assert said["prediction"].tolist() == predictions(loaded, messy_frame)["prediction"].tolist()


def test_a_tie_goes_to_the_first_class(model, messy, messy_frame):
    members = [trained_on(messy, key).predict(messy.X) for key in ("svm", "knn")]
    said = predictions(model, messy_frame)
    assert said["prediction"].tolist() == messy.labels[np.min(members, axis=0)].tolist()
    assert set(said["vote_share"]) == {0.5, 1}


def test_new_rows_may_be_reordered_widened_or_hold_new_categories(model, messy_frame):
    loaded = SavedModel.from_bytes(model.to_bytes())
    changed = messy_frame.iloc[:, ::-1].assign(
        extra=1, **{"![](x)": messy_frame["![](x)"].str.upper()}
    )
    assert not loaded.notices
    assert predictions(loaded, changed)["prediction"].equals(
        predictions(model, messy_frame)["prediction"]
    )
    assert len(predictions(loaded, messy_frame[:1].assign(**{"<b>x</b>": "7", "age<30": ""}))) == 1
    with pytest.raises(InputError, match="lacks columns that the model needs: “=1\\+1”"):
        predictions(loaded, messy_frame.drop(columns="=1+1"))


def test_numbers_as_labels_come_back_as_numbers(as_table, messy_frame):
    frame = messy_frame.replace({"grade": {"Mild": 2, "None": 10, "Severe": 1}})
    model = saved_team(as_table(frame), ["xgboost"])
    assert model.estimator.classes_.tolist() == [1, 2, 10]
    assert (predictions(model, frame)["prediction"] == frame["grade"].map(str)).mean() > 0.85


def test_only_files_that_ensdiv_saved_are_loaded(model):
    with pytest.raises(InputError, match="not a model that ensdiv saved"):
        SavedModel.from_bytes(b"\x80\x04K\x01.")
    with pytest.raises(InputError, match="types that no ensdiv model has"):
        SavedModel.from_bytes(replace(model, as_loaded={"part": Fraction}).to_bytes())
    newer = io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("ensdiv.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match="newer ensdiv"):
        SavedModel.from_bytes(newer.getvalue())


def test_no_cell_of_a_download_is_a_formula():
    frame = pd.DataFrame({"=1+1": ["@cmd", "-2.5", "+x", "+"]})
    assert to_csv(frame).decode("utf-8-sig").split() == ["'=1+1", "'@cmd", "-2.5", "'+x", "+"]
    formulas = ["-1+2", "+1-555-0100", "-2*cmd", " =A1", "-1e3(x)", "+SUM(1)"]
    assert to_csv(pd.DataFrame({"x": formulas})).count(b"'") == len(formulas)


def test_rows_unlike_the_training_rows_get_a_notice(model, messy_frame):
    changed = messy_frame.assign(**{"age<30": 99.5})
    notices = model.read(changed.to_csv(index=False).encode(), Options()).notices
    assert "outside the training range: “age<30”" in notices[-1]


def test_format_1_learns_the_categories_that_its_card_left_out(as_table):
    towns = pd.DataFrame({"town": [f"town {n}" for n in range(40)] * 3, "y": ["a", "b"] * 60})
    model = saved_team(as_table(towns), ["tree"])
    card = {"label": "y", "numbers": {}, "categories": {"town": towns["town"][:30].tolist()}}
    card |= {"versions": model.card.versions, "has_header": True, "decimal": "."}
    file = io.BytesIO(dump_estimator(model.estimator))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("ensdiv.json", json.dumps(card | {"keep_case": False, "format": 1}))
    loaded = SavedModel.from_bytes(file.getvalue())
    [notice] = loaded.read(b"town\ntown 39\nRome\n", Options()).notices
    assert "1 of 2, such as “Rome”" in notice


def test_in_python_a_notice_on_the_model_is_a_warning(model):
    card = replace(model.card, versions=model.card.versions | {"scikit-learn": "1.2.0"})
    with pytest.warns(UserWarning, match=r"1\.2\.0"):
        ensdiv_core.load_model(io.BytesIO(replace(model, card=card).to_bytes()))
