"""Whatever is typeset, and whatever the strict syntax can say, is read back as the same term."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from random_formulas import Formulas, scope_of

from pacproofs.claims.library import Library
from pacproofs.core.formula.parser import parse
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.errors import InputError
from pacproofs.models import MODELS
from pacproofs.syntax.latex import latex
from pacproofs.syntax.reader import read
from pacproofs.syntax.strict import strict

FORMULAS_FOR_A_MODEL = 150


def typeset(text, scope):
    return "".join(latex(parse(text), scope))


def faults(text, scope):
    """Raises InputError if the strict text itself has no meaning."""
    term = scope.read(text, None)
    assert parse(strict(parse(text))) == parse(text)
    for typed in (text, typeset(text, scope)):
        try:
            back = strict(read(typed, scope))
            if scope.read(back, None) != term:
                yield text, typed, back
        except InputError as error:
            yield text, typed, str(error)


def generated(model, seed, count, depth=3):
    """The faults of so many formulas that have a meaning."""
    scope = scope_of(model, ["e"] if seed % 3 == 0 else [])
    formulas, found = Formulas(scope, Random(seed)), []
    while count:
        try:
            found += faults(formulas.draw(formulas.random.choice(["real", "bool"]), count % depth + 1), scope)
        except (LookupError, InputError):
            continue
        count -= 1
    return found


@pytest.mark.parametrize(("seed", "model"), list(enumerate(MODELS)))
def test_generated_formulas_are_read_back(seed, model):
    assert generated(model, seed, FORMULAS_FOR_A_MODEL) == []


SURROUNDINGS = (
    *("ln({})*a", "2*({})", "0.5*({})", "({})*({})", "({})**2", "2**({})", "2**(({})/({}))", "-({})", "a - ({})"),
    *("factorial({})", "abs({})*abs({})", "sum({} for i in range(j))", "size(range({}))", "({}) != ({}) < 1"),
)


def surrounded(model, seed, depth=1):
    """The faults of each form of number and statement, in each place where it could run into its neighbours."""
    scope = scope_of(model)
    formulas, found = Formulas(scope, Random(seed)), []
    for form, place in product(dict.fromkeys([*formulas.forms["real"], *formulas.forms["bool"]]), SURROUNDINGS):
        with suppress(LookupError, InputError):
            found += faults(place.replace("{}", formulas.filled(form, depth)), scope)
    return found


@pytest.mark.parametrize("model", ["decision-lists", pytest.param("rectangles", marks=pytest.mark.slow)])
def test_every_form_is_read_back_beside_every_other(model):
    assert surrounded(model, 0) == []


def formulas_of(claim):
    """Each with its scope."""
    table, scope = claim.table, claim.statement.scope
    collections = [kind for kind in table.given.values() if kind not in ("int", "real", "set")]
    yield from ((text, scope) for text in (*collections, *table.assume, table.show or "True"))
    for step in claim.steps:
        own = step.table
        texts = (own.show, own.when or "True", *(own.assume or ()), *own.terms)
        yield from ((text, step.statement.scope) for text in texts)


@pytest.fixture(scope="module")
def claims():
    library = Library()
    return [*library.built_in(), *library.definitions(library.files)]


def test_every_formula_of_the_catalogue_is_read_back(claims):
    formulas = [entry for claim in claims for entry in formulas_of(claim)]
    assert len(formulas) > 1000
    assert [fault for text, scope in formulas for fault in faults(text, scope)] == []


def test_every_let_of_the_catalogue_is_read_back(claims):
    """With the lets as they are read back, every formula that uses them is the term that it was."""
    for claim in claims:
        for text, scope in formulas_of(claim) if claim.table.let else ():
            lets = {
                name: replace(let, body=read("".join(latex(let.body, scope)), scope, dict.fromkeys(let.parameters)))
                for name, let in scope.lets.items()
            }
            assert replace(scope, lets=lets).read(text, None) == scope.read(text, None), claim.id


@pytest.mark.parametrize("name", [name for name in NUMBERS if name.isalpha()])
def test_every_function_of_numbers_has_a_backslash_spelling_and_keeps_its_argument_together(name):
    scope = scope_of("rectangles")
    arguments = ", ".join("a + 1" for _ in NUMBERS[name].takes)
    assert read(f"\\{name}({arguments})", scope) == parse(f"{name}({arguments})")
    for surroundings in ("{}", "{}*a", "{}**2"):
        assert [*faults(surroundings.format(f"{name}({arguments})"), scope)] == []
