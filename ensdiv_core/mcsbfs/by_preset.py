"""The search that each preset stands for."""

from ensdiv_core.mcsbfs.published import PublishedSearch
from ensdiv_core.mcsbfs.recommended import RecommendedSearch

SEARCHES: dict[str, type[RecommendedSearch | PublishedSearch]] = {
    "recommended": RecommendedSearch,
    "published": PublishedSearch,
}
