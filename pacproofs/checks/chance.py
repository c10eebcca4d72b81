"""The exact value of Pr(...) and E(...)."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pacproofs.checks.case import Run
from pacproofs.errors import TooLarge
from pacproofs.exact import reals
from pacproofs.exact.powers import PowerSum
from pacproofs.exact.reals import Real
from pacproofs.formula.tree import TARGET, Bind, Call, Formula, Name, parts, walk
from pacproofs.models.model import Law, Threshold
from pacproofs.probability import samples
from pacproofs.probability.samples import Detail, Sample

# Up to this many atoms the learner itself is run on every sample, even where a shortcut exists.
FEW_ATOMS = 3
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class FailureEvent(NamedTuple):
    """error(h) > threshold, or >= unless `strict`; or the opposite of that."""

    threshold: Formula
    strict: bool
    opposite: bool


def failure_event(node: Formula) -> FailureEvent | None:
    """Recognise Pr(error(h) > ...), however it is turned round."""
    if not isinstance(node, Bind) or node.op != "Pr":
        return None
    error = Call("error", (Call("learned", (TARGET, node.var), "concept"), TARGET), "real")
    event, negated = node.body, False
    while isinstance(event, Call) and event.op == "not":
        event, negated = event.args[0], not negated
    if not isinstance(event, Call) or event.op not in MIRRORED or error not in event.args:
        return None
    op, threshold = (event.op, event.args[1]) if event.args[0] == error else (MIRRORED[event.op], event.args[0])
    if node.var in threshold.free:
        return None
    return FailureEvent(threshold, op in (">", "<="), negated != (op in ("<", "<=")))


def detail(run: Run, counted: bool, learns: bool) -> Detail:
    return max(Detail.REPEATS if counted else Detail.SET, run.learner_detail if learns else Detail.SET)


def sample_use(sample: Name, *formulas: Formula) -> tuple[bool, bool]:
    """Whether the formulas count the sample's repeats, and whether they run the learner on it."""
    users = [node for formula in formulas for node in walk(formula) if any(p == sample for p in parts(node))]
    counted = any(isinstance(node, Bind) and node.op in ("sum", "prod") for node in users)
    return counted, any(isinstance(node, Call) and node.op == "learned" for node in users)


def every_sample(run: Run, level: Detail) -> Iterator[Sample]:
    points, m = run.world.distribution.points, run["m"]
    run.spend(samples.count_samples(len(points), m, level))
    return samples.samples(points, m, level)


def expectation(
    node: Bind, body: Callable[[Run], Any], code: Callable[[Formula], Callable[[Run], Any]]
) -> Callable[[Run], Real]:
    event = failure_event(node)
    threshold = code(event.threshold) if event else None
    use = sample_use(node.var, node.body)

    def evaluate(run: Run) -> Real:
        if event and threshold:
            law = shortcut(run, Threshold(threshold(run), event.strict, run.bits))
            if law is not None:
                failure = law(run.bits, run["m"])
                return reals.subtract(run.bits, 1, failure) if event.opposite else failure
        distribution, level = run.world.distribution, detail(run, *use)
        run.spend(samples.count_samples(len(distribution.points), run["m"], level))

        def value(sample: Sample) -> Any:
            run.bound[node.var.id] = sample
            return body(run)

        result: Real = 0
        for found, probability in samples.law(distribution, run["m"], level, value).items():
            if found != 0:
                term = probability(run.bits) if found == 1 else reals.multiply(run.bits, found, probability(run.bits))
                result = reals.add(run.bits, result, term)
        return result

    return evaluate


def shortcut(run: Run, fails: Threshold) -> Law | None:
    """A family's closed form or the model's own method, where one applies."""
    model = run.model
    if model is None or model.shortcuts is None or not model.has_shortcuts:
        return None
    if run.family and (run.family.atoms(run.sizes) > FEW_ATOMS or max(run.sizes.values(), default=0) > 8):
        with suppress(TooLarge):
            law = run.family.failure(run.sizes, fails)
            counts = [*law.coefficients.values()] if isinstance(law, PowerSum) else [1] * 40
            digits = max(map(abs, counts), default=0).bit_length()
            run.spend(30 + len(counts) * (4 + digits // 100))
            return law
    if model.shortcuts.failure and len(run.world.distribution.points) > 2 * FEW_ATOMS:
        return model.shortcuts.failure(run, fails)
    return None
