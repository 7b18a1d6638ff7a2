"""One number for how alike two records are, by a fixed rule that needs no labels."""

from typing import NamedTuple

import numpy as np

from ensdiv_core.records.features import ALL_FIELDS, CODE_FOUND, CONFLICT, COSINE, EDIT, UNEQUAL
from ensdiv_core.records.texts import Texts

# Models or versions of one product differ in little but a number, and share no long code.
_CONFLICT_COSTS, _CODE_CLOSES_GAP_BY = 0.2, 0.3
_UNEQUAL_COSTS = 0.12
_SHARE_MOST_ALIKE, _FEWEST_MOST_ALIKE = 0.03, 20
# One slip spoils most n-grams of a short value, such as a first name. So as the values' mean length
# falls from 12 characters to 8, the fields' agreement takes up to half of the weight.
_LENGTHS, _SHARES_OF_AGREEMENT = (8, 12), (0.5, 0)
# A similarity of 0.4 is no agreement at all, and one of 0.9 is full agreement.
_SIMILARITIES, _AGREEMENTS = (0.4, 0.9), (0, 1)

Features = dict[str, np.ndarray]


class Field(NamedTuple):
    variety: float
    """The number of different values, as a share of the records."""
    information: float
    """Minus the logarithm of the chance that two records have the same value."""
    mean_length: float

    @classmethod
    def of(cls, texts: Texts) -> "Field":
        values = texts.text[~texts.is_blank]
        if values.empty:
            return cls(0, 0, 0)
        shares = values.value_counts(normalize=True)
        # If all records are equal, their fields must still count for something.
        information = max(0.01, -np.log((shares**2).sum()))
        return cls(len(shares) / len(texts.text), information, values.str.len().mean())


def likeness(cosines: np.ndarray, features: Features, fields: dict[str, Field]) -> np.ndarray:
    """Raise the cosine for a shared code, and lower it for numbers and dates that differ."""
    code = features.get(f"{ALL_FIELDS}: {CODE_FOUND}", 0)
    alike = cosines + _CODE_CLOSES_GAP_BY * code * (1 - cosines)
    conflicts = [
        (features[key], field.variety)
        for name, field in fields.items()
        if (key := f"{name}: {CONFLICT}") in features
    ]
    alike -= _CONFLICT_COSTS * _mean_where_known(conflicts)

    # Another year of birth says much, and another price little. The most alike pairs show which
    # kind of field each one is.
    most_alike = np.argsort(-alike)[: max(_FEWEST_MOST_ALIKE, int(_SHARE_MOST_ALIKE * len(alike)))]
    for name in fields:
        if (unequal := features.get(f"{name}: {UNEQUAL}")) is not None:
            n_equal, n_unequal = ((unequal[most_alike] == mark).sum() for mark in (0, 1))
            alike -= _UNEQUAL_COSTS * (unequal == 1) * n_equal / max(1, n_equal + n_unequal)

    agreements = [(_agreement(features, name), field.information) for name, field in fields.items()]
    lengths = [(np.array(field.mean_length), field.information) for field in fields.values()]
    share = np.interp(_mean_where_known(lengths), _LENGTHS, _SHARES_OF_AGREEMENT)
    return ((1 - share) * alike + share * _mean_where_known(agreements)).astype(np.float32)


def _agreement(features: Features, name: str) -> np.ndarray:
    if (unequal := features.get(f"{name}: {UNEQUAL}")) is not None:
        return 1 - unequal
    similarity = np.maximum(features[f"{name}: {EDIT}"], features[f"{name}: {COSINE}"])
    return np.interp(similarity, _SIMILARITIES, _AGREEMENTS)


def _mean_where_known(weighted: list[tuple[np.ndarray, float]]) -> np.ndarray:
    """Average arrays with their weights, leaving out NaN. With nothing known, give 0."""
    total = sum(weight * np.nan_to_num(values) for values, weight in weighted)
    known = sum(weight * ~np.isnan(values) for values, weight in weighted)
    return total / np.maximum(known, 1e-9)
