"""Feature subsets in, cross-validated predictions out."""
