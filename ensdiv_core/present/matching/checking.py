"""The questions and the audit in words."""

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.records.answers import Purpose
from ensdiv_core.records.audit import Audit
from ensdiv_core.records.questions import WINDOW, Change, Interview

MANY_ANSWERS = 120
NONE_LEFT = Message("No pair is left to ask about.")
AUDIT_METHOD = Message(
    "The questions are the hardest pairs, so they cannot tell the quality. The audit asks about a "
    "random sample of the matches, mixed with some pairs that just missed. Your answers here "
    "correct those pairs, but the model does not learn from them. If the matches change later, "
    "a few new pairs join the sample."
)


def question_title(purpose: Purpose, was_match: bool) -> Message:
    if purpose == "question":
        return Message("Do these two records describe the same thing?")
    if was_match:
        return Message(
            "A second look: you said Yes, which the committee doubts. Are they the same?"
        )
    return Message("A second look: you said No, which the committee doubts. Are they the same?")


def when_to_stop(change: Change | None, n_answers: int) -> Message:
    count = Message("You have given {n:# answer|# answers}.", n=n_answers)
    if not n_answers:
        return Message("Your answers on these hard pairs improve all the matches.")
    if change is None:
        return paragraph(count, Message("After {n}, ensdiv can say when to stop.", n=WINDOW))
    changed = Message(
        "The last {window} answers changed {n:# pair|# pairs}.", window=WINDOW, n=change.n_changed
    )
    if change.has_settled:
        advice = Message("You can stop: the matches have settled.")
    elif n_answers < MANY_ANSWERS:
        advice = Message("Go on: the matches are still changing.")
    else:
        advice = Message(
            "These records are hard to match, and more answers help only slowly. An audit shows "
            "whether the matches are good enough."
        )
    return paragraph(count, changed, advice)


def doubted(interview: Interview) -> list[Message]:
    """Name the first of the answers that the committee strongly doubts, if there are any."""
    if not len(interview.doubted):
        return []
    first, second = interview.pairs.linkage.records.index[
        interview.pairs.ends[interview.doubted[0]]
    ]
    return [
        Message(
            "The committee strongly doubts {n:# answer|# answers}, most of all that on “{first}” "
            "and “{second}”. Take a second look. Your answers are used as they stand.",
            n=len(interview.doubted),
            first=first,
            second=second,
        )
    ]


def precision(audit: Audit) -> Message | None:
    """Give the precision, or say what the audit still lacks for it."""
    if audit.to_check:
        return Message(
            "To tell their precision, the audit needs {n:# more answer|# more answers}.",
            n=len(audit.to_check),
        )
    if audit.precision:
        return Message(
            "Your audit puts the precision at {value:.0%} (95% interval: {low:.0%} to {high:.0%}).",
            **audit.precision._asdict(),
        )
    if audit.of_matches.is_all_skipped:
        return Message("You skipped every sampled match, so the precision is not known.")
    return None


def findings(audit: Audit) -> Message:
    """Say what was counted, and what follows for the recall."""
    matches, near_misses = audit.of_matches, audit.of_near_misses
    counted = Message(
        "You confirmed {n_right} of {n_matches} sampled matches, and found {n_found} among "
        "{n_near_misses} sampled near misses.",
        n_right=matches.n_yes,
        n_matches=len(matches.pairs),
        n_found=near_misses.n_yes,
        n_near_misses=len(near_misses.pairs),
    )
    missed = Message(
        "So about {value:,.0f} matches (95% interval: {low:,.0f} to {high:,.0f}) are still among "
        "all {n:,} near misses.",
        n=near_misses.n_pairs,
        **audit.n_missed._asdict(),
    )
    recall = None
    if audit.recall_at_best is not None:
        recall = Message(
            "That puts the recall at about {recall:.0%} at best. It can be much lower, since no "
            "short audit finds matches that look quite unlike.",
            recall=audit.recall_at_best,
        )
    n_skipped = [*matches.verdicts, *near_misses.verdicts].count(None)
    skipped = Message("Each skipped pair widens the intervals.") if n_skipped else None
    return paragraph(counted, None if near_misses.is_all_skipped else missed, recall, skipped)
