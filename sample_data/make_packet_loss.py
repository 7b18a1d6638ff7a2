"""Write packet_loss.csv: a simulated table with the diversity tutorial's ten columns, in GBK.

Packets cross one bottleneck queue and then a wireless hop. A packet is lost to congestion
more often the fuller the queue is, and to the wireless hop in bursts that ignore the queue.
Each row is one loss, as the receiver sees it from the inter-arrival times (IAT) and the
relative one-way trip times (ROTT) of the packets before it, in milliseconds.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 1200
WINDOW = 20
CONGESTION, WIRELESS = "拥塞丢包", "无线丢包"


def losses(rng: np.random.Generator) -> Iterator[dict[str, float | str]]:
    """Losses on one connection after another, each with its own delay, rate and jitter."""
    while True:
        delay, gap, jitter = rng.uniform(20, 60), rng.uniform(2, 6), rng.uniform(1, 5)
        queue, lost, cause = rng.uniform(0, 0.5), 0, ""
        trips: list[float] = []
        gaps: list[float] = []
        for _ in range(600):
            queue = float(np.clip(queue + rng.normal(0.008, 0.03), 0, 1))
            if rng.random() < 0.12 * queue**4 or (cause == CONGESTION and rng.random() < 0.4):
                lost, cause = lost + 1, cause or CONGESTION
                continue
            if rng.random() < 0.01 or (cause == WIRELESS and rng.random() < 0.25):
                lost, cause = lost + 1, cause or WIRELESS
                continue
            trips.append(delay + 30 * queue + rng.gamma(2, jitter))
            # A packet lost on the air has used its time slot; one dropped by the queue has not.
            slots = 1 + lost * (0.9 if cause == WIRELESS else 0.3)
            gaps.append(gap * slots * rng.lognormal(0, 0.3))
            if lost and len(trips) > WINDOW:
                yield describe(np.array(trips), np.array(gaps[-WINDOW:]), lost) | {
                    "丢包类别": cause
                }
            if cause == CONGESTION:
                queue *= 0.5
            lost, cause = 0, ""


def describe(trips: np.ndarray, gaps: np.ndarray, lost: int) -> dict[str, float | str]:
    trip, least, mean, deviation = trips[-1], trips.min(), trips.mean(), trips[-WINDOW:].std()
    return {
        "IATmean": gaps.mean(),
        "ROTT": trip,
        "ROTT_min_mean": least / mean,
        "IATmax": gaps.max(),
        "临近IAT比值": gaps[-1] / gaps[-2],
        "ROTT_ROTT_min": trip / least,
        "ROTT_dev": deviation,
        "Numloss": lost,
        "ROTT_ROTT_mean_dev": trip / (mean - deviation),
        "ROTT_ROTT_mean": trip / mean,
    }


def simulate() -> bytes:
    table = pd.DataFrame(islice(losses(np.random.default_rng(1)), ROWS))
    return table.round(4).to_csv(index=False, lineterminator="\n").encode("gbk")


if __name__ == "__main__":
    Path(__file__).with_name("packet_loss.csv").write_bytes(simulate())
