"""The student gives a number, infinity or a formula. It must equal the key, or lie within the tolerance."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from pacproofs.calculator.answers import has_long_decimal, is_rounded, nearness, value_of
from pacproofs.calculator.schema import Exact
from pacproofs.calculator.values import read_number, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id, Text, Texts
from pacproofs.core.exact.decimals import readable
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Form as Operation
from pacproofs.core.formula.written import Written, names
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.decide.decision import Decision, decide
from pacproofs.engine.decide.policy import MARK
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import Statement, find_model, read_formula, read_statement
from pacproofs.errors import InputError, NoValue, Undefined
from pacproofs.grading.kinds import keys
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, Sizes, at_values
from pacproofs.grading.kinds.tolerance import Tolerance, read_tolerance
from pacproofs.grading.kinds.typed import mark_every_reading, single, with_plain_wrong_answers
from pacproofs.grading.kinds.usual import usual_limits
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.report import Wording
from pacproofs.support.files import inside
from pacproofs.syntax.answers import INFINITE, INFINITY, Answer, Side, read_answer
from pacproofs.syntax.declarations import read_name
from pacproofs.syntax.strict import number, strict

USUAL_VARIABLES = {"eps": "real", "delta": "real", **dict.fromkeys("mnkd", "int")}


class _Variables(Form):
    given: dict[Text, Literal["int", "real"]] = Field(default={})


class ValueForm(_Variables):
    tolerance: Text = ""  # if it is relative


class ValueTable(_Variables, QuestionTable):
    answer: Annotated[Text, BeforeValidator(lambda typed: str(typed) if type(typed) in (int, Decimal) else typed)] = ""
    assume: Texts = Field(default=[])
    tolerance: Annotated[Any, PlainValidator(read_tolerance)] = Tolerance()
    model: Text | None = None
    sizes: Sizes = Field(default={})
    claim: Id | None = None
    values: dict[str, Exact] = Field(default={})


def _scope(given: Mapping[str, str]) -> Scope:
    return read_statement(Wording(given=dict(given), show="True"), {}).scope


@contextmanager
def _in_terms_of(given: Mapping[str, str]) -> Iterator[None]:
    """Tell someone who uses an unknown name which ones there are."""
    try:
        yield
    except InputError as error:
        if error.diagnostic.code != "unknown-name":
            raise
        name = error.diagnostic.terms["name"]
        wanted = f"a formula in {', '.join(given)}" if given else "a number"
        cure = f"write {wanted}, or infinity"
        raise InputError(f"'{name}' has no meaning here", cure, code="unknown-name", name=name) from None


def _check(tree: Written, scope: Scope) -> None:
    if tree not in INFINITE:
        read_formula(scope, "answer", strict(tree), REAL)


def _read(typed: str, given: Mapping[str, str]) -> Answer:
    scope = _scope(given)
    with _in_terms_of(given):
        answer = read_answer(typed, scope)
        for side in answer.sides:
            _check(side.tree, scope)
    return answer


class ValueQuestion(WrittenQuestion[ValueTable]):
    schema, form = ValueTable, ValueForm
    has_fixed_answer = True

    def __init__(self, table: ValueTable, library: Library) -> None:
        super().__init__(table, library)
        self.values = read_values({**table.sizes, **table.values})
        self.tolerance: Tolerance = table.tolerance
        self.statement("True")
        with inside("answer", "answer"), _in_terms_of(table.given):
            self.key, self.rests_on_dimension = self.worked_out()
            _check(self.key, _scope(table.given))
        self.table = with_plain_wrong_answers(table, _scope(table.given))

    def worked_out(self) -> tuple[Written, bool]:
        """The key, with a number for all that comes from the mathematics, and whether a VC dimension went into it."""
        table = self.table
        if table.claim:
            name, value, is_exact = keys.solved(self.library.find(table.claim), self.values)
            if read_name(table.answer.strip() or name) != name:
                cause = f"the claim is solved for {name}, which has no value in `values`"
                raise InputError(cause, "write that name", code="bad-key")
            if not is_exact and not self.tolerance.amount:
                cause = f"it is {readable(value)}, which nobody can write exactly"
                raise InputError(cause, "add a tolerance", code="bad-key")
            return number(value), False
        if not table.answer.strip():
            raise InputError("the key is missing", "add it, or name a `claim` to solve", code="bad-key")
        model = find_model(table.model, self.library.models) if table.model else None
        written = keys.read_key(table.answer, _scope(table.given), self.values, model)
        if model is None:
            return written, False
        return keys.of_class(written, model, self.library, self.values), bool(names(written) & {"vc", "growth"})

    def statement(self, show: str, limits: Sequence[str] = ()) -> Statement:
        assume = [*self.table.assume, *limits]
        return read_statement(Wording(given=dict(self.table.given), assume=assume, show=show), {})

    def trusted(self) -> list[Claim]:
        table = self.table
        if table.model and self.rests_on_dimension:
            return self.library.dimension(self.library.models[table.model])
        return [self.library.find(table.claim)] if table.claim else []

    def notes(self) -> list[str]:
        """They are the same whatever the key is."""
        table = self.table
        wanted = f"a formula in {', '.join(f'`{name}`' for name in table.given)}" if table.given else "a number"
        where = f" It must be right wherever `{' and '.join(table.assume)}`." if table.assume else ""
        return [*at_values(self.values), f"Give {wanted}, {self.tolerance.in_words()}, or `infinity`.{where}"]

    def public(self) -> dict[str, Any]:
        form = self.table.model_dump(include={*_Variables.model_fields})
        if self.tolerance.is_relative:
            form["tolerance"] = str(self.tolerance)
        return form

    def own_answer(self) -> Any:
        return str(Side(self.key))

    def trivial_answers(self) -> list[Any]:
        if self.key == INFINITY:
            return [0, 1]
        with suppress(InputError, NoValue):
            return [answer for answer in (0, 1, "infinity") if answer != value_of(self.key)]
        return [0, 1, "infinity"]

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        if asked is None:
            return _without_question(single(answer))
        reading = _read(single(answer), asked.form.given)
        if reading.sides[0].is_infinite:
            return str(reading)
        if asked.form.tolerance:
            return f"the value {reading}, which must be within {asked.form.tolerance} of the true value"
        return f"the value {reading}"

    def mark(self, answer: Any) -> Mark:
        return mark_every_reading(_read(single(answer), self.table.given), self.mark_side)

    def mark_side(self, side: Side) -> Mark:
        mark = self.against_key(side.tree)
        if mark.share < 1 and "tolerance" not in self.table.model_fields_set and self.may_be_rounded(side):
            return for_review("it may be the value rounded, and the question asks for it exactly")
        return mark

    def may_be_rounded(self, side: Side) -> bool:
        """Whether it is the key rightly rounded, or a formula with a rounded constant that stays near the key."""
        if side.is_decimal:
            return is_rounded(side, self.key)
        if self.key in INFINITE or not has_long_decimal(side.tree):
            return False
        near = self.statement(nearness(side.tree, self.key), usual_limits(self.statement("True")))
        return decide(near, policy=MARK).witness is None

    def against_key(self, tree: Written) -> Mark:
        if tree in INFINITE or self.key in INFINITE:
            return right() if tree == self.key else wrong("another value", "That is not the value.")
        decision = self.compared(tree)
        if decision.is_established:
            return right()
        if decision.witness:
            return self.refuted(tree, decision.witness.values)
        try:
            value_of(tree)
        except Undefined as error:
            return wrong("it has no value", f"It has no value, since {error}.")
        except (NoValue, InputError):
            pass  # it has a variable, or is too large to work out
        if decision.doubt and decision.doubt.code == "no-value":
            terms = decision.doubt.terms
            return for_review(f"it, or the key, has no value{terms['place']}, where {terms['problem']}")
        return for_review("it was shown neither to equal the key nor to differ from it")

    def compared(self, tree: Written, limits: Sequence[str] = ()) -> Decision:
        """Whether it agrees with the key, within these further limits."""
        equal = self.statement(strict(Operation("==", (tree, self.key))), limits)
        if not self.tolerance.amount:
            return decide(equal, policy=MARK)
        near = decide(self.statement(strict(self.tolerance.is_met(tree, self.key)), limits), policy=MARK)
        if near.is_established or near.witness:
            return near
        exact = decide(equal, policy=MARK)  # an equation is often easier to prove
        return exact if exact.is_established else near

    def refuted(self, tree: Written, witness: dict[str, int | str]) -> Mark:
        """A difference at m = -1 costs no marks, unless the question says that m goes that far."""
        if limits := usual_limits(self.statement("True")):
            usual = self.compared(tree, limits)
            if usual.witness is None:
                why = f"it differs from the key at {_place(witness)}, which the question may not mean"
                return for_review(why).saying(f"No difference was found where {' and '.join(limits)}.")
            witness = usual.witness.values
        return wrong("another value", self.difference(tree, witness))

    def difference(self, tree: Written, witness: dict[str, int | str]) -> str:
        """It never says what the key gives."""
        if not witness:
            return "That is not the value."
        statement, values = self.statement("True"), {name: read_number(typed) for name, typed in witness.items()}
        gives = readable(Judge(statement).number(statement.scope.read(strict(tree), REAL), Case(values)))
        return f"At {_place(witness)}, your answer gives {gives}, which is not the value."


def _place(witness: dict[str, int | str]) -> str:
    return ", ".join(f"{name} = {readable(read_number(typed))}" for name, typed in witness.items())


def _without_question(typed: str) -> str:
    """How a value is read if its question is not known. Its names are taken on trust, unless they look misspelt."""
    reading = read_answer(typed, _scope(USUAL_VARIABLES), least_of="m", is_open=True)
    for side in reading.sides:
        for name in sorted(names(side.tree) - USUAL_VARIABLES.keys() - {"exp"}):
            if near := get_close_matches(name.casefold(), ("eps", "delta"), 1, cutoff=0.65):
                raise InputError(f"unknown name '{name}'", f"did you mean '{near[0]}'?", code="unknown-name", name=name)
    return f"the number {reading}" if reading.sides[0].is_decimal else f"the formula {reading}"
