"""What a user should know of a set of predictions. `present.diversity` puts it in words."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Failed:
    name: str
    reason: str


@dataclass(frozen=True)
class Sampled:
    n_rows: int
    sample_sizes: Mapping[str, int]
    """By the name of each candidate that was trained on fewer rows."""


@dataclass(frozen=True)
class CalibratedOnOneCluster:
    """A fold's training rows lie within one group or period."""

    name: str


@dataclass(frozen=True)
class NoPredictions:
    columns: tuple[str, ...]


@dataclass(frozen=True)
class ProbabilityOf:
    """Each of these columns is read as the probability of one of two classes."""

    class_name: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Percentages:
    names: tuple[str, ...]


@dataclass(frozen=True)
class LogOdds:
    """These models give decision values, which are read as log-odds."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class ProbabilityOfLabel:
    """These models give a label, and the probability of that label alone."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class ClassesByNumber:
    """These models' columns are numbered, and are taken in the order of the sorted classes."""

    names: tuple[str, ...]
    classes: tuple[str, ...]


Notice = (
    Failed
    | Sampled
    | CalibratedOnOneCluster
    | NoPredictions
    | ProbabilityOf
    | Percentages
    | LogOdds
    | ProbabilityOfLabel
    | ClassesByNumber
)
