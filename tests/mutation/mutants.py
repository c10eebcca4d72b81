"""Small changes to the built-in claims, and broken learners."""

import ast
import re
from dataclasses import dataclass, field

from pacproofs.claims.prose import Formula
from pacproofs.claims.schema import ClaimTable
from pacproofs.models import MODELS, eliminate, eliminate_clauses, greedy, memorise, tightest_box
from pacproofs.models.boolean import Conjunction, literals
from pacproofs.models.boxes import Box
from pacproofs.models.decision_lists import DecisionList

FLIPPED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
# As a proof in prose has them, in the plain syntax or in LaTeX.
TURNED = {"<=": ">=", "<": ">", "==": "!=", r"\le": r"\ge", r"\leq": r"\geq"}
TURNED |= {new: old for old, new in TURNED.items()} | {"=": "!=", r"\ne": "=", r"\neq": "="}
RELATION = re.compile(r"\\[lgn]eq?(?![a-z])|(?<![-:<>=!])(?<!target)(?<!sample)(?:[<>=!]=|[<>=])(?![<>=])")
NUMERAL = re.compile(r"(?<![\w.])(?<!log_\{)\d+(?!\d|\.\d)")
SUPPOSING = re.compile(r"\b(?:[Ss]uppose(?: that)?|[Ii]f|with)\s\$$")
DATA = 12  # a formula with more numerals than this is a table of data, and only a few are changed


@dataclass(frozen=True)
class Mutant:
    name: str
    kind: str
    table: ClaimTable
    models: dict = field(default_factory=dict)


def changes(formula):
    """Each way to move one numeral by 1, or to turn one relation round."""
    tree = ast.parse(" ".join(formula.split()), mode="eval")
    numerals = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and not isinstance(node.value, bool)]
    for node in numerals[:: 1 if len(numerals) <= DATA else DATA]:
        old = node.value
        for node.value in [old + 1, old - 1] if old >= 1 else [old + 1]:
            yield "constant", ast.unparse(tree)
        node.value = old
    for node in ast.walk(tree):
        for i, old in enumerate(node.ops if isinstance(node, ast.Compare) else []):
            if type(old) in FLIPPED:
                node.ops[i] = FLIPPED[type(old)]()
                yield "relation", ast.unparse(tree)
                node.ops[i] = old


def spec_mutants(table, label):
    def claim(kind, name, **update):
        return Mutant(f"{label}: {name}", kind, table.model_copy(update=update))

    def step(index, kind, name, **update):
        steps = [old.model_copy(update=update) if i == index else old for i, old in enumerate(table.step)]
        return Mutant(f"{label}/{table.step[index].id}: {name}", kind, table.model_copy(update={"step": steps}))

    for kind, new in changes(table.show):
        yield claim(kind, f"show {new}", show=new)
    for i, premise in enumerate(table.assume):
        before, after = table.assume[:i], table.assume[i + 1 :]
        yield claim("premise", f"drop {premise}", assume=[*before, *after])
        for kind, new in changes(premise):
            yield claim(kind, f"assume {new}", assume=[*before, new, *after])
    for head, body in table.let.items():
        for kind, new in changes(body):
            yield claim(kind, f"let {head} = {new}", let={**table.let, head: new})
    for index, old in enumerate(table.step):
        for kind, new in changes(old.show):
            yield step(index, kind, f"show {new}", show=new)
        if old.when:
            yield step(index, "premise", "drop when", when=None)
            for kind, new in changes(old.when):
                yield step(index, kind, f"when {new}", when=new)


def typed_changes(typed):
    """The same changes, made to a formula as it was typed."""
    numerals = [*NUMERAL.finditer(typed)]
    for match in numerals[:: 1 if len(numerals) <= 2 * DATA else DATA]:
        old = int(match[0])
        for new in [old + 1, old - 1] if old >= 1 else [old + 1]:
            yield "constant", f"{typed[: match.start()]}{new}{typed[match.end() :]}"
    for match in RELATION.finditer(typed):
        yield "relation", typed[: match.start()] + TURNED[match[0]] + typed[match.end() :]


def prose_mutants(claim, label):
    """The text itself is changed, in each formula that is read, so a mutant goes through the reader as well."""
    for piece in claim.written.pieces if claim.written else ():
        if not isinstance(piece, Formula) or not (piece.steps or piece.lets or is_a_condition(piece, claim)):
            continue
        before, after = claim.written.text[: piece.offset], claim.written.text[piece.offset + len(piece.typed) :]
        changed = [(kind, new, " ".join(new.split())) for kind, new in typed_changes(piece.typed)]
        if is_a_condition(piece, claim):
            changed.append(("premise", "True", f"drop {' '.join(piece.typed.split())}"))
        for kind, new, name in changed:
            yield Mutant(f"{label}/proof: {name}", kind, claim.table.model_copy(update={"proof": before + new + after}))


def is_a_condition(formula, claim):
    """Whether the words suppose it."""
    is_supposed = SUPPOSING.search(claim.written.text[: formula.offset])
    return bool(is_supposed) and not formula.is_display and ":=" not in formula.typed


def _open_box(points, labels, d=2):
    box = tightest_box(points, labels, d)
    return lambda x: box(x) and x[0] != box.high[0]


def _from_origin(points, labels, d=2):
    box = tightest_box([*points, (0,) * d], [*labels, 1], d)
    return Box(box.low, box.high)


def _first_rule_only(points, labels, n, k):
    return DecisionList(greedy(points, labels, n, k).rules[:1])


BOXES = {
    "takes negatives for positives": lambda points, labels, d=2: tightest_box(points, [1] * len(points), d),
    "leaves one side open": _open_box,
    "always holds the origin": _from_origin,
}
BROKEN = {
    "rectangles": BOXES,
    "boxes": BOXES,
    "finite": {"always says 0": lambda points, labels: lambda x: False},
    "conjunctions": {
        "learns from negatives too": lambda points, labels, n: eliminate(points, [1] * len(points), n),
        "has no negated literals": lambda points, labels, n: Conjunction(
            tuple(z for z in eliminate(points, labels, n).literals if z.value)
        ),
        "never deletes": lambda points, labels, n: Conjunction(tuple(literals(n))),
    },
    "decision-lists": {
        "stops after one rule": _first_rule_only,
        "swaps the labels": lambda points, labels, n, k: greedy(points, [1 - y for y in labels], n, k),
    },
    "dnf": {
        "uses clauses that are too short": lambda points, labels, n, k: eliminate_clauses(points, labels, n, k - 1)
    },
    "lookup-table": {"memorises the negatives": lambda points, labels, n: memorise(points, [1 - y for y in labels])},
    "memoriser": {"generalises": tightest_box},
}


def learner_mutants(table, label):
    for name, learn in BROKEN.get(table.model, {}).items():
        broken = {table.model: MODELS[table.model].with_learner(learn)}
        yield Mutant(f"{label}: a learner that {name}", "learner", table, models=broken)
