"""The starter and the handout follow from the questions, and neither they nor a platform give a key away."""

import ast
import csv
import doctest
import json
import re
import shutil
import time
import tomllib
import types
from html.parser import HTMLParser
from itertools import chain
from pathlib import Path

import pytest
from files import unzipped, zipped
from submissions import ANSWERS, MADE, REVIEW, SOLUTION, WRONG, answer, bound, proof

import pacproofs
from pacproofs.grading import platforms
from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.intake.work import FORM
from pacproofs.grading.kinds import KINDS
from pacproofs.grading.publish.authoring import HOMEWORK, check_handouts
from pacproofs.grading.publish.handout import typeset

DOCS = Path(__file__).parents[3] / "docs"
WEEK = r"""
title = "Week <2>"
text = 'Work alone, for $5 or $10.'

[[question]]
id = "q1"
kind = "value"
points = 2
text = 'What is $\frac{x}{2}$ for the secret $x$?'
answer = 4711

[[question]]
id = "q1.b"
kind = "choice"
points = 3
text = "Pick one."
options = ["red", "blue"]
answer = "b"

[[question]]
id = "m"
kind = "sample-size"
points = 1
text = 'How many, at $\varepsilon = 0.1$?'
claim = "rectangles"
values = { eps = 0.1, delta = 0.05 }

[[question]]
id = "set"
kind = "shatter"
points = 4
text = "Shatter."
model = "rectangles"
size = 2

[[question]]
id = "why"
kind = "manual"
points = 10
text = "Say why."
"""
SOLVED = '[q1]\nanswer = 4711\n["q1.b"]\nanswer = "b"\n[m]\nanswer = 176\n[set]\npoints = [[0, 0], [1, 1]]\n'
MISSED = SOLVED.replace("4711", "4712").replace('"b"', '"a"').replace("176", "175")
WHY = '[why]\nanswer = "=Because."'


@pytest.fixture
def week(write, tmp_path):
    write("[set]\npoints = [[0, 0], [1, 1]]", "week/solution/answers.toml")
    return write(WEEK, "week/assignment.toml").parent


def failures(folder):
    return "\n".join(finding.detail for finding in check_handouts(read_assignment(folder)) if not finding.ok)


def test_from_an_empty_folder_to_an_imported_sheet(run, week, tmp_path):
    result = run("assignment", "check", week)
    assert (result.exit_code, "NOTE" in result.stdout) == (0, False), result.stdout
    assert run("assignment", "handout", week).exit_code == 0
    starter = unzipped(week / "export/starter.zip")
    assert starter == {path.name: path.read_text() for path in (week / "starter").iterdir()}
    assert [*tomllib.loads(starter["answers.toml"])] == ["q1", "q1.b", "m", "set", "why"]
    assert not re.search(r"4711|176", "".join([*starter.values(), (week / "export/handout.html").read_text()]))
    files = {
        "ann_11_901_answers.toml": SOLVED + WHY,
        "bo_12_902_answers.toml": starter["answers.toml"].replace('""', "1", 1),
    }
    (download := tmp_path / "submissions.zip").write_bytes(zipped(files | {f"bo_12_903_{FORM}": starter[FORM]}))

    def sheet():
        run("grade", week, download, "--jobs", 1)
        return [row[-1] for row in csv.reader((week / "grades/canvas.csv").read_text().splitlines())]

    assert sheet() == ["Week <2>", "0"]
    assert "=Because." in (week / "grades/review.csv").read_text()
    (week / "overrides.csv").write_text("id,question,score,comment\n11,why,7,Brief.")
    assert sheet() == ["Week <2>", "17", "0"]


def test_the_manuals_assignment_is_whole_and_its_table_has_every_key(run, tmp_path):
    assert run("assignment", "check", shutil.copytree(DOCS / "examples/week", tmp_path / "week")).exit_code == 0
    page = (DOCS / "manual/questions.md").read_text()
    keys = {key for name, kind in KINDS.items() for key in (name, *kind.schema.model_fields)}
    assert [key for key in keys if not re.search(rf"`(\[\[question\.)?{key}\b", page)] == []


def test_the_starter_follows_the_text_until_a_person_edits_it(run, week, change):
    starter, key = week / "starter/answers.toml", read_assignment(week).key
    run("assignment", "handout", week)
    starter.write_bytes(starter.read_bytes().replace(b"\n", b"\r\n"))
    change(week / "assignment.toml", "Say why.", "Say why not.")
    assert "Updated" in run("assignment", "handout", week).stdout
    assert ("Say why not." in starter.read_text(), read_assignment(week).key) == (True, key)
    change(starter, "[why]", "# A hint of mine.\n[why]")
    assert failures(week) == ""
    change(week / "assignment.toml", "Say why not.", "Say how.")
    result = run("assignment", "handout", week)
    assert (result.exit_code, "was edited" in result.stdout, "A hint of mine." in starter.read_text()) == (
        1,
        True,
        True,
    )


def test_helpers_may_stand_beside_a_written_starter_and_a_hand_written_one_is_kept(run, week, small, write):
    write("1,2", "week/starter/data.csv")
    assert read_assignment(week).starter.files.keys() == {"data.csv", "answers.toml", FORM}
    before = {path.name: path.read_text() for path in (small / "starter").iterdir()}
    assert run("assignment", "handout", small).exit_code == 0
    assert unzipped(small / "export/starter.zip") == {**before, FORM: (small / "starter" / FORM).read_text()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('text = "Say why."', "", "no `text`"),
        ("eps = 0.1,", "eps = 0.2,", "its text says 0.1"),
        ("Say why.", "(9 points) Say why.", "the question has 10"),
        (r"\frac{x}{2}", r"\frac{x}{", "check its braces"),
        (r"\frac{x}{2}", r"5% x", r"write \%"),
        ("Say why.", r"a | b\n--|--\n$|H|$ | c", "more cells"),
        (r"\frac{x}{2}", r"\fraq{x}{2}", r"replace \fraq"),
    ],
)
def test_check_finds_a_text_that_is_missing_or_at_odds_with_its_question(week, change, old, new, message):
    change(week / "assignment.toml", old, new)
    assert message in failures(week)


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(page.partition("<body>")[2])

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_the_handout_typesets_mathematics_and_text_stays_text(run, week, change):
    text = r"<script>a</script> $\text{<img src=b>} \href{c}{d} \style{color:red}{e}$ [f](javascript:g) ![h](i.png)"
    change(week / "assignment.toml", '"Say why."', f"'{text}'")
    assert run("assignment", "handout", week).exit_code == 0
    page = Tags((week / "export/handout.html").read_text())
    assert {"math", "mfrac"} <= page.names
    assert not page.names & {"script", "img", "href", "style", "src"}
    assert all(
        words in page.text for words in ("Week <2>", "alone, for $5 or $10.", "(b) blue", "<script>a", "20 points")
    )


@pytest.mark.parametrize(
    "text",
    [
        *("2*3*4", "a*b*c", "2**n*3**n", "2**n + 3**n", "(a+b)*(c+d)*(e)", "x_1 + x_2", "(a)_i + (b)_j", "a * b * c"),
        *("h^*, c^*, and (h^*)", "(*) and (*)", "ε*δ*m", "|H|*|X|*2", "__init__ and __name__", "h[i](x)", "f(*a, *b)"),
        *("![a *b*](c.png)", "![a](https://example.org/c.png)", "[the data](data.csv)"),
    ],
)
def test_what_is_not_markup_is_shown_as_it_is_written(run, week, change, text):
    change(week / "assignment.toml", "Say why.", f"Say {text} now.")
    assert run("assignment", "handout", week).exit_code == 0
    page = Tags((week / "export/handout.html").read_text())
    assert (f"Say {text} now." in page.text, page.names & {"a", "em", "strong", "img"}) == (True, set())
    assert f"Say {text} now." in unzipped(week / "export/starter.zip")["answers.toml"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("*real emphasis*, _too_ (**yes**)", "<em>real emphasis</em>, <em>too</em> (<strong>yes</strong>)"),
        ("*so 2*3*4 is* the *k*th", "<em>so 2*3*4 is</em> the <em>k</em>th"),
        ("***both*** “*non*-empty”", "<em><strong>both</strong></em> “<em>non</em>-empty”"),
        ("[a](https://example.org)", '<a href="https://example.org">a</a>'),
    ],
)
def test_emphasis_and_links_to_the_web_still_work(text, shown):
    assert typeset([text]) == f"<p>{shown}</p>\n"


@pytest.mark.parametrize(
    ("title", "status"), [("HW 3: Final Score", 1), ("Current Points (1)", 1), ("Section", 1), ("Final exam", 0)]
)
def test_check_finds_a_title_that_canvas_would_drop(run, week, change, title, status):
    change(week / "assignment.toml", "Week <2>", title)
    result = run("assignment", "check", week)
    assert (result.exit_code, result.stdout.count("FAILED Canvas")) == (status, status)


@pytest.mark.parametrize("text", [r"$\frac{1}{2}$ \N", '"""; import os; """ \\', 'It ends in "'])
def test_a_text_stays_inside_its_docstring(asking, text):
    keys = f"kind = 'learner'\nmodel = 'conjunctions'\nfunction = 'f'\nnoise = 0.1\ntext = '{text}'"
    [_, stub] = ast.parse(asking(keys).assignment.made["solution.py"]).body
    assert (text in ast.get_docstring(stub), len(stub.body), len(stub.args.args)) == (True, 2, 3)


@pytest.mark.slow
def test_the_second_example_uses_every_new_kind_and_passes_its_check(run, tmp_path):
    folder = tmp_path / "vc"
    assert "public example" in run("assignment", "new", folder, "--example", "vc").stdout
    questions = read_assignment(folder).questions
    assert {question.table.kind for question in questions} >= {"value", "choice", "shatter", "manual", "learner"}
    result = run("assignment", "check", folder)
    assert (result.exit_code, result.stdout.count("NOTE")) == (0, len(questions)), result.stdout
    starter, solved = types.ModuleType("starter"), {}
    exec((folder / "starter/solution.py").read_text(), vars(starter))
    exec((folder / "solution/solution.py").read_text(), solved)
    assert doctest.testmod(starter, globs=solved) == (0, 2)
    shutil.copytree(folder / "solution", folder / "starter", dirs_exist_ok=True)
    assert run("assignment", "preview", folder / "starter").exit_code == 0


def test_check_names_just_the_questions_that_are_still_public(run, write):
    text = (HOMEWORK / "vc/assignment.toml").read_text()
    head, *questions = text[: text.index("[[class]]")].split("[[question]]")
    kept = [question for question in questions if re.search(r'id = "(one-test|halving|finite-sets)"', question)]
    changed = "[[question]]".join([head, *kept]).replace("m = 600", "m = 500").replace("finite sets of", "subsets of")
    folder = write(changed.replace('"halving"', '"renamed"'), "own/assignment.toml").parent
    assert re.findall(r"NOTE +(\S+)", run("assignment", "check", folder).stdout) == ["renamed"]


@pytest.fixture
def preview(run, hand_in):
    def preview(files, *options):
        given = {FORM: MADE[FORM], "solution.py": SOLUTION, "answers.toml": ANSWERS}
        return run("assignment", "preview", hand_in(given | files), *options)

    return preview


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (WRONG["stops at the union bound"][1], "do not reach the claim"),
        (WRONG["a false step beside a whole proof"][1], "is false"),
        (proof('show = "Pr(foolde) <= 1"'), "unknown name 'foolde'"),
        (bound("2*k/eps"), "unknown name 'k'"),
        (REVIEW["a bound in m"][1], "leave out m"),
        (answer("finite-m", 'answer = "ln(H)/eps"'), "is not a number"),
        (answer("counterexample", "m = 1\natoms = [{ point = 0, label = 1, mass = 1 }]"), "not a point of the model"),
        ({"answers.toml": ANSWERS.replace("[finite-m]", "[finit-m]")}, "did you mean 'finite-m'"),
        ({"solution.py": SOLUTION.replace("hard_concept", "hard")}, "hard_concept is missing"),
        (REVIEW["two files"][1], "more than once"),
    ],
)
def test_with_the_starters_form_preview_reads_each_answer_against_its_question(preview, files, cause):
    result = preview(files)
    assert (result.exit_code, cause in result.stdout) == (1, True), result.stdout


def test_preview_passes_any_well_formed_answer_and_searches_only_when_asked(preview):
    files = {"answers.toml": ANSWERS.replace("= 99", "= 98").replace("m = 44", "m = 440").replace('"2*n/eps', '"1/9')}
    assert preview(files).exit_code == 0
    assert re.findall(r"FAILED (\S+)", preview(files, "--search").stdout) == ["conjunctions-bound", "counterexample"]
    assert preview({}, "--search").exit_code == 0


@pytest.mark.slow
def test_the_form_holds_a_claim_without_its_proof_and_no_class_that_it_does_not_need(asking, run, hand_in):
    circles = (DOCS / "examples/circles.toml").read_text()
    form = asking('kind = "proof"\nclaim = "circles"', circles).assignment.made[FORM].decode()
    assert ("reach" in form, re.search("quantile|ring|step", form)) == (True, None)
    step = '[[q.step]]\nrule = "monotonicity"\nshow = "error(h) <= mass(c(x) for x in X)"'
    printed = run("assignment", "preview", hand_in({FORM: form, "a.toml": step}) / "a.toml").stdout
    assert ("do not reach" in printed, "not proved" in printed) == (True, False)
    assert b"reach" not in asking('kind = "shatter"\nmodel = "circles"\nsize = 1', circles).assignment.made[FORM]
    assert run("assignment", "preview", hand_in({FORM: form[:50], "a.toml": step})).exit_code == 2


@pytest.fixture
def results(week, hand_in, tmp_path):
    def results(platform, answers):
        root = hand_in({f"{platforms.FOLDERS[platform][1]}/answers.toml": answers})
        shutil.copytree(week, root / platforms.FOLDERS[platform][0])
        platforms.run(platform, root)
        return json.loads((root / "results/results.json").read_text())

    return results


def test_until_release_a_platform_shows_the_same_for_a_right_and_a_wrong_fixed_answer(results):
    def seen(platform, answers):
        found = results(platform, answers + WHY)
        if platform == "gradescope":  # which then shows no total
            found = [found["output"], [test for test in found["tests"] if test["visibility"] == "visible"]]
        return json.dumps(found)

    for platform in platforms.FOLDERS:
        right, wrong = seen(platform, SOLVED), seen(platform, MISSED)
        assert "the value 4711" in right
        assert right.replace("4711", "4712").replace("option b", "option a").replace("176", "175") == wrong
        assert seen(platform, SOLVED.replace("4711", "4.711")) == right.replace("4711", "4.711")
        assert "has no meaning" in seen(platform, SOLVED.replace("4711", '"lots"'))
    graded = results("gradescope", MISSED)
    assert [(t["name"], t["score"]) for t in graded["tests"] if t["visibility"] == "after_published"] == [
        ("q1", 0),
        ("q1.b", 0),
        ("m", 0),
    ]
    assert (graded["score"], sum(test["max_score"] for test in graded["tests"])) == (4, 10)


@pytest.mark.parametrize("why", [WHY, ""])
def test_gradescope_is_left_to_mark_a_manual_question(run, results, week, why):
    graded = results("gradescope", SOLVED + why)
    assert {test.get("status") for test in graded["tests"]} == {"passed", None}
    assert (graded["score"], "review" in graded["output"], "why" in graded["output"]) == (10, False, True)
    printed = run("assignment", "export", week, "--to", "gradescope").stdout
    assert ("the autograder 10 points" in printed, "outline: why (10 points)" in printed) == (True, True)


@pytest.mark.parametrize(
    ("minutes", "platform", "seconds"),
    [("", "gradescope", 600), ("minutes = 40", "gradescope", 2400), ("minutes = 40", "prairielearn", 600)],
)
def test_the_assignment_decides_the_time_limit(run, results, week, change, monkeypatch, minutes, platform, seconds):
    key = read_assignment(week).key
    change(week / "assignment.toml", "title =", f"{minutes}\ntitle =")
    assert f"{seconds // 60} minutes" in run("assignment", "export", week, "--to", platform).stdout
    assert read_assignment(week).key == key

    def after(elapsed):
        times = chain([time.monotonic() - elapsed], iter(time.monotonic, None))
        monkeypatch.setattr(platforms, "time", types.SimpleNamespace(monotonic=times.__next__))
        return results(platform, SOLVED)

    assert after(seconds - 120)["score"] == (10 if platform == "gradescope" else 1)
    late = after(seconds - 20)
    assert "Not final" in late["output"] if platform == "gradescope" else late["gradable"] is False


def test_each_question_can_choose_when_its_mark_is_shown(results, week, change):
    change(week / "assignment.toml", "answer = 4711", 'answer = 4711\nvisibility = "visible"')
    change(week / "assignment.toml", "size = 2", 'size = 2\nvisibility = "after_due_date"')
    shown = {test["name"]: test["visibility"] for test in results("gradescope", SOLVED)["tests"]}
    assert (shown["q1"], shown["set"], shown["m"]) == ("visible", "after_due_date", "after_published")
    assert [results("prairielearn", answers)["score"] for answers in (SOLVED, MISSED)] == [1, 0]


def test_prairielearns_marks_are_released_from_its_download(run, week, tmp_path):
    assert "4 autoPoints and 16 manualPoints" in run("assignment", "export", week, "--to", "prairielearn").stdout
    files = {
        "Homework2/a_b@example.com_100200300_pac/week_2_42983_answers.toml": SOLVED,
        "Homework2/c@example.com__pac/week_2_42990_answers.toml": MISSED + WHY,
    }
    (download := tmp_path / "files.zip").write_bytes(zipped(files))
    pacproofs.grade(week, download, jobs=1)
    with (week / "grades/prairielearn.csv").open() as file:
        assert [row[:4] for row in csv.reader(file)] == [
            ["uid", "qid", "submission_id", "score_perc"],
            ["a_b@example.com", "pac/week_2", "42983", "50"],
            ["c@example.com", "pac/week_2", "42990", ""],
        ]
    download.write_bytes(zipped(files | {"Homework2/c@example.com__other_42999_main.py": "pass"}))
    assert "several questions" in run("grade", week, download).stderr
