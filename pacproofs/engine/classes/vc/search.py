"""Looking for points that a class shatters, or for labellings that no points can all have.

Z3 proposes points. A labelling that the class misses on them is then required too, with parameters of its own,
until the points are shattered or there are none.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, product
from random import Random

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, MULTIPLY, is_arithmetic
from pacproofs.core.logic.operators import FALSE, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Num, Operator, Term, Var, substitute, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine import solving
from pacproofs.engine.classes.concepts import truth
from pacproofs.engine.classes.formulas import Formulas, at_point
from pacproofs.engine.classes.vc.dependence import reals
from pacproofs.engine.classes.vc.proof import Obstacle
from pacproofs.engine.classes.vc.steps import about_functions
from pacproofs.engine.evaluate.compiler import Compiler
from pacproofs.errors import NoValue, TooLarge

Labels = tuple[int, ...]
Parameters = tuple[Fraction, ...]

# Of Z3's own units of work, for one question. A unit can take long where unknowns are multiplied.
LINEAR, NONLINEAR = (30_000, 5_000_000), (30_000,)
MOST_Z3_WORK = 60_000_000  # for one class
WORK_OF_A_PART = 100  # of a formula, which is translated and parsed for each question
MOST_UNANSWERED = 12
MOST_ROUNDS = 40
MOST_COUNTED = 12
DRAWN_MEMBERS = 150
MOST_RANDOM_SETS, MOST_RANDOM_POINTS, WORK_ON_RANDOM_POINTS = 60, 5, 20_000_000


class ShatterSearch:
    """`holds` and `allows` evaluate exactly. No member is kept on Z3's word."""

    def __init__(
        self,
        formulas: Formulas,
        dimension: int,
        holds: Callable[[Parameters, Point], bool],
        allows: Callable[[Parameters], bool],
    ) -> None:
        self.formulas, self.dimension, self.holds, self.allows = formulas, dimension, holds, allows
        self.members: list[Parameters] = []
        self.work, self.has_drawn = 0, False
        self.holds_at = cache(partial(at_point, formulas.holds))  # every labelling asks about the same points

    def ask(self, required: Sequence[Term]) -> Theorem | Mapping[str, Fraction] | None:
        """Return a theorem that the formulas contradict each other; or values that may meet them; or None."""
        known = about_functions(required)
        parts = [part for formula in required for part in walk(formula)]
        efforts = LINEAR if all(map(is_linear, parts)) else NONLINEAR
        for effort in efforts:
            if self.work > MOST_Z3_WORK:
                raise TooLarge("the search reached its limit on work")
            answer = solving.follows(Sequent(tuple(required), FALSE), known, effort)
            self.work += LINEAR[0] + WORK_OF_A_PART * len(parts)
            if isinstance(answer, Theorem):
                return answer
            if answer.guess or answer.hopeless:
                return answer.guess
        self.work += MOST_Z3_WORK // MOST_UNANSWERED
        return None

    def gives(self, points: Sequence[Sequence[Term]], labels: Labels, parameters: Sequence[Var]) -> list[Term]:
        """State that the member with these parameters gives the points these labels."""
        own = {name: var for name, var in zip(self.formulas.parameters, parameters, strict=True) if name != var}
        said = (substitute(self.holds_at(tuple(x)), own) for x in points)
        wanted = (holds if label else call(ops.NOT, holds) for holds, label in zip(said, labels, strict=True))
        return [substitute(self.formulas.limits, own), *wanted]

    def labelled(self, points: Sequence[Point], members: Sequence[Parameters]) -> dict[Labels, Parameters]:
        """Return the first of the members for each way in which they label the points."""
        known: dict[Labels, Parameters] = {}
        for member in members:
            with suppress(NoValue):
                known.setdefault(tuple(int(self.holds(member, x)) for x in points), member)
        return known

    def keep(self, members: Sequence[Parameters]) -> list[Parameters]:
        """Remember and return those that meet the limits of the class."""
        kept = []
        for member in members:
            with suppress(NoValue):
                if self.allows(member):
                    kept.append(member)
        self.members += kept
        return kept

    def fit(self, points: Sequence[Point], labels: Labels, known: dict[Labels, Parameters]) -> bool:
        """Say whether a member with these labels is known, or can be added to those that are."""
        if labels not in known:
            names = self.formulas.parameters
            answer = self.ask(self.gives([[*map(Num, x)] for x in points], labels, names))
            if isinstance(answer, Theorem):
                return False
            if answer is not None:
                known |= self.labelled(points, self.keep([_values(answer, names)]))
        if labels not in known and not self.has_drawn:  # Z3 knows too little of a function in the formula
            self.has_drawn = True
            random = Random(0)
            drawn = [
                tuple(Fraction(random.randint(-24, 24), random.choice((1, 4, 16))) for _ in self.formulas.parameters)
                for _ in range(DRAWN_MEMBERS)
            ]
            known |= self.labelled(points, self.keep(drawn))
        return labels in known

    def missed(self, points: Sequence[Point], but: Sequence[Labels] = ()) -> Labels | None:
        """Return a labelling for which no member was found."""
        known = self.labelled(points, self.members)
        tried = (labels for labels in hardest_first(len(points)) if labels not in but)
        return next((labels for labels in tried if not self.fit(points, labels, known)), None)

    def unknown_points(self, count: int) -> tuple[list[list[Var]], list[Term]]:
        points = [reals(f"x {i}", self.dimension) for i in range(count)]
        return points, [ops.at_most(a[0], b[0]) for a, b in pairwise(points)]

    def decide(self, count: int) -> Obstacle | list[Point] | None:
        """Return why no set of so many points is shattered; or one that is; or None."""
        points, required = self.unknown_points(count)
        members: dict[Labels, Sequence[Var]] = {}
        labels: Labels | None = next(hardest_first(count))
        while labels is not None and len(members) < MOST_ROUNDS:
            members[labels] = reals(f"p {len(members)}", len(self.formulas.parameters))
            required += self.gives(points, labels, members[labels])
            answer = self.ask(required)
            if answer is None:
                return None
            if isinstance(answer, Theorem):
                return Obstacle(answer, points, members)
            proposed: list[Point] = [_values(answer, x) for x in points]
            self.keep([_values(answer, unknowns) for unknowns in members.values()])
            labels = self.missed(proposed, but=list(members))
            if labels is None and self.missed(proposed) is None:
                return proposed
        return None

    def most_labellings(self, count: int) -> int:
        """Bound the labellings of so many points by the number that no theorem rules out, each taken alone."""
        if count > MOST_COUNTED:
            return 1 << count
        points, ordered = self.unknown_points(count)
        left = list[Labels]([()])
        for known in range(1, count + 1):
            left = [(*labels, label) for labels in left for label in (0, 1)]
            with suppress(TooLarge):
                each = (self.gives(points[:known], labels, self.formulas.parameters) for labels in left)
                answers = [self.ask([*ordered, *required]) for required in each]
                left = [labels for labels, answer in zip(left, answers, strict=True) if not isinstance(answer, Theorem)]
        return len(left)

    def extended(self, points: Sequence[Point]) -> list[Point] | None:
        """Return a shattered set with one more point, if a simple one will do."""
        count = len(points) + 1
        tried = [sorted([*points, x]) for x in _simple_points(self.dimension, len(points)) if x not in points]
        tried.append([(2**i,) if self.dimension == 1 else _on_curve(i, self.dimension) for i in range(count)])
        return next((more for more in tried if self.missed(more) is None), None)

    def by_chance(self, points: list[Point]) -> list[Point]:
        """Return a larger shattered set, if one turns up among random points. Otherwise return these."""
        random, search = Random(0), self.of_a_part(self.formulas)
        search.work = MOST_Z3_WORK - WORK_ON_RANDOM_POINTS
        with suppress(TooLarge):
            for _ in range(MOST_RANDOM_SETS if len(points) < MOST_RANDOM_POINTS else 0):
                count = len(points) + 1
                axes = [random.sample(range(count), count) for _ in range(self.dimension)]
                drawn: list[Point] = sorted(zip(*axes, strict=True))
                if search.missed(drawn) is None:
                    points = drawn
                    self.members += search.members
        return points

    def of_a_part(self, formulas: Formulas) -> "ShatterSearch":
        """Start a search of its own, about the same parameters with this formula."""
        code = Compiler().code(formulas.holds)
        names = [var.name for var in formulas.parameters]

        def holds(parameters: Parameters, x: Point) -> bool:
            return truth(code, {"x": x, **dict(zip(names, parameters, strict=True))})

        return ShatterSearch(formulas, self.dimension, self.holds if formulas is self.formulas else holds, self.allows)

    def first_obstacle(self) -> int | None:
        """Return an upper end for the dimension, if it is small and Z3 shows one."""
        sizes = range(1, MOST_RANDOM_POINTS + 1)
        return next((count - 1 for count in sizes if isinstance(self.decide(count), Obstacle)), None)

    def plainer(self, points: Sequence[Point]) -> list[Point]:
        """Put the ranks of the coordinates in place of their values, if those are shattered too."""
        axes = [sorted(set(axis)) for axis in zip(*points, strict=True)]
        ranked: list[Point] = [tuple(axis.index(value) for axis, value in zip(axes, x, strict=True)) for x in points]
        return ranked if self.missed(ranked) is None else list(points)


def is_linear(term: Term) -> bool:
    unknown = [bool(part.free) for part in term.parts]
    if term.op is MULTIPLY:
        return not all(unknown)
    if term.op is DIVIDE:
        return not unknown[1]
    return not (any(unknown) and is_arithmetic(term.op) and isinstance(term.op, Operator) and term.op.facts)


def _values(answer: Mapping[str, Fraction], unknowns: Sequence[Var]) -> Parameters:
    return tuple(answer.get(var.name, Fraction(0)) for var in unknowns)


def hardest_first(count: int) -> Iterator[Labels]:
    """List every labelling, starting with those that classes miss most often: by turns, all but one, and only one."""
    by_turns = [tuple((i + first) % 2 for i in range(count)) for first in (1, 0)]
    odd_one = [tuple(int((i == j) == only) for i in range(count)) for only in (False, True) for j in range(count)]
    yield from dict.fromkeys([*by_turns, *odd_one, *product((0, 1), repeat=count)])


def _on_curve(t: int, dimension: int) -> Point:
    return tuple(t ** (i + 1) for i in range(dimension))


def _simple_points(dimension: int, known: int) -> list[Point]:
    """List points of a line, ends of the axes, and points of the moment curve, which lie in general position."""
    if dimension == 1:
        return [(known,), (2**known,), (-known - 1,)]
    ends = [tuple(sign * (i == axis) for i in range(dimension)) for sign in (1, -1) for axis in range(dimension)]
    return [*ends[max(0, known - 2) : known + 2], (0,) * dimension, _on_curve(known + 1, dimension)]
