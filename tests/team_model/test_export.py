"""A team, its export in stock parts, and the team that is imported from that all predict alike."""

from dataclasses import replace

import numpy as np
import pytest

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.trained import Trained
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.decisions import CutOff, LeastCost, Likeliest
from ensdiv_core.team_model.importer import from_stock
from ensdiv_core.team_model.model import TeamModel, TrainedMember
from tests.helpers import stock_of, trained_on
from tests.team_model.saved_models import boosted_team, searched_team, stock_shares

KINDS = (
    "hard",
    "soft",
    "weighted",
    "stacked",
    "with an SVM",
    "with kernel ridge",
    "recommended",
    "published",
    "published with offsets",
    "searches as members",
    "boosted",
)
DECISIONS = {
    "none of two": (2, Likeliest()),
    "cut-off for the first": (2, CutOff(0, 0.13)),
    "cut-off for the second": (2, CutOff(1, 0.13)),
    "none of three": (3, Likeliest()),
    "costs": (3, LeastCost([[0, 1, 2], [13, 0, 7], [1, 3, 0]])),
}
"""Costs for two classes come to a cut-off."""


def teams_of(task):
    n_classes = len(task.classes)
    trained = {key: trained_on(task, key) for key in ("logistic", "knn", "lda", "svm")}
    trained["kernel-ridge"] = trained_on(task, "kernel-ridge")
    offsets = np.linspace(0, 0.7, n_classes)
    # They must be sure enough of some rows for each decision to give more than one class.
    sure = Calibration.temperature(4.1, n_classes)
    searches = {
        preset: replace(searched_team(task, preset), calibration=sure)
        for preset in ("recommended", "published")
    }
    searches["published with offsets"] = replace(
        searches["published"], calibration=sure.shifted(offsets)
    )
    searches["boosted"] = boosted_team(task)
    trained |= {name: Trained.of_all_classes(team, n_classes) for name, team in searches.items()}

    def team(combiner, names=("logistic", "knn", "lda")):
        return TeamModel(tuple(TrainedMember(name, trained[name]) for name in names), combiner)

    return searches | {
        "hard": team(Combiner.equal("hard", 3)),
        "soft": team(Combiner.equal("soft", 3)),
        "weighted": team(Combiner("weighted", (3, 1, 2))),
        "stacked": team(Combiner("stacked", (0.7, -0.1, 0.4), tuple(offsets))),
        "with an SVM": team(Combiner.equal("soft", 2), ["svm", "lda"]),
        "with kernel ridge": team(Combiner.equal("soft", 2), ["kernel-ridge", "lda"]),
        "searches as members": team(Combiner("weighted", (1, 2, 3, 4, 5)), [*searches, "lda"]),
    }


@pytest.fixture(scope="module")
def by_classes(messy_frame, as_table):
    """For two classes and for three: the task and its teams."""
    frames = {2: messy_frame[messy_frame["grade"] != "Severe"], 3: messy_frame}
    tasks = {count: make_task(as_table(frame)) for count, frame in frames.items()}
    return {count: (task, teams_of(task)) for count, task in tasks.items()}


@pytest.mark.parametrize("decided", DECISIONS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_team_its_export_and_its_import_predict_alike(by_classes, kind, decided):
    n_classes, decision = DECISIONS[decided]
    task, teams = by_classes[n_classes]
    # With its columns shuffled, the table has rows of which the team is unsure.
    rng = np.random.default_rng(0)
    X = task.X.assign(**{name: rng.permutation(task.X[name]) for name in task.X})
    team = teams[kind].deciding(decision)
    stock = stock_of(team, task)
    # A hard vote's export holds no temperature. The file's card does.
    imported = from_stock(stock, team.calibration.factor if team.calibration else None)

    shares = team.shares(X)
    of_stock = stock.transform(X) if isinstance(decision, LeastCost) else stock_shares(stock, X)
    np.testing.assert_allclose(of_stock, shares, atol=1e-6, rtol=0)
    np.testing.assert_allclose(imported.shares(X), shares, atol=1e-6, rtol=0)
    np.testing.assert_allclose(imported.predict_proba(X), team.predict_proba(X), atol=1e-6, rtol=0)

    labels = team.predict(X)
    assert stock.predict(X).tolist() == task.labels[labels].tolist()
    assert imported.predict(X).tolist() == labels.tolist()
    assert imported.decision == decision
    assert len(set(labels)) > 1
