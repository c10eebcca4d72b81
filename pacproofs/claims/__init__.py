"""Spec files: their schema, and the claims that they are read into."""
