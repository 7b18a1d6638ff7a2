"""F1 in record matching, for MCSBFS and for a random forest on the same features.

    python -m benchmarks.records FOLDER...

Each FOLDER has table_a.csv, table_b.csv and matches.csv. Its split/ has two tables of its own, and
pairs.csv with the columns id_a, id_b, label and split (train, valid or test).

The first figures are those of the real `ensdiv match --complete`. Those on the split come from a
path that only this script runs, to stand beside the figures in papers.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score

from ensdiv_core import MCSBFSClassifier, read_table
from ensdiv_core.records.linkage import MATCH
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import make_pairs
from ensdiv_core.workflows.matching import MatchSpec, Tables, link


def forest() -> RandomForestClassifier:
    return RandomForestClassifier(100, random_state=0, n_jobs=-1)


def tables_of(folder: Path, listed: pd.DataFrame) -> Tables:
    files = (
        folder / "table_a.csv",
        folder / "table_b.csv",
        io.BytesIO(listed.to_csv(index=False).encode()),
    )
    first, second, known = (read_table(file, keep_case=True) for file in files)
    return Tables(first, second, [known])


def on_the_split(folder: Path) -> dict[str, float]:
    listed = pd.read_csv(folder / "pairs.csv", dtype={"id_a": str, "id_b": str})
    # A split can label one pair both ways. Here the list only says which pairs get features.
    linkage = link(tables_of(folder, listed.drop_duplicates(["id_a", "id_b"])), MatchSpec())
    pairs = make_pairs(linkage)
    ids = {
        "id_a": linkage.records.index[pairs.about["left"]],
        "id_b": linkage.records.index[pairs.about["right"]],
    }
    listed = listed.merge(pd.DataFrame(ids).reset_index(), validate="many_to_one")
    test = listed[listed["split"] == "test"]
    known = listed[(listed["split"] != "test") & ~listed["index"].isin(test["index"])]
    X, X_test = (pairs.features.iloc[part["index"]] for part in (known, test))
    models = {
        "split, MCSBFS": MCSBFSClassifier(random_state=0, n_jobs=-1),
        "split, forest": forest(),
    }
    return {
        name: f1_score(test["label"], m.fit(X, known["label"]).predict(X_test))
        for name, m in models.items()
    }


def by_the_command(folder: Path) -> dict[str, float]:
    files = ["table_a.csv", "table_b.csv", "--matches", "matches.csv", "--complete"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        printed = subprocess.check_output(
            [sys.executable, "-m", "ensdiv_core.cli.main", "match", *files, "--json"],
            cwd=folder,
            env=os.environ | {"ENSDIV_HOME": home},
        )
    found = json.loads(printed)
    rates = {name: found["held_out"][name] for name in ("f1", "precision", "recall")}
    return rates | {"matches kept": found["blocking_recall"]}


def by_a_forest(folder: Path) -> dict[str, float]:
    """On the command's pairs and folds."""
    spec = MatchSpec(is_complete=True)
    pairs = make_pairs(
        link(tables_of(folder, pd.read_csv(folder / "matches.csv", dtype=str)), spec)
    )
    X, y = pairs.features, pairs.labels
    probabilities = np.empty(len(y))
    for train, test in spec.scorer(pairs).parts:
        model = forest().fit(X.iloc[train], y[train])
        probabilities[test] = model.predict_proba(X.iloc[test])[:, MATCH]
    return {"forest": Matches(pairs, probabilities).held_out.f1}


if __name__ == "__main__":
    rows = {
        folder.name: by_the_command(folder) | by_a_forest(folder) | on_the_split(folder / "split")
        for folder in map(Path, sys.argv[1:])
    }
    print((100 * pd.DataFrame.from_dict(rows, orient="index")).round(1).to_string())
