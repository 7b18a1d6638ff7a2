"""A long column about something else, such as a note on each customer."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.workflows.matching import DEFAULTS, MatchSpec, Tables, choose_columns, link, match
from sample_data.make_products import simulate
from tests.records.people import f1, notes, people, true_pairs, visible
from tests.records.test_first_matches import as_records

PEOPLE = people(200, [1, 1, 1, 2])
WITH_NOTES = visible(PEOPLE).assign(note=notes(250), wish=notes(250, 1))


def strays(*frames):
    return link(Tables(*map(as_records, frames)), DEFAULTS).stray_fields


def with_answers(pairs, answers):
    rows = pd.DataFrame(np.array(pairs) + 1, columns=["id_a", "id_b"]).map("row {}".format)
    return Tables(as_records(WITH_NOTES), None, [as_records(rows.assign(match=answers))])


@pytest.mark.parametrize("copies", [[2] + [1] * 19, [1, 2], [6]], ids=str)
def test_a_note_is_found_however_many_duplicates_it_hides(copies):
    table = people(300, copies)
    names, examples, _ = strays(visible(table).assign(note=notes(len(table))))
    assert names == ["note"]
    assert len(set(map(tuple, examples.tolist())) & true_pairs(table)) == 3


def test_a_note_is_found_in_two_tables_with_examples_from_both():
    first = visible(people(80, [1]))
    names, examples, _ = strays(first.assign(note=notes(80)), first[::-1].assign(note=notes(80, 1)))
    assert names == ["note"]
    assert [left + right for left, right in examples] == [159] * 3


def test_only_the_long_texts_of_an_order_are_asked_about():
    customers, rng = people(100, [1, 2, 5]), np.random.default_rng(0)
    orders = visible(customers).assign(
        item=rng.choice(notes(50), len(customers)),
        clerk=rng.choice(["Ax", "Bo", "Cy", "Du", "El", "Fi"], len(customers)),
        day=pd.date_range("2020-01-01", periods=len(customers)),
        paid=pd.date_range("2021-01-01", periods=len(customers)),
        amount=rng.integers(1, 9999, len(customers)),
    )
    assert strays(orders).names == ["item"]


def test_notes_that_are_often_blank_are_found_together():
    table = WITH_NOTES.copy()
    table[["note", "wish"]] = table[["note", "wish"]].mask(
        np.random.default_rng(0).random((len(table), 2)) < 0.4
    )
    assert strays(table).names == ["note", "wish"]


@pytest.mark.parametrize(
    "frames",
    [
        simulate(200)[:2],
        simulate(200)[:1],
        [visible(PEOPLE)],
        [visible(PEOPLE).assign(added=pd.date_range("2020-01-01", periods=len(PEOPLE)))],
        [visible(PEOPLE).assign(note=np.array(notes(200))[PEOPLE["person"]])],
        [visible(people(200, [1])).assign(town=list("ABCD") * 50, note=notes(200))],
        [WITH_NOTES[:2]],
        [WITH_NOTES[["note"]]],
        [pd.DataFrame({"x": [1.5, 2.5, 9.5], "y": [7, 3, 11]})],
    ],
    ids=[
        "two shops",
        "one shop",
        "people",
        "a date",
        "a note that duplicates share",
        "no duplicates",
        "two records",
        "one column",
        "numbers",
    ],
)
def test_nothing_is_asked_where_no_column_hides_a_match(frames):
    assert strays(*frames) is None


def test_yes_to_the_first_questions_of_a_file_leaves_the_notes_out():
    before, truth = match(Tables(as_records(WITH_NOTES))), true_pairs(PEOPLE)
    asked = list(map(tuple, before.interview.for_a_file().tolist()))
    assert len(set(asked)) == 20
    after = match(with_answers(asked[:3], [int(pair in truth) for pair in asked[:3]]))
    assert list(after.scored.linkage.records) == ["name", "street", "phone"]
    assert f1(before, truth) < 0.9 < 0.95 < f1(after, truth)


@pytest.mark.parametrize(
    ("answers", "left_out", "is_open"),
    [
        ([1, 1, 1], ["note", "wish"], False),
        ([1, 0, 1, 0, 0], ["note", "wish"], False),
        ([1, 0, 0, 1, 1], [], False),
        ([1, 0], [], True),
    ],
    ids=str,
)
def test_the_first_three_listed_pairs_that_differ_in_the_notes_decide(answers, left_out, is_open):
    """They need not be the examples, which change with the table."""
    copies = [rows.tolist() for rows in PEOPLE.groupby(list(visible(PEOPLE))).indices.values()]
    pairs = [rows for rows in copies if len(rows) == 2][: len(answers)]
    tables = with_answers(pairs, answers)
    assert choose_columns(tables, DEFAULTS).strays == left_out
    assert bool(link(tables, DEFAULTS).undecided_fields) == is_open


@pytest.mark.parametrize(
    "spec",
    [MatchSpec(is_complete=True), MatchSpec(fields={name: name for name in WITH_NOTES})],
    ids=["a complete list", "named columns"],
)
def test_the_list_does_not_overrule_the_user_or_choose_for_its_own_score(spec):
    tables = with_answers(sorted(true_pairs(PEOPLE)), 1)
    assert "note" in link(tables, spec).records
    assert "note" not in link(tables, DEFAULTS).records
