"""What a model's training table looked like, so that new rows can be read as it was."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.quantities import Notation
from ensdiv_core.tables.units import Unit


@dataclass(frozen=True)
class Schema:
    label: str
    numbers: dict[str, list[float]]
    """Each one's lowest and highest value."""
    categories: dict[str, list[str]]
    """Each one's values, the commonest first."""
    layout: Layout
    with_thousands: tuple[str, ...] = ()
    """The columns in which 1,234 is likelier to be thousands than to have decimals."""
    is_literal: bool = False
    """Whether the training table was read without factors and bounds, such as 5K and >90."""

    @classmethod
    def of(cls, X: pd.DataFrame, label: str, layout: Layout) -> "Schema":
        numbers = X.select_dtypes("number").astype(float)
        ranges = pd.concat([numbers.min(), numbers.max()], axis=1).fillna(0)
        categories = {
            name: cells.value_counts().index.tolist()
            for name, cells in X.drop(columns=numbers.columns).items()
        }
        with_thousands = tuple(name for name, cells in numbers.items() if _has_thousands(cells))
        return cls(
            label,
            dict(zip(ranges.index, ranges.to_numpy().tolist(), strict=True)),
            categories,
            # A model is passed on, and needs neither the other sheets' names nor sample words.
            replace(layout, sheets=(), words=()),
            with_thousands,
        )

    @property
    def features(self) -> list[str]:
        return [*self.numbers, *self.categories]

    def notation(self, name: str) -> Notation:
        """Return how the training table wrote the numbers of a column."""
        layout = self.layout
        return Notation(
            decimal=layout.decimals.get(name) or layout.decided.decimal or ".",
            unit=Unit.parse(layout.units.get(name, "")),
            largest=max(map(abs, self.numbers[name])),
            is_literal=self.is_literal,
        )

    @property
    def example(self) -> pd.DataFrame:
        """Give one row that a model of this table takes."""
        numbers = {name: [lowest] for name, (lowest, _) in self.numbers.items()}
        categories = {
            name: pd.Series(known[:1], dtype="str").reindex([0])
            for name, known in self.categories.items()
        }
        in_order = dict.fromkeys(
            name for name in self.layout.columns if name in numbers or name in categories
        )
        return pd.DataFrame(in_order | numbers | categories)


def _has_thousands(numbers: pd.Series) -> bool:
    """Return whether they are whole and come near 1,000, or pass it with two decimals at most."""
    values = numbers.dropna().to_numpy()
    largest = np.abs(values).max(initial=0)
    places = 2 if largest >= 1000 else 0
    return bool(largest >= 100 and (values.round(places) == values).all())
