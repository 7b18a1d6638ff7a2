"""The terms of a text: its words, its phrases and its pieces, each under a hashed number.

Hashing learns nothing from the rows. So all folds and members share one numbering of the terms, a
text is split only once, and a vocabulary that keeps growing takes no more room.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils import murmurhash3_32

from ensdiv_core.tables import strings

N_HASHES = 2**20
"""Each way to split has this many numbers for its terms."""
_WAYS_TO_SPLIT: dict[str, dict[str, object]] = {
    "phrases": {"token_pattern": strings.TOKEN, "ngram_range": (1, 3)},
    # The first letters of a word stand in for its stem, with no list of any language's endings.
    "stems": {
        "token_pattern": f"({strings.LETTER}{{1,4}}){strings.LETTER}*",
        "ngram_range": (1, 2),
    },
    "pieces": {"analyzer": "char_wb", "ngram_range": (3, 4)},
    "whole": {"token_pattern": r"(?s)^.*"},
}
Splitting = tuple[str, ...]
"""Some keys of `_WAYS_TO_SPLIT`."""
SENTENCES: Splitting = ("phrases", "stems")
SHORT_STRINGS: Splitting = ("phrases", "pieces", "whole")
_MAX_TOKENS_IF_SHORT = 10
_TEXTS_REMEMBERED = 300_000


def splitting_for(column: pd.Series) -> Splitting:
    """Short strings are also cut into pieces, which outlast slips and abbreviations."""
    n_tokens = strings.mean_tokens(strings.sample_of(column))
    return SHORT_STRINGS if n_tokens <= _MAX_TOKENS_IF_SHORT else SENTENCES


def vectorizer(way: str) -> HashingVectorizer:
    """Give the stock part that marks a text's terms, in a row of length 1."""
    return HashingVectorizer(
        n_features=N_HASHES,
        binary=True,
        alternate_sign=False,
        dtype=np.float32,
        **_WAYS_TO_SPLIT[way],
    )


def term_matrix(texts: Sequence[str], splitting: Splitting) -> csr_array:
    """Give what the `vectorizer`s give side by side, but remember each text's terms."""
    by_text = [_terms(text, splitting) for text in texts]
    counts = np.array([n_by_way for _, n_by_way in by_text]).reshape(-1, len(splitting))
    terms = np.concatenate([np.empty(0, np.int32), *(terms for terms, _ in by_text)])
    values = np.repeat((counts.clip(1) ** -0.5).astype(np.float32).ravel(), counts.ravel())
    starts = np.append(0, counts.sum(axis=1).cumsum()).astype(np.int32)
    return csr_array((values, terms, starts), (len(texts), N_HASHES * len(splitting)))


@lru_cache(_TEXTS_REMEMBERED)
def _terms(text: str, splitting: Splitting) -> tuple[np.ndarray, tuple[int, ...]]:
    """Give the numbers of a text's different terms, and how many come from each way to split."""
    by_way = [
        {abs(murmurhash3_32(term)) % N_HASHES + at * N_HASHES for term in _analyzer(way)(text)}
        for at, way in enumerate(splitting)
    ]
    numbers = np.array([number for numbers in by_way for number in numbers], np.int32)
    return numbers, tuple(map(len, by_way))


@cache
def _analyzer(way: str) -> Callable[[str], list[str]]:
    return vectorizer(way).build_analyzer()
