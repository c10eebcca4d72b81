"""The keys of a distribution file."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from pacproofs.calculator.values import read_number
from pacproofs.claims.schema import Classes
from pacproofs.core.exact import reals
from pacproofs.core.exact.reals import Rational
from pacproofs.errors import InputError
from pacproofs.support.files import Table

MOST_ATOMS_IN_A_FILE = 5000
MAX_COORDINATES = 2000
MAX_DIGITS = 600


def _number(typed: Any) -> Rational:
    if isinstance(typed, bool) or not isinstance(typed, int | str | Decimal):
        raise ValueError('write a number, such as 0.25 or "1/3"')
    try:
        value = read_number(typed)
    except InputError as error:
        raise ValueError(str(error)) from None
    if reals.length(value) > MAX_DIGITS * 10 // 3:
        raise ValueError(f"it has more than {MAX_DIGITS} digits; round it")
    return value


def _label(typed: Any) -> int:
    if isinstance(typed, list | dict) or typed not in (0, 1, "0", "1"):
        raise ValueError("a label is 0 or 1")
    return int(typed)


Exact = Annotated[Any, PlainValidator(_number)]
Label = Annotated[int, PlainValidator(_label)]


class AtomTable(Table):
    point: list[Exact] = Field(min_length=1, max_length=MAX_COORDINATES)
    label: Label
    mass: Exact


class DistributionFile(Table):
    model: str
    classes: Classes = []
    atoms: list[AtomTable] = Field(min_length=1, max_length=MOST_ATOMS_IN_A_FILE)
    noise: Exact | None = None
    n: int | None = None
    k: int | None = None
    d: int | None = None
    hypotheses: list[list[Label]] = Field([], max_length=MOST_ATOMS_IN_A_FILE)
