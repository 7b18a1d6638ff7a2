"""MCSBFS, the search that builds a team from feature subsets."""
