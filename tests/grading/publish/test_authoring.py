"""check, preview, and an assignment's packages."""

import doctest
import types

import pytest
from files import notebook, unzipped, zipped
from submissions import ANSWERS, REVIEW, RIGHT, SOLUTION, STARTER, STUBS, WRONG

import pacproofs
from pacproofs.errors import InputError
from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.grader import make_grader
from pacproofs.grading.publish.authoring import check_assignment
from pacproofs.grading.publish.export import export


@pytest.mark.slow
def test_the_shipped_homework_passes_its_check_and_its_starter_examples(run, homework):
    assert run("assignment", "check", homework).stdout.endswith("All is well.\n")
    starter, solved = types.ModuleType("starter"), {}
    exec((homework / "starter/solution.py").read_text(encoding="utf-8"), vars(starter))
    exec(SOLUTION, solved)
    assert doctest.testmod(starter, globs=solved) == (0, 10)


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        ("solution/answers.toml", "176", "175", "m: the solution gets full marks"),
        ("starter/answers.toml", "''", "176", "m: the starter gets none"),
        ("assignment.toml", "points = 2", "points = 2\nwrong = [176]", "m: wrong answer 1 loses marks"),
        ("assignment.toml", "points = 2", "points = 2\nwrong = ['lots']", "m: wrong answer 1 loses marks"),
        ("assignment.toml", "consistent(h)", "consistent(h) or m > 0", "code: a trivial answer loses marks"),
        ("starter/answers.toml", "[m]", "[n]", "m: the starter asks for it"),
        ("starter/answers.toml", "''", "''\n[dropped]\nanswer = ''", "starter/answers.toml asks only what is graded"),
        ("starter/answers.toml", "2 points", "3 points", "m: the starter asks for it"),
        ("starter/answers.toml", "eps = 0.1", "eps = 0.2", "m: the starter asks for it"),
        ("starter/solution.py", "learn_conjunction", "learn", "code: the starter asks for it"),
        ("starter/solution.py", ", n)", ")", "code: the starter asks for it"),
    ],
)
@pytest.mark.slow
def test_check_finds_an_assignment_that_marks_badly_and_export_refuses_it(run, small, change, name, old, new, finding):
    change(small / name, old, new)
    result = run("assignment", "check", small)
    assert (result.exit_code, f"FAILED {finding}" in result.stdout) == (1, True)
    assert "ok     code: the solution gets full marks" in result.stdout
    result = run("assignment", "export", small, "--to", "gradescope")
    assert (result.exit_code, f"FAILED {finding}" in result.stdout, (small / "export").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sample-size"', '"samplesize"', "question 'm': unknown kind 'samplesize'; did you mean 'sample-size'?"),
        ("points = 2", "pionts = 2", "did you mean 'points'?"),
        ("points = 2", "points = -2", "greater than 0"),
        (", delta = 0.05", "", "leave out exactly one"),
        ("consistent(h)", "consistent(g)", "question 'code': property number 1"),
        ("consistent(h)", "Pr(consistent(h)) == 1", "about h on one sample"),
        ('id = "code"', 'id = "m"', "two questions"),
        ("title =", 'packages = ["--pre"]\ntitle =', "a name that pip knows"),
        ("title =", 'packages = ["a @ file:///a.whl"]\ntitle =', "a name that pip knows"),
    ],
)
def test_a_bad_assignment_is_refused(run, small, change, old, new, message):
    change(small / "assignment.toml", old, new)
    result = run("grade", small, small / "solution")
    assert (result.exit_code, "assignment.toml" in result.stderr) == (2, True)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('id = "code"', "id = 'm'", "repeated-id"),
        ("points = 3", "pionts = 3", "unknown-key"),
        ("points = 3", "points = -3", "bad-value"),
        ('title = "Week 1"', 'models = ["../mine.py"]', "outside-folder"),
    ],
)
def test_an_error_in_an_assignment_names_its_line(small, change, old, new, code):
    change(path := small / "assignment.toml", old, new)
    with pytest.raises(InputError) as raised:
        read_assignment(small)
    diagnostic = raised.value.diagnostic
    assert (diagnostic.code, diagnostic.place.file) == (code, str(path))
    assert path.read_text().splitlines()[diagnostic.place.line - 1] == new


@pytest.mark.parametrize("form", ["{", "[]", '{"format": 1, "question": [{"id": "m", "kind": "x", "y": 1}]}'])
def test_a_student_is_told_to_copy_a_damaged_form_again(run, hand_in, form):
    result = run("assignment", "preview", hand_in({"answers.toml": "m = 1", "pacproofs-form.json": form}))
    assert result.exit_code == 2
    assert "pacproofs-form.json is not as the starter has it" in result.stderr
    assert result.stderr.rstrip().endswith("; copy it from there again")


def test_check_says_where_to_put_a_missing_solution(run, small):
    (small / "solution/solution.py").unlink()
    assert run("assignment", "check", small).stdout.count("Answer it in solution/, as a student would.") == 1


def test_new_overwrites_nothing(run, small):
    assert run("assignment", "new", small).exit_code == 2


def test_packages_are_provided_and_nothing_else_is(small, change, hand_in, runtime, tmp_path, monkeypatch):
    """The package is a wheel that the test makes, and pip is shown no other place."""
    info = {
        "METADATA": "Metadata-Version: 2.1\nName: course-kit\nVersion: 1.5",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true",
        "RECORD": "",
    }
    wheel = {"kit.py": "f = int", **{f"course_kit-1.5.dist-info/{name}": text for name, text in info.items()}}
    (tmp_path / "course_kit-1.5-py3-none-any.whl").write_bytes(zipped(wheel))
    for name, value in {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path, "XDG_CACHE_HOME": tmp_path / "cache"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("pacproofs.grading.grader.choose_runtime", lambda **options: runtime)

    def status(module):
        text = SOLUTION.replace(
            "    kept = {", f"    import {module}\n    dir({module}.__name__.upper())\n    kept = {{"
        )
        return pacproofs.grade(small, hand_in({"a.py": text})).submissions[0].questions[1].status

    assert status("numpy") == "passed"
    change(small / "assignment.toml", "title =", 'packages = ["course-kit"]\ntitle =')
    assert (status("kit"), status("numpy")) == ("passed", "review")
    export(make_grader(read_assignment(small)), "gradescope", tmp_path, "")
    assert "course-kit==1.5\n" in unzipped(tmp_path / "gradescope.zip")["requirements.txt"]
    change(small / "assignment.toml", "course-kit", "course-kit>=2")
    assert next(check_assignment(make_grader(read_assignment(small))))[:2] == (False, "course-kit>=2 is provided")


@pytest.fixture
def preview(run, hand_in):
    return lambda files: run(
        "assignment", "preview", hand_in({"solution.py": SOLUTION, "answers.toml": ANSWERS, **files})
    )


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_preview_passes_what_gets_full_marks(preview, files):
    result = preview(files)
    assert (result.exit_code, result.stdout.endswith("All is well.\n")) == (0, True), result.stdout


@pytest.mark.parametrize(
    "name",
    [
        *("a bound with no base", "a product under a bar", "a decimal comma"),
        *("two answers", "rounded masses", "a misspelt key", "a syntax error"),
        *("answers that are not text", "code that is not text"),
        *("a broken notebook", "masses that do not add up", "assumes the claim"),
    ],
)
def test_preview_names_the_cause_that_grading_would(preview, name):
    _, files, cause = (REVIEW | WRONG)[name]
    result = preview(files)
    assert (result.exit_code, result.stdout.count("FAILED")) == (1, 1), result.stdout
    assert cause in result.stdout


@pytest.mark.parametrize(
    ("files", "failures"),
    [
        ({"solution.py": STUBS}, 4),
        ({"answers.toml": STARTER}, 5),
        ({"answers.toml": ANSWERS.replace("1/delta", "1/delat")}, 1),
        ({"more.toml": "[Finite_m]\nanswer = 98"}, 1),
        ({"solution.py": None, "hw.ipynb": notebook("%%time\n" + SOLUTION, "!ls\nx?", "pip install numpy")}, 0),
    ],
)
def test_preview_finds_stubs_blanks_and_second_answers(preview, files, failures):
    assert preview(files).stdout.count("FAILED") == failures


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_starter_is_read_as_notepad_saves_it(run, small, change, encoding):
    change(small / "starter/answers.toml", "(2 points) How", "(3 points) Zoë: how")
    for path in (small / "starter").iterdir():
        path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    printed = run("assignment", "handout", small).stdout
    assert (printed.count("FAILED"), "It says (3 points), but the question has 2." in printed) == (1, True)


@pytest.mark.parametrize(
    "importing", ["import mpmath", "mpmath = __import__('mpmath')", "mpmath = importlib.import_module('mpmath')"]
)
def test_with_no_packages_what_is_merely_installed_here_goes_to_review(run, small, change, importing):
    lines = f"    import importlib, numpy, IPython.display\n    {importing}\n    mpmath.mpf(1)\n    kept = {{"
    change(small / "solution/solution.py", "    kept = {", lines)
    mark = pacproofs.grade(small, small / "solution").submissions[0].questions[1]
    assert (mark.status, "mpmath is not among" in mark.feedback) == ("review", True)
    assert "under `packages`" in run("assignment", "check", small).stdout
    change(small / "assignment.toml", "title =", 'packages = ["mpmath", "numpy", "ipython"]\ntitle =')
    assert pacproofs.grade(small, small / "solution").submissions[0].score == 5
