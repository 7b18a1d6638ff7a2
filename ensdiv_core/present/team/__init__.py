"""A chosen team and its verdict."""
