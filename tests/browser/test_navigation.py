"""The links between the pages, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_page_in_a_new_tab_shows_the_same_work(visitor):
    visitor.press("sample-wine")
    visitor.chart("heatmap-q")
    visitor.wait_for_training()
    in_the_bar = visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Team")
    in_the_footer = visitor.part("footer").get_by_role("link")
    for link, how in [
        (in_the_bar, {"button": "middle"}),
        (in_the_footer, {"modifiers": ["Control"]}),
    ]:
        with visitor.page.context.expect_page() as opened:
            link.click(**how)
        expect(opened.value.get_by_text("178 rows").first).to_be_visible()
        assert "/team?w=" in opened.value.url
        opened.value.close()
    assert "/diversity?w=" in visitor.page.url


def test_a_phones_menu_closes_after_a_pick(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 390, "height": 800})
    for title in ("Runs", "Runs", "Learn"):
        page.get_by_test_id("stExpandSidebarButton").click()
        visitor.settle()
        page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
        page.wait_for_url(f"**/{title.lower()}?*")
        expect(page.get_by_test_id("stSidebarNavLink").first).not_to_be_in_viewport()
