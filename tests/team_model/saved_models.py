"""Save small models, and what they predict, under the scikit-learn that is installed.

Run `python -m tests.team_model.saved_models` once under each new minor version, and commit the
folder.
"""

import io
import json
import zipfile
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

from ensdiv_core import read_table
from ensdiv_core.candidates.out_of_fold import predict_out_of_fold
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import TUTORIAL, Trainer
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS, STRONG_SET
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.large_tables import LargeTableSearch
from ensdiv_core.search.member import Member, train_members
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.weights import fit_meta_learner
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.estimator_file import dump_estimator
from tests.helpers import candidates, stock_of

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


def catalogue_team(task, vote, keys=CLASSIFIERS):
    few = {"n_estimators": 2, "units": 3}
    classifiers = [
        Classifier(key, {n: few[n] for n in few if n in Classifier(key).values}) for key in keys
    ]
    return TeamRecipe(Trainer(), candidates(*classifiers), Combiner.equal(vote, len(keys))).fit(
        task
    )


def strong_team(task):
    """On one split, so that each member is a single model."""
    members = candidates(*STRONG_SET)
    return TeamRecipe(TUTORIAL, members, Combiner("weighted", (1, 2, 3, 4, 5, 6))).fit(task)


def stack_of_boosters(task):
    members = candidates(*(Classifier(key, {"n_estimators": 3}) for key in ("gbdt", "lightgbm")))
    predictions = predict_out_of_fold(Trainer().cross_validation(task), members)
    return TeamRecipe(Trainer(), members, fit_meta_learner(predictions, (0, 1), "tree")).fit(task)


def searched_team(task, preset, base=None):
    """Members on the first features, with no search for them. Each kind of learner has one."""
    base = base and Base.of(Classifier(base), seed=0)
    search = search_for(Dataset.of(task), settings_for(preset), base, (0, 0))
    subsets = [(0,), (0, 1), (0, 1, 2)]
    if preset == "published":
        return _team_of(task, [Member(subset, search.recipe) for subset in subsets])
    learners = [base.learner.id] * 3 if base else ["small-forest", "unit-ridge", "svm-gamma-1"]
    calibration = Calibration.of(1.5, np.linspace(0, 0.3, len(task.classes)))
    members = [
        Member(subsets[at], search._recipe(learner, at), calibration)
        for at, learner in enumerate(learners)
    ]
    return _team_of(task, members)


def boosted_team(task):
    """As on a large table, whose boosted members have last steps of their own."""
    search = LargeTableSearch(Dataset.of(task), settings_for("recommended"), None, (0, 0))
    calibration = Calibration.of(1.0, np.linspace(0, 0.3, len(task.classes)))
    members = [
        Member((0, 1, 2), search._recipe(learner, at), calibration)
        for at, learner in enumerate(["boosted-trees", "svm-gamma-1"])
    ]
    return _team_of(task, members)


def _team_of(task, members):
    team = train_members(members, Dataset.of(task))
    return replace(team, calibration=Calibration.temperature(0.9, len(task.classes)))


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
        "catalogue": stock_of(catalogue_team(three, "soft"), three),
        "recommended": stock_of(searched_team(two, "recommended"), two),
        "published": stock_of(searched_team(three, "published"), three),
        "strong": stock_of(strong_team(three), three),
        "stack": stock_of(stack_of_boosters(three), three),
        "boosted": stock_of(boosted_team(two), two),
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
