"""Fast predictions from fitted stock models."""
