"""The terms that a statement compares errors and masses with, such as eps. They only steer the search."""

from collections.abc import Iterator

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES, is_arithmetic
from pacproofs.core.logic.sorts import CONCEPT, NUMERIC, POINT, SAMPLE
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.compiler import Compiler
from pacproofs.engine.statement import Statement


def thresholds_of(statement: Statement, compiler: Compiler) -> list[Term]:
    thresholds: list[Term] = []
    for term in statement.terms:
        if term.op is ops.QUANTILE:
            thresholds.append(term.parts[-1])
        elif term.op in (*INEQUALITIES, ops.EQUAL) and term.parts[0].sort in NUMERIC:
            thresholds += _of_comparison(term, compiler)
        elif events.is_over_samples(term):
            thresholds += _of_mean(term, compiler)
    return [term for term in dict.fromkeys(thresholds) if not term.loose]


def _of_comparison(comparison: Term, compiler: Compiler) -> Iterator[Term]:
    left, right = comparison.parts
    for side, other in ((left, right), (right, left)):
        if other.op is ops.SUM or (other.op is ops.MEAN and other.parts[0] == ops.X):
            yield side
    if comparison.loose:
        return
    for mean in walk(comparison):
        if events.is_over_samples(mean) and compiler.shape(mean).is_mean_error:
            solved = events.solved_for(comparison, mean, positive=[])
            if solved and solved.left == mean:
                # For the mean error to pass a bound, enough samples must give an error well above it.
                yield template("min(2*a, (1 + a)/2)", solved.right)
                yield template("min(5*a/4, (3*a + 1)/4)", solved.right)


def _of_mean(mean: Term, compiler: Compiler) -> Iterator[Term]:
    shape = compiler.shape(mean)
    failure = compiler.shape(shape.reduction.mean).failure if shape.reduction else shape.failure
    if failure:
        yield from numbers_in(failure.threshold)
        return
    for inner in walk(mean.parts[1]):
        if inner.op in INEQUALITIES:
            for side in inner.parts:
                yield from numbers_in(side)


def numbers_in(term: Term) -> Iterator[Term]:
    """Yield its largest parts that need no world, such as the eps of `error(g) + eps`."""
    if not term.loose and not any(part.sort in (POINT, CONCEPT, SAMPLE) or part == ops.X for part in walk(term)):
        yield term
    elif is_arithmetic(term.op):
        for part in term.parts:
            yield from numbers_in(part)
    elif term.op in (ops.LEAST, ops.GREATEST):
        yield from numbers_in(term.parts[1])
