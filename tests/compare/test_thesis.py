"""The further baselines, sweeps, tests over tables, and what goes into a paper."""

import re
import shlex
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ensdiv_core import InputError, TeamClassifier
from ensdiv_core.compare.design import PROTOCOLS, ComparisonDesign, Unit
from ensdiv_core.compare.keys import METHODS
from ensdiv_core.compare.methods import FitResult
from ensdiv_core.compare.results import ComparedTable, Comparison
from ensdiv_core.compare.sweep import Sweep, parameters_in_use, suggested_values
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS
from ensdiv_core.present.comparison.references import REFERENCES
from ensdiv_core.present.comparison.report import comparison_latex, comparison_report
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.present.files.commands import compare_command
from ensdiv_core.search.result import SCORES
from ensdiv_core.search.settings import Settings, settings_for
from ensdiv_core.workflows.comparison import carry_out

QUICK = Settings(n_members=3, n_iterations=2, n_ants=3, max_subset_size=4)


def invented(design, tasks, accuracy):
    """A finished comparison whose scores are `accuracy(unit)`."""
    tables = {name: ComparedTable.of(task, design) for name, task in tasks.items()}
    units = design.units([table.resampling for table in tables.values()])
    outcomes = {unit: FitResult(dict.fromkeys(SCORES, accuracy(unit))) for unit in units}
    return ComparisonView(Comparison(design, tables, outcomes), "accuracy")


@pytest.mark.parametrize(
    ("method", "settings"),
    [("bagging", {}), ("random-subspace", {"max_features": 0.5, "bootstrap": False})],
)
def test_bagging_and_subspaces_are_scikit_learns(wine, method, settings):
    design = ComparisonDesign((method,), QUICK, n_folds=2, seed=3)
    model = BaggingClassifier(n_estimators=100, random_state=3, **settings)
    folds = StratifiedKFold(2, shuffle=True, random_state=3)
    expected = cross_val_score(make_pipeline(StandardScaler(), model), wine.X, wine.y, cv=folds)
    units = [Unit(0, method, "held-out", 0, fold) for fold in range(2)]
    assert [carry_out(wine, design, u).scores["accuracy"] for u in units] == expected.tolist()


@pytest.mark.parametrize(
    ("method", "team"),
    [
        ("team", TeamClassifier(list(DEFAULT_CLASSIFIERS))),
        pytest.param("best-team", TeamClassifier(), marks=pytest.mark.slow),
    ],
)
def test_a_team_is_the_one_that_its_training_part_alone_gives(sonar, method, team):
    design = ComparisonDesign((method,), QUICK, n_folds=2)
    train, test = design.folds(sonar, 0)[0]
    team.set_params(random_state=0).fit(sonar.X.iloc[train], sonar.y[train])
    found = carry_out(sonar, design, Unit(0, method, "held-out", 0, 0))
    assert found.scores["accuracy"] == team.score(sonar.X.iloc[test], sonar.y[test])


def test_a_team_keeps_its_classes_if_the_training_part_lacks_one(wine):
    task = replace(wine, y=np.where(np.arange(178) == 0, 0, wine.y + 1), classes=tuple("abcd"))
    design = ComparisonDesign(("team",), QUICK, n_folds=2)
    fold = next(at for at, fold in enumerate(design.folds(task, 0)) if 0 in fold.test)
    assert carry_out(task, design, Unit(0, "team", "held-out", 0, fold)).scores["accuracy"] > 0.9


@pytest.mark.parametrize(("name", "value"), [("beta", 0), ("n_members", 1), ("n_ants", 1)])
def test_a_sweeps_point_is_the_plain_comparison_with_that_value(sonar, name, value):
    swept = ComparisonDesign(("pareto",), QUICK, sweep=Sweep(name, (value, 9)))
    plain = ComparisonDesign(("pareto",), replace(QUICK, **{name: value}))
    first, second, expected = (
        replace(carry_out(sonar, design, Unit(0, variant, "held-out", 0, 1)), seconds=0)
        for design, variant in [(swept, "pareto:0"), (swept, "pareto:1"), (plain, "pareto")]
    )
    assert first == expected != second


def test_a_swept_budget_opens_as_a_plain_one_does():
    applied = Sweep("max_features", (2, 9)).applied(settings_for("recommended", max_features=5), 2)
    assert applied == settings_for("recommended", max_features=2)


@pytest.mark.parametrize("preset", ["recommended", "published"])
def test_every_parameter_on_offer_can_be_swept_over_its_suggested_values(preset):
    settings, methods = settings_for(preset), ("pareto", "weighted")
    for name in parameters_in_use(settings, methods):
        sweep = Sweep(name, suggested_values(name, settings))
        design = ComparisonDesign(methods, settings, sweep=sweep)
        assert len({design.settings_of(v) for v in design.variants.values()}) >= 4
        assert Sweep.parse(*sweep.flag.split("=")) == sweep


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("gamma=1,2", "no parameter “gamma”"),
        ("alpha=1,1.0", "2 to 12 different values"),
        ("alpha=1,two", "must be numbers"),
        ("alpha=0,5, 1", "with decimal points"),
        ("rho=0.5,2", "rho must be a number from 0.0 to 1.0"),
        ("ants=2,2.5", "whole number"),
        ("alpha=1,nan", "alpha must be"),
        ("members=3,4", "must be odd"),
        ("accuracy_weight=0,1", "has no effect"),
    ],
)
def test_a_sweep_that_cannot_run_says_why(flag, cause):
    with pytest.raises(InputError, match=cause):
        ComparisonDesign(("pareto",), QUICK, sweep=Sweep.parse(*flag.split("=")))


def test_seeds_change_the_search_but_a_fold_counts_once(sonar):
    design = ComparisonDesign(("pareto", "lda"), QUICK, n_seeds=2)
    first, second = (
        carry_out(sonar, design, Unit(0, "pareto", "held-out", 0, 0, n)) for n in (0, 1)
    )
    assert first.by_member_count != second.by_member_count
    view = invented(design, {"A": sonar}, lambda u: 0.7 + u.fold / 100 + u.seed_number / 10)
    [row, _] = view.comparison.summary.itertuples()
    assert (row.folds, row.accuracy) == (5, pytest.approx(0.77))
    assert row.accuracy_sd == pytest.approx(np.std(np.arange(5) / 100, ddof=1))
    assert row.accuracy_seed_sd == pytest.approx(np.std([0, 0.1], ddof=1))


def test_a_sweep_from_its_own_command_to_json_csv_and_latex(
    ensdiv_json, runs_in_this_process, sample_path, tmp_path
):
    sweep = Sweep.parse("subset-size", "3, 1")
    design = ComparisonDesign(("pareto", "lda"), QUICK, n_folds=2, sweep=sweep, n_seeds=2)
    words = shlex.split(compare_command([str(sample_path["wine"])], {}, design))[1:]
    found = ensdiv_json(*words, "--output", tmp_path / "fits.csv")
    rows = [(row["method"], row["max_subset_size"]) for row in found["rows"]]
    assert rows == [("pareto", 1), ("pareto", 3), ("lda", None)]
    assert len(pd.read_csv(tmp_path / "fits.csv")) == 3 * 2 * 2
    assert "max_subset_size took the values 1 and 3." in found["method"]
    assert f"scikit-learn {version('scikit-learn')}" in found["method"]
    ensdiv_json("runs", "show", found["run"], "--latex", tmp_path / "paper.tex")
    best = max(found["rows"], key=lambda row: row["accuracy"])
    assert f"\\boldmath {100 * best['accuracy']:.1f}" in (tmp_path / "paper.tex").read_text()


def test_the_sweep_chart_shows_each_values_mean_and_spread(wine):
    design = ComparisonDesign(("pareto", "lda"), QUICK, sweep=Sweep("rho", (0.1, 0.9)))
    level = {"pareto:0": 0.6, "pareto:1": 0.8, "lda": 0.7}
    view = invented(design, {"A": wine}, lambda u: level[u.variant] + (u.fold - 2) / 100)
    curve, other = view.main_chart("A")[1].figure.data
    assert (curve.y, other.y) == (pytest.approx((0.6, 0.8)), pytest.approx((0.7, 0.7)))
    assert curve.error_y.array == pytest.approx([np.std(np.arange(5) / 100, ddof=1)] * 2)


@pytest.mark.parametrize(
    ("n_tables", "verdict", "warning"),
    [
        (3, "too few to show", "it takes at least 7 tables"),
        (7, "clearly ahead of Bagging and Stacking", "There are only 7 tables"),
        (10, "clearly ahead of Bagging and Stacking", ""),
    ],
)
def test_over_several_tables_a_lead_needs_enough_of_them(wine, n_tables, verdict, warning):
    design = ComparisonDesign(("lda", "bagging", "stacking"), QUICK, n_folds=2)
    tasks = {f"a_{number}%": wine for number in range(n_tables)}
    view = invented(design, tasks, lambda u: 0.9 - design.methods.index(u.variant) / 10)
    assert verdict in view.headline
    assert [warning in sentence for sentence in view.too_few_tables] == [True] * bool(warning)
    assert f"chi-squared is {2 * n_tables:.2f} with 2 degrees" in view.friedman[0]
    assert rb"a\_0\% & \textbf{90.0} & 80.0 & 70.0" in comparison_latex(view)
    assert "Critical-difference diagram" in comparison_report(view, "").parts


def test_the_latex_file_keeps_the_warnings_and_names_what_its_prose_needs(wine):
    design = ComparisonDesign(("knn", "lda"), QUICK, ("held-out", "optimistic"), n_folds=2)
    named = replace(wine, classes=("是", "b", "c"), positive=0)
    found = invented(design, dict.fromkeys("ABC", named), lambda u: len(u.variant) / 4).comparison
    failed = {Unit(2, "knn", "held-out", 0, fold): FitResult(failure="No.") for fold in (0, 1)}
    view = ComparisonView(replace(found, outcomes=found.outcomes | failed), "accuracy")
    source = comparison_latex(view).decode()
    for words in ["2 tables are too few", "kNN failed on C", "left out of every", "Over 2 tables"]:
        assert words in source
    assert "XeLaTeX" in source.partition("\\begin")[0]
    assert "shrinkage = none" in source
    assert "test fold" not in source


def test_the_paragraph_says_what_really_ran_in_a_sweep(wine):
    narrow, sweep = replace(wine, X=wine.X.iloc[:, :4]), Sweep("n_members", (1, 21))
    view = invented(ComparisonDesign(("pareto",), QUICK, sweep=sweep), {"A": narrow}, lambda u: 1)
    assert "(members = 21) has only 13 members" in view.paragraph.text
    design = ComparisonDesign(("pareto",), settings_for("recommended", max_features=3), sweep=sweep)
    text = invented(design, {"A": wine}, lambda u: 1).paragraph.text
    assert ("max_features = 3" in text, "n_growing =" in text) == (True, False)


def test_optimistic_scores_are_ranked_but_not_tested(wine):
    design = ComparisonDesign(("ig", "tuned-svm"), QUICK, ("optimistic",))
    view = invented(design, dict.fromkeys("ABCDEFG", wine), lambda u: len(u.variant) / 4)
    assert not view.friedman
    assert not view.diagram()
    assert "ahead" not in view.headline


def test_the_best_is_bold_within_each_protocol(wine):
    design = ComparisonDesign(("ig", "tuned-svm"), QUICK, PROTOCOLS)
    view = invented(design, {"A": wine}, lambda u: len(u.variant) / 10 + len(u.protocol) / 50)
    means = view.means("A")
    bold = means.cells.iloc[sorted(row for row, column in means.best if column == "Accuracy")]
    assert bold[["Method", "Protocol"]].to_numpy().tolist() == [["Tuned SVM", p] for p in PROTOCOLS]


@pytest.mark.parametrize(
    ("changes", "is_shown"),
    [
        ({}, True),
        ({"settings": settings_for("recommended")}, False),
        ({"sweep": Sweep("alpha", (0, 1))}, False),
        ({"methods": ("bagging",)}, False),
    ],
)
def test_published_figures_show_only_when_the_study_is_reproduced(sonar, changes, is_shown):
    design = replace(ComparisonDesign(("pareto",), QUICK), **changes)
    view = invented(design, {"A": sonar}, lambda unit: 0.8)
    assert ("Published" in view.main_chart("A")[1].figure.to_json()) == is_shown
    assert any("Published" in note for note in view.chart_notes("A")) == is_shown


def test_the_paragraph_names_every_method_and_lists_just_the_sources_that_it_cites(wine):
    design = ComparisonDesign(tuple(METHODS), replace(QUICK, rho=0.35), repeats=2, seed=4)
    paragraph = invented(design, {"A": wine, "B": wine}, lambda unit: 0.5).paragraph
    assert all(name in paragraph.text for name in list(METHODS.values())[2:])
    for fact in ["178 rows", "2 repeats of stratified 5-fold", "seed 4", "rho = 0.35"]:
        assert fact in paragraph.text
    assert len(paragraph.references) == len(REFERENCES.keys() - {"optuna", "smote"})
    alone = invented(replace(design, methods=("bagging",)), {"A": wine}, lambda unit: 0.5).paragraph
    assert alone.references == [REFERENCES["bagging"].in_full]


def test_the_docs_list_the_same_sources():
    docs = (Path(__file__).parents[2] / "docs" / "sources.md").read_text(encoding="utf-8")
    assert [
        r.cited_as for r in REFERENCES.values() if r.in_full not in re.sub(r"\s+", " ", docs)
    ] == []


def test_a_sweep_may_lack_a_space():
    assert Sweep.parse("beta", "1, 2,4") == Sweep("beta", (1, 2, 4))


def test_the_paragraph_states_the_test_that_ran_and_the_report_follows_against(wine, sonar):
    design = ComparisonDesign(("fsbaco", "ig", "tuned-svm"), QUICK)
    view = invented(design, {"A": wine, "B": sonar}, lambda u: 0.8 + u.fold * len(u.variant) / 500)
    for ours in ("had a floor", "freedom were capped", "not as Demšar has it", "Cao et al. 2010"):
        assert ours in view.paragraph.text
    report = comparison_report(view, "", "tuned-svm").to_html().decode().rpartition("</head>")[2]
    assert "against Tuned SVM" in report
    assert "against FSBACO" not in report
