"""The tables that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

from ensdiv_core.locations import app_folder


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    shows: str
    credit: str

    @property
    def path(self) -> Path:
        return app_folder() / "sample_data" / f"{self.key}.csv"


SAMPLES = (
    Sample(
        "sonar",
        "Sonar",
        "Mine or rock, from 60 echo bands. Hard, so classifiers miss different rows.",
        "R. P. Gorman and T. Sejnowski; UCI, through R's mlbench.",
    ),
    Sample(
        "ionosphere",
        "Ionosphere",
        "Good or bad radar returns. Linear and curved boundaries part ways.",
        "V. Sigillito, S. Wing, L. Hutton and K. Baker; UCI, through R's mlbench.",
    ),
    Sample(
        "breast_cancer",
        "Breast cancer",
        "Benign or malignant. Easy, so the few errors are mostly shared.",
        "W. Wolberg, W. N. Street and O. Mangasarian; UCI, through scikit-learn.",
    ),
    Sample(
        "wine",
        "Wine",
        "Three cultivars. So few errors that Q rests on a handful of rows.",
        "M. Forina and others; UCI, through scikit-learn.",
    ),
    Sample(
        "packet_loss",
        "Packet loss",
        "Congestion or wireless loss. Chinese names, saved in GBK.",
        "Simulated by ensdiv's own generator; no real network was measured.",
    ),
)

PRODUCTS = {
    side: app_folder() / "sample_data" / f"products_{name}.csv"
    for side, name in {"a": "a", "b": "b", "known": "matches"}.items()
}
"""Simulated records to match."""
