"""Record matching in words."""

from ensdiv_core.measures.rates import RATES
from ensdiv_core.present.result_table import ResultTable, one_line
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.words import counted
from ensdiv_core.workflows.matching import Columns


def headline(found: Matches) -> str:
    held_out = found.held_out
    count = f"{counted(len(found.chosen), 'match is', 'matches are')} found"
    if found.n_only_listed:
        count += f", {found.n_only_listed:,} of them by your list alone"
    if not found.linkage.can_tell_precision:
        return (
            f"{count}. Held out, recall is {held_out.recall:.1%}. The list may hold only some of "
            "the matches, so ensdiv cannot tell the precision."
        )
    if not found.linkage.is_complete:
        return (
            f"{count}. On the pairs that your list labels, the held-out F1 is {held_out.f1:.1%}: "
            f"precision {held_out.precision:.1%} and recall {held_out.recall:.1%}. On other "
            "pairs it can differ."
        )
    return (
        f"{count}. Held out, F1 is {held_out.f1:.1%}: precision {held_out.precision:.1%} and "
        f"recall {held_out.recall:.1%}."
    )


def rate(found: Matches, key: str) -> str:
    """False alarms are a share of very many non-matches, so they get a second decimal."""
    decimals = 2 if key == "false_alarm" else 1
    return f"{getattr(found.held_out, key):.{decimals}%}"


def scores(found: Matches) -> ResultTable:
    """A list of only some matches cannot tell the rates that need non-matches."""
    every_rate = ["f1", "precision", "recall", "false_alarm", "miss"]
    keys = every_rate if found.linkage.can_tell_precision else ["recall", "miss"]
    values = {RATES[key].title: rate(found, key) for key in keys}
    one_to_one = ", and each record keeps only its best match" if found.one_to_one else ""
    note = f"The threshold is {found.threshold:.2f}{one_to_one}. {scope(found.linkage)}"
    return one_line("Held-out scores of the matching", values, note)


def blocking(pairs: Pairs) -> str:
    linkage = pairs.linkage
    first, total = linkage.n_first, len(linkage.records)
    possible = first * (first - 1) // 2 if linkage.is_one_table else first * (total - first)
    is_any_lost = pairs.blocking_recall < 1
    share = f"{pairs.blocking_recall:.1%}" if is_any_lost else "all"
    lost = " Recall counts the other known matches as missed." if is_any_lost else ""
    return (
        f"The nearest-neighbour search keeps {pairs.about['is_candidate'].sum():,} of "
        f"{possible:,} possible pairs, which include {share} of the {pairs.n_matches:,} known "
        f"matches.{lost}"
    )


def scope(linkage: Linkage) -> str:
    if linkage.is_complete:
        return "The list is taken as complete, so every other pair is a non-match."
    return (
        "The list is taken as partial, so a pair that it does not name counts in no score. If it "
        "holds every match, choose “Every match” or add --complete."
    )


def notices(columns: Columns, linkage: Linkage) -> list[str]:
    """What was decided about the columns and the list, before any training."""
    found = [
        f"“{name}” is left out, because only the records on your list have a value in it. To "
        "compare it all the same, pick it under Columns or with --field."
        for name in columns.left_out
    ]
    found += [
        f"“{name}” is the same in nearly all known matches, and seldom otherwise, so it may decide "
        "the matches alone. It is compared like any other column."
        for name in linkage.telling_fields
    ]
    if len(linked := linkage.linked_non_matches):
        first, second = linkage.records.index[linked[0]]
        found.append(
            f"Your list gives “{first}” and “{second}” as a non-match, but its matches link them "
            "through other records. A non-match always wins, so the weakest of those matches is "
            f"dropped. Non-matches of this kind: {len(linked):,}."
        )
    return found
