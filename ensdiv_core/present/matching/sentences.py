"""The matches in words."""

import numpy as np

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.matching import checking
from ensdiv_core.present.result_table import ResultTable, one_line
from ensdiv_core.records.answers import Answers, to_learn_from
from ensdiv_core.records.linkage import UNKNOWN, Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.workflows.matching import Matching

# Unrelated tables of one subject give about this share of chance matches.
_NEXT_TO_NONE = 0.03
# Below this share of the matches, records with several are exceptions.
_EXCEPTIONS = 0.05


def headline(matching: Matching) -> Message:
    return paragraph(_count(matching.matches), _quality(matching))


def in_brief(matching: Matching) -> Message:
    """Give the line for the list of runs, which later answers do not change."""
    if matching.scored.linkage.is_complete:
        return headline(matching)
    return Message(
        "At the start, {n:# match was|# matches were} found.", n=len(matching.matches.found)
    )


def _count(matches: Matches) -> Message:
    linkage, n = matches.linkage, len(matches.found)
    if linkage.is_one_table and not n:
        return Message("No duplicates are found.")
    if not n:
        return Message("No matches are found: the tables seem to have nothing in common.")
    n_matched = matches.found[["left", "right"]].nunique().min()
    if not linkage.is_one_table and n_matched < _NEXT_TO_NONE * min(map(len, linkage.typed)):
        return Message(
            "Only {n:# match is|# matches are} found, so the tables have next to nothing in "
            "common.",
            n=n,
        )
    return Message("{n:# match is|# matches are} found.", n=n)


def _quality(matching: Matching) -> Message | None:
    matches = matching.matches
    if matches.linkage.is_complete:
        return held_out(matching.scored)
    if matching.has_audit:
        return checking.precision(matching.audit)
    if matches.found.empty:
        return None
    if (matches.found["label"] != UNKNOWN).all():
        return Message("You have confirmed them all.")
    if matches.linkage.known.empty:
        return Message("This is a first guess, and little is known about its quality.")
    return Message("Their quality is not known until an audit is done.")


def held_out(scored: Matches) -> Message | None:
    """Give the scores on the user's list, if it is long enough."""
    linkage, on_list = scored.linkage, scored.held_out
    if not linkage.can_tell_recall:
        return None
    if not linkage.can_tell_precision:
        return Message(
            "Held out, recall on your list is {recall:.1%}. The list may hold only some of the "
            "matches, so it cannot tell the precision.",
            recall=on_list.recall,
        )
    rates = {"f1": on_list.f1, "precision": on_list.precision, "recall": on_list.recall}
    if not linkage.is_complete:
        return Message(
            "On the pairs that your list labels, the held-out F1 is {f1:.1%}: precision "
            "{precision:.1%} and recall {recall:.1%}. If they are answers to questions, they are "
            "the hardest pairs, so the others may score higher.",
            **rates,
        )
    return Message(
        "Held out, F1 is {f1:.1%}: precision {precision:.1%} and recall {recall:.1%}.", **rates
    )


def shape(matches: Matches) -> Message | None:
    """Say how the matches are spread over the records."""
    if matches.found.empty:
        return None
    if matches.linkage.is_one_table:
        sizes = np.bincount(matches.cluster)
        return Message(
            "The {n_records:,} records describe {n_clusters:# thing|# different things}. The "
            "largest cluster has {largest:,} records.",
            n_records=sizes.sum(),
            n_clusters=len(sizes),
            largest=sizes.max(),
        )
    first, second = matches.n_with_several
    if not first + second:
        return Message("No record has more than one match.")
    n_further = len(matches.found) - matches.found[["left", "right"]].nunique().min()
    if n_further < _EXCEPTIONS * len(matches.found):
        return Message(
            "As a rule a record has one match at most, with {n:# exception|# exceptions}.",
            n=first + second,
        )
    return Message(
        "A record can have several matches: {first:,} in the first table do, and {second:,} in the "
        "second.",
        first=first,
        second=second,
    )


def links_cut(matches: Matches) -> Message | None:
    if not matches.n_links_cut:
        return None
    return Message(
        "{n:# pair scores|# pairs score} as a match, but would put unlike records or a known "
        "non-match into one cluster. Such pairs are left out.",
        n=matches.n_links_cut,
    )


def not_learned(matching: Matching, learned: Answers) -> Message | None:
    """Say so if a model other than the committee was trained before the latest answers."""
    is_behind = set(to_learn_from(matching.answers)) - set(learned)
    if matching.committee_decides or not (matching.committee and is_behind):
        return None
    return Message(
        "Your latest answers overrule this model, but it has not learned from them. To train it "
        "again, press Start on the page Match records."
    )


def about_features(linkage: Linkage) -> Message | None:
    if linkage.is_complete:
        return None
    if linkage.can_tell_precision:
        return Message(
            "These are the pairs that you have labelled. Answers to questions are the hardest "
            "pairs, so expect low scores on them."
        )
    return Message(
        "These pairs are labelled by the model, so a score on them only measures agreement with "
        "it. With ten Yes and ten No answers, the table holds your own labels."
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
        "n_kept": pairs.is_candidate.sum(),
        "n_possible": n_possible,
        "n_matches": pairs.n_matches,
    }
    if not linkage.can_tell_recall:
        return Message(
            "The nearest-neighbour search keeps {n_kept:,} of {n_possible:,} possible pairs.",
            n_kept=counts["n_kept"],
            n_possible=n_possible,
        )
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
