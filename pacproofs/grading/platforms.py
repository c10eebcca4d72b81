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

MOST_BYTES = 900_000
FOLDERS = {"gradescope": ("source/assignment", "submission"), "prairielearn": ("tests/assignment", "student")}
# After its time limit, a platform discards all results. Gradescope's can be raised, and PrairieLearn's cannot.
GRADESCOPE_SECONDS, MOST_PRAIRIELEARN_SECONDS, TO_FINISH = 600, 600, 30
PYTHON_FOLDERS = ("python", "venv")  # which setup.sh makes, and students' code needs
OUT_OF_TIME = "The grader ran out of time, so this cost you no attempt. Look for slow code, or tell your instructor."


class Held(NamedTuple):
    """What students see of a question whose mark they may not see yet."""

    until: Visibility
    by_hand: bool
    reading: Mark


def seconds_needed(assignment: Assignment) -> int:
    """Enough for slow work on half a processor, and a timeout for each question that runs code."""
    each = [30 + 6 * assignment.table.seconds if question.runs_code else 30 for question in assignment.questions]
    return round(2 * TO_FINISH + sum(each))


def time_limit(assignment: Assignment, platform: str) -> int:
    """In seconds."""
    minutes = assignment.table.minutes
    if platform == "gradescope":
        return 60 * minutes if minutes else GRADESCOPE_SECONDS
    return min(60 * minutes if minutes else seconds_needed(assignment), MOST_PRAIRIELEARN_SECONDS)


def _name(question: QuestionMark) -> str:
    return f"{question.id} (needs review)" if question.status == "review" else question.id


def gradescope(graded: Graded, held: Mapping[str, Held], room: int) -> dict[str, Any]:
    """It shows no total while a test is held back. It has its own marking by hand, so those questions are no tests."""
    by_hand = {name: back for name, back in held.items() if back.by_hand}
    automatic = [question for question in graded.questions if question.id not in by_hand]
    tests = []
    for question in automatic:
        test = {"score": question.score, "max_score": question.points, "output_format": "text", "visibility": "visible"}
        if back := held.get(question.id):
            status = {} if back.reading.share else {"status": "failed"}
            shown = {"name": f"{question.id}: how it was read", "output": back.reading.feedback[:room], **status}
            tests.append({**test, "score": 0, "max_score": 0, **shown})
            test["visibility"] = back.until
        passed = "passed" if question.status == "passed" else "failed"
        tests.append({**test, "name": _name(question), "status": passed, "output": question.feedback[:room]})
    output = [_summary(graded, held), *(back.reading.feedback[:room] for back in by_hand.values())]
    return {"score": graded.score, "output": "\n".join(output), "output_format": "text", "tests": tests}


def prairielearn(graded: Graded, held: Mapping[str, Held], room: int) -> dict[str, Any]:
    """It shows all that it is given, so what is held back is left out, even of the score."""
    if graded.problem or graded.fault:  # which costs the student no attempt
        return {"gradable": False, "format_errors": [_summary(graded, held)]}
    shown = [question for question in graded.questions if question.id not in held]
    tests = [{"name": _name(q), "points": q.score, "max_points": q.points, "message": q.feedback[:room]} for q in shown]
    return {
        "gradable": True,
        "score": min(1, sum(q.score for q in shown) / (sum(q.points for q in shown) or 1)),
        "message": _summary(graded, held),
        **({"output": "\n".join(back.reading.feedback[:room] for back in held.values())} if held else {}),
        "tests": tests,
    }


def _summary(graded: Graded, held: Collection[str]) -> str:
    waiting = [question.id for question in graded.questions if question.status == "review" and question.id not in held]
    lines = [graded.problem]
    if waiting and not graded.problem:
        lines.append(f"Not final. Ask your instructor to review: {', '.join(waiting)}.")
    if held:
        lines.append(f"Marked later, so for now you see only how they were read: {', '.join(held)}.")
    return " ".join(filter(None, [*lines, graded.not_read]))


def held_back(assignment: Assignment) -> list[Question[Any]]:
    return [one for one in assignment.questions if one.visibility != "visible" or one.needs_a_person]


def _readings(grader: Grader, submission: Submission) -> dict[str, Held]:
    """From the starter's file of questions, which has no key to give away."""
    assignment = grader.assignment
    try:
        work = assignment.work(submission.read())
    except InputError:
        work = assignment.work(Contents({}))

    def read(asked: Asked) -> Mark:
        findings = list(reading(work, asked))
        lines = [": ".join(filter(None, [finding.subject, finding.detail])) for finding in findings]
        return Mark(all(finding.ok for finding in findings), "\n".join(lines))

    asked = {one.form.id: one for one in read_form(assignment.made[FORM])}
    held = {}
    for question in held_back(assignment):
        mark, _ = grader.attempt(partial(read, asked[question.table.id]))
        held[question.table.id] = Held(question.visibility, question.needs_a_person, mark)
    return held


def _close_to_others(root: Path) -> list[Path]:
    """All that the platform put here, such as the key and the results of earlier tries. Returns what stays open."""
    private = [path for path in root.iterdir() if path.name not in PYTHON_FOLDERS and path.exists()]
    for path in private:
        with suppress(OSError):
            path.chmod(path.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
    return [path for path in private if path.stat().st_mode & stat.S_IRWXO]


def _confined_grader(assignment: Assignment, root: Path) -> Grader:
    """Where nothing else confines code, it gets Landlock and seccomp, which fail: it is not run, but reviewed."""
    left_open = _close_to_others(root)
    try:
        return make_grader(assignment, [root], on_platform=not left_open)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)  # which only the instructor sees
        return Grader(assignment, Sandbox(Native(STRICT), (root,)))


def run(platform: str, root: Path) -> None:
    """The platform's script has already left a results file, in case this process is killed."""
    start = time.monotonic()
    assignment, student = (root / folder for folder in FOLDERS[platform])
    try:
        grader = _confined_grader(read_assignment(assignment), root)
    except PacproofsError as error:
        raise SystemExit(f"Error: {error}") from None
    grader.deadline = start + time_limit(grader.assignment, platform) - TO_FINISH
    submission = one_submission(student)
    held, graded = _readings(grader, submission), grader.grade(submission)
    if time.monotonic() >= grader.deadline and platform == "prairielearn":  # where a score would use up an attempt
        graded = graded.model_copy(update={"problem": OUT_OF_TIME})
    room = MOST_BYTES // 12 // (len(graded.questions) + len(held))  # JSON may spend 12 bytes on one character
    results = (gradescope if platform == "gradescope" else prairielearn)(graded, held, room)
    write_file(root / "results" / "results.json", json.dumps(results).encode())


if __name__ == "__main__":
    run(sys.argv[1], Path(sys.argv[2]))
