"""scikit-learn's global settings that change what its transformers return."""

from sklearn import get_config

_CHANGES = {"transform_output": "pandas", "sparse_interface": "sparray"}
# The second is new in scikit-learn 1.9.
OTHER_SETTINGS = {name: value for name, value in _CHANGES.items() if name in get_config()}
