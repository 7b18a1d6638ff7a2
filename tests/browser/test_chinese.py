"""The app in a Chinese browser: no English sentence, nothing cut off, and a switch that holds."""

import io
import re
from pathlib import Path

import docx
import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core.lessons.course import LESSONS
from tests.pseudo_language import (
    english_sentences,
    in_html,
    write_predictions,
    write_records,
    write_table,
)

pytestmark = pytest.mark.slow

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
SHOWN = """() => {
  const main = document.querySelector("[data-testid=stMain]").cloneNode(true);
  const unread = "script, style, [data-testid=stIconMaterial], i[aria-hidden], .katex-mathml";
  main.querySelectorAll(unread).forEach((part) => part.remove());
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const texts = [document.querySelector("[data-testid=stHeader] a[href]")?.innerText ?? ""];
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  for (const name of ["placeholder", "title", "data-title"]) {
    main.querySelectorAll(`[${name}]`).forEach((part) => texts.push(part.getAttribute(name)));
  }
  return texts;
}"""
# Streamlit offers no way to change these.
STREAMLITS_OWN = r"\d+MB per file|Press Enter to apply|add icon"
# A file of pairs has the same columns in every language, and a page shows its first rows.
COLUMNS_OF_PAIRS = r"^(?:名称|all fields): .*"


class Reader:
    """A Chinese visitor, who notes each English sentence and each text that is cut off."""

    def __init__(self, visitor):
        self.visitor, self.faults = visitor, {}

    def read(self, place):
        page = self.visitor.page
        expect(page.get_by_test_id("stProgress")).to_have_count(0)
        self.visitor.settle()
        found = list(english_sentences(page.evaluate(SHOWN), STREAMLITS_OWN, COLUMNS_OF_PAIRS))
        for width in (390, 1366):
            page.set_viewport_size({"width": width, "height": 900})
            for _ in range(6):  # Charts are drawn again, so only what stays wrong counts.
                self.visitor.settle()
                if not (wrong := page.evaluate(LEGIBILITY)):
                    break
            found += wrong
        self.faults |= {place: found} if found else {}

    def read_tabs(self, place):
        tabs = self.visitor.page.get_by_role("tablist").first.get_by_role("tab")
        expect(tabs.first).to_be_visible()
        for title in tabs.all_inner_texts():
            tabs.filter(has_text=re.compile(f"^{title}$")).click()
            self.visitor.settle()
            self.read(f"{place}, {title}")


@pytest.fixture
def reader(visit, address, served_store):
    reader = Reader(visit(address, locale="zh-CN"))
    yield reader
    assert not reader.faults, str(reader.faults)


def test_an_english_sentence_is_found(visit, address):
    reader = Reader(visit(f"{address}/runs", locale="fr-FR"))
    reader.read("Runs")
    assert "Where is my earlier work?" in reader.faults["Runs"]


def test_from_a_table_to_its_model_and_its_runs(reader, tmp_path):
    visitor, table = reader.visitor, write_table(tmp_path, encoding="gb18030")
    reader.read("the first screen")
    visitor.upload(table)
    visitor.chart("class-balance")
    reader.read_tabs("Data")
    visitor.go("差异性")
    visitor.chart("heatmap-df")
    visitor.wait_for_training()
    visitor.click_point("heatmap-q", 1, 0)
    reader.read_tabs("Diversity")
    visitor.go("集成")
    visitor.chart("moves")
    reader.read_tabs("Team")
    visitor.upload(table, "new-rows")
    predicted = pd.read_csv(visitor.download("predictions-download"))
    assert {"prediction", "probability_甲"} <= set(predicted)
    reader.read("Team, new rows")
    report = visitor.download("report").read_text(encoding="utf-8")
    word = docx.Document(io.BytesIO(visitor.download("word").read_bytes()))
    picture = visitor.download("moves-svg").read_text(encoding="utf-8")
    assert '<html lang="zh-CN">' in report
    assert "越靠右越好" in picture
    assert not english_sentences([*in_html(report), *(line.text for line in word.paragraphs)])

    visitor.go("搜索")
    reader.read("Search, before the start")
    visitor.enter("search-members", "3")
    visitor.press("start")
    expect(visitor.part("baseline")).to_be_visible()
    reader.read_tabs("Search")
    visitor.go("比较")
    visitor.page.get_by_role("radio", name="参数扫描").click()
    visitor.settle()
    visitor.press("compare-settings")
    visitor.enter("compare-members", "1")
    visitor.enter("compare-repeats", "1")
    visitor.escape()
    visitor.press("start")
    visitor.part("verdict").wait_for()
    reader.read_tabs("Compare")
    visitor.go("任务")
    reader.read("Runs")


def test_matching_records(reader, tmp_path):
    visitor = reader.visitor
    visitor.go("实体分辨")
    reader.read("Match records, empty")
    for side, path in zip("ab", write_records(tmp_path), strict=False):
        visitor.upload(path, f"upload-{side}")
    visitor.press("start")
    visitor.sees("个匹配。")
    reader.read_tabs("Match records")


def test_the_course(reader):
    visitor = reader.visitor
    visitor.go("课程")
    for number, key in enumerate(LESSONS, 1):
        visitor.part(f"course-{key}").locator(".main-svg").first.wait_for()
        visitor.page.get_by_text("显示答案").click()
        reader.read(key)
        if number < len(LESSONS):
            visitor.press("course-next")


def test_the_switch_holds_and_changes_nothing_else(visit, address, served_store):
    visitor = visit(address, locale="zh-TW")
    page = visitor.page
    visitor.press("sample-wine")
    visitor.chart("heatmap-df")
    visitor.wait_for_training()
    visitor.go("集成")
    visitor.tab("决策")
    page.get_by_role("radio", name="代价最小").click()
    visitor.settle()
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    choices, runs = visitor.stored(served_store), len(served_store.runs())
    assert "lang=" not in page.url

    visitor.press("language-en")
    expect(page.get_by_role("tab", name="Decide")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("radio", name="Least cost")).to_be_checked()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert (visitor.stored(served_store), len(served_store.runs())) == (choices, runs)
    visitor.go("Diversity")
    page.wait_for_url("**/diversity?*lang=en*")
    page.reload()
    visitor.sees("Which classifiers fail on the same rows?")
    expect(page.get_by_test_id("stTopNavLink").last).to_have_attribute(
        "href", re.compile("lang=en")
    )


def test_an_upload_in_an_open_fold_outlasts_the_switch(visitor, tmp_path):
    visitor.page.get_by_text("Already have models?").click()
    visitor.settle()
    visitor.page.get_by_test_id("stExpander").locator("input[type=file]").set_input_files(
        write_predictions(tmp_path)
    )
    expect(visitor.part("open-predictions").locator("button:visible")).to_be_enabled()
    visitor.press("language-zh")
    visitor.sees("已经有模型？")
    visitor.press("open-predictions")
    visitor.sees("各列是我的模型的预测结果")


def test_two_visitors_follow_one_run_in_two_languages(visitor, visit):
    visitor.press("sample-sonar")
    visitor.ask_for_a_long_search()
    visitor.press("start")
    chinese = visit(f"{visitor.page.url}&lang=zh")
    for _ in range(3):  # The progress is drawn again and again, each time in a new thread.
        visitor.sees(re.compile(r"Member \d+ of 195"))
        chinese.sees(re.compile(r"第\d+/195个成员"))
        chinese.page.wait_for_timeout(1000)
    assert not english_sentences(chinese.part("run-state").all_inner_texts())
    chinese.press("stop")
    visitor.sees("The search was stopped.")
    chinese.sees("搜索已停止。")
