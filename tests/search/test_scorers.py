import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.likelihood import PULL, log_shares, most_likely
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.registry import LEARNERS, SEARCH_LEARNERS
from ensdiv_core.learners.validation import Validation
from ensdiv_core.search.colony.ants import draw
from ensdiv_core.search.scoring.cache import PredictionCache
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.scoring.scorers import fast_scorer, library_scorer

PUBLISHED = SVC(C=100, gamma=3.125)
BY_ID = {id_: LEARNERS[id_] for id_ in SEARCH_LEARNERS if not LEARNERS[id_].fit}


def data_of(task, rule=None):
    folds = (rule or Validation()).folds(task.y, 5, 0)
    return ScoringData(
        Encoded(Dataset.of(task)), np.arange(len(task.y)), task.y, len(task.classes), folds
    )


def subsets_of(task, size, count):
    return draw(np.zeros((count, task.X.shape[1])), size, np.random.default_rng(size))


def both(task, scaling, model, soft, subsets, rule=None):
    data = data_of(task, rule)
    return [make(data, scaling, model, soft)(subsets) for make in (fast_scorer, library_scorer)]


@pytest.mark.parametrize("name", ["sonar", "wine", "messy"])
def test_the_compiled_svm_predicts_as_scikit_learns_does(request, name):
    task, same = request.getfixturevalue(name), []
    for size in range(1, min(21, task.X.shape[1])):
        ours, theirs = both(task, "range", PUBLISHED, False, subsets_of(task, size, 8))
        same.append(ours.argmax(axis=2) == theirs.argmax(axis=2))
    assert np.mean(same) >= 0.999


@pytest.mark.parametrize("name", ["sonar", "wine", "messy"])
@pytest.mark.parametrize("learner", [n for n in BY_ID if n != "small-forest"])
def test_fast_margins_are_scikit_learns(request, name, learner):
    task, learner = request.getfixturevalue(name), BY_ID[learner]
    ours, theirs = both(
        task, learner.scaling, learner.build({}, 0, 4), True, subsets_of(task, 4, 3)
    )
    # A pair of classes that nearly ties can move one whole vote.
    assert np.mean(np.abs(ours - theirs) < 0.01) > 0.995


def test_ridge_on_more_columns_than_rows(sonar):
    few = np.arange(0, 208, 4)
    data = ScoringData(
        Encoded(Dataset.of(sonar)), few, sonar.y[few], 2, Validation().folds(sonar.y[few], 5, 0)
    )
    model, everything = BY_ID["unit-ridge"].build({}, 0, 60), np.arange(60)[None]
    ours, theirs = (s(data, "root", model, True)(everything) for s in (fast_scorer, library_scorer))
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("name", ["sonar", "messy"])
def test_compiled_trees_estimate_the_same_probabilities(request, name):
    task, forest = request.getfixturevalue(name), ExtraTreesClassifier(200, random_state=0)
    ours, theirs = both(task, "range", forest, True, subsets_of(task, 4, 1))
    reseeded = library_scorer(data_of(task), "range", forest.set_params(random_state=1), True)
    by_chance = np.abs(reseeded(subsets_of(task, 4, 1)) - theirs).mean()
    assert np.abs(ours - theirs).mean() < 1.25 * by_chance
    assert ours.sum(axis=2) == pytest.approx(1, abs=1e-4)


def test_folds_by_time_leave_rows_unscored_and_classes_unseen(wine):
    rule = Validation(times=np.arange(len(wine.y)))
    ours, theirs = both(wine, "range", PUBLISHED, False, subsets_of(wine, 5, 4), rule)
    assert ours.shape[1] < len(wine.y)
    assert np.array_equal(ours.argmax(axis=2), theirs.argmax(axis=2))


@pytest.mark.parametrize("scaling", ["range", "standard", "root"])
def test_a_subset_is_scored_on_the_columns_that_its_member_will_see(messy, scaling):
    data, subset = data_of(messy), np.array([0, 2, 4])
    columns = messy.X.iloc[:, subset]
    X = preparation(columns, scaling).fit_transform(columns)
    expected = cross_val_predict(PUBLISHED, X, messy.y, cv=data.folds)[data.layout.tests]
    [votes] = library_scorer(data, scaling, PUBLISHED, False)(subset[None])
    assert np.array_equal(votes.argmax(axis=1), expected)


@pytest.mark.parametrize("make", [fast_scorer, library_scorer])
@pytest.mark.parametrize("learner", BY_ID.values(), ids=BY_ID)
def test_margins_do_not_depend_on_order_or_company(wine, make, learner):
    scorer = make(data_of(wine), learner.scaling, learner.build({}, 0, 3), True)
    subsets = subsets_of(wine, 3, 2)
    assert np.array_equal(scorer(subsets)[1], scorer(subsets[1:])[0])


@pytest.mark.parametrize(
    "model",
    [
        SVC(),
        SVC(gamma=1, kernel="poly"),
        SVC(gamma=1, class_weight="balanced"),
        ExtraTreesClassifier(max_depth=2, random_state=0),
    ],
)
def test_settings_that_a_fast_scorer_lacks_go_to_scikit_learn(wine, model):
    assert fast_scorer(data_of(wine), "range", model, True) is None


@pytest.mark.parametrize("capacity", [0, 10**6])
def test_memory_changes_no_prediction(wine, capacity):
    scorer = fast_scorer(data_of(wine), "range", PUBLISHED, False)
    cache, subsets = PredictionCache(scorer, capacity), subsets_of(wine, 1, 30)
    for batch in (subsets[:20], subsets[10:]):
        assert np.array_equal(cache.predict(batch), scorer(batch).argmax(axis=2))


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.97, 0.03], [0.6, 0.3, 0.1]])
def test_calibration_reaches_the_optimum_that_scipy_finds(shares):
    rng = np.random.default_rng(0)
    truth = rng.choice(len(shares), 400, p=shares)
    decision_values = rng.normal(size=(400, len(shares))) + 2 * np.eye(len(shares))[truth]
    prior = log_shares(truth, len(shares))

    def loss(w):
        fit = log_softmax(w[0] * decision_values / decision_values.std() + w[1] * prior, axis=1)
        return PULL / 2 * (w[0] ** 2 + (w[1] - 1) ** 2) - fit[np.arange(400), truth].sum()

    scale, offsets = most_likely(decision_values, truth)
    assert (
        loss([scale * decision_values.std(), offsets[0] / prior[0]])
        < minimize(loss, [0, 1]).fun + 0.01
    )


def test_margins_that_point_the_wrong_way_get_no_say():
    truth = np.tile([0, 0, 1], 20)
    scale, offsets = most_likely(-np.eye(2)[truth], truth)
    assert scale == 0
    assert np.exp(offsets) == pytest.approx([2 / 3, 1 / 3], abs=1e-3)
