"""What a model relies on, and why it decides a row as it does."""
