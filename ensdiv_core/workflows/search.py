"""An MCSBFS search. The Search page, `ensdiv search` and the Python interface all come here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings, settings_for


@dataclass(frozen=True)
class SearchSpec:
    """What the user has said about a search. The preset fills in whatever is None."""

    preset: str = "recommended"
    is_short: bool = False
    method: str = Settings.method
    n_members: int = Settings.n_members
    aim: str = Settings.aim
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Any other field of `Settings`, such as `n_ants`. They overrule the three above."""
    base: Classifier | None = None
    n_folds: int = SearchDesign.n_folds
    seed: int = SearchDesign.seed

    @property
    def settings(self) -> Settings:
        main = {"method": self.method, "n_members": self.n_members, "aim": self.aim}
        return settings_for(self.preset, is_short=self.is_short, **main | dict(self.parameters))

    @property
    def design(self) -> SearchDesign:
        return SearchDesign(self.settings, self.base, self.n_folds, self.seed)


def search_as_candidate(cv: CrossValidation, cores: int, name: str) -> SearchCandidate:
    """Run a default search on the candidates' folds, as a stored run would but in this process."""
    design = SearchSpec(seed=cv.trainer.seed).design
    events = advance(cv.task, design, cv.folds, (), cores)
    rounds = tuple(event for event in events if isinstance(event, Round))
    return SearchCandidate.of(SearchResult(cv.task, design, cv.folds, rounds), alias=name)
