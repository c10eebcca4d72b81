"""Choosing the instances of the facts that a goal is likely to need. A bad choice only loses a proof."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, islice, permutations

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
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
    POWER,
    SQRT,
    SUBTRACT,
)
from pacproofs.core.logic.operators import EQUAL, MEAN, ONE, TWO, ZERO, call
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Call, Num, Term, walk
from pacproofs.engine.passes import Pass
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.laws import Law
from pacproofs.engine.tactics.effort import Facts
from pacproofs.engine.tactics.normal import ground_terms, normal
from pacproofs.errors import Refused

Instance = tuple[Law | str, tuple[Term, ...]]  # a law or the name of a fact, and the terms for its a, b and c
Pair = tuple[Term, ...]

ENCLOSE = "enclosures of constants"  # it stands where the name of a fact would
FEW_INSTANCES = 6
MOST_LOGARITHMS = 40
MOST_PAIRS = 200
MOST_EXPONENTS = 6
SMALL_PRIMES = (2, 3, 5, 7)
LARGEST_NUMBER_FACTORED = 10**12

SMALL_POWERS = "powers of 0, and to 0 and 1"
FACTORIAL_STEP = "n! = n (n - 1)!"
PASCALS_RULE = "Pascal's rule"
BINOMIAL_BY_FACTORIALS = "binomials by factorials"
# These facts, and those of these operators, are chosen below. Any other is stated at each use of its operator.
CHOSEN_FACTS = (FACTORIAL_STEP, PASCALS_RULE, BINOMIAL_BY_FACTORIALS)
CHOSEN_OPERATORS = (POWER, EXP, LN)


class _Chooser:
    """Each public method gives the instances of one tier, or None if that tier is not worth a question.

    The tiers about logarithms build on each other, so they are called in order. Inequalities between products and
    powers are compared by their logarithms, in which they are linear.
    """

    def __init__(self, formulas: Iterable[Term]) -> None:
        self.terms = list(dict.fromkeys(term for formula in formulas for term in ground_terms(normal(formula))))
        self.chosen = _direct(self.terms)
        self.logged: dict[Term, None] = {}  # the terms whose logarithms the chosen instances speak of

    def none(self) -> list[Instance] | None:
        return [] if len(self.chosen) > FEW_INSTANCES else None

    def direct(self) -> list[Instance]:
        return self.chosen

    def equations(self) -> list[Instance] | None:
        equations = _equations(self.terms)
        return self.chosen + equations if equations else None

    def logarithms(self) -> list[Instance] | None:
        pairs = [pair for pair in self._compared if any(map(_grows, pair))]
        sides = [side for pair in pairs for side in pair]
        self.chosen = self.chosen + self._take_apart([*self._written, *self._growing, *sides]) + _increasing(pairs)
        return self.chosen if self.logged else None

    def linked_logarithms(self) -> list[Instance] | None:
        """What is compared with a logged term is logged too, and a sum is compared with twice a part."""
        logged = self.logged
        if not logged:
            return None
        both_ways = [pair for a, b in self._compared for pair in ((a, b), (b, a))]
        links: list[Pair] = [(a, b) for a, b in both_ways if a in logged and b not in logged and _is_monomial(b)]
        links += [(a, b) for a, b in self._compared if a in logged and b in logged]
        for total in (term for term in logged if term.op is ADD):
            links += [(total, call(MULTIPLY, TWO, part)) for part in total.parts if _grows(part)]
        self.chosen = self.chosen + _increasing(links) + self._take_apart([*self._inverses, *(b for _, b in links)])
        return self.chosen + _increasing(self._near_pairs())

    def tangents_of_exp(self) -> list[Instance] | None:
        if not self.logged:
            return None
        tangents: list[Instance] = [("1 + x <= exp(x)", term.parts) for term in self.terms if term.op is EXP]
        pairs = combinations(dict.fromkeys([*self._leaves(), *self._written]), 2)
        self.chosen = self.chosen + tangents + _increasing(pairs)
        return self.chosen

    def tangents_of_ln(self) -> list[Instance] | None:
        if not self.logged:
            return None
        facts = ("ln(x) >= 1 - 1/x", "ln(x) <= x - 1")
        tangents: list[Instance] = [(fact, (term,)) for term in self.logged for fact in facts]
        return self.chosen + tangents + _increasing(self._near_pairs())

    @cached_property
    def _compared(self) -> list[Pair]:
        comparisons = (term for term in self.terms if term.op in (*INEQUALITIES, EQUAL))
        return [term.parts for term in comparisons if term.parts[0].sort in NUMERIC]

    @cached_property
    def _growing(self) -> list[Term]:
        return [term for term in self.terms if _grows(term)]

    @cached_property
    def _written(self) -> list[Term]:
        """The terms whose logarithms the formulas themselves take."""
        return [term.parts[0] for term in self.terms if term.op is LN]

    @cached_property
    def _inverses(self) -> list[Term]:
        """Solving for m compares a power with delta/K, where only ln(K/delta) is written."""
        return [normal(call(DIVIDE, term.parts[1], term.parts[0])) for term in self._written if term.op is DIVIDE]

    def _leaves(self) -> list[Term]:
        """The logged terms that are not taken apart."""
        return [term for term in self.logged if term.op not in (MULTIPLY, DIVIDE, POWER) and not _grows(term)]

    def _near_pairs(self) -> list[Pair]:
        """Each growing term, with each term that it may have to be compared with."""
        others = dict.fromkeys([*self._leaves(), *self._inverses, *self._written])
        return [*((a, b) for a in self._growing for b in others if a != b), *combinations(self._growing, 2)]

    def _take_apart(self, terms: Iterable[Term]) -> list[Instance]:
        """Log each term, and return the instances that take its logarithm apart."""
        chosen: list[Instance] = []
        for term in terms:
            if term not in self.logged and len(self.logged) < MOST_LOGARITHMS:
                self.logged[term] = None
                instances, parts = _logarithm_of(term)
                chosen += instances + self._take_apart(parts)
        return chosen


Source = Pass[Callable[[_Chooser], list[Instance] | None]]

# Z3 does best with few instances, so each tier is a question of its own.
TIERS: Sequence[tuple[Facts, Source]] = [
    (Facts.DIRECT, Pass("facts: none", "It helps when many functions come up, but none matters.", _Chooser.none)),
    (Facts.DIRECT, Pass("facts: direct", "It helps when the goal needs no facts, or only signs.", _Chooser.direct)),
    (Facts.EQUATIONS, Pass("facts: equations", "It helps when a power or an exp is split.", _Chooser.equations)),
    (Facts.LOGARITHMS, Pass("facts: logarithms", "It helps when two products are compared.", _Chooser.logarithms)),
    (
        Facts.LOGARITHMS,
        Pass("facts: linked logarithms", "It helps when a bound is solved for m.", _Chooser.linked_logarithms),
    ),
    (
        Facts.LOGARITHMS,
        Pass("facts: tangents of exp", "It helps when the goal needs 1 + x <= exp(x).", _Chooser.tangents_of_exp),
    ),
    (
        Facts.LOGARITHMS,
        Pass("facts: tangents of ln", "It helps when the goal needs ln(x) <= x - 1.", _Chooser.tangents_of_ln),
    ),
]


@dataclass(frozen=True)
class Tier:
    source: Source
    theorems: Sequence[Theorem]


def tiers(formulas: Iterable[Term], facts: Facts) -> Iterator[Tier]:
    """Yield ever larger sets of instances for the terms of the formulas."""
    chooser = _Chooser(formulas)
    for level, source in TIERS:
        if level <= facts and (instances := source.run(chooser)) is not None:
            theorems = map(_theorem, dict.fromkeys(instances))
            yield Tier(source, [theorem for theorem in theorems if theorem is not None])


@lru_cache(maxsize=1 << 14)
def _theorem(instance: Instance) -> Theorem | None:
    name, terms = instance
    with suppress(Refused):
        if name == ENCLOSE:
            return kernel.enclose(*terms)
        return laws.instance(name, *terms)
    return None


def _direct(terms: list[Term]) -> list[Instance]:
    """The facts of each function at the arguments that it has, and an enclosure of each irrational constant."""
    chosen: list[Instance] = []
    for term in terms:
        if isinstance(term, Call) and term.op not in CHOSEN_OPERATORS:
            chosen += [(name, term.args) for name in term.op.facts if name not in CHOSEN_FACTS]
    chosen += _recurrences(terms) + _signs_for_values(terms)
    powers = [term.parts for term in terms if term.op is POWER and not is_product(term)]
    chosen += [("powers grow with the base", (a, b, p)) for a, p in powers for b, q in powers if p == q][:MOST_PAIRS]
    chosen += [("powers are positive", (a, p)) for a, p in powers if p.sort != INT]
    chosen += [(SMALL_POWERS, (a, p)) for a, p in powers if p == ZERO]
    constants = (part for term in terms for part in walk(term) if not part.free and not part.loose)
    irrational = dict.fromkeys(term for term in constants if term.op in (POWER, EXP, LN, SQRT))
    return chosen + [(ENCLOSE, (term,)) for term in irrational]


def _signs_for_values(terms: list[Term]) -> list[Instance]:
    """Whether a root, a logarithm or a quotient has a value may depend on the sign of an exp or a ln in it."""
    guarded = [term.parts[-1] for term in terms if term.op in (SQRT, LN, DIVIDE)]
    inside = dict.fromkeys(part for term in guarded for part in ground_terms(term) if part.free)
    chosen: list[Instance] = [(laws.SIGN_OF_LN, part.parts) for part in inside if part.op is LN]
    return chosen + [(laws.EXP_IS_POSITIVE, part.parts) for part in inside if part.op is EXP]


def _recurrences(terms: list[Term]) -> list[Instance]:
    """Where two powers of one base come up, or two factorials or binomials, one may follow from the other."""
    powers = [term.parts for term in terms if term.op is POWER]
    related = [(a, p) for a, p in powers if p.free and any(a == b and p != q for b, q in powers)]
    chosen: list[Instance] = [(name, pair) for pair in related for name in ("one more factor", SMALL_POWERS)]
    for op, name in ((FACTORIAL, FACTORIAL_STEP), (BINOMIAL, PASCALS_RULE)):
        uses = [term.parts for term in terms if term.op is op]
        if len(uses) > 1:
            chosen += [(name, args) for args in uses]
    return chosen


def _equations(terms: list[Term]) -> list[Instance]:
    """The facts of exponents and binomials that are equations."""
    chosen: list[Instance] = []
    exponents = [term.parts[0] for term in terms if term.op is EXP]
    if len(exponents) > 1:
        chosen += [("exp is positive and undoes ln", (a,)) for a in exponents]
    if 2 < len(exponents) <= MOST_EXPONENTS:
        chosen += [("exp of a sum", pair) for pair in combinations(exponents, 2)]
    powers = [term.parts for term in terms if term.op is POWER and term.parts[1].sort == INT and term.parts[1].free]
    if 2 < len(powers) <= MOST_EXPONENTS:
        chosen += [("powers of a product", (a, b, p)) for (a, p), (b, q) in combinations(powers, 2) if p == q]
    if 1 < len(powers) <= MOST_EXPONENTS:
        chosen += _one_factor_less(powers)
    if any(term.op is FACTORIAL for term in terms):
        chosen += [(BINOMIAL_BY_FACTORIALS, term.parts) for term in terms if term.op is BINOMIAL]
    return chosen + [(SMALL_POWERS, pair) for pair in powers]


def _one_factor_less(powers: list[Pair]) -> list[Instance]:
    """To compare a**p + a**(p - 1) with b**p is to compare a**(p - 1) with b**(p - 1)."""
    chosen: list[Instance] = []
    for (a, p), (b, q) in permutations(powers, 2):
        if a != b and p == q and any(base == a and exponent != p for base, exponent in powers):
            less = call(SUBTRACT, p, ONE)
            chosen += [
                ("one more factor", (b, p)),
                *(("powers grow with the base", (*two, less)) for two in ((a, b), (b, a))),
            ]
    return chosen


def _increasing(pairs: Iterable[Pair]) -> list[Instance]:
    return [("ln is increasing", pair) for pair in islice(pairs, MOST_PAIRS)]


def _grows(term: Term) -> bool:
    """Whether it is a product with an exponential factor, which is best compared by its logarithm."""
    if term.op in (MULTIPLY, DIVIDE):
        return any(map(_grows, term.parts))
    return term.op in (EXP, POWER, FACTORIAL) and not is_product(term)


def _is_monomial(term: Term) -> bool:
    return term != ZERO and all(part.op not in (LN, ADD, SUBTRACT, MEAN) for part in ground_terms(term))


def _logarithm_of(term: Term) -> tuple[list[Instance], Pair]:
    """The instances for the logarithm of the outermost operator, and the parts whose logarithms they speak of."""
    parts = term.parts
    if isinstance(term, Num):
        return _logarithm_of_a_number(term)
    if term.op is MULTIPLY:
        return [("ln of a product", parts)], parts
    if term.op is DIVIDE:
        return [("ln of a quotient", parts)], parts
    if term.op is POWER:
        return [("ln of a power", parts), (SMALL_POWERS, parts)], parts[:1]
    if term.op is FACTORIAL:
        return [], parts
    if term.op is EXP:
        return [("exp is positive and undoes ln", parts)], ()
    return [("ln(x) <= x - 1", (term,)), ("ln(x) > 0 for x > 1", (term,))], ()


def _logarithm_of_a_number(number: Num) -> tuple[list[Instance], Pair]:
    value = number.value
    if value <= 0:
        return [], ()
    if value.denominator > 1:
        parts = (Num(value.numerator), Num(value.denominator))
        return [("ln of a quotient", parts)], parts
    for prime in SMALL_PRIMES:
        if prime < value < LARGEST_NUMBER_FACTORED and value % prime == 0:
            parts = (Num(prime), Num(value // prime))
            return [("ln of a product", parts)], parts
    return [(ENCLOSE, (call(LN, number),))], ()
