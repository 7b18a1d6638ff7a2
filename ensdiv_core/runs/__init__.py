"""Work that outlives a page: the store and the worker process.

Slow training has a process of its own, so that the server stays free to draw pages.
"""
