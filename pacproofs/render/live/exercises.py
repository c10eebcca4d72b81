"""An exercise is a claim with a hole in it. The reader's answer fills the hole, and the verdict is the mark."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from docutils import nodes

from pacproofs.calculator.values import read_number
from pacproofs.claims.claim import read_claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import box, formula, line
from pacproofs.render.cards.markup import tag
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, row
from pacproofs.report import Result, Verdict, Wording
from pacproofs.support.files import validate

Question = dict[str, Any]  # a claim's `given`, `assume` and `show`, in which `answer` stands for the answer


def answer_form(question: Question, names: Sequence[str]) -> nodes.Element:
    caption = f"A formula in {', '.join(names)}" if names else "A number, or a formula for one"
    entry = tag("label", caption, tag("input", name="answer", required=True, spellcheck="false", autocapitalize="off"))
    return form("exercises", [row(entry, button("Mark")), hidden("question", json.dumps(question))])


def read_answer(typed: str) -> str:
    typed = re.sub(r"^\s*\w+\s*(>=|≥|=)(?!=)", "", typed).strip()
    with suppress(InputError):
        return str(read_number(typed)) if "%" in typed else typed
    return typed


def mark(question: Question, answer: str) -> Result:
    from pacproofs.claims.check import check_claim

    read_statement(Wording(given=question["given"], show="True"), {}).scope.read(answer, REAL)
    table = validate({"id": "exercise", "let": {"answer": answer}, **question}, ClaimTable)
    return check_claim(read_claim(table, "exercise", Library().sources()), {})


def is_right(result: Result, question: Question) -> bool:
    """Finding nothing is not a pass. With no variable, there is only one case to check."""
    return result.verdict == Verdict.PROVED or (result.verdict == Verdict.CHECKED and not question["given"])


def run(fields: Fields) -> Iterator[Reply]:
    question, answer = json.loads(fields["question"]), read_answer(fields["answer"])
    result = mark(question, answer)
    if is_right(result, question):
        kind, said = "proved", "Right."
    elif result.witness:
        where = f" It fails at {result.witness.explanation[0]}." if result.witness.values else ""
        kind, said = "refuted", f"Not right.{where}"
    else:
        found = "No case was found where it fails, but it was not proved" if result.verdict.passes else result.reason
        kind, said = "undecided", f"Not marked. {found[:1].upper()}{found[1:]}. Try a simpler form."
    scope = read_statement(Wording(given=question["given"], show="True"), {}).scope
    yield Reply([box(f"mark {kind}", line("Your answer was read as ", formula(answer, scope), "."))], said)
