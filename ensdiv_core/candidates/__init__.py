"""Whatever can be a member of a team, and its out-of-fold predictions."""
