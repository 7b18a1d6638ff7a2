"""How each column of a table is used, in a few words."""

from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables.features import kind_of, many_valued, of_kind
from ensdiv_core.tables.task import Task

_USES = {
    "number": Message("as a number"),
    "category": Message("as a category"),
    "text": Message("by its words and phrases"),
    "date": Message("by its parts, such as month and weekday"),
}
_BY_SPELLING = Message("by its value, its words and its spelling")
_WITH_GAPS = Message("by its parts, and its gaps to other dates")
NOT_USED = Message("not used")


def uses(task: Task) -> dict[str, Message]:
    """Give the use of the label and of each feature."""
    by_column = {name: _USES[kind_of(dtype)] for name, dtype in task.X.dtypes.items()}
    by_column |= dict.fromkeys(many_valued(task.X), _BY_SPELLING)
    if len(dates := of_kind(task.X, "date")) > 1:
        by_column |= dict.fromkeys(dates, _WITH_GAPS)
    return by_column | {task.label: Message("as the label")}


def text_and_dates(task: Task) -> list[Message]:
    """Say how the features are used that are neither numbers nor categories."""
    texts, dates, sentences = of_kind(task.X, "text"), of_kind(task.X, "date"), []
    if texts:
        columns = listed(quoted(texts))
        sentences.append(Message("Words and phrases count in {columns}.", columns=columns))
    if len(dates) == 1:
        sentences.append(
            Message("The parts of the date “{column}” count, such as its weekday.", column=dates[0])
        )
    elif dates:
        sentences.append(
            Message(
                "The parts of the dates {columns} count, and so do the gaps between them.",
                columns=listed(quoted(dates)),
            )
        )
    return sentences
