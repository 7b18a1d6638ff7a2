"""A store in trouble names the true cause, and does what it still can."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ensdiv_core import InputError
from ensdiv_core.runs import database, housekeeping, processes, queue, steps, workspaces
from ensdiv_core.runs.hosting import Limits
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.store import Store
from ensdiv_core.runs.troubles import StoreError, Trouble
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import settings_for

ASSETS = Path(__file__).parents[1] / "assets"


def add_run(store, name="x", data=(), **request):
    run = store.create("search", name, "", "", {"name": name, **request})
    for position, step in enumerate(data):
        store.add_step(run, position, step)
    return run


def alter(home, statement, *arguments):
    with closing(sqlite3.connect(home / "store.sqlite")) as db, db:
        db.execute(statement, arguments)


@pytest.mark.parametrize("asset", ["store-1", "store-2"])
def test_an_older_store_that_is_read_only_is_read_whole(open_home, forbidden, asset):
    shutil.copytree(ASSETS / asset, open_home)
    with forbidden([open_home, *open_home.rglob("*")]):
        store = Store()
        [search] = store.runs(kind="search")
        assert (len(store.runs()), len(store.steps(search.id))) == (3, 3)
        with pytest.raises(InputError, match="is read-only"):
            store.rename(search, "other")
    assert (open_home / "store.sqlite").read_bytes() == (
        ASSETS / asset / "store.sqlite"
    ).read_bytes()


@pytest.mark.parametrize("writable", ["nothing", "store.sqlite", "files"])
def test_a_read_only_store_says_so_and_loses_nothing(open_home, forbidden, writable):
    store = Store()
    run = add_run(store, data=[b"kept"], file=(digest := store.files.put(b"table")))
    paths = [open_home, *open_home.rglob("*")]
    for path in paths:
        path.chmod(0o777)
    with forbidden([path for path in paths if path.name != writable]):
        store = Store()
        assert store.files.put(b"table") == digest
        for write in (lambda: add_run(store, "y"), lambda: housekeeping.delete(store, run)):
            with pytest.raises(InputError, match="is read-only"):
                write()
        assert (store.steps(run.id), store.files.get(digest)) == ({0: b"kept"}, b"table")


def test_a_folder_of_files_that_is_read_only_says_so(open_home, forbidden):
    files = Store().files
    digest = files.put(b"table")
    with forbidden([open_home, open_home / "files"]):
        for write in (lambda: files.put(b"new"), lambda: files.remove(digest)):
            with pytest.raises(InputError, match="is read-only"):
                write()


@pytest.mark.parametrize(
    ("hidden", "mode"), [(".", 0o000), ("store.sqlite", 0o000)], ids=["folder", "database"]
)
def test_a_store_that_may_not_be_read_says_so(open_home, forbidden, hidden, mode):
    Store()
    with (
        forbidden([open_home / hidden], mode),
        pytest.raises(InputError, match="permission to read"),
    ):
        Store()


@pytest.mark.parametrize("size", [0, 1, 50, 4096, 30_000, -100])
def test_a_truncated_database_is_called_damaged_and_left_as_it_is(home, ensdiv, size):
    shutil.copytree(ASSETS / "store-2", home)
    running = Store()
    rest = (home / "store.sqlite").read_bytes()[:size]
    (home / "store.sqlite").write_bytes(rest)
    status, _, messages = ensdiv("runs", "list")
    assert (status, len(messages.splitlines())) == (2, 1)
    assert "is damaged" in messages
    with pytest.raises(InputError, match="is damaged"):
        housekeeping.sweep(running, None)
    assert (home / "store.sqlite").read_bytes() == rest


def test_a_locked_store_says_so(store, home, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0)
    with closing(sqlite3.connect(home / "store.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        for use in (store.runs, Store):
            with pytest.raises(InputError, match="locked by another program"):
                use()
    assert store.runs() == []


def test_a_deleted_store_says_so_until_it_is_opened_again(store, home):
    digest = store.files.put(b"table")
    shutil.rmtree(home)
    for use in (
        store.runs,
        lambda: workspaces.update(store, "a", {}),
        lambda: store.files.get(digest),
        lambda: store.files.put(b"table"),
    ):
        with pytest.raises(InputError, match="was deleted or moved"):
            use()
    assert not home.exists()
    store.open()
    assert store.runs() == []


def test_a_quota_counts_as_a_full_disk(store):
    run = add_run(store, data=[b"kept"])
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, before[1]))
    try:
        for size in (500_000, 2 * steps.MAX_BYTES_IN_A_ROW):
            with pytest.raises(InputError, match="disk is full"):
                store.add_step(run, 1, bytes(size))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (store.steps(run.id), store.files.names()) == ({0: b"kept"}, set())


def test_on_a_full_disk_a_run_can_be_stopped_and_deleted(small_disk):
    store = Store()
    large = add_run(store, "large", [os.urandom(size) for size in (900_000, 900_000, 2_000_000)])
    kept = add_run(store, "kept", [data := os.urandom(900_000)])
    small_disk()
    with pytest.raises(InputError, match="disk is full"):
        add_run(store, "more")
    store.end(kept, "stopped")
    housekeeping.delete(Store(), large)
    assert shutil.disk_usage(store.folder).free > 3_700_000
    assert [(run.name, run.state) for run in store.runs()] == [("kept", "stopped")]
    assert store.steps(kept.id) == {0: data}
    with store.db.reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_on_a_full_disk_a_run_of_an_older_store_can_be_deleted(small_disk, ensdiv, ensdiv_json):
    shutil.copytree(ASSETS / "store-2", os.environ["ENSDIV_HOME"])
    small_disk()
    first, *others = ensdiv_json("runs", "list")
    assert ensdiv("runs", "delete", first["run"])[0] == 0
    assert ensdiv_json("runs", "list") == others
    assert shutil.disk_usage(os.environ["ENSDIV_HOME"]).free > 0


@pytest.mark.parametrize("sizes", [(1_000_000, 20_000_000), (1_000_000, 0)], ids=["file", "row"])
def test_a_start_that_meets_a_full_disk_frees_what_it_wrote(small_disk, sizes):
    store = Store()
    add_run(store, file=(shared := store.files.put(b"in use")))
    free = shutil.disk_usage(store.folder).free
    request = {"file": shared, "padding": "x" * free}
    files = [b"in use", *map(os.urandom, sizes)]
    with pytest.raises(InputError, match="disk is full"):
        queue.submit(store, queue.Submission("search", "large", "", request, files))
    assert (store.files.names(), len(store.runs())) == ({shared}, 1)
    assert shutil.disk_usage(store.folder).free == free


def test_a_start_that_cannot_leave_the_queue_frees_what_it_wrote(store, wine, monkeypatch):
    def claim(run):
        raise StoreError(Trouble.FULL, store.folder)

    monkeypatch.setattr(store, "claim", claim)
    with pytest.raises(InputError, match="disk is full"):
        queue.submit(store, long_search(wine))
    assert (store.files.names(), store.runs()) == (set(), [])


def test_a_step_that_cannot_be_recorded_leaves_no_file(store):
    run = add_run(store, data=[b"in this position already"])
    with pytest.raises(InputError):
        store.add_step(run, 0, bytes(2 * steps.MAX_BYTES_IN_A_ROW))
    assert store.files.names() == set()


def test_a_sweep_makes_room_on_a_full_disk(small_disk):
    store = Store()
    workspaces.update(store, "absent", {})
    store.add_step(store.create("search", "x", "absent", "", {}), 0, os.urandom(900_000))
    small_disk()
    housekeeping.sweep(store, Limits(workers=1, keep_days=0))
    assert shutil.disk_usage(store.folder).free > 800_000


def test_other_accounts_cannot_read_a_new_store(store):
    assert store.folder.stat().st_mode & 0o077 == 0


def long_search(task):
    design = SearchDesign(settings_for("recommended", n_members=199, n_iterations=2), n_folds=2)
    return searches.request(searches.Source("wine.csv"), task, design)


@pytest.mark.slow
def test_a_run_that_meets_a_full_disk_says_so(small_disk, wine, wait_for):
    store = Store()
    run = queue.submit(store, long_search(wine))
    wait_for(lambda: store.run(run.id).n_steps)
    wait_for(lambda: small_disk() or not store.run(run.id).is_active)
    assert "disk is full" in store.run(run.id).ending
    assert searches.load(store, run.id).rounds


@pytest.mark.slow
def test_a_run_does_without_its_log(store, wine, wait_for):
    (store.folder / "workers.log").mkdir()
    run = queue.submit(store, long_search(wine))
    wait_for(lambda: store.run(run.id).n_steps or not store.run(run.id).is_active)
    assert store.run(run.id).state == "running"


def test_a_worker_that_cannot_be_started_says_so(store, wine, monkeypatch):
    monkeypatch.setattr(processes, "_pool", processes._Pool())  # No idle worker takes the run.
    monkeypatch.setattr(processes.sys, "executable", str(store.folder / "absent"))
    assert "did not start a process" in queue.submit(store, long_search(wine)).ending


def test_a_damaged_file_is_noticed_and_mended_by_its_data(store):
    digest = store.files.put(b"a,b\n1,2\n")
    for damaged in (b"a,b\n", b"a,b\n1,3\n"):
        (store.folder / "files" / digest).write_bytes(damaged)
        with pytest.raises(InputError, match="stored table is damaged"):
            store.files.get(digest)
        store.files.put(b"a,b\n1,2\n")
        assert store.files.get(digest) == b"a,b\n1,2\n"


@pytest.mark.parametrize("kind", ["search", "comparison", "matching"])
def test_a_damaged_step_of_an_older_store_is_named(home, ensdiv, kind):
    shutil.copytree(ASSETS / "store-2", home)
    [run] = Store().runs(kind=kind)
    alter(home, "UPDATE steps SET data = substr(data, 1, length(data) - 9) WHERE position = 1")
    status, _, messages = ensdiv("runs", "show", run.id)
    assert (status, ensdiv("runs", "delete", run.id)[0]) == (2, 0)
    assert f"A step of the run {run.id} is damaged" in messages


def test_a_damaged_step_is_named(store):
    run = add_run(store, data=[bytes(2 * steps.MAX_BYTES_IN_A_ROW), b"[1]"])
    alter(store.folder, "UPDATE steps SET data = ? WHERE position = 1", b"[2]")
    with pytest.raises(InputError, match=r"A step .* is damaged"):
        store.steps(run.id)
    store.files.remove(*store.files.names())
    with pytest.raises(InputError, match=r"A step .* is damaged"):
        store.steps(run.id)


def test_a_step_past_sqlites_limit_is_stored_counted_and_freed(store, monkeypatch):
    connect = sqlite3.connect

    def limited(*arguments, **options):
        db = connect(*arguments, **options)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2_000_000)
        return db

    monkeypatch.setattr(sqlite3, "connect", limited)
    data = [os.urandom(5_000_000), b"small"]
    first, twin = add_run(store, "first", data), add_run(store, "twin", data)
    with pytest.raises(InputError, match="that you can store here"):
        housekeeping.check_room(store, Limits(workers=1, visitor_mb=4), "")
    monkeypatch.setattr(housekeeping, "_GRACE_SECONDS", -1)
    housekeeping.sweep(store, None)
    housekeeping.delete(store, first)
    assert store.steps(twin.id) == dict(enumerate(data))
    housekeeping.delete(store, twin)
    assert store.files.names() == set()
