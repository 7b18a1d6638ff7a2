import codecs
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

NOBODY = 65534


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """A real file system of 16 MB that holds the store. Gives a function that fills it."""
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Only root can mount a small file system.")
    monkeypatch.setenv("ENSDIV_HOME", str(disk / "home"))

    def fill():
        with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        assert shutil.disk_usage(disk).free == 0

    yield fill
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def open_home(monkeypatch):
    """A place for the store that a user other than root can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setenv("ENSDIV_HOME", f"{folder}/home")
        yield Path(folder, "home")


@pytest.fixture
def forbidden():
    """Inside the block, the paths have this mode, and it binds: root gives up its rights."""

    if not hasattr(os, "setresuid"):
        pytest.skip("This system cannot give up rights for a while.")

    @contextmanager
    def forbid(paths, mode=0o555):
        codecs.lookup("cp437")  # zipfile loads it late, perhaps from root's own folder.
        user = os.geteuid()
        for path in paths:
            path.chmod(mode)
        os.setresuid(user or NOBODY, user or NOBODY, user)
        try:
            yield
        finally:
            os.setresuid(user, user, user)
            for path in paths:
                path.chmod(0o755)

    return forbid
