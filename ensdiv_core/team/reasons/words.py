"""Which words of a text count."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from ensdiv_core.tables.strings import words_in

N_KEY_WORDS = 3
_MAX_WORDS_TRIED = 80
_MIN_SHARE = 0.3
"""A word is named if it does at least this share of what the row's strongest word does."""
_MAX_CANDIDATES, _MIN_ROWS_WITH_A_WORD = 1000, 3


def key_words(
    predict: Callable[[pd.DataFrame], np.ndarray], X: pd.DataFrame, name: str, towards: np.ndarray
) -> list[list[str]]:
    """Give each row the words that, standing alone, speak most for its class in `towards`.

    Taking a word out instead would also break its phrases, and so credit words such as "and".
    `predict` gives probabilities of shape (rows, K).
    """
    if X.empty:
        return []
    words = [words_in(text)[:_MAX_WORDS_TRIED] for text in X[name].fillna("")]
    # Each row comes once with no text, and then once for each of its words.
    variants = [variant for own in words for variant in ("", *own)]
    counts = [1 + len(own) for own in words]
    rows = np.repeat(np.arange(len(X)), counts)
    changed = X.iloc[rows].reset_index(drop=True)
    changed[name] = pd.array(variants, X[name].dtype)
    probabilities = predict(changed)[np.arange(len(rows)), towards[rows]]
    by_row = np.split(probabilities, np.cumsum(counts)[:-1])
    return [_strongest(own, each[1:] - each[0]) for own, each in zip(words, by_row, strict=True)]


def _strongest(words: list[str], gains: np.ndarray) -> list[str]:
    named = list[str]()
    for at in np.argsort(-gains, kind="stable"):
        if len(named) == N_KEY_WORDS or gains[at] <= _MIN_SHARE * max(0, gains.max()):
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
