from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from skrebate import ReliefF

from ensdiv_core.compare import methods
from ensdiv_core.compare.design import PROTOCOLS, ComparisonDesign, Unit
from ensdiv_core.compare.keys import DEFAULT_METHODS, METHODS, TEAMS
from ensdiv_core.compare.rankings import information_gain, relieff
from ensdiv_core.compare.results import ComparedTable, Comparison
from ensdiv_core.compare.study import published, study_set
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.measures.significance import corrected_t_test
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.comparison.report import comparison_report
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows import comparison as workflow

QUICK = Settings(n_members=3, n_iterations=3, n_ants=5, max_subset_size=6)


def compared(tasks, design):
    tables = {name: ComparedTable.of(t, design) for name, t in zip("AB", tasks, strict=False)}
    units = dict(enumerate(design.units([table.resampling for table in tables.values()])))
    outcomes = {units[n]: found for n, found in workflow.locally(tasks, design, units, 2)}
    return Comparison(design, tables, outcomes)


def test_relieff_agrees_with_skrebates(sonar):
    matrix = Encoded(Dataset.of(sonar)).matrix
    theirs = ReliefF(n_neighbors=10).fit(matrix, sonar.y).feature_importances_
    assert relieff(matrix, sonar.y) == pytest.approx(theirs, abs=1e-6)


def test_information_gain_is_mutual_information():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=300)
    matrix = np.column_stack(
        [
            rng.integers(4, size=300),
            y + rng.integers(2, size=300),
            (y == 0) & (rng.random(300) < 0.1),
        ]
    )
    assert information_gain(matrix / 3, y) == pytest.approx(
        [mutual_info_score(y, x) for x in matrix.T]
    )


def test_a_common_flag_and_a_category_get_their_whole_information_gain():
    y = (np.arange(100) < 8).astype(int)
    assert information_gain(1.0 - y[:, None], y) == pytest.approx([stats.entropy([8, 92])])
    levels = np.arange(200) % 10
    gain = information_gain(np.eye(10)[levels], levels % 2, np.zeros(10, int))
    assert gain == pytest.approx([np.log(2)])


def test_relieff_counts_a_mismatch_of_categories_as_one():
    y = np.arange(60) % 3
    assert relieff(np.eye(3)[y], y, np.zeros(3, int)) == pytest.approx([1])


@pytest.mark.parametrize("method", ["random-forest", "tuned-svm", "ig", "fsbaco"])
def test_for_a_rare_class_every_method_moves_its_cut_off(method):
    rng = np.random.default_rng(0)
    y = (np.arange(600) < 45).astype(int)
    X = pd.DataFrame(rng.normal(size=(600, 3)) + 0.8 * y[:, None]).add_prefix("x")

    def recall(aim):
        design = ComparisonDesign((method,), replace(QUICK, aim=aim), n_folds=2)
        return compared([Task(X, y, "y", ("a", "b"), 1)], design).summary["recall"].item()

    assert recall("balanced_accuracy") > recall("accuracy") + 0.2


def test_the_corrected_test_widens_the_plain_one():
    gaps = np.random.default_rng(0).normal(0.02, 0.03, 20)
    plain = stats.ttest_1samp(gaps, 0)
    assert corrected_t_test(gaps, 0, 10**6).p == pytest.approx(plain.pvalue)
    expected = 2 * stats.t(19).sf(plain.statistic / np.sqrt(1 + 20 / 4))
    assert corrected_t_test(gaps, 1 / 4, 10**6).p == pytest.approx(expected)


def test_on_noise_only_the_optimistic_protocol_beats_chance():
    rng = np.random.default_rng(0)
    noise = Task(
        pd.DataFrame(rng.normal(size=(100, 40))).add_prefix("x"),
        np.arange(100) % 2,
        "y",
        ("a", "b"),
        1,
    )
    found = compared([noise], ComparisonDesign(("pareto", "fsbaco"), QUICK, PROTOCOLS))
    accuracy = found.summary.groupby("protocol")["accuracy"]
    assert accuracy.max()["held-out"] < 0.62
    assert accuracy.min()["optimistic"] > 0.7
    assert "Optimistic figures" in wording.notices(found)[0]


def test_the_folds_are_scikit_learns_for_every_method(wine):
    design = ComparisonDesign(("random-forest",), QUICK, repeats=2, n_folds=2, seed=3)
    found = compared([wine], design).by_fold.query("repeat == 1")["accuracy"]
    folds = StratifiedKFold(2, shuffle=True, random_state=4)
    assert (
        found.tolist()
        == cross_val_score(
            RandomForestClassifier(random_state=4), wine.X, wine.y, cv=folds
        ).tolist()
    )


@pytest.mark.slow
def test_every_method_runs_and_one_failure_loses_no_other(messy, wine, monkeypatch):
    monkeypatch.setitem(workflow._METHODS, "adaboost", lambda trial: 1 / 0)
    keys = tuple(key for key in METHODS if key not in TEAMS)
    found = compared([messy, wine], ComparisonDesign(keys, QUICK, n_folds=2))
    assert len(found.summary) == 2 * (len(keys) - 1)
    assert found.summary["accuracy"].min() > 0.6
    assert "AdaBoost failed on A: division by zero" in wording.notices(found)
    assert found.ranking("accuracy").mean_ranks.sum() == sum(range(len(keys)))
    assert b"Mean rank" in comparison_report(ComparisonView(found, "accuracy"), "").to_html()


def test_the_sensitivity_figure_goes_on_past_the_compared_team(wine):
    settings = Settings(n_members=3, n_iterations=1, n_ants=2, max_subset_size=3)
    outcome = workflow.carry_out(
        wine,
        ComparisonDesign(("weighted",), settings, sensitivity=True),
        Unit(0, "weighted", "held-out", 0, 0),
    )
    assert len(outcome.by_member_count) == 21
    assert outcome.scores == outcome.by_member_count[1]


def test_the_studys_seventy_results_are_quoted():
    assert len(published()) == 70
    assert published().loc[("sonar", "pareto"), "accuracy"] == pytest.approx(0.9857)


def test_an_unfinished_comparison_is_judged_on_the_folds_that_all_have(wine):
    def stopped_after(accuracies):
        outcomes = {
            Unit(0, method, "held-out", 0, fold): methods.FitResult({"accuracy": accuracy})
            for method, by_fold in accuracies.items()
            for fold, accuracy in enumerate(by_fold)
        }
        design = ComparisonDesign(("ig", "tuned-svm"), QUICK)
        return Comparison(design, {"A": ComparedTable.of(wine, design)}, outcomes)

    found = stopped_after({"ig": [0.95, 0.85, 0.2], "tuned-svm": [0.8, 0.8]})
    assert wording.headline(found, "accuracy").startswith(
        "Information gain has the highest held-out accuracy on A: 90.0%"
    )
    assert "finished: 2 of 5" in wording.design(found)
    for too_few in ({"ig": [0.95]}, {"ig": [0.95, 0.9], "tuned-svm": [0.8]}):
        assert wording.headline(stopped_after(too_few), "accuracy").startswith("Too few folds")


@pytest.mark.parametrize("periods", [2, 5])
def test_few_periods_are_compared_once_however_many_rounds(wine, periods):
    task = replace(wine, times=np.arange(178) % periods)
    found = compared([task], ComparisonDesign(("pareto", "ig", "tuned-svm"), QUICK, repeats=3))
    assert found.summary["folds"].tolist() == [periods - 1] * 3
    assert wording.notices(found) == [
        "On A, the groups or times gave only 1 split into folds, not 3. "
        "Repeating the same split would add no evidence."
    ]


def test_the_best_of_many_equal_methods_is_seldom_called_ahead(wine):
    rng, design = np.random.default_rng(0), ComparisonDesign(DEFAULT_METHODS, QUICK, repeats=4)
    tables, folds = {"A": ComparedTable.of(wine, design)}, [design.folds(wine, r) for r in range(4)]
    units, claims = design.units([tables["A"].resampling]), 0
    for _ in range(40):
        right = {method: rng.random(178) < 0.8 for method in DEFAULT_METHODS}
        outcomes = {
            u: methods.FitResult(
                {"accuracy": right[u.variant][folds[u.repeat][u.fold].test].mean()}
            )
            for u in units
        }
        claims += "clearly ahead" in wording.headline(
            Comparison(design, tables, outcomes), "accuracy"
        )
    assert claims <= 2


def test_the_report_leads_with_the_chosen_score_and_names_its_settings(sonar):
    found = compared([sonar], ComparisonDesign(("ig", "tuned-svm"), QUICK, PROTOCOLS, n_folds=2))
    report = comparison_report(ComparisonView(found, "f1"), "")
    best = found.summary.query("protocol == 'held-out'")["f1"].max()
    assert f"highest held-out F1 on A: {best:.1%}" in report.lead
    assert report.settings["Methods"] == "Information gain, Tuned SVM"
    assert report.settings["Members"] == "3"
    verdicts = ComparisonView(found, "f1").differences("A").cells.set_index("Protocol")["Verdict"]
    assert verdicts["optimistic"] == "none: not held out"


def test_published_figures_go_by_a_tables_values_and_not_by_its_name(sonar, ensdiv, tmp_path):
    renamed = replace(sonar, X=sonar.X.iloc[:, ::-1].add_prefix("band "), y=1 - sonar.y)
    assert study_set(renamed.take(np.arange(208)[::-1])) == "sonar"
    assert study_set(replace(sonar, y=sonar.y[::-1])) is None
    sonar.X.assign(label=sonar.y[::-1]).to_csv(tmp_path / "sonar.csv", index=False)
    words = "--methods", "ig", "--folds", 2, "--report", tmp_path / "report.html"
    assert ensdiv("compare", tmp_path / "sonar.csv", *words)[0] == 0
    assert "Published" not in (tmp_path / "report.html").read_text().rpartition("</head>")[2]
