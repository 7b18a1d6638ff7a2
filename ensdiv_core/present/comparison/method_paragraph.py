"""A comparison's methods, settings, folds and versions, as a paragraph for a paper."""

from ensdiv_core.compare.design import ComparisonDesign, Variant
from ensdiv_core.compare.keys import CANDIDATES, MCSBFS, METHODS, TEAMS
from ensdiv_core.compare.methods import SVM_COSTS
from ensdiv_core.compare.rankings import BINS, MAX_ANCHORS, NEIGHBOURS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import as_written, parameters_in_use
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS, LEARNERS, STRONG_SET
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import Message, joined, paragraph
from ensdiv_core.present import method as shared
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.comparison.sentences import limits, outdated
from ensdiv_core.present.method import STUDYS_SVM, MethodParagraph
from ensdiv_core.present.scores import SCORE_NAMES


def method_paragraph(comparison: Comparison) -> MethodParagraph:
    design, sources = comparison.design, Bibliography()
    baselines = [variant for variant in design.variants.values() if variant.method not in MCSBFS]
    text = paragraph(
        *outdated(comparison),
        *(_table(comparison, name) for name in comparison.tables),
        _seeds(design),
        _protocols(design),
        *_encoding(comparison),
        _search(design, sources),
        *(_baseline(comparison, variant, sources) for variant in baselines),
        _cut_offs(comparison),
        *limits(comparison),
        *_tests(comparison, sources),
        _unfinished(comparison),
        shared.software(comparison.software),
    )
    return MethodParagraph(text, sources.in_full)


def _table(comparison: Comparison, name: str) -> Message:
    table = comparison.tables[name]
    values = {
        "table": name,
        "n_rows": table.n_rows,
        "n_features": table.n_features,
        "n_classes": table.n_classes,
        "n_repeats": table.resampling.n_repeats,
        "validation": shared.validation(table.folds_by, table.resampling.n_folds),
    }
    if table.positive_class:
        scoring = Message(
            "On {table} ({n_rows:# row|# rows}, {n_features:# feature|# features}, {n_classes} "
            "classes; the positive class is “{positive}”), the methods were scored by "
            "{n_repeats:# repeat|# repeats} of {validation}.",
            positive=table.positive_class,
            **values,
        )
    else:
        scoring = Message(
            "On {table} ({n_rows:# row|# rows}, {n_features:# feature|# features}, {n_classes} "
            "classes; rates are means over classes), the methods were scored by "
            "{n_repeats:# repeat|# repeats} of {validation}.",
            **values,
        )
    done, planned = comparison.n_folds_done[name], comparison.n_folds_planned[name]
    unfinished = Message(
        "Only {done} of those {planned} folds had been finished by every method.",
        done=done,
        planned=planned,
    )
    return paragraph(scoring, unfinished) if done < planned else scoring


def _encoding(comparison: Comparison) -> list[Message]:
    if comparison.is_outdated:
        return []
    kinds, methods = (
        set[str]().union(*(t.kinds for t in comparison.tables.values())),
        comparison.design.methods,
    )
    of_search = Message(
        "Only the recommended preset of MCSBFS saw the gaps while it chose features."
    )
    of_teams = Message(
        "On a table with text, a team could also take a linear model on the text alone, and "
        "boosted trees on the other columns."
    )
    more = {
        of_search: "date" in kinds,
        of_teams: "text" in kinds and any(m in TEAMS for m in methods),
    }
    return [*shared.encoding(kinds), *(sentence for sentence, applies in more.items() if applies)]


def _seeds(design: ComparisonDesign) -> Message:
    same_folds = Message("All methods had the same folds, from seed {seed}.", seed=design.seed)
    several_seeds = Message(
        "Each was fitted with {n} seeds on every fold, and the fold's score is their mean.",
        n=design.n_seeds,
    )
    return paragraph(same_folds, several_seeds) if design.n_seeds > 1 else same_folds


def _protocols(design: ComparisonDesign) -> Message:
    if not design.optimistic_methods:
        return shared.ONLY_THE_TRAINING_PART
    return Message(
        "Preprocessing and every choice of features or settings used only the training part of "
        "each fold, except under the optimistic protocol. There {methods} chose on the test fold "
        "itself, so those scores are biased upwards.",
        methods=joined(METHODS[method] for method in design.optimistic_methods),
    )


def _search(design: ComparisonDesign, sources: Bibliography) -> Message | None:
    settings, sweep = design.settings, design.sweep
    methods = [method for method in design.methods if method in MCSBFS]
    if not methods:
        return None
    preset = shared.search(settings, methods, sources)
    objectives = Message(
        "Its objectives were {aim} and dissimilarity ({dissimilarity}), with {parameters}.",
        aim=SCORE_NAMES[settings.aim],
        dissimilarity=DISSIMILARITIES[settings.dissimilarity],
        parameters=joined(_fixed_parameters(design, methods)),
    )
    if not sweep:
        return paragraph(preset, objectives)
    swept = Message(
        "{parameter} took the values {values}.",
        parameter=sweep.parameter,
        values=joined(map(as_written, sweep.values)),
    )
    return paragraph(preset, objectives, swept)


def _fixed_parameters(design: ComparisonDesign, methods: list[str]) -> list[str]:
    """Give “name = value” for each parameter that had the same value in all the searches."""
    searches = [variant for variant in design.variants.values() if variant.method in MCSBFS]
    fixed = []
    for name in parameters_in_use(design.settings, methods):
        values = {getattr(design.compared_settings(variant), name) for variant in searches}
        is_unlimited = name.startswith("max_") and not getattr(design.settings, name)
        if len(values) == 1 and not is_unlimited:
            fixed.append(f"{name} = {as_written(values.pop())}")
    return fixed


def _baseline(comparison: Comparison, variant: Variant, sources: Bibliography) -> Message:
    method, settings = variant.method, comparison.design.settings_of(variant)
    if method in CANDIDATES:
        described = shared.classifier(Classifier(method), METHODS[method], sources)
        return paragraph(described, _sample(comparison, method))
    if method in TEAMS:
        return _team(comparison, method, sources)
    name = sources.with_citation(METHODS[method], method)
    top_features = Message(
        "{method} keeps at most the top {n} features for {svm}.",
        method=name,
        n=settings.max_subset_size,
        svm=STUDYS_SVM,
    )
    sentences = {
        "fsbaco": Message(
            "{method} searches for one subset with {n_iterations} iterations of {n_ants} ants, "
            "for {svm}. It seeks the best mean of precision and recall; the equal weights are "
            "ensdiv's choice.",
            method=name,
            n_iterations=settings.n_iterations,
            n_ants=settings.n_ants,
            svm=STUDYS_SVM,
        ),
        "ig": paragraph(
            top_features,
            Message(
                "A number with more than {n} different values is first cut at its deciles.", n=BINS
            ),
        ),
        "relieff": paragraph(
            top_features,
            Message(
                "It uses {n_neighbours} neighbours of each class, for at most {n_rows} rows.",
                n_neighbours=NEIGHBOURS,
                n_rows=MAX_ANCHORS,
            ),
        ),
        "tuned-svm": Message(
            "{method} has an RBF kernel on all features, and the best C of {costs}.",
            method=name,
            costs=joined(map(str, SVM_COSTS)),
        ),
    }
    return sentences[method]


def _sample(comparison: Comparison, method: str) -> Message | None:
    max_rows = LEARNERS[method].max_rows
    resamplings = [table.resampling for table in comparison.tables.values()]
    if any(size.train > max_rows for each in resamplings for size in each.sizes.values()):
        return Message("It was trained on a sample of {n:,} rows.", n=max_rows)
    return None


def _team(comparison: Comparison, method: str, sources: Bibliography) -> Message:
    if method == "team":
        candidates = joined(LEARNERS[key].name for key in DEFAULT_CLASSIFIERS)
    else:
        candidates = Message("ensdiv's {n} self-tuning classifiers", n=len(STRONG_SET))
    if comparison.is_outdated:
        return Message(
            "{team} was chosen from {candidates}, by five-fold cross-validation inside the "
            "training part.",
            team=METHODS[method],
            candidates=candidates,
        )
    aim = comparison.design.settings.aim
    return Message(
        "{team} is a weighted vote of probabilities. Its members and weights were chosen from "
        "{candidates} by selection with replacement ({source}), aiming at {aim} in five-fold "
        "cross-validation inside the training part.",
        team=METHODS[method],
        candidates=candidates,
        source=sources.cite("weighted vote"),
        aim=Message("log loss") if aim == "accuracy" else SCORE_NAMES[aim],
    )


def _cut_offs(comparison: Comparison) -> Message | None:
    if not comparison.design.moves_cut_offs or comparison.is_outdated:
        return None
    if comparison.design.settings.aim == "balanced_accuracy":
        return Message(
            "For balanced accuracy, every method's cut-off was moved: its cross-validated scores "
            "decided as if all classes were equally common."
        )
    return Message(
        "For F1, every method's cut-off was moved: it is the best in cross-validation of 11 "
        "steps, from the classes' real shares to equal ones."
    )


def _tests(comparison: Comparison, sources: Bibliography) -> list[Message]:
    design = comparison.design
    if len(design.variants) < 2 or "held-out" not in design.protocols:
        return []
    on_one_table = Message(
        "Differences on one table were tested with the corrected resampled t-test "
        "({t_test_source}), with two changes of ensdiv's own that make it more cautious. The "
        "variance of the mean difference had a floor, which was that difference's size divided by "
        "the number of scored rows. The degrees of freedom were capped at one less than the "
        "number of scored rows or, where folds kept groups together, of groups. The p-values "
        "against one method got Holm's correction ({holm_source}). The best method was called "
        "clearly ahead of another only if p was below 5% divided by the number of pairs.",
        t_test_source=sources.cite("t-test"),
        holm_source=sources.cite("holm"),
    )
    ranking = comparison.ranking(design.settings.aim)
    if ranking is None:
        return [on_one_table]
    over_tables = Message(
        "Over {n} tables, the methods' ranks were compared with the Friedman test "
        "and Nemenyi's critical difference ({ranks_source}), and pairs with Wilcoxon's "
        "signed-rank test under Holm's correction ({holm_source}), at the 5% level. Ties were "
        "handled in ensdiv's own way, and not as Demšar has it: Friedman's chi-squared was "
        "corrected for tied ranks, and the signed-rank test was exact and left out the tables on "
        "which a pair tied, where Demšar splits their ranks evenly.",
        n=ranking.n_tables,
        ranks_source=sources.cite("ranks"),
        holm_source=sources.cite("holm"),
    )
    return [on_one_table, over_tables]


def _unfinished(comparison: Comparison) -> Message | None:
    units = comparison.design.units([table.resampling for table in comparison.tables.values()])
    done = sum(not outcome.failure for outcome in comparison.outcomes.values())
    if done == len(units):
        return None
    return Message(
        "The figures rest on {done:,} of the {planned:,} fits that were planned.",
        done=done,
        planned=len(units),
    )
