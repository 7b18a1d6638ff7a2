import numpy as np
import pytest
from sklearn import config_context, get_config
from sklearn.decomposition import PCA
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from ensdiv_core import MCSBFSClassifier
from tests.learners.global_settings import OTHER_SETTINGS


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("preset", ["recommended", "published"])
@pytest.mark.parametrize("base", [None, make_pipeline(PCA(1), GaussianNB())])
def test_scikit_learns_global_settings_change_nothing(messy, preset, base):
    def fit(n_jobs):
        budget = {"n_members": 1, "n_iterations": 1, "n_ants": 2, "max_subset_size": 2, "cv": 2}
        team = MCSBFSClassifier(preset=preset, estimator=base, random_state=0, **budget)
        return team.set_params(n_jobs=n_jobs).fit(messy.X, messy.y)

    expected = fit(n_jobs=1)
    with config_context(**OTHER_SETTINGS):
        team = fit(n_jobs=2)
        labels, probabilities = team.predict(messy.X), team.predict_proba(messy.X)
        assert get_config()["transform_output"] == "pandas"
    assert np.array_equal(labels, expected.predict(messy.X))
    assert np.array_equal(probabilities, expected.predict_proba(messy.X))
    assert np.array_equal(probabilities, team.predict_proba(messy.X))
