"""`read_table` against a bare `pandas.read_csv`, on simulated files: the best of three times.

python -m benchmarks.reading
"""

import io
import timeit

import numpy as np
import pandas as pd

from ensdiv_core import read_table


def simulated(rows: int, columns: int) -> bytes:
    """Numbers, with a category for every ten columns of the first hundred, and a label."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(4)).add_prefix("x")
    for name in frame.columns[:100:10]:
        frame[name] = rng.choice(["north", "south", "east", "west"], rows)
    return frame.assign(label=rng.choice(["yes", "no"], rows)).to_csv(index=False).encode()


def compare(rows: int, columns: int) -> None:
    data = simulated(rows, columns)
    ours = min(timeit.repeat(lambda: read_table(io.BytesIO(data)), number=1, repeat=3))
    peer = min(timeit.repeat(lambda: pd.read_csv(io.BytesIO(data)), number=1, repeat=3))
    print(
        f"{rows:,} by {columns:,} ({len(data) / 2**20:.0f} MB): {ours:.2f} s against "
        f"{peer:.2f} s, {ours / peer:.1f} times"
    )


if __name__ == "__main__":
    for shape in [(100_000, 20), (1_000_000, 20), (1000, 5000)]:
        compare(*shape)
