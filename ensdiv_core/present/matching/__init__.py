"""Matched records."""
