"""Reading, column roles, cleaning, near-duplicates, splitting and writing."""
