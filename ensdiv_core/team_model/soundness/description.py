"""Check the parts of a skops file that compiled code reads while the file is being loaded."""

import io
import json
import zipfile

import numpy as np

from ensdiv_core.team_model.library_versions import SCHEMA, Node, nodes_in
from ensdiv_core.team_model.soundness.boosters import check_booster
from ensdiv_core.team_model.soundness.lightgbm import check_lightgbm
from ensdiv_core.team_model.soundness.rules import require


def check_description(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for node in nodes_in(json.loads(archive.read(SCHEMA))):
            if node["__loader__"] == "TreeNode":
                _check_tree_arguments(node, archive)
            elif node.get("__module__") == "lightgbm.basic" and "content" in node:
                state = node["content"]["content"]
                check_lightgbm(json.loads(state["_handle"]["content"]))
            elif node.get("__class__") == "Booster" and "content" in node:
                handle = node["content"]["content"]["handle"]
                require(handle["__loader__"] == "BytearrayNode")
                check_booster(archive.read(handle["file"]))


def _check_tree_arguments(node: Node, archive: zipfile.ZipFile) -> None:
    """`Tree` copies a number for each output and, from scikit-learn 1.10, one for each feature."""

    def array(part: Node) -> np.ndarray:
        return np.load(io.BytesIO(archive.read(part["file"])), allow_pickle=False)

    n_features, n_classes, n_outputs, *n_categories = node["__reduce__"]["args"]["content"]
    require(
        json.loads(n_outputs["content"]) == 1,
        array(n_classes).shape == (1,),
        all(array(part).shape == (json.loads(n_features["content"]),) for part in n_categories),
    )
