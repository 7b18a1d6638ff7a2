"""The app with a store that is in trouble, and with two tabs."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from streamlit.testing.v1 import AppTest

from ensdiv_core.runs import database, workspaces
from ensdiv_core.runs.store import Store

SCRIPT = """
import streamlit as st
from pages.parts.common import workspace
from pages.parts.common import text
with text.explained():
    workspace.attach()
    if st.button("Choose"):
        workspace.change({"seed": 4}, forget=["aim"])
    st.text(f"{len(workspace.store().runs())} runs, seed {workspace.get('seed')}")
"""


def visit(token=""):
    page = AppTest.from_string(SCRIPT, default_timeout=120)
    page.query_params["w"] = token
    return page.run()


def said(page):
    assert not page.exception
    shown = " ".join(part.value for part in [*page.error, *page.warning, *page.text])
    return shown.replace("\\", "").replace("\N{WORD JOINER}", "")


def test_the_runs_are_shown_on_a_full_disk(small_disk):
    shutil.copytree(
        Path(__file__).parents[1] / "assets" / "store-2", Store().folder, dirs_exist_ok=True
    )
    small_disk()
    words = said(visit())
    assert "disk is full" in words
    assert words.endswith("3 runs, seed None")


def test_choices_that_could_not_be_stored_hold_and_are_stored_later(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0)
    workspaces.update(store, "a", {"aim": "f1", "members": 3})
    page = visit("a")
    with closing(sqlite3.connect(store.folder / "store.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        words = said(page.button[0].click().run().run())
    assert "locked by another program" in words
    assert words.endswith("seed 4")
    assert said(page.run()) == "0 runs, seed 4"
    assert workspaces.load(store, "a") == {"members": 3, "seed": 4}


def test_after_the_store_is_deleted_a_reload_starts_afresh(home):
    page = visit()
    shutil.rmtree(home)
    assert "was deleted or moved" in said(page.run())
    assert said(visit()) == "0 runs, seed None"


def test_a_tab_with_another_file_takes_all_choices_about_it_along(store):
    workspaces.update(store, "a", {"table-file": "wine", "table-positive": "1", "seed": 4})
    in_tab = {"table-file": "sonar", "table-label": "Class", "table-folds": "time"}
    workspaces.update(store, "a", {"table-folds": "time"}, in_tab=in_tab)
    assert workspaces.load(store, "a") == in_tab | {"seed": 4}
