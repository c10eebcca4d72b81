"""Checking a statement on every case of a finite scope."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product

from pacproofs.core.exact import reals
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, GREATER, LESS
from pacproofs.core.logic.operators import AND, EQUAL, IN, LEARN, OR, RANGE, SET, TARGET, THE_SAMPLE
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Term, walk
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Outcome, Status
from pacproofs.engine.search.evidence import Enumeration, Evidence
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.errors import NoValue, TooLarge
from pacproofs.models import World

ENUMERATION_WORK = 100_000
ENUMERATION_WORK_WITH_A_SCOPE = 8_000_000  # if the claim asks for one
LARGEST_ENUMERATED_M = 2  # unless the scope says otherwise
MOST_ENUMERATED_POINTS = 4096
MOST_COMBINATIONS = 100_000  # of the values of the numbers
MOST_COMBINATIONS_SHOWN = 40  # where they have gaps, and so must be shown one by one


def enumerate_cases(judge: Judge, scope: Mapping[str, int], evidence: Evidence) -> None:
    """Fill in `evidence.enumeration` with the values of the numbers at which every case was decided."""
    numbers = Numbers(judge)
    scope = {name: largest for name, largest in scope.items() if name in numbers.sorts}
    ranges = _ranges(numbers, scope)
    if ranges is None:
        return
    limit = evidence.work + (ENUMERATION_WORK_WITH_A_SCOPE if scope else ENUMERATION_WORK)
    decided = []
    cases = 0
    has_gaps = False
    for combination in sorted(product(*ranges.values()), key=sum):
        values = dict(zip(ranges, combination, strict=True))
        if evidence.work >= limit:
            has_gaps = True
            break
        if not numbers.admits(values):
            continue
        met = _decide_all(judge, values, evidence, limit)
        if evidence.counterexample:
            return
        if met is None:
            has_gaps = True
        elif met:
            decided.append(combination)
            cases += met
    if decided and not (has_gaps and len(decided) > MOST_COMBINATIONS_SHOWN):
        is_exhaustive = not has_gaps and _covers_all(numbers, ranges, {})
        evidence.enumeration = Enumeration(tuple(ranges), tuple(decided), has_gaps, cases, is_exhaustive)


def _ranges(numbers: Numbers, scope: Mapping[str, int]) -> dict[str, range] | None:
    """Return the range of each number, or None if the statement has no finite scope."""
    statement = numbers.statement
    if REAL in numbers.sorts.values():
        return None
    defaults: Mapping[str, int] = {}
    if not (statement.free or statement.is_about_masses or numbers.sorts):
        return {}  # it has one case, which may be decided without listing X
    if statement.model and statement.is_about_model:
        model = statement.model
        has_any_masses = statement.is_about_masses and not model.setting.is_uniform
        if "X" in model.concepts.infinite or has_any_masses:
            return None
        defaults = {**model.sizes, "m": LARGEST_ENUMERATED_M}

    ranges: dict[str, range] = {}
    combinations = 1
    for name in numbers.order:
        # A range may depend on earlier variables, as in k <= n. Its widest is taken to be near their ends.
        ends = [{other: span[place % len(span)] for other, span in ranges.items()} for place in (0, 1, -1)]
        allowed = [int(value) for values in ends for value in numbers.choices(name, values).every]
        if not allowed:
            return None
        low, high = min(allowed), max(allowed)
        is_open_below = any(numbers.admits({**values, name: low - 1}, name) for values in ends)
        is_open_above = any(numbers.admits({**values, name: 2 * abs(high) + 1}, name) for values in ends)
        if name in scope:
            high = max(low, min(high, scope[name]))
        elif is_open_above:
            if name not in defaults:
                return None
            high = max(low, defaults[name])
        combinations *= high - low + 1
        if (is_open_below and not ranges) or combinations > MOST_COMBINATIONS:
            return None
        ranges[name] = range(low, high + 1)
    return ranges


def _covers_all(numbers: Numbers, ranges: Mapping[str, range], earlier: Values) -> bool:
    """Whether the premises keep each of the remaining numbers within its range, given the earlier ones.

    The ranges come from a search for edges, which may miss some. This relies only on the form of the premises.
    """
    if len(earlier) == len(ranges):
        return True
    name = numbers.order[len(earlier)]
    low, high = ranges[name][0], ranges[name][-1]
    least = numbers.statement.least(name)
    premises = numbers.judge.premises
    is_closed_below = (least is not None and low <= least) or _rules_out(numbers, premises, name, earlier, low - 1, -1)
    if not is_closed_below or not _rules_out(numbers, premises, name, earlier, high + 1, 1):
        return False
    if name == numbers.order[-1]:
        return True
    extended = ({**earlier, name: value} for value in ranges[name])
    return all(_covers_all(numbers, ranges, values) for values in extended if numbers.admits(values, name))


def _rules_out(numbers: Numbers, premise: Term, name: str, earlier: Values, start: int, direction: int) -> bool:
    """Whether the premise is certainly not met by any value from `start` upwards, or downwards if `direction` is -1."""
    if premise.op in (AND, OR):
        each = (_rules_out(numbers, part, name, earlier, start, direction) for part in premise.parts)
        return any(each) if premise.op is AND else all(each)
    var = next((var for var in premise.free if var.name == name), None)
    if var is None:
        return False

    # The premise says that the variable is at most one of these bounds, or at least one of them if it goes downwards.
    bounds: Sequence[Term]
    is_strict = False
    if solved := events.solved_for(premise, var):
        signs = (LESS, AT_MOST) if direction == 1 else (GREATER, AT_LEAST)
        if solved.left != var or solved.sign not in signs:
            return False
        bounds, is_strict = [solved.right], solved.sign in (LESS, GREATER)
    elif premise.op is EQUAL and var in premise.parts:
        left, right = premise.parts
        bounds = [right if left == var else left]
    elif premise.op is IN and premise.parts[0] == var and premise.parts[1].op is SET:
        bounds = premise.parts[1].parts
    elif premise.op is IN and premise.parts[0] == var and premise.parts[1].op is RANGE:
        first, after = premise.parts[1].parts
        bounds, is_strict = ([after], True) if direction == 1 else ([first], False)
    else:
        return False

    def lies_beyond(bound: Term, bits: int) -> bool:
        # The run has only the earlier numbers, so a bound that depends on anything else has no value.
        value = numbers.judge.value(numbers.judge.run(Case(earlier), bits), bound)
        side = direction * reals.compare(bits, start, value)
        return side >= 0 if is_strict else side > 0

    try:
        return all(reals.refine(partial(lies_beyond, bound)) for bound in bounds)
    except NoValue:
        return False


def _decide_all(judge: Judge, values: Values, evidence: Evidence, limit: int) -> int | None:
    """Return the number of cases with these values that met the premises, or None if one was not decided."""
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


def _outcomes(judge: Judge, values: Values, fuel_left: Callable[[], int]) -> Iterator[tuple[Case, Outcome]]:
    statement = judge.statement
    model = statement.model
    needs_target = TARGET in statement.free
    needs_world = needs_target or THE_SAMPLE in statement.free or statement.is_about_masses
    if model is None or not needs_world:
        yield Case(values), judge.judge(Case(values), fuel_left())
        return
    run = judge.run(Case(values), fuel=fuel_left())
    points = list(islice(run.points, MOST_ENUMERATED_POINTS + 1))
    if len(points) > MOST_ENUMERATED_POINTS or not run.points.complete or (needs_target and not run.targets.complete):
        raise TooLarge("there are too many points to list")
    # Every sample that any distribution can give has positive probability under the uniform one.
    uniform = Distribution.uniform(points)
    every_extra = model.setting.every_extra
    if every_extra and any(term.op is LEARN for _, over in statement.members for term in walk(over)):
        raise TooLarge("the members depend on the learner")
    for target in run.targets if needs_target else islice(run.targets, 1):
        case = Case(values, World(target, uniform, next(every_extra()) if every_extra else None))
        if every_extra is None or not statement.is_about_learner:
            yield case, judge.judge(case, fuel_left())
            continue
        # Learners are tried for each binding on its own, since each asks them only a few questions.
        for binding in judge.bindings(judge.run(case, fuel=fuel_left())):
            for extra in every_extra():
                with_learner = Case(values, World(target, uniform, extra))
                yield with_learner, judge.judge(with_learner, fuel_left(), binding, measure=False)
