"""What runs on Gradescope and PrairieLearn: python -m pacproofs.grading.platforms PLATFORM ROOT."""

import json
import stat
import sys
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pacproofs.errors import InputError, PacproofsError
from pacproofs.grading.assignment import Assignment, read_assignment
from pacproofs.grading.grader import Grader, make_grader
from pacproofs.grading.intake.submissions import Contents, Submission, one_submission
from pacproofs.grading.intake.work import FORM
from pacproofs.grading.kinds.question import Asked, Question, Visibility
from pacproofs.grading.marks import Graded, Mark, QuestionMark
from pacproofs.grading.preview import reading
from pacproofs.grading.publish.form import read_form
from pacproofs.grading.sandbox.parent import Sandbox
from pacproofs.grading.sandbox.runtime import STRICT, Native
from pacproofs.grading.writing import write_file

MOST_RESULTS_BYTES = 900_000
FOLDERS = {"gradescope": ("source/assignment", "submission"), "prairielearn": ("tests/assignment", "student")}
# After its time limit, a platform discards all results. Gradescope's can be raised, and PrairieLearn's cannot.
GRADESCOPE_SECONDS = 600
MOST_PRAIRIELEARN_SECONDS = 600
SECONDS_TO_FINISH = 30  # grading stops this long before the limit, so that the results get written
PYTHON_FOLDERS = ("python", "venv")  # which setup.sh makes, and students' code needs
OUT_OF_TIME = "The grader ran out of time, so this cost you no attempt. Look for slow code, or tell your instructor."


class Withheld(NamedTuple):
    """What students see of a question whose mark they may not see yet."""

    until: Visibility
    by_hand: bool
    reading: Mark


def seconds_needed(assignment: Assignment) -> int:
    """Estimate enough time for slow work on half a processor, with a timeout on each question that runs code."""
    timeout = 6 * assignment.table.seconds
    each = [30 + timeout if question.runs_code else 30 for question in assignment.questions]
    return round(2 * SECONDS_TO_FINISH + sum(each))


def time_limit(assignment: Assignment, platform: str) -> int:
    """The seconds that the platform allows for one submission."""
    minutes = assignment.table.minutes
    if platform == "gradescope":
        return 60 * minutes if minutes else GRADESCOPE_SECONDS
    wanted = 60 * minutes if minutes else seconds_needed(assignment)
    return min(wanted, MOST_PRAIRIELEARN_SECONDS)


def _name(question: QuestionMark) -> str:
    return f"{question.id} (needs review)" if question.status == "review" else question.id


def gradescope(graded: Graded, withheld: Mapping[str, Withheld], room: int) -> dict[str, Any]:
    """Make Gradescope's results, with at most `room` characters of feedback for each question.

    Gradescope shows no total while a test is hidden. It has its own marking by hand, so those questions are no tests.
    """
    tests = []
    for question in graded.questions:
        later = withheld.get(question.id)
        if later and later.by_hand:
            continue
        if later:
            tests.append(_test_of_reading(question.id, later.reading, room))
        tests.append(
            {
                "score": question.score,
                "max_score": question.points,
                "output_format": "text",
                "visibility": later.until if later else "visible",
                "name": _name(question),
                "status": "passed" if question.status == "passed" else "failed",
                "output": question.feedback[:room],
            }
        )
    output = [_summary(graded, withheld)]
    output += [later.reading.feedback[:room] for later in withheld.values() if later.by_hand]
    return {"score": graded.score, "output": "\n".join(output), "output_format": "text", "tests": tests}


def _test_of_reading(name: str, reading: Mark, room: int) -> dict[str, Any]:
    """Make a test on Gradescope that is worth nothing, and shows at once how an answer was read."""
    test = {
        "score": 0,
        "max_score": 0,
        "output_format": "text",
        "visibility": "visible",
        "name": f"{name}: how it was read",
        "output": reading.feedback[:room],
    }
    if not reading.share:
        test["status"] = "failed"
    return test


def prairielearn(graded: Graded, withheld: Mapping[str, Withheld], room: int) -> dict[str, Any]:
    """Make PrairieLearn's results. It shows all that it is given, so withheld marks are left out even of the score."""
    if graded.problem or graded.fault:  # which costs the student no attempt
        return {"gradable": False, "format_errors": [_summary(graded, withheld)]}
    shown = [question for question in graded.questions if question.id not in withheld]
    score = sum(question.score for question in shown)
    points = sum(question.points for question in shown)
    results: dict[str, Any] = {
        "gradable": True,
        "score": min(1, score / points) if points else 0.0,
        "message": _summary(graded, withheld),
    }
    if withheld:
        results["output"] = "\n".join(later.reading.feedback[:room] for later in withheld.values())
    results["tests"] = [
        {"name": _name(mark), "points": mark.score, "max_points": mark.points, "message": mark.feedback[:room]}
        for mark in shown
    ]
    return results


def _summary(graded: Graded, withheld: Collection[str]) -> str:
    waiting = [
        question.id for question in graded.questions if question.status == "review" and question.id not in withheld
    ]
    lines = [graded.problem]
    if waiting and not graded.problem:
        lines.append(f"Not final. Ask your instructor to review: {', '.join(waiting)}.")
    if withheld:
        lines.append(f"Marked later, so for now you see only how they were read: {', '.join(withheld)}.")
    return " ".join(filter(None, [*lines, graded.not_read]))


def withheld_questions(assignment: Assignment) -> list[Question[Any]]:
    """List the questions whose marks students may not see at once."""
    return [
        question for question in assignment.questions if question.visibility != "visible" or question.needs_a_person
    ]


def _readings(grader: Grader, submission: Submission) -> dict[str, Withheld]:
    """Say how each withheld answer was read. That comes from the starter's form, which has no key to give away."""
    assignment = grader.assignment
    try:
        work = assignment.work(submission.read())
    except InputError:
        work = assignment.work(Contents({}))

    def read(asked: Asked) -> Mark:
        findings = list(reading(work, asked))
        lines = [": ".join(filter(None, [finding.subject, finding.detail])) for finding in findings]
        is_readable = all(finding.ok for finding in findings)
        return Mark(1 if is_readable else 0, "\n".join(lines))

    form = {asked.form.id: asked for asked in read_form(assignment.made[FORM])}
    withheld = {}
    for question in withheld_questions(assignment):
        mark = grader.attempt(partial(read, form[question.table.id])).mark
        withheld[question.table.id] = Withheld(question.visibility, question.needs_a_person, mark)
    return withheld


def _close_to_others(root: Path) -> list[Path]:
    """Make what the platform put here, such as the key and earlier results, private. Return what stays open."""
    private = [path for path in root.iterdir() if path.name not in PYTHON_FOLDERS and path.exists()]
    for path in private:
        with suppress(OSError):
            path.chmod(path.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
    return [path for path in private if path.stat().st_mode & stat.S_IRWXO]


def _confined_grader(assignment: Assignment, root: Path) -> Grader:
    """Make the grader. If nothing can confine code here, its sandbox fails to start, so code goes to review unrun."""
    left_open = _close_to_others(root)
    try:
        return make_grader(assignment, [root], on_platform=not left_open)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)  # which only the instructor sees
        return Grader(assignment, Sandbox(Native(STRICT), (root,)))


def run(platform: str, root: Path) -> None:
    """Grade one submission. The platform's script has already left a results file, in case this process is killed."""
    start = time.monotonic()
    assignment, student = (root / folder for folder in FOLDERS[platform])
    try:
        grader = _confined_grader(read_assignment(assignment), root)
    except PacproofsError as error:
        raise SystemExit(f"Error: {error}") from None
    grader.deadline = start + time_limit(grader.assignment, platform) - SECONDS_TO_FINISH
    submission = one_submission(student)
    withheld = _readings(grader, submission)
    graded = grader.grade(submission)
    if time.monotonic() >= grader.deadline and platform == "prairielearn":  # where a score would use up an attempt
        graded = graded.model_copy(update={"problem": OUT_OF_TIME})
    room = (
        MOST_RESULTS_BYTES // 12 // (len(graded.questions) + len(withheld))
    )  # JSON may spend 12 bytes on one character
    make_results = gradescope if platform == "gradescope" else prairielearn
    results = make_results(graded, withheld, room)
    write_file(root / "results" / "results.json", json.dumps(results).encode())


if __name__ == "__main__":
    run(sys.argv[1], Path(sys.argv[2]))
