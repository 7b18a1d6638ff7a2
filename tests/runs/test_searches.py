import numpy as np

from ensdiv_core.mcsbfs.held_out import Plan, Round, advance
from ensdiv_core.mcsbfs.settings import settings_for
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.runs import searches


def plan_of(n_members):
    return Plan(settings_for("recommended", n_members=n_members, n_iterations=2), n_folds=2)


def test_stop_keeps_the_members_and_extend_goes_on_as_if_unbroken(store, messy, wait_for):
    run = searches.start(store, "messy.csv", messy, plan_of(199))
    assert searches.start(store, "messy.csv", messy, plan_of(199)).id == run.id
    wait_for(lambda: store.run(run.id).n_steps >= 3)
    store.end(run, "stopped")
    stopped = searches.look(store, run.id)
    assert stopped.run.state == "stopped"
    assert stopped.result.size >= 3

    plan = plan_of(stopped.result.size + 4)
    searches.extend(store, run, plan.settings.n_members)
    wait_for(lambda: store.run(run.id).state == "done")
    stored = searches.look(store, run.id, stopped).rounds
    direct = [e for e in advance(messy, plan, plan.folds(messy), [], 1) if isinstance(e, Round)]
    assert [r.members for r in stored] == [r.members for r in direct]
    assert np.array_equal(stored[-1].vote, direct[-1].vote)


def test_a_search_that_fails_says_why(store, messy, wait_for):
    plan = Plan(settings_for("published"), Recipe("knn", {"n_neighbors": 200}))
    run = searches.start(store, "messy.csv", messy, plan)
    wait_for(lambda: not store.run(run.id).is_active)
    assert store.run(run.id).state == "failed"
    assert "n_neighbors" in store.run(run.id).reason


def test_another_tables_search_is_never_shown(store, messy, wine):
    run = searches.start(store, "same name.csv", messy, plan_of(1))
    assert searches.latest(store, messy).id == run.id
    assert searches.latest(store, wine, preferred=run.id) is None
