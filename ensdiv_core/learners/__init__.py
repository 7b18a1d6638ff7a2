"""The registry of learners, and what trains one: preparation, folds and calibration."""
