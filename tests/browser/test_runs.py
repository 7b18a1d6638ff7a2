"""An action on a run stays with that run."""

import re

import pandas as pd
import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from ensdiv_core.runs import formats
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.overview import title
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.settings import settings_for

pytestmark = pytest.mark.slow


@pytest.fixture
def finished(served_store, wine):
    """Three searches of one name, the oldest first. Their seeds differ."""
    runs = []
    for seed in range(3):
        design = SearchDesign(
            settings_for("recommended", n_members=1, n_iterations=1), n_folds=2, seed=seed
        )
        order = searches.request(searches.Source("wine.csv"), wine, design)
        for data in order.files:
            served_store.files.put(data)
        runs.append(
            run := served_store.create(
                "search", "wine", "", order.subject, to_builtins(order.request)
            )
        )
        [round_] = [
            e for e in advance(wine, design, design.folds(wine), [], 1) if isinstance(e, Round)
        ]
        served_store.add_step(run, 0, formats.write_round(round_))
        served_store.end(run, "done")
    return runs


def open_run(visitor, position):
    visitor.part("runs-open").locator("strong").nth(position).click()
    visitor.settle()
    visitor.settle()


def test_rename_repeat_and_delete_act_on_the_open_run(finished, visitor, served_store, wait_for):
    oldest, middle, newest = finished
    visitor.go("Runs")
    open_run(visitor, 2)
    visitor.press(f"rename-{oldest.id}")
    visitor.enter(f"name-{oldest.id}", "mine")
    visitor.escape()
    visitor.sees("The open run is mine")
    visitor.select("runs-beside", title(middle))
    visitor.sees("mine, Seed: 0")
    visitor.sees("wine, Seed: 1")
    first, second = (
        visitor.chart(key).evaluate("box => box._fullLayout.yaxis.range")
        for key in ("first-run", "second-run")
    )
    assert first == second

    open_run(visitor, 0)
    expect(visitor.part("second-run")).to_have_count(0)
    open_run(visitor, 2)
    visitor.chart("second-run")
    visitor.double_click(visitor.part("repeat").locator("button:visible"))
    repeated, *others = served_store.runs(kind="search")
    assert (repeated.name, repeated.request, len(others)) == ("mine", oldest.request, 3)
    wait_for(lambda: served_store.run(repeated.id).state == "done")
    visitor.sees("A team of 1 gets")
    expect(visitor.part("second-run")).to_have_count(0)

    open_run(visitor, 2)
    visitor.press(f"delete-{middle.id}")
    visitor.sees(re.compile(r"Delete “wine \(search of .*” and its results"))
    visitor.double_click(visitor.page.get_by_role("button", name="Delete it for good"))
    visitor.sees("is deleted")
    assert [run.id for run in served_store.runs(kind="search")] == [
        repeated.id,
        newest.id,
        oldest.id,
    ]


def test_a_live_run_gives_its_numbers_and_says_why_it_is_not_repeated(visitor, served_store):
    visitor.go("Search")
    visitor.press("sample-wine")
    visitor.enter("search-members", "199")
    visitor.press("start")
    visitor.sees(re.compile(r"Pareto archive of member ([2-9]|\d\d)"))
    for _ in range(3):
        assert {"Tried", "Pareto archive"} <= set(
            pd.read_csv(visitor.download("archive-download"))["point"]
        )
    visitor.enter("search-members", "5")
    visitor.sees("Members: 199 (now 5)")
    visitor.go("Runs")
    visitor.press("repeat")
    visitor.sees("is still under way")
    assert len(served_store.runs(kind="search")) == 1
    expect(visitor.part("stop")).to_be_visible()
