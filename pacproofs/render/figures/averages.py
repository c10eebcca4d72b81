"""Figures about concentration, agnostic learning and noise. Each bound is read from its claim."""

from fractions import Fraction
from math import comb

import numpy as np
from matplotlib.axes import Axes

from pacproofs.core.exact.enclosure import rough
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.render.figures import claims
from pacproofs.render.figures.style import BLUE, GREEN, GREY, ORANGE

EPS = Fraction(1, 10)
RUNS = 200


def tails(axes: Axes) -> None:
    ms = range(10, 501, 10)
    for name, claim, colour, dashes in (
        ("Chebyshev", "chebyshev-mean", GREEN, ":"),
        ("Hoeffding", "hoeffding", ORANGE, "--"),
    ):
        wording = claims.find(claim).statement.wording
        statement = read_statement(wording.model_copy(update={"let": wording.let | {"variance": "1/4"}}), MODELS)
        bounds = [rough(Judge(statement).number(statement.show.parts[1], Case({"eps": EPS, "m": m}))) for m in ms]
        axes.plot(ms, bounds, dashes, color=colour, label=f"{name}'s bound")
    exact = [sum(comb(m, k) for k in range(m + 1) if abs(2 * k - m) > 2 * EPS * m) / 2**m for m in ms]
    axes.plot(ms, exact, color=BLUE, label="exact")
    axes.set(yscale="log", xlabel="tosses, $m$", ylabel="chance of being far")
    axes.legend()


def luckiest(axes: Axes) -> None:
    rng, m, sizes = np.random.default_rng(0), 100, [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000]
    least = np.array([rng.binomial(m, 0.5, (RUNS, size)).min(axis=1) / m for size in sizes])
    floors = [0.5 - Fraction(claims.bound("uniform-convergence", H=size, m=m, delta=0.05).eps or 0) for size in sizes]
    low, high = np.quantile(least, [0.05, 0.95], axis=1)
    axes.axhline(0.5, color=GREY, linestyle=":", label="every true error")
    axes.plot(sizes, least.mean(axis=1), color=BLUE, marker="o", label="the least empirical error")
    axes.fill_between(sizes, low, high, color=BLUE, alpha=0.2, linewidth=0, label="nine runs in ten")
    axes.plot(sizes, floors, "--", color=ORANGE, label="the floor")
    axes.set(xscale="log", ylim=(0, 0.6), xlabel="rules in the class", ylabel="error")
    axes.legend(loc="lower left")


def noise(axes: Axes) -> None:
    ms, rng = [10, 30, 100, 300, 1000], np.random.default_rng(0)
    for eta, colour, marker in ((0.4, ORANGE, "s"), (0.2, GREEN, "^"), (0, BLUE, "o")):
        distances = [np.mean([_distance(rng, m, eta) for _ in range(RUNS)]) for m in ms]
        axes.plot(ms, distances, color=colour, marker=marker, label=rf"$\eta$ = {eta}")
    axes.set(xscale="log", xlabel="examples, $m$", ylabel="distance from the true rule")
    axes.legend()


def _distance(rng: np.random.Generator, m: int, eta: float, places: int = 200) -> float:
    """Of the worst threshold with the fewest mistakes, from the true one in the middle."""
    points, rules = rng.integers(places, size=m), np.arange(places + 1)
    labels = (points >= places // 2) ^ (rng.random(m) < eta)
    mistakes = ((points >= rules[:, None]) != labels).sum(axis=1)
    return float(abs(rules[mistakes == mistakes.min()] - places // 2).max() / places)
