"""A small line chart, as SVG. Lines differ by their dashes as well as their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from docutils import nodes

from pacproofs.render.cards.elements import raw
from pacproofs.support.markup import Markup, tag

WIDTH, HEIGHT, LEFT, BOTTOM, EDGE = 400, 250, 56, 42, 22
Series = tuple[str, Sequence[tuple[float, float]]]  # a name, and points from left to right


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    log: bool = False

    @classmethod
    def decades(cls, name: str, values: Sequence[float]) -> "Axis":
        low = floor(log10(min(values)))
        return cls(name, 10.0**low, 10.0 ** max(low + 1, ceil(log10(max(values)))), log=True)

    def share(self, value: float) -> float:
        if self.log:
            return log10(value / self.low) / log10(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        if self.log:
            powers = range(ceil(log10(self.low)), floor(log10(self.high)) + 1)
            return [10.0**power for power in powers[:: len(powers) // 6 + 1]]
        unit = 10.0 ** floor(log10((self.high - self.low) / 3))
        step = next(k * unit for k in (1, 2, 5, 10) if (self.high - self.low) / (k * unit) <= 6)
        return [k * step for k in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]


def chart(across: Axis, up: Axis, series: Sequence[Series], marked: float | None = None) -> nodes.raw:
    """At the value `marked`, each line has a dot."""

    def x(value: float) -> float:
        return LEFT + across.share(value) * (WIDTH - LEFT - EDGE)

    def y(value: float) -> float:
        return HEIGHT - BOTTOM - up.share(value) * (HEIGHT - BOTTOM - EDGE - 8)

    shapes: list[Markup] = [
        tag("text", across.name, x=(LEFT + WIDTH) // 2, y=HEIGHT - 4, text_anchor="middle"),
        tag("text", up.name, x=0, y=14),
    ]
    for tick in up.ticks():
        shapes.append(tag("line", x1=LEFT, x2=WIDTH - EDGE, y1=y(tick), y2=y(tick), class_="pac-grid"))
        shapes.append(tag("text", f"{tick:g}", x=LEFT - 6, y=y(tick) + 4, text_anchor="end"))
    shapes += [tag("text", f"{t:g}", x=x(t), y=HEIGHT - BOTTOM + 18, text_anchor="middle") for t in across.ticks()]
    keys = []
    for number, (name, points) in enumerate(series):
        style = f"pac-series pac-series-{number}"
        shapes.append(tag("polyline", points=" ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in points), class_=style))
        shapes += [tag("circle", cx=x(a), cy=y(b), r=4, class_=style) for a, b in points if a == marked]
        sample = tag("svg", tag("line", x1=0, x2=30, y1=5, y2=5, class_=style), width=30, height=10, aria_hidden="true")
        if points:
            keys.append(tag("span", sample, " ", name))
    description = f"{up.name} against {across.name}"
    drawn = tag("svg", *shapes, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=description, class_="pac-chart")
    return raw(tag("div", drawn, tag("div", *keys, class_="pac-legend"), class_="pac-plot"))
