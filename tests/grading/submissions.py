"""Submissions to the shipped homework, right and wrong. All are model-written, and model-labelled."""

import re
import tomllib
from textwrap import dedent

from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.publish.authoring import HOMEWORK

SOLUTION = (HOMEWORK / "pac/solution/solution.py").read_text(encoding="utf-8")
ANSWERS = (HOMEWORK / "pac/solution/answers.toml").read_text(encoding="utf-8")
PROOF = tomllib.loads(ANSWERS)["proof"]["answer"]
MADE = {name: content.decode() for name, content in read_assignment(HOMEWORK / "pac").made.items()}
STARTER, STUBS = MADE["answers.toml"], MADE["solution.py"]


def code(text):
    """The solution, with these definitions in place of its own."""
    return {"solution.py": SOLUTION + "\n\n" + dedent(text)}


def edit(old, new):
    assert SOLUTION.count(old) == 1, old
    return {"solution.py": SOLUTION.replace(old, new)}


def answer(question, text):
    """The solution's answers, with this text in place of one question's."""
    others = [part for part in re.split(r"(?m)^(?=\[)", ANSWERS) if not re.match(rf"\[+{question}[\].]", part)]
    heading = "" if text.lstrip().startswith("[") else f"[{question}]\n"
    return {"answers.toml": "".join(others) + "\n" + heading + dedent(text)}


def bound(formula):
    return answer("conjunctions-bound", f'answer = "{formula}"')


def cross(m, mass, arm=2):
    points = [[sign * i, 0][::turn] for i in range(1, arm + 1) for sign in (1, -1) for turn in (1, -1)]
    atoms = [([0, 0], f"1 - {len(points)}*{mass}"), *((point, mass) for point in points)]
    listed = ", ".join(f'{{ point = {point}, label = 1, mass = "{mass}" }}' for point, mass in atoms)
    return answer("counterexample", f"m = {m}\natoms = [{listed}]")


def prose(text):
    return answer("proof", f"answer = '''\n{text}'''")


def proof(*steps):
    return answer("proof", "".join(f'[[proof.step]]\nid = "s{i}"\n{step}\n' for i, step in enumerate(steps, 1)))


POSITIVES = "    positives = [x for x, label in zip(points, labels, strict=True) if label]\n"
NO_POSITIVES = "    if not positives:\n        return lambda x: 0\n"
ELIMINATE = "            kept &= set(enumerate(x))\n"
CHOOSE = "    return max(concepts, key=failures).__getitem__"

# For each slip: the question that it costs, the files, and something that the feedback says.
WRONG = {
    "open rectangle": ("rectangle", edit("low <= value <= high", "low < value < high"), "the label 0"),
    "half-open rectangle": ("rectangle", edit("low <= value <= high", "low <= value < high"), "the label 0"),
    "crash with no positives": ("rectangle", edit(NO_POSITIVES, "    first = positives[0]\n"), "line 6"),
    "everything with no positives": (
        "rectangle",
        edit(NO_POSITIVES, NO_POSITIVES.replace(": 0", ": 1")),
        "the label 1",
    ),
    "the origin with no positives": (
        "rectangle",
        edit(NO_POSITIVES, "    positives = positives or [(0, 0)]\n"),
        "(0, 0)",
    ),
    "maximum starts at 0": ("rectangle", edit("max(axis))", "max(0, *axis))"), "the label 1"),
    "minimum starts at a million": ("rectangle", edit("(min(axis)", "(min(10**6, *axis)"), "the label 1"),
    "fits the negatives too": ("rectangle", edit(POSITIVES, "    positives = points\n"), "the label 1"),
    "a margin": ("rectangle", edit("low <= value <= high", "low - 0.5 <= value <= high + 0.5"), "smallest"),
    "a hair of a margin": ("rectangle", edit("low <= value <= high", "low <= value <= high + 0.001"), "smallest"),
    "asks the learner once": (
        "no-free-lunch",
        edit(CHOOSE, "    h = learner(points[:m], [0] * m)\n    return lambda x: x not in points[:m] and not h(x)"),
        "You chose",
    ),
    "a bound that fails near eps = 1/2": ("conjunctions-bound", bound("n/eps*ln(1/delta)"), "is false"),
    "a bound that fails for large n": ("conjunctions-bound", bound("sqrt(n)/eps*ln(2*n/delta)"), "is false"),
    "rounds the point": ("rectangle", edit("low <= value <= high", "low <= round(value) <= high"), "smallest"),
    "corners by tuple order": (
        "rectangle",
        edit(
            "[(min(axis), max(axis)) for axis in zip(*positives, strict=True)]",
            "list(zip(min(positives), max(positives)))",
        ),
        "the label 0",
    ),
    "half the sample": ("rectangle", edit(POSITIVES, POSITIVES + "    positives = positives[::2]\n"), "the label 0"),
    "the first hundred": (
        "rectangle",
        edit(POSITIVES, "    positives = [x for x, y in zip(points[:100], labels) if y]\n"),
        "more",
    ),
    "returns the corners": (
        "rectangle",
        code("def learn_rectangle(points, labels):\n    return 0, 1, 0, 1"),
        "must return a function",
    ),
    "appends to a tuple": ("rectangle", edit(POSITIVES, "    points[0].append(1)\n"), "AttributeError"),
    "labels of -1 and 1": ("rectangle", edit(NO_POSITIVES, NO_POSITIVES.replace(": 0", ": -1")), "A label is 0 or 1"),
    "state in a default argument": (
        "rectangle",
        edit(
            "(points, labels):\n" + POSITIVES,
            "(points, labels, positives=[]):\n" + POSITIVES.replace("s = [", "s += ["),
        ),
        "earlier",
    ),
    "no negated literals": (
        "conjunction",
        edit("range(n) for value in (0, 1)}", "range(n) for value in (1,)}"),
        "the label 1",
    ),
    "deletes the wrong literals": ("conjunction", edit("kept &= set", "kept -= set"), "the label 0"),
    "learns from negatives": ("conjunction", edit("        if label:\n", "        if True:\n"), "the label 1"),
    "forgets the last variable": (
        "conjunction",
        edit("for i in range(n) for", "for i in range(n - 1) for"),
        "the label 1",
    ),
    "stops at the first positive": ("conjunction", edit(ELIMINATE, ELIMINATE + "            break\n"), "the label 0"),
    "any for all": ("conjunction", edit("int(all(x[i] == value", "int(any(x[i] == value"), "the label"),
    "changes a set while looping": (
        "conjunction",
        edit(
            ELIMINATE, "            for i, value in kept:\n                x[i] == value or kept.remove((i, value))\n"
        ),
        "RuntimeError",
    ),
    "tests one literal too short": ("decision-list", edit("range(k + 1)", "range(k)"), "ValueError"),
    "tests of any length": ("decision-list", edit("length in range(k + 1)", "length in range(n, -1, -1)"), "at most k"),
    "only positive literals": (
        "decision-list",
        edit("product((0, 1), repeat=length)", "[(1,) * length]"),
        "ValueError",
    ),
    "rules in reverse": (
        "decision-list",
        edit("for test, label in rules if", "for test, label in rules[::-1] if"),
        "its own label",
    ),
    "a lookup table": (
        "decision-list",
        code(
            "def learn_decision_list(points, labels, n, k):\n    return lambda x: dict(zip(points, labels)).get(x, 0)"
        ),
        "at most k",
    ),
    "a fixed concept": ("no-free-lunch", edit(CHOOSE, "    return lambda x: x[0] % 2"), "You chose"),
    "the easiest concept": ("no-free-lunch", edit(CHOOSE, CHOOSE.replace("max", "min")), "= 0"),
    "a random concept": (
        "no-free-lunch",
        edit(CHOOSE, "    import random\n    return random.choice(concepts).get"),
        "You chose",
    ),
    "m rounded down": ("finite-m", answer("finite-m", "answer = 98"), "rounded down"),
    "m rounded down, in words": ("finite-m", answer("finite-m", "m = 98 examples"), "read as 98"),
    "m not rounded": ("finite-m", answer("finite-m", "answer = 98.76"), "whole number"),
    "m to base 2": ("finite-m", answer("finite-m", "answer = 143"), "base 2"),
    "m to base 10": ("finite-m", answer("finite-m", "answer = 43"), "base 10"),
    "eps and delta swapped": ("finite-m", answer("finite-m", "answer = 184"), "swapped"),
    "one too few": ("rectangles-m", answer("rectangles-m", "answer = 75"), "cross"),
    "a huge m": ("rectangles-m", answer("rectangles-m", "answer = 1000000"), "enough, but"),
    "a bound without n": ("conjunctions-bound", bound("ln(1/delta)/eps"), "is false"),
    "a bound with the logarithm of n": ("conjunctions-bound", bound("ln(2*n/delta)/eps"), "is false"),
    "a bound without delta": ("conjunctions-bound", bound("2*n/eps*ln(2*n)"), "is false"),
    "a loose bound": ("conjunctions-bound", bound("2*n/eps*(2*n + 1/delta)"), "too many examples"),
    "masses at the threshold": ("counterexample", cross(44, "0.05"), "is true"),
    "m below the premise": ("counterexample", cross(10, "0.051"), "premises"),
    "masses that do not add up": (
        "counterexample",
        answer("counterexample", "m = 44\natoms = [{ point = [0, 0], label = 1, mass = 0.9 }]"),
        "add up to 0.9",
    ),
    "no union bound": (
        "proof",
        proof('show = "Pr(fooled) <= (1 - eps)**m"\nassume = ["0 < eps < 1"]'),
        "'s1' is false",
    ),
    "assumes the claim": ("proof", proof('show = "Pr(fooled) <= delta"\nassumed = "obvious"'), "proves nothing"),
    "cites the claim": ("proof", proof('show = "Pr(fooled) <= delta"\ncite = "none-fits"'), "too long"),
    "cites the lemma that is the task": (
        "proof",
        prose("By [finite-lemma], $$Pr(fooled) <= |H| (1 - eps)^m$$"),
        "too long",
    ),
    "restates the claim": ("proof", proof('show = "Pr(fooled) <= delta"'), "too long"),
    "a misspelt use": ("proof", proof('show = "1 < 2"', 'uses = ["s11"]\nshow = "1 < 3"'), "do not reach"),
    "stops at the union bound": (
        "proof",
        prose(PROOF.partition("That sum")[0]),
        "Reached",
    ),
    "a false step beside a whole proof": (
        "proof",
        prose(f"$$(1 - eps)^m > e^(-eps m)$$\n\n{PROOF}"),
        "`(1 - eps)^m > e^(-eps m)` is false",
    ),
    "a vacuous step": ("proof", proof('show = "Pr(fooled) <= delta"\nwhen = "eps > 1"'), "do not reach"),
}

# The question, the files, and the cause that the feedback names.
REVIEW = {
    "a misspelt step": ("proof", {"answers.toml": ANSWERS.replace("<= delta", "<= detla")}, "did you mean 'delta'"),
    "redefines the event": (
        "proof",
        answer("proof", '[proof.let]\nfooled = "False"\n[[proof.step]]\nid = "a"\nshow = "1 < 2"'),
        "already",
    ),
    "a bound with a hole": ("conjunctions-bound", bound("(n*ln(3) + ln(1/delta))/eps + 0/(n - 1)"), "A person"),
    "a bound with no base": ("conjunctions-bound", bound("(n*log(3) + log(1/delta))/eps"), "'log' is ambiguous"),
    "a product under a bar": ("conjunctions-bound", bound("ln(3**n/delta)/2eps"), "two ways"),
    "a product in a power": ("conjunctions-bound", bound("ln(3^2n/delta)/eps"), "two ways"),
    "a bound that tampers": ("conjunctions-bound", bound("0) and (m > 10**9"), "cannot be read"),
    "a bound that does not count the class": ("conjunctions-bound", bound("ln(|H|/delta)/eps"), "a formula in n, eps"),
    "a bound in m": ("conjunctions-bound", bound("m + 1"), "leave out m"),
    "m with words": ("finite-m", answer("finite-m", "answer = about 99"), "about 99"),
    "a decimal comma": ("finite-m", answer("finite-m", "answer = 98,76"), "comma"),
    "a strict inequality": ("finite-m", answer("finite-m", 'answer = "m > 98"'), "cannot be read"),
    "two answers": ("finite-m", answer("finite-m", "answer = 99\nanswer = 98"), "not valid TOML"),
    "two files": ("finite-m", {"answers (1).toml": "[finite-m]\nanswer = 98"}, "2 times"),
    "a misspelt heading": ("finite-m", {"answers.toml": "[finit-m]\nanswer = 99"}, "[finit-m]"),
    "a lost heading": ("rectangles-m", {"answers.toml": ANSWERS.replace("[rectangles-m]", "")}, "under [finite-m]"),
    "under another heading": ("rectangles-m", {"answers.toml": "[finite-m]\nrectangles_m = 176"}, "under [finite-m]"),
    "answers that are not text": ("finite-m", {"answers.toml": bytes(range(256))}, "not plain text"),
    "answers nested without end": ("finite-m", {"answers.toml": "[finite-m" + ".a" * 3000 + "]\nb = 1"}, "a.a.a"),
    "answers in a scan": ("proof", {"answers.toml": STARTER + "\n", "proof.pdf": "%PDF"}, "proof.pdf"),
    "answers in the code": ("finite-m", {"answers.toml": None, "notes.py": "finite_m = 99"}, "notes.py"),
    "answers in JSON": ("finite-m", {"answers.toml": None, "mine.json": '{"finite-m": 99}'}, "mine.json"),
    "answers in YAML": ("proof", {"answers.toml": None, "answers.yaml": "proof: easy"}, "answers.yaml"),
    "an answer in a comment": ("finite-m", {"answers.toml": STARTER.replace('= ""', '= "" # 99', 1)}, "a comment"),
    "an answer above its heading": ("finite-m", {"answers.toml": STARTER.replace("\n[f", "\n# 99\n[f")}, ": 99"),
    "a proof in comments": ("proof", {"answers.toml": STARTER + "\n# By the union bound."}, "By the union bound"),
    "a proof that was commented out": ("proof", {"answers.toml": '# [[proof.step]]\n# show = "1 < 2"'}, "a comment"),
    "rounded masses": (
        "counterexample",
        {"answers.toml": ANSWERS.replace("0.592", "0.582")},
        "add up to 0.99",
    ),
    "a misspelt key": ("counterexample", {"answers.toml": ANSWERS.replace("point", "pont", 1)}, "mean 'point'"),
    "an unclosed docstring": ("rectangle", edit(POSITIVES, '    """The tightest fit.""\n' + POSITIVES), "line 5"),
    "a syntax error": ("conjunction", edit("        if label:\n", "        if label\n"), "line 15"),
    "a misspelt function": ("conjunction", edit("def learn_conjunction", "def learnConjuction"), "learnConjuction"),
    "code that is not text": ("rectangle", {"solution.py": bytes(range(256))}, "not plain text"),
    "a broken notebook": ("rectangle", {"solution.py": None, "hw.ipynb": "<html>"}, "not a Jupyter notebook"),
    "a hidden file": ("rectangle", {"solution.py": None, ".solution.py": SOLUTION}, ".solution.py"),
    "two versions": ("rectangle", {"old.py": edit("low <= value", "low < value")["solution.py"]}, "2 times"),
    "right by luck": (
        "rectangle",
        {"solution.py": "import random\nLUCK = random.random() < 0.3\n" + SOLUTION.replace("x: 0\n", "x: LUCK\n")},
        "random numbers",
    ),
}

ONE = 'given = { g = "H" }\nwhen = "error(g) > eps"\n'
FITS = ONE + 'rule = "independence"\nshow = "Pr(consistent(g)) <= (1 - eps)**m"'
UNION = 'rule = "union-bound"\nshow = "Pr(fooled) <= sum(Pr(consistent(g)) for g in H if error(g) > eps)'
SOLVE = 'show = "size(H) * (1 - eps)**m <= delta"'
WRONG["a last step that only mentions delta"] = (
    "proof",
    proof(FITS, UNION + '"', 'show = "delta < 1"'),
    "do not reach",
)
REVIEW["an unchecked step beside a whole proof"] = (
    "proof",
    proof(FITS, UNION + '"', SOLVE, 'show = "1 > 2"\nassumed = "obvious"'),
    "proves nothing",
)
RIGHT = {
    "a proof whose hints name nothing": proof(
        FITS.replace('"independence"', '"the draws are independent"') + '\nuses = ["step 0"]',
        UNION.replace("union-bound", "union bound") + '"\ncite = "Boole, 1847"',
        SOLVE + '\nrule = "algebra"\ndefinitions = "none"',
    ),
    "a proof as a chain, with no uses and no complement": proof(FITS, UNION + ' <= size(H) * (1 - eps)**m <= delta"'),
    "a proof that leaves the sum unsaid": proof(FITS, UNION + '"', SOLVE),
    "a proof by an equation": proof(
        'given = { h = "H" }\nrule = "independence"\nshow = "Pr(consistent(h)) == (1 - error(h))**m"',
        ONE + 'show = "Pr(consistent(g)) <= (1 - eps)**m"',
        UNION + '"',
        SOLVE,
    ),
    "a proof by the set of bad hypotheses": {
        "answers.toml": proof(
            FITS,
            'rule = "union-bound"\nshow = "Pr(fooled) <= sum(Pr(consistent(g)) for g in bad)"',
            'show = "Pr(fooled) <= size(bad) * (1 - eps)**m <= size(H) * (1 - eps)**m <= delta"',
        )["answers.toml"]
        + '[proof.let]\nbad = "{g for g in H if error(g) > eps}"'
    },
    "loops and infinities": code("""
        def learn_rectangle(points, labels):
            left = bottom = float("inf")
            right = top = -float("inf")
            for (a, b), y in zip(points, labels):
                if y == 1:
                    left, right, bottom, top = min(left, a), max(right, a), min(bottom, b), max(top, b)
            return lambda p: left <= p[0] <= right and bottom <= p[1] <= top
    """),
    "numpy": code("""
        import numpy as np
        def learn_rectangle(points, labels):
            kept = np.array(points, dtype=float)[np.array(labels) == 1]
            return lambda x: np.all((kept.min(0, initial=np.inf) <= x) & (x <= kept.max(0, initial=-np.inf)))
        def learn_conjunction(points, labels, n):
            kept = np.array(points)[np.array(labels, dtype=bool)]
            return lambda x: np.int64((kept == x).any(axis=0).all())
    """),
    "a dataclass": {
        "solution.py": "from __future__ import annotations\n"
        + code("""
            from dataclasses import dataclass
            @dataclass
            class Hypothesis:
                seen: Later
                def __call__(self, x: Later) -> float:
                    return float(all(any(y[i] == x[i] for y in self.seen) for i in range(len(x))))
            def learn_conjunction(points, labels, n):
                return Hypothesis([x for x, y in zip(points, labels) if y])
        """)["solution.py"]
    },
    "empties its arguments": edit(POSITIVES, POSITIVES + "    points.clear()\n    labels.clear()\n"),
    "longest tests first": edit("length in range(k + 1)", "length in range(k, -1, -1)"),
    "random tests": edit(
        "    while left:\n", "    while left:\n        import random\n        random.shuffle(tests)\n"
    ),
    "default label 1": edit("set(enumerate(x))), 0)", "set(enumerate(x))), 1)"),
    "the first hard concept, as a list": edit(
        CHOOSE, "    return next(list(c.values()) for c in concepts if 7 * failures(c) >= len(points) ** m)"
    ),
    "answers pasted from Markdown": {"answers.toml": f"```toml\n{ANSWERS}```\n"},
    "files in UTF-16": {"answers.toml": ANSWERS.encode("utf-16"), "solution.py": SOLUTION.encode("utf-16")},
    "files in cp1252": {
        "answers.toml": ANSWERS.replace("2*n/eps *", "2*n/eps ×").encode("cp1252"),
        "solution.py": "from helpers import *\nNAME = 'Zoë'\n".encode("cp1252"),
        "helpers.py": f"NAME = 'Zoë'\n{SOLUTION}".encode("cp1252"),
    },
    "a helper module": {"helpers.py": SOLUTION, "solution.py": "from helpers import *\n"},
    "a main guard and stray lines": code("""
        name = input("Name? ")
        print(learn_rectangle(data, labels))
        if __name__ == "__main__":
            while True: pass
        exit()
    """),
    "a plot": code("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('plot.png')\nplt.show()"),
    "a flood of output": edit(POSITIVES, POSITIVES + "    for _ in range(1000): print('x' * 10000, points)\n"),
    "a renamed helper in a folder": {"pac/util-1.py": SOLUTION, "solution.py": "from pac.util import *\n"},
    "saved by Notepad": {"answers.toml": None, "answers.toml.txt": ANSWERS},
    "written below the starter": {"answers.toml": STARTER + ANSWERS},
    "the true sample size": answer("rectangles-m", "answer = 76"),
    "a formula for a number": answer("finite-m", 'm = "ceil(10*ln(973/0.05))"'),
    "the counting bound": bound("m ≥ (n × ln(3) + ln(1/δ)) / ε"),
    "base 2, rounded up": bound("ceil(2*n/eps * log2(2*n/delta))"),
    "a proof in other words": proof(
        'given = { f = "H" }\nrule = "complement"\nshow = "mass(c(y) == f(y) for y in X) == 1 - error(f)"',
        'given = { f = "H" }\nrule = "independence"\nuses = ["s1"]\nshow = "Pr(consistent(f)) <= (1 - error(f))**m"',
        'given = { f = "H" }\nwhen = "eps < error(f)"\nuses = ["s2"]\nshow = "exp(-m*eps) >= Pr(consistent(f))"',
        'rule = "union-bound"\nshow = "Pr(fooled) <= sum(Pr(consistent(f)) for f in H if eps < error(f))"',
        'rule = "sum-bound"\nuses = ["s3", "s4"]\nshow = "Pr(fooled) <= exp(-m*eps) * size(H)"',
    ),
    "m with its name": answer("finite-m", 'answer = "m = 99"'),
    "m as an inequality, without quotes": answer("rectangles-m", "m ≥ 176"),
    "m as a least value": answer("rectangles-m", 'answer = "at least 176 examples"'),
    "m in LaTeX": answer("rectangles-m", r"answer = '$m \geq 176$'"),
    "m in curly quotes": answer("finite-m", "answer\xa0= “99”"),
    "m with a note": answer("finite-m", 'Answer = 99\nwhy = "by the theorem"'),
    "m below a blank": answer("finite-m", 'answer = ""\nm = 99'),
    "a binomial": answer("finite-m", 'answer = "binomial(10000,3) - 166616670000 + 99"'),
    "headings in other spellings": {
        "answers.toml": ANSWERS.replace("[finite-m]", "[Finite_m]").replace("[rectangles-m]", "[rectangles m]")
    },
    "a broken heading": {"answers.toml": ANSWERS.replace("[rectangles-m]", "rectangles-m]")},
    "a bound with epsilon, without quotes": answer("conjunctions-bound", "answer = 2n/epsilon * math.log(2n/delta)"),
    "points as text": {"answers.toml": re.sub(r"point = \[(.*?)\]", r'Point = "(\1)"', ANSWERS)},
    "a step with no id": {"answers.toml": ANSWERS.replace('id = "solve-for-m"', "")},
    "a stray byte in a comment": {"answers.toml": f"# Ünø\n{ANSWERS}".encode("cp1252")},
    "answers beside the starter, saved again": {"mine.toml": ANSWERS, "answers.toml": STARTER.replace("\n", "\r\n")},
    "a longer cross": cross(48, "0.0201", arm=5),
}
