"""An exercise is a claim with a hole in it. The reader's answer fills the hole, and the verdict is the mark."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from docutils import nodes

from pacproofs.calculator.answers import exact_sides, has_long_decimal, is_rounded, nearness, other_readings
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Form, Name, Written
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import box, formula, joined, line
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, row
from pacproofs.report import Verdict, Wording
from pacproofs.support.markup import tag
from pacproofs.syntax.answers import Answer, Side, read_answer

if TYPE_CHECKING:
    from pacproofs.engine.decide.decision import Decision

Question = dict[str, Any]  # a claim's `given`, `assume` and `show`, in which `answer` stands for the answer


class _Outcome(NamedTuple):
    verdict: Verdict
    sentence: str
    is_right: bool = False

    @property
    def standing(self) -> tuple[bool, bool]:
        """Whether it is right, and whether it is wrong. A proof and a check of every case count alike."""
        return self.is_right, self.verdict == Verdict.REFUTED


def answer_form(question: Question, names: Sequence[str]) -> nodes.Element:
    caption = f"A formula in {', '.join(names)}" if names else "A number, or a formula for one"
    entry = tag("label", caption, tag("input", name="answer", required=True, spellcheck="false", autocapitalize="off"))
    return form("exercises", [row(entry, button("Mark")), hidden("question", json.dumps(question))])


def mark(question: Question, answer: str) -> "Decision":
    """`answer` is in the strict syntax."""
    from pacproofs.engine.decide.decision import decide  # which loads Z3
    from pacproofs.engine.decide.policy import MARK

    _scope(question).read(answer, REAL)
    return decide(read_statement(Wording(let={"answer": answer}, **question), {}), policy=MARK)


def _scope(question: Question) -> Scope:
    return read_statement(Wording(given=question["given"], show="True"), {}).scope


def check_solution(question: Question, solution: str) -> None:
    decision = mark(question, solution)
    if not decision.is_established:
        cause = f"the exercise's own solution is {decision.verdict}, and not proved: {decision.evaluation.reason}"
        raise InputError(cause, "mend the solution, or add a premise with :assume:", code="solution-not-proved")


def run(fields: Fields) -> Iterator[Reply]:
    question = json.loads(fields["question"])
    scope = _scope(question)
    try:
        answer = read_answer(fields["answer"], scope, least_of="m")
    except InputError as error:
        if error.diagnostic.code != "ambiguous":
            raise
        yield Reply([], _not_marked(str(error)).sentence)
        return
    if any(side.is_infinite for side in answer.sides):
        raise InputError("infinity is not a number", "write a number or a formula", code="not-a-number")
    outcome = _outcome(question, answer)
    shown = joined((formula(str(side), scope) for side in answer.sides), " and ")
    yield Reply([box(f"mark {outcome.verdict}", line("Your answer was read as ", *shown, "."))], outcome.sentence)


def _outcome(question: Question, answer: Answer) -> _Outcome:
    """All its sides must fare alike, and it is wrong only if no other reading of it is right."""
    sides = exact_sides(answer)
    outcome, *others = (_judged(question, side) for side in sides)
    if any(other.standing != outcome.standing for other in others):
        return _not_marked("its sides were not shown to be equal")
    if outcome.verdict == Verdict.REFUTED:
        for side in other_readings(answer):
            with suppress(InputError):
                if _judged(question, side).verdict != Verdict.REFUTED:
                    return _not_marked(f"it may mean {sides[0]} or {side}; write the one that you mean")
    return outcome


def _judged(question: Question, side: Side) -> _Outcome:
    decision = mark(question, str(side))
    if decision.is_established:
        return _Outcome(decision.verdict, "Right.", is_right=True)
    match parse(question["show"]):
        case Form("==", (Name("answer"), solution)) if _may_be_rounded(question, side, solution):
            return _not_marked("that is right as far as it goes, but it is rounded; give the exact value")
    if witness := decision.witness:
        where = f" It fails at {witness.facts.values_text()}." if witness.values else ""
        return _Outcome(Verdict.REFUTED, f"Not right.{where}")
    why = decision.doubt or "no case was found where it fails, but it was not proved"
    return _not_marked(f"{why}. Try a simpler form")


def _may_be_rounded(question: Question, side: Side, solution: Written) -> bool:
    if side.is_decimal:
        return is_rounded(side, solution)
    if not has_long_decimal(side.tree):
        return False
    return mark({**question, "show": nearness(Name("answer"), solution)}, str(side)).witness is None


def _not_marked(why: str) -> _Outcome:
    return _Outcome(Verdict.UNDECIDED, f"Not marked. {why[:1].upper()}{why[1:]}.")
