"""Results in words. The modules that compute them make no sentences."""
