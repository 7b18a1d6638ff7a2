"""What a model's training table looked like, so that new rows can be read as it was."""

from dataclasses import dataclass, replace

import pandas as pd

from ensdiv_core.tables.layout import Layout


@dataclass(frozen=True)
class Schema:
    label: str
    numbers: dict[str, list[float]]
    """Each one's lowest and highest value."""
    categories: dict[str, list[str]]
    """Each one's values, the commonest first."""
    layout: Layout

    @classmethod
    def of(cls, X: pd.DataFrame, label: str, layout: Layout) -> "Schema":
        numbers = X.select_dtypes("number").astype(float)
        ranges = pd.concat([numbers.min(), numbers.max()], axis=1).fillna(0)
        categories = {
            name: cells.value_counts().index.tolist()
            for name, cells in X.drop(columns=numbers.columns).items()
        }
        return cls(
            label,
            dict(zip(ranges.index, ranges.to_numpy().tolist(), strict=True)),
            categories,
            # A model is passed on, and needs neither the other sheets' names nor sample words.
            replace(layout, sheets=(), words=()),
        )

    @property
    def features(self) -> list[str]:
        return [*self.numbers, *self.categories]

    @property
    def example(self) -> pd.DataFrame:
        """One row that a model of this table takes."""
        numbers = {name: [lowest] for name, (lowest, _) in self.numbers.items()}
        categories = {
            name: pd.Series(known[:1], dtype="str").reindex([0])
            for name, known in self.categories.items()
        }
        return pd.DataFrame(numbers | categories)
