"""The card that holds a page's answer."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pages.parts.common import text


@contextmanager
def card(lead: str, outcome: str = "plain", key: str = "verdict") -> Iterator[None]:
    """Draw the answer `lead` in large type. The block holds its figures and buttons.

    `outcome` gives the card its colour, in theme.css. The words say the same.
    """
    with st.container(key=f"card-{outcome}-{key}"), st.container(key=key, gap="xsmall"):
        st.header(text.plain(lead), anchor=False)
        yield
