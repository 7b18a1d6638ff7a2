"""What a user waits for in Chromium, with a warm server.

python -m benchmarks.responsiveness [TABLE]

With a TABLE, it times only the moves on its Team page.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Page

from benchmarks.reading import simulated
from benchmarks.served import button, chart, go, served, until_drawn, until_shown

LANDMARKS = {
    "Data": "Class balance",
    "Diversity": "Double fault:",
    "Team": "click one to make it",
    "Search": "builds a team one member",
    "Compare": "Every method gets",
    "Match records": "Upload one table or two",
    "Runs": "are kept here",
    "Learn": "The vote against Q",
}


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.2f} s")


def moves(page: Page, table: str) -> None:
    """Click a move on the chart, and wait for the card to change."""
    page.locator(".st-key-upload input").set_input_files(table)
    chart(page, "class-balance").wait_for()
    go(page, "Team")
    chart(page, "moves", ".ytick:nth-child(7)").wait_for(timeout=0)
    card, seconds = "document.querySelector('.st-key-verdict')?.innerText", []
    for row in range(10):
        page.wait_for_timeout(2000)
        page.wait_for_selector("[data-test-script-state=notRunning]")
        plot = chart(page, "moves", ".nsewdrag")
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        assert box is not None
        place = box["x"] + box["width"] / 2, box["y"] + box["height"] * (row % 3 + 3.5) / 7
        page.mouse.move(*place)
        page.wait_for_timeout(300)
        before, start = page.evaluate(card), time.perf_counter()
        page.mouse.click(*place)
        page.wait_for_function(f"before => ({card} ?? before) !== before", arg=before, polling=20)
        seconds.append(time.perf_counter() - start)
    print(f"From a move to the new card: {median(seconds):.2f} s, and at most {max(seconds):.2f} s")


def main() -> None:
    with served() as app:
        if sys.argv[1:]:
            return moves(app.visit(), sys.argv[1])
        warming = app.visit()
        button(warming, "sample-wine").click()
        chart(warming, "heatmap-df", ".ytick:nth-child(7)").wait_for()
        go(warming, "Search")
        warming.get_by_text("Takes about").wait_for()
        warming.close()

        page = app.visit()
        button(page, "sample-sonar").wait_for()
        with timed("From a click on Sonar, not yet trained, to heatmaps of all seven"):
            with timed("To the first heatmaps"):
                button(page, "sample-sonar").click()
                until_drawn(page, ".st-key-heatmap-df .heatmaplayer image")
            until_drawn(page, ".st-key-heatmap-df .ytick:nth-child(7)")
        for title, landmark in LANDMARKS.items():
            with timed(f"To the {title} page"):
                go(page, title)
                until_shown(page, landmark)
            page.wait_for_selector("[data-test-script-state=notRunning]")

        page, wide = app.visit(), app.store.folder / "wide.csv"
        wide.write_bytes(simulated(1000, 5000))
        button(page, "sample-sonar").wait_for()
        with timed("From an upload of 5,000 columns to the Data page"):
            page.locator("input[type=file]").set_input_files(wide)
            page.get_by_text("label first").wait_for()
        with timed("To its Columns tab"):
            page.get_by_role("tab", name="Columns").click()
            page.get_by_text("Click a kind").wait_for()


if __name__ == "__main__":
    main()
