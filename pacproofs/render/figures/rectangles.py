"""Figures about learning rectangles."""

from fractions import Fraction
from random import Random
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pacproofs.calculator.guarantee import Guarantee
from pacproofs.claims.unsolved import unsolved
from pacproofs.core.exact.enclosure import rough
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.witness import read_case
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Box, Threshold, tightest_box
from pacproofs.render.figures import claims
from pacproofs.render.figures.style import BLUE, GREEN, GREY, ORANGE

EPS, DELTA = Fraction(1, 10), Fraction(1, 20)


def _outline(axes: Axes, box: Box, **style: Any) -> None:
    (left, bottom), (right, top) = map(float, box.low), map(float, box.high)
    axes.add_patch(Rectangle((left, bottom), right - left, top - bottom, **style))


def papayas(axes: Axes) -> None:
    """Uniform papayas, at an eps so large that the strips can be seen."""
    draw, target, eps = Random(7).randint, Box((20, 20), (80, 75)), Fraction(1, 5)
    points = [(draw(0, 100), draw(0, 100)) for _ in range(60)]
    (left, bottom), (right, top) = target.low, target.high
    wide, tall = (eps / 4 * 100**2 / length for length in (top - bottom, right - left))
    strips = [((left, bottom), (left + wide, top)), ((right - wide, bottom), (right, top))]
    strips += [((left, bottom), (right, bottom + tall)), ((left, top - tall), (right, top))]
    for i, corners in enumerate(strips):
        _outline(
            axes,
            Box(*corners),
            color=GREEN,
            alpha=0.2,
            linewidth=0,
            label=None if i else r"strips of mass $\varepsilon/4$",
        )
    _outline(axes, target, fill=False, color=GREEN, linewidth=1.5, label="target")
    fit = tightest_box(points, [target(x) for x in points])
    _outline(axes, fit, fill=False, color=BLUE, linewidth=1.5, linestyle="--", label="tightest fit")
    for tasty, marker, colour in ((True, "o", ORANGE), (False, "x", GREY)):
        xs, ys = zip(*(x for x in points if target(x) == tasty), strict=True)
        axes.scatter(xs, ys, s=22, marker=marker, color=colour, label="tasty" if tasty else "not tasty", zorder=3)
    axes.set(xlabel="colour", ylabel="softness", xticks=[], yticks=[], xlim=(-3, 103), ylim=(-3, 103))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1)


def cross(axes: Axes) -> None:
    family: Any = MODELS["rectangles"].family("cross")
    atoms = family(arms=4, k=8, p=Fraction(1, 75)).world({}).distribution
    seen = Random(3).choices(atoms.points, atoms.weights, k=20)
    fit = tightest_box(seen, [1] * len(seen))
    _outline(axes, fit, fill=False, color=BLUE, linewidth=1.5, linestyle="--", label="tightest fit")
    groups = [
        ("drawn", [x for x in atoms.points if x in seen], "o", ORANGE),
        ("covered", [x for x in atoms.points if fit(x) and x not in seen], ".", GREY),
        ("errors", [x for x in atoms.points if not fit(x)], "x", GREEN),
    ]
    for name, points, marker, colour in groups:
        axes.scatter(
            [float(x) for x, _ in points],
            [float(y) for _, y in points],
            marker=marker,
            color=colour,
            label=name,
            zorder=3,
        )
    axes.set_aspect("equal")
    axes.set_axis_off()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def failure_curve(axes: Axes) -> None:
    """The theorem's own bound, before it is solved for m, against the hardest cross."""
    answer = claims.bound("rectangles", bracket=True, eps=EPS, delta=DELTA)
    assert answer.true_m and answer.true_m.witness and isinstance(answer.m, int)
    witness = answer.true_m.witness
    family = read_case(read_statement(witness.statement, MODELS), witness).family
    assert family is not None
    law = family.failure({}, Threshold(EPS))
    theorem = unsolved(claims.find("rectangles"))
    assert theorem is not None
    guarantee = Guarantee(theorem.statement)
    assert guarantee.bound is not None
    ms = range(0, answer.m + 25, 2)
    bounds = [rough(guarantee.judge.number(guarantee.bound, Case({"eps": EPS, "m": m}))) for m in ms]
    axes.plot(ms, bounds, color=ORANGE, linestyle="--", label="the proof's bound")
    axes.plot(ms, [rough(law(64, m)) for m in ms], color=BLUE, label="exact, on the cross")
    axes.axhline(float(DELTA), color=GREY, linewidth=0.8)
    axes.annotate(rf"$\delta$ = {float(DELTA)}", (2, float(DELTA) * 0.6))
    for m, text in ((answer.true_m.low, "needed"), (answer.m, "lecture's")):
        axes.plot([m, m], [1e-4, float(DELTA)], color=GREY, linestyle=":", marker="o", markevery=[1])
        axes.annotate(f"{text}\n$m$ = {m}", (m - 3, 2e-3), ha="right")
    axes.set(
        yscale="log", ylim=(1e-4, 6), xlim=(0, ms[-1]), xlabel="examples, $m$", ylabel=rf"Pr[error > {float(EPS)}]"
    )
    axes.legend(loc="upper right")
