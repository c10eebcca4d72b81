"""Solving a theorem for m, eps or delta, and bracketing the number of examples that is really needed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from pydantic import Field

from pacproofs.calculator.guarantee import SMALLEST, Guarantee, Values
from pacproofs.calculator.reading import with_values_for_lets
from pacproofs.calculator.too_few import TooFew
from pacproofs.calculator.values import LARGEST_M, SHORT_NAMES, least_whole
from pacproofs.claims.claim import Claim
from pacproofs.core.exact.decimals import readable
from pacproofs.core.formula.text import text
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.search.witness import stored_values
from pacproofs.engine.statement import Statement, read_statement
from pacproofs.errors import InputError, TooLarge, suggest
from pacproofs.models import Model
from pacproofs.report import Record, Result, Verdict, Witness, Wording


class TrueSize(Record):
    """The least m that serves this learner on every distribution lies from `low` to `high`."""

    low: int
    high: int | None  # None if the search refutes every claim that would give one
    witness: Witness | None  # on which low - 1 examples fail
    claim: str | None  # by which `high` examples suffice
    refuted: list[str]  # claims that promise fewer than `low`, or are false elsewhere
    elsewhere: dict[str, Witness] = Field(default_factory=dict)  # against each of the latter
    verdict: Verdict | None = None  # on `claim`. Unless that is `proved`, neither is `high`
    proved_high: int | None = None  # the least m that a proved claim gives
    proved_by: str | None = None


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
    at_limit: bool = False  # the answer is the least that the calculator tries, and a lesser one may serve too
    conditions: list[str] = Field(default_factory=list)  # premises that are about more than the numbers
    verdict: Verdict | None = None  # on `claim`. None if it was not looked into


Check = Callable[[Claim], Result]


@lru_cache(maxsize=16)
def _searched(claim: Claim) -> Result:
    from pacproofs.engine.decide.argument import Argument  # which loads Z3
    from pacproofs.engine.decide.decision import decide
    from pacproofs.engine.decide.ledger import Ledger
    from pacproofs.engine.decide.policy import MARK

    no_proof = Argument(Ledger(claim.statement.model), scope=claim.table.scope)
    return decide(claim.statement, no_proof, MARK).evaluation.as_result(claim.id)


def solve(
    claim: Claim, sharper: Sequence[Claim], given: Values, *, bracket: bool = True, check: Check = _searched
) -> Bound:
    """A user's claims are put to `check` before they give a high end. By default it only looks for a witness."""
    if claim.table.expect == "refuted":
        raise InputError(f"it is recorded as refuted; use {claim.table.corrected_by or 'a true claim'}")
    statement = with_values_for_lets(claim.statement, given)
    guarantee = Guarantee(statement)
    length = guarantee.length
    if "m" in guarantee.spare and "m" in given and length not in given:  # m is what users call the size of any sample
        given = {length if name == "m" else name: value for name, value in given.items()}
    unknown = _unknown(guarantee, given)
    try:
        if premise := guarantee.unmet(given):
            raise InputError(f"these values do not meet its premise {text(premise)}; change them")
        answer = guarantee.solve(unknown, given)
    except TooLarge as error:
        raise InputError(f"{error}; use smaller values") from None
    if answer is None or answer > LARGEST_M:
        cure = "change the other values" if unknown == length else "give it more examples"
        raise InputError(f"no {unknown} meets its premises at these values, so it promises nothing; {cure}")
    values = {**dict.fromkeys(guarantee.spare, 1), **given, unknown: answer}
    stored = stored_values(guarantee.statement, values)
    true_m, verdict = None, None
    if bracket:
        true_m = _true_size(claim, statement, guarantee, sharper, values, check)
        is_refuted = true_m is not None and claim.id in true_m.refuted
        verdict = Verdict.REFUTED if is_refuted else (_expected(claim) or check(claim)).verdict
    return Bound(
        claim=claim.id,
        solved=unknown,
        length=length,
        m=stored.get(length),
        eps=str(stored["eps"]) if "eps" in stored else None,
        delta=str(stored["delta"]) if "delta" in stored else None,
        values={name: value for name, value in stored.items() if name == unknown or name in given},
        true_m=true_m,
        at_limit=answer == SMALLEST,
        conditions=[*map(statement.scope.text, guarantee.conditions)],
        verdict=verdict,
    )


def _unknown(guarantee: Guarantee, given: Values) -> str:
    statement = guarantee.statement
    numbers, unknowns = statement.numbers, [guarantee.length, "eps", "delta"]
    if guarantee.promise and "eps" not in numbers:  # its tolerance has another name
        unknowns[1:2] = [name for name, sort in numbers.items() if sort == REAL and name not in (*given, "delta")][:1]
    short = {name: SHORT_NAMES.get(name, name) for name in numbers}
    for name, value in given.items():
        if name not in numbers:
            raise InputError(f"it has no variable '{name}'; {suggest(name, short.values())}")
        if not statement.allows(name, value):
            floor = "" if (least := statement.least(name)) is None else f" of at least {least}"
            raise InputError(f"{short[name]} is {readable(value)}; make it a whole number{floor}")
    if missing := [short[name] for name in numbers if name not in (*given, *unknowns, *guarantee.spare)]:
        raise InputError(f"it needs a value for {' and '.join(missing)}; add {missing[0]}=...")
    left = [name for name in unknowns if name in numbers and name not in given]
    if len(left) != 1:
        found = f"{' and '.join(left)} are" if left else "nothing is"
        raise InputError(f"{found} left to solve for; leave out exactly one of {guarantee.length}, eps and delta")
    premises = [premise for premise in guarantee.premises if any(n.name == left[0] for n in premise.free)]
    if not any(len(premise.free) > 1 for premise in premises) and not (premises and left == [guarantee.length]):
        raise InputError(f"no premise ties {left[0]} to the other values; name a theorem about sample size")
    return left[0]


def _true_size(
    claim: Claim, statement: Statement, guarantee: Guarantee, sharper: Sequence[Claim], values: Values, check: Check
) -> TrueSize | None:
    model, targets, length = statement.model, guarantee.targets(values), guarantee.length
    if model and targets and not guarantee.conditions:
        fixed = {**{size: values[size] for size in model.sizes}, "eps": targets[0], "delta": targets[1]}
        low, witness = TooFew(_plain(model), {**fixed, "m": values["m"]}).low_end()
    elif promised := guarantee.without_sample_size(statement):
        (low, witness), sharper = TooFew(promised, values, length).low_end(), ()
    else:
        return None
    promises = {claim.id: int(values[length])}
    for link in sharper:
        other = Guarantee(link.statement)
        if link.statement.model is not model or other.statement.numbers.keys() != {*fixed, "m"}:
            raise InputError(f"sharper: '{link.id}' has another model or other variables; remove the link")
        if other.targets(fixed) not in (None, targets) or other.threshold is None:
            raise InputError(f"sharper: '{link.id}' does not bound Pr(error(h) > eps); remove the link")
        with suppress(TooLarge):
            found = least_whole(
                lambda m, other=other: other.holds({**fixed, "m": m}),  # type: ignore[misc]
                max(0, low - 1),
                max(low, min(m for m in [*promises.values(), LARGEST_M] if m >= low)),
            )
            if found is not None and other.targets(fixed):
                promises[link.id] = found
    refuted = [name for name, m in promises.items() if m == low - 1 or (m < low and name == claim.id)]
    claims = {link.id: link for link in (*sharper, claim)}
    standing: dict[str, Verdict] = {}  # from the least m up, as far as the first that is proved
    elsewhere: dict[str, Witness] = {}
    for name in sorted((name for name, m in promises.items() if m >= low), key=promises.__getitem__):
        result = _expected(claims[name]) or check(claims[name])
        if result.verdict == Verdict.REFUTED and result.witness:
            elsewhere[name] = result.witness
            continue
        standing[name] = result.verdict
        if result.verdict == Verdict.PROVED:
            break
    best = next(iter(standing), None)
    proved = next((name for name, verdict in standing.items() if verdict == Verdict.PROVED), None)
    return TrueSize(
        low=low,
        high=promises[best] if best else None,
        witness=witness,
        claim=best,
        refuted=[*refuted, *elsewhere],
        elsewhere=elsewhere,
        verdict=standing[best] if best else None,
        proved_high=promises[proved] if proved else None,
        proved_by=proved,
    )


def _expected(claim: Claim) -> Result | None:
    """The built-in claims about the built-in learners are checked before each release, and not on each call."""
    if claim.is_pinned and claim.table.expect:
        return Result(id=claim.id, verdict=Verdict(claim.table.expect), reason="")
    return None


def too_few(claim: Claim, given: Values, m: int) -> Witness | None:
    """A hard world on which m examples break what the claim promises at these values."""
    guarantee, model = Guarantee(claim.statement), claim.statement.model
    values = {"m": 1, **given, guarantee.length: guarantee.solve(guarantee.length, given) or m}
    if model and (targets := guarantee.targets(given)) and not guarantee.conditions:
        return TooFew(_plain(model), {**values, "eps": targets[0], "delta": targets[1]}).witness(m)
    promised = guarantee.without_sample_size(claim.statement)
    return TooFew(promised, values, guarantee.length).witness(m) if promised else None


def _plain(model: Model) -> Statement:
    wording = Wording(model=model.name, given={"eps": "real", "delta": "real"}, show="Pr(error(h) > eps) <= delta")
    return read_statement(wording, {model.name: model})
