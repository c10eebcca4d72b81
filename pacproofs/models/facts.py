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
    """A size is a name such as n, or the formula size(H) or size(X)."""
    return {name: Var(name, INT, fixed=not model.setting.premises) for name in model.sizes if name.isidentifier()}


def targets(model: Model) -> Term:
    return ops.C if "C" in model.concepts.vocabulary else ops.H


@cache
def premises(model: Model) -> tuple[Term, ...]:
    """Those that every statement about the model has."""
    own = map(Scope(size_variables(model), {}, INTERNAL).read, model.setting.premises)
    return call(ops.IN, TARGET, targets(model)), ops.at_most(Num(model.setting.least_m), SAMPLE_SIZE), *own


@cache
def facts(model: Model) -> Mapping[Assumption, bool]:
    """Each fact, and whether it is sure. It is not if it is only what a user's Python declares."""
    concepts, read = model.concepts, Scope(size_variables(model), {}, INTERNAL).read
    sure: dict[str, tuple[object, ...]] = {f"{size} >= 1": () for size in model.sizes if not model.setting.premises}
    dimension = f"dimension == {concepts.dimension}" if concepts.dimension else "dimension >= 1"
    sure[dimension] = (ops.COORDINATE, ops.DIMENSION.op)
    sure |= {"C == H": (ops.LEARN, ops.C.op)} if targets(model) == ops.H else {}
    declared = [EXTENSIONAL] if concepts.wording is None else []  # parameters can differ where concepts do not
    for name, op in {"X": None, **concepts.symbols}.items():
        args = [Var(f"a{place}", sort) for place, sort in enumerate(op.takes if op else ()) if sort]
        if op is not ops.SAMPLES and name not in concepts.infinite:
            declared += _finite(name, call(op, *args) if op else ops.X, (), ("whole", op or ops.X))
    return {
        **{Assumption(fact, Sequent((), read(fact)), about=about): True for fact, about in sure.items()},
        **dict.fromkeys(model.given, True),
        **dict.fromkeys(declared, not concepts.python),
    }


def _finite(name: str, term: Term, given: tuple[Term, ...], about: object) -> Iterator[Assumption]:
    """A collection is finite, and so are those that it holds. X, H and C are not empty."""
    if sort := members(term.sort):
        given += (call(ops.DEFINED, term),) if term.parts else ()
        not_empty = term in (ops.X, ops.H, ops.C)
        yield Assumption(
            f"{name} is finite",
            Sequent(given, template("size(a) >= 1 and any(True for x in a)" if not_empty else "finite(a)", term)),
            about=(about,),
        )
        member = Var("member", sort, len(given))
        yield from _finite(f"each member of {name}", member, (*given, call(ops.IN, member, term)), term.op or about)
