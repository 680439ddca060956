"""Choosing what to train, and following it."""
