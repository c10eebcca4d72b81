"""overrides.csv: finding it, reading it, and confirming its rows after a change."""

import re
import shutil
from functools import partial

import pytest
from files import download, scores, table

import pacproofs

grade = partial(pacproofs.grade, jobs=1)
HEAD = "id,question,score,comment"


@pytest.fixture
def first(tmp_path):
    return download(tmp_path / "first.zip", {"one_11_901_a.toml": "m = 'a lot'", "two_12_902_a.toml": "m = 176"})


@pytest.fixture
def second(tmp_path):
    return download(tmp_path / "second.zip", {"one_11_950_a.toml": "m = 175"})


@pytest.mark.parametrize("name", ["overrides.csv.txt", "override.csv", "Overrides.csv.csv"])
def test_overrides_are_read_under_the_names_that_people_give_them(small, first, name):
    (small / name).write_text(f"{HEAD}\n11,m,1,")
    assert (grade(small, first).notices, scores(small / "grades")["11"]) == ([], ("1", "no"))


@pytest.mark.parametrize("name", ["overrides.xlsx", "overrides (1).csv", "overides.csv", "override.csv"])
def test_a_file_that_looks_like_overrides_and_is_not_read_is_named(run, small, first, name):
    (small / "overrides.csv").write_text(HEAD)
    (small / name).write_text(f"{HEAD}\n11,m,1,")
    assert f"{name} is not read" in run("grade", "--jobs=1", small, first).stdout
    assert name in [row["name"] for row in table(small / "grades/review.csv")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_comments_are_read_in_any_encoding_and_another_column_is_named(small, first, encoding):
    (small / "overrides.csv").write_text("id,question,score,Comments,remark\n11,m,1,Très bien…,x", encoding=encoding)
    grades = grade(small, first)
    assert "Très bien…" in grades.submissions[0].text()
    assert ["'remark' is not read" in notice for notice in grades.notices] == [True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,question,score,score\n11,m,1,2", "2 columns for the score"),
        (f"11,m,1,\n{HEAD}", "line 1: it stands above the row of headings"),
        (f"{HEAD},confirmed\n11,m,1,Right, but slow", "'but slow' stands under confirmed"),
        (f"{HEAD}\n11,m,1,5 good work", "line 2: '1,5' can be read in two ways"),
        (f'{HEAD}\n12,m,1,"So,\n""so"""\n\n"11","m",1,5 good work', "line 5: '1,5' can be read in two ways"),
        ("id,question,score,\n11,m,1,5", "more cells than there are headings"),
    ],
)
def test_a_table_of_overrides_that_can_be_misread_is_refused(small, first, text, message):
    (small / "overrides.csv").write_text(text)
    with pytest.raises(pacproofs.InputError, match=message):
        grade(small, first)


def test_an_id_that_two_students_share_settles_neither(small, write, tmp_path):
    files = [write("m = 176", f"{folder}/answers.toml") for folder in "ab"]
    (small / "overrides.csv").write_text(f"{HEAD}\nanswers.toml,m,0,")
    for file in files:
        grade(small, file, output=tmp_path / "out")
    assert list(scores(tmp_path / "out").values()) == [("2", "yes")] * 2


def code_for(small, question):
    [why] = [row["why"] for row in table(small / "grades/review.csv") if row["question"] == question]
    return re.search(r"ok-\w+", why)[0]


@pytest.mark.parametrize("question", ["m", "*"])
@pytest.mark.parametrize("cause", ["new files", "the key or the points changed"])
@pytest.mark.parametrize("is_run_between", [True, False])
def test_an_override_waits_after_a_change_until_it_is_confirmed(
    small, first, second, change, question, cause, is_run_between
):
    grade(small, first)
    (path := small / "overrides.csv").write_text(text := f"{HEAD}\n11,{question},1.5,Close")
    if is_run_between:
        grade(small, first)
        assert scores(small / "grades")["11"] == ("1.5", "no")
    latest = second if cause == "new files" else first
    if latest is first:
        change(small / "assignment.toml", "eps = 0.1", "eps = 0.2")
    for _ in range(2):
        grade(small, latest)
        assert scores(small / "grades")["11"] == ("1.5", "yes")
        assert [cause in row["why"] for row in table(small / "grades/review.csv")] == [True]
        assert [row["ID"] for row in table(small / "grades/canvas.csv")] == ["12"]
    assert path.read_text() == text
    code = code_for(small, question)
    assert code not in (small / "grades/feedback/one_11.txt").read_text()
    path.write_text(f"{HEAD},confirmed\n11,{question},1.5,Close,{code}")
    grade(small, latest)
    assert (scores(small / "grades")["11"], table(small / "grades/review.csv")) == (("1.5", "no"), [])
    grade(small, download(latest, {"one_11_990_a.toml": "m = 1"}))
    assert scores(small / "grades")["11"] == ("1.5", "yes")


def test_a_new_score_is_a_new_decision_but_a_run_without_the_file_is_none(small, first, second):
    (path := small / "overrides.csv").write_text(f"{HEAD}\n11,m,1,")
    grade(small, first)
    path.unlink()
    grade(small, second)
    for score, review in (("1", "yes"), ("0.5", "no")):
        path.write_text(f"{HEAD}\n11,m,{score},")
        grade(small, second)
        assert scores(small / "grades")["11"] == (score, review)


def test_an_override_outlasts_an_upgrade_and_a_change_to_another_question(small, first, change, monkeypatch):
    (small / "overrides.csv").write_text(f"{HEAD}\n11,m,1,")
    grade(small, first)
    change(small / "assignment.toml", "n = 2", "n = 3")
    change(small / "assignment.toml", 'id = "m"', 'id = "m"\ntext = "How many?"')
    monkeypatch.setattr("pacproofs.grading.gradebook.results.engine_key", lambda: "a later version")
    monkeypatch.setattr("pacproofs.grading.assignment.Assignment.key", "as a later version has it")
    grade(small, first)
    assert scores(small / "grades")["11"] == ("1", "no")


def test_a_change_to_the_claim_behind_a_key_is_a_new_key(small, first, change):
    (small / "overrides.csv").write_text(f"{HEAD}\n11,m,1,")
    grade(small, first)
    change(small / "assignment.toml", "4/eps", "8/eps")
    grade(small, first)
    assert scores(small / "grades")["11"] == ("1", "yes")


@pytest.mark.parametrize(
    "text",
    [
        f'{HEAD}\n11,m,1,"5 good steps"',
        f'{HEAD}\r\n11, m, 1, "5 good steps,\r\nnot 1,5"\r\n',
        'name,id,question,score,comment\n"One, A",11,m,1,"5 good steps"',
        'name,id,question,score,comment\n,11,m,1,"5 good steps"',
        f"{HEAD}\n11,m,1.0,5 good steps",
        "id;question;score;comment\n11;m;1;5 good steps",
        "id\tquestion\tscore\tcomment\n11\tm\t1\t5 good steps",
    ],
)
def test_a_comment_may_start_with_a_number_where_that_is_no_part_of_the_score(small, first, text):
    (small / "overrides.csv").write_bytes(text.encode())
    one = grade(small, first).submissions[0]
    assert (one.score, "5 good steps" in one.text()) == (1, True)


@pytest.mark.parametrize("question", ["q1", "*"])
@pytest.mark.parametrize(
    ("old", "new", "review"),
    [
        ("points = 6", "points = 6.0", "no"),
        ("answer = 42", 'answer = "42"', "no"),
        ("answer = 42", "answer = 4.20e1", "no"),
        ("answer = 42", "answer = 42.000000000000000000000000000001", "yes"),
        ("points = 6", "points = 60", "yes"),
    ],
)
def test_another_spelling_of_a_number_is_no_new_key(weekly, change, question, old, new, review):
    (weekly.folder / "overrides.csv").write_text(f"{HEAD}\n11,{question},2,")
    grade(weekly.folder, weekly.first)
    change(weekly.folder / "assignment.toml", old, new)
    grade(weekly.folder, weekly.first)
    assert scores(weekly.folder / "grades")["11"] == ("2", review)


@pytest.fixture
def copied(weekly, change, tmp_path):
    """Next week's assignment, as a copy of this week's with an override that was applied, and with no grades."""
    (weekly.folder / "overrides.csv").write_text(f"{HEAD}\n12,q2,3,ok")
    grade(weekly.folder, weekly.first)
    assert scores(weekly.folder / "grades")["12"] == ("9", "no")
    folder = shutil.copytree(weekly.folder, tmp_path / "hw2", ignore=shutil.ignore_patterns("grades"))
    change(folder / "assignment.toml", "HW 1", "HW 2")
    change(folder / "assignment.toml", "42", "43")
    return folder


@pytest.mark.parametrize("files", ["first", "second"])
def test_last_weeks_override_waits_in_a_copy_until_it_is_confirmed(weekly, copied, files):
    for _ in range(2):
        shutil.rmtree(copied / "grades", ignore_errors=True)
        grade(copied, getattr(weekly, files))
        assert ["gave 3 for 'HW 1'" in row["why"] for row in table(copied / "grades/review.csv")] == [True]
        assert [row["ID"] for row in table(copied / "grades/canvas.csv")] == ["11"]
    (copied / "overrides.csv").write_text(f"{HEAD},confirmed\n12,q2,3,ok,{code_for(copied, 'q2')}")
    grade(copied, getattr(weekly, files))
    assert scores(copied / "grades")["12"][1] == "no"


@pytest.mark.parametrize(
    ("row", "is_run_first"), [("12,q2,4,ok", False), ("12,q2,3,Good", False), ("12,q2,3,ok", True)]
)
def test_a_row_that_is_written_for_the_copy_applies_at_once(weekly, copied, row, is_run_first):
    (copied / "overrides.csv").unlink()
    if is_run_first:
        grade(copied, weekly.second)
    (copied / "overrides.csv").write_text(f"{HEAD}\n{row}")
    grade(copied, weekly.second)
    assert scores(copied / "grades")["12"][1] == "no"


@pytest.mark.parametrize(("files", "review"), [("first", "no"), ("second", "yes")])
def test_what_an_override_was_made_for_outlives_the_grades(weekly, copied, files, review):
    shutil.rmtree(weekly.folder / "grades")
    grade(weekly.folder, getattr(weekly, files))
    assert scores(weekly.folder / "grades")["12"][1] == review


def test_a_run_that_saves_nothing_doubts_an_override_for_other_files(weekly, write, tmp_path):
    (weekly.folder / "overrides.csv").write_text(f"{HEAD}\nwork.toml,q2,3,ok")
    grade(weekly.folder, work := write("q2 = 'By symmetry.'", "work.toml"), output=tmp_path / "out")
    assert not grade(weekly.folder, work).submissions[0].needs_review
    grades = grade(weekly.folder, write("q2 = 'By induction.'", "work.toml"))
    assert (grades.submissions[0].needs_review, "new files" in grades.notices[0]) == (True, True)


def test_a_record_that_cannot_be_written_beside_the_overrides_stops_no_run(weekly):
    (weekly.folder / "overrides.csv").write_text(f"{HEAD}\n12,q2,3,ok")
    (weekly.folder / ".overrides.lock").mkdir()  # permissions would not stop root
    assert ["cannot be written" in notice for notice in grade(weekly.folder, weekly.first).notices] == [True]
    assert scores(weekly.folder / "grades")["12"] == ("9", "no")
    grade(weekly.folder, weekly.second)
    assert scores(weekly.folder / "grades")["12"] == ("3", "yes")


def test_two_runs_at_once_each_add_to_the_record_beside_the_overrides(weekly, tmp_path):
    (weekly.folder / "overrides.csv").write_text(f"{HEAD}\n11,q2,1,\n12,q2,3,")
    one = download(tmp_path / "one.zip", {"one_11_901_a.toml": "q1 = 42"})
    two = download(tmp_path / "two.zip", {"two_12_902_a.toml": "q1 = 42"})
    grade(
        weekly.folder, one, output=tmp_path / "a", progress=lambda *_: grade(weekly.folder, two, output=tmp_path / "b")
    )
    grade(weekly.folder, weekly.second)
    assert scores(weekly.folder / "grades") == {"11": ("1", "yes"), "12": ("3", "yes")}
