"""For version 6: each member of a stored search gets the recipe that its method implied."""

import io
import json
from typing import Any

import numpy as np

Json = dict[str, Any]

# Versions 1 and 2 of the store gave learners by name, and later ones by id.
_LEARNER_IDS = {
    "Flat SVM": "svm-gamma-0.05",
    "Smooth SVM": "svm-gamma-0.3",
    "Curved SVM": "svm-gamma-1",
    "Sharp SVM": "svm-gamma-4",
    "Ridge": "unit-ridge",
    "ridge": "unit-ridge",
    "Extra trees": "small-forest",  # untranslated
    "extra-trees": "small-forest",
    "Boosted trees": "boosted-trees",  # untranslated
}
_SCALING_AND_ROWS = {
    "unit-ridge": ("root", 20_000),
    "small-forest": ("range", 20_000),
    "boosted-trees": ("range", 50_000),
}
_SVM_ROWS = 6000
_PUBLISHED_SVM: Json = {"key": "svm", "settings": {"C": 100.0, "gamma": 3.125}}


def with_all_settings(design: Json) -> Json:
    """Give a search's or a comparison's design the settings that were added since."""
    return design | {
        "settings": {"version": 1, "max_features": 0, "n_growing": 0} | design["settings"]
    }


def learner_id(stored: str, design: Json) -> str:
    if stored in ("base", "Base"):
        return (design["base"] or _PUBLISHED_SVM)["key"]
    return _LEARNER_IDS.get(stored, stored)


def calibration_method(design: Json) -> str:
    settings = design["settings"]
    if settings["preset"] == "recommended" and settings["aim"] != "accuracy":
        return "class shares"
    return "temperature" if settings["version"] < 4 else "offsets"


def member_with_recipe(member: Json, design: Json, fit: int, position: int) -> Json:
    """`fit` is 0 for the search on all rows, and counts the folds from 1."""
    settings, base, stream = design["settings"], design["base"], [design["seed"], fit, 0, 0]
    learner = learner_id(member["learner"], design)
    is_published = settings["preset"] == "published"
    scaling, max_rows = _SCALING_AND_ROWS.get(learner, ("standard", _SVM_ROWS))
    if base:
        values, seed = base["settings"], design["seed"]
    elif is_published:
        values, seed = _PUBLISHED_SVM["settings"], 0
    else:
        values, seed = {}, int(np.random.default_rng([*stream, position]).integers(2**31 - 1))
    recipe = {
        "learner": learner,
        "settings": values,
        "scaling": "range" if is_published else scaling,
        "seed": seed,
        "has_encoders": False,
        "sample": {
            "size": settings["max_training_rows"] or max_rows,
            "seed": stream if is_published else [*stream, position, 2],
            "favours_rare": not is_published,
        },
    }
    calibration = {"factor": float(member["scale"]), "offsets": member["offsets"]}
    return {
        "subset": member["subset"],
        "recipe": recipe,
        "calibration": None if is_published else calibration,
        "weight": member.get("weight", 1.0),
    }


def round_with_recipes(data: bytes, design: Json, position: int) -> bytes:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        arrays: dict[str, Any] = dict(archive)
    members = [
        member_with_recipe(member, design, fit, position)
        for fit, member in enumerate(json.loads(arrays["members"].item()))
    ]
    not_kept: Json = {
        "inverse_temperature": 1.0,
        "bits": np.empty((0, 0), np.uint8),
        "earlier_vote": np.empty(0, np.int16),
    }
    changed: Json = {
        "members": json.dumps(members),
        "calibration_method": calibration_method(design),
        "tried": _with_learner_ids(arrays["tried"], design),
        "archive": _with_learner_ids(arrays["archive"], design),
    }
    np.savez_compressed(buffer := io.BytesIO(), **not_kept | arrays | changed)
    return buffer.getvalue()


def _with_learner_ids(points: np.ndarray, design: Json) -> np.ndarray:
    learners = np.array([learner_id(name, design) for name in points["learner"].tolist()], str)
    fields = [("accuracy", "f8"), ("dissimilarity", "f8"), ("size", "i4")]
    renamed = np.empty(len(points), [*fields, ("learner", learners.dtype)])
    for name, _ in fields:
        renamed[name] = points[name]
    renamed["learner"] = learners
    return renamed


def candidate_with_recipes(candidate: Json) -> Json:
    if candidate["type"] == "strong":
        return {"type": "learner", "classifier": {"key": candidate["key"], "settings": {}}}
    if candidate["type"] == "catalogue":
        return candidate | {"type": "learner"}
    design = candidate["design"]
    teams = [
        [member_with_recipe(member, design, fit, position) for position, member in enumerate(team)]
        for fit, team in enumerate(candidate["teams"])
    ]
    return candidate | {"teams": teams, "calibration_method": calibration_method(design)}
