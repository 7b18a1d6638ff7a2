"""How alike the two records of a pair are. No feature sees an id, a position or a label.

The features' names are column names of stored and exported tables, so they are not translated.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.distance import JaroWinkler, Levenshtein
from rapidfuzz.process import cpdist
from scipy import sparse

from ensdiv_core.records.rivals import best_of_each_end
from ensdiv_core.records.texts import CODE, Texts, is_quantity, products

Named = Iterator[tuple[str, np.ndarray]]
ALL_FIELDS, UNEQUAL, CONFLICT = "all fields", "unequal", "conflicting numbers"  # untranslated
EDIT, COSINE = "edit similarity", "n-gram cosine"  # untranslated
CODE_FOUND = "longest code found in the other"  # untranslated


class Comparer:
    def __init__(self, left: np.ndarray, right: np.ndarray) -> None:
        self._left, self._right = left, right

    def field(self, values: pd.Series, texts: Texts) -> Named:
        """Yield a field's features by name. A similarity is NaN where either value is missing."""
        is_missing = texts.is_blank[self._left] | texts.is_blank[self._right]
        features = self._quantity(values, texts) if is_quantity(values) else self.text(texts)
        for name, feature in features:
            yield name, np.where(is_missing, np.nan, feature)
        yield "missing", is_missing

    def text(self, texts: Texts) -> Named:
        yield EDIT, self._fuzzy(texts, Levenshtein.normalized_similarity)
        yield "Jaro-Winkler", self._fuzzy(texts, JaroWinkler.normalized_similarity)
        token_set = self._fuzzy(texts, fuzz.token_set_ratio) / 100
        yield "token set similarity", token_set  # untranslated
        yield from self._with_shortfalls(COSINE, self._products(texts.grams))
        yield "word cosine", self._products(texts.words)
        if texts.codes.nnz > 0.05 * len(texts.text):
            yield "shared codes", self._overlap(texts.codes)
            yield "shared numbers", self._overlap(texts.numbers)
            yield CONFLICT, self._conflict(texts.numbers)
            yield from self._with_shortfalls(CODE_FOUND, self._contained(texts))

    def _quantity(self, values: pd.Series, texts: Texts) -> Named:
        if values.dtype.kind == "M":
            days = ((values - values.min()) / pd.Timedelta(days=1)).to_numpy()
            yield "days apart, log", np.log1p(np.abs(days[self._left] - days[self._right]))
        else:
            a, b = (values.to_numpy(float)[side] for side in (self._left, self._right))
            yield "difference, log", np.log1p(np.abs(a - b))
            yield "relative difference", np.abs(a - b) / np.maximum(np.abs(a) + np.abs(b), 1e-12)
        yield UNEQUAL, values.to_numpy()[self._left] != values.to_numpy()[self._right]
        yield EDIT, self._fuzzy(texts, Levenshtein.normalized_similarity)

    def _with_shortfalls(self, name: str, similarity: np.ndarray) -> Named:
        """Yield a similarity, and how far it falls short of each record's best candidate."""
        best = best_of_each_end(np.column_stack([self._left, self._right]), similarity)
        # Sorted, since which record is the left one can depend on its position.
        shortfalls = np.sort(best.T - similarity, axis=0)
        yield name, similarity
        yield f"{name}, smaller shortfall", shortfalls[0]  # untranslated
        yield f"{name}, larger shortfall", shortfalls[1]  # untranslated

    def _fuzzy(self, texts: Texts, scorer: Callable[..., float]) -> np.ndarray:
        text = texts.text.to_numpy()
        return cpdist(text[self._left], text[self._right], scorer=scorer)

    def _products(self, vectors: sparse.csr_matrix) -> np.ndarray:
        return products(vectors, self._left, self._right)

    def _overlap(self, sets: sparse.csr_matrix) -> np.ndarray:
        """Give the share of the smaller set that is in the other, or a half if either is empty."""
        sizes = np.diff(sets.indptr)
        smaller = np.minimum(sizes[self._left], sizes[self._right])
        return np.where(smaller > 0, self._products(sets) / np.maximum(smaller, 1), 0.5)

    def _conflict(self, sets: sparse.csr_matrix) -> np.ndarray:
        """Say whether each of the two sets holds something that the other lacks."""
        sizes = np.diff(sets.indptr)
        return np.minimum(sizes[self._left], sizes[self._right]) > self._products(sets)

    def _contained(self, texts: Texts) -> np.ndarray:
        """Score the length of the longest code that the other record holds, however spaced."""
        codes = texts.text.str.findall(CODE).tolist()
        joined = texts.text.str.replace(" ", "").tolist()
        lengths = [
            max(
                (len(code) for i, j in ((a, b), (b, a)) for code in codes[i] if code in joined[j]),
                default=0,
            )
            for a, b in zip(self._left.tolist(), self._right.tolist(), strict=True)
        ]
        return np.minimum(lengths, 10) / 10
