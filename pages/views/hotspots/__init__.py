"""The parts of the Hot spots page."""
