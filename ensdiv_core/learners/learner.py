"""What the registry records about a learner."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError
from ensdiv_core.learners.encoders.choice import View
from ensdiv_core.learners.preparation import Needs, Scaling
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import Model
from ensdiv_core.messages import Message

Values = Mapping[str, int | float | None]
"""The values of a learner's settings, by name."""
Space = dict[str, tuple[int | float, int | float]]
"""The range in which each of an estimator's parameters is tuned, by its real name.

Whole ends give whole values. A range of a factor of ten or more is searched on a log scale.
"""


class OwnCategories(NamedTuple):
    """How a library that is better off without one-hot columns takes its categories."""

    needs: Needs
    keyword: str
    """The argument of its `fit` that takes their positions."""


@dataclass(frozen=True)
class Setting:
    """A number that the user may change. It is a whole number if its default and range are."""

    name: str
    title: Message
    default: float | None
    """None leaves the choice to the classifier, and `help` says what it does then."""
    low: float
    high: float
    help: Message
    automatic: str = ""
    """What None stands for, in a word."""
    parameter: str = ""
    """The estimator's own name for it, if that is another."""

    def __post_init__(self) -> None:
        if isinstance(self.default, float) or isinstance(self.high, float):
            object.__setattr__(self, "low", float(self.low))  # Its type is that of every value.

    @property
    def real_name(self) -> str:
        return self.parameter or self.name

    def check(self, value: float | None) -> None:
        if value is None and self.default is None:
            return
        if value is None or not self.low <= value <= self.high:
            raise InputError(
                "{setting} must be from {low} to {high}; got {value}.",
                setting=self.name,
                low=self.low,
                high=self.high,
                value=value,
            )
        if isinstance(self.low, int) and value != int(value):
            raise InputError(
                "{setting} must be a whole number; got {value}.", setting=self.name, value=value
            )


@dataclass(frozen=True)
class Learner:
    """One way to train a classifier. It needs an `estimator`, a `fit` function, or both."""

    id: str
    """Users type it, and runs store it. So a released id never changes its meaning."""
    name: Message
    """A short name. Its English is also the classifier's key in JSON and in Python."""
    title: Message
    estimator: Callable[..., BaseEstimator] | None = None
    """Makes an unfitted classifier from the settings. A search scores its subsets with this."""
    settings: tuple[Setting, ...] = ()
    space: Callable[[int], Space] | None = None
    """Gives what Tune searches, from the number of columns. It may hold more than the settings."""
    own_categories: OwnCategories | None = None
    scaling: Scaling = "standard"
    """How its numbers are prepared. The tutorial and the published search keep their own way."""
    view: View = "all"
    """Which columns it sees. One that sees only some is offered only for a table with text."""
    fit: Callable[[TrainingRows], Model] | None = None
    """Trains in the estimator's place, for a learner that prepares its columns and tunes itself."""
    max_rows: int = 20_000
    """On more rows it is trained on a sample, so that one fit takes seconds, not hours."""
    can_use_all_rows: bool = False
    """Whether its final model is trained on all rows, however many there are."""
    max_features: float = float("inf")
    """A search gives it no larger subset, since that would cost more time than it earns."""
    is_slow: bool = False
    """A slow learner is trained after the others, so that theirs are the first results."""
    inner_folds: int = 0
    """An estimator that splits its own training rows gets this many folds, as `cv`."""
    needs_n_features: bool = False
    """Whether `estimator` takes the number of features, as `n_features`."""
    name_in_print: Message | None = None
    """For a comparison's tables, where the short name would say too little."""
    details: str = ""
    """A full clause for a paper's method, on what the settings do not show."""
    packages: tuple[str, ...] = ()
    """What its saved model needs, besides scikit-learn."""
    saved_types: tuple[str, ...] = ()
    """The types in its saved model that skops or ensdiv would refuse. A file may then hold them.

    If compiled code follows their arrays, add a check of those to `team_model/soundness`.
    """

    def values(self, changes: Values) -> dict[str, float | None]:
        """Give every setting's value, as the whole number or float that the estimator expects."""
        values = {}
        for setting in self.settings:
            value = changes.get(setting.name, setting.default)
            values[setting.name] = None if value is None else type(setting.low)(value)
        return values

    def build(self, changes: Values, seed: int | None, n_features: int = 1) -> BaseEstimator:
        """Make the unfitted estimator. With no `seed`, it keeps whatever seeds it has.

        A change that is no setting goes straight to the estimator's parameter of that name.
        """
        assert self.estimator is not None
        width = {"n_features": n_features} if self.needs_n_features else {}
        settings = self.values(changes)
        estimator = self.estimator(**settings, **width)
        if parameters := {name: value for name, value in changes.items() if name not in settings}:
            estimator.set_params(**parameters)
        if seed is None:
            return estimator
        return estimator.set_params(**dict.fromkeys(self._seed_parameters, seed))

    @cached_property
    def _seed_parameters(self) -> list[str]:
        parameters = self.build({}, seed=None).get_params()
        return [name for name in parameters if name.endswith("random_state")]
