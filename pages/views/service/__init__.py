"""The parts of the page on the model in service."""
