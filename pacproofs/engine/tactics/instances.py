"""Choosing the instances of the facts that a goal is likely to need. A bad choice only loses a proof."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import combinations

from pacproofs.core.kernel.translate import is_product
from pacproofs.core.logic.numbers import (
    ADD,
    BINOMIAL,
    DIVIDE,
    EXP,
    FACTORIAL,
    INEQUALITIES,
    LN,
    MULTIPLY,
    NUMBERS,
    POWER,
    SUBTRACT,
)
from pacproofs.core.logic.operators import EQUAL, MEAN, TWO, ZERO, call
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Call, Num, Term, walk
from pacproofs.engine.tactics.normal import ground_terms, normal

Instance = tuple[str, tuple[Term, ...]]
Pair = tuple[Term, ...]

ENCLOSE = "enclosures of constants"
FEW = 6
MOST_LOGARITHMS = 40
MOST_PAIRS = 200
MOST_EXPONENTS = 6
SMALL_PRIMES = (2, 3, 5, 7)
# The facts of these operators are chosen with care below. Any other's are stated for each use of it.
CHOSEN = (POWER, EXP, LN)
LAWS = ("n! = n (n - 1)!", "Pascal's rule", "binomials by factorials")


class Reach(IntEnum):
    FACTS = 0  # those of each function that comes up
    LAWS = 1
    LOGARITHMS = 2


def tiers(formulas: Iterable[Term], reach: Reach) -> Iterator[list[Instance]]:
    """Ever larger sets of instances. Z3 does best with few."""
    terms = list(dict.fromkeys(term for formula in formulas for term in ground_terms(normal(formula))))
    found = _direct(terms)
    yield from ([], found) if len(found) > FEW else (found,)
    if reach >= Reach.LAWS and (more := _laws(terms)):
        yield found + more
    if reach < Reach.LOGARITHMS:
        return
    algebra = _Logarithms(terms)
    found = found + algebra.taken_apart()
    if not algebra.logged:
        return
    yield found
    found = found + algebra.linked()
    yield found + _increasing(algebra.near())
    tangents: list[Instance] = [("1 + x <= exp(x)", term.parts) for term in terms if term.op is EXP]
    found = found + tangents + _increasing(combinations(dict.fromkeys([*algebra.leaves(), *algebra.written]), 2))
    yield found
    tangents = [(fact, (term,)) for term in algebra.logged for fact in ("ln(x) >= 1 - 1/x", "ln(x) <= x - 1")]
    yield found + tangents + _increasing(algebra.near())


def _direct(terms: list[Term]) -> list[Instance]:
    found: list[Instance] = [
        (name, term.args)
        for term in terms
        if isinstance(term, Call) and term.op not in CHOSEN
        for name in term.op.facts
        if name not in LAWS
    ]
    found += _recurrences(terms)
    powers = [term.parts for term in terms if term.op is POWER and not is_product(term)]
    found += [("powers grow with the base", (a, b, p)) for a, p in powers for b, q in powers if p == q][:MOST_PAIRS]
    found += [("powers are positive", pair) for pair in powers if pair[1].sort != INT]
    found += [("powers of 0, and to 0 and 1", pair) for pair in powers if pair[1] == ZERO]
    irrational = (*CHOSEN, NUMBERS["sqrt"])
    constants = (part for term in terms for part in walk(term) if part.op in irrational and not part.free | part.loose)
    return found + [(ENCLOSE, (term,)) for term in dict.fromkeys(constants)]


def _recurrences(terms: list[Term]) -> list[Instance]:
    """Where two powers of one base come up, or two factorials or binomials, one may follow from the other."""
    powers = [term.parts for term in terms if term.op is POWER]
    related = [(a, p) for a, p in powers if any(a == b and p != q for b, q in powers) and p.free]
    found: list[Instance] = [
        (name, pair) for pair in related for name in ("one more factor", "powers of 0, and to 0 and 1")
    ]
    for op, name in ((FACTORIAL, LAWS[0]), (BINOMIAL, LAWS[1])):
        uses = [term.parts for term in terms if term.op is op]
        found += [(name, args) for args in uses if len(uses) > 1]
    return found


def _laws(terms: list[Term]) -> list[Instance]:
    """The laws of exponents and binomials that are equations."""
    exponents = [term.parts[0] for term in terms if term.op is EXP]
    found: list[Instance] = [("exp is positive and undoes ln", (a,)) for a in exponents if len(exponents) > 1]
    if 2 < len(exponents) <= MOST_EXPONENTS:
        found += [("exp of a sum", pair) for pair in combinations(exponents, 2)]
    powers = [term.parts for term in terms if term.op is POWER and term.parts[1].sort == INT and term.parts[1].free]
    if 2 < len(powers) <= MOST_EXPONENTS:
        found += [("powers of a product", (a, b, p)) for (a, p), (b, q) in combinations(powers, 2) if p == q]
    if any(term.op is FACTORIAL for term in terms):
        found += [(LAWS[2], term.parts) for term in terms if term.op is BINOMIAL]
    return found + [("powers of 0, and to 0 and 1", pair) for pair in powers]


def written_out(goal: Term) -> list[Instance]:
    """What turns a few binomials into factorials, and relates those. Any other fact would only distract Z3."""
    pairs = dict.fromkeys(term.parts for term in ground_terms(normal(goal)) if term.op is BINOMIAL)
    if not 2 <= len(pairs) <= 3:
        return []
    counts = dict.fromkeys(count for a, b in pairs for count in (a, b, call(SUBTRACT, a, b)))
    found: list[Instance] = [(name, (count,)) for count in counts for name in (LAWS[0], "factorials are positive")]
    return found + [(LAWS[2], pair) for pair in pairs]


def _increasing(pairs: Iterable[Pair]) -> list[Instance]:
    return [("ln is increasing", pair) for pair, _ in zip(pairs, range(MOST_PAIRS), strict=False)]


def _grows(term: Term) -> bool:
    """Whether it is a product with an exponential factor, which is best compared by its logarithm."""
    if term.op in (MULTIPLY, DIVIDE):
        return any(map(_grows, term.parts))
    return term.op in (EXP, POWER, FACTORIAL) and not is_product(term)


def _is_monomial(term: Term) -> bool:
    return term != ZERO and all(part.op not in (LN, ADD, SUBTRACT, MEAN) for part in ground_terms(term))


class _Logarithms:
    """Inequalities between products and powers are compared by their logarithms, in which they are linear."""

    def __init__(self, terms: list[Term]) -> None:
        self.compared = [t.parts for t in terms if t.op in (*INEQUALITIES, EQUAL) and t.parts[0].sort in NUMERIC]
        self.growing = [term for term in terms if _grows(term)]
        self.written = [term.parts[0] for term in terms if term.op is LN]
        # Solving for m compares a power with delta/K, which is seldom written anywhere.
        self.inverses = [normal(Call(DIVIDE, term.parts[::-1])) for term in self.written if term.op is DIVIDE]
        self.logged: dict[Term, None] = {}

    def taken_apart(self) -> list[Instance]:
        pairs = [pair for pair in self.compared if any(map(_grows, pair))]
        sides = [side for pair in pairs for side in pair]
        return self.expand([*self.written, *self.growing, *sides]) + _increasing(pairs)

    def linked(self) -> list[Instance]:
        """What is compared with a logged term is logged too, and a sum is compared with twice a part."""
        logged, both_ways = self.logged, [(a, b) for pair in self.compared for a, b in (pair, pair[::-1])]
        links: list[Pair] = [(a, b) for a, b in both_ways if a in logged and b not in logged and _is_monomial(b)]
        links += [(a, b) for a, b in self.compared if a in logged and b in logged]
        links += [(t, call(MULTIPLY, TWO, part)) for t in logged if t.op is ADD for part in t.parts if _grows(part)]
        return _increasing(links) + self.expand([*self.inverses, *(b for _, b in links)])

    def leaves(self) -> list[Term]:
        return [term for term in self.logged if term.op not in (MULTIPLY, DIVIDE, POWER) and not _grows(term)]

    def near(self) -> list[Pair]:
        others = dict.fromkeys([*self.leaves(), *self.inverses, *self.written])
        return [*((a, b) for a in self.growing for b in others if a != b), *combinations(self.growing, 2)]

    def expand(self, terms: Iterable[Term]) -> list[Instance]:
        """The instances that take the logarithm of each term apart."""
        found: list[Instance] = []
        for term in terms:
            if term not in self.logged and len(self.logged) < MOST_LOGARITHMS:
                self.logged[term] = None
                instances, inner = _one_level(term)
                found += instances + self.expand(inner)
        return found


def _one_level(term: Term) -> tuple[list[Instance], Pair]:
    """The instances for the outermost operator, and the parts whose logarithms they speak of."""
    parts = term.parts
    if isinstance(term, Num):
        if term.value > 0 and term.value.denominator > 1:
            parts = (Num(term.value.numerator), Num(term.value.denominator))
            return [("ln of a quotient", parts)], parts
        if prime := next((p for p in SMALL_PRIMES if p < term.value < 10**12 and term.value % p == 0), None):
            parts = (Num(prime), Num(term.value // prime))
            return [("ln of a product", parts)], parts
        return [(ENCLOSE, (call(LN, term),))] if term.value > 0 else [], ()
    if term.op in (MULTIPLY, DIVIDE):
        return [("ln of a product" if term.op is MULTIPLY else "ln of a quotient", parts)], parts
    if term.op is POWER:
        return [("ln of a power", parts), ("powers of 0, and to 0 and 1", parts)], parts[:1]
    if term.op is FACTORIAL:
        return [], parts
    if term.op is EXP:
        return [("exp is positive and undoes ln", parts)], ()
    return [("ln(x) <= x - 1", (term,)), ("ln(x) > 0 for x > 1", (term,))], ()
