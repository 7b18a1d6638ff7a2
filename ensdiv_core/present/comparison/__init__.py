"""A comparison of methods."""
