"""An exercise is a claim with a hole in it. The reader's answer fills the hole, and the verdict is the mark."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from docutils import nodes

from pacproofs.calculator.values import read_number
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import box, formula, line
from pacproofs.render.cards.markup import tag
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, row
from pacproofs.report import Wording

if TYPE_CHECKING:
    from pacproofs.engine.decide.decision import Decision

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


def mark(question: Question, answer: str) -> "Decision":
    from pacproofs.engine.decide.decision import decide  # which loads Z3
    from pacproofs.engine.decide.policy import MARK

    read_statement(Wording(given=question["given"], show="True"), {}).scope.read(answer, REAL)
    return decide(read_statement(Wording(let={"answer": answer}, **question), {}), policy=MARK)


def check_solution(question: Question, solution: str) -> None:
    decision = mark(question, solution)
    if not decision.is_established:
        cause = f"the exercise's own solution is {decision.verdict}, and not proved: {decision.evaluation.reason}"
        raise InputError(cause, "mend the solution, or add a premise with :assume:", code="solution-not-proved")


def run(fields: Fields) -> Iterator[Reply]:
    question, answer = json.loads(fields["question"]), read_answer(fields["answer"])
    decision = mark(question, answer)
    if decision.is_established:
        kind, said = "proved", "Right."
    elif witness := decision.witness:
        where = f" It fails at {witness.explanation[0]}." if witness.values else ""
        kind, said = "refuted", f"Not right.{where}"
    else:
        why = str(decision.doubt or "no case was found where it fails, but it was not proved")
        kind, said = "undecided", f"Not marked. {why[:1].upper()}{why[1:]}. Try a simpler form."
    scope = read_statement(Wording(given=question["given"], show="True"), {}).scope
    yield Reply([box(f"mark {kind}", line("Your answer was read as ", formula(answer, scope), "."))], said)
