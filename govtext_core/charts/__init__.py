"""One figure a function, for pages and reports alike."""
