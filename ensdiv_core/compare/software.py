"""The versions that a fit ran with. A run can be resumed after an upgrade, so each fit has them."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from ensdiv_core.learners.libraries import can_load

_ONLY_IF_USED = {
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
    "optuna": "Optuna",
    "imblearn": "imbalanced-learn",
}


@cache
def versions(*used: str) -> tuple[str, ...]:
    """Give the usual packages and those `used`, each with its number, such as "NumPy 2.3.1"."""
    by_name = {"ensdiv": version("ensdiv"), "Python": platform.python_version()}
    by_name |= {name: version(name) for name in ("scikit-learn", "NumPy", "SciPy")}
    if can_load("xgboost"):
        import xgboost

        by_name["XGBoost"] = xgboost.__version__
    for name in (name for package, name in _ONLY_IF_USED.items() if package in used):
        with suppress(PackageNotFoundError):  # Then its classifier has failed, and says so.
            by_name[name] = version(name)
    return tuple(f"{name} {number}" for name, number in by_name.items())
