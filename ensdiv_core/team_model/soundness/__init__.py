"""Checks that the arrays of a model's file fit together.

The compiled code of scikit-learn, XGBoost and LightGBM follows their indices without any check.
One wrong index can make it crash, loop for ever, or predict from whatever lies in memory.
CatBoost keeps its trees in a binary form of its own, which only CatBoost checks.
"""
