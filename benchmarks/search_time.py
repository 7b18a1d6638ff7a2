"""`ensdiv search` with its defaults, beside the same in another checkout, turn by turn.

    python -m benchmarks.search_time FOLDER FILE... [--turns 2]

Each turn has an empty store. "The search" is its run with the five held-out folds, once its worker
has started. "The command" also reads the file, and trains the classifiers for the verdict.
A first search on a sample, which may have code to compile, is not counted.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pandas as pd

LAUNCH = "from ensdiv_core.cli.main import main; main()"


def seconds_of(checkout: Path, file: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"ENSDIV_HOME": home, "PYTHONPATH": str(checkout.resolve())}
        command = [sys.executable, "-c", LAUNCH, "search", str(file.resolve())]
        start = time.perf_counter()
        subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
        whole = time.perf_counter() - start
        with closing(sqlite3.connect(Path(home, "store.sqlite"))) as store:
            [(search,)] = store.execute("SELECT worked FROM runs WHERE kind = 'search'")
    return {"the search": search, "the command": whole}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--turns", type=int, default=2)
    arguments = parser.parse_args()
    checkouts = {"this": Path(), "other": arguments.other}
    for checkout in checkouts.values():
        seconds_of(checkout, Path("sample_data/wine.csv"))
    for file in arguments.files:
        turns = [
            pd.DataFrame({name: seconds_of(checkout, file) for name, checkout in checkouts.items()})
            for _ in range(arguments.turns)
        ]
        table = pd.concat(turns).groupby(level=0, sort=False).median()
        print(
            file.name,
            table.assign(ratio=table["this"] / table["other"]).round(2),
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    main()
