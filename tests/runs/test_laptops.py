"""A closed lid, and what Windows does otherwise."""

import json
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from msgspec import to_builtins

from ensdiv_core.runs import disk, presence, processes, queue, stopwatch, worker
from ensdiv_core.runs.hosting import Limits
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.store import Store
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import settings_for


def set_clock(monkeypatch, name, ahead):
    true_time = getattr(time, name)
    monkeypatch.setattr(time, name, lambda: true_time() + ahead)


@pytest.mark.parametrize("jump", [3600, -3600])
def test_after_a_jump_of_the_clock_only_a_worker_that_is_gone_is_dead(store, monkeypatch, jump):
    run = store.create("search", "x", "visitor", "", {})
    store.claim(run)
    store.beat(run, worked=5)
    set_clock(monkeypatch, "time", jump)
    with presence.shown(store.folder, run.worker):
        queue.schedule(store, Limits(workers=1, run_minutes=10))
        assert store.run(run.id).state == "running"
    assert store.run(run.id).state == "interrupted"


def test_the_limit_is_for_the_seconds_worked_at_a_stretch(store):
    run = store.create("search", "x", "visitor", "", {})
    store.claim(run)
    store.beat(run, worked=601)
    queue.schedule(store, Limits(workers=1, run_minutes=10))
    assert "limit of 10 minutes" in store.run(run.id).ending
    store.claim(store.requeue(run.id, {}))
    assert store.run(run.id).worked == 0


def test_a_stopwatch_counts_work_but_not_sleep(monkeypatch):
    now = {"monotonic": 0.0, "process_time": 0.0}
    for name in now:
        monkeypatch.setattr(time, name, lambda name=name: now[name])
    watch, readings = stopwatch.Stopwatch(), []
    for wall, processor in [(0.5, 0), (3600, 0), (60, 60)]:
        now["monotonic"] += wall
        now["process_time"] += processor
        readings.append(watch.read())
    assert readings == [0.5, 2.5, 62.5]


def test_a_worker_goes_on_beating_after_an_hour_of_sleep(store, monkeypatch):
    run, worked = store.create("search", "x", "", "", {}), []

    def sleep_for_an_hour(seconds):
        worked.append(store.run(run.id).worked)
        set_clock(monkeypatch, "monotonic", 3600)
        if len(worked) == 3:
            store.end(run, "stopped")

    monkeypatch.setattr(worker, "awake_seconds", stopwatch.Stopwatch().read)
    monkeypatch.setattr(worker.os, "_exit", sys.exit)
    with pytest.raises(SystemExit):
        worker._beat_until_over(store, run, SimpleNamespace(wait=sleep_for_an_hour, is_set=bool))
    assert len(worked) == 3
    assert 0 < worked[-1] < 3600


@pytest.mark.slow
def test_a_suspended_worker_is_running_and_a_killed_one_is_not(store, wine, wait_for, monkeypatch):
    design = SearchDesign(settings_for("recommended", n_members=199, n_iterations=2), n_folds=2)
    order = searches.request(searches.Source("wine.csv"), wine, design)
    for data in order.files:
        store.files.put(data)
    store.claim(
        run := store.create(order.kind, order.name, "", order.subject, to_builtins(order.request))
    )
    command, root = [sys.executable, "-m", worker.__name__], Path(__file__).parents[2]
    with psutil.Popen(command, cwd=root, stdin=subprocess.PIPE, text=True) as process:
        try:
            print(
                json.dumps([str(store.folder), run.id, run.worker]), file=process.stdin, flush=True
            )
            wait_for(lambda: store.run(run.id).n_steps)
            with store.db.writing():  # So that it is not suspended in the middle of a write.
                process.suspend()
                wait_for(lambda: process.status() == psutil.STATUS_STOPPED)
            set_clock(monkeypatch, "time", 3600)
            asleep = Store().run(run.id)
            assert asleep.state == "running"
            process.resume()
            wait_for(lambda: store.run(run.id).n_steps > asleep.n_steps)
        finally:
            process.kill()
    assert store.run(run.id).state == "interrupted"


def test_on_windows_a_worker_has_a_console_and_a_group_of_its_own(store, monkeypatch):
    flags = {
        "CREATE_NEW_PROCESS_GROUP": 0x200,
        "BELOW_NORMAL_PRIORITY_CLASS": 0x4000,
        "CREATE_NO_WINDOW": 0x8000000,
    }
    started = []

    class Process:
        def __init__(self, words, **options):
            started.append(options["creationflags"])

    for name, value in (flags | {"Popen": Process}).items():
        monkeypatch.setattr(subprocess, name, value, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    processes._Worker(store)
    processes.start_warm_up()
    assert started == [0x8004200, 0x4200]


def test_on_windows_a_rename_waits_for_a_file_that_is_open(tmp_path, monkeypatch):
    rename, refusals = Path.replace, [PermissionError(), PermissionError()]

    def refuse_at_first(source, target):
        if refusals:
            raise refusals.pop()
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", refuse_at_first)
    monkeypatch.setattr(sys, "platform", "win32")
    with disk.replacing(tmp_path / "file") as file:
        file.write(b"new")
    assert (tmp_path / "file").read_bytes() == b"new"
