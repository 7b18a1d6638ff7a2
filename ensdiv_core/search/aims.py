"""How an aim such as balanced accuracy moves a member's log-odds towards the rare classes."""

import numpy as np

from ensdiv_core.learners.likelihood import log_shares
from ensdiv_core.measures.rates import aim_score, confusion
from ensdiv_core.team_model.decisions import POWERS_OF_SHARES


def offsets_for_aim(
    log_odds: np.ndarray, truth: np.ndarray, all_rows: np.ndarray, aim: str, positive: int | None
) -> np.ndarray:
    """Give what to add to log-odds that were calibrated on a sample with the classes `truth`.

    For accuracy, the classes get back the shares that they have in `all_rows`. For balanced
    accuracy they get equal shares, and for F1 whatever does best between the two.
    """
    n_classes = log_odds.shape[1]
    real, sampled = log_shares(all_rows, n_classes), log_shares(truth, n_classes)
    powers = POWERS_OF_SHARES[aim]
    # A class with no rows keeps its tiny share, or it would win wherever the others are unsure.
    unseen = np.bincount(truth, minlength=n_classes) == 0
    options = np.where(unseen, 0, np.outer(powers, real - real.max()) - sampled + sampled.max())
    counts = confusion(truth, (log_odds + options[:, None]).argmax(axis=2), n_classes)
    return options[aim_score(counts * np.exp(real - sampled)[:, None], aim, positive).argmax()]
