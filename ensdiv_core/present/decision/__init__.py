"""A goal, the decision that meets it, and how true the probabilities are."""
