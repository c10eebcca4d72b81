"""A class in which every student's files differ, half of them with one of the tests' slips."""

import sys
import tempfile
from pathlib import Path

from measure import pacproofs, report

sys.path.append(str(Path(__file__).parents[1] / "grading"))
from submissions import ANSWERS, RIGHT, SOLUTION, WRONG


def make_class(folder, count):
    folder.mkdir()
    right, wrong = list(RIGHT.values()), [files for _, files, _ in WRONG.values()]
    for i in range(count):
        changed = right[i // 2 % len(right)] if i % 2 else wrong[i // 2 % len(wrong)]
        files = {"solution.py": SOLUTION, "answers.toml": ANSWERS} | {
            name: text for name, text in changed.items() if text
        }
        # Nobody's bound or proof can be marked from memory.
        files["answers.toml"] = (
            files["answers.toml"].replace('"2*n/eps', f'"0*{i} + 2*n/eps').replace('"solve-for-m"', f'"last-{i}"')
        )
        for name, text in files.items():
            (path := folder / f"Student_{i}_assignsubmission_file" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return folder


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pacproofs("assignment", "new", folder / "homework")
        seconds, memory = min(pacproofs("grade", folder / "homework", folder / "homework/solution") for _ in range(3))
        report(
            "grade, one full submission",
            f"{seconds:.1f} s, {memory:.0f} MB",
            "5 s, 400 MB",
            seconds <= 5 and memory <= 400,
        )
        few, many = (
            pacproofs(
                "grade",
                "--jobs=2",
                folder / "homework",
                make_class(folder / str(count), count),
                "-o",
                folder / f"out{count}",
            )[0]
            for count in (50, 200)
        )
        report(
            "grade, 200 submissions",
            f"{many:.0f} s, after {few:.0f} s for 50",
            "480 s, linear",
            many <= min(480, 4.4 * few),
        )
