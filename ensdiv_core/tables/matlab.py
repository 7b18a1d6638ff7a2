"""A MATLAB file with a matrix of features, and perhaps a vector of classes."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import listed
from ensdiv_core.tables.contents import Contents, with_whole_numbers
from ensdiv_core.tables.limits import check_bytes, check_shape
from ensdiv_core.tables.packing import Packing

MARK = b"MATLAB 5.0 MAT-file"
_FEATURES = ("x", "fea", "data", "features")
_CLASSES = ("y", "gnd", "labels", "label", "class", "classes", "target")
_NO_NUMBERS = ("cell", "struct", "object", "char", "function", "opaque", "unknown")
_CELL_SIZE = 8

_Shape = tuple[int, ...]


def read(data: bytes, transpose: bool) -> Contents:
    """Give the features as f1, f2 and so on, and then the classes under their variable's name."""
    from scipy.io import loadmat, whosmat  # Slow to import, and seldom needed.

    with _explained():
        variables = whosmat(io.BytesIO(data))
    shapes = {name: shape for name, shape, _ in variables}
    matrices = [n for n, shape, kind in variables if len(shape) == 2 and kind not in _NO_NUMBERS]
    x, y = _first_of(_FEATURES, matrices), _first_of(_CLASSES, list(shapes))
    if x is None:
        raise InputError(
            "The MATLAB file has no matrix of numbers named X, fea or data. Its variables are: "
            "{names}. Save the features as X and the classes as Y, with "
            "save('table.mat', 'X', 'Y').",
            names=listed(list(shapes), 10),
        )
    is_turned = _is_turned(shapes[x], shapes[y], transpose) if y else transpose
    n_rows, n_features = shapes[x][::-1] if is_turned else shapes[x]
    check_shape(n_rows, n_features + bool(y))
    names = [x, y] if y else [x]
    check_bytes(_CELL_SIZE * sum(math.prod(shapes[name]) for name in names), "expanded_file")
    with _explained():
        loaded = loadmat(io.BytesIO(data), variable_names=names, spmatrix=False)
        X, Y = _dense(loaded[x]), _dense(loaded[y]) if y else None
    if X.dtype.kind == "c":
        raise InputError("“{name}” holds complex numbers. Save real ones.", name=x)
    frame = pd.DataFrame(with_whole_numbers((X.T if is_turned else X).astype(float)))
    frame.columns = [f"f{number}" for number in range(1, n_features + 1)]
    if y and Y is not None:
        frame[y] = _classes(Y, y, n_rows)
    return Contents("MATLAB", frame, packing=Packing(variant="T" * is_turned, keys=(x,)))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # SciPy has no one class for the faults of a file.
        raise InputError(
            "The MATLAB file cannot be read: {reason}. It may be damaged or cut short. Save X "
            "and Y again, as plain matrices.",
            reason=first_line(error).rstrip("."),
        ) from error


def _first_of(usual: tuple[str, ...], names: list[str]) -> str | None:
    return next((name for wanted in usual for name in names if name.lower() == wanted), None)


def _is_turned(features: _Shape, classes: _Shape, transpose: bool) -> bool:
    """Say whether the samples are in columns. `transpose` decides if the classes fit both ways."""
    n_labels = max(classes, default=1)
    if n_labels not in features:
        raise InputError(
            "The MATLAB file has {n_labels:# label|# labels}, but its matrix of features is "
            "{n_rows:,} by {n_columns:,}. Save one label for each sample.",
            n_labels=n_labels,
            n_rows=features[0],
            n_columns=features[1],
        )
    return transpose if features[0] == features[1] else n_labels == features[1]


def _dense(matrix: np.ndarray) -> np.ndarray:
    from scipy import sparse

    if not sparse.issparse(matrix):
        return matrix
    compressed = sparse.csc_array(matrix)
    compressed.check_format()  # A damaged index would otherwise crash Python.
    return compressed.toarray()


def _classes(Y: np.ndarray, name: str, n_rows: int) -> np.ndarray | list[str]:
    """Give each row's class, from numbers, text, cells of either, or a column for each class."""
    if Y.size == n_rows and Y.dtype.kind in "biuf":
        return with_whole_numbers(Y.ravel().astype(float))
    if Y.size == n_rows and Y.dtype.kind in "UO":
        return ["".join(map(str, np.ravel(cell))).strip() for cell in Y.ravel()]
    if Y.ndim == 2 and Y.dtype.kind in "biuf":
        is_of_class = (Y if len(Y) == n_rows else Y.T) > 0
        if (is_of_class.sum(axis=1) == 1).all():
            return is_of_class.argmax(axis=1) + 1
    raise InputError(
        "“{name}” does not give one class for each sample. Save it as a vector of numbers, or as "
        "a cell array of text.",
        name=name,
    )
