"""A default search on Sonar in Chromium, beside the same in another checkout, turn by turn.

    python -m benchmarks.search_wait FOLDER [--turns 3]

Each turn starts a server with an empty store, opens Sonar, waits for its heatmaps, and presses
Start on the Search page. A first turn of each, which may have code to compile, is not counted.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from benchmarks.served import button, chart, go, served, until_drawn, until_shown


def waits(checkout: Path) -> dict[str, float]:
    with served(checkout=checkout) as app:
        page = app.visit()
        button(page, "sample-sonar").click()
        chart(page, "heatmap-df", ".ytick:nth-child(7)").wait_for()
        go(page, "Search")
        page.get_by_text("Takes about").wait_for()
        start = time.perf_counter()
        button(page, "start").click()
        until_drawn(page, ".st-key-archive .point")
        to_points = time.perf_counter() - start
        until_shown(page, "held-out rows (5 folds)")
        return {"first points": to_points, "result": time.perf_counter() - start}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    checkouts = {"this": Path(), "other": arguments.other}
    turns = [
        {
            (name, what): seconds
            for name, checkout in checkouts.items()
            for what, seconds in waits(checkout).items()
        }
        for _ in range(1 + arguments.turns)
    ]
    table = pd.DataFrame(turns[1:]).agg(["median", "min", "max"]).T
    print(table.round(1).to_string())
    ratio = table.loc[[("this", "result"), ("other", "result")], "median"]
    print(f"To the result, this checkout takes {ratio.iloc[0] / ratio.iloc[1]:.2f} of the time.")
