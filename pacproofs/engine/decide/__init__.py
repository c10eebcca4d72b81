"""Deciding one statement. `verify`, the grader, the exercises and the calculator all come here.

These are trusted, and import neither the tactics nor the search:

- `decision.py` has `decide`, and gives the verdict.
- `ledger.py` says how strong a theorem is, from what it rests on.
- `certificate.py` replays a stored proof or witness.
- `argument.py` has all that is offered for a statement, and `policy.py` what the caller asks for.

The rest is loaded only when there is something to look for:

- `order.py` says when each attempt at a proof is made, and how hard to look for a counterexample.
- `derivation.py` asks the prover for one theorem, and `gaps.py` says what was missing if there is none.
- `certifying.py` turns what was found into a certificate.
"""
