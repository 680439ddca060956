"""The parts of the page that loads messages."""
