"""Elimination and the greedy learner, a step at a time. Every frame comes from the learner's own code."""

import re
from collections.abc import Iterator, Sequence

from docutils import nodes

from pacproofs.core.probability.distribution import Point
from pacproofs.errors import InputError
from pacproofs.models import eliminate, greedy
from pacproofs.models.boolean import Conjunction, Literal, literals
from pacproofs.render.cards.elements import Part, box, joined, line, plain, raw, table
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, read_whole, row, text_box, whole
from pacproofs.support.markup import tag

MOST_EXAMPLES, MOST_VARIABLES, LONGEST_TEST = 24, 8, 3
LEARNERS = ("elimination", "greedy")
EXAMPLE = re.compile(r"\s*(?P<bits>(?:[01][\s,]*)+)[\s,:](?P<label>[01+-])\s*")
Frame = list[nodes.Element]


def stepper(learner: str, examples: str, k: int) -> nodes.Element:
    """Its frames are in the page, so stepping needs no checker until the examples are changed."""
    length = [whole("Literals in a test, k", "k", k, 1, LONGEST_TEST)] if learner == "greedy" else []
    change = [text_box("Examples: bits, a space, and the label", "examples", examples), row(*length, button("Learn"))]
    controls = [tag("details", tag("summary", "Change the examples"), *change), hidden("learner", learner)]
    [first] = run({"learner": learner, "examples": examples, "k": str(k)})
    return form("steppers", controls, first.shown or ())


def run(fields: Fields) -> Iterator[Reply]:
    points, labels = read_examples(fields["examples"])
    if fields["learner"] == "greedy":
        frames = list(_greedy(points, labels, read_whole(fields, "k", 1, LONGEST_TEST)))
    else:
        frames = list(_elimination(points, labels))
    moves = (tag("button", text, type="button", data_move=by) for text, by in (("Back", -1), ("Next", 1)))
    shown = [box("frame", line(f"Step {i} of {len(frames)}", kind="caption"), *f) for i, f in enumerate(frames, 1)]
    yield Reply([raw(row(*moves, hidden=True)), box("frames", *shown, html={"aria-live": "polite"})], "Ready.")


def read_examples(text: str) -> tuple[list[Point], list[int]]:
    points, labels = list[Point](), list[int]()
    for number, typed in enumerate(text.splitlines(), 1):
        if not typed.strip():
            continue
        example = EXAMPLE.fullmatch(typed[:100])
        if not example:
            cure = "write the bits, a space and a label of 1 or 0, as in 1011 1"
            raise InputError("this is not an example", cure, code="bad-example").within(f"line {number}")
        points.append(tuple(map(int, re.findall("[01]", example["bits"]))))
        labels.append(int(example["label"] in "1+"))
        if len(points[-1]) != len(points[0]):
            cure = f"give it {len(points[0])} bits, as the first example has"
            raise InputError(f"it has {len(points[-1])} bits", cure, code="bad-example").within(f"line {number}")
    if not 0 < len(points) <= MOST_EXAMPLES or len(points[0]) > MOST_VARIABLES:
        raise InputError(
            "these examples cannot be shown",
            f"give 1 to {MOST_EXAMPLES} examples, of at most {MOST_VARIABLES} bits",
            code="bad-example",
        )
    return points, labels


def _tex(*conjoined: Literal) -> nodes.math:
    tex = (rf"\neg x_{z.index + 1}" if not z.value else f"x_{z.index + 1}" for z in conjoined)
    return nodes.math("", r" \wedge ".join(tex) or r"\text{true}")


def _bits(point: Point) -> nodes.literal:
    return nodes.literal("", "".join(map(str, point)))


def _elimination(points: Sequence[Point], labels: Sequence[int]) -> Iterator[Frame]:
    n = len(points[0])

    def believed(h: Conjunction) -> nodes.Element:
        shown = (nodes.inline("", "", _tex(z), classes=["pac-literal"]) for z in literals(n) if z in h.literals)
        return line("Kept: ", *(joined(shown, " ") or ["nothing, so it says 1 everywhere"]))

    h = eliminate([], [], n)
    yield [line("Before any example, the learner believes every literal, so it says 0 everywhere."), believed(h)]
    for i, (x, label) in enumerate(zip(points, labels, strict=True), 1):
        before, h = h, eliminate(points[:i], labels[:i], n)
        gone = joined(_tex(z) for z in before.literals if z not in h.literals)
        effect: list[Part] = (
            ["positive. It deletes ", *(gone or ["nothing"]), "."] if label else ["negative, and is ignored."]
        )
        yield [line("The example ", _bits(x), " is ", *effect), believed(h)]
    wrong = joined(_bits(x) for x, label in zip(points, labels, strict=True) if h(x) != label)
    verdict = (
        ["It is wrong on ", *wrong, ", so no conjunction fits these examples."] if wrong else ["It fits them all."]
    )
    yield [line("The hypothesis is the conjunction of the literals that were kept. ", *verdict), believed(h)]


def _greedy(points: Sequence[Point], labels: Sequence[int], k: int) -> Iterator[Frame]:
    h = greedy(points, labels, len(points[0]), k)
    left = list(zip(points, labels, strict=True))

    def remaining() -> nodes.Element:
        sides = ([_bits(x) for x, label in left if label == wanted] for wanted in (1, 0))
        return table([["Positives left"], ["Negatives left"]], [[joined(side, " ") or ["none"] for side in sides]])

    yield [line("The list is empty, and every example is still to be explained."), remaining()]
    if h is None:
        stuck = f"Sooner or later every test with k = {k} matches both labels or no example, so no such list fits."
        yield [line(stuck), remaining()]
        return
    rules: list[nodes.Element] = []
    for test, label in h.rules:
        matched = joined(_bits(x) for x, _ in left if test(x))
        left = [(x, y) for x, y in left if not test(x)]
        rules.append(line(plain("else if " if rules else "if "), _tex(*test.literals), f" then {int(label)}"))
        said = line("The test ", _tex(*test.literals), " matches only ", *matched, f", with the label {int(label)}.")
        yield [said, box("panel", *(rule.deepcopy() for rule in rules)), remaining()]
