"""Save small models, and what they predict, under the scikit-learn that is installed.

Run `python -m tests.team_model.saved_models` once under each new minor version, and commit the folder.
"""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from ensdiv_core.candidates.strong import StrongCandidate
from ensdiv_core.models.learners import BASE
from ensdiv_core.team.model import fit_team

from ensdiv_core import read_table
from ensdiv_core.candidates.trainer import TUTORIAL, Trainer
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import LEARNERS, STRONG_SET
from ensdiv_core.search.by_preset import SEARCHES
from ensdiv_core.search.large_tables import LargeTableSearch
from ensdiv_core.search.member import Member
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.estimator_file import dump_estimator
from tests.helpers import candidates

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tests/assets/models"


def wines():
    """Two numbers, one of them with gaps, a category and three classes."""
    wine = pd.read_csv(ROOT / "sample_data/wine.csv")
    return pd.DataFrame(
        {
            "alcohol": wine["alcohol"].mask(wine.index % 7 == 0),
            "hue": wine["hue"],
            "proline": pd.cut(wine["proline"], 3, labels=["low", "middle", "high"]).astype(str),
            "cultivar": wine.iloc[:, -1],
        }
    )


def new_rows():
    return wines().iloc[1::4, :-1]


def stock_shares(team, X):
    if hasattr(team, "predict_proba"):
        return team.predict_proba(X)
    return (team.transform(X)[:, :, None] == np.arange(len(team.classes_))).mean(axis=1)


def catalogue_team(task, vote, keys=LEARNERS):
    few = {"n_estimators": 2, "units": 3}
    classifiers = [
        Classifier(key, {n: few[n] for n in few if n in Classifier(key).values}) for key in keys
    ]
    return fit_team(task, candidates(*classifiers), Trainer(), Combiner.equal(vote, len(keys)))


def strong_team(task):
    """On one split, so that each member is a single model."""
    members = list(map(StrongCandidate, STRONG_SET))
    return fit_team(task, members, TUTORIAL, Combiner("weighted", (1, 2, 3, 4, 5, 6)))


def searched_team(task, preset, base=None):
    """Members on the first features, with no search for them. Each kind of learner has one."""
    search = SEARCHES[preset](Dataset.of(task), settings_for(preset), base, (0, 0))
    offsets = tuple(np.linspace(0, 0.3, len(task.classes)))
    learners = [BASE] * 3 if BASE in search.learners else ["extra-trees", "ridge", "svm-gamma-1"]
    members = [
        Member(tuple(range(size)), learner, 1.5, offsets)
        for size, learner in enumerate(learners, start=1)
    ]
    return search.team_model(members, task.labels, map, 0.9)


def boosted_team(task):
    """As on a large table, whose boosted members have last steps of their own."""
    search = LargeTableSearch(Dataset.of(task), settings_for("recommended"), None, (0, 0))
    learners = ["boosted-trees", "svm-gamma-1"]
    members = [Member((0, 1, 2), learner, 1.0, (0.0, 0.3)) for learner in learners]
    return search.team_model(members, task.labels, map, 0.9)


def write_tightly(data, path):
    """The same files in a smaller zip."""
    with zipfile.ZipFile(io.BytesIO(data)) as loose, zipfile.ZipFile(path, "w") as tight:
        for name in loose.namelist():
            method = zipfile.ZIP_LZMA if name == "schema.json" else zipfile.ZIP_DEFLATED
            tight.writestr(name, loose.read(name), method)


def main():
    folder = FOLDER / f"scikit-learn-{version('scikit-learn')}"
    folder.mkdir(parents=True, exist_ok=True)
    three_classes = wines()[::4]
    two_classes = three_classes[three_classes["cultivar"] != three_classes["cultivar"].iloc[0]]
    three, two = (
        make_task(read_table(io.BytesIO(frame.to_csv(index=False).encode())))
        for frame in (three_classes, two_classes)
    )
    teams = {
        "catalogue": catalogue_team(three, "soft"),
        "recommended": searched_team(two, "recommended"),
        "published": searched_team(three, "published"),
        "strong": strong_team(three),
        "boosted": boosted_team(two),
    }
    record = {name: version(name) for name in ("scikit-learn", "numpy", "skops")}
    for name, team in teams.items():
        if (folder / f"{name}.skops").exists():  # It stands for what a user saved back then.
            continue
        has_xgboost = name in ("catalogue", "strong", "boosted")
        versions = record | ({"xgboost": xgboost.__version__} if has_xgboost else {})
        labels, shares = team.predict(new_rows()), stock_shares(team, new_rows()).round(9)
        recorded = {"versions": versions, "labels": labels.tolist(), "shares": shares.tolist()}
        write_tightly(dump_estimator(team), folder / f"{name}.skops")
        (folder / f"{name}.json").write_text(json.dumps(recorded) + "\n")


if __name__ == "__main__":
    main()
