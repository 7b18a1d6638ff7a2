"""The words for the ids that a comparison shows."""

from ensdiv_core.messages import Message

PROTOCOL_NAMES = {"held-out": Message("held-out"), "optimistic": Message("optimistic")}
VERDICT_NAMES = {
    "better": Message("better"),
    "worse": Message("worse"),
    "unclear": Message("unclear"),
    "untested": Message("none: not held out"),
}
