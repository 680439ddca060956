"""Metrics and misroutes."""
