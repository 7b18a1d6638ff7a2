"""F1 of record matching with its defaults, from the tables alone and after some answers.

    python -m benchmarks.records_answers FOLDER... [--splink PYTHON]

Each FOLDER has table_a.csv, perhaps table_b.csv, and matches.csv. That list only answers the
questions and scores the result. PYTHON is an interpreter that has Splink, the peer.
"""

import argparse
import io
import subprocess
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core import read_table
from ensdiv_core.records.answers import Answer
from ensdiv_core.records.keys import ends_of, is_among, keys_of
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.workflows.matching import DEFAULTS, Matching, Tables, match, without_fields

N_ANSWERS, ONE_WRONG_IN = 100, 20
DRAWS_OF_WRONG_ANSWERS, AUDITS = 5, 200
LIST_LENGTHS = (20, 100)


def positions(linkage: Linkage, ids: pd.DataFrame) -> np.ndarray:
    left = linkage.typed[0].index.get_indexer(ids.iloc[:, 0])
    right = linkage.typed[-1].index.get_indexer(ids.iloc[:, 1])
    return np.column_stack([left, right + (0 if linkage.is_one_table else linkage.n_first)])


def found_by(matching: Matching) -> np.ndarray:
    return ends_of(matching.matches.found)


def f1(found: np.ndarray, truth: np.ndarray, without: ArrayLike = ()) -> float:
    found, truth = (ends[~is_among(ends, without)] for ends in (found, truth))
    return 200 * is_among(found, truth).sum() / (len(found) + len(truth))


def interviewed(
    start: Matching, truth: np.ndarray, wrong: ArrayLike = (), count: int = N_ANSWERS
) -> list[Matching]:
    """Give the matching after each answer. Second looks count, and can be answered wrongly too."""
    states = [start]
    while len(states) <= count:
        now = states[-1]
        if not (question := now.interview and now.interview.next_question):
            break
        left, right = now.scored.pairs.ends[question.pair].tolist()
        is_match = is_among([(left, right)], truth)[0] != np.isin(len(now.answers), wrong)
        answer = Answer(left, right, bool(is_match), question.purpose)
        states.append(now.with_answers((*now.answers, answer)))
    return states


def f1_unasked(matching: Matching, truth: np.ndarray) -> float:
    return f1(found_by(matching), truth, [answer[:2] for answer in matching.answers])


def has_settled(matching: Matching) -> bool:
    change = matching.interview and matching.interview.change
    return bool(change and change.has_settled)


def audit_coverage(matching: Matching, truth: np.ndarray) -> float:
    """Give the percentage of random audits whose interval holds the precision that they leave."""
    found, n_held = found_by(matching), 0
    for seed in range(AUDITS):
        blank = replace(matching.audit, seed=seed)
        verdicts = is_among(blank.to_check, truth).tolist()
        answers = [
            Answer(*pair, v, "audit") for pair, v in zip(blank.to_check, verdicts, strict=True)
        ]
        estimate = replace(blank, answers=tuple(answers)).precision
        confirmed, denied = ([a[:2] for a in answers if a.is_match is v] for v in (True, False))
        left = np.union1d(np.setdiff1d(keys_of(found), keys_of(denied)), keys_of(confirmed))
        precision = np.isin(left, keys_of(truth)).mean()
        n_held += bool(estimate and estimate.low - 1e-9 <= precision <= estimate.high + 1e-9)
    return 100 * n_held / AUDITS


def by_splink(python: str, folder: Path) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as temporary:
        output = Path(temporary, "found.csv")
        script = Path(__file__).with_name("splink_peer.py")
        subprocess.run([python, script, folder, output], check=True, capture_output=True)
        return pd.read_csv(output, dtype=str)


def measure(folder: Path, splink: str | None) -> dict[str, float]:
    read = [read_table(file, keep_case=True) for file in sorted(folder.glob("table_?.csv"))]
    tables = Tables(read[0], read[1] if len(read) > 1 else None)
    true_ids = pd.read_csv(folder / "matches.csv", dtype=str)
    start = unasked = match(tables)
    linkage = start.scored.linkage
    truth = positions(linkage, true_ids)
    # The page asks about stray columns before the start, with the first example. That counts
    # as an answer.
    spec = DEFAULTS
    if (strays := linkage.stray_fields) and is_among(strays.examples, truth)[0]:
        spec = replace(spec, fields=without_fields(linkage.second_names, strays.names))
        start = match(tables, spec)
    n_asked = int(strays is not None)
    n_left = N_ANSWERS - n_asked
    states = interviewed(start, truth, count=n_left)
    stop = next((state for state in states if has_settled(state)), states[-1])
    rng = np.random.default_rng(0)
    after_slips = []
    for _ in range(DRAWS_OF_WRONG_ANSWERS):
        wrong = rng.choice(n_left, N_ANSWERS // ONE_WRONG_IN, replace=False)
        after_slips.append(f1_unasked(interviewed(start, truth, wrong, n_left)[-1], truth))
    row = {}
    if splink:
        row["Splink"] = f1(positions(start.scored.linkage, by_splink(splink, folder)), truth)
    row |= {
        "no answers": f1(found_by(unasked), truth),
        "after the question on columns": f1(found_by(start), truth) if strays else np.nan,
        "40 answers": f1(found_by(states[: 41 - n_asked][-1]), truth),
        "100 answers": f1(found_by(states[-1]), truth),
        "100, on pairs not asked": f1_unasked(states[-1], truth),
        "the same, 1 in 20 wrong: mean": float(np.mean(after_slips)),
        "the same, 1 in 20 wrong: worst": min(after_slips),
        "answers until told to stop": len(stop.answers) + n_asked if has_settled(stop) else np.nan,
        "F1 then": f1(found_by(stop), truth) if has_settled(stop) else np.nan,
        "audits that hold the precision": audit_coverage(start, truth),
    }
    for length in LIST_LENGTHS:
        listed = true_ids.sample(min(length, len(true_ids)), random_state=0).to_csv(index=False)
        lists = [read_table(io.BytesIO(listed.encode()), keep_case=True)]
        with_list = match(tables._replace(lists=lists), spec)
        row[f"{length} listed matches"] = f1(found_by(with_list), truth)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--splink", metavar="PYTHON")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    table = pd.DataFrame({folder.name: measure(folder, given.splink) for folder in given.folders})
    print(table.assign(mean=table.mean(axis=1, skipna=False)).round(1).to_string())
