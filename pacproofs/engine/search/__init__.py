"""Choosing the cases to evaluate, and storing those that fail."""
