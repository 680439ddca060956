"""Models that read with a transformer encoder."""
