"""All that differs between the versions of scikit-learn that save and load our models.

A skops file is a zip of NumPy arrays and `schema.json`, which describes each object. Here that
description is changed to what the installed scikit-learn would have written. No object of the
file is made, and skops checks the result as it checks any file.

To support a new version, save the test models under it (see `tests/team_model/saved_models.py`),
and run the tests under each version. What fails belongs here.
"""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import sklearn
from sklearn._loss._loss import CyHalfBinomialLoss
from sklearn.tree._tree import NODE_DTYPE

Node: TypeAlias = dict[str, Any]
"""One object's description in the schema."""

SCHEMA = "schema.json"
# From 1.10, trees can split on categories. Ours never do, since categories are one-hot encoded.
_TREES_KNOW_CATEGORIES = "split_kind" in NODE_DTYPE.names
_MODULES_OF_LOSSES = ("_loss", "sklearn._loss._loss")  # Up to 1.8, and from 1.9.
_NOT_A_CATEGORY, _LEAF, _NUMERIC_SPLIT = -1, -1, 0
_NO_CATEGORIES = dict.fromkeys(
    (
        "categorical_features",
        "is_categorical_",
        "_categorical_counts",
        "_categorical_encoder",
        "_preprocessor",
    )
)
# Attributes that only some versions save, with the value that every model of ours has in them.
_ATTRIBUTES: dict[str, dict[str, object]] = {
    "ColumnTransformer": {"force_int_remainder_cols": "deprecated"},  # Up to 1.8.
    "SVC": {"_effective_probability": False},  # From 1.9.
    # The first two up to 1.9, and the third from 1.10. Only fitting reads them.
    "LogisticRegression": {"penalty": "deprecated", "n_jobs": None, "alpha": 1.0},
    "DecisionTreeClassifier": _NO_CATEGORIES,
    "DecisionTreeRegressor": _NO_CATEGORIES,
    "ExtraTreeClassifier": _NO_CATEGORIES,
    "RandomForestClassifier": _NO_CATEGORIES,
    "ExtraTreesClassifier": _NO_CATEGORIES,
}


def for_installed_version(data: bytes) -> bytes:
    """A skops file of any supported scikit-learn, as the installed one can load it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    schema = json.loads(files[SCHEMA])
    for node in list(nodes_in(schema)):
        if node["__loader__"] == "TreeNode":
            _adapt_tree(node, files)
        elif node["__module__"] in _MODULES_OF_LOSSES:
            node["__module__"] = CyHalfBinomialLoss.__module__
        elif node["__loader__"] == "ObjectNode" and node["__module__"].startswith("sklearn."):
            _adapt_estimator(node)
    files[SCHEMA] = json.dumps(schema).encode()
    adapted = io.BytesIO()
    with zipfile.ZipFile(adapted, "w") as archive:
        for name in list(files):
            archive.writestr(name, files.pop(name))
    return adapted.getvalue()


def nodes_in(part: object) -> Iterator[Node]:
    """Yield the description of every object in this part of a schema."""
    waiting = [part]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            if "__loader__" in part:
                yield part
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part


def _adapt_estimator(node: Node) -> None:
    state = node.get("content", {})
    attributes = state.get("content", {})
    if "_sklearn_version" not in attributes:
        return
    # scikit-learn would warn of another version once for each part of the model.
    attributes["_sklearn_version"] = _plain_node(sklearn.__version__)
    key_types = state["key_types"]["content"]
    for name, value in _ATTRIBUTES.get(node["__class__"], {}).items():
        if name not in attributes:
            attributes[name] = _plain_node(value)
            key_types.append(key_types[0])


def _adapt_tree(node: Node, files: dict[str, bytes]) -> None:
    """From 1.10, `Tree` takes each feature's number of categories, and nodes have more fields."""
    arguments, attributes = node["__reduce__"]["args"]["content"], node["content"]["content"]
    knows_categories = len(arguments) > 3
    if knows_categories == _TREES_KNOW_CATEGORIES:
        return
    saved = np.load(io.BytesIO(files[attributes["nodes"]["file"]]), allow_pickle=False)
    nodes = np.zeros(len(saved), NODE_DTYPE)
    for field in set(saved.dtype.names) & set(NODE_DTYPE.names):
        nodes[field] = saved[field]
    del arguments[3:]
    if _TREES_KNOW_CATEGORIES:
        nodes["split_kind"] = np.where(nodes["left_child"] == _LEAF, _LEAF, _NUMERIC_SPLIT)
        n_features = json.loads(arguments[0]["content"])
        n_categories = np.full(n_features, _NOT_A_CATEGORY, np.intp)
        arguments.append(_array_node(n_categories, f"no categories {n_features}.npy", files))
    attributes["nodes"] = _array_node(nodes, attributes["nodes"]["file"], files)


def _plain_node(value: object) -> Node:
    kind = {"__class__": "str", "__module__": "builtins", "__loader__": "JsonNode"}
    return kind | {"content": json.dumps(value), "is_json": True}


def _array_node(array: np.ndarray, name: str, files: dict[str, bytes]) -> Node:
    """Stores the array among `files`, and describes it."""
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    files[name] = file.getvalue()
    kind = {"__class__": "ndarray", "__module__": "numpy", "__loader__": "NdArrayNode"}
    return kind | {"type": "numpy", "file": name}
