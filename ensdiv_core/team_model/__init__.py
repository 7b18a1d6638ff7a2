"""The trained team: what it predicts, its export to stock parts, and its file."""
