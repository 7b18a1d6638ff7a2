"""The classifier catalogue, folds, and out-of-fold predictions."""
