"""What was decided about the tables and the list, in words."""

from ensdiv_core.messages import Message, joined, paragraph, quoted
from ensdiv_core.records.columns import ROW_NUMBERS
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.stray_fields import StrayFields
from ensdiv_core.workflows.matching import Columns

_FEW_DIFFERENT = 0.2


def compared(columns: Columns) -> Message:
    fields = [
        name if name == other else Message("{first} with {second}", first=name, second=other)
        for name, other in columns.fields.items()
    ]
    not_compared = columns.unpaired and Message(
        "No partner was found for {columns}. To pair them, use Columns or --field.",
        columns=joined(columns.unpaired),
    )
    by = Message("Records are compared by {columns}.", columns=joined(fields))
    return paragraph(by, not_compared or None)


def ids(columns: Columns) -> Message:
    """Name the ids of both tables, once if they are called the same."""
    by_row = Message("Where no column has a different id for each record, the rows are numbered.")
    return paragraph(
        *(
            by_row if name == ROW_NUMBERS else Message("The ids are in “{column}”.", column=name)
            for name in dict.fromkeys(columns.ids)
        )
    )


def stray_question(strays: StrayFields) -> Message:
    return Message(
        "Many records are much alike, but differ in {columns}. Can two records describe the same "
        "thing although they differ there?",
        columns=joined(quoted(strays.names)),
    )


def stray_question_in_files(linkage: Linkage, strays: StrayFields) -> Message:
    first, second = linkage.records.index[strays.examples[0]]
    way_on = Message(
        "“{first}” and “{second}” are an example. If they can, many matches may be missed: answer "
        "the first pairs that --ask writes, or name the other columns with --field.",
        first=first,
        second=second,
    )
    return paragraph(stray_question(strays), way_on)


def notices(columns: Columns, linkage: Linkage) -> list[str]:
    """Say what was decided about the columns and the list, before any training."""
    sentences: list[str] = [
        Message(
            "“{column}” is left out, because only the records on your list have a value in it. To "
            "compare it all the same, pick it under Columns or with --field.",
            column=name,
        )
        for name in columns.left_out
    ]
    sentences += [
        Message(
            "“{column}” is the same in nearly all known matches, and seldom otherwise, so it may "
            "decide the matches alone. It is compared like any other column.",
            column=name,
        )
        for name in linkage.telling_fields
    ]
    if columns.strays:
        sentences.append(
            Message(
                "Your list has matches that differ in {columns}, so {n:that column is|those "
                "columns are} left out.",
                columns=joined(quoted(columns.strays)),
                n=len(columns.strays),
            )
        )
    if linkage.n_different < _FEW_DIFFERENT * len(linkage.records):
        sentences.append(
            Message(
                "In the compared columns, the {n:,} records have only {n_different:# value|# "
                "different values}, so very many of them will match. If they should not, compare "
                "more columns: under Columns, or with --field.",
                n=len(linkage.records),
                n_different=linkage.n_different,
            )
        )
    if len(linked := linkage.linked_non_matches):
        first, second = linkage.records.index[linked[0]]
        sentences.append(
            Message(
                "Your list gives “{first}” and “{second}” as a non-match, but its matches link "
                "them through other records. A non-match always wins, so the weakest of those "
                "matches is dropped. Non-matches of this kind: {n:,}.",
                first=first,
                second=second,
                n=len(linked),
            )
        )
    return sentences
