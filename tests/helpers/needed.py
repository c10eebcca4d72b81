"""A lemma that the prover does not find for itself, so that a step which cites it really rests on it."""

SUMS = {
    "given": {"n": "int", "a": "maps(range(n))", "b": "maps(range(n))"},
    "show": "sum(a(i)*b(i) for i in range(n))**2 <= sum(a(i)**2 for i in range(n)) * sum(b(i)**2 for i in range(n))",
}
NEEDED = {"id": "lemma", **SUMS, "proof": f"By [cauchy-schwarz], $${SUMS['show']}$$"}
ASSUMED = {"id": "lemma", **SUMS, "assumed": "A book."}
FALSE = {"id": "lemma", **SUMS, "show": f"{SUMS['show']} and n < 2"}
BY_THE_LEMMA = {"id": "a", "cite": "lemma", "show": SUMS["show"]}
