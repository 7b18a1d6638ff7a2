"""ensdiv for scripts. The names in `__all__` are public; everything else is internal."""

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.estimator import MCSBFSClassifier
from ensdiv_core.measures.report import measure_diversity
from ensdiv_core.tables.reading import read_table

__all__ = ["InputError", "MCSBFSClassifier", "measure_diversity", "read_table"]
