import json
import warnings
from fractions import Fraction

import numpy as np
import pytest
import xgboost

from ensdiv_core import InputError
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from ensdiv_core.team_model.fast.prediction import fast_shares
from ensdiv_core.team_model.importer import from_stock
from tests.team_model.saved_models import FOLDER, new_rows, stock_shares

pytestmark = pytest.mark.filterwarnings("error")


def saved(version, name):
    path = FOLDER / f"scikit-learn-{version}" / name
    return path.with_suffix(".skops").read_bytes(), json.loads(
        path.with_suffix(".json").read_text()
    )


@pytest.mark.parametrize(
    "name", ["catalogue", "recommended", "published", "strong", "boosted", "stack"]
)
@pytest.mark.parametrize(
    "version", sorted(folder.name.removeprefix("scikit-learn-") for folder in FOLDER.iterdir())
)
def test_a_model_of_any_version_predicts_as_it_did_with_no_warning(version, name):
    data, recorded = saved(version, name)
    team = load_estimator(data, recorded["versions"])
    assert team.predict(new_rows()).tolist() == recorded["labels"]
    np.testing.assert_allclose(stock_shares(team, new_rows()), recorded["shares"], atol=1e-6)
    imported = from_stock(team)
    assert team.classes_[imported.predict(new_rows())].tolist() == recorded["labels"]
    np.testing.assert_allclose(imported.shares(new_rows()), recorded["shares"], atol=1e-6)
    np.testing.assert_allclose(fast_shares(imported, new_rows()), recorded["shares"], atol=1e-5)
    # A parameter that only the installed version has would be missed here.
    for member in team.estimators_:
        model = getattr(member, "estimator", member)
        assert model.get_params()
        inner = model.estimators_[0] if hasattr(model, "estimators_") else model
        pipeline = getattr(inner, "estimator", inner)
        assert "columntransformer__remainder" in pipeline.get_params()


def test_loading_leaves_the_warning_filters_of_other_threads_alone(monkeypatch):
    data, recorded = saved("1.8.0", "published")
    monkeypatch.delattr(warnings, "catch_warnings")
    team = load_estimator(data, recorded["versions"])
    monkeypatch.undo()
    assert len(team.estimators_) == 3


def test_an_xgboost_that_would_misread_the_model_refuses_it(monkeypatch):
    data, recorded = saved("1.10.0", "catalogue")
    monkeypatch.setattr(xgboost, "__version__", "3.0.5")
    with pytest.raises(InputError, match=r"XGBoost 3\.0\.5 misreads.*xgboost 3\.4\.1"):
        load_estimator(data, recorded["versions"])


def test_a_file_of_another_version_is_still_checked_for_strange_types():
    with pytest.raises(InputError, match="types that no ensdiv model has"):
        load_estimator(dump_estimator({"part": Fraction}), {"scikit-learn": "1.0.0"})


def test_a_damaged_file_names_the_versions_that_saved_it():
    data, recorded = saved("1.8.0", "published")
    with pytest.raises(InputError, match=r"cannot be loaded.*scikit-learn 1\.8\.0"):
        load_estimator(data[: len(data) // 2], recorded["versions"])
