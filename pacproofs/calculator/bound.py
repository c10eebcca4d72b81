"""Solving a theorem for m, eps, delta or a size."""

from functools import lru_cache
from typing import Literal

from pydantic import Field

from pacproofs.calculator.bracket import Check, TrueSize, pac_statement, result_of, true_size
from pacproofs.calculator.guarantee import SMALLEST, Guarantee, Values
from pacproofs.calculator.reading import with_values_for_lets
from pacproofs.calculator.too_few import TooFew
from pacproofs.calculator.values import LARGEST_M, SHORT_NAMES
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.core.exact.decimals import readable
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.text import text
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import Var, walk
from pacproofs.engine.evaluate.witness import stored_values
from pacproofs.errors import InputError, TooLarge, suggest
from pacproofs.report import Record, Result, Verdict, Witness


class Bound(Record):
    format: Literal[1] = 1
    claim: str
    solved: str
    length: str = "m"  # what the claim calls the size of the sample
    m: int | str | None = None
    eps: str | None = None
    delta: str | None = None
    values: dict[str, int | str]
    true_m: TrueSize | None
    at_limit: bool = False  # the answer is as far as the calculator goes, and the claim may allow one beyond it
    conditions: list[str] = Field(default_factory=list)  # premises that are about more than the numbers
    verdict: Verdict | None = None  # on `claim`. None if it was not looked into


@lru_cache(maxsize=16)
def _searched(claim: Claim) -> Result:
    from pacproofs.engine.decide.argument import Argument  # which loads Z3
    from pacproofs.engine.decide.decision import decide
    from pacproofs.engine.decide.ledger import Ledger
    from pacproofs.engine.decide.policy import MARK

    no_proof = Argument(Ledger(claim.statement.model), scope=claim.table.scope)
    return decide(claim.statement, no_proof, MARK).evaluation.as_result(claim.id)


def solve(claim: Claim, given: Values, library: Library | None = None, check: Check = _searched) -> Bound:
    """With a library, the true size is bracketed too.

    A user's claims are put to `check` before they give a high end. By default it only looks for a witness.
    """
    if claim.table.expect == "refuted":
        cure = f"use {claim.table.corrected_by or 'a true claim'}"
        raise InputError("it is recorded as refuted", cure, code="claim-is-refuted")
    statement = with_values_for_lets(claim.statement, given)
    guarantee = Guarantee(statement)
    length = guarantee.length
    if "m" in guarantee.spare and "m" in given and length not in given:  # m is what users call the size of any sample
        given = {length if name == "m" else name: value for name, value in given.items()}
    _check_values(guarantee, given)
    unknown = _unknown(guarantee, given)
    answer = _solved(guarantee, unknown, given)
    values = {**dict.fromkeys(guarantee.spare, 1), **given, unknown: answer}
    stored = stored_values(guarantee.statement, values)

    true_m, verdict = None, None
    if library:
        true_m = true_size(claim, statement, guarantee, library, values, check)
        is_refuted = true_m is not None and claim.id in true_m.refuted
        verdict = Verdict.REFUTED if is_refuted else result_of(claim, check).verdict
    return Bound(
        claim=claim.id,
        solved=unknown,
        length=length,
        m=stored.get(length),
        eps=str(stored["eps"]) if "eps" in stored else None,
        delta=str(stored["delta"]) if "delta" in stored else None,
        values={name: value for name, value in stored.items() if name == unknown or name in given},
        true_m=true_m,
        at_limit=answer == SMALLEST or (unknown != length and answer == LARGEST_M),
        conditions=[*map(statement.scope.text, guarantee.conditions)],
        verdict=verdict,
    )


def _solved(guarantee: Guarantee, unknown: str, given: Values) -> Rational:
    try:
        if premise := guarantee.unmet(given):
            cause = f"these values do not meet its premise {text(premise)}"
            raise InputError(cause, "change them", code="premise-not-met")
        is_a_size = unknown != guarantee.length and guarantee.statement.numbers[unknown] == INT
        answer = guarantee.greatest(unknown, given) if is_a_size else guarantee.solve(unknown, given)
    except TooLarge as error:
        raise InputError(str(error), "use smaller values", code="too-large") from None
    if answer is None or answer > LARGEST_M:
        cause = f"no {_short(unknown)} meets its premises at these values, so it promises nothing"
        cure = "change the other values" if unknown == guarantee.length else "give it more examples"
        raise InputError(cause, cure, code="no-solution")
    return answer


def _short(name: str) -> str:
    return SHORT_NAMES.get(name, name)


def _check_values(guarantee: Guarantee, given: Values) -> None:
    statement = guarantee.statement
    for name, value in given.items():
        if name not in statement.numbers:
            cure = suggest(name, map(_short, statement.numbers))
            raise InputError(f"it has no variable '{name}'", cure, code="unknown-name", name=name)
        if not statement.allows(name, value):
            least = statement.least(name)
            cure = "make it a whole number" if least is None else f"make it a whole number of at least {least}"
            raise InputError(f"{_short(name)} is {readable(value)}", cure, code="out-of-range", name=name)


def _unknown(guarantee: Guarantee, given: Values) -> str:
    """The one variable that was left out, to be solved for."""
    numbers, length = guarantee.statement.numbers, guarantee.length
    tolerance = ["eps"]
    if guarantee.promise and "eps" not in numbers:  # it has another name
        tolerance = [name for name, sort in numbers.items() if sort == REAL and name not in (*given, "delta")][:1]
    solvable = [length, *tolerance, "delta"]

    others = [name for name in numbers if name not in (*given, *solvable, *guarantee.spare)]
    left_out = [name for name in solvable if name in numbers and name not in given]
    if not left_out and len(others) == 1 and numbers[others[0]] == INT:
        return _tied_size(guarantee, others[0])
    if missing := [*map(_short, others)]:
        raise InputError(f"it needs a value for {' and '.join(missing)}", f"add {missing[0]}=...", code="missing-value")
    if len(left_out) != 1:
        subject = f"{' and '.join(left_out)} are" if left_out else "nothing is"
        cure = f"leave out exactly one of {length}, eps and delta, or a size"
        raise InputError(f"{subject} left to solve for", cure, code="not-one-unknown")

    [unknown] = left_out
    about_it = [premise for premise in guarantee.premises if any(var.name == unknown for var in premise.free)]
    is_tied = any(len(premise.free) > 1 for premise in about_it) or (unknown == length and len(about_it) > 0)
    if not is_tied:
        cause = f"no premise ties {unknown} to the other values"
        raise InputError(cause, "name a theorem about sample size", code="not-a-sample-bound")
    return unknown


def _tied_size(guarantee: Guarantee, name: str) -> str:
    """A formula about the model, such as size(clauses), may depend on any of its sizes."""
    statement = guarantee.statement
    is_the_models = statement.model is not None and name in statement.model.sizes
    terms = [term for premise in guarantee.premises for term in walk(premise)]
    if not any(
        (isinstance(term, Var) and term.name == name) or (is_the_models and statement.is_of_model(term))
        for term in terms
    ):
        raise InputError(
            f"no premise ties {_short(name)} to the other values", f"add {_short(name)}=...", code="missing-value"
        )
    return name


def too_few(claim: Claim, given: Values, m: int) -> Witness | None:
    """A hard world on which m examples break what the claim promises at these values."""
    guarantee, model = Guarantee(claim.statement), claim.statement.model
    values = {"m": 1, **given, guarantee.length: guarantee.solve(guarantee.length, given) or m}
    if model and (targets := guarantee.targets(given)) and not guarantee.conditions:
        return TooFew(pac_statement(model), {**values, "eps": targets[0], "delta": targets[1]}).witness(m)
    promised = guarantee.without_sample_size(claim.statement)
    return TooFew(promised, values, guarantee.length).witness(m) if promised else None
