import re

import pytest
from playwright.sync_api import expect

from ensdiv_core.lessons import course

pytestmark = pytest.mark.slow

WIDTH, HEIGHT = 1280, 720
ESSENTIALS = ".st-key-course-controls, .ensdiv-chart:has(svg), .st-key-course-sentence"
FONT_SIZES = "all => all.map(text => parseFloat(getComputedStyle(text).fontSize))"


def sentence(visitor):
    return visitor.part("course-sentence")


def is_at(visitor, key):
    title = f"{course.number(key)}. {course.LESSONS[key].title}"
    expect(visitor.page.get_by_role("heading")).to_have_text(title)
    visitor.settle()
    visitor.part(f"course-{key}").locator(".main-svg").first.wait_for()


def pick(visitor, option):
    visitor.page.get_by_role("radio", name=option, exact=True).click()
    visitor.settle()


@pytest.mark.parametrize("is_projected", [False, True], ids=["normal", "projected"])
def test_every_lesson_has_its_controls_picture_and_sentence_in_view(visit, address, is_projected):
    visitor = visit(f"{address}/learn{'?view=projector' * is_projected}")
    page = visitor.page
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    for key in course.LESSONS:
        is_at(visitor, key)
        boxes = [part.bounding_box() for part in page.locator(ESSENTIALS).all()]
        assert len(boxes) >= 3
        assert max(box["y"] + box["height"] for box in boxes) <= HEIGHT, key
        assert max(box["x"] + box["width"] for box in boxes) <= WIDTH, key
        if is_projected:
            clutter = "[data-testid=stTopNavLink], [class*=st-key-downloads-], .modebar-btn"
            expect(page.locator(f"{clutter} >> visible=true")).to_have_count(0)
            texts = page.locator(".ensdiv-chart text, [data-testid=stMain] p")
            assert min(texts.evaluate_all(FONT_SIZES)) >= 17, key
        if course.neighbours(key)[1]:
            visitor.press("course-next")
    expect(visitor.part("course-next").locator("button")).to_be_disabled()


def test_a_remote_turns_the_lessons_and_a_reload_keeps_the_place(visit, address):
    visitor = visit(f"{address}/learn?lesson=bagging")
    page, answer = visitor.page, visitor.page.get_by_text("only two different trees")
    visitor.press("course-project")
    visitor.press("lesson-bagging-trees-add")
    expect(sentence(visitor)).to_contain_text("The vote of 26 trees")
    page.get_by_text("Show the answer").click()
    expect(answer).to_be_in_viewport(ratio=0.9)

    page.get_by_role("slider").focus()
    page.keyboard.press("PageDown")
    is_at(visitor, "boosting")
    expect(page.get_by_text("The heaviest rows")).to_be_hidden()
    page.reload()
    is_at(visitor, "boosting")
    page.keyboard.press("PageUp")
    is_at(visitor, "bagging")
    expect(sentence(visitor)).to_contain_text("The vote of 26 trees")
    visitor.press("course-reset")
    expect(sentence(visitor)).to_contain_text("The vote of 25 trees")
    page.go_back()
    is_at(visitor, "boosting")

    visitor.press("course-exit")
    expect(page.get_by_test_id("stTopNavLink").first).to_be_visible()
    expect(page).not_to_have_url(re.compile("projector"))


def test_the_lessons_on_trees_use_the_visitors_table(visitor, messy_file):
    visitor.upload(messy_file)
    visitor.sees("Class balance")
    visitor.go("Learn")
    for title in ["3. More voters", "4. Bagging", "5. Boosting", "6. Bias and variance"]:
        pick(visitor, title)
        expect(visitor.page.get_by_role("heading")).to_have_text(title)
        pick(visitor, "My table")
        expect(sentence(visitor)).to_contain_text("84 training rows and 36 test rows")
        if title != "6. Bias and variance":
            expect(sentence(visitor)).to_contain_text("Always predicting the largest class")
