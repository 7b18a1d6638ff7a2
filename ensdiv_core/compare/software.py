"""The versions that a fit ran with. A run can be resumed after an upgrade, so each fit has them."""

import platform
from functools import cache
from importlib.metadata import version

from ensdiv_core.learners.libraries import can_load


@cache
def versions() -> tuple[str, ...]:
    """Give each package as a name and a number, such as "NumPy 2.3.1"."""
    by_name = {"ensdiv": version("ensdiv"), "Python": platform.python_version()}
    by_name |= {name: version(name) for name in ("scikit-learn", "NumPy", "SciPy")}
    if can_load("xgboost"):
        import xgboost

        by_name["XGBoost"] = xgboost.__version__
    return tuple(f"{name} {number}" for name, number in by_name.items())
