"""The Python interface, as a script uses it."""

import io
import pickle
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import ensdiv_core
from ensdiv_core import (
    InputError,
    MCSBFSClassifier,
    TeamClassifier,
    choose_team,
    load_model,
    measure_diversity,
    plots,
)
from tests.team.own_models import blended

ROOT = Path(ensdiv_core.__file__).parents[1]
OWN = {"bayes": GaussianNB(), "tree": DecisionTreeClassifier(random_state=0)}


@pytest.fixture(scope="module")
def simulated():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=900)
    probabilities = softmax(1.5 * np.eye(3)[codes] + rng.normal(size=(3, 900, 3)), axis=2)
    return np.array(["a", "b", "c"])[codes], dict(zip(["x", "<b>y", 3], probabilities, strict=True))


@parametrize_with_checks(
    [TeamClassifier(["tree", "naive-bayes"], random_state=0), TeamClassifier(OWN, vote="stacked")]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_weighted_team_is_the_weighted_mean_of_its_members(simulated):
    y, models = simulated
    team = choose_team(y, models)
    assert (team.verdict.outcome, team.weights.sum()) == ("better", pytest.approx(1))
    expected = blended(team.weights, team.inverse_temperatures, models)
    np.testing.assert_allclose(team.combine(models), expected)
    frames = {
        n: pd.DataFrame(p, range(5, 905), list("abc")).iloc[:, ::-1] for n, p in models.items()
    }
    pd.testing.assert_frame_equal(
        team.combine(frames), pd.DataFrame(expected, range(5, 905), list("abc"))
    )


def test_labels_probabilities_and_tables_measure_the_same(simulated):
    y, models = simulated
    labels = pd.DataFrame(
        {name: np.array(list("abc"))[p.argmax(axis=1)] for name, p in models.items()}
    )
    expected = measure_diversity(y, labels).matrix("q")
    pd.testing.assert_frame_equal(measure_diversity(y, models).matrix("q"), expected)
    assert choose_team(y, labels, vote="hard").combine(labels).shape == (900, 3)


def test_one_probability_is_that_of_the_second_class():
    y, given = ["no", "yes"] * 10, pd.DataFrame({"a": [0.2, 0.7] * 10, "b": [0.4, 0.9] * 10})
    team = choose_team(y, given, vote="soft", rule="everyone")
    expected = blended(team.weights, team.inverse_temperatures, given)
    assert team.combine(given)["yes"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    "headings", [["p_c", "p_a", "p_b"], ["probC", "probA", "probB"], [2, 0, 1], ["p2", "p0", "p1"]]
)
def test_headings_say_which_class_a_column_is_of(simulated, headings):
    y, models = simulated
    frames = {name: pd.DataFrame(p[:, [2, 0, 1]], columns=headings) for name, p in models.items()}
    expected = choose_team(y, models).combine(models)
    pd.testing.assert_frame_equal(choose_team(y, frames).combine(frames), expected)


@pytest.mark.parametrize("classes", [[0, 1], [1, 2], ["no", "yes"]])
def test_probabilities_that_are_all_sure_stay_probabilities(classes):
    given = {"lr": [0.2, 0.7] * 10, "nb": [0.4, 0.9] * 10, "dt": [0.0, 1.0] * 10}
    team = choose_team(classes * 10, given, vote="soft", aim="log_loss", rule="everyone")
    new = {"lr": [0.6], "nb": [0.6], "dt": [1.0]}
    expected = blended(team.weights, team.inverse_temperatures, new)
    assert team.combine(new)[classes[1]].tolist() == pytest.approx(expected)


def test_labels_that_are_floats_stay_labels():
    y, given = [1.0, 2.0, 1.0] * 8, pd.DataFrame({"a": [1.0, 2.0, 2.0] * 8, "b": 1.0})
    assert measure_diversity(y, given).accuracy.tolist() == pytest.approx([2 / 3, 2 / 3])
    team = choose_team(y, given, vote="hard", rule="everyone")
    assert team.combine({"a": [1.0], "b": [1.0]})[1.0].tolist() == [1]


def test_probabilities_of_the_other_class_are_refused():
    with pytest.raises(InputError, match=r"“b” does far worse than chance.*probably that of “no”"):
        choose_team(["no", "yes"] * 10, {"a": [0.2, 0.7] * 10, "b": [0.8, 0.1] * 10})


def test_results_show_themselves_and_names_stay_text(simulated):
    team = choose_team(*simulated)
    for result in (team, team.diversity):
        assert "&lt;b&gt;y" in result._repr_html_()
        assert "<b>y" not in result._repr_html_()
    assert repr(team.verdict).startswith("Use this team. The team is better")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda p: p[1:], "900 labels and 899 rows"),
        (lambda p: p[:, :2], "2 columns of probabilities, but y_true has 3"),
        (lambda p: p - 0.5, "holds no probabilities in row 0"),
        (lambda p: p[:, 0], "one number for each row"),
        (lambda p: p.argmax(axis=1), "not among the classes"),
        (lambda p: np.where(p > 0.9, np.nan, p), "no prediction for some rows"),
        (lambda p: GaussianNB(), "is a model, not its predictions"),
        (lambda p: pd.DataFrame(p, columns=["c", "a", "other"]), "do not name the classes"),
        (lambda p: None, "has the shape"),
    ],
)
def test_wrong_predictions_are_explained(simulated, change, cause):
    y, models = simulated
    with pytest.raises(InputError, match=cause):
        choose_team(y, models | {"x": change(models["x"])})


def test_other_mistakes_are_explained(simulated):
    y, models = simulated
    team, X = choose_team(y, models), models["x"]
    for mistake, cause in [
        (lambda: choose_team(y, {"x": X}), "at least two models"),
        (lambda: choose_team(y, models, vote="mean"), "vote must be one of"),
        (lambda: choose_team(y, models, groups=[1]), "one value for each"),
        (lambda: team.combine({"x": X}), "no predictions for “<b>y”"),
        (lambda: team.combine(models | {"x": y}), "now gives labels"),
        (lambda: TeamClassifier(["tree", "magic"]).fit(X, y), "“magic” is not a classifier"),
        (lambda: TeamClassifier(OWN, cv=ShuffleSplit(20)).fit(X, y), "tests some rows twice"),
        (lambda: TeamClassifier(OWN, cv=1).fit(X, y), "cv must be a whole number"),
        (lambda: TeamClassifier(OWN, cv="5").fit(X, y), "cv must be a whole number"),
        (lambda: TeamClassifier(OWN, cv=[([0], [900])]).fit(X, y), "cv cannot split"),
        (lambda: TeamClassifier(OWN, cv=GroupKFold()).fit(X, y), "needs each row's group"),
        (lambda: TeamClassifier(OWN, random_state="x").fit(X, y), "random_state must be"),
        (lambda: TeamClassifier(OWN, random_state=-1).fit(X, y), "random_state must be"),
        (lambda: plots.heatmap(team, ["q"]), "measure must be one of"),
        (lambda: TeamClassifier().fit(pd.DataFrame({"a": X[:, 0] * np.inf}), y), "“a” holds inf"),
        (lambda: TeamClassifier(OWN).fit(X, y[1:]), "inconsistent numbers"),
        (lambda: TeamClassifier(OWN, cv=[(range(900), range(900))]).fit(X, y), "also trains on"),
        (lambda: plots.heatmap(models), "takes the result of measure_diversity"),
        (lambda: plots.archive(MCSBFSClassifier()), "not fitted"),
        (lambda: load_model(3), "path or a binary file"),
    ]:
        with pytest.raises(InputError, match=cause):
            mistake()


def test_the_estimator_is_choose_team_on_scikit_learns_own_folds(wine):
    folds, X, y = StratifiedKFold(4), wine.X, wine.labels[wine.y]
    model = TeamClassifier(OWN, vote="stacked", rule="everyone", cv=folds, n_jobs=2).fit(X, y)
    given = {
        n: cross_val_predict(m, X, y, cv=folds, method="predict_proba") for n, m in OWN.items()
    }
    team = choose_team(y, given, vote="stacked", rule="everyone")
    expected = team.combine({name: m.fit(X, y).predict_proba(X) for name, m in OWN.items()})
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(model)).predict_proba(X), expected, atol=1e-6
    )


def test_own_pipelines_get_the_rows_as_given_and_one_failure_leaves_the_rest():
    texts, y = ["good fine day", "bad awful day", "fine good", "awful bad"] * 8, ["up", "down"] * 16
    candidates = {
        "bayes": make_pipeline(CountVectorizer(), MultinomialNB()),
        "ridge": make_pipeline(
            CountVectorizer(), RidgeClassifier(class_weight={"up": 2, "down": 1})
        ),
        "broken": LogisticRegression(),
    }
    with pytest.warns(UserWarning, match="broken is left out"):
        model = TeamClassifier(candidates, rule="everyone").fit(texts, y)
    assert (model.weights_ > 0).tolist() == [True, True, False]
    assert model.predict(["awful", "fine"]).tolist() == ["down", "up"]


def test_groups_stay_together():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    X, y = rng.normal(size=(40, 6))[patient] + rng.normal(0, 0.01, (200, 6)), patient % 2
    model = TeamClassifier({"near": KNeighborsClassifier(1), "tree": "tree"}, random_state=0)
    assert model.fit(X, y).diversity_.accuracy.min() > 0.9
    assert model.fit(X, y, groups=patient).diversity_.accuracy.max() < 0.7


def test_a_search_among_the_candidates_gets_the_groups(simulated):
    y, models = simulated
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [9]}, cv=GroupKFold(2))
    candidates = {"search": search, "piped": make_pipeline("passthrough", search)} | OWN
    model = TeamClassifier(candidates, rule="everyone", cv=2)
    assert (model.fit(models["x"], y, groups=np.arange(900) // 30).weights_ > 0).all()


def test_a_loaded_model_gives_the_table_that_the_command_writes(
    ensdiv, messy_file, messy_frame, tmp_path
):
    path = tmp_path / "team.skops"
    ensdiv("team", messy_file, "--classifiers", "tree,lda", "--vote", "weighted", "--save", path)
    written, model = ensdiv("predict", path, messy_file)[1], load_model(path)
    with pytest.warns(UserWarning, match="Missing"):
        from_file, from_frame = model.predict(messy_file), model.predict(messy_frame[::-1])
    expected = pd.read_csv(io.StringIO(written), dtype=str, keep_default_na=False)
    assert from_file["prediction"].tolist() == expected["prediction"].tolist()
    assert from_file["age<30"].fillna("").tolist() == expected["age<30"].tolist()
    assert from_frame["vote_share"].sort_index().tolist() == from_file["vote_share"].tolist()
    mixed = pd.Categorical(([1, "a", None] * len(messy_frame))[: len(messy_frame)])
    with pytest.warns(UserWarning, match="Missing"):
        with_unused = model.predict(messy_frame.assign(unused=mixed))
    assert with_unused["prediction"].tolist() == expected["prediction"].tolist()
    with pytest.raises(InputError, match="header_row must be a whole number"):
        model.predict(messy_file, header_row="x")


@pytest.mark.parametrize("preset", ["recommended", "published"])
def test_a_searchs_plots_end_in_its_own_score(sonar, preset):
    X, y, held_out = sonar.X, sonar.labels[sonar.y], slice(None, None, 2)
    search = MCSBFSClassifier(preset=preset, n_members=3, n_iterations=1, n_ants=2, random_state=0)
    search.fit(X[1::2], y[1::2])
    [accuracy] = plots.member_count(search, X[held_out], y[held_out]).select_traces(
        {"name": "Accuracy"}
    )
    assert accuracy.y[-1] == pytest.approx(search.score(X[held_out], y[held_out]))
    assert "optimistic" in plots.member_count(search).layout.yaxis.title.text
    [chosen] = plots.archive(search, 2).select_traces({"name": "Chosen"})
    assert int(chosen.text[0]) == len(search.subsets_[1])
    with pytest.raises(InputError, match="member must be a whole number"):
        plots.archive(search, 2.0)


@pytest.mark.slow
def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "examples" / "your_own_models.ipynb", as_version=4)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "assert test_probabilities.shape == (len(X_test), 10)\n"
            "assert team.verdict.advice == 'team'\n"
            "assert (test_probabilities.idxmax(axis=1) == y_test).mean() > 0.95"
        )
    )
    NotebookClient(notebook, timeout=None, resources={"metadata": {"path": ROOT}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any("Use this team." in data.get("text/html", "") for data in shown)
