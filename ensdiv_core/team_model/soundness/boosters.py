"""Check an XGBoost booster in its saved form, since XGBoost follows indices even as it loads."""

import struct
from typing import Any

import numpy as np

from ensdiv_core.team_model.soundness import ubjson
from ensdiv_core.team_model.soundness.rules import (
    LEAF,
    UnsoundError,
    are_indices,
    check_branches,
    require,
)

_FOR_EACH_NODE = (
    "left_children",
    "right_children",
    "parents",
    "split_indices",
    "split_conditions",
    "split_type",
    "default_left",
    "base_weights",
    "loss_changes",
    "sum_hessian",
)
# XGBoost keeps a category's code in a 32-bit float, which is exact only below this.
_MAX_CATEGORIES = 2**24
# XGBoost writes the root's parent with or without the highest bit.
_NO_PARENT = (-1, 2**31 - 1)


def check_booster(data: bytes) -> None:
    try:
        saved = ubjson.loads(data)
    except (ValueError, KeyError, OverflowError, struct.error) as error:
        raise UnsoundError from error
    learner, config = saved["Model"]["learner"], saved["Config"]["learner"]
    sizes, model = learner["learner_model_param"], learner["gradient_booster"]["model"]
    require(
        learner["gradient_booster"]["name"] == config["learner_train_param"]["booster"] == "gbtree",
        learner["objective"] == config["objective"],
        # Our categories are numbers before XGBoost sees them, so it has no encoder of its own.
        not any(map(len, model.get("cats", {}).values())),
    )
    _check_outputs(learner, model)
    _check_rounds(learner, model)
    for position, tree in enumerate(model["trees"]):
        require(tree["id"] == position)
        _check_tree(tree, int(sizes["num_feature"]))
        _check_categories(tree)


def _check_outputs(learner: dict[str, Any], model: dict[str, Any]) -> None:
    """Each tree adds to one output: that of its class, or the only one for two classes."""
    sizes, outputs = learner["learner_model_param"], np.array(model["tree_info"], int)
    n_outputs = max(1, int(sizes["num_class"]))
    softmax = learner["objective"].get("softmax_multiclass_param", {"num_class": 1})
    require(
        int(sizes["num_target"]) == 1,
        int(softmax["num_class"]) == n_outputs,
        len(sizes["base_score"].split(",")) in (1, n_outputs),
        len(outputs) == len(model["trees"]) == int(model["gbtree_model_param"]["num_trees"]),
        are_indices(outputs, n_outputs),
        len(set(outputs)) == n_outputs,
    )


def _check_rounds(learner: dict[str, Any], model: dict[str, Any]) -> None:
    """`iteration_indptr` gives the first tree of each round, and then the number of trees."""
    starts = np.array(model["iteration_indptr"], int)
    require(
        starts[0] == 0,
        starts[-1] == len(model["trees"]),
        (np.diff(starts) >= 0).all(),
        0 <= int(learner["attributes"].get("best_iteration", 0)) < len(starts) - 1,
    )


def _check_tree(tree: dict[str, Any], n_features: int) -> None:
    sizes = {name: int(value) for name, value in tree["tree_param"].items()}
    require(
        sizes["num_deleted"] == 0,
        sizes["size_leaf_vector"] == 1,
        all(len(tree[name]) == sizes["num_nodes"] for name in _FOR_EACH_NODE),
    )
    left, right, parents = tree["left_children"], tree["right_children"], tree["parents"]
    check_branches(left, right, tree["split_indices"], n_features)
    splits = np.flatnonzero(left != LEAF)
    require(
        # XGBoost finds the right child by adding one to the left.
        (right[splits] == left[splits] + 1).all(),
        parents[0] in _NO_PARENT,
        (parents[left[splits]] == splits).all(),
        (parents[right[splits]] == splits).all(),
    )


def _check_categories(tree: dict[str, Any]) -> None:
    """Each split on a category has its own stretch of `categories`, one after another."""
    nodes, sizes = tree["categories_nodes"], tree["categories_sizes"]
    categories = tree["categories"]
    require(
        are_indices(tree["split_type"], 2),
        np.array_equal(nodes, np.flatnonzero(tree["split_type"])),
        len(sizes) == len(nodes),
        are_indices(sizes - 1, len(categories)),
        sizes.sum() == len(categories),
        np.array_equal(tree["categories_segments"], sizes.cumsum() - sizes),
        are_indices(categories, _MAX_CATEGORIES),
    )
