"""One look for all figures, in a light and a dark form. Lines differ by dashes and markers, not colour alone."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, GREY = "#3d84e6", "#d9730d", "#22a06b", "#8a8a8a"

Drawing = Callable[[Axes], None]


def save(draw: Drawing, path: Path, *, dark: bool = False) -> None:
    ink = "#d8d8d8" if dark else "#222222"
    colours = dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), ink)
    plain = {"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False, "legend.fontsize": 10}
    settings: Any = {**colours, **plain, "font.size": 11, "svg.hashsalt": "pacproofs"}
    with matplotlib.rc_context(settings):
        figure = Figure(figsize=(5.4, 3.8), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})
