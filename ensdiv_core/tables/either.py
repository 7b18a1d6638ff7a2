"""A list of alternatives, for a message."""

from collections.abc import Sequence

from ensdiv_core.messages import Message


def either(items: Sequence[str]) -> str:
    """Give “a or b or c”. There must be at least one item."""
    if len(items) == 1:
        return items[0]
    # Halving keeps the messages shallow, even for hundreds of classes.
    half = len(items) // 2
    return Message("{first} or {second}", first=either(items[:half]), second=either(items[half:]))
