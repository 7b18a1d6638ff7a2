"""A run's settings, under the titles that the pages give them."""

from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.compare.keys import METHODS
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import PARAMETERS, Settings


def of_search(label: str, positive: str | None, design: SearchDesign) -> dict[str, str]:
    sought = {"Class for F1": positive or "the mean of all"} if design.settings.aim == "f1" else {}
    base = f"{design.base.name} ({design.base.describe()})" if design.base else "the preset's"
    return {
        "Label": label,
        "Method": design.settings.method,
        **_of_settings(design.settings),
        **sought,
        "Members' classifier": base,
        "Held-out folds": str(design.n_folds),
        "Seed": str(design.seed),
    }


def of_design(design: ComparisonDesign) -> dict[str, str]:
    swept = {PARAMETERS[design.sweep.parameter].title: "swept"} if design.sweep else {}
    return {
        "Methods": ", ".join(METHODS[method] for method in design.methods),
        "Sweep": design.sweep.flag if design.sweep else "none",
        "Protocol": " and ".join(design.protocols),
        "Repeats": str(design.repeats),
        "Seeds": str(design.n_seeds),
        "Folds": str(design.n_folds),
        "Go on to 41 members": "yes" if design.sensitivity else "no",
        **_of_settings(design.settings),
        **swept,
        "Seed": str(design.seed),
    }


def of_matching(n_members: int, neighbours: int, seed: int) -> dict[str, str]:
    return {"Members": str(n_members), "Neighbours": str(neighbours), "Seed": str(seed)}


def _of_settings(settings: Settings) -> dict[str, str]:
    return {
        "Preset": settings.preset,
        "Aim": AIMS[settings.aim],
        "Dissimilarity": DISSIMILARITIES[settings.dissimilarity],
        **{p.title: f"{getattr(settings, name):,.10g}" for name, p in PARAMETERS.items()},
        "Version of the method": str(settings.version),
    }


def differing(then: dict[str, str], now: dict[str, str], most: int = 4) -> str:
    """The settings of `then` that are otherwise `now`. Empty if there are none."""
    found = [
        f"{title}: {then[title]} (now {now[title]})"
        for title in then
        if now.get(title, then[title]) != then[title]
    ]
    more = f"; and {len(found) - most} more" if len(found) > most else ""
    return "; ".join(found[:most]) + more
