"""Predictions for rows that a candidate has not seen, from the candidates' folds."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from ensdiv_core.candidates.candidate import Candidate
from ensdiv_core.candidates.failures import reason_for_failure
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.validation import Validation
from ensdiv_core.messages import Message, paragraph

FoldResult = np.ndarray | str
"""What a candidate gave for a fold's test rows, or else why it could not be trained."""


def check_count(n_candidates: int) -> None:
    if n_candidates < 2:
        raise InputError("Diversity is measured between classifiers, so pick at least two.")


def try_fold(cv: CrossValidation, candidate: Candidate, number: int) -> FoldResult:
    return result_or_reason(lambda: candidate.predict_fold(cv, number), cv, number)


def result_or_reason(
    predict: Callable[[], np.ndarray], cv: CrossValidation, number: int
) -> FoldResult:
    try:
        scores = predict()
    except Exception as error:  # Whatever stops one candidate, the others go on.
        return _reason(error, cv, number)
    return scores if np.isfinite(scores).all() else _reason(None, cv, number)


def _reason(error: Exception | None, cv: CrossValidation, number: int) -> str:
    rows = cv.folds[number].train
    return reason_for_failure(error, cv.task.X.iloc[rows], cv.task.y[rows])


def predict_out_of_fold(
    cv: CrossValidation,
    candidates: Sequence[Candidate],
    parallel_map: Callable[..., Iterable[FoldResult]] = map,
) -> Predictions:
    """Train every candidate on every fold, in this process."""
    check_count(len(candidates))
    n_folds = len(cv.folds)
    fits = list(product(candidates, range(n_folds)))
    results = list(parallel_map(lambda fit: try_fold(cv, *fit), fits))
    by_candidate = [results[start : start + n_folds] for start in range(0, len(fits), n_folds)]
    return assemble(cv, candidates, by_candidate)


def assemble(
    cv: CrossValidation, candidates: Sequence[Candidate], results: Sequence[Sequence[FoldResult]]
) -> Predictions:
    """Put the folds' results together, and leave out each candidate that failed on a fold.

    `results` has a sequence for each candidate, with a result for each fold.
    """
    trained, probabilities, failures = [], [], []
    for candidate, by_fold in zip(candidates, results, strict=True):
        scores = [result for result in by_fold if isinstance(result, np.ndarray)]
        if reasons := [result for result in by_fold if isinstance(result, str)]:
            failures.append((title_of(candidate.name), reasons[0]))
        else:
            trained.append(candidate)
            probabilities.append(candidate.probabilities(cv, scores))
    if len(trained) < 2:
        causes = [Message("{name} failed: {reason}", name=n, reason=why) for n, why in failures]
        raise InputError(
            paragraph(Message("Fewer than two classifiers could be trained."), *causes)
        )
    return Predictions(
        cv.task,
        rows=scored_rows(cv.folds),
        names=tuple(candidate.name for candidate in trained),
        probabilities=np.array(probabilities),
        has_probabilities=True,
        trainer=cv.trainer,
        failures=tuple(
            Message("{name} is left out: {reason}", name=name, reason=why) for name, why in failures
        ),
        warnings=_on_one_cluster(cv, trained),
        remarks=sampling(trained, max(len(fold.train) for fold in cv.folds)),
    )


def sampling(candidates: Sequence[Candidate], n_rows: int) -> tuple[Message, ...]:
    """Say which candidates are trained on a sample of the rows, if any are."""
    samples = [
        Message("{name} on {n:,}", name=title_of(candidate.name), n=int(candidate.max_rows))
        for candidate in candidates
        if candidate.max_rows < n_rows
    ]
    remark = Message(
        "Some classifiers are trained on a sample of the {n:,} rows: {samples}.",
        n=n_rows,
        samples=samples,
    )
    return (remark,) if samples else ()


def _on_one_cluster(cv: CrossValidation, trained: Sequence[Candidate]) -> tuple[Message, ...]:
    """Warn if a fold calibrates the SVM within one group or period."""
    svm, validation = LEARNERS["svm"].name, Validation.of(cv.task)
    has_one_cluster = any(validation.take(fold.train).is_one_cluster for fold in cv.folds)
    if not (has_one_cluster and any(candidate.name == svm for candidate in trained)):
        return ()
    warning = Message(
        "One fold trains on a single group or period, which cannot show how well the "
        "{name} carries over to another. Its probabilities there may be too sure.",
        name=svm,
    )
    return (warning,)
