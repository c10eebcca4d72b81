"""The uploads for Gradescope and PrairieLearn. Neither holds the solution."""

import json
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from pacproofs.claims import certificates
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.grader import Grader
from pacproofs.grading.kinds.question import points_text
from pacproofs.grading.platforms import seconds_needed, time_limit, withheld_questions
from pacproofs.grading.publish.handout import handout
from pacproofs.grading.publish.question_uuid import question_uuid
from pacproofs.grading.publish.wheel import wheel, wheel_name
from pacproofs.grading.sandbox.packages import pinned
from pacproofs.grading.writing import write_file, zipped

TEMPLATES = Path(__file__).with_name("templates")
Files = Mapping[str, bytes]
# No older than what students write in.
PYTHON = "{}.{}".format(*max((3, 13), sys.version_info[:2]))
PACKAGES_THAT_DECIDE_MARKS = ("z3-solver", "hypothesis", "mpmath", "numpy", "ipython")
GRADESCOPE_MEGABYTES, GRADER_MEGABYTES = 768, 160
STARTER, HANDOUT = "starter.zip", "handout.html"
# PrairieLearn writes a file's name into a link as it stands, and offers no folders.
PLAIN_NAME = re.compile(r"[A-Za-z0-9_.-]+")


def _installation(grader: Grader) -> dict[str, bytes]:
    """The pacproofs that is running, and the versions that it was checked with."""
    packages = [*PACKAGES_THAT_DECIDE_MARKS, *(grader.assignment.table.packages or ())]
    pins = dict.fromkeys(pinned(package, grader.sandbox.libraries) for package in packages)
    return {
        wheel_name(): wheel(),
        "requirements.txt": "".join(f"{pin}\n" for pin in pins).encode(),
    }


def _template(name: str) -> bytes:
    return (TEMPLATES / name).read_text(encoding="utf-8").replace("PYTHON_VERSION", PYTHON).encode()


def _under(prefix: str, files: Files) -> dict[str, bytes]:
    return {f"{prefix}/{name}": content for name, content in files.items()}


def _certificates(assignment: Assignment) -> list[Path]:
    """The stored proofs of the assignment's own claims, so that the autograder need not search for them."""
    paths = (certificates.beside(Path(spec_file)) for spec_file in assignment.library.own)
    return [path for path in paths if path.is_file()]


def _assignment_files(assignment: Assignment) -> dict[str, bytes]:
    paths = [*assignment.sources, *_certificates(assignment)]
    sources = {path.relative_to(assignment.folder).as_posix(): path.read_bytes() for path in paths}
    return _under("assignment", {**sources, **_under("starter", assignment.starter.files)})


def gradescope(grader: Grader) -> tuple[Files, list[str]]:
    """Make the autograder's zip, and list what the instructor must then do."""
    assignment = grader.assignment
    scripts = {name: _template(name) for name in ("setup.sh", "run_autograder")}
    by_hand = [question.table for question in assignment.questions if question.needs_a_person]
    points = assignment.points - sum(table.points for table in by_hand)
    steps = [f"Upload gradescope.zip as the autograder, and give the autograder {points_text(points)}."]
    if by_hand:
        listed = ", ".join(f"{table.id} ({points_text(table.points)})" for table in by_hand)
        steps.append(f"Enable manual grading, and add to the assignment's outline: {listed}.")
    withheld = [question.table.id for question in withheld_questions(assignment) if not question.needs_a_person]
    if withheld:
        steps.append(f"Until you release the marks, students see only how these were read: {', '.join(withheld)}.")
    megabytes = assignment.table.megabytes + GRADER_MEGABYTES
    if megabytes > GRADESCOPE_MEGABYTES:
        steps.append(f"Give its container at least {megabytes} MB; it has {GRADESCOPE_MEGABYTES} by default.")
    seconds = time_limit(assignment, "gradescope")
    steps.append(f"Set its timeout to {seconds // 60} minutes or more.")
    if seconds_needed(assignment) > seconds:
        steps.append(
            "Questions that it does not reach by then go to review. `minutes` in assignment.toml gives up to 40."
        )
    return {"gradescope.zip": zipped({**scripts, **_installation(grader), **_assignment_files(assignment)})}, steps


def prairielearn(grader: Grader, image: str, uuid: str) -> tuple[Files, list[str]]:
    """Make the question's folder and that of its image, and list what the instructor must then do."""
    assignment = grader.assignment
    starter, seconds = assignment.starter.files, time_limit(assignment, "prairielearn")
    info = {
        "uuid": uuid,
        "title": assignment.title,
        "topic": "Learning theory",
        "type": "v3",
        "singleVariant": True,
        "gradingMethod": "External",
        "externalGradingOptions": {"image": image, "entrypoint": "/grade/tests/run.sh", "timeout": seconds},
    }
    if not all(map(PLAIN_NAME.fullmatch, starter)):
        starter = {STARTER: zipped(starter)}
    starter = {**_handout(assignment), **starter}
    downloads = "".join(f'    <li><pl-file-download file-name="{name}"></pl-file-download></li>\n' for name in starter)
    question = {
        "info.json": json.dumps(info, indent=2).encode(),
        "question.html": _template("question.html").replace(b"DOWNLOADS\n", downloads.encode()),
        **_under("clientFilesQuestion", starter),
        **_under("tests", {"run.sh": _template("run.sh"), **_assignment_files(assignment)}),
    }
    files = {
        **_under("prairielearn", question),
        **_under("prairielearn-image", {"Dockerfile": _template("Dockerfile"), **_installation(grader)}),
    }
    steps = [
        f"Build prairielearn-image/ for linux/amd64, and push it as {image}.",
        "Put prairielearn/ in your course's questions/, in place of any earlier copy. Then sync the course, and the "
        "image, on its Sync page.",
    ]
    if withheld := withheld_questions(assignment):
        later = sum(question.table.points for question in withheld)
        steps += [
            f"Its score leaves out {', '.join(question.table.id for question in withheld)}. Give the question "
            f"{assignment.points - later:g} autoPoints and {later:g} manualPoints.",
            "To release those marks, run `pacproofs grade` on its files_for_manual_grading.zip, and upload the sheet.",
        ]
    if max(seconds_needed(assignment), 60 * (assignment.table.minutes or 0)) > seconds:
        steps.append(
            f"A run there has {seconds // 60} minutes. One that takes longer gets no score, and costs no attempt."
        )
    return files, steps


def _handout(assignment: Assignment) -> Files:
    """Make the handout, unless no question has a text. A hand-written starter may state the tasks instead."""
    has_texts = any(question.table.text.strip() for question in assignment.questions)
    return {HANDOUT: handout(assignment)} if has_texts else {}


def for_students(assignment: Assignment) -> Files:
    return {STARTER: zipped(assignment.starter.files), **_handout(assignment)}


def export(grader: Grader, platform: str, folder: Path, image: str) -> list[str]:
    """Write the platform's upload and the students' files. Return lines that say what to do with them."""
    assignment = grader.assignment
    if platform == "gradescope":
        made, steps = gradescope(grader)
    else:
        made, steps = prairielearn(grader, image, question_uuid(assignment, folder))
        # A file that has left the starter must not still be given out.
        for name in ("clientFilesQuestion", "tests/assignment"):
            shutil.rmtree(folder / "prairielearn" / name, ignore_errors=True)
        for old in (folder / "prairielearn-image").glob("pacproofs-*.whl"):
            old.unlink()
    public = for_students(assignment)
    files = {**made, **public}
    for name, content in files.items():
        write_file(folder / name, content)
        if content.startswith(b"#!"):
            (folder / name).chmod(0o755)
    if assignment.table.packages is None and any(question.runs_code for question in assignment.questions):
        steps.append("Students can import numpy. To give them more, list `packages` in assignment.toml.")
    steps.append(f"Give students only {' and '.join(public)}. The autograder holds the key.")
    top_level = dict.fromkeys(name.partition("/")[0] for name in files)
    return [f"Wrote {folder / name}" for name in top_level] + steps
