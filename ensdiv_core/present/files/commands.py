"""The command line that repeats a piece of work."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ensdiv_core import languages
from ensdiv_core.candidates.keys import SEARCH_KEY, shortened
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.compare.keys import TYPED_KEYS
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import CHOICES, PARAMETERS, Settings, settings_for
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal, positive_of

Flags = dict[str, Any]
"""Values by flag name, with underscores. None and False are left out; a list repeats its flag."""


def command(verb: str, files: Sequence[str], flags: Mapping[str, Any]) -> str:
    words = ["ensdiv", verb, *(f"./{name}" if name.startswith("-") else name for name in files)]
    language = None if languages.current() == languages.ENGLISH else languages.current()
    for name, given in {**flags, "language": language}.items():
        for value in given if isinstance(given, list) else [given]:
            if value is None or value is False:
                continue
            flag = f"--{name.replace('_', '-')}"
            words += [flag] if value is True else [flag, str(value)]
    return command_line(words)


def command_line(words: Sequence[str]) -> str:
    """Join the words, quoted for this machine's shell, which on Windows is cmd.exe."""
    return " ".join(map(_for_cmd, words)) if sys.platform == "win32" else shlex.join(words)


def _for_cmd(word: str) -> str:
    """Quote a word for cmd.exe. `subprocess.list2cmdline` leaves & | ^ < > and % to the shell."""
    if re.fullmatch(r"[\w+:./\\-]+", word):
        return word
    # These two keep their meaning inside quotes, so they are escaped between quoted parts.
    escaped = {"%": "^%", '"': '\\^"'}
    parts = [part for part in re.split(r'([%"])', word) if part] or [""]
    return "".join(escaped.get(part) or _in_quotes(part) for part in parts)


def _in_quotes(part: str) -> str:
    """Quote a part. Backslashes at its end are doubled, or they would escape the closing quote."""
    last_backslashes = part[len(part.rstrip("\\")) :]
    return f'"{part}{last_backslashes}"'


def reading_flags(options: Options) -> Flags:
    flags = asdict(options)
    flags["kind"] = [f"{name}={kind}" for name, kind in flags.pop("kinds").items()]
    flags["separator"] = {"\t": "tab", " ": "space"}.get(flags["separator"], flags["separator"])
    return flags | {"month_first": options.day_first is False}


def classifier_settings(classifier: Classifier, usual: Classifier | None = None) -> list[str]:
    """Give the values for --set: the settings that are not the usual ones."""
    defaults = (usual or Classifier(classifier.key)).values
    changed = {name: value for name, value in classifier.values.items() if value != defaults[name]}
    return [f"{classifier.key}.{name}={'auto' if v is None else v}" for name, v in changed.items()]


def settings_flags(settings: Settings) -> Flags:
    usual = asdict(settings_for(settings.preset))
    changed = {name: value for name, value in asdict(settings).items() if value != usual[name]}
    return {
        "preset": settings.preset,
        "members": changed.pop("n_members", None),
        "max_features": changed.pop("max_features", None),
        "aim": changed.get("aim"),
        "dissimilarity": changed.get("dissimilarity"),
        "set": [f"{name}={value}" for name, value in changed.items() if name in PARAMETERS],
    }


def candidate_flags(candidates: Sequence[StoredCandidate], trainer: Trainer) -> Flags:
    keys, settings = [], []
    for candidate in candidates:
        if isinstance(candidate, SearchCandidate):
            keys.append(SEARCH_KEY)
            settings += [f"{SEARCH_KEY}.{pair}" for pair in _search_settings(candidate)]
        else:
            keys.append(candidate.classifier.key)
            settings += classifier_settings(candidate.classifier)
    flags: Flags = {"classifiers": ",".join(shortened(keys)), "set": settings}
    learners = [each for each in candidates if isinstance(each, LearnerCandidate)]
    flags["tune"] = any(each.is_to_be_tuned for each in learners)
    flags["rare_classes"] = next((each.rebalancing for each in learners if each.rebalancing), None)
    return flags | {"tutorial": trainer.tutorial, "seed": trainer.seed}


def _search_settings(search: SearchCandidate) -> list[str]:
    settings, base = search.design.settings, search.design.base
    size, *others = {len(team) for team in search.teams}
    now = asdict(settings) | {"n_members": None if others else size}
    usual = asdict(settings_for(settings.preset))
    changed = [name for name in (*CHOICES, *PARAMETERS) if now[name] != usual[name]]
    pairs = [f"{name}={now[name]}" for name in ("preset", *changed)]
    if base is None:
        return pairs
    of_base = classifier_settings(base, settings.behaviour.base_classifier(base.key))
    return [*pairs, f"base={base.key}", *of_base]


def goal_flags(goal: Goal, task: Task) -> Flags:
    flags: Flags = {"cut_off": goal.cut_off}
    if goal.kind == "costs" and len(task.classes) == 2 and not np.diagonal(goal.costs).any():
        miss, false_alarm = goal.extra_costs(positive_of(task))
        return {"miss_cost": f"{miss:.15g}", "false_alarm_cost": f"{false_alarm:.15g}"} | flags
    if goal.kind == "costs":
        rows = (",".join(f"{cost:.15g}" for cost in row) for row in goal.costs)
        return {"costs": "/".join(rows)} | flags
    if goal.kind == "aim":
        return flags
    return {"act_on" if goal.kind == "capacity" else goal.kind: goal.target} | flags


def search_command(file: str, table: Flags, result: SearchResult, goal: Goal) -> str:
    design = result.design
    flags = settings_flags(design.settings)
    has_stopped_by_itself = design.settings.stops_by_itself and result.is_complete
    flags.update(
        method=design.settings.method, members=None if has_stopped_by_itself else result.size
    )
    if design.base:
        flags["base"] = design.base.key
        flags["set"] += classifier_settings(
            design.base, design.settings.behaviour.base_classifier(design.base.key)
        )
    flags.update(folds=design.n_folds, seed=design.seed)
    return command("search", [file], table | flags | goal_flags(goal, result.task))


def compare_command(files: Sequence[str], table: Flags, design: ComparisonDesign) -> str:
    flags = {
        "methods": ",".join(TYPED_KEYS[method] for method in design.methods),
        "protocol": design.protocols[0] if len(design.protocols) == 1 else "both",
        "repeats": design.repeats,
        "folds": design.n_folds,
        "seed": design.seed,
        "seeds": design.n_seeds if design.n_seeds > 1 else None,
        "sensitivity": design.sensitivity,
        "sweep": design.sweep and design.sweep.flag,
    }
    return command("compare", files, table | flags | settings_flags(design.settings))
