"""A comparison of methods in sentences."""

from collections.abc import Iterable
from itertools import product

from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.compare.keys import MCSBFS, METHODS
from ensdiv_core.compare.results import Comparison, Leader
from ensdiv_core.compare.sweep import as_written
from ensdiv_core.learners.validation import Resampling
from ensdiv_core.measures.ranks import ENOUGH_TABLES, Ranking
from ensdiv_core.messages import Message, joined, paragraph
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.present.search.sentences import PRESET_NAMES

T_TEST = Message(
    "Differences are judged by the corrected resampled t-test, which allows for folds that share "
    "training rows. The verdict rests on Holm's p, which also allows for testing many methods."
)
BEST_VALUE = Message(
    "If you pick the best value of a sweep, its score here is a little too high, since the same "
    "folds picked it."
)
DIAGRAM = Message(
    "A thick line joins methods that the Nemenyi test cannot tell apart. That test uses only the "
    "mean ranks, and the tests of pairs use the scores, so the two can disagree."
)


def optimistic(comparison: Comparison) -> list[Message]:
    names = [METHODS[method] for method in comparison.design.optimistic_methods]
    bias = Message(
        "Optimistic figures of {methods} come from the same folds on which features or "
        "settings were chosen, so they are too high. Use them only to reproduce the study or to "
        "show selection bias.",
        methods=joined(names),
    )
    return [bias] if names else []


def left_out(comparison: Comparison) -> list[Message]:
    """Say which folds are left out of the ranks because a method failed on them."""
    tables = list(dict.fromkeys(table for _, table in comparison.failures))
    notice = Message(
        "On {tables}, the folds on which a method failed are left out of every method's "
        "rank. To keep them, leave that method out.",
        tables=joined(tables),
    )
    return [notice] if tables and len(comparison.design.variants) > 1 else []


def headline(comparison: Comparison, score: str) -> Message:
    """Name the best method, and say whether its lead is more than chance."""
    leader, design = comparison.leader(score), comparison.design
    if leader is None:
        return Message("Too few folds have been finished by every method to name a winner.")
    if len(leader.tables) > 1:
        return paragraph(_best_rank(design, leader, score), _ranks_verdict(comparison, score))
    highest = _highest_score(design, leader, score)
    has_no_lead = leader.n_variants == 1 or (leader.is_tied and not leader.beaten)
    if has_no_lead or design.main_protocol == "optimistic":
        return highest
    return paragraph(highest, _lead(design, leader.beaten, is_one_of_many=leader.n_variants > 2))


def _score_name(design: ComparisonDesign, score: str) -> Message:
    name = SCORE_NAMES[score]
    if design.main_protocol == "held-out":
        return Message("held-out {score}", score=name)
    return Message("optimistic {score}", score=name)


def _best_rank(design: ComparisonDesign, leader: Leader, score: str) -> Message:
    values = {
        "n_tables": len(leader.tables),
        "method": design.titles[leader.variant],
        "score": _score_name(design, score),
        "rank": leader.figure,
        "n_methods": leader.n_variants,
    }
    if leader.is_tied:
        return Message(
            "Over {n_tables} tables, {method} shares the best mean rank in {score}: "
            "{rank:.1f} of {n_methods}.",
            **values,
        )
    return Message(
        "Over {n_tables} tables, {method} has the best mean rank in {score}: "
        "{rank:.1f} of {n_methods}.",
        **values,
    )


def _highest_score(design: ComparisonDesign, leader: Leader, score: str) -> Message:
    values = {
        "method": design.titles[leader.variant],
        "score": _score_name(design, score),
        "table": leader.tables[0],
        "value": leader.figure,
    }
    if leader.is_tied:
        return Message("{method} shares the highest {score} on {table}: {value:.1%}.", **values)
    return Message("{method} has the highest {score} on {table}: {value:.1%}.", **values)


def _ranks_verdict(comparison: Comparison, score: str) -> Message | None:
    ranking = comparison.tested_ranking(score)
    if ranking is None:
        return None
    if ranking.n_tables < ranking.tables_needed:
        return Message("The tables are too few to show that this is more than chance.")
    pairs = ranking.pairs
    is_leaders = pairs["first"] == pairs["first"][0]
    is_clear_win = is_leaders & pairs["differ"] & pairs["is_first_ahead"]
    return _lead(comparison.design, pairs["second"][is_clear_win])


def _lead(design: ComparisonDesign, beaten: Iterable[str], is_one_of_many: bool = False) -> Message:
    methods = joined(design.titles[variant] for variant in beaten)
    if methods and is_one_of_many:
        return Message(
            "It is clearly ahead of {methods}, given how many were compared.", methods=methods
        )
    if methods:
        return Message("It is clearly ahead of {methods}.", methods=methods)
    if is_one_of_many:
        return Message("Its lead could be chance, given how many were compared.")
    return Message("Its lead could be chance.")


def friedman(ranking: Ranking) -> Message:
    statistic, p = ranking.friedman
    values = {
        "n_tables": ranking.n_tables,
        "statistic": statistic,
        "degrees": ranking.n_methods - 1,
        "p": "p < 0.001" if p < 0.001 else f"p = {p:.3g}",
    }
    if ranking.methods_differ:
        return Message(
            "By the Friedman test over {n_tables} tables, the methods differ: chi-squared is "
            "{statistic:.2f} with {degrees:# degree|# degrees} of freedom, and {p}.",
            **values,
        )
    return Message(
        "By the Friedman test over {n_tables} tables, the ranks could be chance: chi-squared is "
        "{statistic:.2f} with {degrees:# degree|# degrees} of freedom, and {p}.",
        **values,
    )


def too_few_tables(ranking: Ranking) -> list[Message]:
    if ranking.n_tables < ranking.tables_needed:
        problem = Message(
            "{n_tables} tables are too few for these tests. Among {n_methods} methods, it takes "
            "at least {needed} tables before the tests of pairs can show a difference, even if "
            "one method wins on all of them.",
            n_tables=ranking.n_tables,
            n_methods=ranking.n_methods,
            needed=ranking.tables_needed,
        )
        if ranking.n_methods > 2:
            return [paragraph(problem, Message("Add tables, or compare fewer methods."))]
        return [paragraph(problem, Message("Add tables."))]
    if ranking.n_tables < ENOUGH_TABLES:
        return [
            Message(
                "There are only {n_tables} tables. With fewer than {enough}, the Friedman "
                "test's p-value is approximate, and only large differences can be detected.",
                n_tables=ranking.n_tables,
                enough=ENOUGH_TABLES,
            )
        ]
    return []


def design(comparison: Comparison) -> Message:
    """Describe the folds, and the settings that a reader needs to judge the scores."""
    design, sentences = comparison.design, [_shared_folds(comparison)]
    if design.n_seeds > 1:
        sentences.append(
            Message("Each method is fitted with {n} seeds on each fold.", n=design.n_seeds)
        )
    if design.moves_cut_offs and not comparison.is_outdated:
        sentences.append(Message("Each method moves its cut-off for the aim."))
    if MCSBFS.keys() & design.methods:
        preset = PRESET_NAMES[design.settings.preset]
        sentences.append(Message("MCSBFS uses the {preset} preset.", preset=preset))
        if design.sweep and design.sweep.parameter == "max_features":
            sentences.append(Message("Only MCSBFS has a budget of columns."))
        elif design.settings.max_features:
            budget = Message(
                "It uses at most {n:# column|# columns}, and the other methods have no such limit.",
                n=design.settings.max_features,
            )
            sentences.append(budget)
    return paragraph(*sentences)


def _shared_folds(comparison: Comparison) -> Message:
    seed = comparison.design.seed
    done, planned = sum(comparison.n_folds_done.values()), sum(comparison.n_folds_planned.values())
    if done < planned:
        return Message(
            "Folds that every method has finished: {done} of {planned}, from seed {seed}.",
            done=done,
            planned=planned,
            seed=seed,
        )
    folds, *others = dict.fromkeys(_folds(table.resampling) for table in comparison.tables.values())
    for other in others:
        folds = Message("{items} or {last}", items=folds, last=other)
    return Message("Every method has the same {folds}, from seed {seed}.", folds=folds, seed=seed)


def _folds(resampling: Resampling) -> Message:
    if resampling.n_repeats > 1:
        return Message(
            "{n:# fold|# folds} in each of {n_repeats} repeats",
            n=resampling.n_folds,
            n_repeats=resampling.n_repeats,
        )
    return Message("{n:# fold|# folds}", n=resampling.n_folds)


def notices(comparison: Comparison) -> list[Message]:
    design = comparison.design
    failures = [
        Message(
            "{method} failed on {table}: {reason}",
            method=design.titles[variant],
            table=table,
            reason=reason,
        )
        for (variant, table), reason in comparison.failures.items()
    ]
    same_splits = [
        Message(
            "On {table}, the groups or times gave only {n:# split|# different splits} into "
            "folds, not {n_repeats}. Repeating the same split would add no evidence.",
            table=name,
            n=table.resampling.n_repeats,
            n_repeats=design.repeats,
        )
        for name, table in comparison.tables.items()
        if table.resampling.n_repeats < design.repeats
    ]
    about_the_fits = [*outdated(comparison), *failures, *left_out(comparison)]
    return [*about_the_fits, *optimistic(comparison), *same_splits, *limits(comparison)]


def outdated(comparison: Comparison) -> list[Message]:
    notice = Message(
        "An earlier version of ensdiv made these figures, and some methods have changed since. "
        "Repeat the comparison before you quote it."
    )
    return [notice] if comparison.is_outdated else []


def limits(comparison: Comparison) -> list[Message]:
    """Say where a table has too few features for what was asked."""
    design, sentences = comparison.design, _beyond_the_features(comparison)
    searches = [variant for variant in design.variants.values() if variant.method in MCSBFS]
    for (name, table), variant in product(comparison.tables.items(), searches):
        settings = design.compared_settings(variant)
        if (size := settings.team_size(table.n_features)) < settings.max_members:
            sentences.append(
                Message(
                    "On {table}, {method} has only {n:# member|# members}, since there are no "
                    "more subsets.",
                    table=name,
                    method=variant.title,
                    n=size,
                )
            )
    return sentences


def _beyond_the_features(comparison: Comparison) -> list[Message]:
    sweep = comparison.design.sweep
    if not sweep or sweep.parameter not in ("max_subset_size", "max_features"):
        return []
    sentences = []
    for name, table in comparison.tables.items():
        beyond = [as_written(value) for value in sweep.values if value >= table.n_features]
        if len(beyond) > 1:
            sentences.append(
                Message(
                    "{table} has {n:# feature|# features}, so the values {values} all allow the "
                    "same subsets.",
                    table=name,
                    n=table.n_features,
                    values=joined(beyond),
                )
            )
    return sentences
