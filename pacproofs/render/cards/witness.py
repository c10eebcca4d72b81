"""A witness, typeset. It says just what the stored explanation does, and a line of another form is shown as it is."""

import re
from contextlib import suppress

from docutils import nodes

from pacproofs.core.formula.resolve import Scope
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import Part, box, bullets, folded, formula, joined, line, maths, table, unsearched
from pacproofs.render.cards.plane import witness_picture
from pacproofs.report import Witness

DECIMAL = r"~?-?[\d.]+(?:e[-+]?\d+)?"
NUMBER = rf"(?:-?\d+/\d+(?: \({DECIMAL}\))?|{DECIMAL})"
ATOM = re.compile(rf"point (.+): mass ({NUMBER})(?:, label ([01]))?")
REASON = re.compile(r"((?:for \w+ = .+?: )*)(.+?) is (true|false)(?:: (.+))?")
MEMBER = re.compile(r"(the target |the sample |)(\w+) (is:|holds:|shows the points) (.+)")
FEW_ATOMS = 8


def witness_box(witness: Witness, statement: Statement) -> nodes.Element:
    atoms = [found.groups() for text in witness.explanation if (found := ATOM.fullmatch(text))]
    said = bullets([line(*_typeset(text, statement.scope))] for text in witness.explanation if not ATOM.fullmatch(text))
    heading = line("Witness: a case where it fails", kind="subheading")
    return unsearched(box("witness", heading, said, *_atoms(atoms), *witness_picture(witness, statement)))


def _atoms(atoms: list[tuple[str, ...]]) -> list[nodes.Element]:
    if not atoms:
        return []
    head = [["Point"], ["Mass"], ["Label"]][: 3 if atoms[0][2] else 2]
    rows: list[list[list[Part]]] = [[[point], [maths(number(mass))], [label]] for point, mass, label in atoms]
    listed = table(head, (row[: len(head)] for row in rows))
    return [listed if len(atoms) <= FEW_ATOMS else folded(f"Its {len(atoms)} points", listed)]


def number(text: str) -> str:
    r"""
    >>> print(number("1/3 (~0.333)"), number("~2.5e-20"))
    \tfrac{1}{3} \approx 0.333 \approx 2.5 \cdot 10^{-20}
    """
    text = re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", text)
    text = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", text)
    return re.sub(r"\((.*)\)", r"\1", text).replace("~", r"\approx ")


def _typeset(text: str, scope: Scope) -> list[Part]:
    with suppress(InputError):
        if found := MEMBER.fullmatch(text):
            before, name, verb, value = found.groups()
            return [before.capitalize(), formula(name, scope), f" {verb} {_concept(value)}"]
        if found := REASON.fullmatch(text):
            bound, stated, truth, sides = found.groups()
            opening = re.sub(r"(?<== )(true|false)(?=:)", lambda value: _concept(value[0]), bound)
            values = [", since ", *joined(_equations(sides, " and ", scope), " and ")] if sides else []
            return [opening, formula(stated, scope), f" is {truth}", *values]
        return joined(_equations(text, ", ", scope))
    return [text[:1].upper() + text[1:] if re.match(r"(an?|the) ", text) else text]


def _concept(text: str) -> str:
    return f"{text} everywhere" if text in ("true", "false") else text


def _equations(text: str, separator: str, scope: Scope) -> list[Part]:
    equations = list(re.finditer(rf"([^:]+?) = ({NUMBER})(?:{separator}|$)", text))
    if "".join(found[0] for found in equations) != text:
        raise InputError("these are not equations")
    parts: list[Part] = []
    for name, value in (found.groups() for found in equations):
        shown = maths(rf"\text{{{name}}}") if re.fullmatch(r"the \w+ side", name) else formula(name, scope)
        shown.extend(maths("{}" + "= " * (not value.startswith("~")) + number(value)).children)
        parts.append(shown)
    return parts
