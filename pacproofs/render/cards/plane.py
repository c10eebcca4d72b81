"""Pictures of points in the plane, as SVG. They use floats, and nothing is decided from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import sqrt

from docutils import nodes

from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import POINT
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.explain import member_text
from pacproofs.engine.evaluate.witness import read_case
from pacproofs.engine.statement import Statement
from pacproofs.errors import NoValue
from pacproofs.models import Box, World
from pacproofs.render.cards.elements import box, line, raw
from pacproofs.report import Witness
from pacproofs.support import budget
from pacproofs.support.markup import Markup, tag

SIZE, MARGIN = 336, 42
CELLS = 42  # along each side, where a concept is drawn by trying it
Atom = tuple[Point, Rational, bool]  # with its mass and its label


@dataclass(frozen=True)
class Plane:
    """The square from (left, bottom) that is `span` wide."""

    left: Rational
    bottom: Rational
    span: Rational

    @classmethod
    def round(cls, points: Collection[Point]) -> "Plane":
        """The smallest square round these points."""
        xs, ys = zip(*points, strict=True)
        span = max(max(xs) - min(xs), max(ys) - min(ys)) or 2
        return cls(Fraction(min(xs) + max(xs) - span, 2), Fraction(min(ys) + max(ys) - span, 2), span)

    def at(self, point: Point) -> tuple[float, float]:
        x, y = (float((value - low) / self.span) for value, low in zip(point, (self.left, self.bottom), strict=True))
        return MARGIN + x * (SIZE - 2 * MARGIN), SIZE - MARGIN - y * (SIZE - 2 * MARGIN)

    def box(self, shape: Box, kind: str, pad: float = 0) -> Markup:
        if not shape(shape.low):
            return Markup()
        (x, y), (right, top) = self.at(shape.low), self.at(shape.high)
        return tag("rect", x=x - pad, y=top - pad, width=right - x + 2 * pad, height=y - top + 2 * pad, class_=kind)

    def region(self, holds: Callable[[Point], bool], kind: str) -> Markup:
        step = (SIZE - 2 * MARGIN) / CELLS
        cells = (
            (self.left + self.span * Fraction(i, CELLS), self.bottom + self.span * Fraction(j, CELLS))
            for i, j in product(range(-2, CELLS + 3), repeat=2)
        )
        corners = (self.at(cell) for cell in cells if holds(cell))
        path = "".join(f"M{x - step / 2:.0f} {y - step / 2:.0f}h{step:.0f}v{step:.0f}h-{step:.0f}z" for x, y in corners)
        return tag("path", d=path, class_=kind)

    def dots(self, atoms: Iterable[Atom]) -> list[Markup]:
        """The area of a dot shows its mass. Atoms that fall on one spot make one dot."""
        spots: dict[tuple[int, int, bool], float] = defaultdict(float)
        for point, mass, label in atoms:
            x, y = self.at(point)
            spots[round(x / 3) * 3 + 1, round(y / 3) * 3 + 1, label] += float(mass)
        return [
            tag("circle", cx=x, cy=y, r=max(2, 15 * sqrt(mass)), class_="pac-positive" if label else "pac-negative")
            for (x, y, label), mass in spots.items()
        ]

    def rings(self, points: Iterable[Point]) -> list[Markup]:
        return [
            tag("rect", x=x - 9, y=y - 9, width=18, height=18, rx=4, class_="pac-drawn")
            for x, y in map(self.at, points)
        ]

    def picture(self, description: str, *shapes: Markup, **values: object) -> nodes.raw:
        scale = []
        for share in (0, Fraction(1, 2), 1):
            point = (self.left + share * self.span, self.bottom + share * self.span)
            (x, y), (across, up) = self.at(point), (f"{float(value):.4g}" for value in point)
            scale += [tag("text", across, x=x, y=SIZE - 2, text_anchor="middle"), tag("text", up, x=0, y=y + 4)]
        view = f"0 0 {SIZE} {SIZE}"
        return raw(
            tag("svg", *shapes, *scale, viewBox=view, role="img", aria_label=description, class_="pac-plane", **values)
        )


def witness_picture(witness: Witness, statement: Statement) -> list[nodes.Element]:
    """A picture of the witness, if it has a distribution in the plane that is small enough to write out."""
    model = statement.model
    if model is None or not (witness.atoms or witness.family) or model.domain.is_cube or not model.has_one_class:
        return []
    try:
        world = Run.of(model, read_case(statement, witness), fuel=budget.EXACT).world
        if len(world.distribution.points[0]) != 2:
            return []
        return [_picture(world, witness.members.get("S"), in_real_space=model.domain.is_real_space)]
    except (NoValue, OverflowError):
        return []


def _picture(world: World, sample: str | None, *, in_real_space: bool) -> nodes.Element:
    points, target = world.distribution.points, world.target
    corners = [target.low, target.high] if isinstance(target, Box) and target(target.low) else []
    plane = Plane.round([*points, *corners])
    caption = "Filled dots are positive and hollow ones negative. A dot's area shows its mass."
    shapes = []
    if isinstance(target, Box):
        shapes.append(plane.box(target, "pac-target", 3))
    elif in_real_space:
        shapes.append(plane.region(target, "pac-region"))
    if shapes:
        caption += " The target is shaded."
    if sample:
        caption += " The sample's points are framed."
        shapes += plane.rings(x for x in points if member_text(x, POINT) in sample)
    shapes += plane.dots((x, mass, bool(target(x))) for x, mass in zip(points, world.distribution.masses, strict=True))
    picture = plane.picture(f"The witness's {len(points)} points in the plane", *shapes)
    return box("screen picture", picture, line(caption, kind="caption"))
