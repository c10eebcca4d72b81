"""Resolved formulas: their sorts, their terms and their operators."""
