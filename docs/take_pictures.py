"""Take the manual's pictures again, from the running app.

python -m docs.take_pictures
"""

import io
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


def take(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.mouse.move(0, 0)
    settle(page)
    top = "part => (part.style.scrollMarginTop = '70px', part.scrollIntoView())"
    page.locator("h1").first.evaluate(top)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(DOCS / "pictures" / f"{name}.png", optimize=True)


def main_path(page: Page) -> None:
    button(page, "sample-sonar").click()
    chart(page, "heatmap-df").wait_for()
    take(page, "diversity", 756)
    go(page, "Team")
    take(page, "team", 940)
    go(page, "Search")
    settle(page)
    button(page, "start").click()
    page.locator(".st-key-baseline").wait_for()
    take(page, "search", 736)


def in_chinese(page: Page) -> None:
    button(page, "sample-sonar").click()
    chart(page, "heatmap-df").wait_for()
    take(page, "zh-diversity", 756)
    go(page, "集成")
    take(page, "zh-team", 915)
    go(page, "搜索")
    settle(page)
    page.locator(".st-key-baseline").wait_for()  # It is the search that `main_path` started.
    take(page, "zh-search", 724)


if __name__ == "__main__":
    with served() as app:
        first = app.visit()
        button(first, "sample-sonar").wait_for()
        main_path(first)
        in_chinese(app.visit("?lang=zh"))
        lesson = app.visit("learn?lesson=boosting&view=projector&lang=zh")
        lesson.locator(".main-svg").first.wait_for()
        take(lesson, "zh-lesson", 720)
