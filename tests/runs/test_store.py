import sqlite3
import time

import pytest

from ensdiv_core import InputError
from ensdiv_core.runs import hosting, housekeeping, queue, workspaces
from ensdiv_core.runs import store as store_module
from ensdiv_core.runs.store import Store


def test_a_silent_worker_counts_as_dead_and_cannot_write_after_a_resume(store, monkeypatch):
    run = store.create("search", "x", "", "", {})
    store.claim(run)
    store.beat(run)
    monkeypatch.setattr(store_module, "PATIENCE", -1)
    assert store.run(run.id).state == "interrupted"
    store.requeue(run.id, {})
    store.add_step(run, 0, b"stale")
    assert store.steps(run.id) == {}


def test_a_full_disk_is_a_message_and_keeps_the_steps(store, monkeypatch):
    run = store.create("search", "x", "", "", {})
    store.add_step(run, 0, b"kept")
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 20")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(InputError, match="disk is full"):
        store.add_step(run, 1, bytes(10**6))
    assert store.steps(run.id) == {0: b"kept"}


@pytest.fixture
def shared(monkeypatch):
    """A shared server's limits, with runs claimed but no process started."""
    limits = hosting.Limits(workers=2, visitor_mb=0.01)
    monkeypatch.setenv(hosting.VARIABLE, limits.to_environment()[hosting.VARIABLE])
    monkeypatch.setattr(queue, "_launch", Store.claim)
    monkeypatch.setattr(queue, "_alive", {})
    return limits


def submit(store, name, files=()):
    return queue.submit(
        store, queue.Submission("search", name, "", {"name": name}, files), owner=name[0]
    )


def running(store):
    return sorted(run.name for run in store.runs(state="running"))


def test_visitors_take_turns_on_no_more_workers_than_allowed(store, shared):
    runs = {name: submit(store, name) for name in ("a1", "a2", "a3", "b1", "c1")}
    assert "number 3 of 5" in queue.status(store, runs["c1"])
    queue.schedule(store, shared)
    assert running(store) == ["a1", "b1"]
    store.end(runs["a1"], "done")
    queue.schedule(store, shared)
    assert running(store) == ["b1", "c1"]


def test_a_visitors_runs_bytes_and_minutes_are_limited(store, shared, monkeypatch):
    with pytest.raises(InputError, match="that you can store here"):
        submit(store, "a0", [bytes(20_000)])
    first, *_ = [submit(store, name) for name in ("a1", "a2", "a3")]
    with pytest.raises(InputError, match="3 runs under way"):
        submit(store, "a4")
    queue.schedule(store, shared)
    queue.schedule(store, hosting.Limits(workers=2, run_minutes=0))
    assert "limit of 0 minutes" in store.run(first.id).ending


def test_an_absent_visitors_work_expires(store, shared, monkeypatch):
    workspaces.update(store, "a", {"table-file": store.files.put(b"old")})
    submit(store, "a1")
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    kept = store.files.put(b"new")
    workspaces.update(store, "b", {"table-file": kept})
    housekeeping.sweep(store, shared)
    assert (store.runs(), workspaces.load(store, "a")) == ([], None)
    assert store.files.older_than(0) == {kept}


def test_two_tabs_keep_each_others_choices(store):
    workspaces.update(store, "a", {"table-file": "x", "match-input": 1})
    workspaces.update(store, "a", {"match-threshold": 0.3}, forget=["match-input"])
    assert workspaces.load(store, "a") == {"table-file": "x", "match-threshold": 0.3}
