"""Records are compared, and come back, as they were typed."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.present.matching import tables
from ensdiv_core.records.columns import pair_columns
from ensdiv_core.records.linkage import MATCH
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import make_pairs
from ensdiv_core.records.texts import Texts
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import MatchSpec, Tables
from sample_data.make_products import simulate

NAMES = simulate(30)[0]["name"].tolist()
ORDER = np.random.default_rng(0).permutation(30)
A = pd.DataFrame(
    {
        "id": [f"{n:04}" for n in range(1, 31)],
        "name": NAMES,
        "zip": [f"{1000 + 37 * n:05}" for n in range(30)],
        "phone": [str(5550100000 + 41 * n) for n in range(30)],
        "price": [f"{n * 3}.50" for n in range(30)],
        "seen": [f"{n % 28 + 1:02}/03/2024" for n in range(30)],
        "batch id": [str(2**60 + n) for n in range(30)],
    }
)
B = A.iloc[ORDER].assign(id=A["id"].array).drop(columns="batch id").assign(note=" new")
B.iloc[:3, 3] = [f"555-{phone[3:]}" for phone in B["phone"][:3]]
KNOWN = pd.DataFrame({"id_a": A["id"].array[ORDER], "id_b": B["id"].array})


@pytest.fixture(scope="module")
def link(as_table):
    spec = MatchSpec(is_complete=True)
    return lambda known=KNOWN: matching.link(
        Tables(as_table(A), as_table(B), [as_table(known)]), spec
    )


@pytest.fixture(scope="module")
def found(link):
    pairs = make_pairs(link())
    return Matches(pairs, (pairs.labels == MATCH) * 1.0)


def test_matches_and_clusters_hold_every_column_as_typed(found):
    matches = tables.of_matches(found).sort_values("id_b")
    for side, table in {"a": A.iloc[ORDER], "b": B}.items():
        columns = [f"id_{side}", *(f"{name} ({side})" for name in table.columns[1:])]
        assert matches[columns].to_numpy().tolist() == table.to_numpy().tolist()
    clusters = tables.of_clusters(found).sort_values("id")
    for side, table in {"a": A, "b": B}.items():
        rows = clusters[clusters["table"] == side]
        assert rows[list(table)].to_numpy().tolist() == table.to_numpy().tolist()


def test_the_joined_tables_hold_each_record_once_and_as_typed(found):
    only_some = replace(found, scores=np.where(found.pairs.ends[:, 0] < 10, found.scores, 0))
    joined = tables.joined(only_some)
    assert (len(joined), joined["score"].count()) == (50, 10)
    for side, table in {"a": A, "b": B}.items():
        columns = [f"id_{side}", *(f"{name} ({side})" for name in table.columns[1:])]
        rows = joined[columns].dropna(how="all").sort_values(f"id_{side}")
        assert rows.to_numpy().tolist() == table.to_numpy().tolist()


def test_codes_are_compared_as_text_and_amounts_as_numbers(found):
    kinds = {name: dtype.kind for name, dtype in found.linkage.records.dtypes.items()}
    assert kinds == {"name": "O", "zip": "O", "phone": "O", "price": "f", "seen": "M"}
    of_matches = found.pairs.features[found.pairs.labels == MATCH]
    assert (of_matches[["zip: edit similarity", "phone: edit similarity"]] == 1).all(axis=None)


@pytest.mark.parametrize("known", [KNOWN.iloc[:, ::-1], KNOWN.astype(int), KNOWN.astype(float)])
def test_the_list_may_be_reversed_or_have_lost_its_zeros(link, known):
    assert link(known).known.equals(link().known)


def test_hindi_and_thai_words_stay_whole(as_table):
    words = ["राम कुमार", "สมชาย ใจดี"]
    assert Texts(pd.Series(words)).text.tolist() == words
    table = as_table(pd.DataFrame({"id": ["a", "b"], "नाम": [1, 2], "नीम": [3, 4]}))
    assert list(pair_columns(table, None, ("id", "id"))) == ["नाम", "नीम"]
