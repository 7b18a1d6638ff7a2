"""Record matching in words."""

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.result_table import ResultTable, one_line
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.workflows.matching import Columns


def headline(matches: Matches) -> Message:
    if matches.n_only_listed:
        count = Message(
            "{n:# match is|# matches are} found, {n_only_listed:,} of them by your list alone.",
            n=len(matches.chosen),
            n_only_listed=matches.n_only_listed,
        )
    else:
        count = Message("{n:# match is|# matches are} found.", n=len(matches.chosen))
    return paragraph(count, _held_out(matches))


def _held_out(matches: Matches) -> Message:
    held_out = matches.held_out
    if not matches.linkage.can_tell_precision:
        return Message(
            "Held out, recall is {recall:.1%}. The list may hold only some of the matches, so "
            "ensdiv cannot tell the precision.",
            recall=held_out.recall,
        )
    rates = {"f1": held_out.f1, "precision": held_out.precision, "recall": held_out.recall}
    if not matches.linkage.is_complete:
        return Message(
            "On the pairs that your list labels, the held-out F1 is {f1:.1%}: precision "
            "{precision:.1%} and recall {recall:.1%}. On other pairs it can differ.",
            **rates,
        )
    return Message(
        "Held out, F1 is {f1:.1%}: precision {precision:.1%} and recall {recall:.1%}.", **rates
    )


def rate(matches: Matches, key: str) -> str:
    """Write a rate. False alarms are a share of very many pairs, so they get a second decimal."""
    decimals = 2 if key == "false_alarm" else 1
    return f"{getattr(matches.held_out, key):.{decimals}%}"


def scores(matches: Matches) -> ResultTable:
    """Tabulate the held-out rates. A partial list may not tell those that need non-matches."""
    every_rate = ["f1", "precision", "recall", "false_alarm", "miss"]
    keys = every_rate if matches.linkage.can_tell_precision else ["recall", "miss"]
    values = {str(RATES[key].title): rate(matches, key) for key in keys}
    if matches.one_to_one:
        rule = Message(
            "The threshold is {threshold:.2f}, and each record keeps only its best match.",
            threshold=matches.threshold,
        )
    else:
        rule = Message("The threshold is {threshold:.2f}.", threshold=matches.threshold)
    note = paragraph(rule, scope(matches.linkage))
    return one_line(Message("Held-out scores of the matching"), values, note)


def blocking(pairs: Pairs) -> Message:
    linkage = pairs.linkage
    first, total = linkage.n_first, len(linkage.records)
    n_possible = first * (first - 1) // 2 if linkage.is_one_table else first * (total - first)
    counts = {
        "n_kept": pairs.about["is_candidate"].sum(),
        "n_possible": n_possible,
        "n_matches": pairs.n_matches,
    }
    if pairs.blocking_recall < 1:
        return Message(
            "The nearest-neighbour search keeps {n_kept:,} of {n_possible:,} possible pairs, which "
            "include {share:.1%} of the {n_matches:,} known matches. Recall counts the other known "
            "matches as missed.",
            share=pairs.blocking_recall,
            **counts,
        )
    return Message(
        "The nearest-neighbour search keeps {n_kept:,} of {n_possible:,} possible pairs, which "
        "include all of the {n_matches:,} known matches.",
        **counts,
    )


def scope(linkage: Linkage) -> Message:
    if linkage.is_complete:
        return Message("The list is taken as complete, so every other pair is a non-match.")
    return Message(
        "The list is taken as partial, so a pair that it does not name counts in no score. If it "
        "holds every match, choose “Every match” or add --complete."
    )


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
