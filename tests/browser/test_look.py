"""Every page reads on a laptop and on a phone, in light and dark, and works by keyboard."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.responsiveness import LANDMARKS
from ensdiv_core import load_model

pytestmark = pytest.mark.slow

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")


def faults(visitor, place):
    found = {}
    for theme, width in [("dark", 390), ("light", 1366)]:
        visitor.page.emulate_media(color_scheme=theme)
        visitor.page.set_viewport_size({"width": width, "height": 900})
        # Colours fade and charts are drawn again, so only what stays wrong counts.
        for _ in range(6):
            visitor.settle()
            if not (wrong := visitor.page.evaluate(LEGIBILITY)):
                break
        found |= {f"{place}, {theme}": wrong} if wrong else {}
    return found


def in_every_tab(visitor, key):
    found = {}
    for title in visitor.part(key).get_by_role("tab").all_inner_texts():
        visitor.page.get_by_role("tab", name=title, exact=True).click()
        visitor.settle()
        expect(visitor.page.get_by_test_id("stProgress")).to_have_count(0)
        found |= faults(visitor, f"{key}, {title}")
    return found


def test_the_check_finds_what_it_looks_for(visitor):
    visitor.page.get_by_test_id("stMainBlockContainer").evaluate(
        """page => page.insertAdjacentHTML("beforeend", `<p style="color: #999">grey</p>
            <p style="width: 20px; overflow: hidden; white-space: nowrap">a long line</p>`)"""
    )
    assert visitor.page.evaluate(LEGIBILITY) == ["faint, 2.7: grey", "cut off: a long line"]


def test_no_text_is_faint_or_cut_off_on_the_main_path(visitor):
    found = faults(visitor, "the first screen")
    visitor.press("sample-breast_cancer")
    visitor.chart("heatmap-df")
    visitor.wait_for_training()
    visitor.click_point("heatmap-q", 1, 0)
    found |= in_every_tab(visitor, "diversity-tabs")
    visitor.go("Team")
    found |= in_every_tab(visitor, "team-tabs")
    visitor.go("Data")
    found |= in_every_tab(visitor, "data-tabs")
    visitor.go("Search")
    visitor.enter("search-members", "3")
    visitor.press("start")
    expect(visitor.part("baseline")).to_be_visible()
    found |= faults(visitor, "Search")
    assert not found, str(found)


def test_nor_on_the_other_pages(visitor):
    visitor.go("Match records")
    found = faults(visitor, "Match records, empty")
    visitor.press("sample-products")
    visitor.press("start")
    visitor.part("votes").wait_for()
    found |= faults(visitor, "Match records")
    for title in ("Runs", "Learn", "Compare"):
        visitor.go(title)
        found |= faults(visitor, title)
    visitor.press("sample-wine")
    found |= faults(visitor, "Compare, with a table")
    assert not found, str(found)


def test_each_page_has_the_words_that_the_benchmarks_wait_for(visitor):
    visitor.press("sample-wine")
    visitor.chart("heatmap-df")
    visitor.wait_for_training()
    for title, words in LANDMARKS.items():
        visitor.go(title)
        visitor.sees(words)


def tab_to(visitor, words):
    """Press Tab until the focus is on a control with these words, and shows that it is."""
    for _ in range(150):
        visitor.page.keyboard.press("Tab")
        if words in visitor.page.evaluate(
            "() => document.activeElement.matches('a, button, [role=tab]')"
            " ? document.activeElement.innerText : ''"
        ):
            outline = "() => getComputedStyle(document.activeElement).outlineStyle"
            assert visitor.page.evaluate(outline) != "none"
            return
    pytest.fail(f"The keyboard does not reach “{words}”.")


def press_by_keyboard(visitor, words):
    tab_to(visitor, words)
    visitor.page.keyboard.press("Enter")
    visitor.settle()


def test_the_main_job_by_keyboard_alone(visitor, sample_path, served_store):
    with visitor.page.expect_file_chooser() as chooser:
        press_by_keyboard(visitor, "Upload")
    chooser.value.set_files(sample_path["wine"])
    visitor.chart("class-balance")
    press_by_keyboard(visitor, "See which classifiers")
    expect(visitor.chart("heatmap-q").locator(".ytick")).to_have_count(7)
    visitor.wait_for_training()
    press_by_keyboard(visitor, "Next: pick a team")
    visitor.sees("Use this team.")
    n_members = visitor.part("members").locator("[aria-pressed=true]").count()
    press_by_keyboard(visitor, "Take this model away")
    expect(visitor.part("model")).to_be_in_viewport()
    tab_to(visitor, "Model,")
    with visitor.page.expect_download() as download:
        visitor.page.keyboard.press("Enter")
    assert len(load_model(download.value.path()).estimator.estimators_) == n_members
    press_by_keyboard(visitor, "Optional: see if the search")
    press_by_keyboard(visitor, "Start")
    visitor.sees("Pareto archive of member")
    assert len(served_store.runs(kind="search")) == 1
