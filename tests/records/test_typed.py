"""Records are compared, and come back, as they were typed."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.records.columns import pair_by_name
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import MATCH, make_pairs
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
    return lambda known=KNOWN: matching.link(Tables(*map(as_table, (A, B, known))), spec)


@pytest.fixture(scope="module")
def found(link):
    pairs = make_pairs(link())
    return Matches(pairs, (pairs.about["label"] == MATCH).to_numpy(float))


def test_matches_and_clusters_hold_every_column_as_typed(found):
    matches = found.table(found.chosen).sort_values("id_b")
    for side, table in {"a": A.iloc[ORDER], "b": B}.items():
        columns = [f"id_{side}", *(f"{name} ({side})" for name in table.columns[1:])]
        assert matches[columns].to_numpy().tolist() == table.to_numpy().tolist()
    clusters = found.clusters().sort_values("id")
    for side, table in {"a": A, "b": B}.items():
        rows = clusters[clusters["table"] == side]
        assert rows[list(table)].to_numpy().tolist() == table.to_numpy().tolist()


def test_codes_are_compared_as_text_and_amounts_as_numbers(found):
    kinds = {name: dtype.kind for name, dtype in found.linkage.records.dtypes.items()}
    assert kinds == {"name": "O", "zip": "O", "phone": "O", "price": "f", "seen": "M"}
    of_matches = found.pairs.features[found.pairs.about["label"] == MATCH]
    assert (of_matches[["zip: edit similarity", "phone: edit similarity"]] == 1).all(axis=None)


@pytest.mark.parametrize("known", [KNOWN.iloc[:, ::-1], KNOWN.astype(int), KNOWN.astype(float)])
def test_the_list_may_be_reversed_or_have_lost_its_zeros(link, known):
    assert link(known).known.equals(link().known)


def test_hindi_and_thai_words_stay_whole(as_table):
    words = ["राम कुमार", "สมชาย ใจดี"]
    assert Texts(pd.Series(words)).text.tolist() == words
    table = as_table(pd.DataFrame({"id": ["a", "b"], "नाम": [1, 2], "नीम": [3, 4]}))
    assert list(pair_by_name(table, None, ("id", "id"))) == ["नाम", "नीम"]
