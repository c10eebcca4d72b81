"""Choosing the instances of lemmas that bear on a goal. A bad choice only loses a proof.

The terms of the goal are put in a pool. Each lemma is cut into clauses, each clause is matched with the pool, and an
instance is rated by how much of it the pool already speaks of, as in Meng and Paulson's relevance filter. The best are
taken, and their terms join the pool with less weight. So in the next round one definition unfolds what another brought
up. Where a quantifier says that some member exists, that member gets a name and joins the pool too.
"""
