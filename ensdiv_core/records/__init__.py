"""Which records describe the same thing: candidate pairs, their features, and the matches."""
