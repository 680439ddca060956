"""The blend of several models."""
