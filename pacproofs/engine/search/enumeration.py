"""Checking a statement on every case of a finite scope."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product

from pacproofs.core.logic.operators import LEARN, TARGET, THE_SAMPLE
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import walk
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Outcome, Status
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.errors import NoValue, TooLarge
from pacproofs.models import World

FUEL = 100_000
FUEL_ON_REQUEST = 8_000_000
LARGEST_M = 2
MOST_POINTS = 4096
MOST_BLOCKS = 100_000
MOST_LISTED = 40


def enumerate_cases(judge: Judge, scope: Mapping[str, int], evidence: Evidence) -> None:
    """Fill in `evidence.scope` with the values of the numbers for which every case was decided."""
    numbers = Numbers(judge)
    ranges = _ranges(numbers, scope)
    if ranges is None:
        return
    limit = evidence.work + (FUEL_ON_REQUEST if scope else FUEL)
    whole, count, skipped = [], 0, False
    for block in sorted(product(*ranges.values()), key=sum):
        values = dict(zip(ranges, block, strict=True))
        if evidence.work >= limit:
            skipped = True
        elif numbers.admits(values):
            met = _block(judge, values, evidence, limit)
            if evidence.counterexample:
                return
            skipped |= met is None
            if met:
                whole.append(block)
                count += met
    if whole and not (skipped and len(whole) > MOST_LISTED):
        evidence.enumerated, evidence.scope = count, _describe(judge, list(ranges), whole, skipped)


def _ranges(numbers: Numbers, scope: Mapping[str, int]) -> dict[str, range] | None:
    statement = numbers.statement
    model = statement.model if statement.is_about_model else None
    if REAL in numbers.sorts.values():
        return None
    if model and ("X" in model.concepts.infinite or (statement.is_about_masses and not model.setting.is_uniform)):
        return None
    defaults = {**model.sizes, "m": LARGEST_M} if model else {}
    ranges: dict[str, range] = {}
    blocks = 1
    for name in numbers.order:
        # A range may depend on earlier variables, as in k <= n. Its widest is taken to be near their ends.
        ends = [{other: span[end % len(span)] for other, span in ranges.items()} for end in (0, 1, -1)]
        allowed = [int(value) for values in ends for value in numbers.choices(name, values).every]
        if not allowed:
            return None
        low, high = min(allowed), max(allowed)
        is_open = [
            any(numbers.admits({**values, name: far}, name) for values in ends) for far in (low - 1, 2 * abs(high) + 1)
        ]
        if name in scope or is_open[1]:
            if name not in scope and name not in defaults:
                return None
            high = max(low, min(high, scope[name]) if name in scope else defaults[name])
        blocks *= high - low + 1
        if (is_open[0] and not ranges) or blocks > MOST_BLOCKS:
            return None
        ranges[name] = range(low, high + 1)
    return ranges


def _block(judge: Judge, values: Values, evidence: Evidence, limit: int) -> int | None:
    """The number of cases with these values that met the premises, or None if one was not decided."""
    met = 0
    try:
        for case, outcome in _outcomes(judge, values, lambda: limit - evidence.work):
            evidence.note(case, outcome)
            if outcome.status not in (Status.HOLDS, Status.VACUOUS) or outcome.guessed or evidence.work >= limit:
                return None
            met += outcome.met
    except NoValue:
        return None
    return met


def _outcomes(judge: Judge, values: Values, fuel: Callable[[], int]) -> Iterator[tuple[Case, Outcome]]:
    statement = judge.statement
    model = statement.model
    needs_world = {TARGET, THE_SAMPLE} & statement.free or statement.is_about_masses
    if model is None or not needs_world:
        yield Case(values), judge.judge(Case(values), fuel())
        return
    scene = judge.run(Case(values), fuel=fuel())
    points = list(islice(scene.points, MOST_POINTS + 1))
    if (
        len(points) > MOST_POINTS
        or not scene.points.complete
        or (TARGET in statement.free and not scene.targets.complete)
    ):
        raise TooLarge("there are too many points to list")
    # Every sample that any distribution can give has positive probability under the uniform one.
    uniform = Distribution.uniform(points)
    every_extra = model.setting.every_extra
    if every_extra and any(node.op is LEARN for _, over in statement.members for node in walk(over)):
        raise TooLarge("the members depend on the learner")
    targets = scene.targets
    for target in targets if TARGET in statement.free else islice(targets, 1):
        case = Case(values, World(target, uniform, next(every_extra()) if every_extra else None))
        if every_extra is None or not statement.is_about_learner:
            yield case, judge.judge(case, fuel())
            continue
        # Learners are tried for each binding on its own, since each asks them only a few questions.
        for binding in judge.bindings(judge.run(case, fuel=fuel())):
            for extra in every_extra():
                one = Case(values, World(target, uniform, extra))
                yield one, judge.judge(one, fuel(), binding, measure=False)


def _describe(judge: Judge, names: list[str], blocks: list[tuple[int, ...]], skipped: bool) -> str:
    statement = judge.statement
    if skipped:
        listed = ", ".join(f"({', '.join(map(str, block))})" for block in sorted(blocks))
        found = [f"({', '.join(names)}) among {listed}"]
    else:
        spans = [
            (name, min(column), max(column)) for name, column in zip(names, zip(*blocks, strict=True), strict=True)
        ]
        found = [f"{name} = {low}" if low == high else f"{name} from {low} to {high}" for name, low, high in spans]
    found += ["every target"] * (TARGET in statement.free) + ["every sample"] * (THE_SAMPLE in statement.free)
    if statement.model and statement.model.learn is None and statement.is_about_learner:
        found.append("every learner")
    found += [f"every {name.name}" for name, over in statement.declared if over]
    return ", ".join(found) or "the one case"
