"""The quick commands and their functions, on inputs of the usual size and of ten times that, in processor time.

A command is timed from its start to its end. A function is timed on its first call for each input, after the imports.
"""

import json
import random
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import measure
from known_classes import half_spaces, intervals, polynomials, table
from measure import BEFORE, report, spread

import pacproofs
from pacproofs.claims.library import select
from pacproofs.core.formula.resolve import Scope
from pacproofs.syntax.reader import read

FUNCTIONS = {
    "bound": pacproofs.bound,
    "vc": pacproofs.vc,
    "probability": pacproofs.failure_probability,
    "replay": pacproofs.replay,
}
STORED_REPORT = Path(__file__).parents[1] / "stored" / "report.json"
SECONDS = 1  # for any input of the usual size
# Times as long, at ten times the size. A square would give 100. Collecting garbage weighs more in a large run.
MOST_GROWTH = 25


def saved(folder, text):
    path = Path(folder, f"{len(list(Path(folder).iterdir()))}.toml")
    path.write_text(text, encoding="utf-8")
    return str(path)


# Each of these gives several inputs for one command, as its targets and its values.


def bounds_of_the_lectures(folder, scale):
    wanted = {"eps": f"1/{10 * scale}", "delta": "0.05"}
    yield ["rectangles"], wanted
    yield ["finite"], {"H": f"3**{100 * scale}", **wanted}
    yield ["conjunctions"], {"n": 20 * scale, **wanted}
    yield ["boxes"], {"d": 4 * scale, **wanted}
    yield ["decision-lists"], {"n": 10 * scale, "k": 2, **wanted}


def bounds_beyond_them(folder, scale):
    wanted = {"eps": f"1/{10 * scale}", "delta": "0.05"}
    yield ["uniform-convergence"], {"H": 100 * scale, **wanted}
    yield ["agnostic-finite"], {"H": 100 * scale, **wanted}
    yield ["noise-finite"], {"H": 100 * scale, "eta": "0.2", **wanted}
    yield ["vc-upper"], {"d": 3 * scale, **wanted}
    yield ["hoeffding"], wanted


def models(folder, scale):
    yield ["conjunctions"], {"n": 4 * scale}
    yield ["boxes"], {"d": 3 * scale, "eps": "0.1", "delta": "0.05"}
    yield ["lookup-table"], {"n": 3 * scale}


def classes(folder, scale):
    for family in (half_spaces, intervals, polynomials):
        yield [saved(folder, table(family(2 * scale)))], {}


def distributions(folder, scale):
    count, rng = 500 * scale, random.Random(scale)
    weights = [high - low for low, high in pairwise([0, *sorted(rng.sample(range(1, 10**5), count - 1)), 10**5])]
    for model, width, written in (("rectangles", 2, "{}e-5"), ("rectangles", 2, '"{}/100000"'), ("boxes", 3, "{}e-5")):
        lines = [f'model = "{model}"']
        for number, weight in enumerate(weights):
            label = int(number < 20)
            point = [rng.randrange(1000) / 100 + 20 * (1 - label) for _ in range(width)]
            lines.append(f"[[atoms]]\npoint = {point}\nlabel = {label}\nmass = {written.format(weight)}")
        yield [saved(folder, "\n".join(lines))], {"eps": "0.001", "delta": "0.05"}


def reports(folder, scale):
    stored = json.loads(STORED_REPORT.read_text(encoding="utf-8"))
    for copies in (1, 2, 3):
        yield [saved(folder, json.dumps({**stored, "claims": stored["claims"] * copies * scale}))], {}


COMMANDS = {
    "bound, of the lectures": bounds_of_the_lectures,
    "bound, beyond them": bounds_beyond_them,
    "vc, of a model": models,
    "vc, of a class": classes,
    "probability, 500 atoms": distributions,
    "replay, 16 to 48 witnesses": reports,
}


def claim(number, steps=3, lets=0, premises=1, terms=3):
    """Its formulas differ from those of any other number, so that none has been parsed before."""
    products = [f"{number}.{i}*x*y" for i in range(terms)]
    total = "+".join(f"({'+'.join(products[i : i + 20])})" for i in range(0, terms, 20))
    lines = ["[[claim]]", f'id = "claim-{number}"', 'given = { x = "real", y = "real" }', f'show = "{total} >= 0"']
    lines.append(f"assume = {[f'x + {i} > y/{number}' for i in range(premises)]}")
    lines += [f'let."f{i}(t)" = "t*x + {number}.{i}"' for i in range(lets)]
    lines += [f'[[claim.step]]\nid = "step-{i}"\nshow = "x*x + {number}.{i} >= 0"' for i in range(steps)]
    return "\n".join([*lines, ""])


def own_class(number):
    wording = half_spaces(2).model_copy(update={"id": f"class-{number}", "assume": [f"t > {number}"]})
    return table(wording) + f'[[claim]]\nid = "vc-{number}"\nmodel = "{wording.id}"\nshow = "vc(H) <= 3"\n'


# The texts of some spec files, from a first number for their claims and a scale.
SPECS = {
    "100 claims": lambda first, scale: ["".join(claim(first + i) for i in range(100 * scale))],
    "4 files of 38 claims": lambda first, scale: [
        "".join(claim(first + 38 * file + i) for i in range(38)) for file in range(4 * scale)
    ],
    "20 steps, lets and premises": lambda first, scale: [claim(first, 20 * scale, 20 * scale, 20 * scale)],
    "a formula of 25 terms": lambda first, scale: [claim(first, terms=25 * scale)],
    "20 classes": lambda first, scale: ["".join(own_class(first + i) for i in range(20 * scale))],
}
TYPED = (r"\frac{4}{%d}\ln\frac{2}{3}", "2 ln(%d)/3", "2³·√%d")


def processor_time(function):
    start = time.process_time()
    function()
    return time.process_time() - start


def command_time(command, targets, values, cwd=None):
    pairs = (f"{name}={value}" for name, value in values.items())
    return measure.pacproofs(command, *targets, *pairs, cwd=cwd).processor


def at_both_sizes(work, times_at):
    usual, tenfold = times_at(1), times_at(10)
    report(work, spread(usual), f"{SECONDS} s", max(usual) <= SECONDS)
    growth = median(tenfold) / median(usual)
    figure = f"{spread(tenfold)}: {growth:.1f} times"
    report("  at ten times the size", figure, f"{MOST_GROWTH} times", growth <= MOST_GROWTH)


def run():
    times = [command_time("--help", [], {}) for _ in range(5)]
    report("--help", spread(times), f"{SECONDS} s", max(times) <= SECONDS)
    with TemporaryDirectory() as folder:
        for work, inputs in COMMANDS.items():
            time_command(work, partial(inputs, folder))
        for work, texts in SPECS.items():
            at_both_sizes(f"reading {work}", partial(reading_times, folder, texts))
    at_both_sizes("reading 20 typed formulas of 8 terms", typing_times)


def time_command(work, inputs):
    command = work.partition(",")[0]

    def as_command(scale, cwd=None):
        return [command_time(command, targets, values, cwd) for targets, values in inputs(scale)]

    def as_function(scale):
        return [processor_time(partial(FUNCTIONS[command], *targets, **values)) for targets, values in inputs(scale)]

    at_both_sizes(work, as_command)
    print(f"{'  in Python':<58}{spread(as_function(1))}; at ten times the size, {spread(as_function(10))}")
    if BEFORE:
        usual, tenfold = as_command(1, BEFORE), as_command(10, BEFORE)
        print(f"{'  in the other checkout':<58}{spread(usual)}; at ten times the size, {spread(tenfold)}")


def reading_times(folder, texts, scale):
    files = [[saved(folder, text) for text in texts(2000 * (scale + turn), scale)] for turn in range(3)]
    return [processor_time(partial(select, paths)) for paths in files]


def typing_times(scale):
    def read_all(term):
        for number in range(1, 21):
            read(" + ".join([term % number] * 8 * scale), Scope({}))

    return [processor_time(partial(read_all, term)) for term in TYPED]
