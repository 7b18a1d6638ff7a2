"""The search that some settings stand for."""

from ensdiv_core.mcsbfs.published import PublishedSearch
from ensdiv_core.mcsbfs.recommended import RecommendedSearch
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.mcsbfs.within_budget import BudgetSearch

SEARCHES: dict[str, type[RecommendedSearch | PublishedSearch]] = {
    "recommended": RecommendedSearch,
    "published": PublishedSearch,
}


def search_for(settings: Settings) -> type[RecommendedSearch | PublishedSearch]:
    return BudgetSearch if settings.max_features else SEARCHES[settings.preset]
