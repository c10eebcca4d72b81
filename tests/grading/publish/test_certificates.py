"""The certificates of an assignment's spec files go to the autograder. Students get none, and can hand in none."""

import json
import shutil

import pytest
from files import notebook, unzipped, zipped

import pacproofs
from pacproofs.claims import certificates
from pacproofs.claims.runner import check_claims
from pacproofs.grading.assignment import read_assignment


@pytest.fixture
def course(write, tmp_path):
    """An assignment that asks for a proof, with its claims in a spec file that is certified."""
    spec = write(
        """
        [[claim]]
        id = "above-a-line"
        given = { x = "real" }
        show = "exp(x) >= 1 + x"

        [[claim]]
        id = "above-x"
        given = { x = "real" }
        show = "exp(x) > x"
        step = [{ id = "a", show = "exp(x) >= 1 + x", cite = "above-a-line" }]
        """,
        "course/more/own.toml",
    )
    write(
        """
        specs = ["more"]

        [[question]]
        id = "q"
        kind = "proof"
        points = 5
        claim = "above-x"
        lemmas = ["above-a-line"]
        text = "Prove it."
        """,
        "course/assignment.toml",
    )
    write('[[q.step]]\nid = "a"\nshow = "exp(x) >= 1 + x"\ncite = "above-a-line"', "course/solution/answers.toml")
    pacproofs.certify(spec, jobs=1)
    return tmp_path / "course"


@pytest.fixture
def stored(course):
    return (course / "more/own.proofs.json").read_text()


def test_only_the_autograders_hold_the_certificates(run, course, stored):
    for platform in ("gradescope", "prairielearn"):
        result = run("assignment", "export", course, "--to", platform)
        assert result.exit_code == 0, result.stdout
    export = course / "export"
    assert unzipped(export / "gradescope.zip")["assignment/more/own.proofs.json"] == stored
    assert list(export.rglob("*.proofs.json")) == [export / "prairielearn/tests/assignment/more/own.proofs.json"]
    assert sorted(unzipped(export / "starter.zip")) == ["answers.toml", "pacproofs-form.json"]


def test_an_exported_assignment_replays_its_certificates(run, course, monkeypatch):
    run("assignment", "export", course, "--to", "prairielearn")
    shutil.rmtree(course / "more")
    library = read_assignment(course / "export/prairielearn/tests/assignment").library
    monkeypatch.setattr("pacproofs.engine.tactics.prover.Prover.prove", lambda *args, **how: pytest.fail("it searched"))
    [result] = check_claims(library, [library.find("above-x")], cache=False).claims
    assert result.verdict == "proved"


DISGUISES = {
    "as it is": ("own.proofs.json", str),
    "renamed": ("data.csv", str),
    "laid out anew": ("a.json", lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True)),
    "cut down to one": ("a.txt", lambda text: text[text.index('"above-x"') :]),
    "in a zip": ("a.zip", lambda text: zipped({"b": text})),
    "in a notebook": ("a.ipynb", lambda text: notebook(f"STORED = {text}")),
}


@pytest.mark.parametrize(("name", "disguise"), DISGUISES.values(), ids=DISGUISES)
def test_a_certificate_in_the_starter_is_refused(run, course, stored, name, disguise):
    content = disguise(stored)
    (course / "starter").mkdir()
    (course / "starter" / name).write_bytes(content.encode() if isinstance(content, str) else content)
    result = run("assignment", "handout", course)
    assert (result.exit_code, (course / "export").exists()) == (1, False)
    assert f"FAILED starter/{name}" in result.stdout
    assert "what `certify` stores" in result.stdout


def test_data_with_some_of_a_certificates_words_goes_out(run, course, write):
    write('{"key": "left", "calls": [1, 2], "certificates": {}}', "course/starter/data.json")
    assert run("assignment", "handout", course).exit_code == 0


def test_certifying_leaves_saved_grades_as_they_are(course):
    key = read_assignment(course).key
    (course / "more/own.proofs.json").unlink()
    assert read_assignment(course).key == key


def test_no_certificate_of_a_submission_is_read(course, stored, hand_in, monkeypatch):
    files = dict.fromkeys(("answers.proofs.json", "assignment.proofs.json", "more/own.proofs.json"), stored)
    folder = hand_in({**files, "answers.toml": '[[q.step]]\nid = "a"\nshow = "exp(x) > 2*x + 1"'})
    read, real = [], certificates.read_certificates
    monkeypatch.setattr(certificates, "read_certificates", lambda path: read.append(path.resolve()) or real(path))
    monkeypatch.chdir(folder)
    [graded] = pacproofs.grade(course, ".", jobs=1).submissions
    assert (graded.score, graded.questions[0].status) == (0, "failed")
    assert not [path for path in read if path.is_relative_to(folder)]
