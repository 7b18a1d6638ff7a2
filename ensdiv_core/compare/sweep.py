"""One parameter of the search over a few values."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.search.settings import PARAMETERS, Settings, with_growth

MAX_VALUES = 12
SHORT_NAMES = {
    "n_ants": Message("ants"),
    "n_iterations": Message("iterations"),
    "max_subset_size": Message("subset size"),
    "n_members": Message("members"),
}
_WEIGHTS = ("accuracy_weight", "dissimilarity_weight")


@dataclass(frozen=True)
class Sweep:
    parameter: str
    values: tuple[int | float, ...]

    def __post_init__(self) -> None:
        if not 2 <= len(self.values) <= MAX_VALUES:
            raise InputError(
                "A sweep takes 2 to {max_values} different values, separated by commas, such "
                "as 1, 2, 4.",
                max_values=MAX_VALUES,
            )

    @classmethod
    def parse(cls, name: str, values: str) -> "Sweep":
        """Read a sweep as it was typed.

        `name` is a parameter or its short name, and `values` has commas between numbers.
        """
        long_names = {short.english: parameter for parameter, short in SHORT_NAMES.items()}
        parameter = long_names.get(name.replace("-", " ").replace("_", " "), name)
        if parameter not in PARAMETERS:
            raise InputError(
                "There is no parameter “{name}”. Use {parameters}.",
                name=name,
                parameters=PARAMETERS,
            )
        is_whole = isinstance(PARAMETERS[parameter].low, int)
        numbers = sorted(set(_numbers(values, is_whole)))
        return cls(parameter, tuple(int(n) if is_whole and n.is_integer() else n for n in numbers))

    @property
    def short_name(self) -> str:
        return SHORT_NAMES.get(self.parameter, self.parameter)

    @property
    def flag(self) -> str:
        """The value of --sweep."""
        return f"{self.parameter}={','.join(map(as_written, self.values))}"

    def applied(self, settings: Settings, value: float) -> Settings:
        changed = replace(settings, **{self.parameter: value})  # type: ignore[arg-type]
        if self.parameter in ("max_features", "n_members"):
            return with_growth(replace(changed, n_growing=0))
        return changed


def _numbers(typed: str, are_whole: bool) -> list[float]:
    """Read a list of numbers. Refuse it if a comma seems to stand inside a number."""
    refusal = InputError(
        "The values of a sweep must be numbers with decimal points and no thousands "
        "separators, such as 0.5, 1, 2; got “{typed}”.",
        typed=typed,
    )
    text = unicodedata.normalize("NFKC", typed).strip()
    words = re.findall(r"[^,;、\s]+", text)
    try:
        numbers = [float(word) for word in words]
    except ValueError as error:
        raise refusal from error
    has_thousands = any(re.match(r"0\d", word) for word in words)
    # "1, 2,4" only lacks a space. In "0,5, 1", the same slip would leave the list out of order.
    has_mixed_separators = re.search(r"\d,\d", text) and re.search(r"[;\s]", text)
    is_in_order = numbers in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
    if has_thousands or (has_mixed_separators and not is_in_order and not are_whole):
        raise refusal
    return numbers


def as_written(value: float) -> str:
    return f"{value:.12g}"


def parameters_in_use(settings: Settings, methods: Collection[str]) -> list[str]:
    """List the parameters that can change what these methods find, the usual ones first."""
    unused = {*settings.behaviour.unused_parameters}
    if "weighted" not in methods:
        unused |= {*_WEIGHTS}
    if not settings.behaviour.has_log_odds:
        unused.add("max_features")
    if not settings.max_features:
        unused.add("n_growing")
    ordered = dict.fromkeys(["alpha", "beta", "rho", *SHORT_NAMES, *PARAMETERS])
    return [name for name in ordered if name not in unused]


def suggested_values(parameter: str, settings: Settings) -> tuple[float, ...]:
    """Give a few values that are far enough apart to show an effect."""
    usual: dict[str, tuple[float, ...]] = {
        "alpha": (0, 1, 2, 4),
        "beta": (0, 1, 3, 6),
        "rho": (0.1, 0.3, 0.6, 0.9),
        "max_subset_size": (2, 5, 10, 20),
        "max_features": (2, 5, 10, 20),
        "n_members": (1, 5, 11, 21),
        "max_training_rows": (100, 300, 1000),
        **dict.fromkeys(_WEIGHTS, (0.1, 0.5, 0.9)),
    }
    if parameter in usual:
        return usual[parameter]
    _, low, high, _ = PARAMETERS[parameter]
    around = (type(low)(getattr(settings, parameter) * factor) for factor in (0.5, 1, 2))
    return tuple(sorted({min(high, max(low, value)) for value in around}))
