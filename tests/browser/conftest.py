import os
import shutil
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from ensdiv_core.runs import housekeeping, workspaces
from ensdiv_core.runs.store import Store

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def serve(browser, tmp_path_factory, wait_for):
    @contextmanager
    def serving(*flags, home=None, path=""):
        home = home or tmp_path_factory.mktemp("served")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = ["-m", "ensdiv_core.cli.main", "app", "--no-browser", f"--port={port}", *flags]
        server = subprocess.Popen(
            [sys.executable, *command], env=os.environ | {"ENSDIV_HOME": str(home)}
        )
        address = f"http://127.0.0.1:{port}{path}"

        def answers():
            assert server.poll() is None
            with suppress(OSError):
                return urllib.request.urlopen(f"{address}/_stcore/health").status == 200

        try:
            wait_for(answers)
            yield address, server
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(20)  # It waits for every connection that the browser has left open.
            server.kill()
            server.wait()
            store = Store(home)
            for run in store.runs():
                store.end(run, "stopped")

    return serving


@pytest.fixture(scope="session")
def served_home(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def address(serve, served_home):
    with serve(home=served_home) as (address, _):
        yield address


@pytest.fixture
def served_store(address, served_home):
    """The store behind `visitor`. No run outlives its test."""
    store = Store(served_home)
    yield store
    for run in store.runs():
        housekeeping.delete(store, run)


class Visitor:
    """A browser tab, with the few moves that Streamlit needs."""

    def __init__(self, browser, address, locale="en-US"):
        self.page = browser.new_page(viewport={"width": 1366, "height": 900}, locale=locale)
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.devtools = self.page.context.new_cdp_session(self.page)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        self.page.get_by_test_id("stHeading").first.wait_for()
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(400)
        self.page.wait_for_selector("[data-test-script-state=notRunning]")

    def stored(self, store):
        """This visitor's choices."""
        self.page.wait_for_url("**/*w=*")
        return workspaces.load(store, parse_qs(urlsplit(self.page.url).query)["w"][0])

    def slow_down(self, times):
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": times})

    def escape(self):
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)

    def double_click(self, locator, pause=250):
        """As slowly as people do it, so that the page can change between the two clicks."""
        locator.hover()
        box = locator.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(pause)
        self.settle()

    def part(self, key):
        return self.page.locator(f".st-key-{key}")

    def press(self, key):
        self.part(key).locator("button:visible").first.click()
        self.settle()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.settle()

    def wait_for_training(self):
        expect(self.part("training-state")).to_have_count(0)
        self.settle()

    def tab(self, title):
        self.page.get_by_role("tab", name=title).click()
        self.settle()

    def upload(self, path, key="upload"):
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.part(key).locator("input[type=file]").set_input_files(path)
        self.settle()  # The page runs only some time after the file has arrived.
        self.settle()

    def select(self, key, option):
        self.part(key).locator("input").click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def enter(self, key, value):
        field = self.part(key).locator("input")
        expect(field).to_have_count(1)  # While the page is drawn, an old one can still be there.
        field.fill(value)
        self.page.keyboard.press("Enter")
        self.settle()

    def ask_for_a_long_search(self):
        """Settings with which a search outlasts any test. It is not started yet."""
        self.go("Search")
        self.enter("search-members", "195")
        self.press("search-settings")
        self.enter("search-expert-recommended-n_ants", "1000")
        self.escape()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def chart(self, key):
        self.part(key).locator(".main-svg").first.wait_for()
        return self.part(key).locator(".ensdiv-chart")

    def cells(self, key):
        """A table's text, row by row. It is drawn on a canvas, with a copy for screen readers."""
        rows = self.part(key).locator("tr")
        rows.nth(1).wait_for(state="attached")
        return [row.locator("th, td").all_text_contents() for row in rows.all()]

    def click_point(self, key, x, y):
        """Click a chart at a place given in its own units."""
        chart = self.chart(key)
        chart.scroll_into_view_if_needed()
        place = chart.evaluate(
            """(box, [x, y]) => {
                const {xaxis, yaxis} = box._fullLayout, at = box.getBoundingClientRect();
                return [at.x + xaxis._offset + xaxis.d2p(x), at.y + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )
        self.page.mouse.move(*place)
        self.page.wait_for_timeout(200)
        self.page.mouse.click(*place)
        self.settle()

    def download(self, key):
        """The files of a chart or a table, such as `moves-svg`, are in its menu."""
        menu = self.part(f"downloads-{key.rpartition('-')[0]}")
        self.part(key).or_(menu).first.wait_for()
        if is_in_menu := menu.count():
            menu.locator("button:visible").first.click()
        with self.page.expect_download() as download:
            self.part(key).locator("button:visible").first.click()
        if is_in_menu:
            self.escape()
        return download.value.path()


@pytest.fixture
def visit(browser):
    """Every visitor must meet no script error, and ask no other host for anything."""
    visitors = []

    def open_tab(address, **how):
        visitors.append((Visitor(browser, address, **how), urlsplit(address).netloc))
        return visitors[-1][0]

    yield open_tab
    for visitor, origin in visitors:
        faults = visitor.page.get_by_text("a fault of its own").count()
        visitor.page.close()
        assert not faults
        assert not visitor.errors
        assert [
            url for url in visitor.requests if origin not in url and url.startswith("http")
        ] == []


@pytest.fixture
def visitor(visit, address, served_store):
    return visit(address)
