"""Which words of a text count."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from ensdiv_core.tables.strings import without_word, words_in

N_KEY_WORDS = 3
_MAX_WORDS_TRIED = 80
_MIN_CONTRIBUTION = 0.1
"""A word is named if it does at least this share of what the row's strongest word does."""
_MAX_CANDIDATES, _MIN_ROWS_WITH_A_WORD = 1000, 3


def key_words(
    predict: Callable[[pd.DataFrame], np.ndarray], X: pd.DataFrame, name: str, towards: np.ndarray
) -> list[list[str]]:
    """Give each row the words without which its class in `towards` would lose most.

    `predict` gives probabilities of shape (rows, K).
    """
    if X.empty:
        return []
    texts = X[name].fillna("").tolist()
    words = [words_in(text)[:_MAX_WORDS_TRIED] for text in texts]
    # Each row comes once as it is, and then once for each of its words.
    variants = [
        variant
        for text, own in zip(texts, words, strict=True)
        for variant in (text, *(without_word(text, word) for word in own))
    ]
    counts = [1 + len(own) for own in words]
    rows = np.repeat(np.arange(len(X)), counts)
    changed = X.iloc[rows].reset_index(drop=True)
    changed[name] = pd.array(variants, X[name].dtype)
    probabilities = predict(changed)[np.arange(len(rows)), towards[rows]]
    by_row = np.split(probabilities, np.cumsum(counts)[:-1])
    return [_strongest(own, each[0] - each[1:]) for own, each in zip(words, by_row, strict=True)]


def _strongest(words: list[str], losses: np.ndarray) -> list[str]:
    # Taking out a pair of characters also breaks its neighbours. The word is where all three lose.
    overlaps = [_overlap(*pair) for pair in pairwise(words)]
    of_neighbours = np.append(0, overlaps * losses[:-1]) + np.append(overlaps * losses[1:], 0)
    losses, named = losses + of_neighbours[: len(words)] / 2, list[str]()
    for at in np.argsort(-losses, kind="stable"):
        if len(named) == N_KEY_WORDS or losses[at] <= _MIN_CONTRIBUTION * max(0, losses.max()):
            break
        if not any(_overlap(words[at], word) for word in named):
            named.append(words[at])
    return named


def _overlap(first: str, second: str) -> bool:
    """Say whether they are two neighbouring pairs of characters, which would say the same."""
    return len(first) == len(second) == 2 and not first.isascii() and bool({*first} & {*second})


def telling_words(texts: pd.Series, probabilities: np.ndarray, count: int) -> list[str]:
    """Give the words that go most clearly with each class, by a model's `probabilities`."""
    by_row = [words_in(text.lower()) for text in texts.fillna("")]
    common = Counter(word for words in by_row for word in words).most_common(_MAX_CANDIDATES)
    candidates = [word for word, n_rows in common if n_rows >= _MIN_ROWS_WITH_A_WORD]
    if not candidates:
        return []
    has_word = np.array([[word in words for word in candidates] for words in map(set, by_row)])
    excess = has_word.T @ (probabilities - probabilities.mean(axis=0))
    # This is a z-score, but for a constant. A word that nearly every row has tells little.
    clarity = excess / np.sqrt(has_word.sum(axis=0))[:, None]
    classes_in_turn = np.argsort(-clarity, axis=0, kind="stable").ravel()
    chosen = list(dict.fromkeys(classes_in_turn.tolist()))[:count]
    return [candidates[at] for at in sorted(chosen, key=lambda at: clarity[at].argmax())]
