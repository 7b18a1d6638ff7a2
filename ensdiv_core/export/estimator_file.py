"""A fitted estimator as a skops file, and back. Nothing is unpickled."""

import zipfile
from collections.abc import Mapping

import skops.io
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError, first_line

# Beyond what skops trusts by itself. A file that needs any other type is refused.
TRUSTED = (
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
)


def dump_estimator(estimator: BaseEstimator) -> bytes:
    """A zip file that skops loads by itself, given `TRUSTED`."""
    return skops.io.dumps(estimator, compression=zipfile.ZIP_DEFLATED, compresslevel=1)


def load_estimator(data: bytes, versions: Mapping[str, str]) -> BaseEstimator:
    """The estimator in a file, given the version of each library that saved it."""
    try:
        return skops.io.loads(data, trusted=list(TRUSTED))
    except skops.io.exceptions.UntrustedTypesFoundException as error:
        raise InputError(
            "The file holds types that no ensdiv model has, so it is not loaded. "
            "Save the model again from ensdiv."
        ) from error
    except Exception as error:  # A library of another version can fail in any way.
        pins = ", ".join(f"{name} {number}" for name, number in versions.items())
        raise InputError(
            f"The model cannot be loaded: {first_line(error)}. It was saved with {pins}. "
            "Install those, or save it again."
        ) from error
