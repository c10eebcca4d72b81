"""What is recorded of each function of numbers is true, by python-flint."""

import operator
from fractions import Fraction
from itertools import product

import closed_terms
import flint
import pytest
from closed_terms import ONE_NUMBER, TWO_NUMBERS, Unsure, every, negated, sign, some
from flint import arb, fmpq

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.theorem import LETTERS
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import FACTS, NUMBERS
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Num, Var

PROBES = [fmpq(text) for text in ("-3", "-1", "-1/2", "0", "1/3", "1", "3/2", "2", "5")]


def compared(*signs):
    """Two balls that overlap at 600 bits are taken to be equal, so that an identity can come out true."""

    def compare(a, b):
        if isinstance(a, bool):
            return a == b
        try:
            return sign(a, b) in signs
        except Unsure:
            return 0 in signs

    return compare


def name_in(form):
    """From "sqrt({})" or "({} + {})"."""
    return form.split()[1] if form.startswith("({} ") else form.partition("(")[0]


ORACLES = {name_in(form): oracle for form, oracle in (ONE_NUMBER | TWO_NUMBERS).items()} | {
    "unary -": operator.neg,
    "whole **": lambda a, b: closed_terms.power(a, b) if b >= 0 else None,
    "log10": lambda a: arb(a).log() / arb(10).log() if sign(a) > 0 else None,
    "integer": lambda a: sign(a, closed_terms.floor(a)) == 0,
    **{name: compared(*signs) for name, signs in closed_terms.COMPARISONS.items()},
}


@pytest.fixture(autouse=True)
def precise(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 600)


def value(term, at):
    """None if it has none."""
    if isinstance(term, Var):
        return at[term]
    if isinstance(term, Num):
        return fmpq(*Fraction(term.value).as_integer_ratio())
    if term in (ops.TRUE, ops.FALSE):
        return term == ops.TRUE
    parts = [value(part, at) for part in term.parts]
    match term.op:
        case ops.AND:
            return every(parts)
        case ops.OR:
            return some(parts)
        case ops.NOT:
            return negated(parts[0])
        case ops.IMPLIES:
            return some([negated(parts[0]), parts[1]])
        case ops.IF:
            return None if parts[0] is None else parts[1] if parts[0] else parts[2]
    return None if any(part is None for part in parts) else ORACLES[term.op.name](*parts)


def points(letters):
    return [dict(zip(letters, values, strict=True)) for values in product(PROBES, repeat=len(letters))]


@pytest.mark.parametrize("name", NUMBERS)
def test_a_new_function_has_an_oracle_and_something_for_the_prover(name):
    op = NUMBERS[name]
    assert name in ORACLES, f"give python-flint's {name} in ONE_NUMBER or TWO_NUMBERS of tests/helpers/closed_terms.py"
    assert op.smt or op.means or op.facts, f"give {name} a `means` or some `facts`, or the prover knows nothing of it"
    assert op.latex and op.evaluate, f"give {name} its `latex` and its `evaluate`"


def test_no_two_facts_share_a_name():
    assert len(FACTS) == sum(len(op.facts) for op in NUMBERS.values())


@pytest.mark.parametrize("name", FACTS)
def test_each_fact_is_true_of_all_reals(name):
    fact = template(FACTS[name], *LETTERS)
    for at in points([letter for letter in LETTERS if letter in fact.free]):
        assert value(fact, at) is True, at


@pytest.mark.parametrize("name", [name for name, op in NUMBERS.items() if set(op.takes) == {LETTERS[0].sort}])
def test_a_function_has_a_value_just_in_its_domain_and_means_what_it_says(name):
    op = NUMBERS[name]
    letters = LETTERS[: len(op.takes)]
    for at in points(letters):
        result = ORACLES[name](*at.values())
        assert value(template(op.domain, *letters), at) is (result is not None), at
        if op.means and result is not None:
            meant = value(template(op.means, *letters), at)
            assert meant == result if op.gives == BOOL else compared(0)(meant, result), at


@pytest.mark.parametrize("false", ["a**b*a**(-b) == 1", "implies(integer(b), a**b*a**(-b) == 1)", "ln(a) < a - 1"])
def test_a_fact_that_lacks_a_condition_would_be_caught(false):
    assert any(value(template(false, *LETTERS), at) is not True for at in points(LETTERS[:2]))
