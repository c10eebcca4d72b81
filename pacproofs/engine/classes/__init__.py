"""Concept classes that are given by formulas."""
