"""What a time limit has cost a search."""

from ensdiv_core.messages import Message
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings

NO_VERDICT = Message("The time limit left no room to compare the team with its rivals.")


def left_out(settings: Settings, n_rows: int, n_built: int, is_complete: bool) -> list[Message]:
    """Say what a search that had a time limit did without."""
    notices = []
    if 0 < settings.max_training_rows < n_rows:
        notices.append(
            Message(
                "Each member is trained on at most {n:,} of the {n_rows:,} rows.",
                n=settings.max_training_rows,
                n_rows=n_rows,
            )
        )
    if is_complete:
        return notices
    if n_built < settings.n_growing:
        notices.append(
            Message(
                "The team could take only {n:,} of its {budget:,} columns by then.",
                n=settings.columns_allowed(n_built, settings.max_features),
                budget=settings.max_features,
            )
        )
    if settings.stops_by_itself:
        members = Message(
            "The time limit ended the search at {n:# member|# members}, before it could tell that "
            "more would not help.",
            n=n_built,
        )
    else:
        members = Message(
            "The time limit ended the search at {n:,} of its {wanted:,} members.",
            n=n_built,
            wanted=settings.max_members,
        )
    return [members, *notices]


def left_out_of(result: SearchResult) -> list[Message]:
    return left_out(result.design.settings, len(result.task.y), result.n_built, result.is_complete)
