"""From probabilities and what the user wants to a decision, and how it does on held-out rows."""
