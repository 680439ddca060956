"""The parts of the Routing policy page."""
