"""The questions and the audit in words."""

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.records.audit import Audit
from ensdiv_core.records.questions import WINDOW, Change, Interview

MANY_ANSWERS = 120
AUDIT_METHOD = Message(
    "The questions are the hardest pairs, so they cannot tell the quality. The audit asks about a "
    "random sample of the matches, mixed with some pairs that just missed. Your answers here "
    "correct those pairs, but the model does not learn from them."
)


def when_to_stop(change: Change | None, n_answers: int) -> Message:
    if change is None:
        return Message("After {window} answers, ensdiv can say when to stop.", window=WINDOW)
    changed = Message(
        "The last {window} answers changed {n_changed:# pair|# pairs}, against {n_matches:# "
        "match|# matches} in all.",
        window=WINDOW,
        **change._asdict(),
    )
    if change.has_settled:
        return paragraph(Message("You can stop: the matches have settled."), changed)
    if n_answers >= MANY_ANSWERS:
        slow = Message(
            "These records are hard to match, and more answers help only slowly. An audit shows "
            "whether the matches are good enough."
        )
        return paragraph(slow, changed)
    return paragraph(Message("Go on: the matches are still changing."), changed)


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
    if audit.precision is None:
        return None
    return Message(
        "By your audit, the precision is {value:.0%} (95% interval: {low:.0%} to {high:.0%}).",
        **audit.precision._asdict(),
    )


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
        "So about {value:,.0f} matches ({low:,.0f} to {high:,.0f}) are still among the {n:,} "
        "near misses.",
        n=near_misses.n_pairs,
        **audit.n_missed._asdict(),
    )
    recall = audit.recall and Message(
        "If there are no others, the recall is {value:.0%} ({low:.0%} to {high:.0%}). It can be "
        "lower, since no short audit finds matches that look quite unlike.",
        **audit.recall._asdict(),
    )
    n_skipped = [*matches.verdicts, *near_misses.verdicts].count(None)
    skipped = Message("Each skipped pair widens the intervals.") if n_skipped else None
    return paragraph(counted, missed, recall, skipped)
