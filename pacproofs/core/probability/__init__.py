"""Finite distributions, and the exact law of a sample drawn from one."""
