"""The first screen: what ensdiv does, and how to begin."""

from html import escape

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.runs import hosting
from ensdiv_core.tables.samples import SAMPLES
from pages.parts.common import charts, frame, opening, runs
from pages.parts.data import own_files, recent

# A made-up example. Each classifier is wrong on these of the rows.
_N_ROWS = 12
_WRONG = {Message("SVM"): {1, 6, 9}, Message("Forest"): {3, 6, 11}, Message("kNN"): {0, 4, 8}}


def show() -> None:
    words, picture = st.container(key="welcome").columns(
        2, gap="large", vertical_alignment="center"
    )
    with words:
        st.title(tr("Which classifiers should you combine?"), anchor=False)
        st.write(
            tr(
                "ensdiv trains classifiers on your table, and shows which of them fail on the same "
                "rows. It builds a team from those that differ, tells you if the team really "
                "helps, and gives you its model."
            )
        )
        opening.uploader()
    picture.html(_picture())
    if not hosting.limits():
        st.caption(tr("You can also upload a model that ensdiv saved, to predict and score rows."))
    recent.show()
    runs.reminder()
    st.markdown(tr("**No table at hand? Try a sample.**"))
    opening.samples(then="pages/diversity.py")
    own_files.offer(tr("Already have models? Upload their predictions, and blend them"))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        course = tr("New to this? Take the course")
        st.page_link("pages/learn.py", label=course, icon=":material/school:")
        frame.offer_glossary()
        with st.popover(tr("Who made the samples"), type="tertiary", key="credits"):
            credits = (
                tr("- **{title}:** {credit}", title=sample.title, credit=sample.credit)
                for sample in SAMPLES
            )
            st.markdown("\n".join(credits))
    charts.prepare()


def _picture() -> str:
    missed_by_most = {
        row
        for row in range(_N_ROWS)
        if sum(row in wrong for wrong in _WRONG.values()) > len(_WRONG) / 2
    }
    members = "".join(_line(str(name), wrong) for name, wrong in _WRONG.items())
    vote = _line(tr("Their vote"), missed_by_most)
    caption = tr(
        "In this made-up example, each classifier is wrong on three of twelve rows. They are "
        "mostly different rows, so the vote is wrong on only one."
    )
    return (
        f'<figure class="ensdiv-picture"><div aria-hidden="true">{members}<hr>{vote}</div>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def _line(name: str, wrong: set[int]) -> str:
    cells = ['<i class="wrong">×</i>' if row in wrong else "<i></i>" for row in range(_N_ROWS)]
    count = tr("{n} wrong", n=len(wrong))
    return f"<b>{escape(name)}</b>{''.join(cells)}<span>{escape(count)}</span>"
