"""An MCSBFS search. The Search page, `ensdiv search` and the Python interface all come here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.in_time import fitted_to_limit
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings, settings_for
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class SearchSpec:
    """What the user has said about a search. The preset fills in whatever is None."""

    preset: str = "recommended"
    is_short: bool = False
    method: str = Settings.method
    n_members: int | None = None
    aim: str = Settings.aim
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Any other field of `Settings`, such as `n_ants`. They overrule the three above."""
    base: Classifier | None = None
    n_folds: int = SearchDesign.n_folds
    seed: int = SearchDesign.seed
    time_limit: float | None = None
    """In seconds."""

    @property
    def settings(self) -> Settings:
        main = {"method": self.method, "n_members": self.n_members, "aim": self.aim}
        return settings_for(self.preset, is_short=self.is_short, **main | dict(self.parameters))

    @property
    def design(self) -> SearchDesign:
        return SearchDesign(self.settings, self.base, self.n_folds, self.seed)

    def design_for(self, task: Task) -> SearchDesign:
        """Give the design with no more training rows than the time limit leaves room for."""
        has_base, n_fits = self.base is not None, 1 + self.n_folds
        settings = fitted_to_limit(
            self.settings, has_base, Dataset.of(task), self.time_limit, n_fits
        )
        return replace(self.design, settings=settings)


def search_as_candidate(cv: CrossValidation, cores: int, name: str) -> SearchCandidate:
    """Run a default search on the candidates' folds, as a stored run would but in this process."""
    design = SearchSpec(seed=cv.trainer.seed).design
    events = advance(cv.task, design, cv.folds, (), cores)
    rounds = tuple(event for event in events if isinstance(event, Round))
    return SearchCandidate.of(SearchResult(cv.task, design, cv.folds, rounds), alias=name)
