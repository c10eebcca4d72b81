"""A case, and why a statement fails on it, in words and numbers that a person can check by hand."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.decimals import approximate, readable
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.formula.shattering import shattered_set
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, INEQUALITIES, NEGATE
from pacproofs.core.logic.operators import TARGET, THE_SAMPLE
from pacproofs.core.logic.sorts import BOOL, NUMERIC, POINT, SAMPLE, Sort, members, set_of
from pacproofs.core.logic.terms import Bind, Call, Num, Term, substitute, walk
from pacproofs.core.probability.distribution import point_text
from pacproofs.engine.evaluate import shattering
from pacproofs.engine.evaluate.case import Case, Run, slot
from pacproofs.engine.evaluate.judge import Binding, Judge, Margin
from pacproofs.engine.evaluate.sets import is_complete
from pacproofs.errors import NoValue, TooClose

MOST_LISTED = 20
MOST_LINES = 12
LONGEST_MEMBER = 14_000  # bits, past which Python prints no whole number


def member_text(value: Any, sort: Sort) -> str:
    if sort == POINT:
        return point_text(value)
    if inner := members(sort):
        listed = ", ".join(member_text(member, inner) for member in (value if is_complete(value) else islice(value, 5)))
        listed += "" if is_complete(value) else ", ..."
        return f"[{listed}]" if sort == SAMPLE else f"{{{listed}}}"
    if sort in NUMERIC and (isinstance(value, Interval) or reals.length(value) > LONGEST_MEMBER):
        return f"~{approximate(value, 15)}"
    return str(value)


def values_text(case: Case) -> str:
    return ", ".join(f"{name} = {_short(value)}" for name, value in case.values.items())


def _short(value: Rational) -> str:
    return readable(value, 15).partition(" (")[0]


def sides_text(small: Real, large: Real) -> tuple[str, str]:
    """With enough digits to tell the two apart."""
    digits = next((n for n in (6, 10, 15) if approximate(small, n) != approximate(large, n)), 18)
    return readable(small, digits), readable(large, digits)


def closest_text(margin: Margin, case: Case) -> str:
    small, large = (side.partition("(")[2].rstrip(")") or side for side in sides_text(margin.small, margin.large))
    place = f" at {values_text(case)}" if case.values else ""
    return f"{small} against {large}{place}" + (f", on the {case.family.name} family" if case.family else "")


def explain(judge: Judge, case: Case, binding: Binding, fuel: int) -> list[str]:
    run = judge.run(case, fuel=fuel)
    run.bound.update(binding)
    return [*_setting(judge, case, run), *reasons(judge, case, binding, fuel, truth=False)]


def reasons(judge: Judge, case: Case, binding: Binding, fuel: int, *, truth: bool) -> list[str]:
    """The values that give the conclusion this truth value."""

    def attempt(bits: int) -> list[str]:
        run = judge.run(case, bits, fuel, lenient=truth)
        run.bound.update(binding)
        judge.value(run, judge.statement.show)
        return list(islice(_why(judge, run, judge.statement.show, truth), MOST_LINES))

    return reals.refine(attempt)


def _setting(judge: Judge, case: Case, run: Run) -> Iterator[str]:
    statement = judge.statement
    if case.values:
        yield values_text(case)
    if case.family:
        yield case.family.describe(run.sizes)
    if run.outlined:
        yield from (f"{var.name} is a hypothesis with the least error" for var, _ in statement.members)
        return
    has_world = case.world or (case.family and case.family.atoms(run.sizes) <= MOST_LISTED // 2)
    model = statement.model
    weighed = statement.is_about_masses or statement.is_about_learner
    if model and has_world and ({TARGET, THE_SAMPLE} & statement.free or weighed):
        with suppress(NoValue):
            world, labelled = run.world, TARGET in statement.free or model.setting.noisy
            if labelled and not model.setting.noisy:
                yield f"the target c is: {world.target}"
            alike: dict[tuple[object, str], list[str]] = {}  # many atoms are listed by their mass and label
            for x, mass in zip(world.distribution.points, world.distribution.masses, strict=True):
                about = f"mass {readable(mass)}" + (f", label {int(world.target(x))}" if labelled else "")
                key = mass if len(world.distribution.points) > MOST_LISTED // 2 else x
                alike.setdefault((key, about), []).append(point_text(model.setting.point(x)))
            for (_, about), points in alike.items():
                yield f"points {', '.join(points)}: each has {about}" if points[1:] else f"point {points[0]}: {about}"
            yield from model.setting.describe(world)[:MOST_LISTED]
    for var, _ in statement.members:
        shown = member_text(run.bound[var.name], var.sort)
        yield f"the sample S shows the points {shown}" if var == THE_SAMPLE else f"{var.name} is: {shown}"
    if ops.call(ops.LEARN, TARGET, THE_SAMPLE) in statement.terms:
        with suppress(NoValue):
            h = run.learned(run.world.target, run.bound["S"])
            positive = [x for x in run.world.distribution.points[:MOST_LISTED] if h(x)]
            named = any("__str__" in vars(kind) for kind in type(h).__mro__[:-1])
            yield f"h is: {h}" if named else f"h is true on {member_text(positive, set_of(POINT))}"


def _why(judge: Judge, run: Run, node: Term, truth: bool) -> Iterator[str]:
    """Follow the parts that give the formula this truth value, down to comparisons."""

    def has(part: Term, wanted: bool) -> bool:
        try:
            return bool(judge.value(run, part)) == wanted
        except TooClose:
            raise
        except NoValue:
            return False

    def shown(term: Term) -> str:
        """An opened variable gets back the identity under which its lets were labelled."""
        return judge.statement.scope.text(substitute(term, judge.compiler.written))

    match node:
        case _ if (shattering.is_comparison(node) or shattered_set(node)) and shattering.has_one_class(run):
            yield from shattering.reasons(run, node, judge.compiler.code, shown)
        case Call(ops.NOT, (inner,)):
            yield from _why(judge, run, inner, not truth)
        case Call(ops.IMPLIES, (premise, conclusion)) if not truth:
            yield from _why(judge, run, premise, True)
            yield from _why(judge, run, conclusion, False)
        case Call(ops.AND | ops.OR as op, args):
            agreeing = (arg for arg in args if has(arg, truth))
            for arg in islice(agreeing, None if (op is ops.AND) == truth else 1):
                yield from _why(judge, run, arg, truth)
        case Call(ops.EQUAL, args) if args[0].sort == BOOL:
            for arg in args:
                yield from _why(judge, run, arg, has(arg, True))
        case Bind(ops.ALL | ops.ANY as op, over):
            settled_by_one, (var, body) = (op is ops.ANY) == truth, judge.compiler.open(node)
            listed = list(islice(judge.value(run, over), 10**4 if settled_by_one else 5))
            lines = [] if settled_by_one else [f"{shown(node)} is {str(truth).lower()}"]
            for member in listed if settled_by_one or len(listed) < 5 else ():
                run.bound[slot(var)] = member
                if has(body, truth):
                    lines += [
                        f"for {var.name} = {member_text(member, var.sort)}: {line}"
                        for line in _why(judge, run, body, truth)
                    ]
                    if settled_by_one:
                        break
            yield from lines or [f"{shown(node)} is {str(truth).lower()}"]
        case Call(op, (left, right)) if op in (*INEQUALITIES, ops.EQUAL) and left.sort in NUMERIC:
            values = judge.value(run, left), judge.value(run, right)
            if run.bits < reals.PRECISIONS[1 if run.bounded else 2] and not all(map(enclosure.is_narrow, values)):
                raise TooClose("more digits are needed to print a value")
            sides = sides_text(*values)
            names = [
                shown(side) if len(shown(side)) <= 24 else f"the {at} side"
                for side, at in ((left, "left"), (right, "right"))
            ]
            named = [
                f"{name} {'is' if value.startswith(('between', 'at ')) else '='} {value}"
                for side, name, value in zip((left, right), names, sides, strict=True)
                if _says_more(side)
            ]
            yield f"{shown(node)} is {str(truth).lower()}" + (f": {' and '.join(named)}" if named else "")
        case _:
            yield f"{shown(node)} is {str(truth).lower()}"


def _says_more(side: Term) -> bool:
    """Whether it is more than a numeral or a plain fraction."""
    return not all(isinstance(part, Num) or part.op in (DIVIDE, NEGATE) for part in walk(side))
