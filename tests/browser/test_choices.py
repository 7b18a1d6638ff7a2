"""Choices that once changed by themselves, each by the steps that made it happen."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core.tables.samples import PRODUCTS

pytestmark = pytest.mark.slow


def field(visitor, key):
    return visitor.part(key).locator("input").first


def choices_but_the_table(visitor, store):
    stored = visitor.stored(store)
    return {name: stored[name] for name in stored if name not in ("table-file", "table-name")}


def test_settings_stay_as_set_and_one_click_resets_them(visitor, served_store):
    visitor.press("sample-wine")
    expect(visitor.chart("heatmap-q").locator(".ytick")).to_have_count(7)
    visitor.wait_for_training()
    visitor.click_point("heatmap-q", 1, 0)
    visitor.press("classifier-settings")
    expect(field(visitor, "classifiers-xgboost-n_estimators")).to_have_value("100")
    visitor.enter("classifiers-tree-max_depth", "3")
    visitor.escape()
    visitor.tab("Each alone")
    own = {"table-pair": ["SVM", "Tree"], "classifiers-tree-max_depth": 3}
    assert choices_but_the_table(visitor, served_store) == own
    expect(visitor.part("classifier-settings")).to_contain_text("1 changed")

    visitor.press("classifier-settings")
    visitor.part("tutorial").get_by_text("Tutorial").click()
    visitor.sees("unscaled")
    visitor.sees("“Settings” on Diversity. Tutorial's recipe: on.")
    visitor.part("tutorial").get_by_text("Tutorial").click()
    visitor.escape()
    visitor.sees("Tree, Greatest depth: 3")

    visitor.press("classifier-settings-reset")
    visitor.press("classifier-settings")
    expect(field(visitor, "classifiers-tree-max_depth")).to_have_value("")
    visitor.escape()
    visitor.tab("Triangle tables")
    assert choices_but_the_table(visitor, served_store) == {"table-pair": ["SVM", "Tree"]}


def test_a_mistake_in_reading_is_undone_whole(visitor, served_store, messy_frame, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        messy_frame.drop(columns="=1+1").iloc[:, ::-1].to_excel(
            book, sheet_name="Data", index=False
        )
        pd.DataFrame().to_excel(book, sheet_name="Blank")
    visitor.upload(path)
    visitor.select("table-label", "![](x)")
    visitor.select("table-left-out", "grade")
    visitor.page.keyboard.press("Escape")
    visitor.tab("How it was read")
    visitor.select("table-read-sheet", "Blank")
    visitor.sees("is empty")
    visitor.select("table-read-sheet", "Data")
    visitor.tab("How it was read")
    visitor.enter("table-read-header_row", "900")
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_be_visible()
    visitor.press("table-read-panel-reset")
    expect(field(visitor, "table-label")).to_have_value("![](x)")

    visitor.tab("Columns")
    assert choices_but_the_table(visitor, served_store) == {
        "table-label": "![](x)",
        "table-left-out": ["grade"],
    }


@pytest.mark.parametrize("side", ["a", "b"])
def test_the_columns_of_a_matching_stay(visitor, served_store, side, tmp_path):
    """With "b" there are two tables. With "a" one is deduplicated."""
    tables = {name: pd.read_csv(path).iloc[:, ::-1] for name, path in PRODUCTS.items()}
    if side == "a":
        tables = {"a": pd.concat([tables["a"], tables["b"]]), "known": tables["known"]}
    visitor.go("Match records")
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    # The known matches are still on their way while the tables are chosen and read.
    held = []
    visitor.page.route("**/upload_file/**", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/upload_file/**"):
        visitor.part("upload-known").locator("input").set_input_files(tmp_path / "known.csv")
    visitor.settle()
    for name in sorted(tables.keys() - {"known"}):
        visitor.upload(tmp_path / f"{name}.csv", f"upload-{name}")
        visitor.sees(f"{name}.csv: ")
    held[0].continue_()
    visitor.sees("known.csv: ")
    visitor.page.get_by_role("radio", name="Every match").click()
    visitor.settle()
    visitor.press("match-pairing")
    expect(field(visitor, "match-input-id-0")).to_have_value("id")
    visitor.escape()
    visitor.press("match-settings")
    visitor.enter("match-input-members", "3")
    visitor.escape()
    visitor.sees("Records are compared by released, price, maker and name.")
    stored = visitor.stored(served_store)
    assert set(stored.pop("match-files")) == set(tables)
    assert stored == {"match-input-complete": "all", "match-input-members": 3}

    visitor.page.get_by_role("radio", name="Only some").click()
    visitor.settle()
    visitor.press("start")
    visitor.tab("Matches")
    expect(visitor.chart("threshold")).to_contain_text("Recall")
    visitor.tab("The pairs as a table")
    assert "non-match (assumed)" in set(pd.read_csv(visitor.download("pairs-download"))["match"])


def test_a_link_that_is_cut_short_says_so(visit, address):
    visit(f"{address}/?w=cut").sees("No work is stored under this link")
    lesson = visit(f"{address}/learn?lesson=colo")
    lesson.sees("There is no lesson")
    lesson.page.get_by_role("radio", name="The colony").click()
    lesson.sees("Iteration 1 of 25")
    expect(lesson.page.get_by_text("There is no lesson")).to_have_count(0)
