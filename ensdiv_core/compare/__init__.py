"""MCSBFS against the published study's baselines, on the same folds."""
