"""A large class costs no work twice, and workers that take it in batches give each student their own grade."""

import os
import zipfile
from collections import Counter

import pytest
from files import download, scores

import pacproofs
from pacproofs.errors import CutShort
from pacproofs.grading.grader import Grader
from pacproofs.grading.kinds.manual import ManualQuestion
from pacproofs.grading.kinds.value import ValueQuestion


def handed_in(answers):
    return {f"s_{1000 + n}_{9000 + n}_a.toml": f"q1 = {answer}" for n, answer in enumerate(answers)}


def test_a_downloads_list_of_files_is_read_once(weekly, tmp_path, monkeypatch):
    path = download(tmp_path / "all.zip", handed_in([42] * 30))
    modes, real = Counter(), zipfile.ZipFile.__init__

    def counting(self, file, mode="r"):
        real(self, file, mode)
        modes[mode] += 1

    monkeypatch.setattr(zipfile.ZipFile, "__init__", counting)
    assert len(pacproofs.grade(weekly.folder, path, jobs=1).submissions) == 30
    assert modes["r"] == 1


def test_another_download_at_the_same_path_is_read_anew(weekly, tmp_path):
    for answers, expected in (([42, 43], [6, 0]), ([43, 42], [0, 6])):
        path = download(tmp_path / "all.zip", handed_in(answers))
        os.utime(path, (0, 0))
        assert [one.score for one in pacproofs.grade(weekly.folder, path, jobs=1).submissions] == expected


def test_an_answer_is_marked_once_unless_its_check_was_cut_short(weekly, tmp_path, monkeypatch):
    marked, real = [], ValueQuestion.mark

    def mark(self, answer):
        marked.append(answer)
        if len(marked) == 1:
            raise CutShort("the machine was paused")
        return real(self, answer)

    monkeypatch.setattr(ValueQuestion, "mark", mark)
    path = download(tmp_path / "all.zip", handed_in([42, 42, 42, "'a lot'", "'a lot'"]))
    grades = pacproofs.grade(weekly.folder, path, jobs=1).submissions
    assert [one.questions[0].status for one in grades] == ["review", "passed", "passed", "review", "review"]
    assert marked == [42, 42, "a lot"]


def test_a_run_that_changes_nothing_replaces_no_grade(weekly):
    def inodes():
        files = [*(weekly.folder / "grades").glob("*/*_1?.*"), weekly.folder / "grades/grades.csv"]
        return {path: path.stat().st_ino for path in files}

    pacproofs.grade(weekly.folder, weekly.first, jobs=1)
    before = inodes()
    pacproofs.grade(weekly.folder, weekly.first, jobs=1)
    assert (len(before), inodes()) == (5, before)


def test_an_essay_that_waits_for_a_person_is_graded_again_only_if_the_grader_failed(weekly, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ManualQuestion, "mark", lambda self, answer: 1 / 0)
        pacproofs.grade(weekly.folder, weekly.first, jobs=1)
    graded, real = [], Grader.grade
    monkeypatch.setattr(Grader, "grade", lambda self, one, **how: graded.append(one.id) or real(self, one, **how))
    for _ in range(2):
        pacproofs.grade(weekly.folder, weekly.first, jobs=1)
        assert "By symmetry." in (weekly.folder / "grades/review.csv").read_text(encoding="utf-8")
    (weekly.folder / "overrides.csv").write_text("id,question,score\n12,q2,3")
    pacproofs.grade(weekly.folder, weekly.first, jobs=1)
    assert (graded, scores(weekly.folder / "grades")["12"]) == (["12"], ("9", "no"))


@pytest.mark.slow
def test_a_slow_submission_or_a_dead_worker_costs_the_rest_of_its_batch_nothing(weekly, write, change, tmp_path):
    troubled = """
        import os, time
        from pacproofs.grading.intake.submissions import Submission
        from pacproofs.models import MODELS, Model
        MODEL, real = Model.of("unused", MODELS["boxes"].concepts, MODELS["boxes"].learner), Submission.read

        def read(self):
            if self.id == "1003":
                time.sleep(0.5)
            return os._exit(1) if self.id == "1100" else real(self)

        if os.getpid() != PARENT:
            Submission.read = read
    """
    write(troubled.replace("PARENT", str(os.getpid())), "hw1/troubled.py")
    change(weekly.folder / "assignment.toml", "title =", 'models = ["troubled.py"]\ntitle =')
    answers = [42 if n % 3 else 43 for n in range(200)]
    done = []
    path = download(tmp_path / "all.zip", handed_in(answers))
    pacproofs.grade(weekly.folder, path, jobs=2, progress=lambda count, _: done.append(count))
    expected = {str(1000 + n): ("6" if answer == 42 else "0", "no") for n, answer in enumerate(answers)}
    assert scores(weekly.folder / "grades") == {**expected, "1100": ("0", "yes")}
    assert done == list(range(1, 201))
