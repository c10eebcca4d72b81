"""Learning a rectangle on a distribution that the reader lays out. The form holds all the state."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from random import Random
from typing import Any

from docutils import nodes

from pacproofs.calculator.failure import from_case
from pacproofs.calculator.values import read_values
from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import MODELS, Box, World, tightest_box
from pacproofs.render.cards.elements import box, line
from pacproofs.render.cards.plane import MARGIN, SIZE, Plane
from pacproofs.render.live.chart import Axis, chart
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, read_whole, row, slider, whole
from pacproofs.report import Wording
from pacproofs.support.markup import Markup, tag

GRID = 10  # the largest coordinate
LARGEST_WEIGHT = 100
MOST_EXAMPLES_DRAWN = 500
MOST_SAMPLES_DRAWN = 5000
MOST_PLOTTED = 200
PLANE = Plane(0, 0, GRID)
SIDES = ("left", "right", "bottom", "top")
LAYOUTS: dict[str, dict[Point, int]] = {
    "scatter": {(x, y): 1 + x * y % 3 for x, y in product(range(GRID + 1), repeat=2) if (2 * x + 5 * y) % 7 in (0, 3)},
    "cross": {(5, 5): 16} | {point: 2 for i in (2, 3, 4, 6, 7, 8) for point in ((i, 5), (5, i))},
    "clear": {},
}
START = {"left": "2", "right": "8", "bottom": "2", "top": "8", "m": "10", "eps": "0.2", "drawn": "1"}


@dataclass(frozen=True)
class Setup:
    target: Box
    weights: tuple[tuple[Point, int], ...]
    m: int
    eps: Rational

    @property
    def total(self) -> int:
        return sum(weight for _, weight in self.weights)

    @property
    def world(self) -> World:
        return World(self.target, Distribution.of((x, Fraction(weight, self.total)) for x, weight in self.weights))


def playground() -> nodes.Element:
    fields = {**START, "points": _written(LAYOUTS["scatter"]), "action": "show"}
    quiet = {"data_quiet": True}
    controls = [
        row(button("Draw a sample", "1"), button("Draw 100", "100")),
        row(slider("m", "m", START["m"], (1, 60, 1)), slider("ε", "eps", START["eps"], (0.01, 0.5, 0.01))),
        row(tag("span", "Target:"), *(whole(side, side, START[side], 0, GRID) for side in SIDES)),
        row(
            tag("span", "Click the picture, or type:"),
            *(whole(name, name, 5, 0, GRID, **quiet) for name in "xy"),
            whole("weight", "weight", 2, 0, LARGEST_WEIGHT, **quiet),
            button("Place", "place"),
        ),
        row(button("Scatter", "scatter"), button("Cross", "cross"), button("Clear", "clear")),
        *(hidden(name, fields[name]) for name in ("points", "drawn")),
    ]
    [first] = run(fields)
    return form("rectangles", controls, first.shown or (), eager=True)


def run(fields: Fields) -> Iterator[Reply]:
    action = fields.get("action", "")
    weights: dict[Point, int] = {(x, y): weight for x, y, weight in json.loads(fields["points"])}
    if action == "place":
        weights = _placed(weights, fields)
    elif action in LAYOUTS:
        weights = LAYOUTS[action]
    drawn = _samples_drawn(action, int(fields["drawn"])) if weights else 0
    shown, status = _view(_read_setup(fields, weights), drawn)
    if action == "show":  # as the page is built, when it has no status
        shown.insert(0, line(status))
    yield Reply(shown, status, {"points": _written(weights), "drawn": str(drawn)})


def _samples_drawn(action: str, so_far: int) -> int:
    """A button that draws says how many. Any change to the setup starts the count again."""
    if action.isdigit():
        return min(so_far + int(action), MOST_SAMPLES_DRAWN)
    return min(so_far, MOST_SAMPLES_DRAWN) if action == "show" else 0


def _read_setup(fields: Fields, weights: dict[Point, int]) -> Setup:
    left, right, bottom, top = (read_whole(fields, side, 0, GRID) for side in SIDES)
    if left > right or bottom > top:
        cure = "make left at most right, and bottom at most top"
        raise InputError("the target's sides cross", cure, code="bad-value")
    eps = read_values({"eps": fields["eps"]})["eps"]
    if not 0 < eps < 1:
        raise InputError("it is out of range", "write a number between 0 and 1", code="bad-value").within("eps")
    target = Box((left, bottom), (right, top))
    return Setup(target, tuple(weights.items()), read_whole(fields, "m", 0, MOST_EXAMPLES_DRAWN), eps)


def _written(weights: dict[Point, int]) -> str:
    return json.dumps([[*point, weight] for point, weight in sorted(weights.items())])


def _placed(weights: dict[Point, int], fields: Fields) -> dict[Point, int]:
    """A click comes as shares of the picture's width and height. One on a point of that weight takes it away."""
    weight = read_whole(fields, "weight", 0, LARGEST_WEIGHT)
    if "across" in fields:
        point = _coordinate(float(fields["across"])), _coordinate(1 - float(fields["down"]))
        if weights.get(point) == weight:
            weight = 0
    else:
        point = read_whole(fields, "x", 0, GRID), read_whole(fields, "y", 0, GRID)
    return {x: w for x, w in {**weights, point: weight}.items() if w}


def _coordinate(share: float) -> int:
    """The line of the grid that is nearest to this share of the picture."""
    return min(GRID, max(0, round(GRID * (share * SIZE - MARGIN) / (SIZE - 2 * MARGIN))))


@lru_cache(maxsize=MOST_SAMPLES_DRAWN)
def trial(setup: Setup, number: int) -> tuple[list[Point], Box, Fraction]:
    """The points of a sample, its tightest fit, and the error of that."""
    points, weights = zip(*setup.weights, strict=True)
    seen = sorted({*Random(number).choices(points, weights, k=setup.m)})
    fit = tightest_box(seen, [setup.target(x) for x in seen])
    return seen, fit, Fraction(sum(w for x, w in setup.weights if fit(x) != setup.target(x)), setup.total)


@lru_cache(maxsize=1)
def exact(setup: Setup) -> float:
    """The probability that the tightest fit has an error above eps."""
    return from_case(MODELS["rectangles"], Case({}, setup.world), {"m": setup.m, "eps": setup.eps}).probability


def strips(setup: Setup) -> dict[str, Box]:
    """The proof's strips: the thinnest of mass at least eps/4. It needs none if the whole target is light."""
    if sum(weight for x, weight in setup.weights if setup.target(x)) <= setup.eps * setup.total:
        return {}
    statement = read_statement(Wording(model="rectangles", given={"eps": "real"}, show="eps > error(c)"), MODELS)
    judge, case = Judge(statement), Case({"eps": setup.eps}, setup.world)

    def edge(depth: str) -> Any:
        return judge.number(statement.scope.read(f"quantile(({depth} for x in X if c(x)), eps/4)", None), case)

    low, high = setup.target.low, setup.target.high
    return {
        "left": Box(low, (edge("x[0]"), high[1])),
        "right": Box((-edge("-x[0]"), low[1]), high),
        "bottom": Box(low, (high[0], edge("x[1]"))),
        "top": Box((low[0], -edge("-x[1]")), high),
    }


def _view(setup: Setup, drawn: int) -> tuple[list[nodes.Node], str]:
    """What to show, and the first sentence about it, which is the status."""
    if not setup.weights:
        return [_picture(setup, [])], "Place a point."
    by_side, chance = strips(setup), exact(setup)
    shapes = [PLANE.box(strip, "pac-strip", 6) for strip in by_side.values()]
    sentences, plot = [], []
    if drawn:
        seen, fit, error = trial(setup, drawn)
        shapes += [PLANE.box(fit, "pac-fit"), *PLANE.rings(seen)]
        outcome = "above ε: a failure" if error > setup.eps else "at most ε: a success"
        sentences.append(f"The fit to sample {drawn} has error {float(error):.3g}, which is {outcome}.")
        if by_side:
            missed = [side for side, strip in by_side.items() if not any(map(strip, seen))]
            sentences.append(f"Strips missed: {', '.join(missed) or 'none'}.")
        errors = (trial(setup, number)[2] for number in range(1, drawn + 1))
        failures = list(accumulate(int(error > setup.eps) for error in errors))
        sentences.append(f"{failures[-1]} of {drawn} failed, a share of {failures[-1] / drawn:.3f}.")
        plot.append(_running_share(failures, chance))
    sentences.append(f"The exact probability of failure is {chance:.4g}.")
    caption = (
        "Filled dots are positive, and a dot's area shows its mass. The target is shaded, with its four strips darker. "
        "The points drawn are framed, and their tightest fit is dashed."
    )
    status, *others = sentences
    left = box("part", _picture(setup, shapes), line(caption, kind="caption"))
    return [box("pair", left, box("part", *map(line, others), *plot))], status


def _running_share(failures: list[int], chance: float) -> nodes.Node:
    """`failures` has the count after each sample. A long run is thinned, and keeps its last."""
    stride = len(failures) // MOST_PLOTTED + 1
    plotted = reversed(range(len(failures), 0, -stride))
    shares = [(float(number), failures[number - 1] / number) for number in plotted]
    last = max(10, len(failures))
    series = [("share that failed", shares), ("exact probability", [(0.0, chance), (float(last), chance)])]
    return chart(Axis("samples drawn", 0, last), Axis("failures", 0, 1), series, len(failures))


def _picture(setup: Setup, shapes: list[Markup]) -> nodes.Node:
    spots = "".join("M{:.1f} {:.1f}h0".format(*PLANE.at(point)) for point in product(range(GRID + 1), repeat=2))
    dots = PLANE.dots((x, Fraction(weight, setup.total), setup.target(x)) for x, weight in setup.weights)
    listed = "; ".join(f"{x} of weight {weight}" for x, weight in setup.weights)
    shapes = [tag("path", d=spots, class_="pac-spots"), PLANE.box(setup.target, "pac-target", 6), *shapes, *dots]
    return PLANE.picture(f"The target {setup.target}, and the points {listed}", *shapes, data_click="place")
