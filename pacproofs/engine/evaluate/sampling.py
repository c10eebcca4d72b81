"""How much of a sample a formula reads, which says how few samples have to be listed."""

from collections.abc import Callable, Iterator

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.core.probability import samples
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.engine.evaluate.case import Run

READ_AS_A_SET = (ops.ALL, ops.ANY, ops.FILTER, ops.IMAGE, ops.LEAST, ops.GREATEST, ops.SUBSETS, ops.FINITE, ops.LEARN)
READ_WITH_REPEATS = (ops.SUM, ops.PRODUCT, ops.SIZE)


def detail_read(sample: Var, *formulas: Term) -> Callable[[Run], Detail]:
    """Say how much of the sample the formulas read. If they run the learner, that depends on the run too."""
    readers = [term for formula in formulas for term in walk(formula) if sample in term.parts]
    detail = max((_detail_of(reader, sample) for reader in readers), default=Detail.SET)
    if any(reader.op is ops.LEARN for reader in readers):
        return lambda run: max(detail, run.of_model.learner.detail(run.world))
    return lambda run: detail


def _detail_of(reader: Term, sample: Var) -> Detail:
    if isinstance(reader, Bind) and reader.body == sample:
        return Detail.ORDER  # the sample is the value of the body, and not what the loop ranges over
    if reader.op in READ_AS_A_SET or (reader.op is ops.IN and reader.parts[0] != sample):
        return Detail.SET
    if reader.op in READ_WITH_REPEATS:
        return Detail.REPEATS
    return Detail.ORDER


def every_sample(run: Run, detail: Detail) -> Iterator[Sample]:
    """List one sample of m draws from each group that this detail tells apart."""
    points, m = run.world.distribution.points, run["m"]
    run.spend(samples.count_samples(len(points), m, detail))
    return samples.samples(points, m, detail)
