"""Peak memory and time for files with a far cell or a long row, against a plain file.

Each file is read in a process of its own, by `read_table` and by `ensdiv inspect`. The ratios are
to the plain file of the same kind, or for LIBSVM to scikit-learn's reader and a dense frame.
It needs Linux or macOS.

python -m benchmarks.memory
"""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl

READ = """import sys, ensdiv_core
try:
    ensdiv_core.read_table(sys.argv[1])
except ensdiv_core.InputError:
    sys.exit(2)"""
DENSE = """import sys, pandas, sklearn.datasets
pandas.DataFrame(sklearn.datasets.load_svmlight_file(sys.argv[1])[0].toarray())"""


def csv(header_end: str = "", row_end: str = "") -> bytes:
    """100,000 rows by 3. The header and the tenth row can be given an ending."""
    rows = [f"{n % 97},{n % 89},{'ab'[n % 2]}" for n in range(100_000)]
    rows[9] += row_end
    return "\n".join([f"x,z,y{header_end}", *rows, ""]).encode()


def workbook(note_at: str = "", merged: str = "") -> bytes:
    """30 rows by 3."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "z", "y"], *([n % 7, n % 11, "ab"[n % 2]] for n in range(30))]:
        book.active.append(row)
    if note_at:
        book.active[note_at] = "a note"
    if merged:
        book.active.merged_cells.add(merged)
    book.save(file)
    return file.getvalue()


def without_dimension(data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<dimension ", b"<other "))
    return file.getvalue()


def libsvm(step: int = 1) -> bytes:
    """2,500 rows with 30 of 10,000 features each. The features' numbers are `step` apart."""
    rng = np.random.default_rng(0)
    rows = (np.sort(rng.choice(10_000, 30, replace=False)) * step + 1 for _ in range(2500))
    return "".join(
        f"{n % 2} {' '.join(f'{number}:{rng.random():.2f}' for number in row)}\n"
        for n, row in enumerate(rows)
    ).encode()


def kinds() -> Iterator[tuple[str, bytes, dict[str, bytes]]]:
    """For each kind of file: the peer's code, the file that it reads, and the awkward files."""
    yield (
        READ,
        csv(),
        {
            "CSV, plain": csv(),
            "CSV, a row ends in 5,000 commas": csv(row_end="," * 5000),
            "CSV, 5,000 empty names": csv(header_end="," * 5000),
            "CSV, a row of 5,000 values": csv(row_end=",1" * 5000),
        },
    )
    yield (
        READ,
        workbook(),
        {
            "workbook, a note in ALL20000": workbook("ALL20000"),
            "the same in XFD100000, no size": without_dimension(workbook("XFD100000")),
            "workbook, a note in XFD5": workbook("XFD5"),
            "workbook, a note in A1048576": workbook("A1048576"),
            "workbook, all below merged": workbook(merged="A31:XFD1048576"),
        },
    )
    yield (
        DENSE,
        libsvm(),
        {"LIBSVM, 2,500 by 10,000": libsvm(), "the same, numbered up to 10**9": libsvm(100_000)},
    )


def measure(data: bytes, *arguments: str) -> tuple[float, float, bool]:
    """The peak of resident memory in MB, the CPU seconds, and whether the file was read."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table")).write_bytes(data)
        command = [sys.executable, *arguments, str(path)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return megabytes, usage.ru_utime + usage.ru_stime, status == 0


if __name__ == "__main__":
    doors = {"read_table": ["-c", READ], "inspect": ["-m", "ensdiv_core.cli.main", "inspect"]}
    for peer, plain, files in kinds():
        peer_memory, peer_time, _ = measure(plain, "-c", peer)
        for title, data in files.items():
            for door, arguments in doors.items():
                memory, time, is_read = measure(data, *arguments)
                print(
                    f"{title:32} {door:10} {'read' if is_read else 'refused':7} "
                    f"{memory:5.0f} MB ({memory / peer_memory:.1f} times) "
                    f"{time:5.1f} s ({time / peer_time:.1f} times)",
                    flush=True,
                )
