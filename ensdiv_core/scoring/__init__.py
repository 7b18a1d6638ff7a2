"""Feature subsets in, cross-validated margins out."""
