"""The Python interface: scripts' arguments in, and results that show themselves out."""
