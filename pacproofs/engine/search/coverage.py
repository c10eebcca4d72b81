"""What a search that found no counterexample covered, and what it left out."""

from collections.abc import Mapping
from dataclasses import dataclass

from pacproofs.core.exact.decimals import approximate, exact_text
from pacproofs.core.exact.reals import Rational, length
from pacproofs.core.logic.operators import EQUAL, TARGET, THE_SAMPLE
from pacproofs.core.logic.sorts import INT
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.search.evidence import Enumeration
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import Statement

MOST_RANGES_SHOWN = 6
TINY_SIZE, SHORT_SAMPLE = 2, 8  # most false statements hold up to these
FURTHER = 3
WHY_SKIPPED = {
    Status.TOO_LARGE: "too large to evaluate",
    Status.TOO_CLOSE: "too close to call",
    Status.BOUNDED: "known only between bounds",
}


@dataclass(frozen=True)
class Coverage:
    ranges: Mapping[str, tuple[Rational, Rational]]  # the least and the greatest value of each number
    most_atoms: int  # in a distribution that was written out
    families: tuple[str, ...]  # those that were evaluated in closed form
    skipped: Mapping[Status, int]  # the commonest first


def informative_cases(search: Search) -> list[Case]:
    """Return the cases on which the statement is true, without those whose one atom leaves nothing to chance."""
    if not search.is_about_chance:
        return list(search.evidence.true_cases)
    return [case for case in search.evidence.true_cases if _atoms(search, case) != 1]


def coverage(search: Search) -> Coverage:
    cases = informative_cases(search)
    ranges = {}
    if cases:
        for name in search.numbers.order:
            values = [case.values[name] for case in cases]
            ranges[name] = min(values), max(values)
    families = {case.family.name for case in cases if case.family and type(case.family) in search.families}
    return Coverage(
        ranges=ranges,
        most_atoms=max((_atoms(search, case) for case in cases if case.world), default=0),
        families=tuple(sorted(families)),
        skipped=dict(search.evidence.skipped.most_common()),
    )


def has_one_case(search: Search) -> bool:
    """Whether equations fix all of its numbers, and nothing else in it can vary."""
    equations = (needs for premise, needs in search.numbers.premises if premise.op is EQUAL)
    is_fixed = set(search.numbers.sorts) <= {name for needs in equations for name in needs}
    return is_fixed and not search.judge.statement.members and search.model is None


def stuck_size(search: Search) -> tuple[str, int] | None:
    """Return a whole number that stayed tiny though the premises let it be larger, with the most that it reached."""
    numbers, cases = search.numbers, informative_cases(search)
    for name in (name for name, sort in numbers.sorts.items() if sort == INT and cases):
        largest = max(cases, key=lambda case: abs(int(case.values[name]))).values
        most = int(largest[name])
        is_tiny = 0 <= most <= (SHORT_SAMPLE if name in numbers.lengths and search.is_about_chance else TINY_SIZE)
        if is_tiny and numbers.moved(largest, name, most + FURTHER):
            return name, most
    return None


def _atoms(search: Search, case: Case) -> int:
    if case.family:
        return case.family.atoms(search.sizes(case.values))
    return len(case.world.distribution.points) if case.world else 0


def coverage_text(covered: Coverage) -> str:
    """Word it as clauses to go at the end of a reason, each after a semicolon."""
    shown = list(covered.ranges.items())[:MOST_RANGES_SHOWN]
    reached = [_range_text(name, _short(low), _short(high)) for name, (low, high) in shown]
    if covered.most_atoms:
        noun = "atom" if covered.most_atoms == 1 else "atoms"
        reached.append(f"distributions of up to {covered.most_atoms} {noun}")
    if covered.families:
        noun = "family" if len(covered.families) == 1 else "families"
        reached.append(f"the {noun} {' and '.join(covered.families)}")
    skipped = [f"{count:,} {WHY_SKIPPED[status]}" for status, count in covered.skipped.items()]

    text = ""
    if reached:
        text += f"; it reached {', '.join(reached)}"
    if skipped:
        text += f"; it skipped {', '.join(skipped)}"
    return text


def enumeration_text(statement: Statement, enumeration: Enumeration) -> str:
    """Say which cases were all decided, as in "n from 1 to 3, every target"."""
    if enumeration.has_gaps:
        listed = ", ".join(f"({', '.join(map(str, values))})" for values in sorted(enumeration.values))
        parts = [f"({', '.join(enumeration.names)}) among {listed}"]
    else:
        columns = zip(*enumeration.values, strict=True)
        parts = [
            _range_text(name, str(min(column)), str(max(column)))
            for name, column in zip(enumeration.names, columns, strict=True)
        ]
    if TARGET in statement.free:
        parts.append("every target")
    if THE_SAMPLE in statement.free:
        parts.append("every sample")
    if statement.model and statement.model.learn is None and statement.is_about_learner:
        parts.append("every learner")
    parts += [f"every {var.name}" for var, over in statement.declared if over]
    return ", ".join(parts) or "the one case"


def _range_text(name: str, low: str, high: str) -> str:
    return f"{name} = {low}" if low == high else f"{name} from {low} to {high}"


def _short(value: Rational) -> str:
    """Write a short decimal exactly, and anything else to three figures, unless that would round it up to 1."""
    if length(value) < 50:
        text = exact_text(value)
        if "/" not in text and (len(text) < 8 or 0.99 < value < 1):
            return text
    return approximate(value, 3).replace("e+", "e")
