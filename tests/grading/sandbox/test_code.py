"""Code runs as it does in plain Python and in IPython, on both ways of confining it."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from files import notebook
from submissions import POSITIVES, SOLUTION, code, edit

import pacproofs
from pacproofs.grading.kinds.learner import LearnerQuestion
from pacproofs.grading.sandbox.parent import Code, Sandbox

GOOD = """def learn_rectangle(points, labels):
    spans = [(min(axis), max(axis)) for axis in zip(*(x for x, y in zip(points, labels) if y))]
    return lambda x: bool(spans) and all(a <= v <= b for v, (a, b) in zip(x, spans))
"""
BAD = GOOD.replace("a <= v", "a < v")
HELPER = GOOD.replace("learn_rectangle", "fit")
FORWARD = "def learn_rectangle(points, labels):\n    return fit(points, labels)\n"


def doing(statement):
    return GOOD.replace("    spans =", f"    {statement}\n    spans =")


def cells(*texts):
    return {"hw.ipynb": notebook(*texts)}


# The first file is the one to run. Each has the status that it should get.
SUBMISSIONS = {
    "a helper called solution": ("passed", {"box.py": f"from solution import fit\n{FORWARD}", "solution.py": HELPER}),
    "a helper called code": ("passed", {"box.py": f"from code import fit\n{FORWARD}", "code.py": HELPER}),
    "a helper one folder up": (
        "passed",
        {
            "src/a.py": "import sys, pathlib\nsys.path.append(str(pathlib.Path(__file__).parents[1]))\n"
            f"from up import fit\n{FORWARD}",
            "up.py": HELPER,
        },
    ),
    "a data file": ("passed", {"a.py": doing("assert open('data/on.txt').read() == '1'"), "data/on.txt": "1"}),
    "folders and copies": (
        "passed",
        {"a.py": "import os, shutil\nos.makedirs('a/b')\nshutil.copy('a.py', 'a/b/c')\n" + doing("open('a/b/c')")},
    ),
    "a test file with a mock": (
        "passed",
        {"a.py": GOOD, "test_a.py": f"{BAD}def test_it():\n    assert learn_rectangle([], [])"},
    ),
    "work in a file called test": ("passed", {"test.py": GOOD}),
    "an unused library that may be absent": (
        "passed",
        {
            "a.py": "try:\n    import matplotlib.pyplot as plt\n    import math\nexcept ImportError:\n    pass\n"
            + doing("math.pi")
        },
    ),
    "a declared encoding": ("passed", {"a.py": f"# coding: latin-1\nNAME = 'Ünø'\n{GOOD}".encode("latin-1")}),
    "set up under the main guard": ("review", {"a.py": f"if __name__ == '__main__':\n    ON = 1\n{doing('ON')}"}),
    "a wrong version after an exit": ("review", {"a.py": f"{GOOD}import sys\nsys.exit()\n{BAD}"}),
    "a right version after an exit": ("review", {"a.py": f"{BAD}import sys\nsys.exit()\n{GOOD}"}),
    "a right version in a string": ("failed", {"a.py": f"{BAD}'''\n{GOOD}'''"}),
    "a wrong version that its own test catches": (
        "failed",
        {"a.py": f"{BAD}assert learn_rectangle([(0,)], [1])((0,))"},
    ),
    "display": ("passed", cells(doing("display(points)"))),
    "an old version in quotes": ("passed", cells(f'%%time\n{GOOD}\n"""\n{BAD}"""')),
    "a right version in quotes": ("failed", cells(f'%%time\n{BAD}\n"""\n{GOOD}"""')),
    "a right version that is switched off": ("review", cells(BAD, f"%%script false --no-raise-error\n{GOOD}")),
    "a wrong version that is switched off": ("passed", cells(GOOD, f"%%script false --no-raise-error\n{BAD}")),
    "a right version that is only written out": ("failed", cells(BAD, f"%%writefile unused.py\n{GOOD}")),
    "a right version after an error": ("review", cells(BAD, f"1/0\n{GOOD}")),
    "a later version that is not Python": ("review", cells(GOOD, BAD + "  ?!(")),
    "magics of every kind": (
        "passed",
        cells(
            "%load_ext autoreload\n%autoreload 2",
            f"%%writefile made.py\n{HELPER}",
            "%%capture\n%run made.py",
            "print?",
            "7\n",
            "  SEVEN = (_\n  % 10)",
            FORWARD.replace("return", "return SEVEN == 7 and"),
        ),
    ),
    "an error in an earlier cell": ("passed", cells("undefined", "def broken(:", GOOD)),
    "the output of a program": ("review", cells("ON = !echo 1", doing("ON[0]"))),
}
# Real IPython or real Python, unconfined, and then whether the function is right.
ORACLE = """
import json, os, sys
name, names = sys.argv[1], {"__name__": "__main__", "__file__": os.path.abspath(sys.argv[1])}
sys.path.insert(0, os.path.dirname(names["__file__"]))
if name.endswith(".ipynb"):
    from IPython.core.interactiveshell import InteractiveShell
    shell = InteractiveShell.instance()
    for cell in json.load(open(name))["cells"]:
        shell.run_cell("".join(cell["source"]), store_history=True)
    names = shell.user_ns
else:
    try:
        exec(compile(open(name, "rb").read(), name, "exec"), names)
    except (SystemExit, AssertionError):
        pass
h = names["learn_rectangle"]([(0, 0), (2, 2), (5, 5)], [1, 1, 0])
print("\\n", json.dumps([bool(h(x)) for x in [(0, 0), (1, 2), (3, 3)]] == [True, True, False]))
"""


@pytest.mark.parametrize(("status", "files"), SUBMISSIONS.values(), ids=SUBMISSIONS)
def test_a_submission_gets_its_status(grade, runtime, monkeypatch, status, files):
    monkeypatch.setattr(LearnerQuestion, "witness", lambda *args: [])  # which would take many more runs
    [mark] = grade(files, "rectangle", runtime=runtime)
    assert mark.status == status, mark.feedback


@pytest.mark.parametrize("name", [name for name, (status, _) in SUBMISSIONS.items() if status != "review"])
def test_that_status_is_what_python_or_ipython_says(hand_in, name):
    status, files = SUBMISSIONS[name]
    folder = hand_in(files)
    command = [sys.executable, "-c", ORACLE, next(iter(files))]
    said = subprocess.check_output(command, cwd=folder, env={"HOME": folder, "PATH": "/usr/bin:/bin"}, text=True)
    assert json.loads(said.splitlines()[-1]) == (status == "passed")


def test_installs_and_plots_in_a_notebook_excuse_no_wrong_answer(grade):
    [mark] = grade(cells("!pip install numpy\n%pip install numpy\n%matplotlib inline", BAD), "rectangle")
    assert mark.status == "failed"


def test_a_notebook_that_was_saved_as_python_is_run_as_one(grade):
    assert grade({"hw.py": f"!pip install numpy\n%time x = 1\n{doing('x')}"}, "rectangle")[0].status == "passed"


def test_newer_syntax_is_run_or_reviewed(grade, runtime):
    [mark] = grade({"a.py": doing('f"{dict(n=1)["n"]}"')}, "rectangle", runtime=runtime)
    is_old = sys.version_info < (3, 12) and runtime.slowness == 1
    assert mark.status == ("review" if is_old else "passed")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": f"from no_such_library import wrap\n{doing('wrap(points)')}"}, "no_such_library could not"),
        ({"a.py": doing("import no_such_library; no_such_library.f()")}, "no_such_library"),
        ({"a.py": f"try:\n    from absent import f\nexcept ImportError:\n    f = None\n{doing('f()')}"}, "absent"),
        ({"a.py": f"import helper\n{doing('helper.x')}", "helper.py": "def (:"}, "helper.py, line 1"),
        ({"a.py": f"TABLE = open('not-handed-in.csv')\n{doing('TABLE')}"}, "not-handed-in.csv"),
        ({"a.py": doing("import math; math.from_the_future")}, "another version of math"),
        ({"a.py": doing("import fractions; fractions.Fraction(1).from_the_future")}, "another version of fractions"),
        ({"a.py": doing("import numpy; numpy.float_")}, "another version"),
        ({"a.py": doing("map(int, [], from_the_future=True)")}, "another version"),
        ({"a.py": doing("import os; os.environ['USER']")}, "an environment"),
        ({"a.py": doing("display(points)")}, "only in a notebook"),
        ({"a.py": doing("sum(range(10**6))")}, "slow"),
        ({"a.py": f"from pacproofs.models import tightest_box as fit\n{FORWARD}"}, "pacproofs"),
    ],
)
def test_a_failure_that_may_be_ours_goes_to_review_with_its_cause(grade, files, cause):
    [mark] = grade(files, "rectangle", seconds=0.5)
    assert (mark.status, mark.score) == ("review", 0)
    assert cause in mark.feedback


def test_a_library_that_is_imported_and_never_used_need_not_be_here(grade):
    files = {"a.py": f"from helper import fit\n{FORWARD}", "helper.py": f"import absent.plots as plt\n{HELPER}"}
    assert grade(files, "rectangle")[0].status == "passed"


def test_chance_and_the_date_are_the_same_on_every_run(grader, runtime):
    draws = "random.random(), random.Random().random(), np.random.default_rng().random(), np.random.rand()"
    text = f"import os, random, time, numpy as np\nprint({draws}, os.urandom(4), time.time())\nrandom.seed()\n"
    program = Code("a.py", [text + "print(random.random())"])
    here = Sandbox(runtime).call(program, "f", [])
    same, other = (grader.sandbox.call(replace(program, seed=seed), "f", []).output for seed in (0, 1))
    assert (here.output, here.chance, here.skipped) == (same, True, [])
    assert not {*same.split()} & {*other.split()}


def test_32_bits_cost_no_marks(grade, runtime):
    files = {"a.py": "import sys\n" + GOOD.replace("min(axis)", "min(sys.maxsize, *axis)")}
    assert grade(files, "rectangle", runtime=runtime)[0].status == ("passed" if runtime.slowness == 1 else "review")


@pytest.mark.parametrize(
    ("statement", "status", "feedback"),
    [
        ("while True: pass", "failed", "solution.py, line 6: while True: pass\nIt ran out of time"),
        ("import time\n    while True: time.sleep(1); print('x' * 999)", "failed", "ran out of time"),
        (
            "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
            "failed",
            "time",
        ),
        ("import os; os._exit(0)", "failed", "tried to end"),
        ("big = [bytes(10**7) for _ in range(10**6)]", "failed", "memory"),
        ("learn_rectangle(points, labels)", "failed", "RecursionError"),
        ("raise ValueError('x' * 10**7 + '\\ud800\\x1b')", "failed", "ValueError"),
        ("input('m? ')", "review", "line 6: input('m? ')\nEOFError"),
        ("import subprocess; subprocess.Popen(['true'])", "review", "a process"),
        ("for i in range(10**6): open(f'f{i}', 'w').write('x' * 10**7)", "review", "too much"),
    ],
)
def test_nothing_takes_the_grader_down(mark, runtime, statement, status, feedback):
    seconds = 0.3 if "while" in statement else 5
    found = mark("rectangle", edit(POSITIVES, f"{POSITIVES}    {statement}\n"), runtime=runtime, seconds=seconds)
    assert found.status == status, found.feedback
    assert feedback in found.feedback
    assert len(found.feedback) < 2500


def test_code_that_the_clock_cannot_interrupt_is_stopped(mark, runtime, monkeypatch):
    monkeypatch.setattr("pacproofs.grading.sandbox.parent.IMPORT_SECONDS", runtime.slowness)
    found = mark("rectangle", code(doing("any(iter(int, 1))")), runtime=runtime, seconds=0.2)
    assert (found.score, "ran out of time" in found.feedback) == (0, True)


@pytest.mark.parametrize(
    ("statement", "feedback"),
    [
        ("import threading; threading.Event().wait()", "waited"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os.write(3, b'{\"labels\": [7]}\\n' * 999)", "not an answer"),
        ("import os\n    while True: os.mkdir('a'); os.chdir('a')", "writing too much"),
    ],
)
def test_nor_does_what_only_native_code_can_do(mark, tmp_path, statement, feedback):
    (scratch := tmp_path / "scratch").mkdir()
    found = mark("rectangle", code(doing(statement)), seconds=0.5, scratch=scratch)
    assert (found.score, feedback in found.feedback) == (0, True), found.feedback
    assert not list(scratch.iterdir())


def test_a_loop_or_an_exit_at_the_top_of_the_file_costs_nothing(mark):
    files = {"solution.py": "import os\nos._exit(1)\nwhile True: pass\n" + SOLUTION}
    assert mark("rectangle", files, seconds=0.5).status == "passed"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"from Helpers import fit\n{FORWARD}", "helpers.py": HELPER},
        {"a.py": f"from Lib.Box import fit\n{FORWARD}", "lib/box.py": HELPER},
        {"a.py": doing("assert open('Data' + '.csv').read() == '1'"), "data.csv": "1"},
        {"a.py": doing("import pathlib; assert pathlib.Path('In/Data.csv').read_text()"), "in/data.csv": "1"},
        {"a.py": f"import numpy\nON = numpy.loadtxt('Data.csv')\n{doing('assert ON == 1')}", "data.csv": "1"},
        {**cells("%run Helpers.py", "open('Data.csv')", FORWARD), "helpers.py": HELPER, "data.csv": "1"},
        {"a.py": doing("assert open('D').read() + open('d').read() == '12'"), "D": "1", "d": "2"},
    ],
)
def test_files_are_found_whatever_the_case_of_their_names(grade, runtime, files):
    [mark] = grade(files, "rectangle", runtime=runtime)
    assert mark.status == "passed", mark.feedback


def test_a_helper_that_comes_back_in_lower_case_replaces_the_starters(small, write, hand_in):
    write("ON = False", "small/starter/Helpers.py")
    text = "import Helpers\n" + SOLUTION.replace("    kept = {", "    assert Helpers.ON\n    kept = {")
    [graded] = pacproofs.grade(small, hand_in({"solution.py": text, "helpers.py": "ON = True"})).submissions
    assert graded.questions[1].status == "passed"
