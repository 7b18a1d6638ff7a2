"""Classifiers that scikit-learn lacks. Saved models name them by their path, so none may move."""
