"""Tuning, rare classes and the meta-learner, in the tables and sentences of a paper."""

from collections.abc import Iterable, Sequence

import pandas as pd

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.learner import ALL_ROWS, LearnerCandidate, is_to_be_tuned
from ensdiv_core.learners import rebalancing, tuning
from ensdiv_core.learners.calibration import CALIBRATION_FOLDS
from ensdiv_core.messages import Message, joined, paragraph, tr, with_commas
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.result_table import ResultTable


def tuned_settings(candidates: Iterable[object]) -> dict[str, dict[str, object]]:
    """Give the final value of each setting that was searched, by classifier and by real name."""
    return {
        candidate.name: _values(candidate, final)
        for candidate in filter(is_to_be_tuned, candidates)
        if (final := candidate.final_tuned) and final.space
    }


def _values(candidate: LearnerCandidate, tuned: tuning.Tuned) -> dict[str, object]:
    given = candidate.classifier.values
    at_the_start = candidate.learner.build(given, seed=None).get_params()
    at_the_start |= {name: value for name, value in given.items() if value is not None}
    return {name: tuned.values.get(name, at_the_start.get(name)) for name in tuned.space}


def final_settings(candidate: LearnerCandidate) -> Message:
    """List the settings of its final model: those that were searched, and then the others."""
    searched = tuned_settings([candidate]).get(candidate.name, {})
    pairs = [Message("{name} = {value}", name=n, value=str(value)) for n, value in searched.items()]
    return with_commas(filter(None, [*pairs, candidate.classifier.describe(without=searched)]))


def tuned_table(candidates: Sequence[object]) -> ResultTable | None:
    """Tabulate what tuning chose, or give None if nothing was tuned."""
    chosen, lines = tuned_settings(candidates), []
    for candidate in filter(is_to_be_tuned, candidates):
        final = candidate.final_tuned
        by_fold = [_values(candidate, each) for part, each in candidate.tuned if part != ALL_ROWS]
        for name, (low, high) in final.space.items() if final else ():
            line = {
                tr("Classifier"): str(title_of(candidate.name)),
                tr("Setting"): name,
                tr("Range"): tr("{low:.3g} to {high:.3g}", low=low, high=high),
                tr("Chosen", "value"): str(chosen[candidate.name][name]),
                tr("In the folds"): ", ".join(str(values.get(name)) for values in by_fold),
            }
            lines.append(line)
    note = Message(
        "The final model has the chosen values. The scores come from the folds, each with a search "
        "of its own. A value outside its range is the default, which no trial beat."
    )
    return ResultTable(tr("The tuned settings"), pd.DataFrame(lines), note=note) if lines else None


def how_they_were_trained(candidates: Sequence[object], sources: Bibliography) -> Message:
    """Say what tuning and rebalancing did, for a paper's method. It is empty without them."""
    return paragraph(_tuning(candidates, sources), _rebalancing(candidates, sources))


def _tuning(candidates: Sequence[object], sources: Bibliography) -> Message | None:
    tuned = list(filter(is_to_be_tuned, candidates))
    if not (searches := [search for candidate in tuned for _, search in candidate.tuned]):
        return None
    return Message(
        "The settings of {names} were tuned within the training rows of each fold, by Optuna's "
        "tree-structured Parzen estimator ({source}), in up to {n_trials} trials. A "
        "trial was judged by its Brier score after calibration, on {n_folds:# inner fold|# inner "
        "folds} of at most {n_rows:,} rows.",
        names=joined(title_of(candidate.name) for candidate in tuned),
        n_trials=max(search.n_trials for search in searches),
        n_folds=max(search.n_folds for search in searches),
        source=sources.cite("optuna"),
        n_rows=tuning.MAX_ROWS,
    )


def _rebalancing(candidates: Sequence[object], sources: Bibliography) -> Message | None:
    changed = [c for c in candidates if isinstance(c, LearnerCandidate) and c.rebalancing]
    if not changed:
        return None
    names = joined(title_of(candidate.name) for candidate in changed)
    if changed[0].rebalancing == "smote":
        way = Message(
            "For {names}, SMOTE ({source}) with up to {n} neighbours added rows of the "
            "rarer classes, to the training rows only.",
            names=names,
            source=sources.cite("smote"),
            n=rebalancing.NEIGHBOURS,
        )
    else:
        way = Message(
            "For {names}, each training row was weighted by the inverse of its class's share. A "
            "classifier that takes no weights had the rare rows repeated instead.",
            names=names,
        )
    afterwards = Message(
        "Their probabilities were then calibrated on {n} inner folds with the true class shares.",
        n=CALIBRATION_FOLDS,
    )
    return paragraph(way, afterwards)
