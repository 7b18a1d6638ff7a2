"""The standard selectors, and what is said of a panel of columns."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal, spearmanr
from scipy.stats.contingency import association, crosstab
from sklearn.feature_selection import RFE, f_classif
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from ensdiv_core.present.search import panel as wording
from ensdiv_core.present.search.panel_figure import MAX_ROWS, panel_heatmap
from ensdiv_core.search.associations import Likeness
from ensdiv_core.search.panel import describe, stand_ins
from ensdiv_core.search.standard_selectors import anova, mrmr, svm_rfe
from ensdiv_core.tables.features import TEXT
from ensdiv_core.tables.task import Task


def genes(n_rows=100, n_columns=300):
    """The first four columns tell the label, and the next four are their near copies."""
    rng = np.random.default_rng(0)
    y, X = np.arange(n_rows) % 2, rng.normal(size=(n_rows, n_columns))
    X[:, :4] += 1.3 * y[:, None]
    X[:, 4:8] = X[:, :4] + 0.2 * X[:, 4:8]
    return Task(pd.DataFrame(X).add_prefix("g"), y, "y", ("a", "b"), 1)


def described(task, panel, folds=None, resampled=1.0):
    is_chosen = np.array([np.isin(np.arange(task.X.shape[1]), f) for f in folds or [panel] * 5])
    return describe(task, panel, is_chosen, np.full(task.X.shape[1], resampled))


def test_anova_and_elimination_pick_as_scikit_learn_does():
    task = genes(60, 9)
    X, y = task.X.to_numpy() * np.arange(1, 10), task.y
    assert anova(X, y, 5).tolist() == np.argsort(-f_classif(X, y)[0])[:5].tolist()
    # Of five features and fewer, a fifth is one at a time.
    kept = RFE(SVC(kernel="linear"), n_features_to_select=2).fit(scale(X[:, 4:]), y).support_
    assert sorted(svm_rfe(X[:, 4:], y, 2)) == np.flatnonzero(kept).tolist()


def test_mrmr_picks_as_its_definition_says():
    task = genes()
    X = task.X.to_numpy()
    f, correlation = f_classif(X, task.y)[0], np.abs(np.corrcoef(X.T))
    picked = [f.argmax()]
    while len(picked) < 6:
        others = [at for at in range(len(f)) if at not in picked]
        picked.append(max(others, key=lambda at: f[at] / correlation[at, picked].clip(1e-3).mean()))
    assert mrmr(X, task.y, 6).tolist() == picked


@pytest.mark.parametrize("pick", [anova, mrmr, svm_rfe])
@pytest.mark.parametrize("n_rows", [40, 500])
def test_a_selector_counts_a_category_once_and_bears_constants_and_tiny_classes(pick, n_rows):
    rng = np.random.default_rng(0)
    y = np.append(np.arange(n_rows - 1) % 3, 4)
    matrix = np.column_stack([np.ones(n_rows), rng.normal(size=(n_rows, 3)), np.eye(5)[y]])
    owners = np.array([0, 1, 2, 3, 4, 4, 4, 4, 4])
    assert pick(matrix, y, 1, owners).tolist() == [4]
    assert sorted(pick(matrix, y, 4, owners)) == [1, 2, 3, 4]
    assert sorted(pick(matrix, y, 9, owners)) == [0, 1, 2, 3, 4]


def test_likeness_is_spearmans_for_numbers_and_cramers_for_categories():
    task = genes()
    X = task.X.iloc[:, :8].round(1)
    X = X.assign(**{f"c{at}": pd.qcut(X[f"g{at}"], 3).astype(str) for at in (0, 4)})
    likeness = Likeness(X)
    assert likeness.to_feature(0).strength[:8] == pytest.approx(
        np.abs(spearmanr(X.iloc[:, :8]).statistic[0])
    )
    assert likeness.to_feature(8).strength[9] == pytest.approx(
        association(crosstab(X["c0"], X["c4"]).count)
    )
    by_class = [X["g1"][task.y == label] for label in (0, 1)]
    assert likeness.to_label(task.y).p_value[1] == pytest.approx(kruskal(*by_class).pvalue)


def test_among_twenty_thousand_columns_only_the_copies_stand_in():
    task = genes(150, 20_000)
    task.X["g5"] *= -1
    task.X["g11"] = task.X["g10"] + 0.01 * task.X["g11"]  # Alike, but both are noise.
    found = stand_ins(task, [0, 1, 2, 6, 10])
    assert [np.flatnonzero(row).tolist() for row in found] == [[4], [5], [], [], []]


def test_on_few_rows_nothing_stands_in_by_chance():
    task = genes(12, 5000)
    noise = replace(task, X=task.X.iloc[:, 8:])
    assert not stand_ins(noise, anova(noise.X.to_numpy(), noise.y, 5)).any()


@pytest.fixture(scope="module")
def mixed():
    task = genes(600, 8)
    X, start = task.X.copy(), pd.Timestamp("2020-01-01")
    X["day"] = (start + pd.to_timedelta((50 * X.pop("g4")).round(), "D")).mask(X.index % 50 == 0)
    X["g5"] = X["g5"].mask(X.index % 10 == 0)
    for name, source in {"grade": "g2", "stage": "g6"}.items():
        X[name] = pd.qcut(X.pop(source), 3, ["low", "<b>", "high"]).astype("str")
    X["note"] = pd.array(np.where(task.y, "very ill", "quite well"), TEXT)
    return replace(task, X=X.assign(same=1.0, blank=np.nan, word="x"))


def test_every_kind_of_column_can_be_in_a_panel(mixed):
    names = ["day", "g1", "grade", "note", "same", "blank", "word"]
    panel = described(mixed, [mixed.features.index(name) for name in names])
    found = {column.name: [each.name for each in column.stand_ins] for column in panel.columns}
    assert found == {name: [] for name in names} | {"day": ["g0"], "g1": ["g5"], "grade": ["stage"]}
    assert wording.table(panel).cells["Stand-ins"].tolist()[3:] == ["none"] * 4

    chart = panel_heatmap(mixed, panel)
    drawn = chart.numbers
    assert (len(drawn), drawn["y"].is_monotonic_increasing) == (MAX_ROWS, True)
    assert drawn["g1"].tolist() == pytest.approx(scale(mixed.X["g1"])[drawn.index - 1])
    assert "grade = &lt;b&gt;" in chart.figure.layout.yaxis.ticktext
    assert panel_heatmap(mixed, described(mixed, [mixed.features.index("note")])) is None


SAME, COPIES = [0, 1, 2, 3], [4, 5, 6, 7]


@pytest.mark.parametrize(
    ("folds", "resampled", "stability", "counts"),
    [
        ([SAME] * 4, 0.9, "stable", (4, 4)),
        ([SAME] * 4, 0.2, "partly", (4, 4)),
        ([SAME, COPIES, [0, 5, 2, 7], [4, 1, 6, 3]], 0.5, "interchangeable", (2, 4)),
        ([[0, 1, 10 + at, 20 + at] for at in range(4)], 0.5, "partly", (2, 2)),
        (
            [[0, 4, 10, 11], *([10 * n + at for at in SAME] for n in (2, 3, 4))],
            0.1,
            "unstable",
            (0.25,) * 2,
        ),
        ([SAME], 0.9, "unknown", (4, 4)),
    ],
)
def test_a_panel_is_called_stable_only_if_folds_and_resamples_agree(
    folds, resampled, stability, counts
):
    panel = described(genes(), SAME, folds, resampled)
    assert (panel.stability, (panel.found_again, panel.found_or_replaced)) == (stability, counts)
    assert wording.stability(panel).startswith("The panel is stable") == (stability == "stable")


def test_one_column_of_a_fold_stands_in_for_only_one_of_the_panel():
    task = genes()
    task.X["g8"] = task.X["g0"] + 0.1 * task.X["g8"]
    panel = described(task, [0, 4], [[8, 20], [8, 21]])
    assert [[each.name for each in column.stand_ins] for column in panel.columns] == [["g8"]] * 2
    assert panel.found_or_replaced == 1
