"""The facts of a case, and why a statement fails on it: what a person needs in order to check it by hand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.decimals import approximate, reading
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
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
from pacproofs.models.scene import CLASS_SIZE
from pacproofs.report import Facts, Member, Points, Reason, Side
from pacproofs.support.reading import Reading

MOST_LISTED = 20  # notes on a world, and points on which a hypothesis is tried
FEW_POINTS = 10  # more than this are listed in groups, or described by their family alone
MOST_REASONS = 12
FEW_MEMBERS = 4  # a loop over more is not gone through member by member
MOST_MEMBERS_TRIED = 10_000  # in the search for the one that settles a loop
LONGEST_MEMBER = 14_000  # bits, past which Python prints no whole number
POSITIONS: tuple[Literal["left", "right"], ...] = ("left", "right")


def member_text(value: Any, sort: Sort) -> str:
    """A value as a witness stores it. Replay finds the member again by this text, so it must not change."""
    if sort == POINT:
        return point_text(value)
    if inner := members(sort):
        if is_complete(value):
            listed = ", ".join(member_text(member, inner) for member in value)
        else:
            listed = ", ".join(member_text(member, inner) for member in islice(value, 5)) + ", ..."
        return f"[{listed}]" if sort == SAMPLE else f"{{{listed}}}"
    if sort in NUMERIC and (isinstance(value, Interval) or reals.length(value) > LONGEST_MEMBER):
        return f"~{approximate(value, 15)}"
    return str(value)


def values_text(case: Case) -> str:
    return Facts(values=_values(case)).values_text()


def _values(case: Case) -> dict[str, Reading]:
    return {name: _exact_if_short(value) for name, value in case.values.items()}


def _exact_if_short(value: Rational) -> Reading:
    shown = reading(value, 15)
    return shown if shown.exact is None else Reading(exact=shown.exact)


def _told_apart(left: Real, right: Real) -> tuple[Reading, Reading]:
    """Two numbers, with enough digits to show that they differ."""
    digits = next((n for n in (6, 10, 15) if approximate(left, n) != approximate(right, n)), 18)
    return reading(left, digits), reading(right, digits)


def closest_text(margin: Margin, case: Case) -> str:
    """The case that came nearest to failing, with its two sides as decimals."""
    small, large = (
        side if side.rounded is None else Reading(rounded=side.rounded)
        for side in _told_apart(margin.small, margin.large)
    )
    text = f"{small} against {large}"
    if case.values:
        text += f" at {values_text(case)}"
    if case.family:
        text += f", on the {case.family.name} family"
    return text


def facts_of(judge: Judge, case: Case, binding: Binding, fuel: int) -> Facts:
    """The facts of a case on which the statement fails."""
    statement = judge.statement
    run = judge.run(case, fuel=fuel)
    run.bound.update(binding)
    values = _values(case)
    if not _is_about_the_class(judge) and not case.family:
        values.pop(CLASS_SIZE, None)
    facts: dict[str, Any] = {"values": values}
    if case.family:
        facts["family"] = case.family.describe(run.sizes)
    if run.outlined:
        facts["members"] = [Member(name=var.name, value=None) for var, _ in statement.members]
    else:
        if _shows_world(judge, case, run):
            with suppress(NoValue):
                facts |= _world(judge, run)
        if case.world or "points" in facts:
            facts["notes"] = _notes(judge, run)
        facts["members"] = [
            Member(name=var.name, value=member_text(run.bound[var.name], var.sort), is_the_sample=var == THE_SAMPLE)
            for var, _ in statement.members
        ]
        if ops.call(ops.LEARN, TARGET, THE_SAMPLE) in statement.terms:
            with suppress(NoValue):
                facts |= _hypothesis(run)
    return Facts(**facts, reasons=_reasons(judge, case, binding, fuel, truth=False))


def _is_about_the_class(judge: Judge) -> bool:
    return judge.statement.is_about_learner or ops.H in judge.statement.terms


def _shows_world(judge: Judge, case: Case, run: Run) -> bool:
    """Whether the statement depends on the target or the distribution, and they are small enough to write out."""
    statement = judge.statement
    is_small = case.world is not None or (case.family is not None and case.family.atoms(run.sizes) <= FEW_POINTS)
    names_it = TARGET in statement.free or THE_SAMPLE in statement.free
    matters = names_it or statement.is_about_masses or statement.is_about_learner
    return statement.model is not None and is_small and matters


def _world(judge: Judge, run: Run) -> dict[str, Any]:
    setting, world = run.of_model.setting, run.world
    has_labels = TARGET in judge.statement.free or (setting.noisy and _is_about_the_class(judge))
    is_grouped = len(world.distribution.points) > FEW_POINTS
    groups: dict[tuple[object, int | None], Points] = {}
    for x, mass in zip(world.distribution.points, world.distribution.masses, strict=True):
        label = int(world.target(x)) if has_labels else None
        key = (mass if is_grouped else x, label)
        if key not in groups:
            groups[key] = Points(points=[], mass=reading(mass), label=label)
        groups[key].points.append(point_text(setting.point(x) if has_labels else x))
    return {
        "target": str(world.target) if has_labels and not setting.noisy else None,
        "points": list(groups.values()),
    }


def _notes(judge: Judge, run: Run) -> list[str]:
    """The rest of the world, such as a class that the adversary chose."""
    notes = run.of_model.setting.describe(run.world) if _is_about_the_class(judge) else []
    left_out = len(notes) - MOST_LISTED
    return [*notes[:MOST_LISTED], *([f"and {left_out:,} more"] if left_out > 0 else [])]


def _hypothesis(run: Run) -> dict[str, str]:
    h = run.learned(run.world.target, run.bound["S"])
    describes_itself = any("__str__" in vars(kind) for kind in type(h).__mro__ if kind is not object)
    if describes_itself:
        return {"hypothesis": str(h)}
    positive = [x for x in run.world.distribution.points[:MOST_LISTED] if h(x)]
    return {"hypothesis_holds_on": member_text(positive, set_of(POINT))}


def reasons(judge: Judge, case: Case, binding: Binding, fuel: int, *, truth: bool) -> list[str]:
    """In sentences, the values that give the conclusion this truth value."""
    return Facts(reasons=_reasons(judge, case, binding, fuel, truth=truth)).lines()


def _reasons(judge: Judge, case: Case, binding: Binding, fuel: int, *, truth: bool) -> list[Reason]:
    def attempt(bits: int) -> list[Reason]:
        run = judge.run(case, bits, fuel, lenient=truth)
        run.bound.update(binding)
        judge.value(run, judge.statement.show)
        return list(islice(_Explainer(judge, run).why(judge.statement.show, truth), MOST_REASONS))

    return reals.refine(attempt)


@dataclass(frozen=True)
class _Explainer:
    judge: Judge
    run: Run

    def why(self, term: Term, truth: bool) -> Iterator[Reason]:
        """Follow the parts that give the formula this truth value, down to comparisons."""
        match term:
            case _ if shattering.is_answered(term, self.run):
                yield shattering.reason(self.run, term, self.judge.compiler.code, self.shown)
            case Call(ops.NOT, (inner,)):
                yield from self.why(inner, not truth)
            case Call(ops.IMPLIES, (premise, conclusion)) if not truth:
                yield from self.why(premise, True)
                yield from self.why(conclusion, False)
            case Call(ops.AND | ops.OR as op, parts):
                one_settles_it = (op is ops.OR) == truth
                for part in parts:
                    if self.has(part, truth):
                        yield from self.why(part, truth)
                        if one_settles_it:
                            break
            case Call(ops.EQUAL, sides) if sides[0].sort == BOOL:
                for side in sides:
                    yield from self.why(side, self.has(side, True))
            case Bind(ops.ALL | ops.ANY):
                yield from self.of_loop(term, truth)
            case Call(op, (left, right)) if op in (*INEQUALITIES, ops.EQUAL) and left.sort in NUMERIC:
                yield Reason(formula=self.shown(term), truth=truth, sides=self.sides(left, right))
            case _:
                yield Reason(formula=self.shown(term), truth=truth)

    def of_loop(self, loop: Bind, truth: bool) -> list[Reason]:
        """The one member that settles it or, if it takes all of them and they are few, each member."""
        var, body = self.judge.compiler.open(loop)
        whole = Reason(formula=self.shown(loop), truth=truth)
        collection = self.judge.value(self.run, loop.over)

        def of_member(member: Any) -> list[Reason] | None:
            self.run.bound[slot(var)] = member
            if not self.has(body, truth):
                return None
            choice = (var.name, member_text(member, var.sort))
            return [reason.model_copy(update={"where": [choice, *reason.where]}) for reason in self.why(body, truth)]

        if (loop.op is ops.ANY) == truth:
            for member in list(islice(collection, MOST_MEMBERS_TRIED)):
                if (settling := of_member(member)) is not None:
                    return settling or [whole]
            return [whole]
        listed = list(islice(collection, FEW_MEMBERS + 1))
        if len(listed) > FEW_MEMBERS:
            return [whole]
        return [whole, *(reason for member in listed for reason in of_member(member) or ())]

    def sides(self, left: Term, right: Term) -> list[Side]:
        """The value of each side that is more than a numeral."""
        values = self.judge.value(self.run, left), self.judge.value(self.run, right)
        enough_bits = reals.PRECISIONS[1 if self.run.bounded else 2]
        if self.run.bits < enough_bits and not all(map(enclosure.is_narrow, values)):
            raise TooClose("more digits are needed to print a value")
        return [
            Side(formula=self.shown(side), position=position, value=value)
            for side, position, value in zip((left, right), POSITIONS, _told_apart(*values), strict=True)
            if not _is_numeral(side)
        ]

    def has(self, part: Term, truth: bool) -> bool:
        try:
            return bool(self.judge.value(self.run, part)) == truth
        except TooClose:
            raise  # so that it is tried with more digits
        except NoValue:
            return False

    def shown(self, term: Term) -> str:
        """The text of a part. An opened variable gets back the identity under which its lets were labelled."""
        return self.judge.statement.scope.text(substitute(term, self.judge.compiler.written))


def _is_numeral(side: Term) -> bool:
    """Whether it is only a number or a plain fraction."""
    return all(isinstance(part, Num) or part.op in (DIVIDE, NEGATE) for part in walk(side))
