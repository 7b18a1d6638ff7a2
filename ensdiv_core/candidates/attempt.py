"""A candidate's timed fits on samples of one size, and what they say of a larger sample."""

from dataclasses import dataclass, field, replace

import numpy as np

from ensdiv_core.candidates.candidate import Shortenable
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.out_of_fold import FoldResult, result_or_reason
from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.trained import Trained
from ensdiv_core.messages import Message
from ensdiv_core.time_limit import Deadline, stop_if_late

_LEAST_SECONDS = 1e-4
# A fit's time grows as a power of its rows. That power rises as the fixed costs fade.
_LEAST_POWER, _MOST_POWER, _RISE_OF_POWER = 0.6, 2.2, 0.4
# One fit shows no power. A fit that cannot be stopped is then taken to grow as an SVM's does.
_HOPEFUL_POWER, _WARY_POWER = 0.75, 2.0


@dataclass(frozen=True, eq=False)
class Attempt:
    candidate: Shortenable
    n_rows: int
    all_rows: int
    """On this many rows it is trained as with no limit."""
    smaller: tuple[int, float] | None = None
    """The rows and the seconds of the attempt before it."""
    results: dict[int, FoldResult] = field(default_factory=dict)
    models: dict[int, Trained] = field(default_factory=dict)
    times: dict[int, float] = field(default_factory=dict)
    """These three go by the fold's number."""

    @property
    def sample_size(self) -> int | None:
        return self.n_rows if self.n_rows < self.all_rows else None

    @property
    def has_failed(self) -> bool:
        return any(isinstance(result, str) for result in self.results.values())

    @property
    def seconds(self) -> float:
        """The time of one fit."""
        return max(_LEAST_SECONDS, float(np.mean(list(self.times.values()))))

    def run(self, cv: CrossValidation, number: int, deadline: Deadline) -> None:
        """Train and score one fold. If the deadline cuts it short, it leaves no result."""
        candidate, start = self.candidate.taking(Shortcut(self.sample_size)), deadline.spent

        def predict() -> np.ndarray:
            self.models[number] = candidate.fit_fold(cv, number)
            return candidate.scores(self.models[number], cv, number)

        with deadline.enforced():
            stop_if_late()
            self.results[number] = result_or_reason(predict, cv, number)
            self.times[number] = deadline.spent - start

    def progress(self, deadline: Deadline) -> tuple[float, Message]:
        """Give the share of the time that is spent, and a line that says what is being trained."""
        return deadline.spent / deadline.seconds, Message(
            "Training {classifier} on {n:,} rows · at most {seconds:,.0f} s left",
            classifier=title_of(self.candidate.name),
            n=self.n_rows,
            seconds=deadline.left,
        )

    def grown(self, n_rows: int) -> "Attempt":
        smaller = self.n_rows, self.seconds
        return replace(self, n_rows=n_rows, smaller=smaller, results={}, models={}, times={})

    def seconds_for(self, n_rows: int) -> float:
        return self.seconds * (n_rows / self.n_rows) ** self._power

    def rows_within(self, seconds: float) -> float:
        return self.n_rows * (seconds / self.seconds) ** (1 / self._power)

    @property
    def _power(self) -> float:
        if self.smaller is None:
            return _HOPEFUL_POWER if self.candidate.can_be_stopped else _WARY_POWER
        n_rows, seconds = self.smaller
        so_far = np.log(self.seconds / seconds) / np.log(self.n_rows / n_rows)
        return float(np.clip(so_far + _RISE_OF_POWER, _LEAST_POWER, _MOST_POWER))
