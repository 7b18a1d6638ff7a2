import numpy as np
import pandas as pd

from ensdiv_core.records.assumed import may_be_matches


def test_unlisted_matches_are_marked_and_most_non_matches_stay():
    kinds = np.repeat(["listed", "unlisted", "different"], [100, 100, 800])
    noise = np.random.default_rng(0).normal(0, 0.05, (len(kinds), 3))
    similarities = noise + np.where(kinds == "different", 0.2, 0.8)[:, None]
    features = pd.DataFrame(similarities, columns=["name", "street", "city"])
    is_marked = may_be_matches(features, kinds == "listed", kinds != "listed")
    assert is_marked[kinds == "unlisted"].all()
    assert not is_marked[kinds == "listed"].any()
    assert is_marked[kinds == "different"].mean() < 0.15
