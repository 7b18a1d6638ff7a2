"""One pair at a time, answered from the keyboard: the committee's questions, and the audit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.matching import checking
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.records.answers import Answer, Answers
from ensdiv_core.records.audit import Audit
from ensdiv_core.records.committee import MEMBERS
from ensdiv_core.records.linkage import MATCH, Linkage
from ensdiv_core.records.questions import Interview
from ensdiv_core.runs.answers import StoredAnswers
from pages.parts.common import text

TABS, AUDIT = "match-tabs", Message("Audit")
_WANTED = "audit-rounds-wanted"


def ask(interview: Interview, stored: StoredAnswers) -> None:
    question, pairs, change = interview.next_question, interview.pairs, interview.change
    n_answers, undo = interview.n_answers, partial(_undo_button, interview.answers, stored, False)
    with st.container(horizontal=True, vertical_alignment="center", key="stop-advice", wrap=False):
        text.say(checking.when_to_stop(change, n_answers) if question else checking.NONE_LEFT)
        if not question or n_answers >= checking.MANY_ANSWERS or (change and change.has_settled):
            to_the_audit = partial(text.open_tab, TABS, AUDIT)
            st.button(tr("Go to the audit"), "to-audit", on_click=to_the_audit, type="primary")
    if question is None:
        undo()
        return
    title = checking.question_title(question.purpose, pairs.labels[question.pair] == MATCH)
    left, right = pairs.ends[question.pair].tolist()
    _pair(title, pairs.linkage, Answer(left, right, None, question.purpose), stored, undo)
    if question.purpose == "question":
        _votes(interview.votes.by_member[:, question.pair])


def audit(latest: Audit, stored: StoredAnswers) -> None:
    """Ask about the sample or, once that is done, give the findings and offer a larger sample."""
    undo, asked = partial(_undo_button, latest.answers, stored, True), latest
    if latest.is_done:
        with st.container(key="audit-findings"):
            text.say(checking.findings(latest))
        asked = replace(latest, n_rounds=latest.n_rounds + 1)
    if not asked.to_check:
        text.say(checking.NONE_LEFT)
        undo()
    elif latest.is_done and st.session_state.get(_WANTED) != asked.n_rounds:
        with st.container(horizontal=True):
            label = tr("Check {n:# more pair|# more pairs}", n=len(asked.to_check))
            want_more = partial(st.session_state.update, {_WANTED: asked.n_rounds})
            st.button(label, "audit-more", tr("That narrows the intervals."), want_more)
            undo()
    else:
        title = Message(
            "Pair {number} of {total}: do these two records describe the same thing?",
            number=asked.size - len(asked.to_check) + 1,
            total=asked.size,
        )
        _pair(title, asked.matches.linkage, Answer(*asked.to_check[0], None, "audit"), stored, undo)
        text.aside(checking.AUDIT_METHOD)


def _pair(
    title: str, linkage: Linkage, blank: Answer, stored: StoredAnswers, undo: Callable[[], None]
) -> None:
    """Draw the buttons above the records, so that they stay in one place from pair to pair."""
    choices = [("yes", tr("Yes"), True), ("no", tr("No"), False), ("skip", tr("Skip"), None)]
    with st.container(key="question", border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{text.plain(title)}**", width="content")
            st.space("stretch")
            with st.container(horizontal=True, width="content"):
                for name, label, is_match in choices:
                    st.container(key=f"answer-{name}", width="content").button(
                        label,
                        f"{name}--{blank.purpose[0]}-{blank.left}-{blank.right}",
                        on_click=stored.add,
                        args=[blank._replace(is_match=is_match)],
                        shortcut=name[0],
                    )
                undo()
        st.html(side_by_side(linkage, blank.left, blank.right))


def _undo_button(answers: Answers, stored: StoredAnswers, in_audit: bool) -> None:
    st.button(
        tr("Undo"),
        "answer-undo",
        on_click=stored.undo,
        args=[in_audit],
        disabled=not any((answer.purpose == "audit") == in_audit for answer in answers),
        type="tertiary",
        shortcut="u",
    )


def _votes(probabilities: np.ndarray) -> None:
    if len(probabilities) < len(MEMBERS):
        st.caption(tr("The committee can vote once there is both a match and a non-match."))
        return
    with st.container(horizontal=True, vertical_alignment="center", key="votes", gap="xsmall"):
        st.caption(
            tr("The committee's votes:"),
            width="content",
            help=tr(
                "Five unlike classifiers vote on every pair. Your answer teaches them most where "
                "they disagree. The number is each one's probability of a match."
            ),
        )
        for member, probability in zip(MEMBERS, probabilities.tolist(), strict=True):
            values = {"member": member, "probability": probability}
            if probability >= 0.5:
                st.badge(text.plain(tr("{member}: yes ({probability:.0%})", **values)))
            else:
                st.badge(text.plain(tr("{member}: no ({probability:.0%})", **values)), color="gray")
    if len(set(probabilities >= 0.5)) == 1:
        st.caption(tr("The members now agree on the open pairs. This is one of the least certain."))
