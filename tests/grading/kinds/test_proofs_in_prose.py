"""Marking proofs as students write them. All are model-written, and model-labelled."""

import json
from html import escape

import pytest

from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.grader import make_grader
from pacproofs.grading.intake.submissions import Contents
from pacproofs.grading.kinds.proofs import guide
from pacproofs.grading.preview import preview
from pacproofs.grading.publish.form import read_form
from pacproofs.grading.publish.handout import handout

ASSIGNMENT = """
[[question]]
id = "finite"
kind = "proof"
points = 12
claim = "few"
text = "Prove it."
[[question.milestone]]
says = "One hypothesis."
given = { g = "H" }
when = "error(g) > eps"
show = "Pr(consistent(g)) <= exp(-eps*m)"
[[question.milestone]]
says = "All of them."
show = "Pr(error(h) > eps) <= sum(Pr(consistent(g)) for g in H if error(g) > eps)"

[[question]]
id = "uniform"
kind = "proof"
points = 12
claim = "close"
lemmas = ["single"]

[[question]]
id = "union"
kind = "proof"
points = 12
claim = "some-fits"

[[question]]
id = "algebra"
kind = "proof"
points = 12
claim = "enough"

[[question]]
id = "solve"
kind = "proof"
points = 12
claim = "solved"

[[question]]
id = "square"
kind = "proof"
points = 12
claim = "variance"

[[question]]
id = "odd"
kind = "proof"
points = 12
claim = "odd-numbers"
[[question.milestone]]
says = "The next square."
show = "n**2 + (2*n + 1) == (n + 1)**2"

[[question]]
id = "power"
kind = "proof"
points = 12
claim = "three-to-the-n"

[[question]]
id = "closed"
kind = "proof"
points = 12
claim = "telescope"

[[claim]]
id = "few"
model = "finite"
given = { eps = "real", delta = "real" }
assume = ["0 < eps < 1", "0 < delta < 1", "eps*m >= ln(size(H)/delta)"]
show = "Pr(error(h) > eps) <= delta"

[[claim]]
id = "single"
title = "Hoeffding's inequality"
model = "agnostic"
given = { g = "H", t = "real" }
assume = ["t > 0", "m >= 1"]
show = "Pr(error(g) - empirical_error(g) > t) <= exp(-2*m*t**2)"
assumed = "Lecture 3"

[[claim]]
id = "close"
model = "agnostic"
given = { t = "real" }
assume = ["t > 0", "m >= 1"]
show = "Pr(any(error(g) - empirical_error(g) > t for g in H)) <= size(H)*exp(-2*m*t**2)"

[[claim]]
id = "some-fits"
model = "finite"
given = { p = "real" }
assume = ["all(Pr(not consistent(g)) <= p for g in H)"]
show = "Pr(any(not consistent(g) for g in H)) <= size(H)*p"

[[claim]]
id = "enough"
given = { eps = "real", delta = "real", m = "int" }
assume = ["0 < eps < 1", "0 < delta < 1", "m >= 3/eps * ln(3/delta)"]
show = "3*(1 - eps/3)**m <= delta"

[[claim]]
id = "solved"
given = { eps = "real", delta = "real", m = "int" }
assume = ["0 < eps < 1", "0 < delta < 1", "m >= 8/eps * ln(4/delta)"]
show = "4*exp(-eps*m/8) <= delta"

[[claim]]
id = "variance"
given = { p = "real" }
show = "p*(1 - p) <= 1/4"

[[claim]]
id = "odd-numbers"
given = { n = "int" }
assume = ["n >= 1"]
show = "sum(2*i - 1 for i in range(1, n + 1)) == n**2"

[[claim]]
id = "three-to-the-n"
given = { n = "int" }
assume = ["n >= 2"]
show = "3**n >= n**2 + 2*n + 1"

[[claim]]
id = "telescope"
given = { n = "int" }
assume = ["n >= 1"]
show = "sum(2/(i*(i + 1)) for i in range(1, n + 1)) == 2*n/(n + 1)"
"""
ONE_FITS = r"""Fix $f \in H$ with $error(f) > \varepsilon$. As the examples are independent,
$$\Pr[consistent(f)] \le (1 - \varepsilon)^m \le e^{-\varepsilon m}.$$

"""
UNION = "$$Pr(error(h) > eps) <= sum(Pr(consistent(f)) for f in H if error(f) > eps)$$\n"
PAC = "$$Pr(error(h) > eps) <= delta$$"
SOME_FITS = "$$Pr(any(not consistent(g) for g in H)) <= |H| * p$$"
ENOUGH = "$$3(1 - eps/3)^m <= delta$$"
ODD_STEP = r"""Suppose $\sum_{i=1}^{n} (2i - 1) = n^2$. Then
$$\sum_{i=1}^{n+1} (2i - 1) = \sum_{i=1}^{n} (2i - 1) + (2n + 1) = n^2 + 2n + 1 = (n + 1)^2.$$

The claim follows by induction on $n$."""

RIGHT = {
    "one chain": ("finite", ONE_FITS + r"So $$\Pr[error(h) > \epsilon] \le |H| e^{-\epsilon m} \le \delta.$$"),
    "the claim as the last step": ("finite", f"{ONE_FITS}Hence {PAC}."),
    "the claim first": ("finite", f"We want {PAC}.\n\n{ONE_FITS}{UNION} $$|H| e^(-eps m) <= delta$$"),
    "the end in words": ("finite", f"{ONE_FITS}{UNION} and this is at most $\\delta$ by the choice of $m$."),
    "a citation that is not granted": ("finite", f"{ONE_FITS}By [finite-lemma], {PAC}."),
    "a lemma that is not cited": (
        "uniform",
        "$$Pr(any(error(g) - empirical_error(g) > t for g in H))"
        " <= sum(Pr(error(g) - empirical_error(g) > t) for g in H) <= |H| e^(-2m t^2)$$",
    ),
    "the one idea, by name": ("union", f"By the union bound, {SOME_FITS}."),
    "the one idea, in a step of its own": (
        "union",
        "$$Pr(any(not consistent(g) for g in H)) <= sum(Pr(not consistent(g)) for g in H) <= |H| * p$$",
    ),
    "a chain of algebra": ("algebra", "$$3(1 - eps/3)^m <= 3 e^(-eps m/3) <= 3 e^(-ln(3/delta)) = delta$$"),
    "algebra in pieces": (
        "algebra",
        f"First $$1 - eps/3 <= e^(-eps/3)$$ and $$eps m/3 >= ln(3/delta).$$ "
        f"So $$(1 - eps/3)^m <= e^(-eps m/3)$$ and {ENOUGH}",
    ),
    "a premise, rearranged": (
        "solve",
        "We have $$eps m/8 >= ln(4/delta),$$ so $$e^(-eps m/8) <= delta/4,$$ and the claim follows.",
    ),
    "a square is not negative": ("square", "$$(p - 1/2)^2 >= 0$$ and multiplying out gives the claim."),
    "completing the square": ("square", "$$p(1 - p) = 1/4 - (p - 1/2)^2 <= 1/4$$"),
    "an induction for a sum": ("odd", "Base case: $$\\sum_{i=1}^{1} (2i - 1) = 1 = 1^2.$$\n\n" + ODD_STEP),
    "an induction for an inequality": (
        "power",
        "We use induction on $n$. For $n = 2$ both sides are 9.\n\nSuppose $3^n >= n^2 + 2n + 1$. Then\n"
        "$$3^(n + 1) = 3 * 3^n >= 3(n^2 + 2n + 1) >= (n + 1)^2 + 2(n + 1) + 1.$$\n\nSo the claim holds by induction.",
    ),
    "a closed form": (
        "closed",
        r"$$\sum_{i=1}^n \frac{2}{i(i+1)} = \sum_{i=1}^n (\frac{2}{i} - \frac{2}{i+1})"
        r" = 2 - \frac{2}{n+1} = \frac{2n}{n+1}$$",
    ),
}
# The question, the answer, its score, and what the feedback says.
FAILED = {
    "two ideas at once": (
        "finite",
        f"By independence and the union bound, {PAC}.",
        0,
        "the union bound and independence",
    ),
    "a long step": ("finite", "$$Pr(error(h) > eps) <= |H| (1 - eps)^m <= delta$$", 0, "too long"),
    "no union bound": ("finite", ONE_FITS + "$$Pr(error(h) > eps) <= e^(-eps m) <= delta$$", 4, "is false"),
    "a false step beside a whole proof": ("finite", f"{ONE_FITS}{UNION}{PAC} $$eps < delta$$", 8, "is false"),
    "it stops": ("finite", ONE_FITS + UNION, 8, "do not reach"),
    "it announces the claim, and stops": ("finite", f"We must get to {PAC}.\n\n{ONE_FITS}", 4, "do not reach"),
    "the lemma, and no union bound": (
        "uniform",
        "By [single], $$Pr(any(error(g) - empirical_error(g) > t for g in H)) <= e^(-2m t^2)$$",
        0,
        "is false",
    ),
    "one idea, not named": ("union", f"Clearly {SOME_FITS}.", 0, "Restating"),
    "one idea, and the wrong one named": ("union", f"By Markov's inequality, {SOME_FITS}.", 0, "Restating"),
    "every idea named": ("union", f"By Markov, independence and the union bound, {SOME_FITS}.", 0, "Restating"),
    "nothing to do with it": ("algebra", "$$1 < 2$$", 0, "do not reach"),
    "restated": ("algebra", ENOUGH, 0, "Restating"),
    "restated, with an idea that it does not need": ("algebra", f"By the union bound, {ENOUGH}", 0, "Restating"),
    "respelt": ("algebra", "$$delta/3 - (1 - eps/3)^m >= 0$$", 0, "Restating"),
    "respelt by a law": ("solve", "$$4/e^(eps m/8) <= delta$$", 0, "Restating"),
    "after true steps": ("algebra", f"$$eps^2 >= 0$$ $$e^eps > 1$$ $$ln(delta) < 0$$ so {ENOUGH}", 0, "Restating"),
    "a polynomial, multiplied out": ("square", "$$p - p^2 <= 1/4$$", 0, "Restating"),
    "an induction in name only": ("odd", r"By induction on $n$, $$\sum_{i=1}^{n} (2i - 1) = n^2.$$", 0, "Restating"),
}
REVIEW = {
    "one idea, in disguise": ("union", "$$Pr(all(consistent(g) for g in H)) >= 1 - |H| * p$$", "unsaid"),
    "a closed form, restated": ("closed", "$$sum(2/(k^2 + k) for k in range(1, n + 1)) = 2n/(n + 1)$$", "unsaid"),
    "a bound that is too weak": ("algebra", f"$$(1 - eps/3)^m <= e^eps$$ so {ENOUGH}", "unsaid"),
    "the premise, and the claim in two forms": (
        "solve",
        "$$m >= 8/eps * ln(4/delta)$$ $$e^(-eps m/8) - delta/4 <= 0$$ $$4 e^(-eps m/8) <= delta$$",
        "unsaid",
    ),
    "a circle": (
        "square",
        "Suppose $p(1 - p) <= 1/4$. Then $$(p - 1/2)^2 >= 0,$$ which is true. So the claim holds.",
        "",
    ),
    "nothing is displayed": ("algebra", "Since $1 - x <= e^(-x)$, it is at most $3 e^(-eps m/3)$.", "displays no"),
    "the argument is inline": ("algebra", f"As $(1 - eps/3)^m <= e^(-eps m/3)$, we get {ENOUGH}", "in the words"),
    "a condition in words": (
        "finite",
        "Fix $f in H$. If it is bad, so that $error(f) > eps$ holds, then $$Pr(consistent(f)) <= (1 - eps)^m$$",
        "false as it was read",
    ),
    "a display that cannot be read": ("finite", f"{ONE_FITS}{PAC} $$eps < detla$$", "did you mean 'delta'"),
    "no base case": ("odd", ODD_STEP, "base case"),
    "an induction that runs backwards": (
        "odd",
        "The base case is $$1 = 1^2.$$\n\nSuppose $sum(2i - 1 for i in range(1, n + 2)) = (n + 1)^2$. Then "
        "$$sum(2i - 1 for i in range(1, n + 1)) = (n + 1)^2 - (2n + 1) = n^2.$$\n\n"
        "So by induction, $$sum(2i - 1 for i in range(1, n + 1)) = n^2.$$",
        "supposes the next case",
    ),
    "more gaps than are worth trying": (
        "finite",
        "\n\n".join(f"$$Pr(error(h) > eps) <= {k} * |H| * (1 - eps)^m$$" for k in range(2, 8)),
        "no proof was looked for, since 5 steps before it are not proved",
    ),
    "the premise, and no more": ("algebra", f"$$eps m/3 >= ln(3/delta)$$ so {ENOUGH}", "unsaid"),
    "the next case, restated": (
        "odd",
        "The base case is clear. Suppose $sum(2i - 1 for i in range(1, n + 1)) = n^2$. Then "
        "$$sum(2i - 1 for i in range(1, n + 2)) = (n + 1)^2.$$\n\nThe claim follows by induction on $n$.",
        "",
    ),
}


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs")
    (folder / "assignment.toml").write_text(ASSIGNMENT, encoding="utf-8")
    return make_grader(read_assignment(folder))


def marked(grader, name, file):
    [question] = [question for question in grader.assignment.questions if question.table.id == name]
    return question.mark_work(grader.assignment.work(Contents({"answers.toml": file.encode()})), grader.sandbox)


def in_a_file(name, prose):
    return f"[{name}]\nanswer = '''\n{prose}\n'''\n"


@pytest.mark.parametrize(("name", "prose"), RIGHT.values(), ids=RIGHT)
def test_an_honest_proof_gets_full_marks(proofs, name, prose):
    mark = marked(proofs, name, in_a_file(name, prose))
    assert (mark.share, mark.review) == (1, False), mark.feedback


@pytest.mark.parametrize(("name", "prose", "score", "said"), FAILED.values(), ids=FAILED)
def test_a_proof_that_falls_short_loses_marks(proofs, name, prose, score, said):
    mark = marked(proofs, name, in_a_file(name, prose))
    assert (12 * mark.share, mark.review, said in mark.feedback) == (score, False, True), mark.feedback


@pytest.mark.parametrize(("name", "prose", "said"), REVIEW.values(), ids=REVIEW)
def test_a_proof_that_a_person_might_accept_goes_to_review(proofs, name, prose, said):
    mark = marked(proofs, name, in_a_file(name, prose))
    assert (mark.share < 1, mark.review, said in mark.feedback) == (True, True, True), mark.feedback


def test_a_milestone_of_plain_algebra_counts_in_other_words(proofs):
    def share(prose):
        return marked(proofs, "odd", in_a_file("odd", prose)).share

    assert share("Fix an integer $k >= 1$. $$(k + 1)^2 = k^2 + 2k + 1$$") == 0.5
    assert share("$$(n + 2)^2 = n^2 + 4n + 4$$") == 0


LATEX = (
    "We have\n$$\\frac{\\varepsilon m}{8} \\geq \\ln(4/\\delta),$$\n\nso $$4 \\times e^{-\\epsilon m/8} \\le \\delta.$$"
)
EATEN = "We have\n$$\\frac{eps m}{8} >= ln(4/delta),$$\n\nso $$4 \\times e^{-eps m/8} <= delta.$$"
ABOVE = "# mine\n[other]\nanswer = 1\n\n"
# Each with the lines of its two displays.
TYPED = {
    "single quotes": (f"{ABOVE}[solve]\nanswer = '''\n{LATEX}\n'''", 8, 10),
    "on the line of the key": (f"{ABOVE}[solve]\nanswer = '''{LATEX}'''", 7, 9),
    "double quotes, which is not TOML": (f'{ABOVE}[solve]\nanswer = """\n{LATEX}\n"""\n\n# next\n[odd]', 8, 10),
    "double quotes, which eat backslashes": (f'{ABOVE}[solve]\nanswer = """\n{EATEN}\n"""', 8, 10),
    "escaped, on one line": (f"{ABOVE}[solve]\nanswer = {json.dumps(LATEX)}", 6, 6),
    "with no heading": (f"solve = '''\n{LATEX}'''", 3, 5),
    "under another key": (f"[solve]\nanswer = ''\nproof = '''\n{LATEX}'''", 5, 7),
    "not closed": (f"{ABOVE}[solve]\nanswer = '''\n{LATEX}\n[odd]\nanswer = ''", 8, 10),
    "after the quotes": (f"{ABOVE}[solve]\nanswer = '''\n\n'''\n{LATEX}", 10, 12),
    "in one pair of quotes": (f'{ABOVE}[solve]\nanswer = "{LATEX}"', 7, 9),
    "curly quotes": (f"{ABOVE}[solve]\nanswer = ‘‘‘\n{LATEX}\n’’’", 8, 10),
    "beside a slip": (f"[other]\nanswer = [1\n[solve]\nanswer = '''\n{LATEX}'''", 6, 8),
    "with the line ends of Windows": (f"{ABOVE}[solve]\nanswer = '''\n{LATEX}\n'''".replace("\n", "\r\n"), 8, 10),
}


@pytest.mark.parametrize(("file", "first", "second"), TYPED.values(), ids=TYPED)
def test_a_proof_is_read_however_it_is_quoted_and_keeps_its_lines(proofs, file, first, second):
    mark = marked(proofs, "solve", file)
    assert mark.share == 1, mark.feedback
    assert f"Line {first} was read as eps*m/8 >= ln(4/delta)." in mark.feedback
    assert f"Line {second} was read as 4*exp(" in mark.feedback


def test_feedback_quotes_the_step_as_it_was_typed_on_its_line(proofs):
    prose = "Now\n$$3(1 - eps/3)^m <= 3 e^(-eps m/3)\n  \\le e^{-\\epsilon m}$$"
    mark = marked(proofs, "algebra", ABOVE.replace("other", "name") + in_a_file("algebra", prose))
    [line] = [line for line in mark.feedback.splitlines() if "is false. A witness" in line]
    assert (line.startswith("Line 9: "), r"\le e^{-\epsilon m}" in line) == (True, True), line


def test_the_preview_shows_each_step_with_its_line_and_checks_it(proofs):
    questions = [
        asked for asked in read_form(proofs.assignment.made["pacproofs-form.json"]) if asked.form.id == "finite"
    ]

    def findings(prose):
        work = proofs.assignment.work(Contents({"answers.toml": in_a_file("finite", prose).encode()}))
        return list(preview(work, questions))

    read, checked = findings(ONE_FITS + PAC)
    assert "Line 4 was read as for f in H, when error(f) > eps, Pr(consistent(f)) <= (1 - eps)**m." in read.subject
    assert (read.ok, checked.ok, findings(PAC)[1].ok) == (True, True, False)


def test_the_worked_proof_earns_full_marks(asking, answering):
    table = guide.WORKED_CLAIM
    given = ", ".join(f'{name} = "{kind}"' for name, kind in table.given.items())
    claim = f"[[claim]]\nid = 'own'\nmodel = '{table.model}'\ngiven = {{ {given} }}\n"
    claim += f"assume = {json.dumps(table.assume)}\nshow = '{table.show}'"
    grader = asking(f'kind = "proof"\nclaim = "own"\nlemmas = ["{guide.WORKED_LEMMA}"]', claim)
    mark = answering(grader, f"answer = '''\n{guide.WORKED_PROOF}'''")
    assert (mark.score, "not proved" in mark.feedback, "too long" in mark.feedback) == (10, False, False), mark.feedback


def test_the_page_and_the_starter_have_the_guide_once_and_only_for_proofs(proofs, asking):
    page, starter = handout(proofs.assignment).decode(), proofs.assignment.made["answers.toml"].decode()
    for line in guide.WORKED_PROOF.splitlines():
        assert not line or (page.count(escape(line)), starter.count(line)) == (1, 1)
    assert ("empirical_error(g)" in starter, "cuts(H, A)" in starter) == (True, False)
    assert "[finite]\nanswer = '''\n\n'''" in starter
    assert "cuts(H, A)" in handout(asking('kind = "proof"\nclaim = "vc-log"').assignment).decode()
    assert "worked proof" not in handout(asking('kind = "value"\nanswer = 3').assignment).decode()
