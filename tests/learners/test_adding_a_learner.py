"""One record in the registry, as docs/architecture.md shows it, makes a learner work everywhere."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.naive_bayes import BernoulliNB

from ensdiv_core import InputError
from ensdiv_core.learners.learner import Learner, Setting
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_documented_record_works_in_every_job(tmp_path, sample_path, home):
    manual = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    [example] = re.findall(r"```py\n(.*?)```", manual, re.DOTALL)
    import_line, record = example.split("\n\n")
    shutil.copytree(ROOT / "ensdiv_core", tmp_path / "ensdiv_core")
    registry = tmp_path / "ensdiv_core" / "learners" / "registry.py"
    start = "_RECORDS = (\n"
    edited = registry.read_text("utf-8").replace(start, f"{import_line}\n{start}{record}")
    registry.write_text(edited, "utf-8")

    def ensdiv(*arguments):
        program = "from ensdiv_core.cli.main import main; main()"
        done = subprocess.run(
            [sys.executable, "-c", program, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    wine, two = sample_path["wine"], ("--classifiers", "qda,tree")
    assert "QDA" in ensdiv("diversity", wine, *two, "--set", "qda.reg_param=0.2")
    team = ensdiv("team", wine, *two, "--member", "QDA", "--save", "team.skops", "--json")
    assert list(json.loads(team)["members"]) == ["QDA"]
    short = ("--short", "--members", 3, "--folds", 2)
    ensdiv("search", wine, "--base", "qda", *short, "--save", "search.skops")
    for model in ("team.skops", "search.skops"):
        rows = [line.split(",") for line in ensdiv("predict", model, wine).splitlines()[1:]]
        assert sum(row[0] == row[-4] for row in rows) > 170
    compared = ensdiv("compare", wine, "--methods", "qda,tree", "--repeats", 1, "--json")
    accuracy = {row["method"]: row["accuracy"] for row in json.loads(compared)["rows"]}
    assert accuracy["qda"] > max(0.95, accuracy["tree"])


def test_a_fractional_default_is_kept_beside_a_range_of_whole_numbers():
    alpha = Setting("alpha", "Smoothing", 0.5, 0, 10, "")
    learner = Learner("bernoulli", "Bernoulli", "Bernoulli", BernoulliNB, (alpha,))
    alpha.check(0.25)
    assert [learner.build(changes, 0).alpha for changes in ({}, {"alpha": 0.25})] == [0.5, 0.25]


def test_a_refusal_names_the_type_that_the_record_lacks(wine):
    model = HistGradientBoostingClassifier(max_iter=1).fit(wine.X, wine.y)
    with pytest.raises(InputError, match=r"sklearn\.ensemble\.[\w.]+\.(TreePredictor|_BinMapper)"):
        load_estimator(dump_estimator(model), {})
