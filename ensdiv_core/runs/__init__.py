"""Work that outlives a page: the store and the worker process."""
