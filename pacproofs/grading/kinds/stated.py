"""What students are told: a claim's statement, and whether a task's words have the question's numbers."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pacproofs.calculator.values import exact_value
from pacproofs.claims.claim import Claim
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import parse, spell_name
from pacproofs.core.formula.text import text
from pacproofs.core.formula.written import names
from pacproofs.core.logic.terms import Term
from pacproofs.engine.statement import read_head
from pacproofs.errors import InputError
from pacproofs.syntax.prose import Stated, numbers_in

POINTS = re.compile(r"(?i)[(\[](\d+(?:\.\d+)?) (?:points?|marks?|pts?)[)\]]")


def public_claim(claim: Claim) -> ClaimTable:
    """Its statement alone. Notation that only its own proof uses would give that proof away."""
    table, statement = claim.table, claim.statement
    formulas = (*table.assume, table.show or "True", *table.given.values())
    used: set[str] = set()
    waiting = [name for formula in formulas for name in names(parse(formula))]
    while waiting:
        name = waiting.pop()
        if name in statement.scope.lets and name not in used:
            used.add(name)
            waiting += names(statement.scope.lets[name].body)
    lets = {head: body for head, body in table.let.items() if not table.has_proof or read_head(head)[0] in used}
    return ClaimTable(
        **table.model_dump(include={"id", "model", "given", "assume"}), let=lets, show=table.show or "True"
    )


def written_out(lemma: Claim) -> ClaimTable:
    """Its statement with no abbreviation of its own, since those mean nothing in a proof that uses it."""
    table, statement = public_claim(lemma), lemma.statement
    scope = statement.scope
    labels = {term: label for term, label in scope.labels.items() if label.partition("(")[0] not in scope.lets}

    def plain(formula: str, term: Term | None) -> str:
        return text(term, labels) if term is not None and names(parse(formula)) & scope.lets.keys() else formula

    collections = {var.name: over for var, over in statement.declared}
    changes = {
        "let": {},
        "given": {name: plain(kind, collections.get(spell_name(name))) for name, kind in table.given.items()},
        "assume": [plain(*premise) for premise in zip(table.assume, statement.premises, strict=True)],
        "show": plain(table.show or "True", statement.show),
    }
    return table.model_copy(update=changes)


def in_full(table: ClaimTable, name: str = "The claim") -> str:
    """As Markdown, in the language that answers are written in."""
    about = f", in the model `{table.model}`" if table.model else ""
    return "\n".join([f"{name}{about}:", "", *(f"    {line}" for line in statement_lines(table))])


def statement_lines(table: ClaimTable) -> list[str]:
    given = ", ".join(f"{var}: {kind}" for var, kind in table.given.items())
    lines = [f"given   {given}"] if given else []
    lines += [f"let     {head} = {body}" for head, body in table.let.items()]
    lines += [*(f"assume  {premise}" for premise in table.assume), f"show    {table.show}"]
    return [line.strip().replace("\n", " ") for line in lines]


def contradicted(text: str, points: float, values: Mapping[str, Rational]) -> Iterator[str]:
    """Where it gives the points, or one of the values, another number."""
    if (said := POINTS.search(text)) and float(said[1]) != points:
        yield f"It says {said[0]}, but the question has {points:g}."
    numbers = _numbers(text) if values else []
    for name, value in values.items():
        given = [number for stated, number in numbers if stated.name == name and stated.is_whole_side]
        if given and value not in given:
            yield f"The question has {name} = {exact_text(value)}, but its text says {exact_text(given[0])}."


def misstated(task: str, points: float, values: Mapping[str, Rational]) -> Iterator[str]:
    """A task that states none of the values may be set out in a handout. One that states some must state all."""
    yield from contradicted(task, points, {})
    numbers = _numbers(POINTS.sub("", task)) if values else []
    present = {value for _, number in numbers for value in (number, 1 - number)}  # a confidence states a delta
    absent = {name: value for name, value in values.items() if value not in present}
    if len(absent) < len(values) or any(stated.name in values for stated, _ in numbers):
        for name, value in absent.items():
            yield f"The question has {name} = {exact_text(value)}, but the starter does not state that number."


def _numbers(text: str) -> list[tuple[Stated, Rational]]:
    numbers = []
    for stated in numbers_in(text):
        with suppress(InputError):
            numbers.append((stated, exact_value(stated.tree, "")))
    return numbers
