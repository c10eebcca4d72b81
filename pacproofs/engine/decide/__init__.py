"""Deciding one statement. `verify`, the grader, the exercises and the calculator all come here.

- `decision.py` has `decide`, and gives the verdict. It is trusted.
- `ledger.py` says how strong a theorem is, from what it rests on. It is trusted too.
- `argument.py` describes the ways in which a statement might be proved, and `order.py` says when each is tried.
- `derivation.py` asks the prover for one theorem, and `gaps.py` says what was missing if there is none.
- `policy.py` says how hard each caller looks for a counterexample.
"""
