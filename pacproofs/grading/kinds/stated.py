"""What students are told: a claim's statement, and whether a task's words have the question's numbers."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pacproofs.calculator.values import SHORT_NAMES, read_number
from pacproofs.claims.claim import Claim
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import names
from pacproofs.errors import InputError

POINTS = re.compile(r"(?i)[(\[](\d+(?:\.\d+)?) (?:points?|marks?|pts?)[)\]]")
NUMBER = re.compile(r"\d*\.?\d+(?:e-?\d+|(?:\*\*|\^|/)-?\d+| ?%)?")


def public_claim(claim: Claim) -> ClaimTable:
    """Its statement alone. Notation that only its own proof uses would give that proof away."""
    table, statement = claim.table, claim.statement
    used = set[str]().union(
        *(names(parse(text)) for text in (*table.assume, table.show or "True", *table.given.values()))
    )
    for _ in table.let:
        used = used.union(*(names(let.body) for name, let in statement.scope.lets.items() if name in used))
    lets = {head: body for head, body in table.let.items() if not table.step or head.partition("(")[0].strip() in used}
    return ClaimTable(
        **table.model_dump(include={"id", "model", "given", "assume"}), let=lets, show=table.show or "True"
    )


def in_full(claim: Claim, name: str = "The claim") -> str:
    """As Markdown, in the language that answers are written in."""
    table, model = public_claim(claim), claim.statement.model
    lines = [f"given   {', '.join(f'{var}: {kind}' for var, kind in table.given.items())}"] * bool(table.given)
    lines += [f"let     {head} = {body}" for head, body in table.let.items()]
    lines += [*(f"assume  {premise}" for premise in table.assume), f"show    {table.show}"]
    about = f", in the model `{model.name}`" if model else ""
    return "\n".join([f"{name}{about}:", "", *(f"    {line}".replace("\n", " ") for line in lines)])


def contradicted(text: str, points: float, values: Mapping[str, Rational]) -> Iterator[str]:
    """Where it gives the points, or one of the values, another number."""
    if (said := POINTS.search(text)) and float(said[1]) != points:
        yield f"It says {said[0]}, but the question has {points:g}."
    text = re.sub(r"\\(var)?epsilon|ε", " eps", text).replace("δ", " delta")
    for name, value in values.items():
        written = rf"\|{SHORT_NAMES[name]}\||{re.escape(name)}" if name in SHORT_NAMES else rf"\b{re.escape(name)}"
        stated = re.findall(rf"(?:{written}) *= *(\d*\.?\d+)(?=\$|`|[.,;)]?(?: [A-Za-z]{{2}}|\s*$)|, )", text)
        if stated and value not in map(read_number, stated):
            yield f"The question has {name} = {exact_text(value)}, but its text says {stated[0]}."


def misstated(task: str, points: float, values: Mapping[str, Rational]) -> Iterator[str]:
    """A task that states none of the values may be set out in a handout. One that states some must state all."""
    yield from contradicted(task, points, {})
    task, numbers = re.sub(r"(?<=\d),(?=\d{3}\b)", "", POINTS.sub("", task)), set[Rational]()
    for typed in NUMBER.findall(task):
        with suppress(InputError):
            numbers |= {read_number(typed), 1 - read_number(typed)}  # a confidence states a delta
    absent = {name: value for name, value in values.items() if value not in numbers}
    if len(absent) < len(values) or any(re.search(rf"\b{re.escape(name)} *= *\d", task) for name in values):
        for name, value in absent.items():
            yield f"The question has {name} = {exact_text(value)}, but the starter does not state that number."
