"""The classifiers' predictions, and how their mistakes differ."""
