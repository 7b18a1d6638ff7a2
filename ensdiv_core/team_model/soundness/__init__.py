"""Checks that the arrays of a model's file fit together.

The compiled code of scikit-learn and XGBoost follows their indices without any check of its own.
One wrong index can make it crash, loop for ever, or predict from whatever lies in memory.
"""
