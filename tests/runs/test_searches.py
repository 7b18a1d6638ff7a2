import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.runs import housekeeping, presence, queue
from ensdiv_core.runs.kinds import comparisons, searches
from ensdiv_core.runs.store import Store
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.settings import Settings, settings_for
from tests.helpers import workers_of

pytestmark = pytest.mark.slow

SOURCE = searches.Source("grades.csv")


def plan_of(n_members):
    return SearchDesign(settings_for("recommended", n_members=n_members, n_iterations=2), n_folds=2)


def assert_as_if_unbroken(store, run, task, design):
    stored = searches.load(store, run.id).rounds
    direct = [e for e in advance(task, design, design.folds(task), [], 1) if isinstance(e, Round)]
    assert [r.members for r in stored] == [r.members for r in direct]
    assert np.array_equal([r.vote for r in stored], [r.vote for r in direct])


def test_stop_keeps_the_members_and_extend_goes_on_as_if_unbroken(store, messy, wait_for):
    order = searches.request(SOURCE, messy, plan_of(199))
    run = queue.submit(store, order)
    assert queue.submit(store, order).id == run.id
    wait_for(lambda: store.run(run.id).n_steps >= 3)
    assert len(workers_of(store, run)) == 1
    store.end(run, "stopped")
    size = searches.load(store, run.id).result.size
    wait_for(lambda: not workers_of(store, run))
    assert 3 <= size <= store.run(run.id).n_steps <= size + 1

    searches.extend(store, store.run(run.id), size + 4)
    wait_for(lambda: store.run(run.id).state == "done")
    assert_as_if_unbroken(store, run, messy, plan_of(size + 4))


def test_a_worker_killed_at_many_points_loses_nothing(store, messy, wait_for):
    run, kept = queue.submit(store, searches.request(SOURCE, messy, plan_of(21))), 0
    for pause in (None, 0, 0.02, 0.05, 0.09):  # The first kill comes while it starts up.
        if pause is not None:
            wait_for(lambda kept=kept: store.run(run.id).n_steps > kept)
            time.sleep(pause)
        kept = store.run(run.id).n_steps
        [worker] = wait_for(lambda: workers_of(store, store.run(run.id)))
        worker.kill()
        wait_for(lambda: store.run(run.id).state == "interrupted")
        assert len(searches.load(Store(), run.id).rounds) >= kept
        kept = store.run(run.id).n_steps
        queue.resume(store, store.run(run.id))
    wait_for(lambda: store.run(run.id).state == "done")
    assert_as_if_unbroken(store, run, messy, plan_of(21))


def test_a_resumed_comparison_repeats_no_finished_work(store, wine, wait_for):
    design = ComparisonDesign(("ig", "svm"), Settings(), repeats=4)
    run = queue.submit(store, comparisons.request({"wine": wine}, design, None, ""))
    wait_for(lambda: store.run(run.id).n_steps >= 2)
    store.end(run, "stopped")
    before = comparisons.load(store, run).outcomes
    queue.resume(store, store.run(run.id))
    wait_for(lambda: store.run(run.id).state == "done")
    after = comparisons.load(store, run).outcomes
    assert len(before) < len(after) == 40
    assert all(after[unit].seconds == outcome.seconds for unit, outcome in before.items())


def test_a_search_that_fails_says_why(store, messy, wait_for):
    design = SearchDesign(settings_for("published"), Classifier("knn", {"n_neighbors": 200}))
    run = queue.submit(store, searches.request(SOURCE, messy, design))
    wait_for(lambda: not store.run(run.id).is_active)
    assert store.run(run.id).state == "failed"
    assert "n_neighbors" in store.run(run.id).ending


@pytest.mark.parametrize("twins", [1, 2])
def test_deleting_a_run_ends_its_worker_and_frees_files_that_no_other_uses(
    store, wine, wait_for, twins
):
    runs = [
        queue.submit(store, searches.request(SOURCE, wine, plan_of(199 - 2 * n)))
        for n in range(twins)
    ]
    wait_for(lambda: workers_of(store, runs[0]))
    housekeeping.delete(store, runs[0])
    assert len(list((store.folder / "files").iterdir())) == 2 * (twins - 1)
    wait_for(lambda: not workers_of(store, runs[0]))


def test_a_worker_takes_run_after_run(store, wine, wait_for):
    workers = []
    for seed in range(2):
        design = replace(plan_of(5), seed=seed)
        run = queue.submit(store, searches.request(SOURCE, wine, design))
        workers += wait_for(partial(workers_of, store, run))
        wait_for(lambda run=run: not presence.is_shown(store.folder, run.worker))
        assert store.run(run.id).state == "done"
    assert workers[0].pid == workers[1].pid
