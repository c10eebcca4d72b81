"""Nothing that earns marks reaches students, whatever the file is called. Honest helpers and data do."""

import gzip
import html
import io
import json
import marshal
import shutil
import subprocess
import sys
import tarfile
from importlib.util import MAGIC_NUMBER
from random import Random
from textwrap import indent

import pytest
from files import notebook, unzipped, zipped
from submissions import ANSWERS, FITS, SOLUTION, STARTER, STUBS

from pacproofs.grading.publish.authoring import HOMEWORK, new_assignment

KEY = "[finite-m]\nanswer = 99\n"
PROOF = ANSWERS[ANSWERS.index("[proof]") :]
ATOMS = ANSWERS[ANSWERS.index("[counterexample]") : ANSWERS.index("[proof]")]
# It is right, and shares no line with the solution.
BOX = """def learn_rectangle(points, labels):
    spans = [(min(axis), max(axis)) for axis in zip(*(x for x, y in zip(points, labels) if y))]
    return lambda x: bool(spans) and all(a <= v <= b for v, (a, b) in zip(x, spans))
"""
BLANK = '[finite-m]\nanswer = ""'
WHY = "The inequality is about a hypothesis that is fixed before the examples are drawn. The best filter was chosen by "
WHY += "looking at them, so its mistakes on them are not independent draws, and its measured error tends to be too low."


def commented(text):
    return indent(text, "# ", lambda line: True)


def typed(text):
    return STARTER.replace(BLANK, f"[finite-m]\n{text}")


def tarred(name, text):
    buffer, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(text)
    with tarfile.open(fileobj=buffer, mode="w:xz") as archive:
        archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def swap_file(text):
    return b"b0VIM 9.0" + bytes(99) + b"\0".join(line.encode() for line in reversed(text.splitlines()))


# For each: the file in starter/, what is in it, and a question that it gives away.
LEAKS = {
    "typed in": ("answers.toml", typed("answer = 99"), "finite-m"),
    "in other words": ("answers.toml", typed('answer = "m >= 100 - 1"'), "finite-m"),
    "all of the solution": ("answers.toml", ANSWERS, "counterexample"),
    "a backup": ("answers.toml~", typed("answer = 99"), "finite-m"),
    "in a folder": ("old/a.bak", KEY, "finite-m"),
    "called data": ("data.csv", KEY, "finite-m"),
    "in UTF-16": ("a.txt", KEY.encode("utf-16"), "finite-m"),
    "in UTF-16 with no mark": ("a.txt", KEY.encode("utf-16-be"), "finite-m"),
    "in a zip in a zip": ("a.dat", zipped({"b": zipped({"c": KEY})}), "finite-m"),
    "in gzip": ("a.gz", gzip.compress(KEY.encode()), "finite-m"),
    "in a tar": ("a.tar.xz", tarred("x", BOX), "rectangle"),
    "in a document": (
        "a.docx",
        zipped({"d.xml": "<w><w:p>[finite-m]</w:p><w:p>answer <b/>= 99</w:p></w>"}),
        "finite-m",
    ),
    "in a notebook's text": ("a.ipynb", notebook("1", text=f"So:\n```toml\n{KEY}```\nDone."), "finite-m"),
    "in a swap file": ("answers.swp", swap_file(typed("answer = 99")), "finite-m"),
    "commented out": ("answers.toml", typed('# answer = 99\nanswer = ""'), "finite-m"),
    "in a remark": ("answers.toml", typed('answer = ""  # I get 99'), "finite-m"),
    "alone in a comment": ("answers.toml", typed('answer = ""\n# 99'), "finite-m"),
    "above its heading": ("answers.toml", STARTER.replace(BLANK, f"# Key: 99\n{BLANK}"), "finite-m"),
    "one of two versions": ("more.toml", f"[finite-m]\nanswer = 98\n{KEY}", "finite-m"),
    "as a line": ("notes.md", "Remember\n\n- finite_m: 99\n", "finite-m"),
    "under a title": ("notes.md", "## Question finite-m\n\nThe answer is 99.\n", "finite-m"),
    "as a sheet": ("a.csv", "id,answer\nrectangles-m,176\n", "rectangles-m"),
    "in a dictionary": ("a.py", 'KEY = {"proof": None, "finite-m": 99}', "finite-m"),
    "under an old heading": ("a.bak", '[old]\nanswer = 99\n[proof]\nanswer = ""', "finite-m"),
    "in a file of its own": ("finite-m.txt", "99\n", "finite-m"),
    "in a stub's comments": (
        "a.py",
        BOX.replace("\n    ", "\n    # Mine, for now\n    # ") + "    pass\n",
        "rectangle",
    ),
    "as JSON": ("a.json", json.dumps({"week": {"finite-m": {"answer": 99}}}), "finite-m"),
    "what check printed": ("log", "ok     rectangles-m: the key, 176, gets full marks\n", "rectangles-m"),
    "a bound in a helper": ("a.py", "m = lambda n: 2*n/eps*(ln(2*n)+ln(1/delta))", "conjunctions-bound"),
    "a proof in comments": ("answers.toml", STARTER + commented(PROOF), "proof"),
    "a part of a proof": ("a.txt", PROOF[: PROOF.index("By the union bound")], "proof"),
    "a part of a proof, in notes": (
        "a.md",
        "## Question proof\n\n" + PROOF[PROOF.index("Fix") : PROOF.index("By the")],
        "proof",
    ),
    "a proof's formulas, under no heading": ("a.md", "\n\nThen\n".join(PROOF.split("$$")[1::2]), "proof"),
    "a proof in double quotes": ("a.bak", PROOF.replace("'''", '"""'), "proof"),
    "a part of a proof, as a table": ("a.txt", f"[[proof.step]]\n{FITS}", "proof"),
    "a counterexample in comments": ("a.txt", commented(f"Hello there\n{ATOMS}\nand so on"), "counterexample"),
    "the assignment": ("a.txt", (HOMEWORK / "pac/assignment.toml").read_bytes(), "finite-m"),
    "the solution": ("solution.py", SOLUTION, "no-free-lunch"),
    "the solution by another name": ("notes", SOLUTION.encode("utf-16"), "decision-list"),
    "the solution as a page": ("a.html", f"<pre>{html.escape(SOLUTION)}</pre>", "conjunction"),
    "the solution in a swap file": ("a.swp", swap_file(SOLUTION), "conjunction"),
    "compiled": ("a.bin", MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(BOX, "", "exec")), "rectangle"),
    "another solution": ("solution.py.orig", BOX, "rectangle"),
    "renamed": ("helpers.py", BOX.replace("learn_rectangle", "fit"), "rectangle"),
    "before its stub": ("solution.py", BOX + STUBS, "rectangle"),
    "in comments": ("solution.py", STUBS + commented(f"Mine:\n{BOX}"), "rectangle"),
    "after giving up": ("a.py", BOX.replace(":\n", ":\n    raise NotImplementedError\n", 1), "rectangle"),
    "in a string": ("a.py", f"OLD = '''\n{BOX}'''", "rectangle"),
    "in a notebook": ("a.ipynb", notebook("%matplotlib inline", BOX), "rectangle"),
    "worth some marks": (
        "a.txt",
        "def learn_rectangle(p, l):\n    return lambda x: dict(zip(p, l)).get(x, 0)",
        "rectangle",
    ),
}
HONEST = {
    "helpers.py": "import numpy\n\nm = 99\n\ndef memorise(points, labels):\n"
    "    return lambda x: dict(zip(points, labels)).get(x, 0)\n\ndef count(points, labels):\n    return sum(labels)\n",
    "data/points.csv": "m,proof\n" + "".join(f"{i},{i % 7}\nfinite-m,{i}\n" for i in range(300)),
    "data/noise.bin": Random(0).randbytes(300_000),
    "data/more.zip": zipped({"a.txt": "99\n176\n"}),
    "README.md": "# finite-m\n\nSee page 12 of the notes, and use 2 decimals.\n\n[proof]\n\nIt has 5 steps.\n",
    "start.ipynb": notebook(STUBS, text=STARTER),
    "blank.toml.txt": STARTER + "# Good luck.\n",
    "solution.py": STUBS.replace("    raise NotImplementedError", "    positives = []\n    return ...", 1),
}


@pytest.fixture
def course(homework, tmp_path):
    return shutil.copytree(homework, tmp_path / "course")


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def failure_about(name, printed):
    [failure] = [part for part in printed.split("FAILED ") if part.startswith(f"starter/{name}") and "away" in part]
    return failure


@pytest.mark.parametrize(("name", "content", "question"), LEAKS.values(), ids=LEAKS)
def test_what_earns_marks_is_not_handed_out(run, course, name, content, question):
    put(course / "starter", {name: content})
    result = run("assignment", "handout", course)
    assert (result.exit_code, (course / "export").exists()) == (1, False), result.stdout
    assert question in failure_about(name, result.stdout)


def test_honest_helpers_and_data_go_out(run, course):
    put(course / "starter", HONEST)
    result = run("assignment", "handout", course)
    assert result.exit_code == 0, result.stdout
    assert unzipped(course / "export/starter.zip").keys() >= HONEST.keys()


def test_a_starter_with_nothing_to_run_needs_no_sandbox(run, course, monkeypatch):
    monkeypatch.setattr("pacproofs.grading.grader.choose_runtime", lambda **options: pytest.fail("it was asked for"))
    put(course / "starter", {"helpers.py": "def count(sample, marks):\n    return sum(marks)"})
    assert run("assignment", "handout", course).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ('[halving]\nanswer = ""', '[halving]\nanswer = "" # c', "halving"),
        ('[halving]\nanswer = ""', '[halving]\nanswer = "" # a', None),
        ('[bands]\nanswer = ""', '[bands]\nanswer = "1 + 1"', "bands"),
        ('[bands]\nanswer = ""', '[bands]\n# A band has 2 parameters.\nanswer = "?"', None),
        ('[many-tests]\nanswer = ""', "[many-tests]\nanswer = 3164", "many-tests"),
        ('[growth]\nanswer = ""', '[growth]\nanswer = ""\n# (m^2 + m + 2)/2', "growth"),
        ("points = []", "points = []\n# points = [[0, 5], [1, 0], [2, 5]]", "notches"),
        ("'''\n\n'''", "'''\nIt was picked on the same data.\n'''", "why-union"),
        ("'''\n\n'''", f"''\n# {WHY}", "why-union"),
        ("'''\n\n'''", "'''\nWrite a few sentences here.\n'''", None),
    ],
)
def test_each_kind_of_answer_is_told_from_a_hint(run, tmp_path, change, old, new, question):
    new_assignment(folder := tmp_path / "vc", "vc")
    change(folder / "starter/answers.toml", old, new)
    result = run("assignment", "handout", folder)
    assert result.exit_code == (1 if question else 0), result.stdout
    assert not question or f"marks on {question}." in result.stdout


@pytest.mark.parametrize(
    "content", [b"7z\xbc\xaf\x27\x1c", zipped({"a": KEY})[:40], gzip.compress(KEY.encode())[:20]], ids=range(3)
)
def test_an_archive_that_cannot_be_looked_into_is_refused(run, course, content):
    put(course / "starter", {"data": content})
    assert "cannot be checked" in failure_about("data", run("assignment", "handout", course).stdout)


@pytest.mark.parametrize(
    "command", ["check", "handout", "handout --live", "export --to gradescope", "export --to prairielearn"]
)
def test_every_command_refuses_a_backup_and_a_link_to_the_solution(run, small, command):
    put(small / "starter", {"answers.toml.bak": "[m]\nanswer = 176"})
    (small / "starter/notes").symlink_to(small / "solution/solution.py")
    result = run("assignment", *command.split(), small)
    assert (result.exit_code, (small / "export").exists()) == (1, False)
    assert "marks on m. Take the file out" in failure_about("answers.toml.bak", result.stdout)
    assert "marks on code." in failure_about("notes", result.stdout)


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_leak_of_an_earlier_run_is_withdrawn(run, small, is_mended):
    old = {"answers.bak": "[m]\nanswer = 176"}
    left = {"starter.zip": zipped(old), "site/starter.zip": zipped(old), "site/index.html": old["answers.bak"]}
    put(small / "export", {**left, "prairielearn/clientFilesQuestion/answers.bak": old["answers.bak"], "mine": "1"})
    if not is_mended:
        put(small / "starter", old)
    result = run("assignment", "handout", small)
    assert (result.exit_code == 0, result.stdout.count("was deleted")) == (is_mended, 4)
    kept = {path.name for path in (small / "export").rglob("*") if path.is_file()}
    assert kept == ({"mine", "starter.zip"} if is_mended else {"mine"})
    assert not is_mended or "answers.bak" not in unzipped(small / "export/starter.zip")


def test_a_refusal_leaves_a_sound_earlier_run_as_it_was(run, small):
    run("assignment", "handout", small)
    before = (small / "export/starter.zip").read_bytes()
    put(small / "starter", {"a": "[m]\nanswer = 176"})
    assert (run("assignment", "handout", small).exit_code, (small / "export/starter.zip").read_bytes()) == (1, before)


@pytest.mark.parametrize("output", ["small/starter/a", "small/export/site", "web/site/a", "clientFilesCourse", "out"])
def test_the_autograder_is_not_written_where_students_get_it(run, small, tmp_path, output):
    put(tmp_path, {"web/site/index.html": "", "web/site/_static/pacproofs/start.js": ""})
    run("assignment", "handout", small, "-o", tmp_path / "out")
    result = run("assignment", "export", small, "--to", "gradescope", "-o", tmp_path / output)
    assert (result.exit_code, "--output" in result.stderr, list(tmp_path.rglob("gradescope.zip"))) == (2, True, [])


def test_an_autograder_that_is_already_in_the_site_is_named(run, small):
    autograder = zipped({"assignment/assignment.toml": (small / "assignment.toml").read_bytes()})
    put(small / "export/site", {"_static/pacproofs/start.js": "", "gradescope.zip": autograder})
    result = run("assignment", "handout", small)
    assert (result.exit_code, "site/gradescope.zip/assignment/assignment.toml" in result.stdout) == (1, True)


@pytest.mark.slow
def test_sphinx_publishes_no_key_and_keeps_no_old_starter(small, write, change, tmp_path):
    def build():
        command = [sys.executable, "-m", "sphinx", "-q", "-W", tmp_path, tmp_path / "out"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    write('extensions = ["pacproofs.sphinxext"]\nhtml_extra_path = ["small"]\nexclude_patterns = ["out"]', "conf.py")
    write("Notes\n=====\n\n.. pac-handout:: small\n", "index.rst")
    write("Key\n===\n\nIt is 176.\n", "small/solution/notes.rst")
    write("id,question,score", "small/overrides.csv.txt")
    write("{}", "small/.overrides.json")
    change(small / "assignment.toml", "points = 2", "points = 2\ntext = 'Is 2*3*4 in ![a](b.png)?'")
    assert build().stderr == ""
    assert "Is 2*3*4 in ![a](b.png)?" in (tmp_path / "out/index.html").read_text()
    assert not [*(tmp_path / "out").rglob("notes.*"), *(tmp_path / "out").rglob("assignment.toml")]
    assert not list((tmp_path / "out").rglob("*overrides*"))
    assert list((tmp_path / "out/_downloads").rglob("starter.zip"))
    change(small / "starter/answers.toml", "''", "176")
    done = build()
    assert (done.returncode, "starter/answers.toml" in done.stderr, "marks on m." in done.stderr) == (1, True, True)
    assert not list((tmp_path / "out").rglob("starter.zip"))


@pytest.mark.parametrize("example", ["pac", "vc"])
def test_a_sound_starter_of_other_questions_is_not_taken_for_a_leak(run, tmp_path, change, example):
    new_assignment(folder := tmp_path / example, example)
    put(folder / "starter", {"options.txt": "halving\n$2$\n$4$\n"})
    assert run("assignment", "handout", folder).exit_code == 0
    change(folder / "assignment.toml", "points = 10", "points = 11")
    change(folder / "assignment.toml", 'function = "', 'function = "my_')
    result = run("assignment", "handout", folder)
    assert (result.exit_code, "deleted" in result.stdout) == (0, False)
