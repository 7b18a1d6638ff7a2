"""Predicted classes that are not worked out twice. Ants that have converged repeat themselves."""

import numpy as np

from ensdiv_core.search.scoring.scorers import Scorer

_BYTES_PER_ENTRY = 130


class PredictionCache:
    """Holds about `capacity` bytes, and starts afresh when it is full. For one thread only."""

    def __init__(self, scorer: Scorer, capacity: int) -> None:
        self._scorer, self._capacity = scorer, capacity
        self._known: dict[bytes, bytes] = {}
        self._n_rows, self._is_packed = 0, False

    def predict(self, subsets: np.ndarray) -> np.ndarray:
        """Give classes of shape (n, scored rows), for subsets of shape (n, size)."""
        stored = np.frombuffer(b"".join(self.as_bytes(subsets)), np.uint8).reshape(len(subsets), -1)
        if self._is_packed:
            return np.unpackbits(stored, axis=1, count=self._n_rows).astype(np.int16)
        return stored.view(np.int16)

    def as_bytes(self, subsets: np.ndarray) -> list[bytes]:
        """Give each subset's classes as they are stored. Of two classes, a row takes one bit."""
        keys = _rows_as_bytes(subsets.astype(np.int32))
        new = {key: position for position, key in enumerate(keys) if key not in self._known}
        if new:
            classes = self._stored(self._scorer(subsets.take(list(new.values()), axis=0)))
            self._known.update(zip(new, _rows_as_bytes(classes), strict=True))
        found = [self._known[key] for key in keys]
        if len(self._known) * (len(keys[0]) + len(found[0]) + _BYTES_PER_ENTRY) > self._capacity:
            self._known.clear()
        return found

    def _stored(self, values: np.ndarray) -> np.ndarray:
        self._n_rows, self._is_packed = values.shape[1], values.shape[2] == 2
        if self._is_packed:
            return np.packbits(values[..., 1] > values[..., 0], axis=1)
        return values.argmax(axis=2).astype(np.int16)


def _rows_as_bytes(array: np.ndarray) -> list[bytes]:
    return np.frombuffer(array.tobytes(), (np.void, array.nbytes // len(array))).tolist()
