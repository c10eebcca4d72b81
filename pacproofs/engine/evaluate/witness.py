"""A counterexample as stored data, and back. Every witness is replayed from that data before it is reported."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from pacproofs.core.exact import reals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import spell_name
from pacproofs.core.logic.operators import MAPS
from pacproofs.core.logic.sorts import INT
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case, Functions, check_sizes
from pacproofs.engine.evaluate.explain import facts_of, member_text
from pacproofs.engine.evaluate.functions import domain_of
from pacproofs.engine.evaluate.judge import Binding, Judge, Outcome, Status
from pacproofs.engine.evaluate.order import check_order
from pacproofs.engine.evaluate.premises import check_world
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError, InternalError, NoValue, TooClose
from pacproofs.models import Model, World
from pacproofs.models.scene import Sizes
from pacproofs.report import Atom, Member, StoredCase, Witness
from pacproofs.support import budget

HUGE_EXPONENT = re.compile(r"[\d.][eE][-+]?[\d_]{5}")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _stored(value: Rational) -> int | str:
    return value if isinstance(value, int) and value.bit_length() < 4000 else _text(value)


def _text(value: Rational) -> str:
    """Write a rational by way of Decimal, since str() refuses a whole number of more than 4,300 digits."""
    return "/".join(str(Decimal(part)) for part in value.as_integer_ratio()).removesuffix("/1")


def read_rational(stored: int | str) -> Rational:
    if not re.fullmatch(r"-?\d{1,99999}(/[1-9]\d{0,99999}|\.\d{1,99999})?", str(stored)):
        cure = 'write a whole number or a fraction such as "1/10"'
        raise InputError(f"'{stored}' is not an exact number", cure, code="bad-number")
    top, _, bottom = str(stored).partition("/")
    value = Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))
    return value.numerator if value.denominator == 1 else value


def stored_values(statement: Statement, values: Mapping[str, Rational]) -> dict[str, int | str]:
    numbers = statement.numbers.items()
    return {name: _stored(int(values[name])) if sort == INT else _text(values[name]) for name, sort in numbers}


def store_case(statement: Statement, case: Case) -> StoredCase:
    distribution: dict[str, Any] = {}
    if case.family:
        parameters = {name: _stored(value) for name, value in vars(case.family).items()}
        distribution = {"family": case.family.name, "parameters": parameters}
    elif case.world and statement.model:
        distribution = _store_world(statement.model, case.world)
    functions = {name: [[*map(_stored, row)] for row in rows] for name, rows in case.functions.items()}
    return StoredCase(values=stored_values(statement, case.values), functions=functions, **distribution)


def make_witness(judge: Judge, case: Case) -> Witness:
    """Store a counterexample. What was stored is read back and judged again."""
    witness = witness_from(judge, store_case(judge.statement, case))
    if witness is None:
        raise InternalError(f"a counterexample to {judge.statement.wording.show} did not fail a second time")
    return witness


def witness_from(judge: Judge, stored: StoredCase) -> Witness | None:
    """The stored case with the facts that show the statement to fail on it, or None if it does not."""
    statement = judge.statement
    if judge.at_the_target and (witness := witness_from(judge.at_the_target, stored)):
        return _with_the_target_named(witness, statement)
    case = read_case(statement, stored)
    outcome = judge.judge(case, budget.EXACT, measure=False)
    if outcome.status != Status.FAILS:
        return None
    check_order(judge, case)
    facts = facts_of(judge, case, outcome.binding, budget.EXACT)
    return Witness(
        **dict(store_case(statement, case)),
        members=_stored_members(statement, outcome.binding),
        facts=facts,
        explanation=facts.lines(),
        statement=statement.wording,
    )


def _with_the_target_named(witness: Witness, statement: Statement) -> Witness:
    """The members that it gives no value are the target."""
    targets = [var.name for var, _ in statement.members if var.name not in witness.members]
    members = [*witness.facts.members, *(Member(name=name, value="the target c") for name in targets)]
    facts = witness.facts.model_copy(update={"members": members})
    return witness.model_copy(update={"facts": facts, "explanation": facts.lines()})


def _stored_members(statement: Statement, binding: Binding) -> dict[str, str]:
    return {var.name: member_text(binding[var.name], var.sort) for var, _ in statement.members}


def _store_world(model: Model, world: World) -> dict[str, Any]:
    atoms = zip(world.distribution.points, world.distribution.masses, strict=True)
    extra = model.setting.extra
    return {
        "target": _adapter(model.concepts.concept).dump_python(world.target, mode="json"),
        "atoms": [
            Atom(point=list(map(_stored, model.setting.point(x))), label=int(world.target(x)), mass=str(mass))
            for x, mass in atoms
        ],
        "extra": None if extra is None else _adapter(extra).dump_python(world.extra, mode="json"),
    }


def read_case(statement: Statement, witness: StoredCase, largest: Sizes | None = None) -> Case:
    """Data that describes no case of the statement's model is refused, and so are sizes past the `largest`."""
    case = _read_numbers_and_world(statement, witness, largest or {})
    return replace(case, functions=_read_functions(statement, witness))


def _read_functions(statement: Statement, witness: StoredCase) -> Functions:
    collections = {var.name: over for var, over in statement.members if domain_of(over)}
    for name, rows in witness.functions.items():
        if name not in collections:
            raise _bad_witness(f"the witness gives the values of '{name}', which is no function of the statement")
        if not rows or not all(rows) or (len(rows) > 1 and collections[name].op is MAPS):
            raise _bad_witness(f"the witness does not give one list of values for each function in '{name}'")
    return {name: tuple(tuple(map(read_rational, row)) for row in rows) for name, rows in witness.functions.items()}


def _read_numbers_and_world(statement: Statement, witness: StoredCase, largest: Sizes) -> Case:
    names = {spell_name(name): name for name in statement.numbers}  # an older report has γ where a formula has gamma
    values = {names.get(spell_name(name), name): read_rational(value) for name, value in witness.values.items()}
    if values.keys() != statement.numbers.keys():
        raise _bad_witness(f"the witness must give values for exactly: {', '.join(statement.numbers) or 'nothing'}")
    for name, value in values.items():
        if not statement.allows(name, value):
            raise _bad_witness(f"{name} cannot be {value}")
    check_sizes(values, largest)
    model = statement.model
    if model is None or not (witness.atoms or witness.family):
        return Case(values)
    try:
        sizes = {name: int(values[name]) for name in model.sizes}
        if witness.family is None:
            return _read_world(Judge(statement), model, values, witness)
        parameters = {name: read_rational(value) for name, value in witness.parameters.items()}
        member = _adapter(model.family(witness.family)).validate_python(parameters)
    except (ValidationError, LookupError, ValueError, TypeError, ZeroDivisionError, RecursionError, NoValue):
        raise _bad_witness(f"the witness does not describe a distribution of the model '{model.name}'") from None
    if not member.fits(sizes):
        raise _bad_witness(f"the parameters describe no member of the {member.name} family")
    return Case(values, family=member)


def _bad_witness(cause: str) -> InputError:
    return InputError(cause, "run 'pacproofs verify --json' again for a fresh report", code="bad-witness")


def _read_world(judge: Judge, model: Model, values: Mapping[str, Rational], witness: StoredCase) -> Case:
    points = [model.setting.example(tuple(map(read_rational, atom.point)), atom.label) for atom in witness.atoms]
    if HUGE_EXPONENT.search(repr([witness.target, witness.extra])):
        raise _bad_witness("the witness has a number that is too long to write out")
    distribution = Distribution.of(zip(points, (read_rational(atom.mass) for atom in witness.atoms), strict=True))
    extra = None if model.setting.extra is None else _adapter(model.setting.extra).validate_python(witness.extra)
    world = World(_adapter(model.concepts.concept).validate_python(witness.target), distribution, extra)
    check_world(judge, Case(values, world), "the witness")
    if any(world.target(x) != atom.label for x, atom in zip(points, witness.atoms, strict=True)):
        raise _bad_witness("the witness has a label that its target does not give")
    return Case(values, world)


def replay_witness(statement: Statement, witness: Witness) -> Outcome:
    """Evaluate the stored statement on the stored case, with no search."""
    judge = Judge(statement)
    case = read_case(statement, witness)
    if judge.at_the_target:
        at_the_target = judge.at_the_target.judge(case, budget.EXACT, measure=False)
        if at_the_target.status == Status.FAILS:
            return at_the_target
    if not statement.members:
        return judge.judge(case, budget.EXACT, measure=False)
    stored = {spell_name(name): text for name, text in witness.members.items()}
    outcome = Outcome(Status.VACUOUS)
    for bits in reals.PRECISIONS:  # a member may be an enclosure, which has to be narrow enough
        try:
            for binding in judge.bindings(judge.run(case, bits, budget.EXACT)):
                if _stored_members(statement, binding) == stored:
                    outcome = judge.judge(case, budget.EXACT, binding, measure=False)
                    if outcome.status == Status.FAILS:
                        return outcome
        except TooClose as error:
            outcome = Outcome(Status.TOO_CLOSE, problem=str(error))
        except NoValue as error:
            return Outcome(Status.TOO_LARGE, problem=str(error))
        if outcome.status != Status.TOO_CLOSE:
            break
    return outcome
