"""Value labels and missing codes, as SPSS and Stata files declare them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from ensdiv_core.tables.cells import as_typed, to_numbers


@dataclass(frozen=True)
class Codes:
    """What the codes of one column stand for. It is stored with a model, for its new rows."""

    labels: Mapping[str, str] = field(default_factory=dict)
    """By code, as people write it: 2, not 2.0."""
    missing_ranges: tuple[tuple[float, float], ...] = ()
    missing_texts: tuple[str, ...] = ()
    """The missing codes that are no numbers, and the labels of all missing codes."""

    def labelled(self, codes: pd.Series) -> pd.Series:
        """Give each stored code's label, or the code itself if it has none."""
        text = as_typed(codes)
        return text.map(self.labels).astype("str").fillna(text)

    def as_labels(self, cells: pd.Series) -> pd.Series:
        """Give the labels for cells of text, each of which may hold a code or a label."""
        text, numbers = _text_and_numbers(cells)
        labels = text.map(self.labels).astype("str")
        labels = labels.fillna(as_typed(numbers).map(self.labels).astype("str"))
        read = labels.fillna(cells).mask(self._is_missing(text, numbers))
        return read.mask(text.isin(self.labels.values()), text)

    def as_codes(self, cells: pd.Series) -> pd.Series:
        """Give the codes for cells of text, each of which may hold a code or a label."""
        text, numbers = _text_and_numbers(cells)
        codes = text.map({label: code for code, label in self.labels.items()}).astype("str")
        return codes.where(numbers.isna()).fillna(cells).mask(self._is_missing(text, numbers))

    def _is_missing(self, text: pd.Series, numbers: pd.Series) -> pd.Series:
        is_missing = text.isin(self.missing_texts)
        for lowest, highest in self.missing_ranges:
            is_missing |= numbers.between(lowest, highest)
        return is_missing


def _text_and_numbers(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    text = cells.str.strip()
    return text, to_numbers(text, ".").fillna(to_numbers(text, ","))
