import json
import socket
import subprocess
import sys
from dataclasses import replace

import distributed
import pytest

from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.learners.registry import STRONG_SET
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.search.settings import Settings
from ensdiv_core.workflows.comparison import locally, on_dask
from tests.helpers import candidates

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path, wait_for):
    """A real scheduler and two workers, on loopback, and a way to replace both."""
    file, dask = tmp_path / "scheduler.json", [sys.executable, "-m", "dask"]
    local = [
        "--host=127.0.0.1",
        "--no-dashboard",
        "--dashboard-address=127.0.0.1:0",
        f"--scheduler-file={file}",
    ]
    worker = [
        *dask,
        "worker",
        "--nthreads=1",
        "--no-nanny",
        f"--local-directory={tmp_path}",
        *local,
    ]
    commands = [[*dask, "scheduler", "--port=0", *local], worker, worker]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]

    def replace_workers():
        for process in processes[1:]:
            process.kill()
        processes.append(subprocess.Popen(worker, stderr=subprocess.DEVNULL))

    try:
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, replace_workers
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_though_its_workers_are_killed(cluster, wine, messy):
    address, replace_workers = cluster
    design = ComparisonDesign(
        ("pareto", "relieff"), Settings(n_members=3, n_iterations=2, n_ants=3), n_folds=3
    )
    units, remote = dict(enumerate(design.units([design.resampling(t) for t in (wine, messy)]))), {}
    for number, outcome in on_dask([wine, messy], design, units, address):
        remote[number] = replace(outcome, seconds=0)
        if len(remote) == 2:
            replace_workers()
    local = locally([wine, messy], design, units, 2)
    assert remote == {number: replace(outcome, seconds=0) for number, outcome in local}
    assert not any(outcome.failure for outcome in remote.values())


def test_an_unreachable_scheduler_gets_a_clear_error(ensdiv, messy_file):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        status, _, messages = ensdiv(
            "compare", messy_file, "--methods", "ig", "--scheduler", address
        )
    assert status == 2
    assert f"No Dask scheduler answers at {address}" in messages


def test_the_strong_set_is_the_same_on_a_cluster(cluster, messy, store, runs_in_this_process):
    cv, strong = Trainer().cross_validation(messy), candidates(*STRONG_SET)
    remote, local = Training(store, "a", cv, strong, cluster[0]), Training(store, "b", cv, strong)
    for training in (remote, local):
        training.start("grades")
    assert remote.predictions().probabilities == pytest.approx(local.predictions().probabilities)


def test_a_training_names_its_unreachable_scheduler(ensdiv, messy_file):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        status, _, messages = ensdiv("team", messy_file, "--scheduler", address)
    assert (status, f"No Dask scheduler answers at {address}" in messages) == (2, True)
