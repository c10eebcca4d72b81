"""Weaker forms of each built-in sample bound, labelled true or false by formulas from the literature.

The labels use mpmath alone, and nothing of the search. A bound is false if it falls below a necessary sample size
somewhere on a grid that the search's numbers span. It is true if it stays above a sufficient one on all of that, and
at values far beyond. Otherwise it is open.
"""

import ast
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import product

from mpmath import ceil, exp, expm1, fprod, log, log1p, mp, mpf, sqrt

from pacproofs.claims.library import select
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.report import Wording

FAILURE = "Pr(error(h) > eps) <= delta"
GENEROUS = 30  # a factor that hides a weakening at moderate values
GRID = {
    "eps": ("0.9", "0.5", "0.1", "0.01", "1e-12", "1e-80", "1e-300"),
    "delta": ("0.99", "0.5", "0.01", "1e-12", "1e-300", "1e-3000"),
    "size(H)": (1, 2, 10, 10**6, 2**1000),
    "n": (1, 2, 10, 100, 1000, 10**10, 2**1000),
    "d": (1, 2, 10, 1000, 10**10, 2**1000),
    "k": (1, 2, 5),
}
BEYOND = {"eps": "1e-1000000000", "delta": "1e-1000000000", **dict.fromkeys(("size(H)", "n", "d"), "1e1000000")}


@dataclass(frozen=True)
class Weakened:
    claim: str
    change: str
    bound: str
    wording: Wording
    original: str

    @property
    def statement(self):
        return read_statement(self.wording, MODELS)

    @property
    def label(self):
        with mp.workprec(80):
            within_range, everywhere = self._bounds(beyond=False), self._bounds(beyond=True)
            if any(m is None for _, m in everywhere):
                return "open"
            if any(self._is_too_few(point, max(0, ceil(m))) for point, m in within_range):
                return "false"
            if all(self._is_enough(point, max(0, ceil(m))) for point, m in everywhere):
                return "true"
            return "open"

    def _bounds(self, beyond):
        return [(point, _value(self.bound, point, self.wording.let)) for point in _grid(self.wording.model, beyond)]

    def _is_too_few(self, point, m):
        needs_an_example = point.get("size(H)") != 1
        return m + 1 < _necessary(self.wording, point) * 0.999 or (m == 0 and needs_an_example)

    def _is_enough(self, point, m):
        return m >= _value(self.original, point, self.wording.let) or m >= _sufficient(self.wording, point)


def _grid(model, beyond):
    names = ["eps", "delta", *MODELS[model].sizes]
    values = {name: [*map(mpf, GRID[name])] for name in names}
    if beyond:
        for name in names:
            values[name].append(mpf(BEYOND.get(name, 10)))
    if model == "lookup-table":  # 2**n has no place for an n of ten digits
        values["n"] = [n for n in values["n"] if n <= 1000]
    return [dict(zip(names, chosen, strict=True)) for chosen in product(*values.values())]


def binomial(n, k):
    """mpmath's own needs all the digits of n."""
    return fprod((n - i) / mpf(i + 1) for i in range(int(k)))


@cache
def _terms(n, k):
    return sum(binomial(n, i) * 2**i for i in range(int(min(n, k)) + 1))


def _value(bound, point, lets):
    names = {"ln": log, "log2": lambda x: log(x, 2), "sqrt": sqrt, "exp": exp, "size": lambda count: count, **point}
    names |= {"H": point.get("size(H)"), "terms": lambda k: _terms(point["n"], k)}
    names |= {"clauses": _terms(point["n"], point["k"]) - 1} if "k" in point else {}
    names |= {name: eval(body, names) for name, body in lets.items()}
    value = eval(bound, names)
    return None if getattr(value, "imag", 0) else value


def _dimension(model, point):
    """The size of a set that the class shatters, or on which the learner can be made to err at will."""
    n, k = point.get("n"), point.get("k")
    if model in ("decision-lists", "dnf"):
        return binomial(n, min(k, n // 2))
    if model in ("finite", "agnostic"):
        return int(log(point["size(H)"], 2) + 1e-9)
    if model == "rectangles":
        return 4
    if model == "boxes":
        return 2 * point["d"]
    if model == "lookup-table":
        return 2**n
    return n or point.get("d")


def _necessary(wording, point):
    eps, delta, d = point["eps"], point["delta"], _dimension(wording.model, point)
    if point.get("size(H)") == 1:
        return 0
    lower_bounds = [log(delta) / log1p(-eps)]  # one light atom
    if eps <= 1 / 8 and delta <= 0.0101:
        lower_bounds.append((d - 1) / (32 * eps))  # Ehrenfeucht, Haussler, Kearns and Valiant
    if wording.model == "finite":  # independent errors
        lower_bounds.append(log(-expm1(log1p(-delta) / (point["size(H)"] - 1))) / log1p(-eps))
    if wording.model == "rectangles" and eps < 1 / 4:
        lower_bounds.append(_wilks(4, eps, delta))
    if wording.model == "vc" and eps <= 0.01 and delta <= 0.5:  # a class of d-point sets, on d/eps points
        lower_bounds.append(d / eps * log(1 / (8 * eps)) / 2)
    if wording.model == "agnostic":  # Anthony and Bartlett, theorem 5.2, with room to spare
        excess = eps * (1 if wording.show != FAILURE and "min" in wording.show else 2)
        lower_bounds = [0]
        if excess < 0.5 and delta < 0.1:
            lower_bounds.append(log(1 / (8 * delta)) / (4 * excess**2))
        if max(excess, delta) < 1 / 64:
            lower_bounds.append(d / (320 * excess**2))
    return max(lower_bounds)


@cache
def _wilks(order, eps, delta):
    """About the least m at which fewer than `order` of m draws land in mass eps with chance at most delta."""
    low, high = mpf(order - 1), 4 * (order + log(1 / delta)) / eps
    for _ in range(40):
        m = (low + high) / 2
        with mp.workprec(400):
            tail = sum(binomial(m, j) * eps**j * exp((m - j) * log1p(-eps)) for j in range(order))
        low, high = (m, high) if tail > delta else (low, m)
    return high


def _sufficient(wording, point):
    eps, delta, n, k = point["eps"], point["delta"], point.get("n"), point.get("k")
    match wording.model:
        case "rectangles":
            return _wilks(4, eps, delta)
        case "boxes":  # Chernoff's bound on Wilks's tail
            return 2 * (2 * point["d"] + log(1 / delta)) / eps
        case "finite" if point["size(H)"] == 1:
            return 0
        case "finite":
            count = log(point["size(H)"] - 1)
        case "conjunctions":
            count = n * log(3)
        case "lookup-table":
            count = 2**n * log(2)
        case "dnf":
            count = _terms(n, k) * log(2)
        case "decision-lists":
            count = min(2**n * log(2) if n < 10**9 else mp.inf, _terms(n, k) * log(3 * _terms(n, k)))
        case _:
            return mp.inf
    return (count + log(1 / delta)) / -log1p(-eps)


def _replacements(node, parent):
    text = ast.unparse(node)
    name = node.func.id if isinstance(node, ast.Call) else None
    is_argument_of_size = isinstance(parent, ast.Call) and (parent.func is node or parent.func.id in ("size", "terms"))
    if (isinstance(node, ast.Name) or name == "size") and not is_argument_of_size:
        yield "drop a variable", "(1/2)" if text in ("eps", "delta") else "2"
        yield "lower an exponent", f"{text}**0.75"
    if name in ("ln", "log2"):
        yield "drop a logarithm", "1"
        yield "lower an exponent", f"sqrt({text})"
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        yield from (("drop a factor", ast.unparse(side)) for side in (node.left, node.right))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and ast.unparse(node.right) == "2":
        yield "lower an exponent", ast.unparse(node.left)


def _weakenings(bound):
    tree = ast.parse(bound, mode="eval")
    for place, parent in enumerate(ast.walk(tree)):
        for field, child in ast.iter_fields(parent):
            for node in child if isinstance(child, list) else [child]:
                if not isinstance(node, ast.expr):
                    continue
                for change, text in _replacements(node, parent):
                    new = ast.parse(text, mode="eval").body
                    if isinstance(child, list):
                        new = [new if old is node else old for old in child]
                    copy = deepcopy(tree)
                    setattr(list(ast.walk(copy))[place], field, new)
                    yield change, ast.unparse(copy)


def weakened_bounds():
    distinct = {}
    for claim in select([], [])[1]:
        table = claim.table
        is_bound = table.model and table.show.endswith("<= delta") and set(table.given) == {"eps", "delta"}
        if not is_bound or table.expect == "refuted" or not table.assume[-1].startswith("m >= "):
            continue
        original = table.assume[-1].removeprefix("m >= ")
        used = {node.id for node in ast.walk(ast.parse(original)) if isinstance(node, ast.Name)}
        lets = {name: body for name, body in table.let.items() if name in used}
        for (change, weaker), factor in product(_weakenings(original), (1, GENEROUS)):
            bound = weaker if factor == 1 else f"{factor} * ({weaker})"
            keys = {"given": table.given, "let": lets, "assume": [*table.assume[:-1], f"m >= {bound}"]}
            wording = Wording(model=table.model, show=table.show, **keys)
            distinct.setdefault((table.model, table.show, bound), Weakened(claim.id, change, bound, wording, original))
    return list(distinct.values())
