"""A key is found whatever its markup, a task or a placeholder is not taken for one, and a refusal quotes its line."""

import json
import time
from textwrap import indent

import pytest
from files import notebook

from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.grader import make_grader
from pacproofs.grading.publish.leaks.search import LeakSearch

ASSIGNMENT = """
title = "Rays"
question = [
  { id = "growth", kind = "value", points = 6, text = "How many?", given = { m = "int" }, answer = "m + 1" },
  { id = "size", kind = "sample-size", points = 4, claim = "finite", values = { H = 973, eps = 0.1, delta = 0.05 } },
  { id = "vc", kind = "value", points = 4, text = "The dimension of rectangles?", answer = 4 },
  { id = "q2", kind = "choice", points = 2, options = ["one", "two", "three"], answer = "a" },
  { id = "why", kind = "manual", points = 4, text = "Why are two points not shattered? A ray is closed on the left." },
  { id = "box", kind = "learner", points = 5, model = "rectangles", function = "fit", property = [
    { show = "consistent(h)", says = "It fits." }, { show = "h in H", says = "It is a rectangle." }] },
]
"""
RAY = "A ray that holds the left point holds the right one too."
SPANS = "[(min(axis), max(axis)) for axis in zip(*(x for x, y in zip(xs, ys) if y))]"
INSIDE = "bool(self.spans) and all(a <= v <= b for v, (a, b) in zip(x, self.spans))"
FIT = f"def fit(self, xs, ys):\n    self.spans = {SPANS}\n"


def as_class(methods):
    return "class Box:\n" + indent(methods, "    ")


def answered(words):
    return f"[why]\nanswer = '''\n{words}\n'''\n"


@pytest.fixture(scope="module")
def refusal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rays")
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    assignment = read_assignment(folder)
    search = LeakSearch(assignment, lambda: make_grader(assignment))

    def refusal(name, content):
        files = {name: content.encode() if isinstance(content, str) else content}
        return "\n".join(finding.detail for finding in search.findings(files, "starter"))

    return refusal


@pytest.mark.parametrize(
    ("text", "question", "line"),
    [
        ("1. growth: m + 1\n2. size: 99", "growth", 1),
        ("1. growth: m + 1\n2. size: 99", "size", 2),
        ("- `growth`: $m + 1$", "growth", 1),
        ("(b) **vc**: 4", "vc", 1),
        ("- vc: the dimension is 4", "vc", 1),
        ("| q | answer |\n|--|--|\n| `vc` | 4 |", "vc", 3),
        ("| n | q | points | key |\n|--|--|--|--|\n| 1 | `q2` | 2 | a |", "q2", 3),
        ("question,points,answer\nsize,4,99", "size", 2),
        ("question,points,answer\nvc,4,4", "vc", 2),
        ("size,4,99", "size", 1),
        ("question,points\nsize,99", "size", 2),
        ("The answer:\n\n99", "size", 3),
        ("\\section*{size}\n$m = 99$", "size", 2),
        ("## vc\n\nThe VC dimension is 4.", "vc", 3),
        ("## vc (4 points)\n\nSo $d = 4$, as five fail.", "vc", 3),
        ("## growth\n\nThere are m + 1 ways.", "growth", 3),
        ("## growth\n\nThere are $\\frac{2m + 2}{2}$ ways.", "growth", 3),
        ("growth: \\frac{2m + 2}{2}", "growth", 1),
        ("## size\n\nN = 99 examples", "size", 3),
        ("## vc\n\nThe dimension is four.", "vc", 3),
        ("vc: 2²", "vc", 1),
        ("## vc\n\nThe answer is 4 points.", "vc", 3),
        ('[vc]\nanswer = "4 points"', "vc", 2),
        ("size: 99 points", "size", 1),
        ("[size]\n# 99 points\nanswer = ''", "size", 2),
        ("q2 = a", "q2", 1),
        ('def f(a):\n    q2 = "a"', "q2", 2),
        ("[vc]\n\nanswer = 4", "vc", 3),
        ('{\n"vc": 4\n}', "vc", 2),
        (answered("If your ray holds the left point, it holds the right one too."), "why", 3),
        (answered(f"Write your answer here.\n{RAY}"), "why", 4),
        (f"[why]\n# Answer: {RAY}\nanswer = ''", "why", 2),
        (f"[why]\n# Answer:\n# {RAY}\nanswer = ''", "why", 3),
        (f"[why]\nanswer = ''  # Solution: {RAY}", "why", 2),
        (f"[why]\n{RAY}", "why", 2),
        (f"## why\n\nWhy not?\n{RAY}", "why", 4),
        (as_class(f"{FIT}    return lambda x: {INSIDE}"), "box", 2),
        (as_class(f"{FIT}    return self\ndef predict(self, x):\n    return {INSIDE}"), "box", 2),
    ],
)
def test_a_refusal_quotes_the_line_with_the_answer(refusal, text, question, line):
    assert f"{question}, line {line}: {text.splitlines()[line - 1].strip()}" in refusal("notes", text)


def test_a_notebook_is_quoted_by_the_line_of_its_file(refusal):
    text = json.dumps(json.loads(notebook("x = 1", text=f"## Question why\n\nWhy?\n\n**Answer:** {RAY}")), indent=1)
    line = text[: text.index(RAY)].count("\n") + 1
    assert f"why, line {line}: **Answer:** {RAY}" in refusal("a.ipynb", text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("answers.toml", answered("Two or three sentences.")),
        ("answers.toml", answered("Give a short argument here.")),
        ("answers.toml", answered("Your answer goes here (at most 100 words).")),
        ("answers.toml", answered("TODO: explain why rays fail.")),
        ("answers.toml", "[why]\n# The leftmost point matters most.\n# Answer: two sentences.\nanswer = ''"),
        ("README.md", "| Question | Points |\n|--|--|\n| vc | 4 |\n| q2 | 2 |"),
        ("points.csv", "question,points,lecture\ngrowth,6,3\nvc,4,4"),
        ("README.md", "1. vc: 4 points\n2. q2: this is a hard one"),
        ("README.md", "## vc\nThere are 4 figures. See Section 4.\n## Dates\nThe last week is 4."),
        (
            "README.md",
            "## why\nRays go right. Why do they fail?\nHint: the left point matters.\n## Dates\nLate work loses.",
        ),
        ("a.ipynb", notebook('def f(x):\n    """Draws all the rays."""', text="## why\n\nExplain why this holds.")),
        ("a.ipynb", notebook("width = 4", text="## vc")),
        ("README.md", "## vc\nThere are four figures."),
        ("README.md", "## vc\n\n4 points"),
        ("README.md", "## vc\n\n(4 points)"),
        ("README.md", "vc (4 points)"),
        ("README.md", "## Question vc: 4 points"),
        ("README.md", "## Question vc (4 points)\nFind it."),
        ("README.md", "| Question | |\n|--|--|\n| vc | 4 points |"),
        ("answers.toml", "[vc]  # 4 points\nanswer = ''"),
        ("answers.toml", "# (4 points)\n[vc]\nanswer = ''"),
        ("answers.toml", "[vc]\n# 4 points\nanswer = ''"),
        ("stats.py", "q2 = a"),
        ("a.py", "vc, low, high = 1, 4, 9"),
        ("answers.toml", answered("Give a short argument about rays. Your thoughts here.")),
        ("a.ipynb", notebook("def quartile(a):\n    q2 = a\n    return q2")),
        ("a.py", as_class("def fit(self, xs, ys):\n    return lambda x: dict(zip(xs, ys)).get(x, 0)")),
    ],
)
def test_what_is_no_answer_goes_out(refusal, name, text):
    assert refusal(name, text) == ""


@pytest.mark.parametrize("form", [answered("{}"), "## why\n{}", "[why]\n# Answer: {}"])
def test_the_cure_of_moving_words_into_the_text_works(refusal, form):
    assert "into the question's `text`" in refusal("a", form.format("A ray is open on the right."))
    assert refusal("a", form.format("A ray is closed on the left.")) == ""


@pytest.mark.parametrize("piece", ["vc,1,2\n", "## why\nWhy not?\n", "# ", "[", "1. ", "\\a", "word", " ", "is ("])
def test_a_large_file_is_searched_quickly(refusal, piece):
    start = time.process_time()
    refusal("a", "## why\n" + piece * (400_000 // len(piece)) + ".")
    assert time.process_time() - start < 10
