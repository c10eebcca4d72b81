"""The student gives a number of examples."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import ceil, floor
from typing import Any, Literal

from pacproofs.calculator.bound import Bound, solve, too_few
from pacproofs.calculator.guarantee import Guarantee, Values
from pacproofs.calculator.schema import Exact
from pacproofs.calculator.values import read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError, NoValue
from pacproofs.grading.kinds.question import Asked, QuestionTable, Share, at_values
from pacproofs.grading.kinds.typed import read_as, single, value_of_m, whole_number
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.report import Wording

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
            raise InputError("values: the student gives m; give every other value")
        if table.any_valid and self.key.true_m is None:
            raise InputError("any_valid needs a claim about Pr(error(h) > eps); remove it")

    @cached_property
    def key(self) -> Bound:
        return solve(self.claim, self.library.sharper(self.claim), self.values, bracket=self.table.any_valid)

    def trusted(self) -> list[Claim]:
        return [self.claim, *(self.library.sharper(self.claim) if self.table.any_valid else [])]

    def notes(self) -> list[str]:
        return [*at_values(self.values), "Give a whole number of examples."]

    def own_answer(self) -> Any:
        return self.key.m

    def trivial_answers(self) -> list[Any]:
        return [f"{self.key.m} * 1000 + 1000"]

    @classmethod
    def resembles(cls, answer: Any) -> bool:
        """One value with no variable in it."""
        return not re.search(r"\b[^\W\d]\w*\b(?! *\()", value_of_m(single(answer)))

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        m = whole_number(single(answer))
        if m.denominator > 1 or m < 0:
            raise InputError(f"{exact_text(m)} is not a number of examples; round it the safe way")
        return f"the number {exact_text(m)}"

    def mark(self, answer: Any) -> Mark:
        m = whole_number(typed := single(answer))
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text := value_of_m(typed)):
            thousands = self.decide(int(text.replace(".", "")))
            if (thousands.share == 1 or thousands.review) and self.decide(m).share < 1:
                return for_review(f"the dot in {text} may mark the thousands")
        return self.decide(m).saying(read_as(typed, exact_text(m)))

    def decide(self, m: Rational) -> Mark:
        key = int(self.key.m or 0)
        if m == key:
            return right()
        if m < 0:
            return wrong("not a whole number", "A number of examples is a whole number, and not negative.")
        if m.denominator > 1:
            return self.unrounded(m)
        mark = self.judged(m, key)
        for slip, name, slipped in self.slips(key) if mark.share < 1 else ():
            if abs(int(m - slipped)) <= (slip != "rounding"):
                share = shares.get(slip, 0) if isinstance(shares := self.table.if_slip, dict) else shares
                first, _, rest = mark.feedback.partition("\n")
                feedback = f"{first} It looks as if it was {name}.\n{rest}".strip()
                return replace(mark, share=share, feedback=feedback, mistake=name * (not mark.review))
        return mark

    def unrounded(self, m: Rational) -> Mark:
        """It earns what the worse of the two whole numbers beside it does."""
        marks = {whole: self.decide(whole) for whole in (floor(m), ceil(m))}
        worse = min(marks, key=lambda whole: (marks[whole].share, marks[whole].review))
        mark = marks[worse]
        if mark.share == 1:
            return mark.saying("It is right whichever way it is rounded. A number of examples is a whole number.")
        said = f"A number of examples is a whole number. Round it the safe way. This earns as much as {worse}."
        return replace(mark, feedback=f"{said}\n{mark.feedback}", mistake="" if mark.review else "not a whole number")

    def judged(self, m: Rational, key: int) -> Mark:
        if m > key:
            return wrong("too many", f"{m} examples are enough, but more than the theorem asks for.")
        if true := self.key.true_m:
            if true.high is not None and m >= true.high:
                return right("Correct. That is fewer than the theorem asks for, and it is enough.")
            witness = too_few(self.claim, self.values, int(m)) if m < true.low else None
            if witness is None:
                return for_review(f"{m} examples were shown neither to be enough nor to be too few")
            return wrong("too few", "\n".join([f"{m} examples are too few.", "A witness:", *witness.explanation]))
        return wrong("too few", f"The theorem asks for more than {m} examples.")

    def slips(self, key: int) -> Iterator[tuple[Slip, str, Rational]]:
        """What the theorem gives when it is used wrongly in one of the usual ways."""
        yield "rounding", "rounded down", key - 1
        wording, values = self.claim.statement.wording, dict(self.values)
        swapped = {**values, "eps": values.get("delta", 0), "delta": values.get("eps", 0)}
        variants: list[tuple[Slip, str, Wording, Values]] = [("swap", "with eps and delta swapped", wording, swapped)]
        for old, new, base in (("ln(", "log2(", "2"), ("ln(", "log10(", "10"), ("log2(", "ln(", "e")):
            changed = wording.model_copy(update={"assume": [premise.replace(old, new) for premise in wording.assume]})
            variants.append(("base", f"with logarithms to base {base}", changed, values))
        for slip, how, changed, given in variants:
            with suppress(InputError, NoValue):
                found = Guarantee(read_statement(changed, self.library.models)).solve("m", given)
                if found is not None and found != key:
                    yield slip, f"worked out {how}", found
