"""What a model's training table looked like, so that new rows can be read as it was."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ensdiv_core.tables.dates import DateStyle
from ensdiv_core.tables.features import of_kind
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
    texts: tuple[str, ...] = ()
    dates: dict[str, DateStyle] = field(default_factory=dict)
    cuts: tuple[float, ...] = ()
    """Where the label was cut into classes, if it is a measurement."""

    @classmethod
    def of(
        cls, X: pd.DataFrame, label: str, layout: Layout, cuts: tuple[float, ...] = ()
    ) -> "Schema":
        numbers = X.select_dtypes("number").astype(float)
        ranges = pd.concat([numbers.min(), numbers.max()], axis=1).fillna(0)
        categories = {
            name: X[name].value_counts().index.tolist() for name in of_kind(X, "category")
        }
        with_thousands = tuple(name for name, cells in numbers.items() if _has_thousands(cells))
        return cls(
            label,
            dict(zip(ranges.index, ranges.to_numpy().tolist(), strict=True)),
            categories,
            # A model is passed on, and needs neither the other sheets' names nor sample words.
            replace(layout, sheets=(), words=(), date_styles={}),
            with_thousands,
            texts=tuple(of_kind(X, "text")),
            dates={
                name: layout.date_styles.get(name) or DateStyle().for_years_of(X[name])
                for name in of_kind(X, "date")
            },
            cuts=cuts,
        )

    @property
    def features(self) -> list[str]:
        return [*self.numbers, *self.categories, *self.texts, *self.dates]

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
        texts = {name: pd.Series([""], dtype="str") for name in self.texts}
        dates = {name: [pd.Timestamp(0)] for name in self.dates}
        row = numbers | categories | texts | dates
        return pd.DataFrame(dict.fromkeys(n for n in self.layout.columns if n in row) | row)


def _has_thousands(numbers: pd.Series) -> bool:
    """Return whether they are whole and come near 1,000, or pass it with two decimals at most."""
    values = numbers.dropna().to_numpy()
    largest = np.abs(values).max(initial=0)
    places = 2 if largest >= 1000 else 0
    return bool(largest >= 100 and (values.round(places) == values).all())
