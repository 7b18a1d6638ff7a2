"""Out-of-fold predictions are stored by task, candidate and fold."""

from dataclasses import replace

import numpy as np
import pytest

from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.learners.recipe import Classifier, Recipe
from ensdiv_core.runs import hosting, processes, queue
from ensdiv_core.runs.hosting import Limits
from ensdiv_core.runs.kinds import importances, refits, trainings
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.store import Store
from ensdiv_core.tables.layout import Layout
from ensdiv_core.team_model.combiner import Combiner
from tests.helpers import candidates, out_of_fold


def training(task, *classifiers, owner="", seed=0):
    cv = Trainer(seed=seed).cross_validation(task)
    return Training(Store(), owner, cv, candidates(*classifiers))


def test_nothing_is_trained_twice(wine, fits, store):
    training(wine, "tree", "lda").start("wine")
    same = Classifier("tree", {"min_samples_leaf": 1.0})
    (later := training(replace(wine, positive=1), "knn", same, "lda")).start("wine")
    assert fits.count("tree") == fits.count("lda") == fits.count("knn") == 5
    assert (later.start("wine"), len(store.runs())) == (None, 1)
    expected = out_of_fold(wine, ["knn", "tree", "lda"])
    assert np.array_equal(later.predictions().probabilities, expected.probabilities)


def test_other_settings_folds_rows_or_owners_share_nothing(wine, fits):
    training(wine, "tree", owner="a").start("wine")
    assert training(wine, "tree", owner="a").finished()
    assert not training(wine, Classifier("tree", {"max_depth": 2}), owner="a").finished()
    assert not training(wine, "tree", owner="a", seed=1).finished()
    assert not training(wine.take(np.arange(170)), "tree", owner="a").finished()
    assert not training(wine, "tree", owner="b").finished()


def test_a_failure_is_kept_until_it_is_tried_again(wine, fits):
    wanted = training(wine, "tree", "lda", Classifier("knn", {"n_neighbors": 200}))
    for _ in range(2):
        wanted.start("wine")
    assert (wanted.predictions().names, fits.count("knn")) == (("Tree", "LDA"), 5)
    wanted.forget_failures()
    wanted.start("wine")
    assert (fits.count("knn"), fits.count("tree")) == (10, 5)


@pytest.fixture
def shared(monkeypatch):
    """Runs wait, and no worker is ever started."""
    monkeypatch.setenv(*Limits(workers=1).to_environment().popitem())
    monkeypatch.setattr(processes, "start_worker", lambda *given: None)
    monkeypatch.setattr(queue, "_alive", {})


def test_a_stopped_training_stays_stopped_until_more_is_wanted(wine, store, shared):
    first = training(wine, "tree", "lda")
    store.end(first.start("wine"), "stopped")
    assert first.start("wine").state == "stopped"
    assert training(wine, "tree", "knn").start("wine").state == "queued"
    assert sorted(first.start("wine").request["candidates"].values()) == ["LDA", "Tree"]


def test_a_candidate_that_is_unpicked_meanwhile_is_not_trained(wine, fits, monkeypatch):
    counted = Recipe.fit

    def unpick_the_forest(self, *given, **named):
        training(wine, "tree", "lda").start("wine")
        return counted(self, *given, **named)

    monkeypatch.setattr(queue, "cores_per_run", lambda: 1)
    monkeypatch.setattr(Recipe, "fit", unpick_the_forest)
    training(wine, "tree", "random-forest").start("wine")
    assert fits == ["tree"] * 5 + ["lda"] * 5


def test_a_training_does_not_wait_for_searches(wine, store, shared):
    for owner in "ab":
        store.create("search", "long", owner, "", {})
    for owner in "cd":
        training(wine, "tree", owner=owner).start("wine")
    queue.schedule(store, hosting.limits())
    assert sorted(run.owner for run in store.runs(state="running")) == ["a", "c"]
    assert "number 1 of 1" in queue.status(store, *store.runs(owner="d"))


def test_a_model_is_refitted_once_and_older_ones_make_room(wine, fits, store):
    def refit(key):
        team = TeamRecipe(Trainer(), candidates(key), Combiner.equal("soft", 1))
        return refits.Refit("wine", Layout(), wine, team).start(store, "")

    store.rename(kept := refit("tree"), "mine")
    assert (refit("tree").id, fits) == (kept.id, ["tree"])
    for key in ("lda", "knn", "naive-bayes", "logistic"):
        refit(key)
    assert [run.name for run in store.runs()] == [
        *(f"wine: model of {name}" for name in ("Logistic", "Naive Bayes", "kNN")),
        "mine",
    ]


def test_a_model_that_was_taken_never_makes_room(wine, fits, store):
    def refit(key):
        team = TeamRecipe(Trainer(), candidates(key), Combiner.equal("soft", 1))
        return refits.Refit("wine", Layout(), wine, team).start(store, "")

    refits.remember(store, taken := refit("tree"), None, is_taken=True)
    refits.remember(store, seen := refit("lda"), None, is_taken=False)
    for key in ("knn", "naive-bayes", "logistic"):
        refit(key)
    assert {taken.id, seen.id} & {run.id for run in store.runs()} == {taken.id}


def test_a_new_method_makes_everything_again_and_the_old_still_opens(wine, fits, monkeypatch):
    team = TeamRecipe(Trainer(), candidates("tree"), Combiner.equal("soft", 1))

    def make_all():
        wanted = training(wine, "tree", "lda")
        wanted.start("wine")
        refit = refits.Refit("wine", Layout(), wine, team).start(Store(), "")
        importance = importances.start(wanted, "wine", team, np.arange(len(wine.y)))
        return [wanted.run().id, refit.id, importance.id]

    old = make_all()
    assert make_all() == old
    monkeypatch.setattr(trainings, "TRAINING_VERSION", trainings.TRAINING_VERSION + 1)
    store = Store()
    assert trainings.load(store, store.run(old[0])).predictions().names == ("LDA", "Tree")
    assert set(make_all()).isdisjoint(old)
    assert refits.load(store, store.run(old[1]))


def test_a_training_of_another_method_is_repeated_but_not_resumed(wine, fits, store, monkeypatch):
    old = training(wine, "tree").start("wine")
    store.drop_steps(old, sorted(store.positions(old.id))[:1])
    monkeypatch.setattr(trainings, "TRAINING_VERSION", 99)
    with pytest.raises(InputError, match="Press Repeat"):
        queue.resume(store, old)
    assert store.run(old.id).n_steps == 4
    repeated = queue.repeat(store, old)
    assert (repeated.n_steps, trainings.settings(repeated)["Version of the method"]) == (5, "99")


def test_the_owner_does_not_train_in_a_visitors_run(wine, fits, store):
    theirs = training(wine, "tree", owner="visitor").start("wine")
    training(wine, "tree", "lda").start("wine")
    assert (store.run(theirs.id).n_steps, len(store.runs(owner=""))) == (5, 1)
