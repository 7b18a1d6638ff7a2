"""The tables that a matching hands on. Every cell of a record is as it was typed."""

import numpy as np
import pandas as pd

from ensdiv_core.records.keys import ends_of, is_among
from ensdiv_core.records.known import OWN_HEADINGS
from ensdiv_core.records.linkage import CLASSES, UNKNOWN, Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import GROUP, LABEL
from ensdiv_core.tables.beside import beside

_ASSUMED_CLASSES = "match (assumed)", "non-match (assumed)"


def _both_records(linkage: Linkage, ends: np.ndarray, ours: dict[str, object]) -> pd.DataFrame:
    """Tabulate two ids, our columns, and both records' cells. A position of −1 gives blanks."""
    offsets = 0, 0 if linkage.is_one_table else linkage.n_first
    ids, sides = {}, {}
    for side, table, positions, offset in zip("ab", (0, -1), ends.T, offsets, strict=True):
        typed = linkage.typed[table]
        rows = np.where(positions < 0, -1, positions - offset)
        ids[f"id_{side}"] = typed.index.array.take(rows, allow_fill=True)
        sides[side] = typed.reset_index(drop=True).reindex(rows)
    cells = {
        f"{name} ({side})": rows[name].array
        for name in dict.fromkeys([*sides["a"], *sides["b"]])
        for side, rows in sides.items()
        if name in rows
    }
    return pd.DataFrame(ids | ours | cells)


def of_pairs(linkage: Linkage, pairs: pd.DataFrame) -> pd.DataFrame:
    """Tabulate pairs from `Matches.described`, with their score and what the user has said."""
    ours = {
        "score": pairs["score"].to_numpy().round(4),
        "known": np.array([*CLASSES, ""])[pairs["label"]],
    }
    return _both_records(linkage, ends_of(pairs), ours)


def of_matches(matches: Matches) -> pd.DataFrame:
    return of_pairs(matches.linkage, matches.found)


def joined(matches: Matches) -> pd.DataFrame:
    """Join two tables in the first one's order. A record with no match has a row of its own."""
    linkage, found = matches.linkage, matches.found
    alone = np.setdiff1d(np.arange(len(linkage.records)), found[["left", "right"]])
    is_first = alone < linkage.n_first
    ends = {"left": np.where(is_first, alone, -1), "right": np.where(is_first, -1, alone)}
    rows = pd.concat([found, pd.DataFrame(ends).assign(score=np.nan, label=UNKNOWN)])
    position = rows["left"].where(rows["left"] >= 0, rows["right"])
    table = of_pairs(linkage, rows.iloc[np.argsort(position.to_numpy(), kind="stable")])
    own_headings = {f"{name} (b)": f"{own} (b)" for name, own in linkage.second_names.items()}
    return table.rename(columns=own_headings)


def of_clusters(matches: Matches) -> pd.DataFrame:
    """List every record with its cluster, and mark one of each cluster as the one to keep.

    That is the record with the most filled cells and, of those, the one most like the others.
    """
    linkage, cluster, found = matches.linkage, matches.cluster, matches.found
    records = pd.concat(linkage.typed)
    n_filled = np.sum([cells.fillna("").str.strip() != "" for _, cells in records.items()], axis=0)
    scores = found["score"].fillna(matches.threshold).to_numpy().repeat(2)
    centrality = np.bincount(ends_of(found).ravel(), scores, len(records))
    best_first = pd.Series(cluster).iloc[np.lexsort((-centrality.round(6), -n_filled))]
    table = pd.DataFrame(
        {
            "cluster": cluster + 1,
            "size": np.bincount(cluster)[cluster],
            "id": records.index,
            "keep": (~best_first.duplicated()).astype(int).sort_index(),
        }
    )
    if not linkage.is_one_table:
        table.insert(2, "table", np.where(table.index < linkage.n_first, "a", "b"))
    order = ["size", "cluster", "keep"]
    return beside(table, records).sort_values(
        order, ascending=[False, True, False], ignore_index=True
    )


def of_answers(linkage: Linkage) -> pd.DataFrame:
    """Tabulate all that the user has said, as a list that can be read again."""
    known = linkage.known
    ours: dict[str, object] = {OWN_HEADINGS[2]: known["is_match"].to_numpy(int)}
    return _both_records(linkage, ends_of(known), ours)


def of_questions(linkage: Linkage, ends: np.ndarray) -> pd.DataFrame:
    """Tabulate pairs in the same form, with the answers left blank."""
    return _both_records(linkage, ends, {OWN_HEADINGS[2]: ""})


def feature_classes(linkage: Linkage) -> tuple[str, str]:
    return CLASSES if linkage.can_tell_precision else _ASSUMED_CLASSES


def of_features(matches: Matches) -> pd.DataFrame:
    """Tabulate the pairs that the user has labelled or, if those are too few, all as matched."""
    pairs = matches.pairs
    labels = pairs.labels
    if not matches.linkage.can_tell_precision:
        labels = (~is_among(pairs.ends, matches.found[["left", "right"]])).astype(int)
    rows = np.flatnonzero(labels != UNKNOWN)
    # Named at random, since a group's number follows its record's position.
    numbers = np.random.default_rng(0).permutation(len(matches.linkage.records))
    columns = {
        GROUP: np.char.add("g", numbers[pairs.groups[rows]].astype(str)),
        LABEL: np.array(feature_classes(matches.linkage))[labels[rows]],
    }
    return pairs.features.iloc[rows].assign(**columns).reset_index(drop=True)
