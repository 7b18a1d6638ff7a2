"""The tabs that every model shares: its decision, probabilities, reasons and misses."""
