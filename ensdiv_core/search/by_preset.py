"""The search that some settings stand for."""

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.search.large_tables import LARGE, LargeTableSearch
from ensdiv_core.search.published import PublishedSearch
from ensdiv_core.search.recommended import RecommendedSearch
from ensdiv_core.search.search import Base, Search
from ensdiv_core.search.settings import Settings
from ensdiv_core.search.wide_tables import WideSearch
from ensdiv_core.search.within_budget import BudgetSearch


def tries_learners(settings: Settings, has_base: bool, shape: tuple[int, int]) -> bool:
    """Say whether a trial on all rows picks the members' learners.

    It goes by the whole table, so that the folds search in the same way as all rows do.
    """
    chooses_learners = not has_base and settings.behaviour.base is None
    # With more features than rows, the trial was slower and no more accurate.
    rows, features = shape
    return chooses_learners and not settings.max_features and rows >= max(LARGE, features)


def search_for(
    dataset: Dataset, settings: Settings, base: Base | None, stream: tuple[int, int]
) -> Search:
    if tries_learners(settings, base is not None, (dataset.table_rows, dataset.X.shape[1])):
        return LargeTableSearch(dataset, settings, base, stream)
    if settings.preset == "published":
        return PublishedSearch(dataset, settings, base, stream)
    if settings.max_features:
        return BudgetSearch(dataset, settings, base, stream)
    kind = WideSearch if dataset.table_rows < dataset.X.shape[1] else RecommendedSearch
    return kind(dataset, settings, base, stream)
