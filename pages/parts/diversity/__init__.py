"""The Diversity page, whose candidates Team also uses."""
