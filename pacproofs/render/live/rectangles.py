"""Learning a rectangle on a distribution that the reader lays out. The form holds all the state."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from random import Random

from docutils import nodes

from pacproofs import api
from pacproofs.calculator.values import read_values
from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import MODELS, World, tightest_box
from pacproofs.models.boxes import Box
from pacproofs.render.cards.elements import box, line
from pacproofs.render.cards.markup import Markup, tag
from pacproofs.render.cards.plane import MARGIN, SIZE, Plane
from pacproofs.render.live.chart import Axis, chart
from pacproofs.render.live.forms import Fields, Reply, as_file, button, form, hidden, read_whole, row, slider, whole
from pacproofs.report import Wording

GRID, HEAVIEST, LARGEST_M, MOST_SAMPLES = 10, 100, 500, 5000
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
            whole("weight", "weight", 2, 0, HEAVIEST, **quiet),
            button("Place", "place"),
        ),
        row(button("Scatter", "scatter"), button("Cross", "cross"), button("Clear", "clear")),
        *(hidden(name, fields[name]) for name in ("points", "drawn")),
    ]
    [first] = run(fields)
    return form("rectangles", controls, first.shown or (), eager=True)


def run(fields: Fields) -> Iterator[Reply]:
    """Any change to the distribution starts the count of samples again."""
    action = fields.get("action", "")
    weights: dict[Point, int] = {(x, y): weight for x, y, weight in json.loads(fields["points"])}
    weights = _placed(weights, fields) if action == "place" else LAYOUTS.get(action, weights)
    drawn = int(fields["drawn"]) + int(action) if action.isdigit() else int(fields["drawn"]) * (action == "show")
    drawn = min(drawn, MOST_SAMPLES) if weights else 0
    left, right, bottom, top = (read_whole(fields, side, 0, GRID) for side in SIDES)
    if left > right or bottom > top:
        raise InputError("the target's sides cross; make left at most right, and bottom at most top")
    eps = read_values({"eps": fields["eps"]})["eps"]
    if not 0 < eps < 1:
        raise InputError("eps: write a number between 0 and 1")
    setup = Setup(Box((left, bottom), (right, top)), tuple(weights.items()), read_whole(fields, "m", 0, LARGEST_M), eps)
    shown, status = _view(setup, drawn)
    if action == "show":  # as the page is built, when it has no status
        shown.insert(0, line(status))
    yield Reply(shown, status, {"points": _written(weights), "drawn": str(drawn)})


def _written(weights: dict[Point, int]) -> str:
    return json.dumps([[*point, weight] for point, weight in sorted(weights.items())])


def _placed(weights: dict[Point, int], fields: Fields) -> dict[Point, int]:
    """A click comes as shares of the picture's width and height. One on a point of that weight takes it away."""
    weight = read_whole(fields, "weight", 0, HEAVIEST)
    if "across" in fields:
        shares = float(fields["across"]), 1 - float(fields["down"])
        point = tuple(min(GRID, max(0, round(GRID * (s * SIZE - MARGIN) / (SIZE - 2 * MARGIN)))) for s in shares)
        weight *= weights.get(point) != weight
    else:
        point = tuple(read_whole(fields, name, 0, GRID) for name in "xy")
    return {x: w for x, w in {**weights, point: weight}.items() if w}


@lru_cache(maxsize=MOST_SAMPLES)
def trial(setup: Setup, number: int) -> tuple[list[Point], Box, Fraction]:
    """The points of a sample, its tightest fit, and the error of that."""
    points, weights = zip(*setup.weights, strict=True)
    seen = sorted({*Random(number).choices(points, weights, k=setup.m)})
    fit = tightest_box(seen, [setup.target(x) for x in seen])
    return seen, fit, Fraction(sum(w for x, w in setup.weights if fit(x) != setup.target(x)), setup.total)


@lru_cache(maxsize=1)
def exact(setup: Setup) -> float:
    atoms = (
        f'{{point = {list(x)}, label = {int(setup.target(x))}, mass = "{w}/{setup.total}"}}' for x, w in setup.weights
    )
    with as_file(f'model = "rectangles"\natoms = [{", ".join(atoms)}]') as path:
        return api.failure_probability(path, m=setup.m, eps=setup.eps).probability


def strips(setup: Setup) -> dict[str, Box]:
    """The proof's own: the thinnest of mass at least eps/4. It needs none if the whole target is light."""
    if sum(weight for x, weight in setup.weights if setup.target(x)) <= setup.eps * setup.total:
        return {}
    statement = read_statement(Wording(model="rectangles", given={"eps": "real"}, show="eps > error(c)"), MODELS)
    masses = Distribution.of((x, Fraction(weight, setup.total)) for x, weight in setup.weights)
    judge, case = Judge(statement), Case({"eps": setup.eps}, World(setup.target, masses))
    a, b, c, d = (
        judge.number(statement.scope.read(f"quantile(({depth} for x in X if c(x)), eps/4)", None), case)
        for depth in ("x[0]", "-x[0]", "x[1]", "-x[1]")
    )
    low, high = setup.target.low, setup.target.high
    found = Box(low, (a, high[1])), Box((-b, low[1]), high), Box(low, (high[0], c)), Box((low[0], -d), high)
    return dict(zip(SIDES, found, strict=True))


def _view(setup: Setup, drawn: int) -> tuple[list[nodes.Node], str]:
    if not setup.weights:
        return [_picture(setup, [])], "Place a point."
    laid = strips(setup)
    shapes, said = [PLANE.box(strip, "pac-strip", 6) for strip in laid.values()], []
    plot, chance = [], exact(setup)
    if drawn:
        seen, fit, error = trial(setup, drawn)
        shapes += [PLANE.box(fit, "pac-fit"), *PLANE.rings(seen)]
        outcome = "above ε: a failure" if error > setup.eps else "at most ε: a success"
        missed = [side for side, strip in laid.items() if not any(map(strip, seen))]
        said.append(f"The fit to sample {drawn} has error {float(error):.3g}, which is {outcome}.")
        said += [f"Strips missed: {', '.join(missed) or 'none'}."] if laid else []
        failures = list(accumulate(int(trial(setup, i + 1)[2] > setup.eps) for i in range(drawn)))
        said.append(f"{failures[-1]} of {drawn} failed, a share of {failures[-1] / drawn:.3f}.")
        plot = [_running_share(failures, chance)]
    said.append(f"The exact probability of failure is {chance:.4g}.")
    key = (
        "Filled dots are positive, and a dot's area shows its mass. The target is shaded, with its four strips darker. "
        "The points drawn are framed, and their tightest fit is dashed."
    )
    left, right = (
        box("part", _picture(setup, shapes), line(key, kind="caption")),
        box("part", *map(line, said[1:]), *plot),
    )
    return [box("pair", left, right)], said[0]


def _running_share(failures: list[int], chance: float) -> nodes.Node:
    shares = [(float(i), count / i) for i, count in enumerate(failures, 1)][:: -(len(failures) // 200 + 1)][::-1]
    last = max(10, len(failures))
    series = [("share that failed", shares), ("exact probability", [(0.0, chance), (float(last), chance)])]
    return chart(Axis("samples drawn", 0, last), Axis("failures", 0, 1), series, len(failures))


def _picture(setup: Setup, shapes: list[Markup]) -> nodes.Node:
    spots = "".join("M{:.1f} {:.1f}h0".format(*PLANE.at(point)) for point in product(range(GRID + 1), repeat=2))
    dots = PLANE.dots((x, Fraction(weight, setup.total), setup.target(x)) for x, weight in setup.weights)
    listed = "; ".join(f"{x} of weight {weight}" for x, weight in setup.weights)
    shapes = [tag("path", d=spots, class_="pac-spots"), PLANE.box(setup.target, "pac-target", 6), *shapes, *dots]
    return PLANE.picture(f"The target {setup.target}, and the points {listed}", *shapes, data_click="place")
