"""Choosing the instances of the facts that a goal is likely to need. A bad choice only loses a proof."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations

from pacproofs.formula.tree import COMPARISONS, NUMERIC, Bind, Call, Formula, Num, operator, parts, walk
from pacproofs.prover.normal import ln

Instance = tuple[str, tuple[Formula, ...]]

MOST_LOGARITHMS = 40
MOST_PAIRS = 200
SMALL_PRIMES = (2, 3, 5, 7)
TWO = Num(Fraction(2))
SIMPLE = {"sqrt": "the square root", "floor": "floor", "ceil": "ceil", "factorial": "factorials are positive"}


def ground_terms(node: Formula) -> Iterator[Formula]:
    """The subterms that hold no bound variable. Those inside a probability or a sum are of no use."""
    if not isinstance(node, Bind):
        yield node
        for part in parts(node):
            yield from ground_terms(part)
    elif node.op in ("all", "any"):
        yield from (term for part in parts(node) for term in ground_terms(part) if node.var not in term.free)
    else:
        yield node


def _grows(node: Formula) -> bool:
    """Whether it is a product with an exponential factor, which is best compared by its logarithm."""
    if operator(node) in ("*", "/"):
        return any(map(_grows, parts(node)))
    return operator(node) in ("exp", "**", "factorial")


def _is_monomial(node: Formula) -> bool:
    return node != Num(Fraction(0)) and all(operator(term) not in ("ln", "+", "-", "Pr") for term in ground_terms(node))


def tiers(formulas: Iterable[Formula]) -> Iterator[list[Instance]]:
    """Ever larger sets of instances. Z3 does best with few."""
    terms = list(dict.fromkeys(term for formula in formulas for term in ground_terms(formula)))
    compared = [
        (term.args[0], term.args[1])
        for term in terms
        if isinstance(term, Call) and term.op in COMPARISONS and term.args[0].sort in NUMERIC
    ]
    growing = [term for term in terms if _grows(term)]
    written = [parts(term)[0] for term in terms if operator(term) == "ln"]
    pairs = [pair for pair in compared if any(map(_grows, pair))]
    basic: list[Instance] = [(SIMPLE[operator(term)], parts(term)) for term in terms if operator(term) in SIMPLE]
    powers = [parts(term) for term in terms if operator(term) == "**"]
    basic += [("powers grow with the base", (a, b, p)) for a, p in powers for b, q in powers if p == q][:MOST_PAIRS]
    yield basic
    logged: dict[Formula, None] = {}
    for term in [*written, *growing, *(side for pair in pairs for side in pair)]:
        basic = basic + _expand(term, logged)
    if not logged:
        return
    basic += [("ln is increasing", pair) for pair in pairs]
    yield basic
    # Solving for m compares a power with delta/K, which is seldom written anywhere.
    bounds = [Call("/", parts(term)[::-1], "real") for term in written if operator(term) == "/"]
    # What is compared with a logged term is logged too, and a sum is compared with twice a part.
    links = [
        (a, b)
        for pair in compared
        for a, b in (pair, pair[::-1])
        if a in logged and b not in logged and _is_monomial(b)
    ]
    links += [(a, b) for a, b in compared if a in logged and b in logged]
    sums = [term for term in logged if operator(term) == "+"]
    links += [(term, Call("*", (TWO, part), "real")) for term in sums for part in parts(term) if _grows(part)]
    basic = basic + [("ln is increasing", pair) for pair in links]
    for term in [*bounds, *(b for _, b in links)]:
        basic += _expand(term, logged)
    leaves = [term for term in logged if operator(term) not in ("*", "/") and not _grows(term)]
    others = dict.fromkeys([*leaves, *bounds, *written])
    near = [*((a, b) for a in growing for b in others if a != b), *combinations(growing, 2)]
    yield basic + [("ln is increasing", pair) for pair in near[:MOST_PAIRS]]
    extra: list[Instance] = [("1 + x <= exp(x)", parts(term)) for term in terms if operator(term) == "exp"]
    extra += [
        ("ln is increasing", pair) for pair in list(combinations(dict.fromkeys([*leaves, *written]), 2))[:MOST_PAIRS]
    ]
    yield basic + extra
    extra += [(fact, (term,)) for term in logged for fact in ("ln(x) >= 1 - 1/x", "ln(x) <= x - 1")]
    yield basic + extra + [("ln is increasing", pair) for pair in near[:MOST_PAIRS]]


def _expand(term: Formula, logged: dict[Formula, None]) -> list[Instance]:
    """The instances that take ln(term) apart."""
    if term in logged or len(logged) >= MOST_LOGARITHMS:
        return []
    logged[term] = None
    found: list[Instance]
    match term:
        case Call("*" | "/" as op, factors):
            found, inner = [("ln of a product" if op == "*" else "ln of a quotient", factors)], factors
        case Call("**", (base, _) as args):
            found, inner = [("ln of a power", args), ("powers of 0, and to 0 and 1", args)], (base,)
        case Call("factorial", inner):
            found = [("n! <= n**n", inner)]
        case Call("exp", args):
            found, inner = [("exp is positive and undoes ln", args)], ()
        case Num(value) if value > 0 and value.denominator > 1:
            inner = (Num(Fraction(value.numerator)), Num(Fraction(value.denominator)))
            found = [("ln of a quotient", inner)]
        case Num(value) if prime := next((p for p in SMALL_PRIMES if p < value < 10**12 and value % p == 0), None):
            inner = (Num(Fraction(prime)), Num(value / prime))
            found = [("ln of a product", inner)]
        case Num(value):
            return [("enclose", (ln(term),))] if value > 0 else []
        case _:
            return [("ln(x) <= x - 1", (term,)), ("ln(x) > 0 for x > 1", (term,))]
    return found + [instance for part in inner for instance in _expand(part, logged)]


def constants(formulas: Iterable[Formula]) -> list[Instance]:
    """Irrational constants, such as exp(-1), to be enclosed."""
    irrational = ("exp", "sqrt", "**", "ln")
    found = (term for formula in formulas for term in walk(formula) if operator(term) in irrational and not term.free)
    return [("enclose", (term,)) for term in dict.fromkeys(found)]
