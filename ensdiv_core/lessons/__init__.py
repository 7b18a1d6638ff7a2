"""Small experiments for the Learn page, worked out by the same code as everything else."""
