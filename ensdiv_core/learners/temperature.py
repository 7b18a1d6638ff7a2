"""The two cautious fits of `Calibration`. A factor on a model's log-odds changes no prediction.

A factor alone moves a model with little skill towards equal probabilities. Where the classes are
unequal, each one therefore also gets an offset, so that they move towards the classes' shares.
"""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

# Above zero, so that the rows keep their order from the least to the most likely.
MIN_FACTOR, _MAX_FACTOR = 1e-3, 1e3
# One more parameter lowers the summed log loss by this much in only 1 of 20 cases by chance.
_CLEAR_GAIN = 1.92


def inverse_temperature(
    log_odds: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None = None
) -> float:
    """Give the factor that makes log-odds of shape (rows, K) as sure as these rows can justify.

    The rows must have had no part in training the model or in choosing it.
    """
    log_odds = log_odds.astype(np.float64)
    centred = log_odds - log_odds.mean(axis=1, keepdims=True)
    of_truth = centred[np.arange(len(truth)), truth]
    return max(MIN_FACTOR, _best_factor(centred, truth) * _shrinkage(of_truth, clusters))


def factor_and_offsets(
    log_odds: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """Calibrate log-odds of shape (rows, K) on held-out rows, as `factor * log_odds + offsets`.

    The offsets are all 0 if the inverse temperature alone does about as well.
    """
    log_odds = log_odds.astype(np.float64)
    temperature_only = inverse_temperature(log_odds, truth, clusters)
    factor, offsets, trust = _towards_the_shares(log_odds, truth, clusters)
    gain = _summed_loss(temperature_only * log_odds, truth)
    gain -= _summed_loss(factor * log_odds + offsets, truth)
    # Offsets can change the labels, so the more skill a model shows, the more they must gain.
    if gain > trust * _CLEAR_GAIN:
        return factor, offsets - offsets.max()
    return temperature_only, np.zeros(log_odds.shape[1])


def _towards_the_shares(
    log_odds: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None
) -> tuple[float, np.ndarray, float]:
    """Fit a factor, and offsets that are a multiple of the logarithms of the classes' shares.

    The third result is the trust in the model's skill, from 0 to 1. At 0, only the shares are left.
    """
    n_rows, n_classes = log_odds.shape
    is_true = np.eye(n_classes)[truth]
    counts = is_true.sum(axis=0) + 0.5  # Half a row, so that an absent class has a logarithm.
    shares = counts / counts.sum()
    log_shares = np.log(shares)
    doubt = 1 / (n_rows + 2)
    targets = (1 - doubt) * is_true + doubt * shares
    deviations = log_odds - log_odds.mean(axis=0)
    spread = deviations.std() or 1.0

    def loss_and_slopes(parameters: np.ndarray) -> tuple[float, list[float]]:
        scale, multiple = parameters
        logs = log_softmax(scale * log_odds / spread + multiple * log_shares, axis=1)
        errors = np.exp(logs) - targets
        # The square keeps the multiple small where the shares are too alike to determine it.
        loss = multiple**2 / 2 - (targets * logs).sum()
        return loss, [(errors * log_odds).sum() / spread, multiple + (errors * log_shares).sum()]

    bounds = [(0, _MAX_FACTOR * spread), (None, None)]
    scale, multiple = minimize(loss_and_slopes, [0.0, 1.0], jac=True, bounds=bounds).x
    # Favouring the commonest class in every row is no skill, so only the deviations count.
    trust = _shrinkage(((is_true - shares) * deviations).sum(axis=1), clusters)
    factor = max(MIN_FACTOR, float(trust * scale / spread))
    return factor, (trust * multiple + 1 - trust) * log_shares, trust


def _summed_loss(log_odds: np.ndarray, truth: np.ndarray) -> float:
    return float(-log_softmax(log_odds, axis=1)[np.arange(len(truth)), truth].sum())


def _best_factor(log_odds: np.ndarray, truth: np.ndarray) -> float:
    # As in Platt's method, the targets fall short of certainty, so that no error gives no infinity.
    doubt = 1 / (len(truth) + 2)

    def log_loss(log_factor: float) -> float:
        logs = log_softmax(np.exp(log_factor) * log_odds, axis=1)
        return -(1 - doubt) * logs[np.arange(len(truth)), truth].mean() - doubt * logs.mean()

    return float(np.exp(minimize_scalar(log_loss, bounds=np.log([MIN_FACTOR, _MAX_FACTOR])).x))


def _shrinkage(of_truth: np.ndarray, clusters: np.ndarray | None) -> float:
    """Give 1 − 1/t², where t tests whether the log-odds favour the true class at all.

    On few rows a model with no skill can look skilled by luck. This takes such luck back, and is
    close to 1 for real skill. The rows of a group or period count as one observation.
    """
    mean = of_truth.mean()
    deviations = of_truth - mean
    if clusters is not None and len(np.unique(clusters)) > 1:
        deviations = np.bincount(np.unique(clusters, return_inverse=True)[1], deviations)
    count = len(deviations)
    if mean <= 0 or count < 2:
        return 0.0
    variance = (deviations**2).sum() * count / (count - 1) / len(of_truth) ** 2
    return float(max(0, 1 - variance / mean**2))
