"""The soft vote: the mean of the members' calibrated log-odds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier
from sklearn.frozen import FrozenEstimator

from ensdiv_core.learners.likelihood import log_shares
from ensdiv_core.measures.rates import aim_score, confusion
from ensdiv_core.search.events import Member, features_of, total_weight
from ensdiv_core.team_model.decisions import POWERS_OF_SHARES
from ensdiv_core.team_model.export import fixed_softmax


def offsets_for_aim(
    log_odds: np.ndarray, truth: np.ndarray, all_rows: np.ndarray, aim: str, positive: int | None
) -> np.ndarray:
    """What to add to log-odds that were calibrated on a sample with the classes `truth`.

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


def pooled_team(
    team: Sequence[Member],
    models: Sequence[BaseEstimator],
    X: pd.DataFrame,
    labels: np.ndarray,
    inverse_temperature: float,
) -> StackingClassifier:
    """Trained members under a last step that is set, not fitted. `X` has a row for each label."""
    n_classes = len(labels)
    weights = inverse_temperature * np.array([m.weight for m in team]) / total_weight(team)
    offsets = weights @ np.array([member.offsets for member in team])
    scales = weights * [member.scale for member in team]
    if n_classes > 2:
        vote = fixed_softmax(np.kron(scales, np.eye(n_classes)), offsets)
    else:
        # Of two probabilities only the second is passed on, and their difference is 2p − 1.
        is_halved = np.array([hasattr(model, "predict_proba") for model in models])
        lead = scales * (1 + is_halved)
        offsets[1] -= scales @ is_halved
        vote = fixed_softmax(np.array([np.zeros(len(team)), lead]), offsets)
    members = [(f"member {number}", model) for number, model in enumerate(models, start=1)]
    stack = StackingClassifier(members, FrozenEstimator(vote), cv="prefit")
    stack.set_output(transform="default").fit(X, labels)
    # scikit-learn would list the columns of the last member alone.
    stack.feature_names_in_ = X.columns[features_of(team)].to_numpy(object)
    return stack
