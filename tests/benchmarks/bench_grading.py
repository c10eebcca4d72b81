"""The command `grade`. Set PACPROOFS_BEFORE to a checkout of 05e3eb6 to time one submission beside that."""

import os
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from measure import pacproofs, process, report

sys.path.append(str(Path(__file__).parents[1] / "grading"))
from submissions import ANSWERS, RIGHT, SOLUTION, WRONG

SINGLE = [{}, RIGHT["numpy"], RIGHT["the counting bound"], WRONG["open rectangle"][1], WRONG["m rounded down"][1]]
CLASSES, STUDENTS = 3, 200


def hand_in(folder, changed, number=0):
    files = {"solution.py": SOLUTION, "answers.toml": ANSWERS} | {name: text for name, text in changed.items() if text}
    if number and isinstance(files["answers.toml"], str):  # so that the usual bound and proof differ between students
        text = files["answers.toml"].replace('"2*n/eps', f'"0*{number} + 2*n/eps')
        files["answers.toml"] = text.replace('"solve-for-m"', f'"last-{number}"')
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def make_class(folder, count, seed):
    """Half of the students have one of the tests' slips, and the others one of their right answers."""
    random, right, wrong = Random(seed), list(RIGHT.values()), [files for _, files, _ in WRONG.values()]
    for i in range(1, count + 1):
        hand_in(folder / f"Student_{i}_assignsubmission_file", random.choice(right if i % 2 else wrong), i)
    return folder


def spread(values, unit="s", worst=max):
    return f"median {median(values):.1f} {unit}, worst {worst(values):.1f}"


def one_submission(folder, homework):
    """Each version grades its own example, which has the same questions."""
    before, command, ours, ratios = os.environ.get("PACPROOFS_BEFORE"), (sys.executable, "-m", "pacproofs"), [], []
    if before:
        process(*command, "assignment", "new", folder / "before", cwd=before)
    for number, changed in enumerate(SINGLE):
        work = hand_in(folder / f"single-{number}", changed)
        ours.append(pacproofs("grade", homework, work))
        if before:
            ratios.append(process(*command, "grade", folder / "before", work, cwd=before)[0] / ours[-1][0])
    seconds, memory, _ = zip(*ours, strict=True)
    report("grade, one submission", f"{spread(seconds)}, {max(memory):.0f} MB", "400 MB", max(memory) <= 400)
    if before:
        report("the same, against 05e3eb6", spread(ratios, "times", min), "1.5 times", median(ratios) >= 1.5)


def run():
    with TemporaryDirectory() as name:
        folder = Path(name)
        pacproofs("assignment", "new", homework := folder / "homework")
        one_submission(folder, homework)
        classes = [make_class(folder / f"class-{seed}", STUDENTS, seed) for seed in range(CLASSES)]
        seconds = [pacproofs("grade", "--jobs=2", homework, one, "-o", f"{one}-grades")[0] for one in classes]
        report(f"grade, {STUDENTS} submissions", spread(seconds), "100 s", median(seconds) <= 100)
