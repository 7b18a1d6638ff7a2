"""A data steward's job, from one table with duplicates and nothing else."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from sample_data.make_products import simulate
from tests.records.people import notes, people, visible

pytestmark = pytest.mark.slow

A, B, KNOWN = simulate(200)
TABLE = pd.concat([A, B]).sample(frac=1, random_state=0, ignore_index=True)
ROW_OF = {id_: f"row {n + 1}" for n, id_ in enumerate(TABLE.pop("id"))}
TRUTH = {frozenset(map(ROW_OF.get, pair)) for pair in KNOWN.to_numpy().tolist()}


def shown_pair(visitor):
    return visitor.page.locator(".ensdiv-pair tr").first.locator("td").all_inner_texts()


def press_key(visitor, key):
    visitor.page.keyboard.press(key)
    visitor.settle()


def answer_rightly(visitor):
    press_key(visitor, "y" if frozenset(shown_pair(visitor)) in TRUTH else "n")


def test_from_one_table_to_audited_clusters(visitor, tmp_path):
    TABLE.to_csv(tmp_path / "goods.csv", index=False)
    visitor.go("Match records")
    visitor.upload(tmp_path / "goods.csv", "upload-a")
    visitor.press("start")
    visitor.sees("This is a first guess")
    expect(visitor.part("votes")).to_contain_text("Extra trees: ")
    visitor.settle()

    first = shown_pair(visitor)
    for _ in range(4):  # The key is held down, and counts once.
        visitor.page.keyboard.down("s")
        visitor.settle()
    visitor.page.keyboard.up("s")
    expect(visitor.part("answer-undo").locator("button:visible")).to_be_enabled()
    assert shown_pair(visitor) != first
    press_key(visitor, "u")
    expect(visitor.part("answer-undo").locator("button:visible")).to_be_disabled()
    assert shown_pair(visitor) == first
    for number in range(1, 21):
        answer_rightly(visitor)
        visitor.sees(f"You have given {number} answer")
        visitor.settle()
    visitor.sees("The last 20 answers changed")

    waiting = shown_pair(visitor)
    visitor.page.reload()
    visitor.sees("You have given 20 answers")
    visitor.settle()
    assert shown_pair(visitor) == waiting
    answers = pd.read_csv(visitor.download("answers-download"))
    given = answers[["id_a", "id_b"]].to_numpy().tolist()
    assert len(answers) >= 18  # A second look is at a pair that is there already.
    assert answers["match"].tolist() == [frozenset(pair) in TRUTH for pair in given]

    visitor.tab("Audit")
    for number in range(1, 51):
        visitor.sees(f"Pair {number} of 50")
        visitor.page.wait_for_selector("[data-test-script-state=notRunning]")
        answer_rightly(visitor)
    expect(visitor.part("verdict")).to_contain_text("95% interval")
    expect(visitor.part("audit-findings")).to_contain_text("the recall at about")

    found = pd.read_csv(visitor.download("clusters-download"), dtype=str).set_index("id")
    typed = pd.read_csv(tmp_path / "goods.csv", dtype=str).set_axis(list(ROW_OF.values()))
    pd.testing.assert_frame_equal(found.loc[typed.index, list(typed)], typed, check_names=False)
    clusters = {frozenset(ids) for ids in found.groupby("cluster").groups.values() if len(ids) > 1}
    assert len(clusters & TRUTH) > 0.9 * max(len(clusters), len(TRUTH))
    assert (found["keep"] == "1").sum() == found["cluster"].nunique()


def test_a_column_that_hides_duplicates_is_asked_about_before_the_start(visitor, tmp_path):
    table = visible(people(100, [1, 2])).assign(note=notes(150))
    table.to_csv(tmp_path / "customers.csv", index=False)
    visitor.go("Match records")
    visitor.upload(tmp_path / "customers.csv", "upload-a")
    visitor.sees("alike, but differ in “note”")
    expect(visitor.part("start")).to_have_count(0)
    visitor.press("stray-yes")
    visitor.press("start")
    visitor.sees("The 150 records describe 100 different things")

    visitor.press("match-pairing-reset")
    visitor.press("stray-no")
    visitor.page.reload()
    visitor.sees("compared by name, street, phone and note")
    expect(visitor.part("start")).to_be_visible()
    expect(visitor.part("stray-question")).to_have_count(0)
