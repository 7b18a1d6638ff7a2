"""Matches from the tables alone."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.present.matching import inputs, tables
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.records.clusters import pairs_within
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import make_pairs
from ensdiv_core.records.rivals import best_rival_of_each_end
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import read_with
from ensdiv_core.workflows.matching import DEFAULTS, Tables, choose_columns, link, match
from sample_data.make_products import simulate
from tests.records.people import f1, pairs_of, people, true_pairs, visible


def as_records(frame):
    return read_with(frame.to_csv(index=False).encode(), Options(holds_records=True))


def matched(*frames):
    return match(Tables(*map(as_records, frames)))


@pytest.mark.parametrize("copies", [[2], [2] + [1] * 19, [1, 1, 3, 5], [9]], ids=str)
def test_duplicates_are_found_however_many_there_are(copies):
    table = people(400 // max(2, sum(copies) // len(copies)), copies)
    matching = matched(visible(table))
    assert f1(matching, true_pairs(table)) > 0.93
    assert "first guess" in wording.headline(matching)


@pytest.mark.parametrize(
    ("copies", "sentence"),
    [([1, 2, 2], "No record has more than one"), ([2, 4, 1], "can have several matches")],
)
def test_it_is_worked_out_whether_a_record_has_several_matches(copies, sentence):
    table = people(200, copies)
    first, second = table[table["copy"] == 0], table[table["copy"] > 0]
    truth = {p for p in true_pairs(pd.concat([first, second])) if p[0] < len(first)}
    matching = matched(visible(first), visible(second))
    assert f1(matching, truth) > 0.95
    assert sentence in wording.shape(matching.matches)
    assert matching.matches.n_with_several[1] == 0


def test_goods_of_one_family_are_told_apart():
    a, b, known = simulate(300)
    found = tables.of_matches(matched(a, b).matches)
    assert len(found.merge(known)) > 0.88 * max(len(found), len(known))


@pytest.mark.parametrize(
    "frames",
    [
        [visible(people(300, [1], seed)) for seed in (0, 1)],
        [simulate(300, seed)[seed] for seed in (0, 1)],
        [visible(people(100, [1])).add_prefix("own "), simulate(100)[0]],
        [pd.DataFrame({"name": names}) for names in (["甲乙丙", "丁戊己"], ["abc", "def"])],
    ],
    ids=["people", "goods", "other columns", "no letter in common"],
)
def test_tables_with_nothing_in_common_are_said_to_have_none(frames):
    matching = matched(*frames)
    assert matching.matches.found["left"].nunique() <= 2
    assert "nothing in common" in wording.headline(matching)
    assert len(tables.joined(matching.matches)) >= sum(map(len, frames)) - 2


def test_a_table_without_duplicates_is_said_to_have_none():
    assert wording.headline(matched(visible(people(300, [1])))) == "No duplicates are found."


def test_a_tiny_table_has_its_duplicate_found():
    names = ["Blue Kettle Ltd", "Harbour Tools", "blue kettle ltd.", "Quiet Fans"]
    assert pairs_of(matched(pd.DataFrame({"firm": names, "town": list("ABAC")}))) == {(0, 2)}


@pytest.mark.parametrize("heading", ["name", "full name"])
def test_a_single_column_of_names_is_not_split(heading):
    names = ["Blue Kettle", "Harbour Tools", "BLUE  KETTLE", "Fans, Quiet", "Old Mill"]
    found = tables.of_clusters(matched(pd.DataFrame({heading: names})).matches)
    assert found[heading].tolist() == [names[at] for at in (0, 2, 1, 3, 4)]
    assert found["size"].tolist() == [2, 2, 1, 1, 1]


@pytest.mark.parametrize("n_rows", [2, 3, 12])
def test_rows_that_are_all_equal_are_one_cluster(n_rows):
    table = pd.DataFrame({"firm": ["Old Mill"] * n_rows, "town": "Bath"})
    assert set(matched(table).matches.cluster) == {0}


def test_many_copies_of_two_spellings_make_one_cluster():
    table = people(100, [2, 1])
    repeated = pd.concat([table, *[table[table["person"] == 0]] * 9], ignore_index=True)
    cluster = matched(visible(repeated)).matches.cluster
    assert len(set(cluster[repeated["person"] == 0])) == 1


@pytest.mark.parametrize("n_rows", [3, 100])
def test_columns_of_other_names_are_paired_by_their_content(n_rows):
    first = visible(people(100, [1])).assign(active=["yes", "no"] * 50)
    second = first[:n_rows].set_axis(["Full name", "where", "tel", "paid"], axis=1)
    columns = choose_columns(Tables(as_records(first), as_records(second)), DEFAULTS)
    assert columns.fields == {"name": "Full name", "street": "where", "phone": "tel"}
    assert "for active and paid" in inputs.compared(columns)
    joined = tables.joined(matched(first, second).matches).dropna(subset="score")
    assert joined["where (b)"].tolist() == first["street"][:n_rows].tolist()


def test_the_fullest_record_of_each_cluster_is_the_one_to_keep():
    table = visible(people(100, [1, 4]))
    found = tables.of_clusters(matched(table).matches)
    by_cluster = found.assign(n_filled=found[list(table)].count(axis=1)).groupby("cluster")
    assert (by_cluster["keep"].sum() == 1).all()
    assert (by_cluster["n_filled"].first() == by_cluster["n_filled"].max()).all()
    assert (by_cluster["n_filled"].min() < 3).any()
    as_typed = found.set_index("id").loc[[f"row {n + 1}" for n in table.index], list(table)]
    assert as_typed.fillna("").to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize("neighbours", [1, 9])
def test_a_chain_does_not_pull_unlike_records_into_one_cluster(neighbours):
    """Each record shares three of its four words with the next, and none with the fifth."""
    words = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike".split()
    chain = pd.DataFrame({"name": [" ".join(words[at : at + 4]) for at in range(10)]})
    pairs = make_pairs(link(Tables(as_records(chain)), DEFAULTS), neighbours)
    is_next = np.diff(pairs.ends).ravel() == 1
    matches = Matches(pairs, is_next * 0.9)
    assert matches.n_links_cut > 0
    assert 1 <= (matches.found["right"] - matches.found["left"]).max() <= 2


def test_the_best_rival_and_the_pairs_of_a_cluster_agree_with_loops():
    rng = np.random.default_rng(0)
    ends = np.unique(np.sort(rng.integers(12, size=(30, 2))), axis=0)
    ends = ends[ends[:, 0] < ends[:, 1]]
    values = rng.integers(1, 5, len(ends)) / 4
    slow = [
        [
            max((values[j] for j in range(len(ends)) if j != i and r in ends[j]), default=0)
            for r in e
        ]
        for i, e in enumerate(ends)
    ]
    assert best_rival_of_each_end(ends, values).tolist() == slow
    cluster = rng.integers(9, size=25)
    within = [[i, j] for i in range(25) for j in range(i + 1, 25) if cluster[i] == cluster[j]]
    assert sorted(pairs_within(cluster, 25).tolist()) == within
