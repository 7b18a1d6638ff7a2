"""F1 of record matching with its defaults, when the list holds only a few of the matches.

    python -m benchmarks.records_partial FOLDER...

Each FOLDER has table_a.csv, table_b.csv and matches.csv. The list is drawn at random from
matches.csv, and the matches that are found are scored against the whole of that file.
"""

import io
import sys
from pathlib import Path

import pandas as pd

from ensdiv_core import read_table
from ensdiv_core.workflows.matching import Tables, match

LIST_LENGTHS = (20, 100)


def f1_with(folder: Path, n_listed: int) -> float:
    truth = pd.read_csv(folder / "matches.csv", dtype=str).set_axis(["id_a", "id_b"], axis=1)
    listed = io.BytesIO(truth.sample(n_listed, random_state=0).to_csv(index=False).encode())
    files = folder / "table_a.csv", folder / "table_b.csv", listed
    found = match(Tables(*(read_table(file, keep_case=True) for file in files)), n_threads=2)
    pairs = found.table(found.chosen)
    return 2 * len(pairs.merge(truth)) / (len(pairs) + len(truth))


if __name__ == "__main__":
    rows = {
        folder.name: {f"{count} listed": f1_with(folder, count) for count in LIST_LENGTHS}
        for folder in map(Path, sys.argv[1:])
    }
    print((100 * pd.DataFrame.from_dict(rows, orient="index")).round(1).to_string())
