"""A case, and why a statement fails on it, in words and numbers that a person can check by hand."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pacproofs.checks.case import Case, Run
from pacproofs.checks.judge import Binding, Judge, Margin
from pacproofs.errors import NoValue, TooClose
from pacproofs.exact import enclosure, reals
from pacproofs.exact.decimals import approximate, readable
from pacproofs.exact.reals import Rational, Real
from pacproofs.formula.text import text
from pacproofs.formula.tree import COMPARISONS, SAMPLE, TARGET, Bind, Call, Formula, Num, Sort, element, operator, walk
from pacproofs.probability.distribution import point_text

MOST_LISTED = 20
MOST_LINES = 12


def member_text(value: Any, sort: Sort) -> str:
    if sort == "point":
        return point_text(value)
    if inner := element(sort):
        listed = ", ".join(member_text(member, inner) for member in value)
        return f"[{listed}]" if sort == "sample" else f"{{{listed}}}"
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
    has_world = case.world or (case.family and case.family.atoms(run.sizes) <= MOST_LISTED // 2)
    if (
        statement.model
        and has_world
        and ({TARGET, SAMPLE} & statement.free or statement.operators & {"mass", "learned"})
    ):
        with suppress(NoValue):
            world = run.world
            if TARGET in statement.free:
                yield f"the target c is: {world.target}"
            for x, mass in zip(world.distribution.points, world.distribution.masses, strict=True):
                label = f", label {int(world.target(x))}" if TARGET in statement.free else ""
                yield f"point {point_text(x)}: mass {readable(mass)}{label}"
            if statement.model.adversary:
                yield from statement.model.adversary.describe(world)[:MOST_LISTED]
    for name, _ in statement.members:
        shown = member_text(run.bound[name.id], name.sort)
        yield f"the sample S shows the points {shown}" if name == SAMPLE else f"{name.id} is: {shown}"
    learned = Call("learned", (TARGET, SAMPLE), "concept")
    if statement.model and any(node == learned for formula in statement.formulas for node in walk(formula)):
        h = run.learned(run.world.target, run.bound["S"])
        points = run.world.distribution.points[:MOST_LISTED]
        named = "__str__" in vars(type(h))
        yield (f"h is: {h}" if named else f"h is true on {member_text([x for x in points if h(x)], 'set[point]')}")


def _why(judge: Judge, run: Run, node: Formula, truth: bool) -> Iterator[str]:
    """Follow the parts that give the formula this truth value, down to comparisons."""

    def has(part: Formula, wanted: bool) -> bool:
        try:
            return bool(judge.value(run, part)) == wanted
        except TooClose:
            raise
        except NoValue:
            return False

    match node:
        case Call("not", (inner,)):
            yield from _why(judge, run, inner, not truth)
        case Call("implies", (premise, conclusion)) if not truth:
            yield from _why(judge, run, premise, True)
            yield from _why(judge, run, conclusion, False)
        case Call("and" | "or" as op, args):
            agreeing = (arg for arg in args if has(arg, truth))
            for arg in islice(agreeing, None if (op == "and") == truth else 1):
                yield from _why(judge, run, arg, truth)
        case Call("same", args) if args[0].sort == "bool":
            for arg in args:
                yield from _why(judge, run, arg, has(arg, True))
        case Bind("all" | "any" as op, var, over, where, body):
            settled_by_one = (op == "any") == truth
            members = list(islice(judge.value(run, over), 10**5 if settled_by_one else 5))
            if not settled_by_one:
                yield f"{text(node)} is {str(truth).lower()}"
            for member in members if settled_by_one or len(members) < 5 else ():
                run.bound[var.id] = member
                if has(where, True) and has(body, truth):
                    lines = _why(judge, run, body, truth)
                    yield from (f"for {text(var)} = {member_text(member, var.sort)}: {line}" for line in lines)
                    if settled_by_one:
                        return
        case Call(op, (left, right)) if op in COMPARISONS:
            values = judge.value(run, left), judge.value(run, right)
            if run.bits < reals.PRECISIONS[2] and not all(map(enclosure.is_narrow, values)):
                raise TooClose("more digits are needed to print a value")
            sides = sides_text(*values)
            names = [
                text(side) if len(text(side)) <= 24 else f"the {at} side"
                for side, at in ((left, "left"), (right, "right"))
            ]
            named = [
                f"{name} = {shown}"
                for side, name, shown in zip((left, right), names, sides, strict=True)
                if _says_more(side)
            ]
            yield f"{text(node)} is {str(truth).lower()}" + (f": {' and '.join(named)}" if named else "")
        case _:
            yield f"{text(node)} is {str(truth).lower()}"


def _says_more(side: Formula) -> bool:
    """Whether it is more than a numeral or a plain fraction."""
    return not all(isinstance(part, Num) or operator(part) == "/" for part in walk(side))
