"""A statement as the prover sees it, and what holds in every model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from pacproofs.formula.tree import (
    SAMPLE,
    SAMPLE_SIZE,
    SAMPLES,
    TARGET,
    Call,
    Formula,
    Name,
    Num,
    conjunction,
    for_all,
    implies,
    logic,
    operator,
    same,
    substitute,
    walk,
)
from pacproofs.models import Model
from pacproofs.prover.normal import normal


@dataclass(frozen=True)
class Sequent:
    """For all values of `variables` that make the premises true, so is `show`.

    Any other variable, such as eps or the target, stays fixed throughout one proof.
    """

    variables: tuple[Name, ...]
    premises: tuple[Formula, ...]
    show: Formula

    @classmethod
    def of(cls, given: Iterable[tuple[Name, Formula | None]], premises: Iterable[Formula], show: Formula) -> "Sequent":
        listed = list(given)
        memberships = [logic("in", name, over) for name, over in listed if over]
        return cls(tuple(name for name, _ in listed), tuple(map(normal, [*memberships, *premises])), normal(show))

    def at(self, values: Mapping[Name, Formula]) -> "Sequent":
        """The special case in which some variables are these terms, provided that the terms have values."""
        terms = [value for value in values.values() if not isinstance(value, Name | Num)]
        have_values = [same(term, term) for term in terms]
        premises = [*have_values, *(substitute(premise, values) for premise in self.premises)]
        rest = [(name, None) for name in self.variables if name not in values]
        return Sequent.of(rest, premises, substitute(self.show, values))

    def formulas(self) -> list[Formula]:
        """The sequent as a hypothesis: for variables of the same names, which helps Z3, and for all values."""
        guard = conjunction(*self.premises)
        general = special = implies(logic("holds", guard), self.show) if self.premises else self.show
        for name in reversed(self.variables):
            general = for_all(name, Call("anything", (), f"set[{name.sort}]"), general)
        return [special, general] if self.variables else [special]


def setting(model: Model | None, formulas: Iterable[Formula]) -> list[Formula]:
    """What the model promises about those of its own names that the formulas use."""
    if model is None:
        return []
    listed = list(formulas)
    free = {name for formula in listed for name in formula.free}
    used = {operator(node) for formula in listed for node in walk(formula)}
    known = [_at_least(SAMPLE_SIZE, model.least_m)]
    for size in model.sizes:
        counted = (
            Call("size", (Call(size[5:-1], (), model.primitives[size[5:-1]].gives),), "int") if "(" in size else None
        )
        known.append(_at_least(counted or Name(size, "int"), 1))
    if TARGET in free or model.targets in used:
        known.append(logic("in", TARGET, Call(model.targets, (), "set[concept]")))
    if "H" in used and model.targets == "H" and "H" not in model.infinite:
        known.append(_at_least(Call("size", (Call("H", (), "set[concept]"),), "int"), 1))
    if SAMPLE in free:
        known.append(logic("in", SAMPLE, SAMPLES))
    return known


def _at_least(term: Formula, least: int) -> Formula:
    return logic("<=", Num(Fraction(least)), term)
