"""The path from a corpus and a plan to a tested router."""
