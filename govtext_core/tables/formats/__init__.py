"""One reader for each kind of file. Each turns a file into grids of cells and knows nothing of messages."""
