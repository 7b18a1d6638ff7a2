"""The strong set: a few different classifiers that fit their settings to the table."""
