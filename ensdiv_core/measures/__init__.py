"""Diversity, rates, similarities and voting: predictions in, numbers out."""
