"""A witness, typeset from its facts."""

from collections.abc import Iterator

from docutils import nodes

from pacproofs.core.formula.resolve import Scope
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import (
    Formula,
    Part,
    box,
    bullets,
    folded,
    formula,
    joined,
    line,
    maths,
    plain,
    table,
    unsearched,
)
from pacproofs.render.cards.plane import witness_picture
from pacproofs.report import Facts, Member, Points, Reason, Side, Witness
from pacproofs.support.reading import Reading

FEW_ROWS = 8  # a longer table of points is folded away


def witness_box(witness: Witness, statement: Statement) -> nodes.Element:
    facts = witness.facts
    # A witness that was stored with no facts has only its sentences.
    items = _items(facts, statement.scope) if facts.reasons else ([text] for text in witness.explanation)
    heading = line("Witness: a case where it fails", kind="subheading")
    listed = bullets([line(*parts)] for parts in items)
    return unsearched(box("witness", heading, listed, *_table(facts.points), *witness_picture(witness, statement)))


def _items(facts: Facts, scope: Scope) -> Iterator[list[Part]]:
    if facts.values:
        yield joined(_equation(_formula(name, scope), value) for name, value in facts.values.items())
    if facts.family is not None:
        yield [_capitalised(facts.family)]
    if facts.target is not None:
        yield ["The target ", _formula("c", scope), f" is: {_concept(facts.target)}"]
    for note in facts.notes:
        yield [note]
    for member in facts.members:
        yield _member(member, scope)
    if facts.hypothesis is not None:
        yield [_formula("h", scope), f" is: {_concept(facts.hypothesis)}"]
    if facts.hypothesis_holds_on is not None:
        yield [_formula("h", scope), f" is true on {facts.hypothesis_holds_on}"]
    for reason in facts.reasons:
        yield from _reason(reason, scope)


def _member(member: Member, scope: Scope) -> list[Part]:
    name = _formula(member.name, scope)
    if member.value is None:
        return [name, " is a hypothesis with the least error"]
    if member.is_the_sample:
        return ["The sample ", name, f" shows the points {member.value}"]
    return [name, f" is: {_concept(member.value)}"]


def _reason(reason: Reason, scope: Scope) -> Iterator[list[Part]]:
    opening = "".join(f"for {name} = {_concept(value)}: " for name, value in reason.where)
    for sentence in reason.about_dimension():
        yield [_capitalised(opening + sentence)]
    parts: list[Part] = [opening, _formula(reason.formula, scope), " is true" if reason.truth else " is false"]
    if reason.sides:
        parts += [", since ", *joined((_side(side, scope) for side in reason.sides), " and ")]
    if reason.missed is not None:
        parts.append(f": of these points, no member holds on just {reason.missed}")
    yield parts


def _side(side: Side, scope: Scope) -> nodes.Element:
    name = maths(rf"\text{{the {side.position} side}}") if side.is_long else _formula(side.formula, scope)
    return _equation(name, side.value)


def _table(groups: list[Points]) -> list[nodes.Element]:
    if not groups:
        return []
    has_labels = groups[0].label is not None
    is_grouped = any(len(group.points) > 1 for group in groups)
    head = [["Points"], ["Mass of each"]] if is_grouped else [["Point"], ["Mass"]]
    if has_labels:
        head.append(["Label"])
    rows = []
    for group in groups:
        row: list[list[Part]] = [[", ".join(group.points)], [maths(number(group.mass))]]
        if has_labels:
            row.append([str(group.label)])
        rows.append(row)
    if len(rows) <= FEW_ROWS:
        return [table(head, rows)]
    return [folded(f"Its {sum(len(group.points) for group in groups)} points", table(head, rows))]


def _formula(written: str, scope: Scope) -> nodes.Element:
    """A part that the printer had to put in words, such as "a value for 1/x", is shown as text."""
    try:
        return formula(written, scope)
    except InputError:
        return plain(written)


def _equation(name: nodes.Element, value: Reading) -> nodes.Element:
    """The name and its value. They stay one formula, so that the sign is spaced as a relation."""
    stated = maths("{}" + (number(value) if value.exact is None else f"= {number(value)}"))
    if not isinstance(name, Formula):
        return nodes.inline("", "", name, stated)
    name.extend(stated.children)
    return name


def number(value: Reading) -> str:
    r"""A number in LaTeX. One that is not exact starts with the sign that says so.

    >>> print(number(Reading(exact="-1/3", rounded="-0.333")), number(Reading(rounded="2.5e-20")))
    -\tfrac{1}{3} \approx -0.333 \approx 2.5 \cdot 10^{-20}
    """
    if value.least is not None and value.most is not None:
        return rf"\in [{_numeral(value.least)}, {_numeral(value.most)}]"
    if value.least is not None:
        return rf"\ge {_numeral(value.least)}"
    parts = []
    if value.exact is not None:
        parts.append(_numeral(value.exact))
    if value.rounded is not None:
        parts.append(rf"\approx {_numeral(value.rounded)}")
    return " ".join(parts)


def _numeral(digits: str) -> str:
    """A fraction, or a decimal that may have an exponent."""
    if digits.startswith("-"):
        return f"-{_numeral(digits[1:])}"
    if "/" in digits:
        top, bottom = digits.split("/")
        return rf"\tfrac{{{top}}}{{{bottom}}}"
    mantissa, _, exponent = digits.partition("e")
    return rf"{mantissa} \cdot 10^{{{exponent.removeprefix('+')}}}" if exponent else mantissa


def _concept(value: str) -> str:
    """The constant concepts print as "true" and "false", which could be taken for truth values."""
    return f"{value} everywhere" if value in ("true", "false") else value


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
