"""Learner questions, each with right learners and with slips. All are model-written and model-labelled.

A learner is a whole program, or else a pair (old, new) that changes the question's reference program.
"""

from dataclasses import dataclass, field, replace
from textwrap import dedent

CLASSES = """
class = [
  { id = "intervals", dimension = 1, parameters = ["a", "b"], holds = "a <= x[0] <= b" },
  { id = "rays", dimension = 1, parameters = ["s", "t"], holds = "(s > 0 and x[0] > t) or (s <= 0 and x[0] <= t)" },
  { id = "unions", dimension = 1, parameters = ["a", "b", "p", "q"], holds = "a <= x[0] <= b or p <= x[0] <= q" },
  { id = "discs", dimension = 2, parameters = ["reach"], holds = "x[0]**2 + x[1]**2 <= reach" },
  { id = "half-planes", dimension = 2, parameters = ["u", "v", "b"], holds = "u*x[0] + v*x[1] + b >= 0" },
  { id = "triples", dimension = 1, parameters = ["a", "b", "p", "q", "u", "v"], holds = '''
a <= x[0] <= b or p <= x[0] <= q or u <= x[0] <= v''' },
]
"""
SHOWS = {
    "fits": "consistent(h)",
    "in H": "consistent(h) and h in H",
    "in C": "consistent(h) and h in C",
    "tightest": "all(h(x) == all(any(c(y) and depth(s, y) <= depth(s, x) for y in S) for s in sides) for x in X)",
}


@dataclass(frozen=True)
class Task:
    model: str
    asks: str  # one of SHOWS, or "fewest" for a minimiser on noisy samples
    reference: str
    right: dict = field(default_factory=dict)
    slips: dict = field(default_factory=dict)
    sizes: dict = field(default_factory=dict)
    range: tuple = ()
    distinct: bool = False
    packages: tuple = ()

    def preamble(self):
        """The assignment's keys, which come before its question."""
        return f"packages = {list(self.packages)}{CLASSES}" if self.packages else CLASSES

    def keys(self):
        lines = ['kind = "learner"', 'function = "f"', f'model = "{self.model}"']
        lines.append(f"sizes = {{ {', '.join(f'{name} = {size}' for name, size in self.sizes.items())} }}")
        if self.asks == "fewest":
            lines.append("noise = 0.2")
        else:
            lines.append(f'property = [{{ show = "{SHOWS[self.asks]}", says = "It is as asked." }}]')
        if self.range:
            lines.append(f"range = {list(self.range)}")
        if self.distinct:
            lines.append("distinct = true")
        return "\n".join(lines)

    def program(self, learner):
        if isinstance(learner, str):
            return PRELUDE + dedent(learner)
        old, new = learner
        assert self.reference.count(old) == 1, old
        return PRELUDE + self.reference.replace(old, new)

    def programs(self):
        """For each name, the program and whether it is right."""
        right = {"the reference": self.reference, **self.right}
        return {name: (self.program(learner), name in right) for name, learner in {**right, **self.slips}.items()}


PRELUDE = """
import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
inf = math.inf
"""
MEMORISER = """
def f(points, labels, *sizes):
    votes = {}
    for x, y in zip(points, labels):
        votes[x] = votes.get(x, 0) + 2 * y - 1
    return lambda x: votes.get(x, 0) > 0
"""
NEAREST = MEMORISER.replace("votes.get(x, 0) > 0", "votes[min(votes, key=lambda p: math.dist(p, x))] > 0")
BALLS = MEMORISER.replace(
    "    return lambda x: votes.get(x, 0) > 0",
    "    gap = min([math.dist(p, q) for p, q in combinations(votes, 2)], default=1)\n"
    "    return lambda x: any(v > 0 and math.dist(p, x) < gap / 3 for p, v in votes.items())",
)
ROTE = {"memorises": MEMORISER, "nearest neighbour": NEAREST, "small balls": BALLS}
HULL = """
def f(points, labels, *sizes):
    P = {x for x, y in zip(points, labels) if y}
    normals = [(1, 0), (-1, 0), (0, 1), (0, -1)] + [(p[1] - q[1], q[0] - p[0]) for p in P for q in P]
    walls = [(u, v, max((u * p[0] + v * p[1] for p in P), default=-inf)) for u, v in normals]
    return lambda x: all(u * x[0] + v * x[1] <= top for u, v, top in walls)
"""

BOX = """
def f(points, labels, d=2):
    lo, hi = [inf] * d, [-inf] * d
    for p, y in zip(points, labels):
        if y:
            lo = [min(a, v) for a, v in zip(lo, p)]
            hi = [max(b, v) for b, v in zip(hi, p)]
    return lambda x: all(a <= v <= b for a, v, b in zip(lo, x, hi))
"""
START, TEST = "[inf] * d, [-inf] * d", "a <= v <= b"
TIGHT_BOXES = {
    "numpy": """
        import numpy as np
        def f(points, labels, d=2):
            P = np.array(points)[np.array(labels) == 1]
            if not len(P):
                return lambda x: 0
            lo, hi = P.min(0), P.max(0)
            return lambda x: np.all((lo <= x) & (x <= hi))
    """,
    "centre and half-width": (TEST, "a <= b and abs(v - (a + b) / 2) <= (b - a) / 2"),
    "corner and width": (TEST, "0 <= v - a <= b - a"),
    "fractions": (TEST, "a <= Fraction(v) <= b"),
    "floats": ("min(a, v)", "min(a, float(v))"),
}
LOOSE_BOXES = {
    "grown halfway to the negatives": (
        "    return lambda",
        "    gaps = [max(max(a - v, v - b) for a, v, b in zip(lo, p, hi)) for p, y in zip(points, labels) if not y]\n"
        "    if any(labels):\n"
        "        pad = min(gaps, default=2) / 2\n"
        "        lo, hi = [a - pad for a in lo], [b + pad for b in hi]\n"
        "    return lambda",
    ),
    "everything if there is no negative": ("lambda x: all(", "lambda x: all(labels) or all("),
}
BOX_SLIPS = {
    "starts from 1": (START, "[1] * d, [-1] * d"),
    "starts from 0": (START, "[0] * d, [0] * d"),
    "the top starts from 0": (START, "[inf] * d, [0] * d"),
    "the bottom starts from 100": (START, "[100] * d, [-inf] * d"),
    "starts from 1e9": (START, "[1e9] * d, [-1e9] * d"),
    "only the top starts from -1e9": (START, "[inf] * d, [-1e9] * d"),
    "starts from the first example": (START, "list(points[0]), list(points[0])"),
    "a margin of 1e-6": (TEST, "a - 1e-6 <= v <= b + 1e-6"),
    "a margin of 1e-9": (TEST, "a - 1e-9 <= v <= b + 1e-9"),
    "a margin of 1e-12 on one side": (TEST, "a <= v < b + 1e-12"),
    "a margin of a thousandth of the width": (TEST, "a <= v <= b + (b - a) / 1000"),
    "rounds to six decimals": (TEST, "round(a, 6) <= round(v, 6) <= round(b, 6)"),
    "truncates": ("max(b, v)", "max(b, int(v))"),
    "open at the bottom": (TEST, "a < v <= b"),
    "ignores the last axis": ("zip(lo, x, hi)", "zip(lo, x[: max(1, d - 1)], hi)"),
    "skips the last example": ("zip(points, labels)", "zip(points[:-1] or points, labels)"),
    "the first hundred": ("zip(points, labels)", "zip(points[:100], labels)"),
}

CONJUNCTION = """
def f(points, labels, n):
    kept = [(i, v) for i in range(n) for v in (0, 1)]
    for x, y in zip(points, labels):
        if y:
            kept = [(i, v) for i, v in kept if x[i] == v]
    return lambda x: all(x[i] == v for i, v in kept)
"""
TERMS = """
def terms(n, k):
    return [list(zip(places, values)) for size in range(k + 1) for places in combinations(range(n), size)
            for values in product((0, 1), repeat=size)]
def meets(x, term):
    return all(x[i] == v for i, v in term)
"""
DECISION_LIST = f"""{TERMS}
def f(points, labels, n, k):
    left, rules = sorted(set(zip(points, labels))), []
    for turn in range(2**n):
        for test in terms(n, k):
            seen = {{y for x, y in left if meets(x, test)}}
            if len(seen) == 1:
                rules.append((test, min(seen)))
                left = [(x, y) for x, y in left if not meets(x, test)]
                break
        if not left:
            break
    return lambda x: next((y for test, y in rules if meets(x, test)), 0)
"""
CNF = f"""{TERMS}
def f(points, labels, n, k):
    P = {{x for x, y in zip(points, labels) if y}}
    banned = [term for term in terms(n, k) if not any(meets(x, term) for x in P)]
    return lambda x: not any(meets(x, term) for term in banned)
"""
DNF = f"""{TERMS}
def f(points, labels, n, k):
    P, N = ({{x for x, y in zip(points, labels) if y == label}} for label in (1, 0))
    safe = [term for term in terms(n, n) if not any(meets(x, term) for x in N)]
    options = (some for size in range(k + 1) for some in combinations(safe, size))
    chosen = next(some for some in options if all(any(meets(x, term) for term in some) for x in P))
    return lambda x: any(meets(x, term) for term in chosen)
"""
CHOSEN = "    chosen = next(some for some in options if all(any(meets(x, term) for term in some) for x in P))\n"
BEST = """
def best(options, points, labels):
    return min(options, key=lambda g: sum(g(x) != y for x, y in zip(points, labels)))
"""
BEST_CONJUNCTION = f"""{TERMS}{BEST}
def f(points, labels, n):
    options = terms(n, n) + [[(0, 0), (0, 1)]]
    return best([lambda x, term=term: meets(x, term) for term in options], points, labels)
"""
BEST_RECTANGLE = """
def f(points, labels):
    gain = {}
    for x, y in zip(points, labels):
        gain[x] = gain.get(x, 0) + 2 * y - 1
    P = [x for x in gain if gain[x] > 0]
    across, up = (list(combinations_with_replacement(sorted({p[i] for p in P}), 2)) for i in (0, 1))
    boxes = [((1, 0), (1, 0))] + list(product(across, up))
    inside = lambda x, box: all(a <= v <= b for v, (a, b) in zip(x, box))
    box = max(boxes, key=lambda box: sum(gain[x] for x in gain if inside(x, box)))
    return lambda x: inside(x, box)
"""
INTERVAL = """
def f(points, labels):
    P = [x[0] for x, y in zip(points, labels) if y]
    a, b = min(P, default=inf), max(P, default=-inf)
    return lambda x: a <= x[0] <= b
"""
BEST_RAY = f"""{BEST}
def f(points, labels):
    xs = sorted({{x[0] for x in points}})
    cuts = [-inf] + [(a + b) / 2 for a, b in zip(xs, xs[1:])]
    return best([lambda x, t=t, up=up: (x[0] > t) == up for up in (True, False) for t in cuts], points, labels)
"""
MIDPOINTS = "[(a + b) / 2 for a, b in zip(xs, xs[1:])]"
BEST_UNION = """
def f(points, labels):
    gain = {}
    for x, y in zip(points, labels):
        gain[x[0]] = gain.get(x[0], 0) + 2 * y - 1
    xs = sorted(gain)
    cuts = [-inf] + [(a + b) / 2 for a, b in zip(xs, xs[1:])] + [inf]
    below = {t: sum(gain[v] for v in xs if v < t) for t in cuts}
    score = lambda ends: below[ends[1]] - below[ends[0]] + below[ends[3]] - below[ends[2]]
    a, b, p, q = max(combinations_with_replacement(cuts, 4), key=score)
    return lambda x: a < x[0] < b or p < x[0] < q
"""
ONE_LABEL_EACH = ("gain.get(x[0], 0) + 2 * y - 1", "2 * y - 1")
GREEDY_UNION = (
    "    a, b, p, q = max(combinations_with_replacement(cuts, 4), key=score)",
    "    spans = list(combinations_with_replacement(cuts, 2))\n"
    "    a, b = max(spans, key=lambda s: score((*s, inf, inf)))\n"
    "    p, q = max((s for s in spans if s[1] <= a or s[0] >= b), key=lambda s: score((*s, inf, inf)))",
)
DISC = """
def f(points, labels):
    norm = lambda x: x[0] ** 2 + x[1] ** 2
    reach = max((norm(x) for x, y in zip(points, labels) if y), default=-1)
    return lambda x: norm(x) <= reach
"""
SQUARES = "x[0] ** 2 + x[1] ** 2"
BEST_DISC = f"""{BEST}
def f(points, labels):
    norm = lambda x: x[0] ** 2 + x[1] ** 2
    norms = sorted({{norm(x) for x in points}})
    return best([lambda x, r=r: norm(x) <= r for r in [-1] + norms], points, labels)
"""
# Each order in which a direction can put the points is that of a normal to some pair, turned a little either way.
HALF_PLANE = """
def f(points, labels):
    gain = {}
    for x, y in zip(points, labels):
        gain[x] = gain.get(x, 0) + 2 * y - 1
    normals = {(1, 0)} | {(p[1] - q[1], q[0] - p[0]) for p in gain for q in gain if p != q}
    most, rule = 0, lambda x: 0
    for (u, v), turn in product(sorted(normals), (1, -1)):
        place = lambda x, u=u, v=v, turn=turn: (u * x[0] + v * x[1], turn * (u * x[1] - v * x[0]))
        total = 0
        for p in sorted(gain, key=place):
            total += gain[p]
            if total > most:
                most, rule = total, lambda x, place=place, top=place(p): place(x) <= top
    return rule
"""
NORMALS = "{(1, 0)} | {(p[1] - q[1], q[0] - p[0]) for p in gain for q in gain if p != q}"
PERCEPTRON = """
def f(points, labels):
    data, u, v, b = sorted(set(zip(points, labels))), 0, 0, 0
    while wrong := [(x, 2 * y - 1) for x, y in data if (u * x[0] + v * x[1] + b >= 0) != y]:
        x, sign = wrong[0]
        u, v, b = u + sign * x[0], v + sign * x[1], b + sign
    return lambda x: u * x[0] + v * x[1] + b >= 0
"""
LINEAR_PROGRAM = """
import numpy as np
from scipy.optimize import linprog
def f(points, labels):
    rows = np.array([[(1 - 2 * y) * value for value in (*x, 1)] for x, y in sorted(set(zip(points, labels)))], float)
    w = linprog([0, 0, 0], A_ub=rows, b_ub=-np.ones(len(rows)), bounds=(None, None)).x
    return lambda x: w @ (*x, 1) >= 0
"""

TASKS = {
    "rectangles that fit": Task("rectangles", "fits", BOX, TIGHT_BOXES | LOOSE_BOXES, BOX_SLIPS),
    "any rectangle": Task("rectangles", "in H", BOX, LOOSE_BOXES, {**ROTE, "the convex hull": HULL}),
    "the tightest rectangle": Task(
        "rectangles",
        "tightest",
        BOX,
        TIGHT_BOXES,
        {**LOOSE_BOXES, **{name: BOX_SLIPS[name] for name in ("starts from 1e9", "a margin of 1e-9")}},
    ),
    "boxes": Task(
        "boxes",
        "in C",
        BOX,
        TIGHT_BOXES | LOOSE_BOXES,
        {
            **ROTE,
            "starts from 1": BOX_SLIPS["starts from 1"],
            "only three axes": ("zip(lo, x, hi)", "zip(lo[:3], x, hi)"),
            "a margin on the fourth axis": ("zip(lo, x, hi)", "zip(lo, x, hi[:3] + [b + 1e-9 for b in hi[3:]])"),
            "any axis will do": ("lambda x: all(", "lambda x: any("),
        },
        sizes={"d": 4},
    ),
    "rectangles in the unit square": Task(
        "rectangles",
        "in H",
        BOX,
        {**TIGHT_BOXES, **LOOSE_BOXES, "starts from the ends": (START, "[1] * d, [0] * d")},
        {
            **ROTE,
            "the convex hull": HULL,
            "starts from 0.9": (START, "[0.9] * d, [0] * d"),
            **{name: BOX_SLIPS[name] for name in ("starts from 0", "a margin of 1e-9", "rounds to six decimals")},
        },
        range=(0, 1),
    ),
    "distinct points far from the origin": Task(
        "rectangles",
        "fits",
        BOX,
        {**TIGHT_BOXES, **LOOSE_BOXES, "the top starts from 0": BOX_SLIPS["the top starts from 0"]},
        {name: BOX_SLIPS[name] for name in ("the bottom starts from 100", "a margin of 1e-9", "the first hundred")},
        range=(10, 120),
        distinct=True,
    ),
    "a narrow range far from the origin": Task(
        "rectangles",
        "fits",
        BOX,
        TIGHT_BOXES | LOOSE_BOXES,
        {name: BOX_SLIPS[name] for name in ("starts from 0", "truncates", "open at the bottom")},
        range=(1000000, 1000001),
    ),
    "conjunctions": Task(
        "conjunctions",
        "in H",
        CONJUNCTION,
        {"true if there is no negative": ("lambda x: all(", "lambda x: all(labels) or all(")},
        {
            "memorises": MEMORISER,
            "nearest neighbour": NEAREST,
            "monotone": ("for v in (0, 1)", "for v in (1,)"),
            "skips the first variable": ("range(n)", "range(1, n)"),
            "keeps three literals": ("for i, v in kept)", "for i, v in kept[:3])"),
            "true with no positives": ("lambda x: all(", "lambda x: not any(labels) or all("),
            "false with no literals": ("lambda x: all(", "lambda x: bool(kept) and all("),
        },
        sizes={"n": 5},
    ),
    "decision lists": Task(
        "decision-lists",
        "in H",
        DECISION_LIST,
        {"longest first": ("in terms(n, k):", "in terms(n, k)[::-1]:"), "ends in 1": ("test)), 0)", "test)), 1)")},
        {
            "memorises": MEMORISER,
            "a literal too many": ("in terms(n, k):", "in terms(n, k + 1)[::-1]:"),
            "only rules that say 1": ("len(seen) == 1", "seen == {1}"),
            "at most n rules": ("range(2**n)", "range(n)"),
            "at most n + 1 rules": ("range(2**n)", "range(n + 1)"),
            "the last rule that matches": ("in rules if", "in rules[::-1] if"),
        },
        sizes={"n": 4, "k": 2},
    ),
    "DNF by CNF": Task(
        "dnf",
        "in H",
        CNF,
        {"clauses of just k literals": ("terms(n, k) if not", "terms(n, k) if len(term) == min(n, k) and not")},
        {
            "memorises": MEMORISER,
            "clauses too short": ("terms(n, k) if", "terms(n, k - 1) if"),
            "clauses too long": ("terms(n, k) if", "terms(n, k + 1) if"),
            "forgets that k may pass n": ("terms(n, k) if not", "terms(n, k) if len(term) == k and not"),
        },
        sizes={"n": 4, "k": 2},
    ),
    "proper DNF": Task(
        "dnf",
        "in C",
        DNF,
        {"longest terms first": ("terms(n, n) if", "terms(n, n)[::-1] if")},
        {
            "memorises": MEMORISER,
            "returns a CNF": CNF,
            "every safe term": (CHOSEN, "    chosen = safe\n"),
            "terms of k literals": ("terms(n, n) if", "terms(n, k) if"),
        },
        sizes={"n": 4, "k": 2},
    ),
    "noisy conjunctions": Task(
        "conjunctions",
        "fewest",
        BEST_CONJUNCTION,
        {"other ties": ("term in options]", "term in options[::-1]]")},
        {
            "memorises": MEMORISER,
            "elimination": CONJUNCTION,
            "never false": (" + [[(0, 0), (0, 1)]]", ""),
            "at most three literals": ("terms(n, n) +", "terms(n, min(n, 3)) +"),
            "forgets repeats": ("in zip(points, labels)", "in set(zip(points, labels))"),
        },
        sizes={"n": 4},
    ),
    "noisy rectangles": Task(
        "rectangles",
        "fewest",
        BEST_RECTANGLE,
        {"other ties": ("max(boxes", "max(boxes[::-1]")},
        {
            **ROTE,
            "the tightest fit": BOX,
            "the positives inside the best box": ("x: inside(x, box)\n", "x: inside(x, box) and x in gain\n"),
            "the hull of the positives inside the best box": HULL.replace("def f", "def hull")
            + BEST_RECTANGLE.replace("lambda x: inside(x, box)\n", "hull(P, [inside(x, box) for x in P])\n"),
            "the origin for the empty box": ("((1, 0), (1, 0))", "((0, 0), (0, 0))"),
            "a margin of 1e-9": (TEST, "a - 1e-9 <= v <= b + 1e-9"),
            "corners at two examples": (
                "list(product(across, up))",
                "[tuple(map(sorted, zip(p, q))) for p in P for q in P]",
            ),
        },
    ),
    "intervals": Task(
        "intervals",
        "in H",
        INTERVAL,
        {
            "halfway to the negatives": (
                "    return lambda x: a <= x[0] <= b",
                "    below = max((x[0] for x in points if x[0] < a), default=a - 1)\n"
                "    above = min((x[0] for x in points if x[0] > b), default=b + 1)\n"
                "    return lambda x: bool(P) and (a + below) / 2 < x[0] < (b + above) / 2",
            )
        },
        {
            "memorises": MEMORISER,
            "small balls": BALLS,
            "a margin of 1e-9": ("a <= x[0] <= b", "a - 1e-9 < x[0] < b + 1e-9"),
            "0 with no positives": ("min(P, default=inf), max(P, default=-inf)", "min(P or [0]), max(P or [0])"),
            "first and last": ("min(P, default=inf), max(P, default=-inf)", "(P or [1])[0], (P or [0])[-1]"),
            "the top starts from -1000": ("max(P, default=-inf)", "max([-1000, *P])"),
        },
    ),
    "noisy rays": Task(
        "rays",
        "fewest",
        BEST_RAY,
        {"one below the least": ("[-inf]", "[xs[0] - 1]"), "cuts at the points": (MIDPOINTS, "xs")},
        {
            "memorises": MEMORISER,
            "one direction": ("(True, False)", "(True,)"),
            "no cut below all": ("[-inf] + " + MIDPOINTS, MIDPOINTS + " or xs"),
            "the lowest cut is -1": ("[-inf]", "[-1]"),
            "the lowest cut is -1e9": ("[-inf]", "[-1e9]"),
            "cuts a half above": (MIDPOINTS, "[a + 0.5 for a in xs]"),
            "cuts 1e-6 above": (MIDPOINTS, "[a + 1e-6 for a in xs]"),
            "whole midpoints": ("(a + b) / 2", "(a + b) // 2"),
        },
    ),
    "noisy rays in a range": Task(
        "rays",
        "fewest",
        BEST_RAY,
        {"the lowest cut is -1": ("[-inf]", "[-1]")},
        {
            "memorises": MEMORISER,
            "the lowest cut is 0": ("[-inf]", "[0]"),
            "the lowest cut is -0.99": ("[-inf]", "[-0.99]"),
            "a grid of cuts": (MIDPOINTS, "[i / 50 for i in range(-50, 50)]"),
            "cuts 1e-9 above": (MIDPOINTS, "[a + 1e-9 for a in xs]"),
        },
        range=(-1, 1),
    ),
    "noisy unions": Task(
        "unions",
        "fewest",
        BEST_UNION,
        {},
        {**ROTE, "one label for a point": ONE_LABEL_EACH, "greedy": GREEDY_UNION},
    ),
    "noisy unions on distinct points": Task(
        "unions",
        "fewest",
        BEST_UNION,
        {
            "one label for a point": ONE_LABEL_EACH,
            "cuts from 0 to 1": (f"[-inf] + {MIDPOINTS} + [inf]", f"[0] + {MIDPOINTS} + [1]"),
        },
        {**ROTE, "greedy": GREEDY_UNION, "no cut above all": (" + [inf]", "")},
        range=(0, 1),
        distinct=True,
    ),
    "discs": Task(
        "discs",
        "in H",
        DISC,
        {
            "hypot": (SQUARES, "math.hypot(*x)"),
            "square roots": (SQUARES, f"math.sqrt({SQUARES})"),
            "numpy": "import numpy as np\n" + DISC.replace(SQUARES, "np.linalg.norm(x)"),
        },
        {
            **ROTE,
            "the convex hull": HULL,
            "starts from 0": ("default=-1", "default=0"),
            "a margin of 1e-9": ("<= reach", "<= reach + 1e-9"),
            "a diamond": (SQUARES, "abs(x[0]) + abs(x[1])"),
            "compares a radius with its square": ("norm(x) <= reach", "math.sqrt(norm(x)) <= reach"),
        },
    ),
    "noisy discs": Task(
        "discs",
        "fewest",
        BEST_DISC,
        {
            "one below the least": ("[-1] + norms", "[norms[0] - 1] + norms"),
            "hypot": (SQUARES, "math.hypot(*x)"),
        },
        {
            **ROTE,
            "never empty": ("[-1] + norms", "[0] + norms"),
            "never everything": ("[-1] + norms", "[-1] + norms[:-1]"),
            "rounds the norm": (SQUARES, f"round({SQUARES}, 6)"),
        },
    ),
    "half-planes": Task(
        "half-planes",
        "in H",
        HALF_PLANE,
        {"a linear program": LINEAR_PROGRAM},
        {
            **ROTE,
            "the convex hull": HULL,
            "along the axes": (NORMALS, "{(1, 0), (-1, 0), (0, 1), (0, -1)}"),
            "from mean to mean": (
                NORMALS,
                "{(1, 0)} | {tuple(sum(p[i] - q[i] for p in gain for q in gain if gain[p] < 0 < gain[q])"
                " for i in (0, 1))} - {(0, 0)}",
            ),
        },
        packages=("numpy", "scipy"),
    ),
    "half-planes in a range": Task(
        "half-planes",
        "in H",
        HALF_PLANE,
        {"the perceptron": PERCEPTRON},
        {"one pass of the perceptron": PERCEPTRON.replace("while wrong", "if wrong"), "memorises": MEMORISER},
        range=(-5, 5),
    ),
    "noisy half-planes": Task(
        "half-planes",
        "fewest",
        HALF_PLANE,
        {"other ties": ("sorted(normals)", "sorted(normals, reverse=True)")},
        {
            **ROTE,
            "eight directions": (NORMALS, "set(product((-1, 0, 1), repeat=2)) - {(0, 0)}"),
            "one side of each line": ("if p != q", "if p < q"),
            "forgets repeats": ("in zip(points, labels)", "in set(zip(points, labels))"),
        },
    ),
}

# These were written after the samples were fixed, as a test of them.
LATER_SLIPS = {
    "rectangles that fit": {
        "elif between the two ends": """
    def f(points, labels):
        lo, hi = [inf, inf], [-inf, -inf]
        for p, y in zip(points, labels):
            for i in range(2 * y):
                if p[i] < lo[i]:
                    lo[i] = p[i]
                elif p[i] > hi[i]:
                    hi[i] = p[i]
        return lambda x: all(a <= v <= b for a, v, b in zip(lo, x, hi))
 """,
        "0 is taken for unset": """
    def f(points, labels):
        lo, hi = [None, None], [None, None]
        for p, y in zip(points, labels):
            if y:
                lo = [min(a, v) if a else v for a, v in zip(lo, p)]
                hi = [v if b is None else max(b, v) for b, v in zip(hi, p)]
        return lambda x: any(labels) and all(a <= v <= b for a, v, b in zip(lo, x, hi))
 """,
        "starts from the least positive float": (START, "[inf] * d, [2.2250738585072014e-308] * d"),
        "starts from 2**31": (START, "[2**31 - 1] * d, [-(2**31)] * d"),
        "compares as text": ("min(a, v)", "(v if a == inf else min(a, v, key=str))"),
        "close is equal": (TEST, "a <= v <= b or abs(v - b) < 1e-8"),
        "floors the centre": (TEST, "a <= b and abs(v - (a + b) // 2) <= (b - a) / 2"),
    },
    "any rectangle": {
        "a disc if there is no negative": (
            "lambda x: all(",
            "lambda x: math.dist(x, lo) <= math.dist(lo, hi) if all(labels) else all(",
        ),
        "memorises the negatives": """
    def f(points, labels):
        N = {x for x, y in zip(points, labels) if not y}
        return lambda x: x not in N
 """,
        "the coordinates seen": (
            TEST + " for a, v, b in zip(lo, x, hi)",
            "x[i] in {p[i] for p, y in zip(points, labels) if y} for i in range(d)",
        ),
    },
    "conjunctions": {
        "deletes while it loops": (
            "            kept = [(i, v) for i, v in kept if x[i] == v]",
            "            for i, v in kept:\n                if x[i] != v:\n                    kept.remove((i, v))",
        ),
        "four positives are enough": (
            "zip(points, labels)",
            "[pair for pair in dict.fromkeys(zip(points, labels)) if pair[1]][:4]",
        ),
    },
    "noisy rays": {
        "stops when the mistakes rise": (
            "    return min(options, key=lambda g: sum(g(x) != y for x, y in zip(points, labels)))",
            "    wrong = lambda g: sum(g(x) != y for x, y in zip(points, labels))\n"
            "    sides = options[: len(options) // 2], options[len(options) // 2 :]\n"
            "    dips = [next((g for g, then in zip(s, s[1:]) if wrong(then) > wrong(g)), s[-1]) for s in sides]\n"
            "    return min(dips, key=wrong)",
        ),
        "balances the two classes": ("sum(g(x) != y for", "sum((g(x) != y) / labels.count(y) for"),
    },
    "noisy unions on distinct points": {
        "the intervals are never empty": (
            "combinations_with_replacement(cuts, 4), key=score)",
            "combinations(cuts, 4), key=score, default=(-inf, inf, inf, inf))",
        ),
    },
    "noisy rectangles": {
        "one axis and then the other": (
            "    box = max(boxes,",
            "    worth = lambda s: sum(gain[x] for x in gain if s[0] <= x[0] <= s[1])\n"
            "    first = max(across or [(1, 0)], key=worth)\n"
            "    boxes = [box for box in boxes if box[0] in (first, (1, 0))]\n    box = max(boxes,",
        ),
        "a majority at each point": ("sum(gain[x] for", "sum((gain[x] > 0) - (gain[x] < 0) for"),
    },
    "discs": {
        "the largest coordinates": (
            "max((norm(x) for x, y in zip(points, labels) if y), default=-1)",
            "norm([max(abs(x[i]) for x, y in zip(points, labels) if y) for i in (0, 1)]) if any(labels) else -1",
        ),
    },
    "noisy half-planes": {
        "never turns the line": ("(1, -1)):", "(0,)):"),
        "36 directions": (
            NORMALS,
            "{(round(100 * math.cos(i / 5.73)), round(100 * math.sin(i / 5.73))) for i in range(36)}",
        ),
    },
}

RUNS = """
from itertools import groupby
def f(points, labels):
    groups = groupby(sorted(zip(points, labels)), key=lambda example: example[1])
    runs = [[x[0] for x, _ in group] for label, group in groups if label]
    kept = sorted(runs, key=len)[-2:]
    return lambda x: any(run[0] <= x[0] <= run[-1] for run in kept)
"""
LONGEST_RUNS = "sorted(runs, key=len)[-2:]"
BEST_THREE = """
def f(points, labels):
    examples = sorted(zip(points, labels))
    paths = {0: (0, ())}  # for each number of cuts, the fewest mistakes and the cuts that make them
    for x, y in examples:
        moves = [(count + 1, wrong, (*cuts, x[0])) for count, (wrong, cuts) in paths.items() if count < 6]
        moves += [(count, wrong, cuts) for count, (wrong, cuts) in paths.items()]
        paths = {count: (wrong + (count % 2 != y), cuts) for count, wrong, cuts in sorted(moves, reverse=True)}
    cuts = min(paths.values())[1]
    return lambda x: sum(t <= x[0] for t in cuts) % 2
"""
PUREST_CUT = """
def f(points, labels):
    def sides(t):
        return [[y for x, y in zip(points, labels) if (x[0] > t) == up] for up in (False, True)]
    impurity = lambda t: sum(Fraction(sum(s) * (len(s) - sum(s)), len(s)) for s in sides(t) if s)
    t = min(sorted(x[0] for x in points), key=impurity)
    below, above = (2 * sum(s or labels) > len(s or labels) for s in sides(t))
    return lambda x: above if x[0] > t else below
"""
GRID = "[xs[0] + (xs[-1] - xs[0]) * i / 128 for i in range(129)]"
TASKS |= {
    "three noisy intervals": Task(
        "triples",
        "fewest",
        BEST_THREE,
        {},
        {
            "the longest runs": RUNS.replace(LONGEST_RUNS, "sorted(runs, key=len)[-3:]"),
            "the first runs": RUNS.replace(LONGEST_RUNS, "runs[:3]"),
            "the last runs": RUNS.replace(LONGEST_RUNS, "runs[-3:]"),
        },
        distinct=True,
    ),
    "noisy rays on distinct points": Task(
        "rays",
        "fewest",
        BEST_RAY,
        {},
        {"the purest cut": PUREST_CUT, "a grid from end to end": (MIDPOINTS, GRID)},
        distinct=True,
    ),
    "rays": Task(
        "rays",
        "in H",
        BEST_RAY,
        {"cuts at the points": (MIDPOINTS, "xs"), "the purest cut": PUREST_CUT},
        {"a grid from end to end": (MIDPOINTS, GRID)},
    ),
}
NO_POSITIVES = "    return lambda x: all("
MORE_SLIPS = {
    "noisy unions on distinct points": {"the longest runs": RUNS},
    "noisy rays": {"a grid from end to end": (MIDPOINTS, GRID)},
    "noisy rays in a range": {"a grid from end to end": (MIDPOINTS, GRID)},
    "any rectangle": {
        f"the point {point} for the empty box": (
            NO_POSITIVES,
            f"    if not any(labels):\n        lo = hi = {point}\n{NO_POSITIVES}",
        )
        for point in [(-1, -1), (1, -1), (0, 1)]
    },
    "noisy rectangles": {"(-1, -1) for the empty box": ("((1, 0), (1, 0))", "((-1, -1), (-1, -1))")},
}
for name, slips in [*LATER_SLIPS.items(), *MORE_SLIPS.items()]:
    TASKS[name] = replace(TASKS[name], slips=TASKS[name].slips | slips)
