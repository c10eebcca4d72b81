"""Every error in a spec file names its line, and the right one.

The expected line never comes from the code under test. It is marked by hand, or it is the line that the test broke.
"""

import pickle
import re
from pathlib import Path

import pytest

import pacproofs
from pacproofs.claims.library import select
from pacproofs.errors import InputError
from pacproofs.models import MODELS
from pacproofs.support.files import PRELUDE, SPEC

ROOT = Path(__file__).parents[2]
CLAIM = '[[claim]]\nid = "a"\ngiven = { eps = "real", m = "int" }\n'
TRUE = CLAIM + 'show = "eps**2 >= 0"\n'
STEP = '[[claim.step]]\nid = "s"\n'
CLASS = '[[class]]\nid = "rays"\ndimension = 1\nparameters = ["t"]\n'
DEFINITION = CLASS + 'holds = "x[0] >= t"\n[[definition]]\nid = "d"\n'


def refusal(path):
    with pytest.raises(InputError) as caught:
        select([path])
    return caught.value.diagnostic


# The text, with a ☞ just before what is wrong; the code; and a part of the message.
MARKED = [
    # TOML
    (CLAIM + 'assume = ☞["eps > 0"\nshow = "eps > 0"', "not-toml", "[ on this line is not closed"),
    (CLAIM + 'assume = ☞[\n  "eps > 0",\n\n# show = "]"\nshow = "eps > 0"', "not-toml", "add its ]"),
    (TRUE + 'assume = ☞["eps > 0",\n\n[[claim.step]]', "not-toml", "add its ]"),
    (TRUE + 'assume = ☞["eps > 0"\n\n\n', "not-toml", "add its ]"),
    (TRUE + 'assume = [\n  "eps > 0"☞ # first\n\n  "m > 0",\n]', "not-toml", "a comma is missing"),
    (TRUE + 'assume = [\n  "eps > 0",\n  ☞m == 0",\n]', "not-toml", "correct the line"),
    (TRUE + 'let = ☞{ a = "1"\ntitle = "t"', "not-toml", "add its }"),
    (CLAIM + 'show = ☞\'eps > 0\ntitle = "t"\n', "not-toml", "' on this line is not closed"),
    (TRUE + "sketch = ☞'''\nSo.\n" + STEP + "why = '''\nAs.\n'''", "not-toml", "''' on this line is not closed"),
    (TRUE + "assume = [☞'''\nm > 0\n]\nsketch = '''\nSo.\n'''", "not-toml", "''' on this line is not closed"),
    (TRUE + 'plain = ☞"""\nSo.\nsketch = \'$\\epsilon$\'\n', "not-toml", '""" on this line is not closed'),
    (TRUE + "sketch = '''\nx = 1\n[[claim]]\n'''\ntitle = ☞oops", "not-toml", "correct the line"),
    (TRUE + "☞show = '''\neps > 0\n'''", "repeated-key", "show has a value already"),
    # Keys and tables
    (TRUE + '[[☞step]]\nid = "s"', "unknown-key", "head it [[claim.step]]"),
    (TRUE + '[[claim.☞steps]]\nid = "s"', "unknown-key", "did you mean 'step'?"),
    (TRUE + '☞[claim.step]\nid = "s"\n' + STEP, "single-brackets", "[[claim.step]]"),
    ('☞[claim]\nid = "b"\n' + TRUE, "single-brackets", "[[claim]]"),
    ('[[☞clam]]\nid = "b"\n' + STEP + TRUE, "unknown-key", "did you mean 'claim'?"),
    (TRUE + "# asume = []\nsketch = '''\nasume = []\n'''\n☞asume = []", "unknown-key", "did you mean 'assume'?"),
    (TRUE + '☞[[claim]]\nshow = "1 < 2"', "missing-key", "'id'"),
    (TRUE + '☞[[claim]]\nid = "b"', "missing-key", "'show'"),
    (TRUE + 'assume = [\n  "eps > 0",\n  ☞1.5,\n]', "bad-value", "put it in quotes"),
    (TRUE + 'sketch = """\nSo\n$☞\\frac12$"""', "bad-value", "single quotes"),
    (TRUE + '[[claim]]\n☞id = "a"\nshow = "1 < 2"', "repeated-id", "two claims"),
    (TRUE + STEP + 'show = "m == m"\n[[claim.step]]\n☞id = "s"\nshow = "m == m"', "repeated-id", "earlier step"),
    (TRUE + "scope.m = 3\nscope.☞k = 3\nassume = ['m > 0']", "unknown-name", "scope"),
    # Formulas
    (CLAIM + 'show = "☞esp > 0"', "unknown-name", "did you mean 'eps'?"),
    (CLAIM + 'show = "☞epx(1) > 0"', "unknown-name", "did you mean 'exp'?"),
    (CLAIM + 'show = "exp(-☞eps m) > 0"', "syntax", "write eps*m"),
    (CLAIM + "show = '''\n  eps > 0 and\n  ε² ≥ ☞2m\n'''", "syntax", "write 2*m"),
    (CLAIM + 'show = """\\\n  \\u03b5 > 0 and \\\n  ☞y > 0"""', "unknown-name", "'y'"),
    (CLAIM + "show = '''\nall(y > 0 for y in range(m)) and\n☞y > 0'''", "unknown-name", "'y'"),
    (CLAIM + "show = '''\nm > 0 and\nm + 1 > 0 and\n☞m + 1'''", "wrong-sort", "where a statement is needed"),
    (CLAIM + "show = '''\nall(lambda > θ for lambda in range(m) for θ in\n☞3)'''", "wrong-sort", "not a collection"),
    (CLAIM + "show = '''m > 0 and\n☞m.real > 0'''", "not-allowed", "not allowed"),
    (CLAIM + 'title = "y > 0"\nshow = "☞y > 0"', "unknown-name", "'y'"),
    (TRUE + STEP + 'given.y = "int"\nshow = "y > 0"\n[[claim.step]]\nid = "t"\nshow = "☞y > 0"', "unknown-name", "'y'"),
    (TRUE + STEP + 'show = "m > 0"\nassume = [\n"m > 1",\n"m > ☞y"]', "unknown-name", "'y'"),
    ('claim = [\n{id = "a", show = "1 < 2"},\n{id = "b", "show" = "1 < ☞y"},\n]', "unknown-name", "'y'"),
    (TRUE + '[[claim]]\nid = "b"\nshow = "1 < 2"\n[claim.given]\nx = "real"\n☞y = "rael"', "unknown-kind", "rael"),
    # Lets
    (CLAIM + 'show = "p > 0"\n[claim.let]\np = "q(1)"\n"q(z)" = "z + ☞y"', "unknown-name", "let 'q(z)'"),
    (TRUE + 'let.p = "1 + ☞range(m)"\n' + STEP + 'show = "p > 0"', "wrong-sort", "let 'p'"),
    (CLAIM + 'let."f(z)" = "g(z)"\nlet."g(z)" = "z + 1"\nshow = "f(☞range(m)) > 0"', "wrong-sort", "size("),
    (TRUE + "let.unused = '''\n1 +\n☞y'''", "unknown-name", "let 'unused'"),
    (TRUE + 'let.p = "1"\nlet.☞"q(" = "1"', "bad-name", "cannot be a name"),
    # Citations
    (TRUE + 'sharper = [\n"finite",\n☞"nothing"]', "unknown-claim", "'nothing'"),
    (TRUE + STEP + 'show = "m > 0"\ncite = "b"\n[[claim]]\nid = "b"\nshow = "☞y > 0"', "unknown-name", "cite 'b'"),
    (
        TRUE
        + STEP
        + 'show = "m > 0"\ncite = "b"\n'
        + TRUE.replace('"a"', '"b"')
        + STEP
        + 'show = "m > 0"\n☞cite = "a"',
        "circular-citation",
        "circle",
    ),
    # Classes and definitions
    (CLASS + 'holds = "x[0] >= ☞tt"', "unknown-name", "did you mean 't'?"),
    (CLASS + 'holds = "x[0] >= t"\nassume = [\n"t > 0",\n"☞u > 0"]', "unknown-name", "'u'"),
    (DEFINITION + 'models = [\n"rays",\n☞"ray"]\nshow = "1 < 2"', "unknown-model", "did you mean 'rays'?"),
    (DEFINITION + 'models = ["rays"]\n☞show = "error(h) >= 0"', "not-a-definition", "probability"),
]


@pytest.mark.parametrize("saved", ["plainly", "by Notepad"])
@pytest.mark.parametrize(("marked", "code", "words"), MARKED, ids=[str(number) for number in range(len(MARKED))])
def test_an_error_is_placed_at_its_mark(tmp_path, marked, code, words, saved):
    before = marked.partition("☞")[0].split("\n")
    text, path = marked.replace("☞", ""), tmp_path / "own.toml"
    path.write_bytes(text.encode() if saved == "plainly" else text.replace("\n", "\r\n").encode("utf-8-sig"))
    diagnostic = refusal(path)
    assert (diagnostic.place.line, diagnostic.place.column) == (len(before), len(before[-1]) + 1), diagnostic
    assert diagnostic.code == code
    assert f"line {len(before)} of {path}: " in str(diagnostic)
    assert words in str(diagnostic)


def test_the_terminal_quotes_the_line(run, write):
    assert run("verify", write(CLAIM + 'show = "1 < esp"')).stderr.endswith(
        '  4 | show = "1 < esp"\n' + " " * 18 + "^\n"
    )


def test_an_error_in_another_file_is_placed_there(write):
    citing = write(TRUE + STEP + 'show = "m > 0"\ncite = "b"')
    cited = write('\n[[claim]]\nid = "b"\nshow = "y > 0"', "other.toml")
    with pytest.raises(InputError) as caught:
        pacproofs.verify(citing, cited)
    diagnostic = pickle.loads(pickle.dumps(caught.value)).diagnostic
    assert (diagnostic.place.file, diagnostic.place.line) == (str(cited), 4)
    assert diagnostic.place.keys == ("claim", 0, "show")
    assert diagnostic.terms["name"] == "y"
    assert [place.file for place in diagnostic.via] == [str(citing)]


def test_a_false_step_names_its_line_even_from_a_saved_verdict(run, write):
    text = TRUE + STEP + 'show = "m == m"\n[[claim.step]]\nid = "t"\nshow = "eps > 0"\n'
    assert re.findall(r"see line (\d+)", run("verify", write(text)).stdout) == ["10"]
    assert re.findall(r"see line (\d+)", run("verify", write("\n\n" + text)).stdout) == ["12"]


def test_a_crash_while_a_claim_is_checked_is_placed_at_the_claim(write):
    def learn(points, labels):
        raise InputError("this learner refuses", "use another", code="refused")

    path = write(TRUE + '\n[[claim]]\nid = "b"\nmodel = "rectangles"\nshow = "error(h) >= 0"')
    with pytest.raises(InputError, match=f"line 6 of {re.escape(str(path))}: claim 'b': this learner refuses"):
        pacproofs.verify(path, models=[MODELS["rectangles"].with_learner(learn)], jobs=1)


# Real files, with one line broken at a time. Each way to break a line is a pattern and its replacement.
FORMULA = r"""^((?:show|when|holds|learner) = ["']|assume = \[")(?!["'])"""
ON_ANY_LINE = {
    "a misspelt heading": (r"^(\[\[[\w.]+)\]\]$", r"\1zz]]"),
    "a heading with one ]": (r"^(\[\[[\w.]+\])\]$", r"\1"),
    "a step with no claim": (r"^\[\[claim\.step\]\]$", "[[step]]"),
    "a misspelt key": (r"^(id|title|show|assume|given|uses|cite|why|sketch|model|rule|expect|holds) =", r"\1zz ="),
    "no equals sign": (r"^(\w+) = ", r"\1 "),
    "a wrong type": (r"""^([\w"(), ]+ = )["'\[{].*[^"'\[]["'\]}]$""", r"\g<1>1979-05-27 07:32:00.5"),
    "no closing quote": (r"""^([^#']*[^"'])"(,?|\]| \})$""", r"\1\2"),
    "no opening quote": (r'^(\w+ = \[?| +)"(?!")', r"\1"),
    "no closing bracket": (r"^(\w+ = [\[{].*)[\]}]$", r"\1"),
    "an unknown name": (FORMULA, r"\1zzz > 0 and "),
    "a missing product": (FORMULA, r"\g<1>2zzz > 0 and "),
    "a wrong sort": (FORMULA, r"\g<1>range(3) > 0 and "),
    "a premise's unknown name": (r'^( +")(?=.*",$)', r"\1zzz > 0 and "),
    "a let's unknown name": (r'^("\w+\(.*\)" = ")(?!")', r"\1zzz + "),
    "an unknown reference": (r'^(model = "|models = \[")', r"\1zzz"),
}
IN_A_LONG_FORMULA = {"an unknown name inside": (r"\b(?:ln|exp|size|error|implies|mass)\(", "zzz(")}


def broken(text):
    """Each way to break a line: its name, the new text, and the number of the line to blame."""
    lines = text.split("\n")

    def changed(index, new):
        return "\n".join([*lines[:index], new, *lines[index + 1 :]])

    string = None  # the index of the line that opened the long string that this line is in
    opened = None  # the same, for a list
    for index, line in enumerate(lines):
        has_quotes = len(re.findall("'''|\"\"\"", line)) == 1
        ways = ON_ANY_LINE
        if string is not None:
            ways = IN_A_LONG_FORMULA if re.match(r'show|holds|learner|"', lines[string]) else {}
            if has_quotes:
                yield "no closing quotes", changed(index, re.sub("'''|\"\"\"", "", line)), string + 1
                string = None
        elif has_quotes:
            string = index
        elif line.endswith("= ["):
            opened = index
        elif line == "]":
            yield "no closing line", changed(index, ""), opened + 1
        elif line.endswith('",') and lines[index + 1] != "]":
            yield "no comma", changed(index, line[:-1]), index + 1
        for name, (pattern, replacement) in ways.items():
            new = re.sub(pattern, replacement, line, count=1)
            if new != line and not line.lstrip().startswith("#"):
                yield name, changed(index, new), index + 1


def pieces(path):
    """A built-in file is long, so its tables are taken two at a time. What they cite is found among the built-in."""
    _, *tables = re.split(r"(?m)^(?=\[\[(?:claim|class|definition)\]\])", path.read_text(encoding="utf-8"))
    return ["".join(tables[start : start + 2]) for start in range(0, len(tables), 2)]


def wrong_lines(texts, path, stride):
    """The breaks for which another line is named. One in every `stride` is tried."""
    for text in texts:
        path.write_text(text, encoding="utf-8")
        select([path])
    breaks = [case for text in texts for case in broken(text)][::stride]
    assert breaks
    wrong = []
    for name, edited, line in breaks:
        path.write_text(edited, encoding="utf-8")
        diagnostic = refusal(path)
        if diagnostic.place.line != line:
            wrong.append(f"{name}, on line {line}, {edited.splitlines()[line - 1]}: {diagnostic}")
    return wrong


EXAMPLES = [
    *sorted((ROOT / "pacproofs/render/live/examples").glob("*.toml")),
    *(ROOT / "docs/examples" / name for name in ("discs.toml", "circles.toml", "guess.toml")),
]
# A changed copy of a built-in definition is refused as a whole, so it has no one line at fault.
BUILT_IN = [path for path in sorted(SPEC.glob("*.toml")) if path not in (PRELUDE, SPEC / "definitions.toml")]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_each_broken_line_of_an_example_is_the_one_named(path, tmp_path):
    assert wrong_lines([path.read_text(encoding="utf-8")], tmp_path / "own.toml", stride=1) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.name)
def test_a_broken_line_of_the_catalogue_is_the_one_named(path, tmp_path):
    assert wrong_lines(pieces(path), tmp_path / "own.toml", stride=11) == []
