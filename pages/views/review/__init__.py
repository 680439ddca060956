"""The parts of the Misroutes page."""
