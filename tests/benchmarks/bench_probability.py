"""The exact engine beside its peers. Each starts from the atoms, and must agree with the other."""

import random
import time
import tracemalloc
from fractions import Fraction
from itertools import compress, pairwise, product
from statistics import median

import peers
from measure import report

from pacproofs.calculator.failure import failure_law, least_m, rounded
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.models import MODELS, World
from pacproofs.models.scene import Listed

EPS = Fraction(1, 10)
SEEDS, EVERY_EPS = range(4), [Fraction(1, n) for n in (20, 10, 4, 2)]
LEAST_TIME = 0.1


def atoms(name, count, seed=0):
    """Scattered points, seven in eight of them positive, with unequal masses in thousandths."""
    rng = random.Random(1000 * seed + count)
    cuts = [0, *sorted(rng.sample(range(1, 1000), count - 1)), 1000]
    weights = [high - low for low, high in pairwise(cuts)]
    labels = [int(i % 8 != 7) for i in range(count)]
    if name == "rectangles":
        xs, ys = (rng.sample(range(1, 1000), count) for _ in "xy")
        return [(x + 1000 * (1 - label), y) for x, y, label in zip(xs, ys, labels, strict=True)], labels, weights
    points = rng.sample(list(product((0, 1), repeat=6)), count)
    if name == "conjunctions":
        return [(label, *x) for x, label in zip(points, labels, strict=True)], labels, weights
    return points, [int(x[0] or (x[1] and not x[2])) for x in points], weights


def law(name, points, labels, weights, eps=EPS):
    model = MODELS[name]
    sizes = {size: value for size, value in {"n": len(points[0]), "k": 2}.items() if size in model.sizes}
    distribution = Distribution.of(zip(points, (Fraction(w, sum(weights)) for w in weights), strict=True))
    target = Listed(frozenset(compress(points, labels)))
    return failure_law(model, Case(sizes, World(target, distribution)), eps)


def timed(function):
    """The mean processor time of a call, over as many as fill the least time, and the result."""
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < LEAST_TIME or not calls:
        result, calls = function(), calls + 1
    return spent / calls, result


def compare(work, times):
    ours, theirs = map(median, zip(*times, strict=True))
    ratios = [peer / own for own, peer in times]
    figure = f"{ours * 1000:.2f} ms, {theirs:.2f} s: median {median(ratios):,.0f}, worst {min(ratios):,.0f}"
    report(work, figure, "300 times", min(ratios) >= 300)


def against_simulation(name, count, seed, eps):
    data = atoms(name, count, seed)
    m = max(1, least_m(law(name, *data, eps), Fraction(1, 4), None))  # where a simulation has something to measure
    ours, (exact, _) = timed(lambda: rounded(law(name, *data, eps), m))
    if not exact:  # the learner cannot fail
        return None
    predict = peers.greedy_list if name == "decision-lists" else peers.tightest_fit
    theirs, estimate = timed(lambda: peers.simulate(predict, *data, m, eps))
    assert abs(exact - estimate) < 2 * peers.TOLERANCE, (exact, estimate)
    return ours, theirs


def against_storm(count, seed, eps):
    data = atoms("rectangles", count, seed)
    ours, exact = timed(lambda: law("rectangles", *data, eps)(4096, 176))
    theirs, checked = timed(lambda: peers.storm(*data, 176, eps))
    assert exact == checked
    return ours, theirs


def run():
    for name, count in [*product(("rectangles", "conjunctions", "decision-lists"), (8, 16)), ("rectangles", 64)]:
        times = [against_simulation(name, count, *inputs) for inputs in product(SEEDS, EVERY_EPS)]
        compare(f"{name}, {count} atoms, against numpy", [*filter(None, times)])
    tracemalloc.start()
    law("rectangles", *atoms("rectangles", 64), max(EVERY_EPS))
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    report("rectangles, 64 atoms, memory allocated", f"{peak:.1f} MB", "1 GB", peak <= 1000)
    for count in (12, 16, 20):
        times = [against_storm(count, *inputs) for inputs in zip(SEEDS, EVERY_EPS, strict=True)]
        compare(f"rectangles, {count} atoms, m = 176, against Storm", times)
    for name, count in (("conjunctions", 16), ("rectangles", 64)):
        data = atoms(name, count)
        few, many = (timed(lambda m=m, name=name, data=data: rounded(law(name, *data), m))[0] for m in (1000, 100_000))
        report(
            f"{name}, {count} atoms, m from 1,000 to 100,000",
            f"{many / few:.2f} times as long",
            "2 times",
            many <= 2 * few,
        )
