"""Bracketing the number of examples that is really needed: a hard world from below, and a theorem from above."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import Field

from pacproofs.calculator.enough import Theorem, theorems_for
from pacproofs.calculator.guarantee import Guarantee, Values
from pacproofs.calculator.too_few import TooFew
from pacproofs.calculator.values import LARGEST_M, least_whole
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.engine.statement import Statement, read_statement
from pacproofs.errors import InputError, TooLarge
from pacproofs.models import Model
from pacproofs.report import Record, Result, Verdict, Witness, Wording

Check = Callable[[Claim], Result]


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
    proved_because: str | None = None  # why that claim applies, if it is about any class of some kind


def true_size(
    claim: Claim, statement: Statement, guarantee: Guarantee, library: Library, values: Values, check: Check
) -> TrueSize | None:
    """None if the claim promises nothing that a hard world could break."""
    model, targets, length = statement.model, guarantee.targets(values), guarantee.length
    promises = {claim.id: int(values[length])}  # how many examples each claim says are enough
    sharper, others = library.sharper(claim), list[tuple[int, Theorem]]()
    if model and targets and not guarantee.conditions:
        eps, delta = targets
        fixed = {**{size: values[size] for size in model.sizes}, "eps": eps, "delta": delta}
        low, witness = TooFew(pac_statement(model), {**fixed, "m": values["m"]}).low_end()
        for link in sharper:
            known = min(m for m in [*promises.values(), LARGEST_M] if m >= low)
            promise = _promise(link, model, fixed, low, known)
            if promise is not None:
                promises[link.id] = promise
        others = _promises_of_theorems(library, model, fixed, low)
    elif promised := guarantee.without_sample_size(statement):
        low, witness = TooFew(promised, values, length).low_end()
    else:
        return None

    # A sharper claim is solved only from low - 1 up, where the witness lies.
    too_bold = [name for name, m in promises.items() if m == low - 1 or (m < low and name == claim.id)]
    claims = {link.id: link for link in (*sharper, claim)}
    standing: dict[str, Verdict] = {}  # from the least m up, as far as the first that is proved
    elsewhere: dict[str, Witness] = {}
    proved = None
    for name in sorted((name for name, m in promises.items() if m >= low), key=promises.__getitem__):
        result = result_of(claims[name], check)
        if result.verdict == Verdict.REFUTED and result.witness:
            elsewhere[name] = result.witness
            continue
        standing[name] = result.verdict
        if result.verdict == Verdict.PROVED:
            proved = name
            break
    because = None
    for m, theorem in others:
        if proved and promises[proved] <= m:
            break
        verdict = result_of(theorem.claim, check).verdict
        if theorem.claim.id not in elsewhere and verdict == Verdict.PROVED:
            proved, because = theorem.claim.id, theorem.because
            promises[proved], standing[proved] = m, verdict
            break
    best = min(standing, key=lambda name: (promises[name], name != proved), default=None)
    return TrueSize(
        low=low,
        high=promises[best] if best else None,
        witness=witness,
        claim=best,
        refuted=[*too_bold, *elsewhere],
        elsewhere=elsewhere,
        verdict=standing[best] if best else None,
        proved_high=promises[proved] if proved else None,
        proved_by=proved,
        proved_because=because,
    )


def _promises_of_theorems(library: Library, model: Model, fixed: Values, low: int) -> list[tuple[int, Theorem]]:
    """The m of each theorem that promises the same of this learner, from the least. None can be below `low`."""
    promises = []
    for theorem in theorems_for(library, model, {size: int(fixed[size]) for size in model.sizes}):
        values = {**theorem.sizes, "eps": fixed["eps"], "delta": fixed["delta"]}
        with suppress(InputError, TooLarge):
            guarantee = Guarantee(theorem.claim.statement)
            has_our_variables = guarantee.statement.numbers.keys() == {*values, "m"} and not guarantee.conditions
            if has_our_variables and guarantee.targets(values) == (fixed["eps"], fixed["delta"]):
                m = guarantee.solve("m", values)
                promises += [(int(m), theorem)] if m is not None and m >= low else []
    return sorted(promises, key=lambda promise: promise[0])


def _promise(link: Claim, model: Model, fixed: Values, low: int, known: int) -> int | None:
    """The least m that a sharper claim says is enough, if that is no more than the `known` one."""
    guarantee = Guarantee(link.statement)
    if link.statement.model is not model or guarantee.statement.numbers.keys() != {*fixed, "m"}:
        cause = f"sharper: '{link.id}' has another model or other variables"
        raise InputError(cause, "remove the link", code="not-sharper")
    targets = guarantee.targets(fixed)
    if targets not in (None, (fixed["eps"], fixed["delta"])) or guarantee.threshold is None:
        cause = f"sharper: '{link.id}' does not bound Pr(error(h) > eps)"
        raise InputError(cause, "remove the link", code="not-sharper")
    if targets is None:
        return None
    with suppress(TooLarge):
        return least_whole(lambda m: guarantee.holds({**fixed, "m": m}), max(0, low - 1), known)
    return None


def result_of(claim: Claim, check: Check) -> Result:
    """The built-in claims about the built-in learners are checked before each release, and not on each call."""
    if claim.is_pinned and claim.table.expect:
        return Result(id=claim.id, verdict=Verdict(claim.table.expect), reason="")
    return check(claim)


def pac_statement(model: Model) -> Statement:
    """That its learner is probably approximately correct, with no premise."""
    wording = Wording(model=model.name, given={"eps": "real", "delta": "real"}, show="Pr(error(h) > eps) <= delta")
    return read_statement(wording, {model.name: model})
