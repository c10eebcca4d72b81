"""How hard the prover tries."""

QUICK, FIRM, HARD = 30_000, 100_000, 600_000  # of Z3's own units of work
