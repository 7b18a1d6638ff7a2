"""Feature subsets in, cross-validated decision values out."""
