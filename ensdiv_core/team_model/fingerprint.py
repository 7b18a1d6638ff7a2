"""Recognise the training rows of a model, without keeping their values."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binom

from ensdiv_core.tables.copies import find_copies, without_copies
from ensdiv_core.tables.features import kind_of

_BYTES_PER_ROW, _MIN_BYTES, _MAX_BYTES = 3, 256, 2**20
_MAX_BITS_SET_BY_A_ROW = 12
_MAX_COLUMNS = 300
_FALSE_ALARM = 0.001


@dataclass(frozen=True)
class Fingerprint:
    """A Bloom filter: each row sets a few bits, at places that a hash of its features gives.

    No value and no label can be read from it, but whoever guesses all of a row's features can test
    whether that row was there. A row with one changed feature is not recognised.
    """

    bits: str
    """In Base64."""
    n_set_by_a_row: int
    chance: float
    """The share of new rows that pass for training rows, as where features take few values."""

    @classmethod
    def of(cls, X: pd.DataFrame, y: np.ndarray) -> "Fingerprint":
        hashes = _row_hashes(X)
        n_bits = 8 * int(np.clip(_BYTES_PER_ROW * len(X), _MIN_BYTES, _MAX_BYTES))
        n_set = int(np.clip(np.log(2) * n_bits / len(X), 1, _MAX_BITS_SET_BY_A_ROW))
        bits = np.zeros(n_bits, bool)
        for places in _places(_with_whole_table(hashes), n_set, n_bits):
            bits[places] = True
        # A new row has a twin in the table about as often as the table's own rows have.
        twins = pd.Series(hashes[without_copies(find_copies(X, y))]).duplicated(keep=False).mean()
        chance = 1 - (1 - twins) * (1 - bits.mean() ** n_set)
        return cls(base64.b64encode(np.packbits(bits).tobytes()).decode(), n_set, float(chance))

    def recognise(self, X: pd.DataFrame) -> np.ndarray:
        """Mark the training rows. If no more rows match than would by chance, mark none."""
        bits = np.unpackbits(np.frombuffer(base64.b64decode(self.bits), np.uint8)).astype(bool)
        n_set = min(self.n_set_by_a_row, _MAX_BITS_SET_BY_A_ROW)
        places = _places(_with_whole_table(_row_hashes(X)), n_set, len(bits))
        found = np.all([bits[at] for at in places], axis=0)
        matches, is_whole_table = found[:-1], found[-1] and len(X) > 1
        # The chance is itself an estimate, from the training rows.
        doubt = 3 * np.sqrt(self.chance * (1 - self.chance) * _BYTES_PER_ROW / (len(bits) / 8))
        by_chance = binom.isf(_FALSE_ALARM, len(X), min(1, self.chance + doubt))
        return matches & bool(matches.sum() > by_chance or (is_whole_table and matches.all()))


def _row_hashes(X: pd.DataFrame) -> np.ndarray:
    """Hash each row's values, in a form that does not depend on the file that held them."""

    def plain(cells: pd.Series) -> pd.Series:
        if kind_of(cells.dtype) == "number":  # Adding 0 turns −0 into 0.
            return (cells.astype(np.float32) + 0).fillna(np.inf)
        if kind_of(cells.dtype) == "date":
            return cells.dt.as_unit("s")
        return cells.astype("str").fillna("").astype(object)

    columns = {name: plain(X[name]) for name in sorted(X.columns)[:_MAX_COLUMNS]}
    return pd.util.hash_pandas_object(pd.DataFrame(columns), index=False).to_numpy()


def _with_whole_table(hashes: np.ndarray) -> np.ndarray:
    """Add a hash of all rows, which knows the table even if any one row could match by chance."""
    return np.append(hashes, hashes.sum(keepdims=True))


def _places(hashes: np.ndarray, count: int, n_bits: int) -> Iterator[np.ndarray]:
    for _ in range(count):
        hashes = pd.util.hash_array(hashes)
        yield hashes % np.uint64(n_bits)
