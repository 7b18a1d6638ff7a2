"""Check a LightGBM booster in its saved form, which is lines of `name=value`."""

import numpy as np

from ensdiv_core.team_model.soundness.rules import UnsoundError, are_indices, require


def check_lightgbm(text: str) -> None:
    model, _, _ = text.partition("\nend of trees")  # untranslated
    head, *trees = map(_fields, model.split("\nTree="))
    try:
        n_outputs, n_features = int(head["num_class"]), int(head["max_feature_idx"]) + 1
        require(int(head["num_tree_per_iteration"]) == n_outputs > 0, not len(trees) % n_outputs)
        for tree in trees:
            _check_tree(tree, n_features)
    except (KeyError, ValueError, IndexError, OverflowError) as error:
        raise UnsoundError from error


def _fields(part: str) -> dict[str, str]:
    return dict(line.split("=", 1) for line in part.split("\n") if "=" in line)


def _check_tree(tree: dict[str, str], n_features: int) -> None:
    """A child is a later split's position or, if it is negative, the complement of a leaf's."""

    def array(name: str, kind: type = int) -> np.ndarray:
        return np.array(tree.get(name, "").split(), kind)

    n_leaves = int(tree["num_leaves"])
    require(tree["is_linear"] == "0", len(array("leaf_value", float)) == n_leaves > 0)
    if n_leaves == 1:
        return
    splits, children = (
        np.arange(n_leaves - 1),
        np.stack([array("left_child"), array("right_child")]),
    )
    is_on_a_category = array("decision_type") % 2 == 1
    starts = array("cat_boundaries")
    require(
        ((children < 0) | (children > splits)).all(),
        are_indices(children + n_leaves, 2 * n_leaves - 1),
        are_indices(array("split_feature"), n_features),
        are_indices(array("threshold", float)[is_on_a_category].astype(int), int(tree["num_cat"])),
        are_indices(starts, len(array("cat_threshold")) + 1),
        (np.diff(starts) >= 0).all(),
    )
