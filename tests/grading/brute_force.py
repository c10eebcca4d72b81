"""Whether a learner is right, by random samples and brute force. It uses nothing of pacproofs."""

from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, pairwise, product
from random import Random

CUBES = ("conjunctions", "decision-lists", "dnf")


def by_label(said):
    return [x for x in said if said[x]], [x for x in said if not said[x]]


def in_tightest_box(x, positives):
    return bool(positives) and all(min(a) <= v <= max(a) for v, a in zip(x, zip(*positives, strict=True), strict=True))


def is_box(said):
    positives, negatives = by_label(said)
    return not any(in_tightest_box(x, positives) for x in negatives)


def runs(said):
    return [label for label, _ in groupby(said[x] for x in sorted(said))]


def is_disc(said):
    inner, outer = ([Fraction(a) ** 2 + Fraction(b) ** 2 for a, b in side] for side in by_label(said))
    return not inner or not outer or max(inner) < min(outer)


def is_half_plane(said):
    """The shortest way between two disjoint hulls joins two corners, or is normal to an edge."""
    unit = max(Fraction(value).denominator for x in said for value in x)
    yes, no = ([(int(a * unit), int(b * unit)) for a, b in side] for side in by_label(said))
    directions = [(p[0] - q[0], p[1] - q[1]) for p in yes for q in no]
    directions += [(p[1] - q[1], q[0] - p[0]) for side in (yes, no) for p in side for q in side]
    if not yes or not no:
        return True
    return any(all(u * (p[0] - q[0]) + v * (p[1] - q[1]) > 0 for p in yes for q in no) for u, v in directions)


IS_MEMBER = {
    "rectangles": is_box,
    "boxes": is_box,
    "intervals": is_box,
    "rays": lambda said: len(runs(said)) <= 2,
    "unions": lambda said: sum(runs(said)) <= 2,
    "triples": lambda said: sum(runs(said)) <= 3,
    "discs": is_disc,
    "half-planes": is_half_plane,
}


@cache
def members(name, n, k=0):
    """Each is the set of its positives."""
    cube = frozenset(product((0, 1), repeat=n))

    def terms(longest):
        patterns = [row for row in product((0, 1, None), repeat=n) if n - row.count(None) <= longest]
        return [frozenset(x for x in cube if all(v in (None, x[i]) for i, v in enumerate(row))) for row in patterns]

    if name == "conjunctions":
        return {frozenset(), *terms(n)}
    if name == "dnf":
        return {frozenset().union(*some) for size in range(k + 1) for some in combinations(terms(n), size)}
    found, newest, tests = set(), {frozenset(), cube}, terms(k)
    while newest:
        found |= newest
        grown = {rest - test for rest in newest for test in tests}
        if name == "decision-lists":
            grown |= {rest | test for rest in newest for test in tests}
        newest = grown - found
    return found


def is_right_on_the_cube(task, learn, random):
    sizes = [random.choice([top, random.randint(1, top)]) for top in task.sizes.values()]
    cube, targets = list(product((0, 1), repeat=sizes[0])), members(task.model, *sizes)
    target = random.choice(list(targets))
    points = random.choices(cube, k=random.choice([1, 2, 4, 8, 16, 60]))
    labels = [int((x in target) != (task.asks == "fewest" and random.random() < 0.3)) for x in points]
    output = frozenset(filter(learn(list(points), list(labels), *sizes), cube))

    def mistakes(g):
        return sum((x in g) != y for x, y in zip(points, labels, strict=True))

    allowed = members("cnf", *sizes) if (task.model, task.asks) == ("dnf", "in H") else targets
    return output in allowed and mistakes(output) == (min(map(mistakes, targets)) if task.asks == "fewest" else 0)


def draw_place(task, random):
    """A function from whole numbers up to 8 in size to coordinates that a float holds exactly."""
    low, high = task.range or (-(2**60), 2**60)
    if task.range and task.model != "half-planes" and random.random() < 0.2:
        return lambda value: (low + high) / 2 + value * (high - low) * (255 / 4096)  # from end to end
    while True:
        step = 2.0 ** random.choice([0, 0, -3, -5, -12, -34, -44, 4, 10, 32])
        if task.model == "half-planes":
            step = 2.0 ** random.choice([-1, 0])  # at which the perceptron is quick
        ends = [low + 9 * step, high - 9 * step] if task.range else [20 * step, -20 * step]
        centre = random.choice([0, 0, *ends])
        if low < centre - 8 * step and centre + 8 * step < high and abs(centre) < 2**48 * step:
            break
    if task.model == "discs":
        step, centre = min(step, 2**10), 0  # so that 1 is not lost beside a square
    return lambda value: centre + step * value


def is_right_on_real_points(task, learn, random):
    is_member, is_noisy, place = IS_MEMBER[task.model], task.asks == "fewest", draw_place(task, random)
    sizes = [random.randint(1, top) for top in task.sizes.values()]
    dimension = sizes[0] if sizes else 1 if task.model in ("intervals", "rays", "unions", "triples") else 2
    reach = random.choice([1, 3, 8])

    def draw():
        return tuple(place(random.randint(-reach, reach)) for _ in range(dimension))

    ground = [draw() for _ in range(random.randint(1, 7))]
    if task.model == "rectangles" and not task.range and abs(place(1)) == 1:
        ground += [(x + 2.0**-12, y) for x, y in ground[:1]]
    period = None
    if dimension == 1 and random.random() < 0.05:
        ground = [(place(i),) for i in range(-5, 6)]  # room for a greedy learner to go wrong
        period = random.choice([None, 2, 3, 4])
    if task.model == "rays" and not task.range and abs(place(1)) == 1:
        ground += [(ground[0][0] + 2.0**-12,)]
    if task.model == "rays" and task.range and abs(place(1) - place(0)) > 2**-10:
        ground += [(ground[0][0] + 2.0**-20,)]
    is_long = not is_noisy and task.model == "rectangles" and random.random() < 0.1
    if is_long:
        ground = [(place(i / 16), place(0)) for i in range(110)] + ground
    points = (
        list(dict.fromkeys(ground)) if task.distinct or is_long else random.choices(ground, k=random.randint(1, 16))
    )
    labels, target = [], {}
    for number, x in enumerate(points, 1):
        label = int(number % period != 0) if period else random.randint(0, 1)
        if not is_noisy:
            if x not in target:
                target[x] = label if is_member({**target, x: label}) else 1 - label
            label = target[x]
        labels.append(label)
    h = learn(list(points), list(labels), *sizes)
    seen = sorted(set(points))
    between = [tuple((a + b) / 2 for a, b in zip(p, q, strict=True)) for p, q in pairwise(seen[:8])]
    said = {x: int(bool(h(x))) for x in [*seen, *between, *(draw() for _ in range(10))]}

    def mistakes(g):
        return sum(g[x] != y for x, y in zip(points, labels, strict=True))

    if task.asks == "tightest":
        return all(said[x] == in_tightest_box(x, by_label(target)[0]) for x in said)
    if task.asks != "fits" and not is_member(said):
        return False
    if not is_noisy:
        return mistakes(said) == 0
    others = (dict(zip(seen, row, strict=True)) for row in product((0, 1), repeat=len(seen)))
    return not any(mistakes(g) < mistakes(said) and is_member(g) for g in others)


def is_right(task, program, tries):
    names, random = {}, Random(1)
    exec(program, names)
    check = is_right_on_the_cube if task.model in CUBES else is_right_on_real_points
    try:
        for _ in range(tries):
            if not check(task, names["f"], random):
                return False
    except StopIteration:  # a slip that finds no hypothesis
        return False
    return True
