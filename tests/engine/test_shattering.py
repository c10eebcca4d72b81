"""What follows from the very definitions of shattering needs no reason, and its false neighbours do not follow."""

import pytest
from proving import last_step

KEYS = {"given": {"A": "subsets(X)", "d": "int"}}
# The premises, what follows, and a neighbour that does not.
LAWS = [
    (["shatters(A)"], "size(cuts(H, A)) == 2**size(A)", "size(cuts(H, A)) < 2**size(A)"),
    ([], "size(cuts(H, A)) <= 2**size(A)", "size(cuts(H, A)) == 2**size(A)"),
    ([], "size(cuts(H, A)) <= size(H)", "size(cuts(H, A)) >= size(H)"),
    (["shatters(A)", "vc(H) <= d"], "size(A) <= d", "size(A) < d"),
]


def follows(premises, show):
    return last_step("finite", show, assume=["finite(A)", *premises], **KEYS).theorem is not None


@pytest.mark.parametrize(("premises", "true", "false"), LAWS)
def test_a_law_follows_and_its_neighbour_does_not(premises, true, false):
    assert (follows(premises, true), follows(premises, false)) == (True, False)
