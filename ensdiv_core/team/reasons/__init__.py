"""What a model relies on, why it decides a row as it does, and where it fails."""
