"""One folder that holds the corpora, runs and background jobs."""
