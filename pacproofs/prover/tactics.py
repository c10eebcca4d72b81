"""Guessing the terms to which a step's rule applies. The kernel checks every guess, so none of this is trusted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, product
from typing import Any

from pacproofs.errors import Refused
from pacproofs.formula.text import text
from pacproofs.formula.tree import (
    COMPARISONS,
    NUMERIC,
    POINTS,
    TARGET,
    TRUE,
    Bind,
    Call,
    Formula,
    conjuncts,
    implies,
    logic,
    operator,
    parts,
    size_of,
    walk,
)
from pacproofs.models import Model
from pacproofs.prover.kernel import EVENTS, MEANS, ONE, TWO, ZERO, Code, Proof
from pacproofs.prover.sequent import Sequent
from pacproofs.prover.solver import EFFORTS, Answer

Guess = tuple[tuple[Any, ...], dict[str, Any]]

MOST_GUESSES = 24
MOST_THOROUGH = 3


class Terms:
    """The terms of a goal, and then of the steps that it uses."""

    def __init__(self, goal: Sequent, known: Sequence[Sequent]) -> None:
        self.known, self.goal = known, goal.show
        self.formulas = [goal.show, *(sequent.show for sequent in known), *goal.premises]

    def of(self, *ops: str, in_goal: bool = False) -> list[Bind]:
        found = (term for formula in self.formulas[: 1 if in_goal else None] for term in _outermost(formula))
        return list(dict.fromkeys(term for term in found if isinstance(term, Bind) and term.op in ops))

    def sides(self, in_goal: bool = False) -> list[tuple[Formula, Formula]]:
        """The smaller and the larger side of each comparison. An equation counts both ways."""
        nodes = [node for formula in self.formulas[: 1 if in_goal else None] for node in walk(formula)]
        links = [node for node in nodes if isinstance(node, Call) and node.op in COMPARISONS]
        pairs = [(link.args[0], link.args[1]) for link in links]
        return list(dict.fromkeys(pairs + [(link.args[1], link.args[0]) for link in links if link.op == "=="]))

    def levels(self, like: Formula) -> list[Formula]:
        """The plain numbers that terms like this one are compared with, those of the goal's own events included."""
        pairs = [pair for a, b in self.sides() for pair in ((a, b), (b, a))]
        ranked = sorted(pairs, key=lambda pair: operator(pair[0]) != operator(like))
        return list(dict.fromkeys(b for _, b in ranked if _is_plain(b)))

    def shares(self, total: Bind) -> list[Formula]:
        """Each plain side of the goal, divided among the terms of a sum."""
        plain = (side for pair in self.sides(in_goal=True) for side in pair if _is_plain(side))
        return [Call("/", (side, size_of(total.over)), "real") for side in plain]


def _outermost(node: Formula) -> Iterator[Formula]:
    """The subterms that hold no bound variable."""
    return (term for term in walk(node) if not any("#" in name.id for name in term.free))


def _is_plain(term: Formula) -> bool:
    return not any(isinstance(part, Bind) for part in walk(term)) and all(
        name.sort in NUMERIC and "#" not in name.id for name in term.free
    )


def _guess(*terms: Any, **options: Any) -> Guess:
    return terms, options


def _monotonicity(terms: Terms) -> Iterator[Guess]:
    every = terms.of(*MEANS, "sum")
    for small, large in terms.sides(in_goal=True):
        yield from (_guess(space, small, large) for space in (small, large) if space in every)
    for mean in terms.of(*MEANS, "sum", in_goal=True):
        others = [other for other in every if other != mean and other.over == mean.over]
        for other in [*others, *([] if mean.op == "sum" else [ZERO, ONE, *terms.levels(mean)])]:
            yield from (_guess(mean, mean, other), _guess(mean, other, mean))


def _complement(terms: Terms) -> Iterator[Guess]:
    for first, second in product(terms.of(*EVENTS, in_goal=True), terms.of(*EVENTS)):
        if first != second and first.op == second.op:
            yield _guess(first, second)


def _union_bound(terms: Terms) -> Iterator[Guess]:
    totals = [
        *terms.of("sum"),
        *(term for formula in terms.formulas for term in _outermost(formula) if operator(term) == "+"),
    ]
    yield from (_guess(*pair) for pair in product(terms.of(*EVENTS), totals))


def _sum_bound(terms: Terms) -> Iterator[Guess]:
    sums = terms.of("sum")
    for total in sums:
        for bound in [*terms.levels(total.body)[:4], *terms.shares(total), ONE]:
            yield _guess(total, bound)
            if total.var.sort == TARGET.sort and any(TARGET in parts(term) for f in terms.formulas for term in walk(f)):
                yield _guess(total, bound, spare=TARGET)
    yield from (_guess(total, bound, upper=False) for total in sums for bound in terms.levels(total.body)[:4])


def _independence(terms: Terms) -> Iterator[Guess]:
    for chance in terms.of("Pr"):
        own = [
            Bind(
                "mass",
                loop.var,
                POINTS,
                TRUE,
                implies(loop.where, loop.body if loop.op == "all" else logic("not", loop.body)),
                sort="real",
            )
            for loop in walk(chance.body)
            if isinstance(loop, Bind) and loop.op in ("all", "any") and loop.over == chance.var
        ]
        for each, upper in product([*terms.of("mass"), *own], (True, False)):
            yield _guess(chance, each, upper=upper)


def _quantile(terms: Terms) -> Iterator[Guess]:
    for cut, strip in product(terms.of("quantile"), terms.of("mass")):
        if cut in walk(strip):
            closed_first = any(operator(part) == "<=" and parts(part)[1] == cut for part in walk(strip))
            yield _guess(cut, strip, closed=closed_first)


def _linearity(terms: Terms) -> Iterator[Guess]:
    sides = [side for pair in terms.sides() for side in pair if not _is_plain(side)]
    combinations = dict.fromkeys([*terms.of("sum"), *(side for side in sides if side in _outermost(side))])
    yield from (_guess(mean, other) for mean, other in product(terms.of(*MEANS), combinations) if other != mean)


def _markov(terms: Terms) -> Iterator[Guess]:
    for mean, chance in product(terms.of("E", "integral"), terms.of(*EVENTS)):
        if mean.over == chance.over:
            own = [side for side in parts(chance.body) if operator(chance.body) in COMPARISONS and _is_plain(side)]
            levels = list(dict.fromkeys([*own, *terms.levels(mean.body)]))
            yield from (_guess(mean, chance, level, *top) for level in levels[:4] for top in ([], [ONE]))
            yield from (_guess(mean, chance, *pair) for pair in permutations(levels[:4], 2))


def _max_at_least_mean(terms: Terms) -> Iterator[Guess]:
    return map(_guess, terms.of("sum"))


def _pairing(terms: Terms) -> Iterator[Guess]:
    for total in terms.of("sum"):
        means = terms.shares(total)
        for together, sequent in product([ONE, *(Call("*", (TWO, mean), "real") for mean in means)], terms.known):
            for index, partner in product(sequent.variables, dict.fromkeys(_outermost(sequent.show))):
                alike = index.sort == partner.sort == total.var.sort
                if alike and index != partner and index in partner.free and operator(partner) != "learned":
                    yield _guess(total, index, partner, together)


def _counting(terms: Terms) -> Iterator[Guess]:
    """A code is read off a known statement of the form all(value in values for index in indices)."""
    for size in (term for term in _outermost(terms.goal) if operator(term) == "size"):
        codes = [
            Code(member, loop.var, loop.over, parts(fact)[0], parts(fact)[1])
            for sequent in terms.known
            for member in sequent.variables
            if logic("in", member, parts(size)[0]) in sequent.premises
            for loop in conjuncts(sequent.show)
            if isinstance(loop, Bind) and loop.op == "all"
            for fact in conjuncts(loop.body)
            if operator(fact) == "in" and member in fact.free
        ]
        arranged = [[replace(code, distinct=code is chosen) for code in codes] for chosen in codes]
        yield from (_guess(parts(size)[0], option) for option in [*arranged, codes] if codes)


GUESSES: dict[str, Callable[[Terms], Iterable[Guess]]] = {
    "monotonicity": _monotonicity,
    "complement": _complement,
    "union-bound": _union_bound,
    "sum-bound": _sum_bound,
    "independence": _independence,
    "quantile": _quantile,
    "linearity": _linearity,
    "markov": _markov,
    "max-at-least-mean": _max_at_least_mean,
    "pairing": _pairing,
    "counting": _counting,
}


def prove_by(rule: str, model: Model | None, goal: Sequent, known: Sequence[Sequent]) -> tuple[Answer, str]:
    """Apply the rule wherever it will go, until the goal follows. If it does not, say what was missing."""
    proof, unshown, applied = Proof(model, goal, known), list[tuple[Guess, Formula]](), False

    def attempt(guess: Guess, thorough: bool) -> Answer | None:
        nonlocal applied
        try:
            missing = proof.apply(rule, *guess[0], thorough=thorough, **guess[1])
        except Refused:
            return None
        if missing is not None:
            unshown.append((guess, missing))
            return None
        applied, answer = True, proof.conclude(EFFORTS[:1])
        return answer if answer.follows else None

    for guess in islice(GUESSES[rule](Terms(goal, known)), MOST_GUESSES):
        if answer := attempt(guess, False):
            return answer, ""
    for guess, _ in unshown[:MOST_THOROUGH]:
        if answer := attempt(guess, True):
            return answer, ""
    if applied:
        return proof.conclude(), f"the rule {rule} applies, but the step was not shown to follow from it"
    if unshown:
        return proof.conclude(), f"the rule {rule} needs {text(unshown[0][1])}, which was not shown"
    return proof.conclude(), f"the rule {rule} fits no term of this step or of those that it uses"
