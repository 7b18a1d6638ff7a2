"""The formats in which results are taken away."""
