"""A run's settings, under the titles that the pages give them."""

from ensdiv_core.candidates.keys import SEARCH_KEY
from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.compare.keys import METHODS
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import Message, joined, tr, with_commas
from ensdiv_core.present.scores import PROTOCOL_NAMES
from ensdiv_core.present.search.sentences import METHOD_NAMES, PRESET_NAMES
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import PARAMETERS, Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.matching import MatchSpec
from ensdiv_core.workflows.pair_scoring import MODELS

_MAX_DIFFERENCES = 4


def of_task(task: Task) -> dict[str, str]:
    return {
        Message("Label"): task.label,
        Message("Rows"): str(len(task.y)),
        Message("Features", "count"): str(len(task.features)),
    }


def of_search(
    label: str, positive: str | None, design: SearchDesign, time_limit: float | None = None
) -> dict[str, str]:
    settings: dict[str, str] = {
        Message("Label"): label,
        Message("Method"): METHOD_NAMES[design.settings.method],
        **_of_settings(design.settings),
    }
    if design.settings.aim == "f1":
        settings[Message("Class for F1")] = positive or Message("the mean of all")
    if base := design.base:
        classifier = Message("{name} ({settings})", name=base.name, settings=base.describe())
    else:
        classifier = Message("the preset's")
    return settings | {
        Message("Members' classifier"): classifier,
        Message("Held-out folds"): str(design.n_folds),
        Message("Time limit"): Message("{n:,.3g} s", n=time_limit)
        if time_limit
        else Message("none"),
        Message("Seed"): str(design.seed),
    }


def of_design(design: ComparisonDesign) -> dict[str, str]:
    swept = {PARAMETERS[design.sweep.parameter].title: Message("swept")} if design.sweep else {}
    return {
        Message("Methods"): with_commas([METHODS[key] for key in design.methods]),
        Message("Sweep"): design.sweep.flag if design.sweep else Message("none"),
        Message("Protocol"): joined(PROTOCOL_NAMES[key] for key in design.protocols),
        Message("Repeats"): str(design.repeats),
        Message("Seeds"): str(design.n_seeds),
        Message("Folds"): str(design.n_folds),
        Message("Go on to 41 members"): Message("yes") if design.sensitivity else Message("no"),
        **_of_settings(design.settings),
        **swept,
        Message("Seed"): str(design.seed),
    }


def of_matching(spec: MatchSpec) -> dict[str, str]:
    settings: dict[str, str] = {Message("Model"): MODELS[spec.chosen_model]}
    if spec.chosen_model == SEARCH_KEY:
        settings[Message("Members", "count")] = str(spec.n_members)
    settings[Message("Neighbours")] = str(spec.neighbours)
    settings[Message("Seed")] = str(spec.seed)
    return settings


def _of_settings(settings: Settings) -> dict[str, str]:
    return {
        Message("Preset"): PRESET_NAMES[settings.preset],
        Message("Aim"): AIMS[settings.aim],
        Message("Dissimilarity"): DISSIMILARITIES[settings.dissimilarity],
        **{p.title: _number(getattr(settings, name)) for name, p in PARAMETERS.items()},
        Message("Version of the method"): str(settings.version),
    }


def _number(value: float | None) -> str:
    return Message("automatic") if value is None else f"{value:,.10g}"


def differing(then: dict[str, str], now: dict[str, str]) -> str:
    """List the settings of `then` that have another value `now`. Give "" if there are none."""
    differences = [
        tr("{setting}: {then} (now {now})", setting=title, then=value, now=now[title])
        for title, value in then.items()
        if now.get(title, value) != value
    ]
    shown = tr("; ").join(differences[:_MAX_DIFFERENCES])
    n_more = len(differences) - _MAX_DIFFERENCES
    return tr("{items}; and {n} more", items=shown, n=n_more) if n_more > 0 else shown
