"""What the colony and the second objective add, with the same budget and folds.

    python -m benchmarks.ablation FOLDER [--only sonar,madelon]

FOLDER is as for accuracy.py, which gives the figures of the whole method.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.accuracy import held_out, tables_in

VARIANTS: dict[str, dict[str, Any]] = {
    "heuristic alone": {"alpha": 0},
    "no dissimilarity": {"method": "weighted", "dissimilarity_weight": 0},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    arguments = parser.parse_args()
    table = pd.DataFrame(columns=list(VARIANTS), dtype=float)
    for name, X, y in tables_in(arguments.folder, arguments.only):
        table.loc[name] = [held_out(X, y, **changes)["ensdiv"] for changes in VARIANTS.values()]
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())
