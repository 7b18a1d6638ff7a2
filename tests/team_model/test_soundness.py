"""A model's file with an array that compiled code would follow out of bounds is refused."""

import io
import json
import struct
import zipfile

import numpy as np
import pytest
import sklearn
from lightgbm import LGBMClassifier
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from ensdiv_core import InputError
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from ensdiv_core.team_model.library_versions import nodes_in
from ensdiv_core.team_model.soundness import ubjson

VERSIONS = {"scikit-learn": sklearn.__version__}
X = np.random.default_rng(0).normal(size=(90, 3))
Y = np.digitize(X.sum(axis=1), [-0.7, 0.7])
FAR = 10**8


def saved(estimator):
    """Deep inside a model, as a member of a team is. The file is sound, and loads."""
    data = dump_estimator(make_pipeline(FrozenEstimator(estimator.fit(X, Y))))
    assert (load_estimator(data, VERSIONS).predict(X) == estimator.predict(X)).all()
    return data


def damaged(data, kind, path, change):
    """The file, with a change to the value at `path` in its last object of this kind."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    schema = json.loads(files["schema.json"])
    *_, node = (node for node in nodes_in(schema) if node["__class__"] == kind)
    if path[0] == "arguments":
        node, path = node["__reduce__"]["args"]["content"][path[1]], []
    for key in path:
        node = node["content"]["content"][key]
    if "file" not in node:
        node |= {"content": json.dumps(change(json.loads(node["content"]))), "__id__": 1}
    elif node["file"].endswith(".npy"):
        np.save(changed := io.BytesIO(), change(np.load(io.BytesIO(files[node["file"]]))))
        files[node["file"]] = changed.getvalue()
    else:
        files[node["file"]] = change(files[node["file"]])
    files["schema.json"] = json.dumps(schema)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def first_is(value, field=None):
    def change(array):
        (array[field] if field else array)[0] = value
        return array

    return change


def cut_short(array):
    return np.ascontiguousarray(array[..., :-1])


def assert_refused(data, versions=VERSIONS):
    with pytest.raises(InputError, match="arrays do not fit together"):
        load_estimator(data, versions)


@pytest.mark.parametrize(
    ("kind", "path", "change"),
    [
        ("Tree", ["nodes"], first_is(FAR, "left_child")),
        ("Tree", ["nodes"], first_is(-5, "right_child")),
        ("Tree", ["nodes"], first_is(0, "left_child")),
        ("Tree", ["nodes"], first_is(3, "feature")),
        ("Tree", ["nodes"], first_is(-2, "feature")),
        ("Tree", ["node_count"], lambda count: 1),
        ("Tree", ["arguments", 0], lambda n_features: 50),
        ("Tree", ["arguments", 2], lambda n_outputs: FAR),
        ("DecisionTreeClassifier", ["n_features_in_"], lambda n_features: 1),
    ],
)
def test_a_tree(kind, path, change):
    assert_refused(damaged(saved(DecisionTreeClassifier(max_depth=3)), kind, path, change))


@pytest.mark.parametrize("kind", [RandomForestClassifier, AdaBoostClassifier, BaggingClassifier])
def test_one_tree_among_several_also_from_another_version(kind):
    data = damaged(saved(kind(n_estimators=3)), "Tree", ["nodes"], first_is(FAR, "right_child"))
    assert_refused(data, {"scikit-learn": "1.8.0"})


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *((name, cut_short) for name in ("support_", "support_vectors_", "classes_")),
        *((name, cut_short) for name in ("_dual_coef_", "dual_coef_", "_intercept_", "intercept_")),
        ("support_", first_is(FAR)),
        ("_n_support", lambda counts: counts + np.array([FAR, -FAR, 0], counts.dtype)),
        ("_probA", lambda empty: np.ones(1)),
        ("kernel", lambda name: "precomputed"),
    ],
)
def test_an_svm(name, change):
    assert_refused(damaged(saved(SVC()), "SVC", [name], change))


@pytest.mark.parametrize(
    ("kind", "key", "change"),
    [
        ("KNeighborsClassifier", "_y", first_is(FAR)),
        ("KNeighborsClassifier", "_y", cut_short),
        ("KNeighborsClassifier", "_fit_X", cut_short),
        ("KNeighborsClassifier", "n_neighbors", lambda count: 91),
        ("KDTree", 1, first_is(FAR)),
        ("KDTree", 2, lambda nodes: first_is(FAR, "idx_end")(nodes[::-1])[::-1].copy()),
        ("KDTree", 2, lambda nodes: first_is(0, "is_leaf")(nodes[::-1])[::-1].copy()),
        ("KDTree", 3, cut_short),
    ],
)
def test_nearest_neighbours(kind, key, change):
    assert_refused(damaged(saved(KNeighborsClassifier()), kind, [key], change))


def in_booster(key, value, code=">i"):
    """Overwrite the first number of the first array of this name."""

    def change(data):
        start = data.index(b"#L", data.index(key.encode() + b"[")) + 10
        start += code == ">b"  # In an array of mixed types, each number follows its marker.
        number = struct.pack(code, value)
        return data[:start] + number + data[start + len(number) :]

    return change


def setting_in_booster(key, old, new):
    prefix = key.encode() + b"SL" + struct.pack(">q", 1)
    return lambda data: data.replace(prefix + old, prefix + new)


@pytest.mark.parametrize(
    "change",
    [
        in_booster("left_children", FAR),
        in_booster("left_children", 0),
        in_booster("right_children", -7),
        in_booster("parents", 1),
        in_booster("split_indices", 3),
        in_booster("split_type", 1, ">B"),
        in_booster("tree_info", 100, ">b"),
        in_booster("iteration_indptr", -100, ">b"),
        setting_in_booster("num_nodes", b"3", b"9"),
        setting_in_booster("num_class", b"3", b"2"),
        setting_in_booster("num_trees", b"6", b"9"),
        lambda data: data[:-50],
    ],
)
def test_a_booster(change):
    data = saved(XGBClassifier(n_estimators=2, max_depth=1, n_jobs=1))
    assert_refused(damaged(data, "Booster", ["handle"], change))


@pytest.mark.parametrize(
    "change",
    [
        in_booster("categories", -1),
        in_booster("categories_nodes", FAR),
        in_booster("categories_segments", FAR, ">q"),
        in_booster("categories_sizes", FAR, ">q"),
    ],
)
def test_a_booster_that_splits_on_categories(change):
    booster = XGBClassifier(n_estimators=1, enable_categorical=True, feature_types=["c"], n_jobs=1)
    data = dump_estimator(booster.fit(Y[:, None], Y == 1))
    assert load_estimator(data, VERSIONS).get_booster().num_boosted_rounds() == 1
    assert_refused(damaged(data, "Booster", ["handle"], change))


def test_boosters_of_two_classes_and_with_early_stopping_or_no_split_are_sound():
    stopped = XGBClassifier(n_estimators=30, early_stopping_rounds=2, gamma=3, n_jobs=1)
    stopped.fit(X[:60], Y[:60] > 0, eval_set=[(X[60:], Y[60:] == 0)], verbose=False)
    assert load_estimator(dump_estimator(stopped), VERSIONS).best_iteration < 29
    saved(XGBClassifier(n_estimators=2, min_child_weight=1000, n_jobs=1))


def test_a_booster_is_read_as_xgboost_itself_writes_it_in_json():
    booster = XGBClassifier(n_estimators=2, n_jobs=1).fit(X, Y).get_booster()
    ours, theirs = (
        document["learner"]["gradient_booster"]["model"]["trees"][-1]
        for document in (
            ubjson.loads(booster.save_raw("ubj")),
            json.loads(booster.save_raw("json")),
        )
    )
    assert ours.pop("tree_param") == theirs.pop("tree_param")
    for name, values in theirs.items():
        np.testing.assert_allclose(ours[name], values, rtol=1e-6)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("split_feature=", f"split_feature={FAR} "),
        ("left_child=1", "left_child=0"),
        ("right_child=", "right_child=99"),
        ("num_tree_per_iteration=3", "num_tree_per_iteration=9"),
        ("decision_type=2", "decision_type=1"),
    ],
)
def test_a_lightgbm_tree_that_leads_astray_is_refused(old, new):
    data = saved(LGBMClassifier(n_estimators=2, min_child_samples=3, verbose=-1))
    spoilt = damaged(data, "Booster", ["_handle"], lambda text: text.replace(old, new))
    with pytest.raises(InputError, match="arrays do not fit"):
        load_estimator(spoilt, VERSIONS)


def test_a_booster_with_more_trees_than_classes_is_refused():
    booster = GradientBoostingClassifier(n_estimators=2)
    saved(booster)
    booster.estimators_ = np.tile(booster.estimators_, 2)
    with pytest.raises(InputError, match="arrays do not fit"):
        load_estimator(dump_estimator(booster), VERSIONS)


def test_an_estimator_that_has_no_check_is_refused():
    booster = HistGradientBoostingClassifier(max_iter=1)
    with pytest.raises(InputError, match="types that no ensdiv model has"):
        load_estimator(dump_estimator(booster.fit(X, Y)), VERSIONS)
