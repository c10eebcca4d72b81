"""Figures about DNF and decision lists, from the values in the claims."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import rough
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import Statement
from pacproofs.errors import TooLarge
from pacproofs.render.figures import claims
from pacproofs.render.figures.style import BLUE, GREY, ORANGE

COLOURS = {"red": ("#f08c8c", "o"), "blue": ("#8cb8f5", "s"), "yellow": ("#f2d15c", "D")}


def _value(statement: Statement, term: str, values: Mapping[str, int]) -> Any:
    return Judge(statement).number(statement.scope.read(term, None), Case(values))


def graph(axes: Axes) -> None:
    statement, sizes = claims.find("dnf-figure").statement, {"n": 6, "k": 3}
    ring = (1, 2, 3, 6, 5, 4)  # in this order no two edges cross
    at = {v: (math.cos(math.pi * (2 - i) / 3), math.sin(math.pi * (2 - i) / 3)) for i, v in enumerate(ring)}
    for u, v in _value(statement, "G", sizes):
        axes.plot(*zip(at[u], at[v], strict=True), color=GREY, zorder=1)
    for name, (colour, marker) in COLOURS.items():
        vertices = _value(statement, name, sizes)
        xs, ys = zip(*(at[v] for v in vertices), strict=True)
        axes.scatter(xs, ys, s=650, color=colour, marker=marker, label=name, zorder=2)
        for v in vertices:
            axes.annotate(str(v), at[v], ha="center", va="center", color="#111111", fontsize=14)
    axes.set(xlim=(-1.25, 1.25), ylim=(-1.1, 1.1), aspect="equal")
    axes.set_axis_off()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=0.4, labelspacing=1)


def list_counts(axes: Axes) -> None:
    statement = claims.find("decision-lists-size").statement
    count_and_bound = statement.show.parts[0].parts
    judge = Judge(statement)
    for k, colour, marker in ((1, BLUE, "o"), (2, ORANGE, "s")):
        for side, dashes, name in zip(count_and_bound, ("-", "--"), ("true count", "bound"), strict=True):
            bits = {}
            for n in range(1, 6):
                with suppress(TooLarge):
                    bits[n] = rough(reals.log(64, judge.number(side, Case({"n": n, "k": k})), 2))
            fill = colour if dashes == "-" else "none"
            axes.plot(
                [*bits],
                [*bits.values()],
                dashes,
                color=colour,
                marker=marker,
                markerfacecolor=fill,
                label=f"{name}, $k$ = {k}",
            )
    axes.set(yscale="log", xlabel="variables, $n$", ylabel=r"$\log_2$ of the number of functions")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
