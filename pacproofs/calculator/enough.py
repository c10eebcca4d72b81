"""The proved theorems that say how many examples are enough for a model's learner: its own, and the general ones."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pacproofs.calculator.guarantee import Values
from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.core.exact import reals
from pacproofs.core.exact.decimals import readable
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.errors import NoValue
from pacproofs.models import Model
from pacproofs.models.scene import CLASS_SIZE, Sizes
from pacproofs.support import budget

FOR_A_FINITE_CLASS, FOR_A_DIMENSION = "finite-sharp", "vc-blumer"
MOST_POINTS = 1 << 16  # for which the functions on X are counted


class Theorem(NamedTuple):
    """A claim, at values of its own sizes for which it speaks of the learner in hand."""

    claim: Claim
    sizes: Values
    because: str | None = None  # why it applies, if it is about another model


def theorems_for(library: Library, model: Model, sizes: Sizes) -> Iterator[Theorem]:
    """Some may turn out to promise nothing about the error."""
    yield from (Theorem(claim, sizes) for claim in library.theorems_about(model) if not claim.table.assumed)
    if not (model.has_one_class and model.learner.fits) or model.has_user_code:
        return
    fits = "h is a member of H that fits its sample"
    if bound := _class_size(model, sizes):
        size, shown = bound
        yield Theorem(built_in(library, FOR_A_FINITE_CLASS), {CLASS_SIZE: size}, f"{fits}, and size(H) <= {shown}")
    elif dimension := _dimension(model, sizes):
        yield Theorem(built_in(library, FOR_A_DIMENSION), {"d": dimension}, f"{fits}, and vc(H) <= {dimension}")


def built_in(library: Library, name: str) -> Claim:
    """Our own theorem, even if a user has a claim of the same name."""
    return library.find(name, *BUILT_IN.with_claim(name))


def _class_size(model: Model, sizes: Sizes) -> tuple[int, str] | None:
    """An upper bound, with its text: the number of all the functions on X."""
    if "X" in model.concepts.infinite or not model.concepts.is_extensional:
        return None
    run = Run.of(model, Case(sizes), bits=reals.PRECISIONS[-1])
    with suppress(NoValue):
        points = sets.size(run, run.points)
        if isinstance(points, int) and points <= MOST_POINTS:
            return 2**points, f"2**{readable(points)}"
    return None


def _dimension(model: Model, sizes: Sizes) -> int | None:
    """Only that of a [[class]] is asked for. The built-in models have better theorems of their own."""
    with suppress(NoValue):
        if model.wording and (high := ends(Run.of(model, Case(sizes), fuel=budget.EXACT)).high) is not None:
            return max(1, high)
    return None
