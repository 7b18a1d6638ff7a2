"""Predicted classes that are not worked out twice. Ants that have converged repeat themselves."""

import numpy as np

from ensdiv_core.search.scoring.scorers import Scorer

_BYTES_PER_ENTRY = 200


class PredictionCache:
    """Holds about `capacity` bytes, and starts afresh when it is full. For one thread only."""

    def __init__(self, scorer: Scorer, capacity: int) -> None:
        self._scorer, self._capacity = scorer, capacity
        self._known: dict[bytes, bytes] = {}

    def predict(self, subsets: np.ndarray) -> np.ndarray:
        """Give classes of shape (n, scored rows), for subsets of shape (n, size)."""
        keys = [subset.tobytes() for subset in subsets]
        new = {key: position for position, key in enumerate(keys) if key not in self._known}
        if new:
            classes = self._scorer(subsets[list(new.values())]).argmax(axis=2).astype(np.int16)
            self._known.update(zip(new, (row.tobytes() for row in classes), strict=True))
        joined = b"".join([self._known[key] for key in keys])
        if len(self._known) * (len(joined) // len(keys) + _BYTES_PER_ENTRY) > self._capacity:
            self._known.clear()
        return np.frombuffer(joined, dtype=np.int16).reshape(len(keys), -1)
