"""A score split up by rows, so that two models can be compared with no further splits."""

import numpy as np
from scipy import stats

from ensdiv_core.measures.significance import Difference
from ensdiv_core.team.aims import MIN_PROBABILITY
from ensdiv_core.team.scorer import Answers


def row_scores(aim: str, answers: Answers, truth: np.ndarray, positive: int | None) -> np.ndarray:
    """Give a figure for each row. Their mean is the score, and their spread gives its error.

    For accuracy and log loss it is the row's own score. The other aims are no means over rows, so
    a row gets the score plus its influence on it, as in the jackknife.
    """
    probabilities, labels = answers
    if aim == "log_loss":
        return -np.log(probabilities[np.arange(len(truth)), truth].clip(MIN_PROBABILITY))
    if aim == "accuracy":
        return (labels == truth).astype(float)
    if aim == "balanced_accuracy":
        recalls = [_ratio((labels == k) & (truth == k), truth == k) for k in np.unique(truth)]
        return np.mean(recalls, axis=0)
    if aim == "auc":
        classes = np.unique(truth) if positive is None else [positive]
        return np.mean([_auc(probabilities[:, k], truth == k) for k in classes], axis=0)
    classes = np.union1d(truth, labels) if positive is None else [positive]
    return np.mean([_f1(labels == k, truth == k) for k in classes], axis=0)


def _f1(is_flagged: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    return _ratio(2.0 * (is_flagged & is_positive), 1.0 * is_flagged + is_positive)


def _ratio(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    """Split the ratio of two sums by rows."""
    mean_denominator = denominators.mean() or 1
    ratio = numerators.mean() / mean_denominator
    return ratio + (numerators - ratio * denominators) / mean_denominator


def _auc(scores: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """Split the AUC by the share of the other class that each row is ranked rightly against.

    These are DeLong's placements. Without both classes, all are NaN.
    """
    share = is_positive.mean()
    if share in (0, 1):
        return np.full(len(scores), np.nan)
    ranks, placements = stats.rankdata(scores), np.empty(len(scores))
    for rows in (is_positive, ~is_positive):
        placements[rows] = (ranks[rows] - stats.rankdata(scores[rows])) / (~rows).sum()
    placements[~is_positive] = 1 - placements[~is_positive]
    auc = placements.mean()
    return auc + (placements - auc) / np.where(is_positive, share, 1 - share)


def standard_error(by_row: np.ndarray, groups: np.ndarray | None) -> tuple[float, int]:
    """Give the standard error of the rows' mean, and its degrees of freedom.

    The rows of a group count as one observation.
    """
    deviations = by_row - by_row.mean()
    if groups is not None:
        deviations = np.bincount(np.unique(groups, return_inverse=True)[1], deviations)
    freedom = len(deviations) - 1
    if freedom < 1:
        return np.inf, 1
    return float(np.sqrt((deviations**2).sum() * (1 + 1 / freedom)) / len(by_row)), freedom


def gain_with_interval(gains: np.ndarray, groups: np.ndarray | None, n_tried: float) -> Difference:
    """Test the rows' `gains`, where the gain may be the luckiest of `n_tried`.

    The lower bound holds for all of those at once, by Bonferroni's rule. Looking for a good gain
    does not make a loss look worse, so the upper bound is the usual one.
    """
    mean = float(gains.mean())
    if np.isnan(mean):
        return Difference(0, -np.inf, np.inf, 1)
    if not gains.any():
        return Difference(0, 0, 0, 1)
    error, freedom = standard_error(gains, groups)
    # As in the corrected t-test, a gain that rests on a few rows is never surer than those rows.
    error, t = max(error, np.sqrt(abs(mean) / len(gains))), stats.t(freedom)
    low, high = mean - error * t.isf(0.025 / n_tried), mean + error * t.isf(0.025)
    p = 2 * t.sf(abs(mean) / error) * (n_tried if mean > 0 else 1)
    return Difference(mean, float(low), float(high), float(min(1, p)))
