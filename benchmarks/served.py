"""The app on loopback with an empty store, and a browser to visit it. For the other scripts."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from ensdiv_core.runs.store import Store

PATIENCE = 600_000


@dataclass(frozen=True)
class Served:
    address: str
    process: psutil.Process
    home: Path
    browser: Browser

    @property
    def store(self) -> Store:
        """Opened only on demand, since opening upgrades the store of an earlier release."""
        return Store(self.home)

    def visit(self, path: str = "") -> Page:
        page = self.browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE)
        page.goto(f"{self.address}/{path}")
        return page


@contextmanager
def served(*flags: str) -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "ensdiv_core.cli.main",
        "app",
        "--no-browser",
        f"--port={port}",
    ]
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        environment = os.environ | {"ENSDIV_HOME": home}
        server = subprocess.Popen([*command, *flags], env=environment, stdout=subprocess.DEVNULL)
        address = f"http://127.0.0.1:{port}"
        try:
            while not _answers(address):
                time.sleep(0.2)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            with closing(browser):  # The server would wait for a connection that it left open.
                yield Served(address, psutil.Process(server.pid), Path(home), browser)
        finally:
            store = Store(Path(home))
            for run in store.runs():
                store.end(run, "stopped")
            server.terminate()
            server.wait()
            time.sleep(1)  # For workers to leave the folder.


def _answers(address: str) -> bool:
    with suppress(OSError):
        return urllib.request.urlopen(f"{address}/_stcore/health").status == 200
    return False


def button(page: Page, key: str) -> Locator:
    return page.locator(f".st-key-{key} button:visible").first


def go(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()


def chart(page: Page, key: str, drawn: str = ".main-svg") -> Locator:
    return page.locator(f".st-key-{key} {drawn}").first


def until_shown(page: Page, words: str) -> None:
    """Looks every 50 ms, where Playwright's own waiting looks only twice a second."""
    page.wait_for_function("w => document.body.innerText.includes(w)", arg=words, polling=50)


def until_drawn(page: Page, selector: str) -> None:
    page.wait_for_function("s => document.querySelector(s)", arg=selector, polling=50)
