"""`ensdiv match --complete` on two simulated tables of 50,000 records.

python -m benchmarks.records_scale
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

from sample_data.make_products import simulate

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        a, b, known = paths = [f"{folder}/{name}.csv" for name in ("a", "b", "known")]
        for table, path in zip(simulate(50_000), paths, strict=True):
            table.to_csv(path, index=False)
        command = [sys.executable, "-m", "ensdiv_core.cli.main", "match", a, b, "--matches", known]
        start = time.perf_counter()
        output = subprocess.check_output(
            [*command, "--complete", "--json"], env=os.environ | {"ENSDIV_HOME": folder}
        )
    found, peak = json.loads(output), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(
        f"{time.perf_counter() - start:.0f} s, and {peak / 1e6:.2f} GB in the largest process; "
        f"{found['candidates']:,} candidates keep {found['blocking_recall']:.1%} of the matches; "
        f"F1 {found['held_out']['f1']:.1%}"
    )
