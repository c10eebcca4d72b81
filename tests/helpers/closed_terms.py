"""Random formulas with no free variable, each with its value by python-flint.

A term is its text and a function from the values of its loop variables to its own. That is an fmpq, an arb, a list for
a set, a bool, or None where it has no value. Nothing here comes from pacproofs.
"""

import operator
from collections.abc import Callable
from functools import reduce
from itertools import combinations
from math import comb, factorial
from typing import NamedTuple

from flint import arb, fmpq

BITS = 12_000
SMALL = ["0", "1", "2", "3", "5", "1/2", "1/3", "7/3"]
COMPARISONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


class Unsure(Exception):
    """Two balls overlap, or a number is too large."""


class Term(NamedTuple):
    text: str
    value: Callable


def sign(a, b=0):
    if a < b or a > b:
        return 1 if a > b else -1
    if a == b:
        return 0
    raise Unsure


def floor(a):
    whole = a.floor() if isinstance(a, fmpq) else a.floor().unique_fmpz()
    if whole is None:
        raise Unsure
    return fmpq(whole)


def natural(a, most):
    """As an int, or None if it is not a whole number of at least 0."""
    if sign(a, floor(a)) or sign(a) < 0:
        return None
    if a > most:
        raise Unsure
    return int(floor(a).p)


def power(a, b):
    if sign(a) == 0:
        return None if sign(b) < 0 else fmpq(int(sign(b) == 0))
    if abs(b) > 6000 or (isinstance(a, fmpq) and a.height_bits() * abs(b) > 10**5):
        raise Unsure
    if sign(b, floor(b)) == 0:
        return a ** int(floor(b).p)
    return None if sign(a) < 0 else arb(a) ** arb(b)


def exp(a):
    if abs(a) > 10**4:
        raise Unsure
    return arb(a).exp()


def binomial(a, b):
    n, k = natural(a, 10**40), natural(b, 50)
    return None if None in (n, k) else fmpq(comb(n, k))


def same(a, b):
    return is_subset(a, b) and is_subset(b, a) if isinstance(a, list) else sign(a, b) == 0


def is_member(a, members):
    return any(same(a, b) for b in members)


def is_subset(part, whole):
    return all(is_member(a, whole) for a in part)


def distinct(members):
    return [a for i, a in enumerate(members) if not is_member(a, members[:i])]


def subsets(members):
    return [list(part) for count in range(len(members) + 1) for part in combinations(members, count)]


def some(truths):
    return True if True in truths else None if None in truths else False


def negated(truth):
    return None if truth is None else not truth


def every(truths):
    return negated(some([*map(negated, truths)]))


def strict(form, function, *parts):
    """It has no value if one of its parts has none."""

    def value(bound):
        values = [part.value(bound) for part in parts]
        return None if any(value is None for value in values) else function(*values)

    return Term(form.format(*(part.text for part in parts)), value)


def numeral(text, value=None):
    return Term(f"({text})", lambda bound: fmpq(text) if value is None else value)


ONE_NUMBER = {
    "(-{})": operator.neg,
    "abs({})": abs,
    "floor({})": floor,
    "ceil({})": lambda a: -floor(-a),
    "exp({})": exp,
    "ln({})": lambda a: arb(a).log() if sign(a) > 0 else None,
    "log2({})": lambda a: arb(a).log() / arb(2).log() if sign(a) > 0 else None,
    "sqrt({})": lambda a: arb(a).sqrt() if sign(a) >= 0 else None,
    "factorial({})": lambda a: None if natural(a, 900) is None else fmpq(factorial(natural(a, 900))),
}
TWO_NUMBERS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": lambda a, b: a / b if sign(b) else None,
    "({} ** {})": power,
    "min({}, {})": lambda a, b: a if sign(a, b) < 0 else b,
    "max({}, {})": lambda a, b: a if sign(a, b) > 0 else b,
    "binomial({}, {})": binomial,
}
FOLDS = {
    "sum": lambda values: sum(values, fmpq(0)),
    "prod": lambda values: reduce(operator.mul, values, fmpq(1)),
    "min": lambda values: reduce(TWO_NUMBERS["min({}, {})"], values) if values else None,
    "max": lambda values: reduce(TWO_NUMBERS["max({}, {})"], values) if values else None,
}


class Generator:
    """The numbers of one formula come from one small pool, so that they often tie or nearly tie."""

    def __init__(self, random):
        self.random, self.variables = random, []
        self.pool = random.choice([self.small, self.huge, self.close])()

    def small(self):
        return [numeral(text) for text in self.random.sample(SMALL, 3)]

    def huge(self):
        base, exponent = self.random.choice([(2, 5000), (3, 3000), (10, 30), (10, 1500)])
        return [numeral(f"{base}**{exponent} + {more}", fmpq(base**exponent + more)) for more in (0, 1, 2)]

    def close(self):
        form, digits = self.random.choice(["exp({})", "ln({})", "sqrt({})"]), self.random.choice([25, 30, 100, 400])
        near = (numeral(f"2 + {more}/10**{digits}", 2 + fmpq(more, 10**digits)) for more in (0, 1, 2))
        return [strict(form, ONE_NUMBER[form], argument) for argument in near]

    def loop(self, form, over, make_body, finish):
        """`finish` gets the members, and the value of the body at each."""
        name = f"v{len(self.variables)}"
        self.variables.append(Term(name, lambda bound: bound[name]))
        body = make_body()
        self.variables.pop()

        def value(bound):
            members = over.value(bound)
            return None if members is None else finish(members, [body.value({**bound, name: a}) for a in members])

        return Term(form.format(name=name, over=over.text, body=body.text), value)

    def number(self, depth):
        choose = self.random.choice
        kinds = ["one", "two", "two", "size", "fold", "if", "leaf"] if depth > 0 else ["leaf"] * 7
        match choose([*kinds, "gap"]):
            case "gap":  # which is often 0 or negative, so that the function has no value
                gap = strict("({} - {})", operator.sub, choose(self.pool), choose(self.pool))
                form = choose(["ln({})", "sqrt({})", "factorial({})"])
                return strict(form, ONE_NUMBER[form], gap)
            case "one":
                return strict(*choose([*ONE_NUMBER.items()]), self.number(depth - 1))
            case "two":
                return strict(*choose([*TWO_NUMBERS.items()]), self.number(depth - 1), self.number(depth - 1))
            case "size":
                return strict("size({})", lambda members: fmpq(len(members)), choose([self.set, self.family])(depth))
            case "fold":
                name, fold = choose([*FOLDS.items()])
                return self.loop(
                    name + "({body} for {name} in {over})",
                    self.set(depth - 1),
                    lambda: self.number(depth - 1),
                    lambda members, values: None if any(value is None for value in values) else fold(values),
                )
            case "if":
                test, a, b = self.formula(depth - 1), self.number(depth - 1), self.number(depth - 1)
                return Term(
                    f"({a.text} if {test.text} else {b.text})",
                    lambda bound: None if (truth := test.value(bound)) is None else (a if truth else b).value(bound),
                )
        return choose([*self.pool, *self.pool, *self.variables * 4, numeral(choose(SMALL))])

    def set(self, depth):
        match self.random.choice(["listed", "listed", "range", "union", "filter", "image"]) if depth > 0 else "listed":
            case "range":
                stop = self.random.randint(0, 3)
                return Term(f"range({stop})", lambda bound: [*map(fmpq, range(stop))])
            case "union":
                return strict("union({}, {})", lambda a, b: distinct(a + b), self.set(depth - 1), self.set(depth - 1))
            case "filter":
                return self.loop(
                    "{{{name} for {name} in {over} if {body}}}",
                    self.set(depth - 1),
                    lambda: self.formula(depth - 1),
                    lambda members, tests: None if None in tests else [a for i, a in enumerate(members) if tests[i]],
                )
            case "image":
                return self.loop(
                    "{{{body} for {name} in {over}}}",
                    self.set(depth - 1),
                    lambda: self.number(depth - 1),
                    lambda members, values: None if any(value is None for value in values) else distinct(values),
                )
        return self.listed([self.number(depth - 1) for _ in range(self.random.choice([1, 1, 2, 3]))])

    def family(self, depth):
        if self.random.random() < 0.4:
            return strict("subsets({})", subsets, self.set(depth - 1))
        return self.listed([self.set(depth - 1) for _ in range(self.random.randint(1, 2))])

    def listed(self, members):
        return strict("{{" + ", ".join(["{}"] * len(members)) + "}}", lambda *values: distinct([*values]), *members)

    def formula(self, depth):
        choose, inner = self.random.choice, depth - 1
        kinds = ["compare", "in", "equal sets", "in a family", "equal families", "integer"]
        match choose(kinds + ["not", "and", "or", "implies", "all", "any"] * (depth > 0)):
            case "in":
                return strict("({} in {})", is_member, self.number(inner), self.set(depth))
            case "equal sets":
                return strict("({} == {})", same, self.set(inner), self.set(inner))
            case "in a family":
                return strict("({} in {})", is_member, self.set(inner), self.family(depth))
            case "equal families":
                return strict("({} == {})", same, self.family(inner), self.family(inner))
            case "integer":
                return strict("integer({})", lambda a: sign(a, floor(a)) == 0, self.number(depth))
            case "not":
                return strict("(not {})", negated, self.formula(inner))
            case "and" | "or" as word:
                a, b, join = self.formula(inner), self.formula(inner), every if word == "and" else some
                return Term(f"({a.text} {word} {b.text})", lambda bound: join([a.value(bound), b.value(bound)]))
            case "implies":
                a, b = self.formula(inner), self.formula(inner)
                return Term(
                    f"implies({a.text}, {b.text})", lambda bound: some([negated(a.value(bound)), b.value(bound)])
                )
            case "all" | "any" as word:
                return self.loop(
                    word + "({body} for {name} in {over})",
                    self.set(inner),
                    lambda: self.formula(inner),
                    lambda members, truths: (every if word == "all" else some)(truths),
                )
        word, signs = choose([*COMPARISONS.items()])
        return strict(f"({{}} {word} {{}})", lambda a, b: sign(a, b) in signs, self.number(depth), self.number(depth))
