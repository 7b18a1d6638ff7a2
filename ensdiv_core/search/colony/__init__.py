"""Ants, pheromone and archives. The colony sees subsets and numbers, never data."""
