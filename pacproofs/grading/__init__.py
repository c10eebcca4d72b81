"""The autograder. It decides nothing itself: every mark comes from the claims and the checks."""
