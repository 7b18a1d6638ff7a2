import io
import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from ensdiv_core import languages, read_table
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.cli.main import main
from ensdiv_core.runs import processes, worker
from ensdiv_core.runs.store import Store
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import make_task

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own store."""
    monkeypatch.setenv("ENSDIV_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Neither the user's language nor that of an earlier test reaches a test."""
    monkeypatch.delenv(languages.VARIABLE, raising=False)
    monkeypatch.setattr(languages, "of_process", None)


@pytest.fixture
def store(home):
    store = Store()
    yield store
    for run in store.runs():
        store.end(run, "stopped")


@pytest.fixture(scope="session")
def sample_path():
    return {sample.key: sample.path for sample in SAMPLES}


@pytest.fixture(scope="session")
def sonar(sample_path):
    return make_task(read_table(sample_path["sonar"]))


@pytest.fixture(scope="session")
def wine(sample_path):
    return make_task(read_table(sample_path["wine"]))


@pytest.fixture(scope="session")
def tickets(sample_path):
    """It has a text, two dates, a number and a category."""
    return make_task(read_table(sample_path["tickets"]))


@pytest.fixture(scope="session")
def messy_frame():
    """Numbers with gaps, categories with gaps, awkward names and three classes."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=120)
    frame = pd.DataFrame(
        {
            "age<30": (y + rng.normal(0, 0.7, 120)).round(3),
            "a_b*c*": (rng.normal(size=120) + (y == 1)).round(3),
            "<b>x</b>": np.where(rng.random(120) < 0.7, np.array(["红", "绿", "蓝"])[y], "灰"),
            "![](x)": rng.choice(["u", "v"], 120),
            "=1+1": rng.normal(size=120).round(3),
            "grade": np.array(["Mild", "None", "Severe"])[y],
        }
    )
    frame.loc[::9, "age<30"] = np.nan
    frame.loc[::11, "<b>x</b>"] = np.nan
    return frame


@pytest.fixture(scope="session")
def as_table():
    return lambda frame: read_table(io.BytesIO(frame.to_csv(index=False).encode()))


@pytest.fixture(scope="session")
def messy(messy_frame, as_table):
    return make_task(as_table(messy_frame))


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        """Only a hang reaches the limit, so this times nothing."""
        limit = time.monotonic() + 180
        while not (found := condition()):
            assert time.monotonic() < limit, "It never happened."
            time.sleep(0.02)
        return found

    return wait


@pytest.fixture
def predict_elsewhere(tmp_path):
    """Run a model's script in a clean process, in which ensdiv cannot be imported."""

    def predict(model, script, table):
        (tmp_path / "model.skops").write_bytes(model)
        (tmp_path / "predict.py").write_text(script, encoding="utf-8")
        run = "import runpy, sys; sys.modules['ensdiv_core'] = None; runpy.run_path('predict.py')"
        printed = subprocess.check_output([sys.executable, "-c", run, table], cwd=tmp_path)
        return pd.read_csv(io.BytesIO(printed), keep_default_na=False)["prediction"].tolist()

    return predict


@pytest.fixture
def ensdiv(monkeypatch, capfd):
    """Run a command in this process. Gives its exit status, output and messages."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["ensdiv", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def ensdiv_json(ensdiv):
    def run(*words):
        status, output, messages = ensdiv(*words, "--json")
        assert status == 0, messages
        return json.loads(output)

    return run


@pytest.fixture(scope="session")
def messy_file(messy_frame, tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "grades.csv"
    messy_frame.to_csv(path, index=False)
    return path


@pytest.fixture
def runs_in_this_process(monkeypatch):
    """A run is carried out at once, so that a test can see what it trains."""

    def start_worker(store, run, on_exit):
        with threadpool_limits(1):  # As in a worker, so that sums are taken in the same order.
            worker.carry_out(store, run)
        on_exit(0)

    monkeypatch.setattr(processes, "start_worker", start_worker)


@pytest.fixture
def fits(runs_in_this_process, monkeypatch):
    """The key of each candidate that is fitted."""
    keys, fit = [], LearnerCandidate._train

    def counted(self, *args, **kwargs):
        keys.append(self.classifier.key)
        return fit(self, *args, **kwargs)

    monkeypatch.setattr(LearnerCandidate, "_train", counted)
    return keys
