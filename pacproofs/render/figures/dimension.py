"""Figures about VC dimension, and the bounds side by side."""

from fractions import Fraction
from itertools import product

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pacproofs.core.exact.enclosure import rough
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.shatter import labellings
from pacproofs.models import MODELS, tightest_box
from pacproofs.render.figures import claims
from pacproofs.render.figures.style import BLUE, GREEN, GREY, ORANGE


def diamond(count: int) -> list[Point]:
    """Points that take the four edges in turn. The first four are the corners."""
    shares = [Fraction(i // 4, count) for i in range(count)]
    return [((s, 1 - s), (1 - s, -s), (-s, s - 1), (s - 1, s))[i % 4] for i, s in enumerate(shares)]


def shattered(axes: Axes) -> None:
    for number, labels in enumerate(sorted(product((0, 1), repeat=4), key=sum)):
        points = [(x + 4 * (number % 4), y - 4 * (number // 4)) for x, y in diamond(4)]
        if any(labels):
            fit = tightest_box(points, labels)
            (left, bottom), (right, top) = map(float, fit.low), map(float, fit.high)
            size = (right - left + 0.8, top - bottom + 0.8)
            axes.add_patch(Rectangle((left - 0.4, bottom - 0.4), *size, fill=False, color=BLUE))
        for (x, y), label in zip(points, labels, strict=True):
            axes.plot(
                float(x),
                float(y),
                "o",
                markersize=5,
                color=ORANGE if label else GREY,
                fillstyle="full" if label else "none",
            )
    axes.set_aspect("equal")
    axes.set_axis_off()


def growth(axes: Axes) -> None:
    statement, ms = claims.find("sauer").statement, range(1, 13)
    small_subsets = statement.scope.read("sum(binomial(m, i) for i in range(d + 1))", None)
    axes.plot(ms, [2**m for m in ms], ":", color=GREY, label="$2^m$")
    for name, dimension, colour, marker in (("rectangles", 2, ORANGE, "s"), ("intervals", 1, BLUE, "o")):
        bounds = [rough(Judge(statement).number(small_subsets, Case({"m": m, "d": 2 * dimension}))) for m in ms]
        axes.plot(ms, bounds, "--", color=colour, label=f"Sauer's bound, $d$ = {2 * dimension}")
        sets = (diamond(m) if dimension == 2 else [(i,) for i in range(m)] for m in ms)
        counts = [len(labellings(MODELS["boxes"], {"d": dimension}, points)) for points in sets]
        axes.plot(ms, counts, marker, color=colour, label=name)
    axes.set(yscale="log", xlabel="points, $m$", ylabel="labellings")
    axes.legend()


def side_by_side(axes: Axes) -> None:
    n, tolerances = 10, [0.01, 0.02, 0.05, 0.1, 0.2, 0.4]
    theorems = [
        ("agnostic", "agnostic-finite", {"H": 3**n + 1}, ORANGE, "s--"),
        ("VC dimension", "vc-upper", {"d": n}, GREEN, "^-"),
        ("bad literals", "conjunctions", {"n": n}, ORANGE, "D-"),
        ("counting", "finite", {"H": 3**n + 1}, BLUE, "o-"),
    ]
    for name, claim, sizes, colour, style in theorems:
        bounds = [claims.bound(claim, bracket=False, eps=eps, delta=0.05, **sizes) for eps in tolerances]
        axes.plot(tolerances, [int(bound.m or 0) for bound in bounds], style, color=colour, label=name)
    bounds = [claims.bound("conjunctions", bracket=True, n=n, eps=eps, delta=0.05) for eps in tolerances]
    needed = [bound.true_m.low for bound in bounds if bound.true_m]
    axes.plot(tolerances, needed, "x:", color=GREY, label="needed")
    axes.set(xscale="log", yscale="log", xlabel=r"$\varepsilon$", ylabel="examples, $m$")
    axes.set_xticks(tolerances, map(str, tolerances))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1)
