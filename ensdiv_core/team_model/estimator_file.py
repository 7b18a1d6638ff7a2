"""A fitted estimator as a skops file, and back. Nothing is unpickled."""

import re
import zipfile
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

import sklearn
import skops.io
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message, listed
from ensdiv_core.team_model.library_versions import for_installed_version
from ensdiv_core.team_model.soundness.description import check_description
from ensdiv_core.team_model.soundness.estimators import check_estimator
from ensdiv_core.team_model.soundness.rules import ForeignTypeError, UnsoundError

_OF_LEARNERS = {name for learner in LEARNERS.values() for name in learner.saved_types}
OWN_TYPES = tuple(sorted(name for name in _OF_LEARNERS if name.startswith("ensdiv_core.")))
"""No library has these, so a model that holds one loads only where ensdiv is installed."""
# Beyond what skops trusts by itself. A file that needs any other type is refused.
TRUSTED = (
    # Each of these functions goes by one of two names, as its library is older or newer.
    "numpy._core._multiarray_umath.arcsinh",
    "numpy.arcsinh",
    "numpy._core._multiarray_umath.log",
    "numpy.log",
    "numpy._core._multiarray_umath.sqrt",
    "numpy.sqrt",
    "scipy.special._ufuncs.logit",
    "scipy.special.logit",
    "numpy.dtype",
    # These pass a table's text to the step that splits it, weigh its terms, and name the results.
    "numpy.ravel",
    "scipy.sparse._csc.csc_array",
    "pandas.DataFrame",
    "sklearn.utils._bunch.Bunch",
    # Models of formats 1 and 2 calibrate their SVMs with these.
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._TemperatureScaling",
    *sorted(_OF_LEARNERS - set(OWN_TYPES)),
)


def dump_estimator(estimator: BaseEstimator) -> bytes:
    """Give a zip file that skops loads by itself, given `TRUSTED`."""
    return skops.io.dumps(estimator, compression=zipfile.ZIP_DEFLATED, compresslevel=1)


def load_estimator(data: bytes, versions: Mapping[str, str]) -> BaseEstimator:
    """Load the estimator in a file, given the version of each library that saved it.

    A file whose arrays do not fit together is refused, before any compiled code reads them.
    """
    try:
        check_description(data)
        if versions.get("scikit-learn") != sklearn.__version__:
            data = for_installed_version(data)
        with _reading_boosters(versions["xgboost"]) if "xgboost" in versions else nullcontext():
            estimator = skops.io.loads(data, trusted=[*TRUSTED, *OWN_TYPES])
        check_estimator(estimator)
        return estimator
    except UnsoundError as error:
        raise InputError(
            "The model's file is damaged: its arrays do not fit together, so it is not "
            "loaded. Copy, download or save it again."
        ) from error
    except (skops.io.exceptions.UntrustedTypesFoundException, ForeignTypeError) as error:
        raise InputError(
            "The file holds types that no ensdiv model has, so it is not loaded: {types}. "
            "Save the model again from ensdiv.",
            types=listed(re.findall(r"\w+(?:\.\w+)+", first_line(error))),
        ) from error
    except Exception as error:  # A library of another version can fail in any way.
        raise InputError(
            "The model cannot be loaded: {cause}. It was saved with {versions}. Install "
            "those versions, or save the model again.",
            cause=first_line(error),
            versions=[f"{name} {number}" for name, number in versions.items()],
        ) from error


def _reading_boosters(saved_version: str) -> AbstractContextManager[object]:
    """Give XGBoost's settings for this thread while it loads the trees of `saved_version`."""
    import xgboost

    if xgboost.__version__.startswith("3.0.") and not saved_version.startswith("3.0."):
        # It would drop their intercepts in silence, and so predict other classes.
        raise ValueError(
            Message(
                "XGBoost {version} misreads the models of later versions",
                version=xgboost.__version__,
            )
        )
    # It warns of every other version that only the trees are loaded. Predicting needs no more.
    return xgboost.config_context(verbosity=0)
