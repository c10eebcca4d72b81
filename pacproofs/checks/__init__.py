"""Evaluating statements on cases, finding the cases, and combining the verdicts."""
