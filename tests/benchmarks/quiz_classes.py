"""A quiz of quick questions, a class that answers it, and the downloads in which the platforms would give that."""

import csv
import zipfile
from random import Random

QUIZ = """title = "Quiz"

[[question]]
id = "largest"
kind = "choice"
points = 2
options = ["Thresholds", "Intervals", "Rectangles", "Halfplanes"]
answer = "c"
text = "Which class has the largest VC dimension?"

[[question]]
id = "learnable"
kind = "choice"
points = 3
options = ["Conjunctions", "Convex polygons", "Decision lists", "All finite sets", "Rectangles"]
answer = ["a", "c", "e"]
text = "Which classes are PAC learnable?"

[[question]]
id = "misses"
kind = "value"
points = 3
answer = "(9/10)**20"
tolerance = 0.001
text = "What is the chance that 20 examples all miss a set of mass 1/10?"

[[question]]
id = "count"
kind = "value"
points = 3
given = { n = "int" }
assume = ["n >= 1"]
answer = "n*(n + 1)/2 + 1"
text = "In how many ways do intervals label $n$ points?"

[[question]]
id = "finite-m"
kind = "sample-size"
points = 5
claim = "finite"
values = { H = 973, eps = 0.1, delta = 0.05 }
if_slip = 0.5
text = "How many examples does the theorem for finite classes ask for?"

[[question]]
id = "rectangles-m"
kind = "sample-size"
points = 4
claim = "rectangles"
values = { eps = 0.1, delta = 0.05 }
text = "How many examples does the theorem for rectangles ask for?"
"""

# For each question: the right answers, the usual slips, and a way to make an answer that few others give.
ANSWERS = {
    "largest": (['"c"', '"(c)"', '"C"', '"Rectangles"', "c"], ['"d"', '"b"', '"c, d"', '"the third"'], None),
    "learnable": (
        ['"a, c, e"', '["a", "c", "e"]', '"ace"', '"a, c and e"'],
        ['"a, e"', '"a, b, c, e"'],
        lambda random: '"' + ", ".join(random.sample("abcde", random.randint(1, 4))) + '"',
    ),
    "misses": (
        ["0.1216", '"0.9^20"', '"(1 - 0.1)**20"', '"0.122"', '"12.16%"'],
        ['"exp(-2)"', "0.878", '"0.1^20"'],
        lambda random: f"{random.uniform(0.05, 0.3):.{random.randint(2, 4)}f}",
    ),
    "count": (
        ['"n(n+1)/2 + 1"', '"(n^2 + n + 2)/2"', '"1 + n + n(n-1)/2"', r"'\frac{n(n+1)}{2} + 1'"],
        ['"n(n+1)/2"', '"2^n"', '"n^2"', '"O(n^2)"'],
        lambda random: f'"n(n + {random.randint(1, 3)})/{random.randint(1, 4)} + {random.randint(0, 3)}"',
    ),
    "finite-m": (
        ["99", '"99"', '"m >= 99"', '"99 examples"'],
        ["98", "143", "43", '"ln(973/0.05)/0.1"', "100"],
        lambda random: str(random.randint(20, 400)),
    ),
    "rectangles-m": (["176", '"176"', '"m = 176"'], ["175", "44", "253"], lambda random: str(random.randint(30, 900))),
}
FIRST = ["Ada", "Bo", "Chloé", "Dev", "Eun-ji", "Farid", "Grace", "Hugo", "Inès", "Jun", "Kofi", "Lena", "Mateo"]
LAST = ["Ahmed", "Brown", "Chen", "Díaz", "Evans", "Fischer", "Gupta", "Haddad", "Ito", "O'Neil", "Kim", "López"]


def filled_in(starter, name, random):
    """One student's file. Of the answers, 65% are right, 22% usual slips, 10% rare ones, and 3% blank."""
    text = f'name = "{name}"\n{starter}'
    for question, (right, slips, rare) in ANSWERS.items():
        options = [random.choice(right), random.choice(slips), rare(random) if rare else '"a"', '""']
        [answer] = random.choices(options, weights=[65, 22, 10, 3])
        blank = f'[{question}]\nanswer = ""'
        assert blank in text
        text = text.replace(blank, f"[{question}]\nanswer = {answer}")
    return text


def students(starter, count, seed):
    """Yield each student's name, number and file. A larger class starts with the students of a smaller one."""
    random = Random(seed)
    for number in range(10_001, 10_001 + count):
        name = f"{random.choice(FIRST)} {random.choice(LAST)}"
        yield name, number, filled_in(starter, f"{name}, {number}", random)


def login(name):
    return "".join(filter(str.isalpha, name.lower()))


# The name of a student's file in each platform's download.
LAYOUTS = {
    "Moodle": lambda name, number: f"{name}_{number}_assignsubmission_file/answers.toml",
    "Canvas": lambda name, number: f"{login(name)}_{number}_{number + 7_000_000}_answers.toml",
    "PrairieLearn": lambda name, number: f"s{number}@example.edu_{number}_quiz_{number + 7_000_000}_answers.toml",
}


def download(path, platform, starter, count, seed=0):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, number, text in students(starter, count, seed):
            archive.writestr(zipfile.ZipInfo(LAYOUTS[platform](name, number), (2026, 3, 2, 12, 0, 0)), text)
    return path


def worksheet(path, platform, starter, count, seed=0):
    """The sheet that Canvas or Moodle exports for that class."""
    people = [(name, number) for name, number, _ in students(starter, count, seed)]
    if platform == "Canvas":
        rows = [["Student", "ID", "Section", "Quiz (77)"], ["    Points Possible", "", "", "100.00"]]
        rows += [[name, number, "A", ""] for name, number in people]
    else:
        rows = [["Identifier", "Full name", "Grade", "Maximum Grade", "Grade can be changed", "Feedback comments"]]
        rows += [[f"Participant {number}", name, "", "100.00", "Yes", ""] for name, number in people]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
