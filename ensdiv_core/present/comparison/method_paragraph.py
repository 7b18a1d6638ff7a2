"""A comparison's methods, settings, folds and versions, as a paragraph for a paper."""

from dataclasses import dataclass

from ensdiv_core.candidates.keys import candidate_for
from ensdiv_core.compare.design import ComparisonDesign, Variant
from ensdiv_core.compare.keys import CANDIDATES, MCSBFS, METHODS, TEAMS
from ensdiv_core.compare.methods import SVM_COSTS
from ensdiv_core.compare.rankings import BINS, MAX_ANCHORS, NEIGHBOURS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import as_written, parameters_in_use
from ensdiv_core.learners.registry import CATALOGUE, DEFAULT_CLASSIFIERS, Classifier
from ensdiv_core.learners.strong.learners import STRONG
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import joined
from ensdiv_core.present.comparison.references import REFERENCES
from ensdiv_core.present.comparison.sentences import limits, outdated
from ensdiv_core.present.scores import in_a_sentence
from ensdiv_core.search.presets import PUBLISHED_SVM
from ensdiv_core.words import counted

_FOLDS = {
    "class": "stratified {}-fold cross-validation",
    "group": "{}-fold cross-validation that keeps each group of rows in one fold",
    "time": "{} folds by time, each predicted from the rows before it",
}
_STUDYS_SVM = f"an RBF SVM with {PUBLISHED_SVM.describe()}"


@dataclass(frozen=True)
class MethodParagraph:
    text: str
    references: list[str]

    def __str__(self) -> str:
        return "\n\n".join([self.text, "\n".join(self.references)]).strip()


def method_paragraph(found: Comparison) -> MethodParagraph:
    design = found.design
    sentences = [
        *outdated(found),
        *(_table(found, name) for name in found.tables),
        _seeds(design),
        _protocols(design),
        *([_search(design)] if MCSBFS.keys() & design.methods else []),
        *(_method(found, v) for v in design.variants.values() if v.method not in MCSBFS),
        *_cut_offs(found),
        *limits(found),
        *_tests(found),
        *_unfinished(found),
        _software(found),
    ]
    text = " ".join(sentences)
    return MethodParagraph(
        text, sorted(ref.in_full for ref in REFERENCES.values() if f"({ref.cited_as})" in text)
    )


def _cited(key: str) -> str:
    return f" ({REFERENCES[key].cited_as})" if key in REFERENCES else ""


def _table(found: Comparison, name: str) -> str:
    table = found.tables[name]
    made, positive = table.resampling, table.positive_class
    rates = f"the positive class is “{positive}”" if positive else "rates are means over classes"
    words = (
        f"On {name} ({counted(table.n_rows, 'row')}, {counted(table.n_features, 'feature')}, "
        f"{table.n_classes} classes; {rates}), the methods were scored by "
        f"{counted(made.n_repeats, 'repeat')} of {_FOLDS[table.folds_by].format(made.n_folds)}."
    )
    done, planned = found.n_folds_done[name], found.n_folds_planned[name]
    if done < planned:
        words += f" Only {done} of those {planned} folds had been finished by every method."
    return words


def _seeds(design: ComparisonDesign) -> str:
    same = f"All methods had the same folds, from seed {design.seed}."
    if design.n_seeds == 1:
        return same
    return (
        f"{same} Each was fitted with {design.n_seeds} seeds on every fold, and the fold's score "
        "is their mean."
    )


def _protocols(design: ComparisonDesign) -> str:
    held_out = "Preprocessing and every choice of features or settings used only the training part"
    if not design.optimistic_methods:
        return f"{held_out} of each fold."
    names = joined([METHODS[method] for method in design.optimistic_methods])
    return (
        f"{held_out} of each fold, except under the optimistic protocol. There {names} chose on "
        "the test fold itself, so those scores are biased upwards."
    )


def _search(design: ComparisonDesign) -> str:
    settings, sweep = design.settings, design.sweep
    methods = [method for method in design.methods if method in MCSBFS]
    if settings.behaviour.base:
        members = f"Each member is {_STUDYS_SVM}, and the team votes by majority."
    else:
        members = (
            "That preset is ensdiv's own variant, which chooses a learner for each member and "
            "averages the members' log-odds."
        )
    each = [design.compared_settings(v) for v in design.variants.values() if v.method in MCSBFS]
    fixed = [
        f"{name} = {as_written(getattr(each[0], name))}"
        for name in parameters_in_use(settings, methods)
        # These are 0 where there is no limit.
        if getattr(settings, name) or not name.startswith("max_")
        if all(getattr(one, name) == getattr(each[0], name) for one in each)
    ]
    words = (
        f"MCSBFS{_cited('mcsbfs')} ran by the {joined(methods)} "
        f"{'method' if len(methods) == 1 else 'methods'} with the {settings.preset} preset, "
        f"version {settings.version}. {members} Its objectives were "
        f"{in_a_sentence(AIMS[settings.aim])} and dissimilarity "
        f"({DISSIMILARITIES[settings.dissimilarity]}), with {joined(fixed)}."
    )
    if sweep:
        words += f" {sweep.parameter} took the values {joined([*map(as_written, sweep.values)])}."
    return words


def _method(found: Comparison, variant: Variant) -> str:
    method, settings = variant.method, found.design.settings_of(variant)
    if method in CANDIDATES:
        return _candidate(found, method)
    if method in TEAMS:
        return _team(found, method)
    name = f"{METHODS[method]}{_cited(method)}"
    top = f"keeps at most the top {settings.max_subset_size} features for {_STUDYS_SVM}"
    sentences = {
        "fsbaco": f"{name} searches for one subset with {settings.n_iterations} iterations of "
        f"{settings.n_ants} ants, for {_STUDYS_SVM}. It seeks the best mean of precision and "
        "recall; the equal weights are ensdiv's choice.",
        "ig": f"{name} {top}. A number with more than {BINS} different values is first cut at its "
        "deciles.",
        "relieff": f"{name} {top}. It uses {NEIGHBOURS} neighbours of each class, for at most "
        f"{MAX_ANCHORS} rows.",
        "svm": f"{name} has an RBF kernel on all features, and the best C of "
        f"{joined([str(cost) for cost in SVM_COSTS])}.",
    }
    return sentences[method]


def _team(found: Comparison, method: str) -> str:
    if method == "team":
        candidates = joined([CATALOGUE[key].name for key in DEFAULT_CLASSIFIERS])
    else:
        candidates = f"ensdiv's {len(STRONG)} self-tuning classifiers"
    inner = "five-fold cross-validation inside the training part"
    if found.is_outdated:
        return f"{METHODS[method]} was chosen from {candidates}, by {inner}."
    aim = found.design.settings.aim
    sought = "log loss" if aim == "accuracy" else in_a_sentence(AIMS[aim])
    return (
        f"{METHODS[method]} is a weighted vote of probabilities. Its members and weights were "
        f"chosen from {candidates} by selection with replacement{_cited('weighted vote')}, "
        f"aiming at {sought} in {inner}."
    )


def _cut_offs(found: Comparison) -> list[str]:
    if not found.design.moves_cut_offs or found.is_outdated:
        return []
    if found.design.settings.aim == "balanced_accuracy":
        return [
            "For balanced accuracy, every method's cut-off was moved: its cross-validated scores "
            "decided as if all classes were equally common."
        ]
    return [
        "For F1, every method's cut-off was moved: it is the best in cross-validation of 11 "
        "steps, from the classes' real shares to equal ones."
    ]


def _candidate(found: Comparison, method: str) -> str:
    key = CANDIDATES[method]
    if key in STRONG:
        words = f"{METHODS[method]} ({STRONG[key].title}) took its settings from the training part"
    else:
        words = f"{METHODS[method]}{_cited(key)} had {Classifier(key).describe()}"
        words += CATALOGUE[key].details and f"; {CATALOGUE[key].details}"
    max_rows = candidate_for(key).max_rows
    sizes = [size for table in found.tables.values() for size in table.resampling.sizes.values()]
    is_sampled = any(size.train > max_rows for size in sizes)
    return words + (f", and trained on a sample of {max_rows:,} rows." if is_sampled else ".")


def _tests(found: Comparison) -> list[str]:
    design = found.design
    if len(design.variants) < 2 or "held-out" not in design.protocols:
        return []
    within = (
        "Differences on one table were tested with the corrected resampled t-test"
        f"{_cited('t-test')}, with two changes of ensdiv's own that make it more cautious. The "
        "variance of the mean difference had a floor, which was that difference's size divided by "
        "the number of scored rows. The degrees of freedom were capped at one less than the "
        "number of scored rows or, where folds kept groups together, of groups. The p-values "
        f"against one method got Holm's correction{_cited('holm')}. The best method was called "
        "clearly ahead of another only if p was below 5% divided by the number of pairs."
    )
    ranking = found.ranking(design.settings.aim)
    if ranking is None:
        return [within]
    across = (
        f"Over {ranking.n_tables} tables, the methods' ranks were compared with the Friedman test "
        f"and Nemenyi's critical difference{_cited('ranks')}, and pairs with Wilcoxon's "
        f"signed-rank test under Holm's correction{_cited('holm')}, at the 5% level. Ties were "
        "handled in ensdiv's own way, and not as Demšar has it: Friedman's chi-squared was "
        "corrected for tied ranks, and the signed-rank test was exact and left out the tables on "
        "which a pair tied, where Demšar splits their ranks evenly."
    )
    return [within, across]


def _unfinished(found: Comparison) -> list[str]:
    planned = found.design.units([table.resampling for table in found.tables.values()])
    n_done = sum(not outcome.failure for outcome in found.outcomes.values())
    if n_done == len(planned):
        return []
    return [f"The figures rest on {n_done:,} of the {len(planned):,} fits that were planned."]


def _software(found: Comparison) -> str:
    if not found.software:
        return "The software was ensdiv; this run did not record its versions."
    return f"The software was {joined(found.software)}."
