"""The whole search on claims with no proof, of the usual size and of ten times that, in processor time."""

import time

from measure import report, spread

from pacproofs.engine.search.examine import examine
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.report import Wording

CHANCES = {"eps": "real", "delta": "real"}
IN_RANGE = ["0 < eps < 1", "0 < delta < 1"]
PAC = "Pr(error(h) > eps) <= delta"


def claims(size):
    """Yield a wording, a scope, and whether the claim is true."""
    names = [f"x{i}" for i in range(2 + 2 * size)]
    reals, total, count = dict.fromkeys(names, "real"), " + ".join(names), len(names)
    means = f"({total})/{count} >= ({'*'.join(names)})**(1/{count})"
    yield Wording(given=reals, assume=[f"{x} > 0" for x in names], show=means), None, True
    squares = " + ".join(f"{x}**2" for x in names)
    yield Wording(given=reals, show=f"({total})**2 <= {count - 1}*({squares})"), None, False

    series = "sum(1/i**2 for i in range(1, n + 1)) <= 2 - 1/n"
    yield Wording(given={"n": "int"}, assume=["n >= 1"], show=series), {"n": 200 * size}, True
    taylor = " + ".join(f"x**{i}/factorial({i})" for i in range(8 * size))
    yield Wording(given={"x": "real"}, assume=["x >= 0"], show=f"exp(x) >= {taylor}"), None, True
    premises = [f"ln({i} + x**2) + y**2 <= {i + 2}" for i in range(1, 8 * size)]
    yield Wording(given={"x": "real", "y": "real"}, assume=premises, show="x*y <= 1000"), None, True

    yield Wording(model="rectangles", assume=[f"m >= {1000 * size}"], show="E(error(h)) <= 4/(m + 1)"), None, True
    for bound, is_true in (("2*d/eps*ln(2*d/delta)", True), ("d/eps", False)):
        assume = [*IN_RANGE, f"d >= {10 * size}", f"m >= {bound}"]
        yield Wording(model="boxes", given=CHANCES, assume=assume, show=PAC), None, is_true


def seconds_for(wording, scope, is_true):
    statement, start = read_statement(wording, MODELS), time.process_time()
    assert (examine(statement, scope=scope).witness is None) == is_true, wording.show
    return time.process_time() - start


def run():
    for size, work, most in ((1, "of the usual size", 2), (10, "ten times as large", 5)):
        seconds = [seconds_for(*claim) for claim in claims(size)]
        report(f"the search, on {len(seconds)} claims {work}", spread(seconds), f"worst {most} s", max(seconds) <= most)
