"""One pair at a time, answered from the keyboard: the committee's questions, and the audit."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.matching import checking
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.records.answers import Answer, Answers, Purpose
from ensdiv_core.records.audit import Audit
from ensdiv_core.records.committee import MEMBERS
from ensdiv_core.records.linkage import MATCH, Linkage
from ensdiv_core.records.questions import Interview
from ensdiv_core.runs.answers import StoredAnswers
from pages.parts.common import text

TABS, AUDIT = "match-tabs", Message("Audit")


def ask(interview: Interview, stored: StoredAnswers) -> None:
    question, pairs, change = interview.next_question, interview.pairs, interview.change
    given = tuple(answer for answer in interview.answers if answer.purpose != "audit")
    n = interview.n_answers
    with st.container(horizontal=True, vertical_alignment="center", key="stop-advice", wrap=False):
        count = Message("You have given {n:# answer|# answers}.", n=n)
        advice = (
            checking.when_to_stop(change, n) if question else Message("No pair is left to ask.")
        )
        text.say(paragraph(count, advice))
        if not question or n >= checking.MANY_ANSWERS or (change and change.has_settled):
            to_the_audit = partial(text.open_tab, TABS, AUDIT)
            st.button(tr("Go to the audit"), "to-audit", on_click=to_the_audit, type="primary")
    if question is None:
        _undo_button(given, stored)
        return
    if question.purpose == "question":
        title = Message("Do these two records describe the same thing?")
    elif pairs.labels[question.pair] == MATCH:
        title = Message(
            "A second look: you said Yes, which the committee doubts. Are they the same?"
        )
    else:
        title = Message(
            "A second look: you said No, which the committee doubts. Are they the same?"
        )
    left, right = pairs.ends[question.pair].tolist()
    _pair(title, pairs.linkage, (left, right), question.purpose, given, stored)
    if question.purpose == "question":
        _votes(interview.votes.by_member[:, question.pair])


def audit(latest: Audit, stored: StoredAnswers) -> None:
    """Ask about the sample or, once that is done, give the findings and offer a larger sample."""
    if not latest.size:
        text.say(Message("You have answered for every pair, so none is left to audit."))
    elif latest.is_done:
        with st.container(key="audit-findings"):
            text.say(checking.precision(latest) or "")
            text.say(checking.findings(latest))
        title = Message("Check more pairs, to narrow the intervals")
        larger = replace(latest, n_rounds=latest.n_rounds + 1)
        text.folded("audit-more", title, partial(_audit_pair, larger, stored))
    else:
        _audit_pair(latest, stored)
        text.aside(checking.AUDIT_METHOD)


def _audit_pair(audit: Audit, stored: StoredAnswers) -> None:
    given = tuple(answer for answer in audit.answers if answer.purpose == "audit")
    if not audit.to_check:
        text.say(Message("No pair is left to check."))
        _undo_button(given, stored)
        return
    title = Message(
        "Pair {number} of {total}: do these two records describe the same thing?",
        number=audit.size - len(audit.to_check) + 1,
        total=audit.size,
    )
    _pair(title, audit.matches.linkage, audit.to_check[0], "audit", given, stored)


def _pair(
    title: str,
    linkage: Linkage,
    ends: tuple[int, int],
    purpose: Purpose,
    given: Answers,
    stored: StoredAnswers,
) -> None:
    """Draw the buttons above the records, so that they stay in one place from pair to pair."""
    choices = [("yes", tr("Yes"), True), ("no", tr("No"), False), ("skip", tr("Skip"), None)]
    with st.container(key="question", border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{text.plain(title)}**", width="content")
            st.space("stretch")
            with st.container(horizontal=True, width="content"):
                for name, label, is_match in choices:
                    answer = Answer(*ends, is_match, purpose)
                    st.container(key=f"answer-{name}", width="content").button(
                        label,
                        f"{name}--{purpose[0]}-{ends[0]}-{ends[1]}",
                        on_click=stored.add,
                        args=[answer],
                        shortcut=name[0],
                    )
                _undo_button(given, stored)
        st.html(side_by_side(linkage, *ends))


def _undo_button(given: Answers, stored: StoredAnswers) -> None:
    st.container(key="answer-undo", width="content").button(
        tr("Undo"),
        f"undo--{len(given)}",
        on_click=stored.remove,
        args=given[-1:],
        disabled=not given,
        type="tertiary",
        shortcut="u",
    )


def _votes(probabilities: np.ndarray) -> None:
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
