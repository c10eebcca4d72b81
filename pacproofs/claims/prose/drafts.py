"""Making a table of a link, with the variables, the conditions and the hints that belong to it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pacproofs.claims.prose.cases import is_about_chance
from pacproofs.claims.prose.defining import sorts_of
from pacproofs.claims.prose.names import Names, conjunction
from pacproofs.claims.prose.reasons import MOST_TERMS, Reasons
from pacproofs.claims.prose.written import Source, WrittenStep
from pacproofs.claims.schema import StepTable
from pacproofs.core.formula.written import Form, Loop, Name, Numeral, Written, walk
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import BOOL, NUMERIC, REAL
from pacproofs.core.logic.terms import Term
from pacproofs.core.logic.terms import walk as walk_term
from pacproofs.errors import InputError
from pacproofs.syntax.strict import strict

ABOUT_MASSES = ("union-bound", "independence", "product", "markov", "permutation", "quantile")


@dataclass(eq=False)
class Draft:
    tree: Written
    term: Term
    source: Source
    display: int | None  # the place of the display that it is a link of
    given: dict[str, str]
    when: Written | None
    hints: dict[str, Any] = field(default_factory=dict)  # by the keys of a step
    tags: list[str] = field(default_factory=list)  # of the displays that it says it uses
    narrowed: "Draft | None" = None

    @property
    def is_unconditional(self) -> bool:
        return not self.given and self.when is None

    @property
    def last_side(self) -> Written | None:
        return self.tree.args[-1] if isinstance(self.tree, Form) and self.tree.args else None

    def table(self, number: int) -> StepTable:
        when = None if self.when is None else strict(self.when)
        keys = {"id": str(number), "given": self.given, "when": when, "show": strict(self.tree)}
        return StepTable.model_validate({**keys, **self.hints})

    def step(self, number: int) -> WrittenStep:
        narrowed = replace(self.narrowed, hints=self.hints).table(number) if self.narrowed else None
        return WrittenStep(self.table(number), self.source, narrowed)


def draft_of(
    known: Names,
    tree: Written,
    conditions: Sequence[Written],
    source: Source,
    display: int | None,
    unmentioned: Sequence[str] = (),
) -> Draft:
    """It holds for all values of the fixed names that it mentions, and of those that are `unmentioned`."""
    fixed = known.given_for([tree, *conditions, *map(Name, unmentioned)])
    given = {name: strict(variable.kind) for name, variable in fixed.items() if variable.kind is not None}
    when = conjunction([*(condition for variable in fixed.values() for condition in variable.conditions), *conditions])
    return Draft(tree, known.term(tree), source, display, given, when)


def presupposed(known: Names, draft: Draft, in_hand: Iterable[str]) -> list[str]:
    """The names whose very existence tells of the link's numbers, as a g with error(g) > eps tells that eps < 1."""
    ours = {var.name for var in draft.term.free if var.sort in NUMERIC}
    names = []
    for name in in_hand:
        fixed = known.fixed[name]
        if name not in draft.given and ours & known.mentioned([*fixed.conditions, *filter(None, [fixed.kind])]):
            names.append(name)
    return names


def give_reasons(known: Names, draft: Draft, reasons: Reasons) -> None:
    """Add those of the hints that can bear on this link."""
    hints = draft.hints
    draft.tags += reasons.tags
    if "rule" not in hints and (rule := _rule_for(known, draft, reasons)):
        hints["rule"] = rule
        if rule == "derivative":
            hints["on"] = _varying(known, draft, reasons)
    if reasons.cited:
        hints["cite"] = list(dict.fromkeys([*hints.get("cite", []), *reasons.cited]))[-10:]
    for head, body, _ in reasons.values:
        with suppress(InputError):
            parameters = head.parameters
            value = known.read(body.text, sorts_of(known, parameters))
            if known.given_for([value]).keys() - set(parameters) <= _variables(known, draft):
                key = f"{head.whole_name}({', '.join(parameters)})" if parameters else head.whole_name
                hints["with"] = {**hints.get("with", {}), key: strict(value)}
    for typed in reasons.terms[-3 * MOST_TERMS :]:
        with suppress(InputError):
            value = known.read(typed)
            if _is_worth_trying(known, value) and known.given_for([value]).keys() <= _variables(known, draft):
                hints["terms"] = list(dict.fromkeys([*hints.get("terms", []), strict(value)]))[-MOST_TERMS:]


def _variables(known: Names, draft: Draft) -> set[str]:
    return {*draft.given, *known.statement.scope.variables}


def _is_worth_trying(known: Names, tree: Written) -> bool:
    """A term that the prover could not guess: no statement, no probability, and more than a variable or a number."""
    if isinstance(tree, Numeral) or (isinstance(tree, Name) and tree.id not in known.scope.lets):
        return False
    term = known.term(tree, None)
    return term.sort != BOOL and not is_about_chance(term)


def _rule_for(known: Names, draft: Draft, reasons: Reasons) -> str | None:
    has_mass = any(part.op is ops.MEAN for part in walk_term(draft.term))
    fitting = [rule for rule in reasons.rules if has_mass or rule not in ABOUT_MASSES]
    fitting = [rule for rule in fitting if rule != "derivative" or _varying(known, draft, reasons)]
    if not fitting:
        return None
    has_mean = any(part == Name("E") or (isinstance(part, Loop) and part.op == "E") for part in walk(draft.tree))
    return "product" if fitting[-1] == "independence" and has_mean else fitting[-1]


def _varying(known: Names, draft: Draft, reasons: Reasons) -> str | None:
    """The variable of a derivative: the one that the words name, or else the only real one, or else t or x."""
    reals = sorted(var.name for var in draft.term.free if var.sort == REAL)
    if reasons.on and known.meant(reasons.on) in reals:
        return known.meant(reasons.on)
    usual = [name for name in ("t", "x", "lambda", "s", "u", "y") if name in reals]
    return reals[0] if len(reals) == 1 else next(iter(usual), None)
