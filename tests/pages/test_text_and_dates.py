"""What the Data page says and asks about text, dates and a label that is a measurement."""

import pandas as pd

from tests.pages.screen import click, named, says


def test_the_page_says_how_columns_count_and_asks_about_later_rows(open_page, sample_path):
    page = open_page("data", sample_path["tickets"])
    assert "Words and phrases count in “message”" in says(page)
    click(page, "Yes, make the folds by time")
    assert named(page.selectbox, "table-folds").value == "By time"
    assert named(page.selectbox, "table-folds-column").value == "delivered"
    assert "so do the gaps between them" in says(page)
    assert "come later than these" not in says(page)


def test_a_measurement_is_cut_and_another_label_forgets_the_cut(open_page, sample_path):
    page = open_page("data", sample_path["tickets"], **{"table-label": "price"})
    assert not page.error
    assert "to-diversity" not in [button.key for button in page.button]
    named(page.button_group, "table-cut").set_value("value").run()
    named(page.number_input, "table-cut-value").set_value(80).run()
    assert named(page.selectbox, "table-positive").value == "2: > 80"
    for label in ("refund", "price"):
        named(page.selectbox, "table-label").set_value(label).run()
    assert named(page.button_group, "table-cut").value is None


def test_a_table_of_text_alone_gets_classifiers(open_page, sample_path, tmp_path, ensdiv):
    rows = pd.read_csv(sample_path["tickets"])[["message", "refund"]][:200]
    rows.to_csv(file := tmp_path / "text.csv", index=False)
    assert not open_page("data", file).error
    status, output, _ = ensdiv("diversity", file)
    assert (status, "Words" in output, "No words" in output) == (0, True, False)
