"""Formulas as they are written: parsing, resolving and printing them."""
