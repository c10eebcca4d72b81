"""The commands `grade` and `assignment`. Set PACPROOFS_BEFORE to another checkout to time that in turn."""

import os
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import quiz_classes
from measure import BEFORE, compare, pacproofs, report, spread

sys.path.append(str(Path(__file__).parents[1] / "grading"))
from submissions import ANSWERS, RIGHT, SOLUTION, WRONG

SINGLE = [{}, RIGHT["numpy"], RIGHT["the counting bound"], WRONG["open rectangle"][1], WRONG["m rounded down"][1]]
CLASSES, STUDENTS = 3, 200
SMALL, USUAL, LARGE = 500, 2000, 8000  # students who take the quiz
# Steps for the example's proof, which differ in k.
HOPELESS = {
    "false": "Pr(fooled) <= (1 - eps)^(m + {k}) / {k}",
    "too long": "Pr(fooled) <= {k} * |H| * (1 - eps)^m",
    "true and out of reach": "E(error(h)) <= (ln(|H|) + {k}) / m",
    "hard algebra": "(1 + eps/{k})^{k} + ln(1 + delta) <= e^eps + delta - delta^2/2 + delta^3/3",
    "beside the point": "Pr(error(h) > eps + {k}) <= Pr(error(h) > eps/{k})",
}


def afresh(*args, cwd=None):
    """Run the command with an empty cache."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, PACPROOFS_CACHE=cache):
        return pacproofs(*args, cwd=cwd)


def seconds(costs):
    return [cost.seconds for cost in costs]


def within(work, costs, most_seconds):
    figure = f"{spread(seconds(costs))}, {max(cost.megabytes for cost in costs):.0f} MB"
    report(work, figure, f"{most_seconds} s", median(seconds(costs)) <= most_seconds)


def quiz_arguments(quiz, platform, count):
    """Make a download, and any worksheet that goes with it. Each platform has another class."""
    starter = (quiz / "starter/answers.toml").read_text(encoding="utf-8")
    path = quiz.with_name(f"{platform}-{count}.zip")
    arguments = ["grade", "--jobs=2", quiz, quiz_classes.download(path, platform, starter, count, seed=platform)]
    if platform == "PrairieLearn":
        return arguments
    return [
        *arguments,
        "--worksheet",
        quiz_classes.worksheet(path.with_suffix(".csv"), platform, starter, count, platform),
    ]


def quick_questions(folder):
    (quiz := folder / "quiz").mkdir()
    (quiz / "assignment.toml").write_text(quiz_classes.QUIZ, encoding="utf-8")
    afresh("assignment", "handout", quiz)
    ours, again, theirs = {SMALL: [], USUAL: [], LARGE: []}, [], []
    for platform in quiz_classes.LAYOUTS:
        for count, costs in ours.items():
            arguments, output = quiz_arguments(quiz, platform, count), folder / f"{platform}-{count}"
            costs.append(afresh(*arguments, "-o", output))
            if count == USUAL:
                again.append(afresh(*arguments, "-o", output))
                if BEFORE:
                    theirs.append(afresh(*arguments, "-o", f"{output}-before", cwd=BEFORE))
    for count, most_seconds in ((SMALL, 3), (USUAL, 5), (LARGE, 15)):
        within(f"grade, a quiz, a zip of {count:,} students", ours[count], most_seconds)
    if BEFORE:
        compare(f"the zip of {USUAL:,}", seconds(ours[USUAL]), seconds(theirs), 4)
    within(f"the zip of {USUAL:,} again, with nothing changed", again, 3)
    early, late = each_further_student(ours, SMALL, USUAL), each_further_student(ours, USUAL, LARGE)
    figure = f"{early:.2f} ms up to {USUAL:,}, {late:.2f} up to {LARGE:,}"
    report("processor time for each further student", figure, "no growth", late <= 1.2 * early)


def each_further_student(costs, fewer, more):
    """Milliseconds of processor time. They stay the same if the time is linear."""
    low, high = (median(cost.processor for cost in costs[count]) for count in (fewer, more))
    return 1000 * (high - low) / (more - fewer)


def hand_in(folder, changed, number=0):
    files = {"solution.py": SOLUTION, "answers.toml": ANSWERS} | {name: text for name, text in changed.items() if text}
    if number and isinstance(files["answers.toml"], str):  # so that the usual bound and proof differ between students
        text = files["answers.toml"].replace('"2*n/eps', f'"0*{number} + 2*n/eps')
        files["answers.toml"] = text.replace("That sum", f"That sum, number {number},")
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


def shipped_example(folder):
    afresh("assignment", "new", homework := folder / "homework")
    singles = [hand_in(folder / f"single-{number}", changed) for number, changed in enumerate(SINGLE)]
    within("grade, the example, one submission", [afresh("grade", homework, work) for work in singles], 3)
    made = [make_class(folder / f"class-{seed}", STUDENTS, seed) for seed in range(CLASSES)]
    costs = [afresh("grade", "--jobs=2", homework, one, "-o", f"{one}-grades") for one in made]
    within(f"grade, the example, {STUDENTS} submissions", costs, 100)


def hopeless_proofs(folder):
    afresh("assignment", "new", homework := folder / "proofs")
    for kind, step in HOPELESS.items():
        displays = "\n\n".join(f"$${step.format(k=k)}$$" for k in range(2, 32))
        work = hand_in(folder / kind, {"solution.py": " ", "answers.toml": f"[proof]\nanswer = '''\n{displays}\n'''"})
        seconds = afresh("grade", homework, work).processor
        report(
            f"grade, a proof of 30 steps that are {kind}", f"{seconds:.1f} s of processor time", "15 s", seconds <= 15
        )


def authoring(folder):
    examples = [folder / name for name in ("pac", "vc")]
    for example in examples:
        afresh("assignment", "new", example, "--example", example.name)
    within("assignment handout, the examples", [afresh("assignment", "handout", one) for one in examples], 2)
    within("assignment check, the examples", [afresh("assignment", "check", one) for one in examples], 10)


def run():
    with TemporaryDirectory() as name:
        for benchmark in (quick_questions, shipped_example, hopeless_proofs, authoring):
            benchmark(Path(name))
