"""The time and memory of `ensdiv match` on simulated goods, beside those of the peer.

    python -m benchmarks.records_scale [--splink PYTHON]

Memory is that of all processes together. PYTHON is an interpreter that has Splink.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.records_answers import f1, interviewed, positions
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Store
from sample_data.make_products import simulate


def timed(command: list[str | Path], home: Path) -> tuple[float, float]:
    """Give the seconds and the gigabytes that a command and its workers take."""
    start = time.perf_counter()
    environment = os.environ | {"ENSDIV_HOME": str(home)}
    quiet = subprocess.DEVNULL
    process, peak = psutil.Popen(command, env=environment, stdout=quiet, stderr=quiet), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"This failed: {command}")
    return time.perf_counter() - start, peak / 1e9


def slowest_answer(home: Path, truth: pd.DataFrame) -> float:
    """Give the most seconds from one of 100 answers to the next question and the new matches."""
    store = Store(home)
    matching = matchings.load(store, store.runs()[0]).matching
    assert matching is not None
    states = interviewed(matching, positions(matching.scored.linkage, truth))
    fresh, seconds = matchings.load(store, store.runs()[0]).matching, []
    assert fresh is not None
    for state in states:
        start, now = time.perf_counter(), fresh.with_answers(state.answers)
        _ = now.matches.found, now.interview and (now.interview.next_question, now.interview.change)
        seconds.append(time.perf_counter() - start)
    return max(seconds[1:])


def f1_of(file: Path, truth: pd.DataFrame) -> float:
    found = pd.read_csv(file, usecols=["id_a", "id_b"])
    ids = pd.Index(np.unique(pd.concat([found, truth])))
    return f1(*(pairs.apply(ids.get_indexer).to_numpy() for pairs in (found, truth)))


def measure(tables: list[pd.DataFrame], truth: pd.DataFrame, splink: str | None) -> pd.Series:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        files = [folder / f"table_{side}.csv" for side in "ab"][: len(tables)]
        for table, file in zip(tables, files, strict=True):
            table.to_csv(file, index=False)
        found, home = folder / "found.csv", folder / "home"
        command = [sys.executable, "-m", "ensdiv_core.cli.main", "match"]
        flags: list[str | Path] = ["--ask", folder / "questions.csv", "--output", found]
        seconds, gigabytes = timed([*command, *files, *flags], home)
        row = {
            "seconds to the first questions": seconds,
            "GB": gigabytes,
            "F1": f1_of(found, truth),
        }
        if splink:
            peer = timed([splink, Path(__file__).with_name("splink_peer.py"), folder, found], home)
            row["seconds, over Splink's"], row["GB, over Splink's"] = np.divide(
                (seconds, gigabytes), peer
            )
            row["Splink's F1"] = f1_of(found, truth)
        row["seconds for the slowest answer"] = slowest_answer(home, truth)
    return pd.Series(row)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splink", metavar="PYTHON")
    splink = parser.parse_args().splink
    ignore_training_limits()
    small, large = simulate(25_000), simulate(50_000)
    cases = {
        "one table of 50,000": measure([pd.concat(small[:2])], small[2], splink),
        "two tables of 50,000": measure(list(large[:2]), large[2], splink),
    }
    print(pd.DataFrame(cases).round(2).to_string())
