"""Spec files, the claims that they are read into, and the verdict on each claim."""
