"""A search: its scores, its archives and its features."""
