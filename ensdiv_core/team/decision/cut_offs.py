"""What each cut-off on a probability would flag, and the one that meets a goal."""

from dataclasses import dataclass

import numpy as np

from ensdiv_core.team.decision.goals import Goal

FLAGS_NOTHING = 1.001
# The cheapest of many cut-offs is partly lucky, so its saving must be this many standard errors.
_CLEAR_SAVING = 2.5


@dataclass(frozen=True, eq=False)
class CutOffs:
    """From the highest, which flags no row, to 0, which flags all."""

    values: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray

    @classmethod
    def of(cls, probability: np.ndarray, is_positive: np.ndarray) -> "CutOffs":
        """Give every cut-off that makes a difference. Each lies between two rows' probabilities."""
        # Rounded, so that no cut-off parts rows that differ only in how their sum was rounded.
        negated, places = np.unique(-probability.astype(float).round(9), return_inverse=True)
        between = -(negated[:-1] + negated[1:]) / 2
        highest = (1 - negated[0]) / 2 if negated[0] > -1 else FLAGS_NOTHING
        hits, false_alarms = (
            np.append(0, np.bincount(places[rows], minlength=len(negated)).cumsum())
            for rows in (is_positive, ~is_positive)
        )
        return cls(np.concatenate([[highest], between, [0.0]]), hits, false_alarms)

    @classmethod
    def at(cls, values: np.ndarray, probability: np.ndarray, is_positive: np.ndarray) -> "CutOffs":
        """Give the counts at given cut-offs, which must include 0."""
        highest_first = np.sort(values)[::-1]

        def n_flagged(rows: np.ndarray) -> np.ndarray:
            ordered = np.sort(probability[rows])
            return len(ordered) - np.searchsorted(ordered, highest_first)

        return cls(highest_first, n_flagged(is_positive), n_flagged(~is_positive))

    @property
    def flagged(self) -> np.ndarray:
        return self.hits + self.false_alarms

    @property
    def share_flagged(self) -> np.ndarray:
        return self.flagged / self.flagged[-1]

    @property
    def recall(self) -> np.ndarray:
        return self.hits / max(1, self.hits[-1])

    @property
    def precision(self) -> np.ndarray:
        """The precision at each cut-off. It is NaN where no row is flagged."""
        return self.hits / np.where(self.flagged > 0, self.flagged, np.nan)

    @property
    def false_alarm_rate(self) -> np.ndarray:
        return self.false_alarms / max(1, self.false_alarms[-1])


def cut_off_for(goal: Goal, probability: np.ndarray, truth: np.ndarray, positive: int) -> float:
    """Give the cut-off that meets the goal.

    A precision that is out of reach gets a cut-off that flags nothing.

    A cut-off is a probability. So among new rows it flags about the same share, and not an exact
    number.
    """
    is_positive = truth == positive
    options = CutOffs.of(probability, is_positive)
    if goal.kind == "costs":
        return _cheapest(options, probability, is_positive, *goal.extra_costs(positive))
    if goal.kind == "recall":
        return float(options.values[options.recall >= goal.target].max(initial=0))
    is_allowed = (
        options.precision >= goal.target
        if goal.kind == "precision"
        else options.share_flagged <= goal.target
    )
    return float(options.values[is_allowed].min(initial=FLAGS_NOTHING))


def _cheapest(
    options: CutOffs,
    probability: np.ndarray,
    is_positive: np.ndarray,
    miss: float,
    false_alarm: float,
) -> float:
    """Give the cut-off that is right for true probabilities, unless another is clearly better."""
    in_theory = false_alarm / (false_alarm + miss)
    on_these_rows = options.values[
        np.argmin(false_alarm * options.false_alarms - miss * options.hits)
    ]
    change = (probability >= on_these_rows).astype(int) - (probability >= in_theory)
    savings = change * np.where(is_positive, miss, -false_alarm)
    # Were the probabilities true, a row at the cut-off would save 0, with this variance.
    variance = max(np.count_nonzero(change) * miss * false_alarm, (savings**2).sum())
    is_clear = savings.sum() > _CLEAR_SAVING * np.sqrt(variance)
    return float(on_these_rows if is_clear else in_theory)
