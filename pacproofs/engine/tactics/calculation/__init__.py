"""Proving a comparison as one would on a blackboard: by putting bounds for its probabilities, means and sums.

Each *move* puts a bound for one quantity and leaves a simpler comparison, until bookkeeping settles what is left.
`search.py` tries the moves in order of cost. They come from `bookkeeping.py`, `termwise.py` and `ideas.py`.
"""
