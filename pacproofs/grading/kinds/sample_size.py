"""The student gives a number of examples."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import ceil, floor
from typing import Any, Literal

from pacproofs.calculator.answers import exact_sides, is_rounded, value_of
from pacproofs.calculator.bound import Bound, solve, too_few
from pacproofs.calculator.guarantee import Guarantee, Values
from pacproofs.calculator.schema import Exact
from pacproofs.calculator.values import exact_value, not_a_number, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id
from pacproofs.core.exact.decimals import ends, exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Name, Written
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError, NoValue
from pacproofs.grading.kinds.question import Asked, QuestionTable, Share, at_values
from pacproofs.grading.kinds.typed import mark_every_reading, single
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.report import Witness, Wording
from pacproofs.syntax.answers import Answer, Side, read_answer
from pacproofs.syntax.strict import number, replaced, strict

Slip = Literal["rounding", "base", "swap"]


class SampleSizeTable(QuestionTable):
    claim: Id
    values: dict[str, Exact]
    any_valid: bool = False
    if_slip: Share | dict[Slip, Share] = 0


class SampleSizeQuestion(WrittenQuestion[SampleSizeTable]):
    schema = SampleSizeTable
    has_fixed_answer = True

    def __init__(self, table: SampleSizeTable, library: Library) -> None:
        super().__init__(table, library)
        self.claim, self.values = library.find(table.claim), read_values(table.values)
        if "m" in self.values or self.key.solved != "m":
            raise InputError("the student gives m", "give every other value", code="bad-key").within("values", "values")
        if table.any_valid and self.key.true_m is None:
            raise InputError("any_valid needs a claim about Pr(error(h) > eps)", "remove it", code="bad-key")

    @cached_property
    def key(self) -> Bound:
        return solve(self.claim, self.values, self.library if self.table.any_valid else None)

    def trusted(self) -> list[Claim]:
        return [self.claim, *(self.library.sharper(self.claim) if self.table.any_valid else [])]

    def notes(self) -> list[str]:
        return [*at_values(self.values), "Give a whole number of examples."]

    def own_answer(self) -> Any:
        return self.key.m

    def trivial_answers(self) -> list[Any]:
        return [f"{self.key.m} * 1000 + 1000"]

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        numbers = [_value(side) for side in _claimed(read_count(single(answer)))]
        for m in numbers:
            if m.denominator > 1 or m < 0:
                cause = f"{exact_text(m)} is not a number of examples"
                raise InputError(cause, "round it the safe way", code="not-whole")
        return f"the number {' = '.join(map(exact_text, numbers))}"

    def mark(self, answer: Any) -> Mark:
        return mark_every_reading(read_count(single(answer)), self.mark_side, _claimed)

    def mark_side(self, side: Side) -> Mark:
        m = _value(side)
        mark = self.against_key(m)
        if mark.share == 0 and m.denominator == 1 and is_rounded(side, number(int(self.key.m or 0))):
            return for_review("it may be the number rounded, and the question asks for it exactly")
        return mark

    def against_key(self, m: Rational) -> Mark:
        key = int(self.key.m or 0)
        if m == key:
            return right()
        if m < 0:
            return wrong("not a whole number", "A number of examples is a whole number, and not negative.")
        if m.denominator > 1:
            return self.unrounded(m)
        mark, witness = self.judged(m, key)
        if mark.share < 1:
            mark = self.with_any_slip(mark, m)
        return mark.saying("A witness:", *witness.explanation) if witness else mark

    def with_any_slip(self, mark: Mark, m: Rational) -> Mark:
        for slip, name, slipped in self.slips:
            leeway = 0 if slip == "rounding" else 1
            if abs(int(m - slipped)) <= leeway:
                shares = self.table.if_slip
                share = shares.get(slip, 0) if isinstance(shares, dict) else shares
                feedback = f"{mark.feedback} It looks as if it was {name}."
                return replace(mark, share=share, feedback=feedback, mistake="" if mark.review else name)
        return mark

    def unrounded(self, m: Rational) -> Mark:
        """It earns what the worse of the two whole numbers beside it does."""
        marks = {whole: self.against_key(whole) for whole in (floor(m), ceil(m))}
        worse = min(marks, key=lambda whole: (marks[whole].share, marks[whole].review))
        mark = marks[worse]
        if mark.share == 1:
            return mark.saying("It is right whichever way it is rounded. A number of examples is a whole number.")
        said = f"A number of examples is a whole number. Round it the safe way. This earns as much as {worse}."
        return replace(mark, feedback=f"{said}\n{mark.feedback}", mistake="" if mark.review else "not a whole number")

    def judged(self, m: Rational, key: int) -> tuple[Mark, Witness | None]:
        """The mark of a whole number other than the key, with any witness that it is too few."""
        if m > key:
            return wrong("too many", f"{m} examples are enough, but more than the theorem asks for."), None
        true = self.key.true_m
        if true is None:
            return wrong("too few", f"The theorem asks for more than {m} examples."), None
        if true.high is not None and m >= true.high:
            return right("Correct. That is fewer than the theorem asks for, and it is enough."), None
        witness = too_few(self.claim, self.values, int(m)) if m < true.low else None
        if witness is None:
            return for_review(f"{m} examples were shown neither to be enough nor to be too few"), None
        return wrong("too few", f"{m} examples are too few."), witness

    @cached_property
    def slips(self) -> list[tuple[Slip, str, Rational]]:
        """What the theorem gives when it is used wrongly in one of the usual ways."""
        key = int(self.key.m or 0)
        slips: list[tuple[Slip, str, Rational]] = [("rounding", "rounded down", key - 1)]
        wording, values = self.claim.statement.wording, dict(self.values)
        swapped = {**values, "eps": values.get("delta", 0), "delta": values.get("eps", 0)}
        variants: list[tuple[Slip, str, Wording, Values]] = [("swap", "with eps and delta swapped", wording, swapped)]
        for old, new, base in (("ln", "log2", "2"), ("ln", "log10", "10"), ("log2", "ln", "e")):
            renaming: dict[Written, Written] = {Name(old): Name(new)}
            premises = [strict(replaced(parse(premise), renaming.get)) for premise in wording.assume]
            changed = wording.model_copy(update={"assume": premises})
            variants.append(("base", f"with logarithms to base {base}", changed, values))
        for slip, how, changed, given in variants:
            with suppress(InputError, NoValue):
                m = Guarantee(read_statement(changed, self.library.models)).solve("m", given)
                if m is not None and m != key:
                    slips.append((slip, f"worked out {how}", m))
        return slips


def read_count(typed: str) -> Answer:
    """A number of examples, perhaps with words round it: m >= 176 examples."""
    try:
        answer = read_answer(typed, Scope({}), least_of="m")
    except InputError as error:
        raise not_a_number(typed, error) from None
    if len(answer.sides) == 1 and answer.sides[0].is_approximate:
        raise InputError(f"'{typed[:60]}' is not one number", "write it exactly", code="not-a-number")
    return answer


def _value(side: Side) -> Rational:
    if side.is_infinite:
        raise InputError("infinity is not a number of examples", "write a whole number", code="not-a-number")
    return exact_value(side.tree, str(side))


def _claimed(answer: Answer) -> list[Side]:
    """In "ln(973/0.05)/0.1 ≈ 98.8 ≈ 99" the working is rounded to a whole number, which is the answer."""
    *working, last = answer.sides
    with suppress(InputError, NoValue):
        m = _value(last)
        spans = [ends(value_of(side.tree)) for side in working if not side.is_infinite]
        is_within_one = len(spans) == len(working) and all(m - 1 < low <= high < m + 1 for low, high in spans)
        if m.denominator == 1 and is_within_one:
            return [last]
    return exact_sides(answer)
