"""What a page keeps does not depend on the language in which it is shown."""

import gettext

import pytest
from streamlit.testing.v1 import AppTest

from ensdiv_core import messages
from tests.pages.screen import named, says


class Marked(gettext.NullTranslations):
    def gettext(self, template):
        return f"«{template}»"


@pytest.fixture
def translate(monkeypatch):
    """A page's script runs in a thread of its own, which starts with the default catalogue."""
    return lambda: monkeypatch.setattr(messages.catalogue.get(), "gettext", Marked().gettext)


def two_tabs():
    import streamlit as st

    from ensdiv_core.messages import Message
    from pages.parts.common import text

    first, second = Message("First"), Message("Second")
    st.button("Go", on_click=text.open_tab, args=["tabs", second])
    text.tabs("tabs", {first: lambda: st.write("one"), second: lambda: st.write("two")})


def test_a_tab_stays_open_when_the_language_changes(translate):
    page = AppTest.from_function(two_tabs, default_timeout=60).run()
    assert says(page) == "one"
    assert says(page.button[0].click().run()) == "two"
    translate()
    assert says(page.run()) == "two"
    assert [tab.label for tab in page.tabs] == ["«First»", "«Second»"]


def test_a_translated_option_is_stored_by_its_id(open_page, messy_file, translate):
    translate()
    page = open_page("data", messy_file)
    named(page.selectbox, "table-folds").select("«By time»").run()
    assert page.session_state.choices["table-folds"] == "time"
    assert page.error[0].value.startswith("«Folds are to go by time")


@pytest.mark.parametrize("name", ["diversity", "team"])
def test_the_answer_is_translated(open_page, messy_file, translate, name):
    translate()
    page = open_page(name, messy_file, classifiers=["tree", "lda"])
    assert page.header[0].value.startswith("«")
