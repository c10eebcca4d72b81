"""How hard the prover tries: a few named policies."""

from dataclasses import dataclass, replace
from enum import Enum, Flag, IntEnum, auto

QUICK, FIRM, HARD = 30_000, 100_000, 600_000  # limits on one question, in Z3's own units of work


class Facts(IntEnum):
    """Which facts about the functions of numbers Z3 is given. Each level includes those before it."""

    DIRECT = 0  # those of each function that comes up
    EQUATIONS = 1  # those that relate one power, exp or binomial to another
    LOGARITHMS = 2  # those that compare products and powers by their logarithms


class Reach(Flag):
    """Which of the ways to prove a step are tried."""

    QUICK = auto()
    USUAL = auto()
    RARE = auto()
    GLANCE = auto()  # at a lemma that the author did not cite, to see whether it would serve
    SHORT = QUICK | USUAL
    LONG = SHORT | RARE


class Stage(Enum):
    """The kinds of step that a proof may leave unsaid."""

    SUMS = auto()
    REARRANGEMENTS = auto()
    EQUALITIES = auto()
    COMPARISONS = auto()
    REINDEXINGS = auto()
    OPPOSITES = auto()


@dataclass(frozen=True)
class ProofEffort:
    facts: Facts = Facts.LOGARITHMS
    depth: int = 0  # how many binders deep to look for obvious steps
    stages: frozenset[Stage] = frozenset(Stage)
    thorough: bool = False  # whether to rewrite by the ordinary laws, and to give Z3 more work


RESPELLINGS = frozenset([Stage.SUMS, Stage.REARRANGEMENTS, Stage.EQUALITIES])

# Z3 alone, with ever more facts.
MINIMAL = ProofEffort(Facts.DIRECT)
PLAIN = ProofEffort(Facts.EQUATIONS)
BRIEF = ProofEffort(Facts.LOGARITHMS)
# Bookkeeping on sums too.
OF_SUMS = ProofEffort(depth=3, stages=frozenset([Stage.SUMS]))
# Every pass.
FULL = ProofEffort(depth=3, thorough=True)
# Every pass but those that guess how a probability compares, which a calculation does better.
AFTER_CALCULATING = replace(FULL, stages=FULL.stages - {Stage.COMPARISONS, Stage.OPPOSITES})
# Every pass but the obvious steps that do more than respell a sum or a mean.
AS_WRITTEN = replace(FULL, stages=RESPELLINGS)
