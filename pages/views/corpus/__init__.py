"""The views of the corpus page."""
