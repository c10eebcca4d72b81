"""Rationals and enclosures. No float decides anything here."""
