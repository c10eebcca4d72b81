"""Classes whose VC dimensions are in the textbooks."""

import json

from pacproofs.report import ClassWording


def own(dimension, parameters, holds, *assume):
    return ClassWording(id="own", dimension=dimension, parameters=[*parameters], holds=holds, assume=[*assume])


def intervals(count):
    names = [f"{end}{i}" for i in range(count) for end in "ab"]
    return own(1, names, " or ".join(f"a{i} <= x[0] <= b{i}" for i in range(count)))


def polynomials(degree):
    names = [f"a{i}" for i in range(degree + 1)]
    return own(1, names, " + ".join(["a0", *(f"a{i}*x[0]**{i}" for i in range(1, degree + 1))]) + " >= 0")


def half_spaces(dimension):
    names = [f"w{i}" for i in range(dimension)]
    return own(dimension, [*names, "t"], " + ".join(f"w{i}*x[{i}]" for i in range(dimension)) + " >= t")


KNOWN = {
    "thresholds": (own(1, "t", "x[0] >= t"), 1),
    "intervals": (intervals(1), 2),
    "signed intervals": (own(1, "abs", "(a <= x[0] <= b) == (s > 0)"), 3),
    "two intervals": (intervals(2), 4),
    "three intervals": (intervals(3), 6),
    "squares": (own(2, "abs", "a <= x[0] <= a + s and b <= x[1] <= b + s"), 3),
    "rectangles": (own(2, "abuv", "a <= x[0] <= b and u <= x[1] <= v"), 4),
    "boxes in space": (own(3, "abuvpq", "a <= x[0] <= b and u <= x[1] <= v and p <= x[2] <= q"), 6),
    "half-planes through the origin": (own(2, "ab", "a*x[0] + b*x[1] > 0"), 2),
    "half-planes": (half_spaces(2), 3),
    "half-spaces": (half_spaces(3), 4),
    "discs": (own(2, "abr", "(x[0] - a)**2 + (x[1] - b)**2 <= r**2", "r >= 0"), 3),
    "signs of quadratics": (polynomials(2), 3),
    "signs of cubics": (polynomials(3), 4),
}
# The binary digits of a, read at the powers of 2, are any that one likes.
DIGITS = own(1, "a", "floor(a*x[0]) == 2*floor(a*x[0]/2)")


def table(wording):
    """As a spec file has it."""
    keys = wording.model_dump(exclude_none=True)
    return "[[class]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
