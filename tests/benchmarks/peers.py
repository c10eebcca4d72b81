"""Other ways to find Pr(error(h) > eps). Neither uses pacproofs."""

import math
import tempfile
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import numpy as np
import stormpy

TOLERANCE = 0.0005
BATCH = 50_000


def simulate(predict, points, labels, weights, m, eps):
    """Batches of samples, until the 95% interval is within the tolerance."""
    rng, total = np.random.default_rng(0), sum(weights)
    points, labels, weights = np.array(points, dtype=np.int16), np.array(labels, dtype=bool), np.array(weights)
    urn = np.repeat(np.arange(len(weights), dtype=np.uint8), weights)
    failures = trials = 0
    while not trials or 1.96 * math.sqrt(failures * (trials - failures) / trials**3) > TOLERANCE:
        # An urn of bit masks is about twice as fast here as Generator.multinomial or Generator.choice.
        drawn = (np.uint64(1) << urn.astype(np.uint64))[rng.integers(total, size=(m, BATCH), dtype=np.uint16)]
        sets = np.bitwise_or.reduce(drawn, axis=0)
        seen = np.unpackbits(sets.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")[:, : len(weights)]
        wrong = predict(np.ascontiguousarray(seen.T, dtype=bool), points, labels) != labels[:, None]
        errors = weights.astype(np.float32) @ wrong.astype(np.float32)
        failures += int((errors > math.floor(eps * total)).sum())
        trials += BATCH
    return failures / trials


def tightest_fit(seen, points, labels):
    """`seen` and the result have a row for each atom and a column for each trial. It serves conjunctions too."""
    inside = np.ones_like(seen)
    for depth in (*points.T, *-points.T):
        nearest = np.where(seen[labels], depth[labels, None], np.int16(32767)).min(axis=0)
        inside &= depth[:, None] >= nearest
    return inside


def greedy_list(seen, points, labels, k=2):
    bits = np.uint32(1) << np.arange(len(points), dtype=np.uint32)
    tests = [
        bits[(points[:, list(indices)] == values).all(axis=1)].sum(dtype=np.uint32)
        for length in range(k + 1)
        for indices in combinations(range(points.shape[1]), length)
        for values in product((1, 0), repeat=length)
    ]
    positive = bits[labels].sum(dtype=np.uint32)
    left = (seen * bits[:, None]).sum(axis=0, dtype=np.uint32)
    settled, says_yes = np.zeros_like(left), np.zeros_like(left)
    while left.any():
        chosen = np.zeros_like(left)
        for test in tests:
            chosen[(chosen == 0) & ((left & test & positive != 0) != (left & test & ~positive != 0))] = test
            if chosen[left != 0].all():
                break
        says_yes |= np.where(left & chosen & positive != 0, chosen & ~settled, 0).astype(np.uint32)
        settled |= chosen
        left &= ~chosen
    return says_yes & bits[:, None] != 0


def storm(points, labels, weights, m, eps):
    """The tightest fit as a Markov chain whose state is the box, solved in exact arithmetic."""
    atoms, total = list(zip(points, labels, weights, strict=True)), sum(weights)
    top = max(map(max, points)) + 1
    sides = "".join(f"low{i}: [0..{top}] init {top}; high{i}: [0..{top}] init 0;\n" for i in (0, 1))
    moves = " + ".join(
        f"{weight}/{total}: "
        + (
            "&".join(f"(low{i}'=min(low{i},{x[i]}))&(high{i}'=max(high{i},{x[i]}))" for i in (0, 1))
            if label
            else "true"
        )
        for x, label, weight in atoms
    )
    error = " + ".join(
        f"(low0<={x[0]} & {x[0]}<=high0 & low1<={x[1]} & {x[1]}<=high1 ? 0 : {weight})"
        for x, label, weight in atoms
        if label
    )
    good = f'label "good" = {error} <= {math.floor(eps * total)};'
    text = f"dtmc\nmodule learner\n{sides}[] true -> {moves};\nendmodule\n{good}"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "learner.pm")).write_text(text)
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(f'P=? [F<={m} "good"]', program)
    options = stormpy.BuilderOptions([found.get_raw_formula() for found in properties])
    model = stormpy.build_model[stormpy.Rational](program, options=options)
    result = stormpy.model_checking(model, properties[0], only_initial_states=True)
    return 1 - Fraction(str(result.get_value(model.initial_states[0])))
