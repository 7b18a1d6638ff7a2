"""A class on a shared server, in Chromium on the same machine.

    python -m benchmarks.classroom           # 30 visitors: a sample, its heatmaps, a short search
    python -m benchmarks.classroom memory    # the server's memory through a ten-minute live run
    python -m benchmarks.classroom neighbour # page switches while another's 15 MB table trains

The visitors act one after another and all stay connected, so their searches share the queue.
"""

import sys
import threading
import time
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page
from sklearn.datasets import make_classification

from benchmarks.responsiveness import LANDMARKS
from benchmarks.served import Served, button, chart, go, served, until_shown
from ensdiv_core.tables.samples import SAMPLES

VISITORS, MINUTES = 30, 10


def set_members(page: Page, count: int) -> None:
    page.locator(".st-key-search-members input").fill(str(count))
    page.keyboard.press("Enter")
    page.wait_for_timeout(300)


def watch_peaks(app: Served, peaks: dict[str, float]) -> None:
    while True:
        with suppress(psutil.Error):
            workers = [
                p for p in app.process.children() if "ensdiv_core.runs.worker" in p.cmdline()
            ]
            server = app.process.memory_info().rss / 2**20
            everything = server + sum(worker.memory_info().rss for worker in workers) / 2**20
            now = {"server, MB": server, "with workers, MB": everything, "workers": len(workers)}
            peaks |= {name: round(max(value, peaks.get(name, 0))) for name, value in now.items()}
        time.sleep(0.2)


def a_class(app: Served) -> None:
    peaks: dict[str, float] = {}
    threading.Thread(target=watch_peaks, args=(app, peaks), daemon=True).start()
    pages, waits, began = [app.visit() for _ in range(VISITORS)], [], time.time()
    for number, page in enumerate(pages):
        sample = button(page, f"sample-{SAMPLES[number % len(SAMPLES)].key}")
        sample.wait_for()
        start = time.perf_counter()
        sample.click()
        chart(page, "heatmap-df").wait_for()
        waits.append([time.perf_counter() - start])
        go(page, "Search")
        set_members(page, 5)
    for page, wait in zip(pages, waits, strict=True):
        start = time.perf_counter()
        button(page, "start").click()
        page.locator(".st-key-run-state").wait_for()
        wait.append(time.perf_counter() - start)
    for page in pages:
        page.locator(".st-key-baseline").wait_for()
    ended, runs = time.time(), {run.owner: run for run in app.store.runs(kind="search")}
    errors = strangers = 0
    for page in pages:
        errors += page.get_by_test_id("stAlertContentError").count()
        go(page, "Runs")
        listed = page.locator(".st-key-runs-open")
        [token] = parse_qs(urlsplit(page.url).query)["w"]
        listed.get_by_text(runs[token].name).first.wait_for()
        strangers += listed.get_by_role("radio").count() - 1
    print(f"Runs done: {sum(run.state == 'done' for run in runs.values())} of {VISITORS}")
    print(f"Errors: {errors}. Runs of others in view: {strangers}. Peaks: {peaks}")
    for what, seconds in zip(["heatmaps", "answer to Start"], np.transpose(waits), strict=True):
        print(f"Wait for the {what}: median {np.median(seconds):.1f} s, most {seconds.max():.1f} s")
    print(f"Longest in the queue: {max(run.started - run.queued for run in runs.values()):.0f} s")
    print(f"From the first click to the last result: {ended - began:.0f} s")


def a_long_run(app: Served) -> None:
    page = app.visit("search")
    button(page, "sample-sonar").click()
    button(page, "search-settings").click()
    page.get_by_role("radio", name="Published", exact=True).click()
    page.keyboard.press("Escape")
    set_members(page, 41)
    button(page, "start").click()
    for minute in range(1, MINUTES + 1):
        page.wait_for_timeout(60_000)
        status = page.locator(".st-key-run-state").inner_text().partition("\n")[0]
        print(
            f"Minute {minute}: {app.process.memory_info().rss / 2**20:.0f} MB. {status}", flush=True
        )


def a_busy_neighbour(app: Served) -> None:
    """The peer is the same visitor's page switches before the neighbour comes."""
    page, neighbour = app.visit(), app.visit()
    button(page, "sample-sonar").click()
    chart(page, "heatmap-df").wait_for()
    page.locator(".st-key-training-state").wait_for(state="hidden")

    def round_of_switches() -> list[float]:
        seconds = []
        for title in ("Data", "Diversity", "Team", "Runs"):
            start = time.perf_counter()
            go(page, title)
            until_shown(page, LANDMARKS[title])
            seconds.append(time.perf_counter() - start)
            page.wait_for_selector("[data-test-script-state=notRunning]")
        return seconds

    round_of_switches()
    alone = [seconds for _ in range(4) for seconds in round_of_switches()]
    X, y = make_classification(100_000, 20, random_state=0)
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y)
    table.to_csv(path := app.store.folder / "large.csv", index=False)
    neighbour.locator(".st-key-upload input[type=file]").set_input_files(path)
    button(neighbour, "to-diversity").click()
    neighbour.locator(".st-key-training-state").wait_for()
    beside = []
    while any(run.is_active for run in app.store.runs()):
        beside += round_of_switches()
    print(f"A table of {path.stat().st_size / 1e6:.0f} MB")
    for when, seconds in {"alone": alone, "while it trains": beside}.items():
        print(
            f"{len(seconds)} page switches {when}: median {np.median(seconds):.2f} s "
            f"({np.median(seconds) / np.median(alone):.1f} times), at most {max(seconds):.2f} s, "
            f"{sum(each >= 1 for each in seconds)} of a second or more"
        )


if __name__ == "__main__":
    with served("--shared", f"--run-minutes={2 * MINUTES}") as app:
        scenes = {"memory": a_long_run, "neighbour": a_busy_neighbour}
        scenes.get("".join(sys.argv[1:]), a_class)(app)
