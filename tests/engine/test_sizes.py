"""What a size that comes up only in a premise says of its set, with no pass on sums."""

import pytest

from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import PLAIN
from pacproofs.engine.tactics.prover import Prover
from pacproofs.models import MODELS
from pacproofs.report import Wording

GIVEN = {"n": "int", "k": "int", "A": "subsets(range(n))", "G": "subsets(subsets(range(n)))"}

# A premise, a goal that follows, and a change to the premise that makes it false.
CASES = [
    ("size({1, 2, 3}) <= k", "k >= 3", ("3}", "n}")),
    ("size(A) <= k and size({i*i for i in A}) == n", "n <= k", ("size(A) <= k", "size(A) >= k")),
    ("size(A) == 2", "any(True for i in A)", ("== 2", "<= 2")),
    ("size(A) == 0", "0 not in A", ("== 0", "<= 1")),
    ("all(size(B) >= 2 for B in G)", "all(any(True for i in B) for B in G)", (">= 2", ">= 0")),
]


def proves(premise, show):
    sequent = read_statement(Wording(given=GIVEN, assume=[premise], show=show), MODELS).sequent
    return Prover().prove(Context(sequent.premises), sequent.show, PLAIN) is not None


@pytest.mark.parametrize(("premise", "show", "change"), CASES)
def test_a_size_tells_of_the_members(premise, show, change):
    assert proves(premise, show)
    assert not proves(premise.replace(*change), show)
