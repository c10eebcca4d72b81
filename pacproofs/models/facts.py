"""What a model says of itself, which every proof knows without naming it."""

from collections.abc import Iterator, Mapping
from functools import cache

from pacproofs.core.formula.resolve import INTERNAL, Scope, template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import SAMPLE_SIZE, TARGET, call
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import CONCEPT, INT, members
from pacproofs.core.logic.terms import Num, Term, Var
from pacproofs.models.model import Model

F, G = Var("f", CONCEPT), Var("g", CONCEPT)
EXTENSIONAL = Assumption(
    "concepts that agree everywhere are equal",
    Sequent((template("all(a(x) == b(x) for x in X)", F, G),), ops.equal(F, G)),
    about=("nothing: a tactic asks for it by itself",),
)


def size_variables(model: Model) -> dict[str, Term]:
    """Return the sizes that are names, such as n. The others are formulas: size(H) or size(X)."""
    is_fixed = not model.setting.premises  # otherwise a citation may give it another value
    return {name: Var(name, INT, fixed=is_fixed) for name in model.sizes if name.isidentifier()}


def targets(model: Model) -> Term:
    return ops.C if model.concepts.has_own_targets else ops.H


def _read(model: Model, formula: str) -> Term:
    return Scope(size_variables(model), {}, INTERNAL).read(formula)


@cache
def premises(model: Model) -> tuple[Term, ...]:
    """Return the premises that every statement about the model has."""
    return (
        call(ops.IN, TARGET, targets(model)),
        ops.at_most(Num(model.setting.least_m), SAMPLE_SIZE),
        *(_read(model, premise) for premise in model.setting.premises),
    )


@cache
def facts(model: Model) -> Mapping[Assumption, bool]:
    """Return each fact, and whether it is sure. It is not if it is only what a user's Python declares."""
    return {
        **dict.fromkeys(_true_by_construction(model), True),
        **dict.fromkeys(model.given, True),
        **dict.fromkeys(_declared(model), not model.concepts.has_user_code),
    }


def _true_by_construction(model: Model) -> Iterator[Assumption]:
    def fact(formula: str, *about: object) -> Assumption:
        return Assumption(formula, Sequent((), _read(model, formula)), about=about)

    if not model.setting.premises:  # otherwise those say all that is known of the sizes
        for size in model.sizes:
            yield fact(f"{size} >= 1")
    coordinates = model.domain.coordinates
    yield fact(f"dimension == {coordinates}" if coordinates else "dimension >= 1", ops.COORDINATE, ops.DIMENSION.op)
    if not model.concepts.has_own_targets:
        yield fact("C == H", ops.LEARN, ops.C.op)


def _declared(model: Model) -> Iterator[Assumption]:
    """List what the class declares: when concepts are equal, and that all but its `infinite` collections are finite."""
    concepts = model.concepts
    if concepts.is_extensional:
        yield EXTENSIONAL
    if "X" not in concepts.infinite:
        yield from _finite("X", ops.X, (), about=("whole", ops.X))
    for name, op in concepts.symbols.items():
        if op is not ops.SAMPLES and name not in concepts.infinite:
            args = [Var(f"a{place}", sort) for place, sort in enumerate(op.takes) if sort]
            yield from _finite(name, call(op, *args), (), about=("whole", op))


def _finite(name: str, term: Term, given: tuple[Term, ...], about: object) -> Iterator[Assumption]:
    """Say that the term is finite if it is a collection, and so are the collections that it holds."""
    member_sort = members(term.sort)
    if member_sort is None:
        return
    if term.parts:
        given = (*given, call(ops.DEFINED, term))
    if term in (ops.X, ops.H, ops.C):  # which are not empty, either
        conclusion = template("size(a) >= 1 and any(True for x in a)", term)
    else:
        conclusion = template("finite(a)", term)
    yield Assumption(f"{name} is finite", Sequent(given, conclusion), about=(about,))
    member = Var("member", member_sort, len(given))
    yield from _finite(f"each member of {name}", member, (*given, call(ops.IN, member, term)), term.op or about)
