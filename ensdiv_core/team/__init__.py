"""Choosing a team from out-of-fold predictions, with its verdict, decision and reasons."""
