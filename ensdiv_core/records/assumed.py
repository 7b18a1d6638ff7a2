"""Which assumed non-matches may be true matches that a partial list does not name.

Training needs non-matches, so the other candidates of a listed record are assumed to be such. That
is wrong wherever a record has several matches, and a model that learned from those pairs would
call most true matches non-matches.
"""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ensdiv_core.learners.libraries import logistic
from ensdiv_core.records.features import SHORTFALL

# A true match that trains as a non-match does more harm than a non-match that is left out, so
# half as many pairs again are left out as the estimate asks for.
_MARGIN = 1.5
# Where nearly all candidates are duplicates, the least alike must still stand for non-matches.
_LARGEST_SHARE_LEFT_OUT = 0.9
# A strong penalty, so that ten listed matches cannot be told from unlisted ones by heart.
_C = 0.02


def may_be_matches(
    features: pd.DataFrame, is_match: np.ndarray, is_assumed: np.ndarray
) -> np.ndarray:
    """Mark the assumed non-matches that must not be trained on.

    Unlisted matches look like listed ones, so half of them are more alike than the median listed
    match. Twice the number of such pairs therefore estimates how many there are. Where each record
    has one match at most, that number is near 0, and the hard non-matches stay.
    """
    is_marked = np.zeros(len(features), bool)
    if not (is_match.any() and is_assumed.any()):
        return is_marked
    likeness, assumed = _likeness(features, is_match), np.flatnonzero(is_assumed)
    n_unlisted = 2 * (likeness[assumed] >= np.median(likeness[is_match])).sum()
    n_marked = int(min(_MARGIN * n_unlisted, _LARGEST_SHARE_LEFT_OUT * len(assumed)))
    most_alike_first = assumed[np.argsort(-likeness[assumed], kind="stable")]
    is_marked[most_alike_first[:n_marked]] = True
    return is_marked


def _likeness(features: pd.DataFrame, is_match: np.ndarray) -> np.ndarray:
    """Score how much each pair looks like a listed match.

    Shortfalls are not used, since a record's second match falls short of its first.
    """
    X = features.loc[:, ~features.columns.str.endswith(SHORTFALL)].to_numpy(float)
    model = make_pipeline(
        SimpleImputer(keep_empty_features=True),
        StandardScaler(),
        logistic(_C, max_iter=100).set_params(class_weight="balanced"),
    )
    return model.fit(X, is_match).decision_function(X)
