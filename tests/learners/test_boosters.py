"""The boosters of other libraries, against those libraries used by hand."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier

from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS, STRONG_SET
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import out_of_fold, saved_model, trained_on

SMALL = [Classifier(key, {"n_estimators": 10}) for key in ("gbdt", "lightgbm", "catboost")]


@pytest.fixture(scope="module")
def shops(as_table):
    """Only the shop, one of twelve, says anything about the label."""
    rng = np.random.default_rng(0)
    shop = rng.integers(12, size=900)
    frame = pd.DataFrame({'x: "[1], {2}"': rng.normal(size=900).round(2)})
    frame["shop"] = np.array(list("abcdefghijkl"))[shop]
    return make_task(as_table(frame.assign(y=rng.random(900) < 0.2 + 0.6 * (shop % 2))), "y")


def test_lightgbm_splits_on_categories_as_it_does_on_a_frame_of_them(shops):
    X = shops.X.set_axis(["x", "shop"], axis=1).astype({"shop": "category"})
    theirs = LGBMClassifier(n_estimators=10, verbose=-1, random_state=0).fit(X, shops.y)
    ours = trained_on(shops, SMALL[1])
    np.testing.assert_allclose(ours.probabilities(shops.X), theirs.predict_proba(X))


def test_catboost_gets_categories_by_name(shops):
    X = shops.X.astype({"shop": object})
    settings = {"depth": 6, "learning_rate": 0.1, "border_count": 64, "cat_features": ["shop"]}
    theirs = CatBoostClassifier(10, silent=True, allow_writing_files=False, **settings)
    ours = trained_on(shops, SMALL[2])
    np.testing.assert_allclose(ours.probabilities(shops.X), theirs.fit(X, shops.y).predict_proba(X))


def test_they_train_side_by_side_and_leave_no_file_and_no_word(messy, tmp_path, monkeypatch, capfd):
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    with ThreadPoolExecutor(4) as threads:
        models = list(threads.map(lambda each: trained_on(messy, each), sorted(SMALL * 4, key=str)))
    answers = np.array([model.probabilities(messy.X) for model in models]).reshape(3, 4, -1)
    assert (answers == answers[:, :1]).all()
    assert (list(folder.iterdir()), *capfd.readouterr()) == ([], "", "")


@pytest.mark.parametrize("vote", ["hard", "soft"])
def test_a_saved_team_of_them_predicts_new_categories_and_gaps(messy, vote):
    model = saved_model(messy, Layout(), SMALL, vote)
    loaded = SavedModel.from_bytes(model.to_bytes())
    X = messy.X.astype({"![](x)": object})
    X.iloc[::2, X.columns.get_loc("![](x)")] = "never seen"
    labels = model.team.predict(X)
    assert (labels == messy.y).mean() > 0.7
    assert (loaded.team.predict(X) == labels).all()
    assert (loaded.estimator.predict(X) == messy.labels[labels]).all()
    assert {"catboost", "lightgbm"} <= set(loaded.card.versions)


@pytest.mark.parametrize(
    ("key", "way_on"), [("catboost", "pip install catboost"), ("lightgbm", "libomp")]
)
def test_a_library_that_does_not_load_stops_no_other(wine, monkeypatch, key, way_on):
    monkeypatch.setitem(sys.modules, key, None)
    predictions = out_of_fold(wine, ["tree", "knn", key])
    assert predictions.names == ("Tree", "kNN")
    assert way_on in predictions.failures[0]
    assert key not in (*DEFAULT_CLASSIFIERS, *STRONG_SET)
