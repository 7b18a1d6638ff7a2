"""The owner of a store and the visitors of a shared server keep out of each other's way."""

import json
import os
import time

import pytest
from streamlit.testing.v1 import AppTest

from ensdiv_core import InputError
from ensdiv_core.runs import hosting, housekeeping, queue, workspaces
from ensdiv_core.runs.store import Store

SCRIPT = """
import streamlit as st
from pages.parts.common import workspace
workspace.attach()
st.text(workspace.get("table-name", "no table"))
if st.button("Upload"):
    workspace.change({"table-file": workspace.put_file(b"new"), "table-name": "new.csv"})
"""
KILOBYTE = 2**10


@pytest.fixture
def share(monkeypatch):
    """Gives a function that makes the app a shared one, or with False a private one again."""

    def switch(is_shared=True, **given):
        limits = hosting.Limits(workers=1, **given)
        variable, value = limits.to_environment().popitem()
        monkeypatch.setenv(variable, value if is_shared else "")
        return limits

    monkeypatch.setattr(queue, "_launch", Store.claim)
    monkeypatch.setattr(queue, "_alive", {})
    return switch


def visit(token=""):
    page = AppTest.from_string(SCRIPT, default_timeout=120)
    page.query_params["w"] = token
    return page.run()


def keep_table(store, token, size=KILOBYTE):
    digest = store.files.put(os.urandom(size))
    workspaces.update(store, token, {"table-file": digest, "table-name": f"{token}.csv"})
    return digest


def sweep_a_month_later(store, limits, monkeypatch):
    later = time.time() + 30 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    housekeeping.sweep(store, limits)


def test_only_visitors_work_expires(store, share, monkeypatch):
    before = keep_table(store, "before")
    own_run = store.create("search", "mine", "", "", {"file": store.files.put(b"rows")})
    limits = share()
    keep_table(store, "visitor")
    share(False)
    after = keep_table(store, "after")
    share()
    sweep_a_month_later(store, limits, monkeypatch)
    assert store.files.names() == {before, after, own_run.request["file"]}
    assert [run.name for run in store.runs()] == ["mine"]
    kept = [token for token in ("before", "visitor", "after") if workspaces.load(store, token)]
    assert kept == ["before", "after"]


def test_the_owners_link_shows_nothing_on_a_shared_server(store, share):
    keep_table(store, "owner")
    stored = workspaces.load(store, "owner")
    share()
    page = visit("owner")
    assert (page.text[0].value, "That work is kept" in page.warning[0].value) == ("no table", True)
    page.button[0].click().run()
    assert workspaces.load(store, "owner") == stored
    assert visit(page.session_state.token).text[0].value == "new.csv"
    share(False)
    assert visit("owner").session_state.token == "owner"


def test_the_owner_works_on_a_copy_of_a_visitors_workspace(store, share, monkeypatch):
    limits = share()
    keep_table(store, "visitor")
    share(False)
    page = visit("visitor")
    assert visit(page.session_state.token).text[0].value == "visitor.csv"
    page.button[0].click().run()
    assert workspaces.load(store, "visitor")["table-name"] == "visitor.csv"
    sweep_a_month_later(store, limits, monkeypatch)
    assert store.files.get(workspaces.load(store, page.session_state.token)["table-file"]) == b"new"


def test_a_visitor_of_an_earlier_release_keeps_their_work(store, share):
    """Their workspace has no mark, but they have a run. After one visit they need none."""
    with store.db.writing() as db:
        row = json.dumps({"table-name": "old.csv"}), time.time()
        db.execute("INSERT INTO workspaces VALUES ('early', ?, ?)", row)
    run = store.create("training", "old", "early", "", {})
    housekeeping.sweep(store, share())
    assert visit("early").text[0].value == "old.csv"
    housekeeping.delete(store, run)
    assert visit("early").text[0].value == "old.csv"


def test_the_owners_work_takes_none_of_the_visitors_room(store, share):
    keep_table(store, "owner", 900 * KILOBYTE)
    store.add_step(store.create("search", "mine", "", "", {}), 0, os.urandom(900 * KILOBYTE))
    limits = share(total_mb=0.5)
    keep_table(store, "first", 300 * KILOBYTE)
    housekeeping.check_room(store, limits, "second", [bytes(200 * KILOBYTE)])
    with pytest.raises(InputError, match="store is full"):
        housekeeping.check_room(store, limits, "second", [bytes(220 * KILOBYTE)])


def test_each_app_schedules_only_its_own_runs(store, share):
    store.claim(store.create("search", "owner, running", "", "", {"seed": 0}))
    store.create("search", "owner, waiting", "", "", {"seed": 1})
    first = store.create("matching", "first", "visitor", "", {"version": 0})
    store.create("search", "second", "visitor", "", {"seed": 1})
    queue.schedule(store, share())
    assert {run.name for run in store.runs(state="queued")} == {"owner, waiting", "second"}
    share(False)
    queue.schedule(store, None)
    assert {run.name for run in store.runs(state="queued")} == {"second"}
    assert queue.repeat(store, first).owner == ""


@pytest.mark.parametrize("limit", ["visitor_mb", "total_mb"])
def test_a_table_that_is_replaced_or_uploaded_again_does_not_count(store, share, limit):
    limits = share(**{limit: 0.5})
    old, new = keep_table(store, "a", 400 * KILOBYTE), bytes(400 * KILOBYTE)
    housekeeping.check_room(store, limits, "a", [store.files.get(old)])
    housekeeping.check_room(store, limits, "a", [new], replaced=old)
    store.files.put(new)  # A page stores an upload to try it, and then again to keep it.
    housekeeping.check_room(store, limits, "a", [new], replaced=old)
    with pytest.raises(InputError):
        housekeeping.check_room(store, limits, "a", [new])
    workspaces.update(store, "a", {"compare-files": {"still needed": old}})
    with pytest.raises(InputError):
        housekeeping.check_room(store, limits, "a", [new], replaced=old)
