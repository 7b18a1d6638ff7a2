"""How sure the five scores are: random draws of the true scores that some rows make plausible."""

import numpy as np

from ensdiv_core.measures.rates import share

_MAX_DRAWS, _MIN_DRAWS, _MAX_CELLS = 4000, 200, 4_000_000


def plausible_scores(
    counts: np.ndarray,
    auc: float,
    positive: int | None,
    costs: np.ndarray | None = None,
    seed: int = 0,
) -> dict[str, np.ndarray]:
    """Give draws of each score, and with `costs` of a row's mean cost, from a confusion matrix.

    This is the Bayesian bootstrap, with two made-up rows spread over the matrix, one right and one
    wrong. For two classes that is Jeffreys' prior, so even a perfect score has an interval.
    """
    rng = np.random.default_rng(seed)
    n_draws = int(np.clip(_MAX_CELLS // counts.size, _MIN_DRAWS, _MAX_DRAWS))
    occurs, is_right = counts.sum(axis=1) > 0, np.eye(len(counts), dtype=bool)
    right, wrong = occurs[:, None] & is_right, occurs[:, None] & ~is_right
    shares = rng.gamma(
        counts + right / right.sum() + wrong / wrong.sum(), size=(n_draws, *counts.shape)
    )
    shares /= shares.sum(axis=(1, 2), keepdims=True)
    hits, actual, called = shares[:, is_right], shares.sum(axis=2), shares.sum(axis=1)
    chosen = counts.sum(axis=0) + counts.sum(axis=1) > 0 if positive is None else [positive]

    def mean_share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return share(part, whole)[:, chosen].mean(axis=1)

    draws = {
        "accuracy": hits.sum(axis=1),
        "precision": mean_share(hits, called),
        "recall": mean_share(hits, actual),
        "f1": mean_share(2 * hits, actual + called),
    }
    if not np.isnan(auc):
        n_trials = _trials_behind_auc(auc, counts.sum(axis=1), positive)
        draws["auc"] = rng.beta(auc * n_trials + 0.5, (1 - auc) * n_trials + 0.5, n_draws)
    return draws if costs is None else draws | {"cost": (shares * costs).sum(axis=(1, 2))}


def _trials_behind_auc(auc: float, class_sizes: np.ndarray, positive: int | None) -> float:
    """Give the number of independent trials whose share of successes is as sure as this AUC.

    The variance is Hanley and McNeil's, in Newcombe's symmetric form. Each row counts for its own
    class and against the others, so a mean over K classes is about as sure as K/2 separate AUCs.
    """
    n_rows = class_sizes.sum()
    sizes = class_sizes[class_sizes > 0] if positive is None else class_sizes[[positive]]
    dependence = 1 + max(0, n_rows / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    variances = dependence / (sizes * (n_rows - sizes))
    return float(max(1, len(sizes) / 2) / variances.mean())


def interval(value: float, draws: np.ndarray) -> tuple[float, float]:
    """Give the 95% interval. It always holds the score itself."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(min(low, value)), float(max(high, value))
