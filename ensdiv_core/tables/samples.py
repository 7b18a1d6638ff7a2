"""The tables that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

from ensdiv_core.locations import app_folder
from ensdiv_core.messages import Message


@dataclass(frozen=True)
class Sample:
    key: str
    title: Message
    shows: Message
    credit: Message

    @property
    def path(self) -> Path:
        return app_folder() / "sample_data" / f"{self.key}.csv"


SAMPLES = (
    Sample(
        "sonar",
        Message("Sonar"),
        Message("Is it a mine or a rock? This is hard, so classifiers miss different rows."),
        Message("R. P. Gorman and T. Sejnowski; UCI, through R's mlbench."),
    ),
    Sample(
        "ionosphere",
        Message("Ionosphere"),
        Message("Is the radar echo good or bad? Linear classifiers fall behind here."),
        Message("V. Sigillito, S. Wing, L. Hutton and K. Baker; UCI, through R's mlbench."),
    ),
    Sample(
        "breast_cancer",
        Message("Breast cancer"),
        Message("Is the tumour malignant? This is easy, and the few errors are mostly shared."),
        Message("W. Wolberg, W. N. Street and O. Mangasarian; UCI, through scikit-learn."),
    ),
    Sample(
        "wine",
        Message("Wine"),
        Message("Which of three grapes is it? There are almost no errors to compare."),
        Message("M. Forina and others; UCI, through scikit-learn."),
    ),
    Sample(
        "packet_loss",
        Message("Packet loss"),
        Message("Why was the packet lost? The rows are simulated, and the names are Chinese."),
        Message("Simulated by ensdiv's own generator; no real network was measured."),
    ),
    Sample(
        "tickets",
        Message("Shop tickets"),
        Message("Will the customer want a refund? The rows are simulated, with text and dates."),
        Message("Simulated by ensdiv's own generator; no real customer wrote them."),
    ),
)

PRODUCTS = {
    side: app_folder() / "sample_data" / f"products_{name}.csv"
    for side, name in {"a": "a", "b": "b", "known": "matches"}.items()
}
"""Simulated records to match."""
