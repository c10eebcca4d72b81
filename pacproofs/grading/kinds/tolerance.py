"""How near to the key a value must be."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from pacproofs.calculator.schema import Exact
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.written import Form, Written
from pacproofs.syntax.strict import call, number

NUMBER: TypeAdapter[Rational] = TypeAdapter(Exact)


class Tolerance(NamedTuple):
    amount: Rational = 0
    is_relative: bool = False  # to the key

    def __str__(self) -> str:
        return f"{exact_text(100 * self.amount)}%" if self.is_relative else exact_text(self.amount)

    def in_words(self) -> str:
        if not self.amount:
            return "exactly"
        return f"to within {self} of the true value" if self.is_relative else f"to within {self}"

    def is_met(self, answer: Written, key: Written) -> Written:
        """The statement that the answer is near enough."""
        allowed = Form("*", (number(self.amount), call("abs", key))) if self.is_relative else number(self.amount)
        return Form("<=", (call("abs", Form("-", (answer, key))), allowed))


def read_tolerance(typed: Any) -> Tolerance:
    try:
        amount = NUMBER.validate_python(typed)
    except ValidationError:
        raise ValueError('write a number, such as 0.01, or a share of the key, such as "1%"') from None
    if amount < 0:
        raise ValueError("it is negative; make it 0 or more")
    return Tolerance(amount, is_relative=isinstance(typed, str) and "%" in typed)
