"""MOVING: to effort.py."""

from pacproofs.engine.search import effort

QUICK, GLIMPSE, Effort = effort.PROOF_CHECK, effort.STEP_CHECK, effort.SearchEffort
THOROUGH, PORTABLE = effort.FULL, effort.FULL_WITHOUT_HYPOTHESIS
