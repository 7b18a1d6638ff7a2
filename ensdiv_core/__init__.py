"""ensdiv for scripts. The names in `__all__` are public; everything else is internal."""

from ensdiv_core import launch, plots  # noqa: F401
from ensdiv_core.api.language import set_language
from ensdiv_core.api.models import load_model
from ensdiv_core.api.search_classifier import MCSBFSClassifier
from ensdiv_core.api.team_classifier import TeamClassifier
from ensdiv_core.api.teams import choose_team
from ensdiv_core.errors import InputError
from ensdiv_core.measures.report import measure_diversity
from ensdiv_core.tables.reading import read_table

__all__ = [
    "InputError",
    "MCSBFSClassifier",
    "TeamClassifier",
    "choose_team",
    "load_model",
    "measure_diversity",
    "plots",
    "read_table",
    "set_language",
]
