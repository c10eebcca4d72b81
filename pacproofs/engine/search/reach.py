"""How far a search that found nothing went, and what it left out."""

from pacproofs.core.exact.decimals import approximate, exact_text
from pacproofs.core.exact.reals import Rational, length
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search.hunt import Search

MOST_NAMED = 6


def _atoms(search: Search, case: Case) -> int:
    if case.family:
        return case.family.atoms(search.sizes(case.values))
    return len(case.world.distribution.points) if case.world else 0


def telling(search: Search) -> list[Case]:
    """The cases that held, without those that leave nothing to chance."""
    return [case for case in search.evidence.held if not search.is_about_chance or _atoms(search, case) != 1]


def reach_text(search: Search) -> str:
    cases, spans = telling(search), []
    for name in search.numbers.order[:MOST_NAMED] if cases else ():
        low, high = (_short(end(case.values[name] for case in cases)) for end in (min, max))
        spans.append(f"{name} = {low}" if low == high else f"{name} from {low} to {high}")
    if listed := max((_atoms(search, case) for case in cases if case.world), default=0):
        spans.append(f"distributions of up to {listed} atom{'s' * (listed > 1)}")
    if families := sorted({case.family.name for case in cases if type(case.family) in search.families and case.family}):
        spans.append(f"the famil{'ies' if families[1:] else 'y'} {' and '.join(families)}")
    skipped = [f"{count:,} {why}" for why, count in search.evidence.skipped.most_common()]
    return f"; it reached {', '.join(spans)}" * bool(spans) + f"; it skipped {', '.join(skipped)}" * bool(skipped)


def _short(value: Rational) -> str:
    if length(value) < 50 and "/" not in (text := exact_text(value)) and (len(text) < 8 or 0.99 < value < 1):
        return text
    return approximate(value, 3).replace("e+", "e")
