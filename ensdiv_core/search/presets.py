"""What a preset decides, besides the search itself: defaults, subset sizes and the team's size."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import comb
from typing import Any, ClassVar

from ensdiv_core.learners.recipe import Classifier

# The study gives C and a kernel width of 0.4. Read as sigma, that is gamma = 1 / (2 · 0.4²).
PUBLISHED_SVM = Classifier("svm", {"C": 100.0, "gamma": 3.125})


def voting_size(n_members: int) -> int:
    """Say how many of a team's members vote. To avoid ties, an even team leaves out its last."""
    return n_members if n_members % 2 else max(0, n_members - 1)


class Preset(ABC):
    defaults: ClassVar[Mapping[str, Any]] = {}
    """Where they differ from the published study's."""
    short_budget: ClassVar[Mapping[str, int]] = {}
    """For a first look, if the whole search is slow."""
    baseline_budget: ClassVar[Mapping[str, int] | None] = None
    """What the study's baselines get beside it in a comparison. None is the search's own."""
    unused_parameters: ClassVar[tuple[str, ...]] = ()
    base: ClassVar[Classifier | None] = None
    """Every member's classifier, unless the user names one. None chooses a learner for each."""
    unchanged_since: ClassVar[int]
    """A version of the search. Runs of a lower one can only be repeated."""
    has_log_odds: ClassVar[bool]
    """Whether members are scored and combined by their log-odds, rather than by their labels."""

    @abstractmethod
    def sizes(self, n_features: int, largest: int) -> list[int]:
        """Give the subset sizes to try."""

    @abstractmethod
    def team_size(self, n_members: int, n_features: int, sizes: Sequence[int]) -> int:
        """Say how many of the members that were asked for can be built."""

    @abstractmethod
    def n_colonies(self, asked: int, sizes: Sequence[int]) -> int:
        """Say how many colonies search for one member."""

    @abstractmethod
    def subsets_scored(
        self, n_members: int, n_features: int, sizes: Sequence[int], proposed: float
    ) -> list[float]:
        """Estimate how many subsets of each size are scored, if the ants propose `proposed`."""

    def base_classifier(self, key: str) -> Classifier:
        """Give a classifier as the members' base, with this preset's settings for it."""
        return self.base if self.base and self.base.key == key else Classifier(key)


class Published(Preset):
    short_budget: ClassVar = {
        "n_iterations": 8,
        "n_ants": 4,
        "max_subset_size": 10,
        "max_search_rows": 200,
        "max_training_rows": 2000,
    }
    unused_parameters = ("n_colonies",)
    base = PUBLISHED_SVM
    unchanged_since = 6
    has_log_odds = False

    def sizes(self, n_features: int, largest: int) -> list[int]:
        return list(range(1, max(1, min(largest, n_features - 1)) + 1))

    def team_size(self, n_members: int, n_features: int, sizes: Sequence[int]) -> int:
        n_subsets = sum(comb(n_features, size) for size in sizes)
        return voting_size(min(n_members, n_subsets))

    def n_colonies(self, asked: int, sizes: Sequence[int]) -> int:
        return len(sizes)

    def subsets_scored(
        self, n_members: int, n_features: int, sizes: Sequence[int], proposed: float
    ) -> list[float]:
        # The folds never change, so no subset is scored twice.
        return [min(proposed, comb(n_features, size)) for size in sizes]


class Recommended(Preset):
    defaults: ClassVar = {
        "dissimilarity": "disagreement",
        "n_members": None,
        "n_iterations": 6,
        "n_ants": 3,
        "n_colonies": 2,
        "max_subset_size": 100_000,
        "beta": 3.0,
        "rho": 0.3,
        "deposit_divisor": 1.0,
        "initial_pheromone": 1.0,
        "accuracy_weight": 0.9,
        "dissimilarity_weight": 0.1,
        "max_search_rows": 600,
        "max_training_rows": 0,
    }
    baseline_budget: ClassVar = {"n_iterations": 20, "n_ants": 10, "max_search_rows": 600}
    unchanged_since = 6
    has_log_odds = True

    def sizes(self, n_features: int, largest: int) -> list[int]:
        """Give the most features, and then ever smaller shares of them."""
        max_size = min(largest, n_features)
        shares = (0.65, *(0.4**step for step in range(14)))
        smallest = 1 if max_size < 5 else 2
        sizes = {round(max_size * share) for share in shares}
        return sorted({size for size in sizes if size >= smallest})

    def team_size(self, n_members: int, n_features: int, sizes: Sequence[int]) -> int:
        return n_members

    def n_colonies(self, asked: int, sizes: Sequence[int]) -> int:
        return asked

    def subsets_scored(
        self, n_members: int, n_features: int, sizes: Sequence[int], proposed: float
    ) -> list[float]:
        # Besides its colonies, a member has scouts, and scores the earlier members again.
        scouts, earlier_members = 12 + 8 * n_members / len(sizes), n_members**2 / 2 / len(sizes)
        return [proposed + scouts + earlier_members] * len(sizes)


PRESETS: dict[str, Preset] = {"recommended": Recommended(), "published": Published()}
