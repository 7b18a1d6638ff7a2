"""What a time limit has cost a search."""

from ensdiv_core.messages import Message
from ensdiv_core.search.settings import Settings


def out_of_time(n_built: int, settings: Settings) -> Message:
    if settings.stops_by_itself:
        return Message(
            "The time limit ended the search at {n:# member|# members}, before it could tell that "
            "more would not help.",
            n=n_built,
        )
    return Message(
        "The time limit ended the search at {n:,} of its {wanted:,} members.",
        n=n_built,
        wanted=settings.max_members,
    )
