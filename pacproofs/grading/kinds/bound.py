"""The student gives a formula for m. It must follow from the model's theorems, and not be above the ceiling."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from pacproofs.calculator.values import SHORT_NAMES
from pacproofs.claims.check import check_library_theorem
from pacproofs.claims.claim import Claim
from pacproofs.claims.corollary import from_the_library
from pacproofs.claims.ledger import ClaimLedger, pinned
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Named, Text, Texts
from pacproofs.core.formula.written import Form as Operation
from pacproofs.core.formula.written import Name, Written, names
from pacproofs.core.logic.operators import IF, SAMPLE_SIZE
from pacproofs.core.logic.sorts import CONCEPT, REAL, SAMPLE
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine.decide.argument import Argument
from pacproofs.engine.decide.decision import Decision, decide
from pacproofs.engine.decide.policy import MARK, MARK_A_BOUND, REPLAY, VERIFY
from pacproofs.engine.statement import Statement, read_formula, read_statement
from pacproofs.errors import InputError
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, Share
from pacproofs.grading.kinds.typed import mark_every_reading, single, with_plain_wrong_answers
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.models import Model
from pacproofs.report import Result, Witness, Wording
from pacproofs.support.files import inside
from pacproofs.syntax.answers import Answer, Side, read_answer, read_instructors
from pacproofs.syntax.strict import call, replaced, strict

UNDECIDED = "the bound was neither derived from the theorems of the course nor refuted"
LOOSE = "the bound is too loose"


class BoundForm(Form):
    model: Text
    given: Named = Field(default={"eps": "real", "delta": "real"})
    assume: Texts = Field(default=["0 < eps < 1", "0 < delta < 1"])
    show: Text = "Pr(error(h) > eps) <= delta"


class BoundTable(BoundForm, QuestionTable):
    ceiling: Text
    if_loose: Share = 0


class BoundQuestion(WrittenQuestion[BoundTable]):
    schema, form = BoundTable, BoundForm

    def __init__(self, table: BoundTable, library: Library) -> None:
        super().__init__(table, library)
        self.wording = Wording(model=table.model, given=table.given, assume=table.assume, show=table.show)
        self.scope = read_statement(self.wording, library.models).scope
        self.variables = [*dict.fromkeys([*self.models()[0].sizes, *table.given])]
        with inside("ceiling", "ceiling"):
            self.ceiling = call("ceil", self.formula(read_instructors(table.ceiling, self.scope, least_of="m")[0]))
        self.table = with_plain_wrong_answers(table, self.scope, least_of="m")

    def models(self) -> list[Model]:
        return [self.library.models[self.table.model]]

    def notes(self) -> list[str]:
        names = ", ".join(f"`{name}`" for name in self.variables)
        where = f"`{' and '.join(self.table.assume)}` and " if self.table.assume else ""
        return [f"Give a formula in {names}. Wherever {where}`m` is at least that, `{self.table.show}` must hold."]

    def trivial_answers(self) -> list[Any]:
        return ["0"]

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark:
        question = cls.of(asked, ceiling="0")
        claimed = question.claimed(question.formula(question.read(single(answer)).sides[0]))
        valid = decide(claimed, Argument(ClaimLedger(claimed.model, {})), MARK)  # students lack the theorems
        if valid.witness:
            return _false(valid.witness)
        return right("No counterexample was found.") if valid.verdict.passes else for_review(valid.evaluation.reason)

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        assert asked is not None  # without its question, a formula is previewed as a value
        question = cls.of(asked, ceiling="0")
        sides = question.read(single(answer)).sides
        return f"the formula {' = '.join(strict(question.formula(side)) for side in sides)}"

    def read(self, typed: str) -> Answer:
        return read_answer(typed, self.scope, least_of="m")

    def formula(self, side: Side) -> Written:
        """The bound, with H for the size of the class. It must be a formula in the question's numbers."""
        if not side.is_infinite:
            tree = replaced(side.tree, _with_size)
            term = read_formula(self.scope, "formula", strict(tree), REAL)
            if not any(map(_is_more_than_arithmetic, walk(term))):
                return tree
        cause = "a bound is a formula in the question's numbers alone"
        raise InputError(cause, "leave out m, comparisons and the rest", code="not-a-bound")

    def statement(self, **changes: Any) -> Statement:
        return read_statement(self.wording.model_copy(update=changes), self.library.models)

    def mark(self, answer: Any) -> Mark:
        return mark_every_reading(self.read(single(answer)), self.mark_side)

    def mark_side(self, side: Side) -> Mark:
        bound = self.formula(side)
        may_have_sizes = "size" in names(self.ceiling) or bool(SHORT_NAMES.keys() & set(self.variables))
        if "size" in names(bound) and not may_have_sizes:
            wanted = f"a formula in {', '.join(self.variables)} is wanted"
            return for_review(f"it leaves a size to be worked out, and {wanted}")
        return self.against_ceiling(bound)

    def claimed(self, bound: Written) -> Statement:
        return self.statement(assume=[*self.table.assume, _compared(Name("m"), ">=", bound)])

    def trusted(self) -> list[Claim]:
        """Ours are replayed when they are used. One of the instructor's is used only if it is derived or cited."""
        return [
            claim for claim in self.theorems if not pinned(claim) and claim is self.library.find(claim.id, claim.place)
        ]

    @cached_property
    def theorems(self) -> list[Claim]:
        return self.library.library_theorems(self.models()[0])

    def decided(self, statement: Statement) -> Decision:
        """It may follow from the theorems about the question's model."""
        ledger = ClaimLedger(statement.model, {})
        argument = Argument(ledger, from_the_library(ledger, statement, self.theorems, _result))
        return decide(statement, argument, MARK_A_BOUND)

    def best_mark(self) -> Mark:
        """Whatever earns full marks is at most the ceiling, so that must be enough."""
        names = ", ".join(dict.fromkeys(claim.id for claim in self.theorems if claim.statement.is_about_chance))
        if not names:
            return wrong("", f"'{self.table.model}' has no theorem to derive an answer from; add one, with its proof.")
        valid = self.decided(self.claimed(self.ceiling))
        if valid.witness:
            too_few = wrong("", "Even the ceiling is too few examples; raise it. A witness:")
            return too_few.saying(*valid.witness.explanation)
        if not valid.strength:
            return wrong(
                "", f"Not even the ceiling was derived from {names}; raise it, or add a theorem and its proof."
            )
        return right()

    def against_ceiling(self, bound: Written) -> Mark:
        valid = self.decided(self.claimed(bound))
        if valid.witness:
            return _false(valid.witness)
        small = self.decided(self.statement(show=_compared(bound, "<=", self.ceiling)))
        if small.witness:
            place = small.witness.facts.values_text() if small.witness.values else "every value"
            return self.too_loose(bound, valid, f"asks for too many examples at {place}.")
        if not valid.strength:
            return for_review(UNDECIDED)
        if not small.strength:
            return for_review("the bound is valid, but was not shown to have a value below the ceiling everywhere")
        return right("Correct: your bound follows from the theorems of the course, and is small enough.")

    def too_loose(self, bound: Written, valid: Decision, fault: str) -> Mark:
        """Part marks need a derivation too, and a value everywhere."""
        if not self.table.if_loose:
            return wrong(LOOSE, f"Your bound {fault}")
        if not valid.strength:
            why = UNDECIDED
        elif not self.decided(self.statement(show=_compared(bound, "==", bound))).strength:
            why = "the bound was not shown to have a value everywhere"
        else:
            return Mark(self.table.if_loose, f"Your bound is valid, but it {fault}", LOOSE)
        return replace(for_review(why), mistake=LOOSE).saying(f"It can earn only part marks, since it {fault}")


def _compared(left: Written, sign: str, right: Written) -> str:
    return strict(Operation(sign, (left, right)))


def _with_size(part: Written) -> Written | None:
    """H alone stands for its size."""
    if part in (call("size", Name("H")), call("vc", Name("H"))):
        return part
    return call("size", part) if part == Name("H") else None


def _is_more_than_arithmetic(term: Term) -> bool:
    return isinstance(term, Bind) or term == SAMPLE_SIZE or term.sort in (CONCEPT, SAMPLE) or term.op is IF


def _result(claim: Claim) -> Result:
    """One of ours is replayed from its certificate. One of the instructor's is evaluated as well."""
    return check_library_theorem(claim, policy=REPLAY if claim.is_pinned else VERIFY)


def _false(witness: Witness) -> Mark:
    return wrong("the bound is false", "\n".join(["Your bound is false. A witness:", *witness.explanation]))
