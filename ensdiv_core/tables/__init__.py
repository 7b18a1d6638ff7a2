"""Reading files, the kinds of their columns, and the choice of a label."""
