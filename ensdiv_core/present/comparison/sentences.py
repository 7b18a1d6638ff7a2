"""A comparison of methods in sentences."""

from itertools import product

from ensdiv_core.compare.keys import MCSBFS, METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import as_written
from ensdiv_core.learners.validation import Resampling
from ensdiv_core.measures.ranks import ENOUGH_TABLES, Ranking
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import joined
from ensdiv_core.present.scores import in_a_sentence
from ensdiv_core.words import counted

T_TEST = (
    "Differences are judged by the corrected resampled t-test, which allows for folds that share "
    "training rows. The verdict rests on Holm's p, which also allows for testing many methods."
)
BEST_VALUE = (
    "If you pick the best value of a sweep, its score here is a little too high, since the same "
    "folds picked it."
)
DIAGRAM = (
    "A thick line joins methods that the Nemenyi test cannot tell apart. That test uses only the "
    "mean ranks, and the tests of pairs use the scores, so the two can disagree."
)


def optimistic(found: Comparison) -> list[str]:
    names = [METHODS[method] for method in found.design.optimistic_methods]
    bias = (
        f"Optimistic figures of {joined(names)} come from the same folds on which features or "
        "settings were chosen, so they are too high. Use them only to reproduce the study or to "
        "show selection bias."
    )
    return [bias] if names else []


def left_out(found: Comparison) -> list[str]:
    """What the failures take out of the ranks."""
    tables = list(dict.fromkeys(table for _, table in found.failures))
    words = (
        f"On {joined(tables)}, the folds on which a method failed are left out of every method's "
        "rank. To keep them, leave that method out."
    )
    return [words] if tables and len(found.design.variants) > 1 else []


def headline(found: Comparison, score: str) -> str:
    leader, design = found.leader(score), found.design
    if leader is None:
        return "Too few folds have been finished by every method to name a winner."
    name = design.titles[leader.variant]
    what = f"{design.main_protocol} {in_a_sentence(RATES[score].title)}"
    has = "shares" if leader.is_tied else "has"
    if len(leader.tables) > 1:
        return (
            f"Over {len(leader.tables)} tables, {name} {has} the best mean rank in {what}: "
            f"{leader.figure:.1f} of {leader.n_variants}.{_ranks_verdict(found, score)}"
        )
    highest = f"{name} {has} the highest {what} on {leader.tables[0]}: {leader.figure:.1%}."
    if leader.n_variants == 1 or design.main_protocol == "optimistic":
        return highest
    beaten = joined([design.titles[variant] for variant in leader.beaten])
    lead = f"It is clearly ahead of {beaten}" if beaten else "Its lead could be chance"
    allowance = ", given how many were compared" if leader.n_variants > 2 else ""
    return f"{highest} {lead}{allowance}."


def _ranks_verdict(found: Comparison, score: str) -> str:
    ranking = found.tested_ranking(score)
    if ranking is None:
        return ""
    if ranking.n_tables < ranking.tables_needed:
        return " The tables are too few to show that this is more than chance."
    pairs = ranking.pairs
    wins = pairs["differ"] & pairs["is_first_ahead"] & (pairs["first"] == pairs["first"][0])
    beaten = joined([found.design.titles[variant] for variant in pairs["second"][wins]])
    return f" It is clearly ahead of {beaten}." if beaten else " Its lead could be chance."


def friedman(ranking: Ranking) -> str:
    statistic, p = ranking.friedman
    outcome = "the methods differ" if ranking.methods_differ else "the ranks could be chance"
    return (
        f"By the Friedman test over {ranking.n_tables} tables, {outcome}: chi-squared is "
        f"{statistic:.2f} with {counted(ranking.n_methods - 1, 'degree')} of freedom, and "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3g}'}."
    )


def too_few_tables(ranking: Ranking) -> list[str]:
    n_tables, needed = ranking.n_tables, ranking.tables_needed
    if n_tables < needed:
        fewer_methods = ", or compare fewer methods" if ranking.n_methods > 2 else ""
        return [
            f"{n_tables} tables are too few for these tests. Among {ranking.n_methods} methods, it "
            f"takes at least {needed} tables before the tests of pairs can show a difference, even "
            f"if one method wins on all of them. Add tables{fewer_methods}."
        ]
    if n_tables < ENOUGH_TABLES:
        return [
            f"There are only {n_tables} tables. With fewer than {ENOUGH_TABLES}, the Friedman "
            "test's p-value is approximate, and only large differences can be detected."
        ]
    return []


def design(found: Comparison) -> str:
    asked = found.design
    done, planned = sum(found.n_folds_done.values()), sum(found.n_folds_planned.values())
    if done < planned:
        words = (
            f"Folds that every method has finished: {done} of {planned}, from seed {asked.seed}."
        )
    else:
        kinds_of_folds = dict.fromkeys(_folds(table.resampling) for table in found.tables.values())
        words = f"Every method has the same {' or '.join(kinds_of_folds)}, from seed {asked.seed}."
    if asked.n_seeds > 1:
        words += f" Each method is fitted with {asked.n_seeds} seeds on each fold."
    if asked.moves_cut_offs and not found.is_outdated:
        words += " Each method moves its cut-off for the aim."
    if MCSBFS.keys() & asked.methods:
        words += f" MCSBFS uses the {asked.settings.preset} preset."
        if asked.sweep and asked.sweep.parameter == "max_features":
            words += " Only MCSBFS has a budget of columns."
        elif budget := asked.settings.max_features:
            words += (
                f" It uses at most {counted(budget, 'column')}, and the other methods have no "
                "such limit."
            )
    return words


def _folds(resampling: Resampling) -> str:
    folds = counted(resampling.n_folds, "fold")
    return (
        f"{folds} in each of {resampling.n_repeats} repeats" if resampling.n_repeats > 1 else folds
    )


def notices(found: Comparison) -> list[str]:
    failures = [
        f"{found.design.titles[variant]} failed on {table}: {reason}"
        for (variant, table), reason in found.failures.items()
    ]
    same_splits = [
        f"On {name}, the groups or times gave only "
        f"{counted(table.resampling.n_repeats, 'split', 'different splits')} into folds, not "
        f"{found.design.repeats}. Repeating the same split would add no evidence."
        for name, table in found.tables.items()
        if table.resampling.n_repeats < found.design.repeats
    ]
    about_the_fits = [*outdated(found), *failures, *left_out(found)]
    return [*about_the_fits, *optimistic(found), *same_splits, *limits(found)]


def outdated(found: Comparison) -> list[str]:
    words = (
        "An earlier version of ensdiv made these figures, and some methods have changed since. "
        "Repeat the comparison before you quote it."
    )
    return [words] if found.is_outdated else []


def limits(found: Comparison) -> list[str]:
    """Where a table has too few features for what was asked."""
    design, sentences = found.design, _beyond_the_features(found)
    searches = [variant for variant in design.variants.values() if variant.method in MCSBFS]
    for (name, table), variant in product(found.tables.items(), searches):
        settings = design.compared_settings(variant)
        if (size := settings.team_size(table.n_features)) < settings.n_members:
            sentences.append(
                f"On {name}, {variant.title} has only {counted(size, 'member')}, since there are "
                "no more subsets."
            )
    return sentences


def _beyond_the_features(found: Comparison) -> list[str]:
    sweep = found.design.sweep
    if not sweep or sweep.parameter not in ("max_subset_size", "max_features"):
        return []
    notices = []
    for name, table in found.tables.items():
        beyond = [as_written(value) for value in sweep.values if value >= table.n_features]
        if len(beyond) > 1:
            notices.append(
                f"{name} has {counted(table.n_features, 'feature')}, so the values "
                f"{joined(beyond)} all allow the same subsets."
            )
    return notices
