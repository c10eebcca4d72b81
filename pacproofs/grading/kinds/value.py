"""The student gives a number, infinity or a formula. It must equal the key, or lie within the tolerance."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from pacproofs.calculator.schema import Exact
from pacproofs.calculator.values import SHORT_NAMES, read_number, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id, Text, Texts
from pacproofs.core.exact.decimals import exact_text, readable
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.decide.decision import Decision, decide
from pacproofs.engine.decide.policy import MARK
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import Statement, read_formula, read_statement
from pacproofs.errors import InputError, NoValue, Undefined
from pacproofs.grading.kinds import keys
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, Sizes, at_values
from pacproofs.grading.kinds.tolerance import Tolerance, read_tolerance
from pacproofs.grading.kinds.typed import as_formula, read_as, single
from pacproofs.grading.kinds.usual import usual_limits
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.report import Wording
from pacproofs.support.files import inside

INFINITY = "infinity"
MEANS_INFINITY = re.compile(r"""(?i)\+? *(\\?inf(ty|inity|inite)?|∞|unbounded|float\(['"]inf['"]\))""")
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")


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


def _read(typed: str, given: dict[str, Any]) -> str:
    """Infinity, or a formula that is read on its own, so that it cannot change the statement that it is put into."""
    if (grouped := THOUSANDS.fullmatch(typed.strip())) and (grouped[1] != "." or grouped[2]):
        return re.sub(r"\D", "", typed)
    text = as_formula(typed, given)
    if MEANS_INFINITY.fullmatch(text):
        return INFINITY
    if re.search(r"\d,\d", text) and "(" not in text:
        raise InputError(f"the comma in '{text}' is ambiguous; write 0.05 or 1000, with no comma")
    if re.search(r"[<>=]|\b(True|False|not)\b", text) and not re.search(r"\bif\b", text):
        raise InputError("one value is wanted, and no comparison; write it alone")
    scope = read_statement(Wording(given=given, show="True"), {}).scope
    try:
        read_formula(scope, "answer", text, REAL)
    except InputError as error:
        if (name := re.search(r"unknown name '(\w+)'", str(error))) is None:
            raise
        wanted = f"a formula in {', '.join(given)}" if given else "a number"
        raise InputError(f"'{name[1]}' has no meaning here; write {wanted}, or infinity") from None
    return text


def _number(text: str) -> Real:
    statement = read_statement(Wording(show="True"), {})
    value: Real = Judge(statement).number(statement.scope.read(text, REAL), Case({}))
    return value


class ValueQuestion(WrittenQuestion[ValueTable]):
    schema, form = ValueTable, ValueForm
    has_fixed_answer = True

    def __init__(self, table: ValueTable, library: Library) -> None:
        super().__init__(table, library)
        self.values = read_values({**table.sizes, **table.values})
        self.tolerance: Tolerance = table.tolerance
        self.statement("True")
        with inside("answer"):
            self.key = _read(self.worked_out(), table.given)

    def worked_out(self) -> str:
        """The key, with a number for all that comes from the mathematics."""
        table = self.table
        if table.claim:
            claim = self.library.find(table.claim)
            name, value, is_exact = keys.solved(claim, self.values)
            if table.answer.strip() not in ("", name):
                raise InputError(f"the claim is solved for {name}, which has no value in `values`; write that name")
            if not is_exact and not self.tolerance.amount:
                raise InputError(f"it is {readable(value)}, which nobody can write exactly; add a tolerance")
            return exact_text(value)
        if not table.answer.strip():
            raise InputError("the key is missing; add it, or name a `claim` to solve")
        text = keys.of_class(table.answer, table.model, self.library, self.values) if table.model else table.answer
        values = {SHORT_NAMES.get(name, name): f"({exact_text(value)})" for name, value in self.values.items()}
        for name in values.keys() & table.given.keys():
            raise InputError(f"'{name}' is in `given`, and has a value too; remove one of them")
        formula = as_formula(text, [*table.given, *values])
        return re.sub(r"\b[^\W\d]\w*", lambda found: values.get(found[0], found[0]), formula) if values else text

    def statement(self, show: str, limits: Sequence[str] = ()) -> Statement:
        assume = [*self.table.assume, *limits]
        return read_statement(Wording(given=dict(self.table.given), assume=assume, show=show), {})

    def trusted(self) -> list[Claim]:
        table = self.table
        if table.model and re.search(r"\b(vc|growth)\b", table.answer):
            return self.library.dimension(self.library.models[table.model])
        return [self.library.find(table.claim)] if table.claim else []

    def notes(self) -> list[str]:
        """They are the same whatever the key is."""
        table = self.table
        wanted = f"a formula in {', '.join(f'`{name}`' for name in table.given)}" if table.given else "a number"
        where = f" It must be right wherever `{' and '.join(table.assume)}`." * bool(table.assume)
        return [*at_values(self.values), f"Give {wanted}, {self.tolerance.in_words()}, or `infinity`.{where}"]

    def public(self) -> dict[str, Any]:
        form = self.table.model_dump(include={*_Variables.model_fields})
        if self.tolerance.is_relative:
            form["tolerance"] = str(self.tolerance)
        return form

    def own_answer(self) -> Any:
        return self.key

    def trivial_answers(self) -> list[Any]:
        with suppress(InputError, NoValue):
            return [answer for answer in (0, 1, INFINITY) if answer != _number(self.key)]
        return [0, 1] if self.key == INFINITY else [0, 1, INFINITY]

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        text = _read(single(answer), asked.form.given if asked else {})
        if text == INFINITY:
            return INFINITY
        if asked and asked.form.tolerance:
            return f"the value {text}, which must be within {asked.form.tolerance} of the true value"
        return f"the value {text}"

    def mark(self, answer: Any) -> Mark:
        mark = self.against_key(text := _read(typed := single(answer), self.table.given))
        grouped = THOUSANDS.fullmatch(typed.strip())
        if mark.share < 1 and grouped and grouped[1] in ",." and not grouped[2]:
            other = typed.replace(".", "").replace(",", ".")
            if self.against_key(other).share == 1:
                return for_review(f"{typed} may mean {text} or {other}")
        return mark.saying(read_as(typed, text))

    def against_key(self, text: str) -> Mark:
        if text == self.key == INFINITY:
            return right()
        if INFINITY in (text, self.key):
            return wrong("another value", "That is not the value.")
        decision = self.compared(text)
        if decision.is_established:
            return right()
        if decision.witness:
            return self.refuted(text, decision.witness.values)
        with suppress(NoValue, InputError):
            try:
                _number(text)
            except Undefined as error:
                return wrong("it has no value", f"It has no value, since {error}.")
        if decision.doubt and decision.doubt.code == "no-value":
            terms = decision.doubt.terms
            return for_review(f"it, or the key, has no value{terms['place']}, where {terms['problem']}")
        return for_review("it was shown neither to equal the key nor to differ from it")

    def compared(self, text: str, limits: Sequence[str] = ()) -> Decision:
        """Whether it agrees with the key, within these further limits."""
        equal = self.statement(f"({text}) == ({self.key})", limits)
        if not self.tolerance.amount:
            return decide(equal, policy=MARK)
        near = decide(self.statement(self.tolerance.is_met(text, self.key), limits), policy=MARK)
        if near.is_established or near.witness:
            return near
        exact = decide(equal, policy=MARK)  # an equation is often easier to prove
        return exact if exact.is_established else near

    def refuted(self, text: str, witness: dict[str, int | str]) -> Mark:
        """A difference at m = -1 costs no marks, unless the question says that m goes that far."""
        if limits := usual_limits(self.statement("True")):
            usual = self.compared(text, limits)
            if usual.witness is None:
                why = f"it differs from the key at {_place(witness)}, which the question may not mean"
                return for_review(why).saying(f"No difference was found where {' and '.join(limits)}.")
            witness = usual.witness.values
        return wrong("another value", self.difference(text, witness))

    def difference(self, text: str, witness: dict[str, int | str]) -> str:
        """It never says what the key gives."""
        if not witness:
            return "That is not the value."
        statement, values = self.statement("True"), {name: read_number(typed) for name, typed in witness.items()}
        gives = readable(Judge(statement).number(statement.scope.read(text, REAL), Case(values)))
        return f"At {_place(witness)}, your answer gives {gives}, which is not the value."


def _place(witness: dict[str, int | str]) -> str:
    return ", ".join(f"{name} = {readable(read_number(typed))}" for name, typed in witness.items())
