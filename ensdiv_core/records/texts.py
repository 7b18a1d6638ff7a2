"""Records as normalised text, and as sparse vectors of its character n-grams and words."""

from functools import cached_property

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

MAX_LENGTH = 300
CODE = r"[a-z]*\d[a-z\d]*"
"""A word with a digit in it, such as a model number."""
_HAN = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_PAIRS_AT_ONCE = 20_000
# Unlike `re`, `regex` counts the vowel signs of Hindi or Thai as parts of a word.
_BETWEEN_WORDS = regex.compile(r"[\W_]+")
# "kx-12" and "kx12" are one code.
_WITHIN_CODE = regex.compile(r"(?<=\w)[-/.'](?=\w)")


def is_quantity(values: pd.Series) -> bool:
    """Say whether a field holds numbers or dates. Any other is compared only as text."""
    return values.dtype.kind in "iufM"


def joined_cells(records: pd.DataFrame) -> list[str]:
    """Give each record as one text, from its cells as they were typed."""
    return [" ".join(row) for row in records.fillna("").to_numpy().tolist()]


class Texts:
    """One text for each record. Nothing here has seen a label."""

    def __init__(self, values: pd.Series) -> None:
        text = values.fillna("").str.normalize("NFKC").str.lower().str.slice(0, MAX_LENGTH)
        words = [_BETWEEN_WORDS.sub(" ", _WITHIN_CODE.sub("", cell)).strip() for cell in text]
        self.text = pd.Series(words, dtype=object)

    @cached_property
    def is_blank(self) -> np.ndarray:
        return (self.text == "").to_numpy()

    @cached_property
    def grams(self) -> sparse.csr_matrix:
        # Where one character is a syllable, two are already a word.
        shortest = 1 if self.text.str.contains(_HAN).mean() > 0.2 else 3
        return _weighted(
            self._counts(analyzer="char_wb", ngram_range=(shortest, min(3, shortest + 1)))
        )

    @cached_property
    def words(self) -> sparse.csr_matrix:
        return _weighted(self._counts(token_pattern=f"{_HAN}|[^\\s{_HAN[1:]}+"))

    @cached_property
    def codes(self) -> sparse.csr_matrix:
        """Mark which codes each record has."""
        return self._counts(token_pattern=CODE, binary=True)

    @cached_property
    def numbers(self) -> sparse.csr_matrix:
        return self._counts(token_pattern=r"\d+", binary=True)

    @cached_property
    def _vocabulary(self) -> tuple[np.ndarray, sparse.csr_matrix]:
        """Give the different words, and how often each record has each of them."""
        words = self.text.str.split().explode().dropna()
        columns, vocabulary = pd.factorize(words.to_numpy())
        shape = len(self.text), len(vocabulary) + 1
        counts = sparse.csr_matrix((np.ones(len(words), np.float32), (words.index, columns)), shape)
        return np.append(vocabulary, ""), counts  # Hashing needs at least one text.

    def _counts(self, binary: bool = False, **how: object) -> sparse.csr_matrix:
        """Count tokens. None spans two words, so each different word is split up only once."""
        vocabulary, word_counts = self._vocabulary
        hashing = HashingVectorizer(norm=None, alternate_sign=False, dtype=np.float32, **how)
        counts = sparse.csr_matrix(word_counts @ hashing.transform(vocabulary)).sorted_indices()
        return counts.sign() if binary else counts


def _weighted(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    weighting = TfidfTransformer(sublinear_tf=True)
    return sparse.csr_matrix(weighting.fit_transform(counts), dtype=np.float32)


def products(vectors: sparse.csr_matrix, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Give the dot product of each pair's two rows."""
    parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(left), _PAIRS_AT_ONCE))
    return np.concatenate(
        [vectors[left[p]].multiply(vectors[right[p]]).sum(axis=1).A1 for p in parts]
    )
