"""Choosing the functions, vectors and sets of vectors that a statement speaks of, with the numbers and a world.

All is made from a stream of choices, and the least choices give the simplest case. Hypothesis steers and shrinks those.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from math import inf
from typing import TypeVar

from pacproofs.core.exact import decimals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.numbers import ABS, INEQUALITIES
from pacproofs.core.logic.operators import EQUAL
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.evaluate.case import Case, Row
from pacproofs.engine.evaluate.judge import UNINFORMATIVE
from pacproofs.engine.search import cases
from pacproofs.engine.search.coins import CHANCES, coin
from pacproofs.engine.search.fitting import Fitter
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.state import Search
from pacproofs.errors import NoValue
from pacproofs.models.scene import Pick
from pacproofs.support import budget

T = TypeVar("T")

SIZES = (2, 1, 3, 2, 4, 3, 6, 10)  # that a whole number is wanted near
LONGEST_ROW = 32
MOST_IN_A_SET = 3  # functions that are drawn
MOST_BINDINGS = 12  # of the other members, among which one is looked at
RARE = (Fraction(1, 2), 2, Fraction(1, 10), Fraction(-1, 2), 3, 10, Fraction(1, 100), -10)
UNMET = 3 * UNINFORMATIVE  # the score of each premise that a case does not meet


def drawn_case(search: Search, pick: Pick) -> tuple[Case, Fitter] | None:
    """A case that may not yet meet the premises about its functions."""
    values = _drawn_values(search, pick)
    if not search.numbers.is_complete(values):
        return None
    world = None
    if search.model and pick(0, 2) < 2:
        world = coin(search, values, _one_of(pick, CHANCES))
    case = Case(values, world) if world else cases.with_random_world(search, values, pick)
    if case is None:
        return None
    case = replace(case, functions=dict.fromkeys(search.judge.domains, ((0,),)))
    lengths = _lengths(search, case)
    if not lengths:
        return None
    place = pick(0, len(lengths) - 1)
    functions = {}
    for name, length in lengths[place].items():
        usual = ends(search, case, name)
        is_a_set = search.judge.domains[name].is_a_set
        functions[name] = _drawn_set(pick, length, usual) if is_a_set else (_drawn_row(pick, length, usual),)
    return replace(case, functions=functions), Fitter(search, place)


def score_at_the_edges(search: Search, case: Case, fitter: Fitter) -> float | None:
    """Fit the case to the premises, and turn each knob to the edge that is nearer to failing. Infinite if it fails."""
    search.last_failure = None
    case, unmet = fitter.fitted(case)
    if unmet:
        return UNMET * unmet
    best = search.attempt(case)
    for place in reversed(range(len(fitter.knobs(case)))):
        for edge in () if search.last_failure else fitter.edges(fitter.knobs(case)[place]):
            score = None if search.last_failure else search.attempt(edge)
            if score is not None and (best is None or score > best):
                case, best = edge, score
    return inf if search.last_failure else best


def two_valued(search: Search, case: Case) -> Iterator[Case]:
    """Yield the case with each function at one end of its range on the first member, and at another on the rest."""
    case = replace(case, functions=dict.fromkeys(search.judge.domains, ((0,),)))
    choices = []
    for name in case.functions:
        stated = ends(search, case, name)
        low, *_, high = sorted(stated if len(stated) > 1 else {*stated, 0, 1})
        choices.append([((low, high),), ((high, low),)])
    for rows in islice(product(*choices), 2):
        fitted, unmet = Fitter(search).fitted(replace(case, functions=dict(zip(case.functions, rows, strict=True))))
        if not unmet:
            yield fitted


def ends(search: Search, case: Case, name: str) -> list[Rational]:
    """The numbers that the premises on this function compare something with, and their opposites under `abs`."""
    about_it = (premise for premise in search.judge.statement.premises if name in {var.name for var in premise.free})
    comparisons = (term for premise in about_it for term in walk(premise) if term.op in (*INEQUALITIES, EQUAL))
    found: list[Rational] = []
    for comparison in comparisons:
        for side, other in (comparison.parts, comparison.parts[::-1]):
            if _is_a_number(search, side) and not _is_a_number(search, other):
                with suppress(NoValue):
                    end = decimals.simplest(*decimals.ends(search.judge.number(side, Case(case.values))))
                    found += [end, -end] if other.op is ABS else [end]
    return list(dict.fromkeys(found))


def _is_a_number(search: Search, term: Term) -> bool:
    return term.sort in NUMERIC and not term.loose and all(var.name in search.numbers.sorts for var in term.free)


def _drawn_values(search: Search, pick: Pick) -> Values:
    """Small whole numbers, since a function has a value for each member, and any real ones that are worth a try."""
    values: dict[str, Rational] = {}
    for name in search.numbers.order:
        options = search.numbers.choices(name, values).every
        if not options:
            break
        if search.numbers.sorts[name] == INT:
            wanted = _one_of(pick, SIZES)
            values[name] = min(options, key=lambda option: abs(int(option) - wanted))
        else:
            values[name] = _one_of(pick, sorted(options, key=lambda option: option != 1)[:40])
    return values


def _lengths(search: Search, case: Case) -> list[dict[str, int]]:
    """For each of the first few values of the other members, how many values each function needs."""
    judge, lengths = search.judge, []
    run = judge.run(case, fuel=budget.PREMISE, lenient=True)
    with suppress(NoValue):
        for _ in islice(judge.bindings(run), MOST_BINDINGS):
            lengths.append(
                {name: max(1, len(domain.first(run, LONGEST_ROW))) for name, domain in judge.domains.items()}
            )
    search.spend(budget.PREMISE - run.fuel + 10)
    return lengths


def _drawn_set(pick: Pick, length: int, usual: Sequence[Rational]) -> tuple[Row, ...]:
    """A few functions, perhaps with the opposite of each, or with each turned round in every way."""
    rows = [_drawn_row(pick, length, usual) for _ in range(pick(1, MOST_IN_A_SET))]
    if pick(0, 2) == 2:
        first = (*rows[0], *[rows[0][-1]] * length)[:length]
        rows = [(*first[place:], *first[:place]) for place in range(length)]
    opposites = [tuple(-value for value in row) for row in rows] if pick(0, 1) == 0 else []
    return (*rows, *opposites)


def _drawn_row(pick: Pick, length: int, usual: Sequence[Rational]) -> Row:
    """A constant, a step, spikes at even distances, plain values, any values, or a progression."""
    plain = list(dict.fromkeys([*usual, 1, 0, -1]))
    every = list(dict.fromkeys([*plain, *RARE]))
    match pick(0, 7):
        case 0:
            return (_one_of(pick, plain),)
        case 1 | 2 as shape:
            first, rest = (_one_of(pick, plain if shape == 1 else every) for _ in range(2))
            return (*[first] * pick(1, max(1, length - 1)), rest)
        case 3:
            distance = pick(2, max(2, min(length, 5)))
            return tuple(int(place % distance == 0) for place in range(length))
        case 4 | 5:
            return tuple(_one_of(pick, plain) for _ in range(length))
        case 6:
            return tuple(_one_of(pick, every) for _ in range(length))
    ratio = _one_of(pick, (Fraction(1, 2), Fraction(2), Fraction(-1), None))
    return tuple(ratio**place if ratio else Fraction(1, place + 1) for place in range(length))


def _one_of(pick: Pick, options: Sequence[T]) -> T:
    return options[pick(0, len(options) - 1)]
