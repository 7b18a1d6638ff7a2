"""The search that builds a team from feature subsets, and its estimator."""
