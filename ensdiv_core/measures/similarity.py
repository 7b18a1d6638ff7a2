"""How alike members are in what they take in (Sd), and in what they give out."""

from collections.abc import Collection, Sequence

import numpy as np

from ensdiv_core.measures.pairwise import PAIRWISE, count_pairs
from ensdiv_core.measures.rates import confusion, distribution
from ensdiv_core.messages import Message

DISSIMILARITIES = {
    "disagreement": Message("Disagreement"),
    "q": Message("(1 − Q) / 2"),
    "df": Message("1 − double fault"),
    "sc": Message("1 − Sc"),
}


def dissimilarity(
    kind: str, truth: np.ndarray, these: np.ndarray, those: np.ndarray, n_classes: int
) -> np.ndarray:
    """Give values from 0 to 1, shape (a, b), between predictions of (a, rows) and (b, rows)."""
    if kind == "sc":
        outputs = distribution(confusion(truth, np.vstack([these, those]), n_classes))
        return 1 - output_similarity(outputs[: len(these)], outputs[len(these) :])
    values = PAIRWISE[kind].compute(count_pairs((these == truth).T, (those == truth).T))
    if kind == "q":  # Undefined where one makes no errors, and then they never fail together.
        return (1 - np.nan_to_num(values)) / 2
    return 1 - values if kind == "df" else values


def input_similarity(subsets: Sequence[Collection[int]]) -> np.ndarray:
    """Give Sd, the Tanimoto similarity of every two feature subsets."""
    sets = [set(subset) for subset in subsets]
    return np.array([[len(a & b) / len(a | b) for b in sets] for a in sets])


def output_similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Give Sc, shape (a, b), between distribution matrices of shapes (a, K, K) and (b, K, K).

    A constant matrix has no correlation: its Sc is 1 with an equal matrix, else 0.5.
    """
    a, b = _unit_cells(these), _unit_cells(those)
    # Unlike a BLAS product, einsum rounds each pair the same way whatever is beside it.
    correlation = np.einsum("ik,jk->ij", a, b)
    for i in np.flatnonzero(~a.any(axis=1)):
        correlation[i] = np.isclose(those, these[i]).all(axis=(1, 2))
    return np.clip((1 + correlation) / 2, 0, 1)


def _unit_cells(matrices: np.ndarray) -> np.ndarray:
    cells = matrices.reshape(len(matrices), -1)
    centred = cells - cells.mean(axis=1, keepdims=True)
    length = np.sqrt((centred**2).sum(axis=1, keepdims=True))
    return centred / np.where(length < 1e-12, np.inf, length)
