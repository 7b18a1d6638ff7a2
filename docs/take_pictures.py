"""Take the manual's pictures again, from the running app.

python -m docs.take_pictures
"""

import io
import re
import tempfile
import textwrap
from contextlib import chdir
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.served import button, chart, go, served

DOCS = Path(__file__).parent


def settle(page: Page) -> None:
    page.wait_for_timeout(1500)
    page.get_by_test_id("stProgress").wait_for(state="detached")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(1000)


def take(page: Page, name: str, height: int, scroll_to: str = "") -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.mouse.move(0, 0)
    settle(page)
    top = "part => (part.style.scrollMarginTop = '70px', part.scrollIntoView())"
    page.locator(f".st-key-{scroll_to}" if scroll_to else "h1").first.evaluate(top)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(DOCS / "pictures" / f"{name}.png", optimize=True)


def enter(page: Page, key: str, value: str) -> None:
    field = page.locator(key).locator("input")
    field.fill(value)
    field.press("Enter")
    settle(page)


def main_path(page: Page) -> None:
    take(page, "welcome", 720)
    button(page, "sample-sonar").click()
    chart(page, "heatmap-df").wait_for()
    take(page, "diversity", 780)
    go(page, "Team")
    take(page, "team", 940)
    page.get_by_role("tab", name="Decide").click()
    page.get_by_text("Least cost").click()
    enter(page, "[data-testid=stNumberInput]:has-text('Cost of a miss')", "5")
    take(page, "decide", 720, scroll_to="team-tabs")
    go(page, "Search")
    settle(page)
    button(page, "start").click()
    page.locator(".st-key-baseline").wait_for()
    take(page, "search", 800)


def sweep(page: Page) -> None:
    go(page, "Compare")
    page.get_by_text("Sweep a parameter").click()
    settle(page)
    page.locator(".st-key-compare-sweep-parameter input").click()
    page.get_by_role("option", name="Largest subset").click()
    settle(page)
    button(page, "start").click()
    page.locator(".st-key-verdict").wait_for()
    take(page, "sweep", 900)


def own_models(page: Page) -> None:
    """With the file that the guide's own example writes."""
    guide = (DOCS / "guide.md").read_text(encoding="utf-8")
    [example] = re.findall(r"(?s)```python\n(.*?) *```", guide)
    samples = (DOCS.parent / "sample_data").resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("sample_data").symlink_to(samples)
        exec(textwrap.dedent(example), {})
        page.locator(".st-key-upload input").set_input_files(Path("predictions.csv").resolve())
        chart(page, "class-balance").wait_for()
    go(page, "Team")
    take(page, "own-models", 800)


def matching(page: Page) -> None:
    button(page, "sample-products").click()
    settle(page)
    button(page, "start").click()
    page.locator(".st-key-votes").wait_for()
    take(page, "match", 810)


def in_chinese(page: Page) -> None:
    button(page, "sample-sonar").click()
    chart(page, "heatmap-df").wait_for()
    take(page, "zh-diversity", 810)
    go(page, "集成")
    take(page, "zh-team", 915)
    go(page, "搜索")
    settle(page)
    page.locator(".st-key-baseline").wait_for()  # It is the search that `main_path` started.
    take(page, "zh-search", 780)


if __name__ == "__main__":
    with served() as app:
        first = app.visit()
        button(first, "sample-sonar").wait_for()
        main_path(first)
        in_chinese(app.visit("?lang=zh"))
        sweep(first)
        own_models(app.visit())
        matching(app.visit("match"))
        lesson = app.visit("learn?lesson=boosting&view=projector")
        lesson.locator(".main-svg").first.wait_for()
        take(lesson, "lesson", 720)
        lesson = app.visit("learn?lesson=boosting&view=projector&lang=zh")
        lesson.locator(".main-svg").first.wait_for()
        take(lesson, "zh-lesson", 720)
