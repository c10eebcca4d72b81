"""Comparing sums and products term by term.

All the sums of a comparison are gathered into one, over all their members. It is enough that each term of that is
at most 0. That covers linearity, a sum over a subset, a term and its sum, and the size of a union.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, DIVIDE, GREATER, LESS, MULTIPLY, SUBTRACT, is_arithmetic
from pacproofs.core.logic.operators import ONE, SUM, ZERO, call, equal
from pacproofs.core.logic.sorts import SAMPLE
from pacproofs.core.logic.terms import Bind, Operator, Term, Var, bind, fresh, substitute, walk
from pacproofs.engine.tactics.algebra.polynomials import expanded
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds import laws
from pacproofs.engine.tactics.folds.conditions import derived, follows, justified, with_identity
from pacproofs.engine.tactics.folds.normal import as_a_sum, outer_folds, sides
from pacproofs.engine.tactics.folds.relations import distance, moved
from pacproofs.engine.tactics.folds.summands import Expansion, added, guarded, negative, times
from pacproofs.engine.tactics.normal import ground_terms

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover

Prove = Callable[[Context, Term], Theorem | None]
MOST_MEMBERS_APART = 3


def is_a_sum(term: Term) -> bool:
    return term.op is SUM or (term.op is ops.SIZE and term.parts[0].sort != SAMPLE)


def as_a_loop(total: Term) -> Bind:
    """A size is a sum of 1s."""
    over = total.parts[0]
    return total if isinstance(total, Bind) else bind(SUM, Var("i", ops.member_sort(over)), over, ONE)


def term_of(total: Term, member: Term) -> Term:
    return total.at(member) if isinstance(total, Bind) else ONE


@dataclass(frozen=True)
class Combination:
    """Sums or sizes with their coefficients, and what is left besides."""

    parts: tuple[tuple[Term, Term], ...]
    rest: Term = ZERO
    share: Term = ZERO  # of the rest, which is added to each term
    apart: tuple[Term, ...] = ()  # members whose terms are left out of the comparison

    @staticmethod
    def of(difference: Term, is_a_part: Callable[[Term], bool]) -> "Combination":
        """Of two sums that are multiplied, one is the coefficient of the other. A size is taken as the sum."""
        parts, rest = [], []
        for summand in Expansion(lambda term: any(map(is_a_part, outer_folds(term)))).summands(difference):
            factors = sorted(summand.factors, key=lambda factor: (not is_a_part(factor), factor.op is not ops.SIZE))
            if factors and is_a_part(factors[0]):
                parts.append((factors[0], guarded(times(summand.coefficient, *factors[1:]), summand.guards)))
            else:
                rest.append(guarded(times(summand.coefficient, *factors), summand.guards))
        return Combination(tuple(parts), added(rest))

    @cached_property
    def collections(self) -> list[Term]:
        return list(dict.fromkeys(total.parts[0] for total, _ in self.parts))

    @cached_property
    def over(self) -> Term:
        """A collection that has all the members."""
        wholes = [
            each for each in self.collections if each.op is not ops.FILTER or each.parts[0] not in self.collections
        ]
        return reduce(lambda a, b: call(ops.UNION, a, b), wholes)

    def term(self, member: Var) -> Term:
        return added([*(times(factor, self.part(total, member)) for total, factor in self.parts), self.share])

    def part(self, total: Term, member: Var) -> Term:
        over = total.parts[0]
        return guarded(term_of(total, member), [] if over == self.over else [call(ops.IN, member, over)])


def combinations(difference: Term, context: Context) -> Iterator[Combination]:
    """The ways to gather the sums of a difference into one, the likeliest first."""
    totals = [fold for fold in outer_folds(difference) if is_a_sum(fold)]
    if not totals:
        return
    lead = max(totals, key=lambda total: (_inner_sums(total), total.op is SUM))
    over = lead.parts[0]
    alike = Combination.of(difference, lambda term: is_a_sum(term) and term.parts[0].sort == over.sort)
    same = Combination.of(difference, lambda term: is_a_sum(term) and term.parts[0] == over)
    if alike.parts and alike != same and over.sort != SAMPLE:
        yield from _with_the_rest_placed(alike, context)
        # The other sums may be constants in each term.
        if same.parts and (share := share_of(same.rest, over, context.premises)):
            yield replace(same, share=share)
    elif same.parts:
        yield from _with_the_rest_placed(same, context)


def _inner_sums(total: Term) -> int:
    return sum(term.op is SUM for term in walk(total))


def _with_the_rest_placed(combination: Combination, context: Context) -> Iterator[Combination]:
    """The rest may be some of the terms, or be shared among them all, or have the right sign by itself."""
    rest, over = combination.rest, combination.over
    if rest == ZERO:
        yield combination
        return
    written = [member for total, _ in combination.parts for member in members_written(total, rest, context)]
    apart = tuple(dict.fromkeys([*_odd_ends(combination.collections), *written]))[:MOST_MEMBERS_APART]
    if apart and over.sort != SAMPLE:
        yield replace(combination, apart=apart)
    if share := share_of(rest, over, context.premises):
        yield replace(combination, share=share)
        return
    yield combination
    if len(combination.parts) == 1 and over.op is not ops.FILTER:
        yield replace(combination, share=call(DIVIDE, rest, call(ops.SIZE, over)))


def share_of(whole: Term, over: Term, premises: Sequence[Term]) -> Term | None:
    """The whole divided by the number of members, if that is a factor of it."""
    for count in _counts(over, premises):
        share = expanded(whole).divided_by(expanded(count))
        if share is not None and not _divides_by(share.as_term(), count):
            return share.as_term()
    return None


def _divides_by(term: Term, count: Term) -> bool:
    return any(part.op is DIVIDE and count in walk(part.parts[1]) for part in walk(term))


def _counts(over: Term, premises: Sequence[Term]) -> Iterator[Term]:
    """What the number of members may be called."""
    if over.op is ops.RANGE:
        low, high = over.parts
        if distance(low, high) != 0:
            yield expanded(call(SUBTRACT, high, low)).as_term()
    for premise in premises:
        if premise.op is ops.IN and premise.parts[0] == over and premise.parts[1].op is ops.SAMPLES:
            yield premise.parts[1].parts[0]
    if over.op is ops.FILTER:
        yield from _counts(over.parts[0], premises)
    else:
        yield call(ops.SIZE, over)


def _odd_ends(collections: Sequence[Term]) -> Iterator[Term]:
    """The few members that one range has and another lacks."""
    ranges = [collection.parts for collection in collections if collection.op is ops.RANGE]
    for low, high in ranges:
        for other_low, other_high in ranges:
            yield from (moved(low, steps) for steps in range(distance(low, other_low) or 0))
            yield from (moved(other_high, steps) for steps in range(distance(other_high, high) or 0))


def members_written(total: Term, formula: Term, context: Context) -> list[Term]:
    """The members whose terms, or telling parts of them, the formula has. For a count, any that is in hand."""
    over = total.parts[0]
    member = fresh(Var("i", ops.member_sort(over)), total, formula)
    body = term_of(total, member)
    seen = ground_terms(formula)
    if member not in body.free or ops.is_indicator(body):
        in_hand = (var for premise in context.premises if premise.op is ops.IN for var in premise.parts[:1])
        return [
            var for var in dict.fromkeys(in_hand) if var.sort == member.sort and var not in total.free | {ops.TARGET}
        ]
    telling = [part for part in walk(body) if member in part.free and not part.loose and _is_telling(part, body)]
    written = (part for part in walk(formula) if part.sort == member.sort and not part.loose)
    return [
        value for value in dict.fromkeys(written) if any(substitute(part, {member: value}) in seen for part in telling)
    ]


def _is_telling(part: Term, body: Term) -> bool:
    is_ring = part.op is None or (is_arithmetic(part.op) and bool(getattr(part.op, "smt", "")))
    return part == body or not is_ring


def compared(
    prover: "Prover", context: Context, combination: Combination, relation: Operator, prove: Prove
) -> list[Theorem]:
    """Theorems that compare the combination with 0, if each of its terms compares so. The relation is ==, <= or <."""
    over = combination.over
    variable = next((total.hint for total, _ in combination.parts if isinstance(total, Bind)), None)
    variable = variable or Var("i", ops.member_sort(over))
    variable = fresh(variable, *(term for part in combination.parts for term in part), combination.rest)
    member, inside = context.under(ops.for_all(variable, over, call(ops.DEFINED, combination.term(variable))))
    others = [call(ops.NOT, equal(member, one)) for one in combination.apart]
    term = combination.term(member)
    each = prove(inside.supposing(*others), _pointwise(combination, member, relation))
    if each is None:
        return []
    total = bind(SUM, member, over, guarded(term, others))
    parts = [*_taken_apart(combination, total, member)]
    value = _value(combination, member)
    bounds = [_from_each(rule, member, each, others) for rule in _bounds(total, member, relation)]
    conclusion: Term = call(AT_MOST if relation is LESS else relation, value, ZERO)
    if relation is LESS:
        is_not_empty = call(ops.OR, ops.at_most(ONE, call(ops.SIZE, over)), ops.exists(member, over, ops.TRUE))
        conclusion = ops.conjunction(conclusion, ops.implies(is_not_empty, call(LESS, value, ZERO)))
    shown = [justified(prover, context, theorem) for theorem in (*bounds, *parts)]
    if None in shown:
        return []
    theorems = [theorem for theorem in shown if theorem]
    result = derived(conclusion, theorems)
    if combination.share != ZERO and over.op is ops.FILTER:
        return [result, *filter(None, [justified(prover, context, kernel.apply("sets", over))])]
    return [result]


def _value(combination: Combination, member: Var) -> Term:
    """What the one sum comes to."""
    over = combination.over
    values: list[Term] = [call(MULTIPLY, part, factor) for part, factor in combination.parts]
    if combination.share != ZERO:
        values.append(call(MULTIPLY, call(ops.SIZE, over), combination.share))
    values += [negative(sides(single)[1]) for single in _terms_apart(combination, member)]
    return added(values)


def _terms_apart(combination: Combination, member: Var) -> Iterator[Theorem]:
    """For each member that is left out, the sum that has just its term. A member may have been named twice."""
    for place, one in enumerate(combination.apart):
        is_new = [call(ops.NOT, equal(member, earlier)) for earlier in combination.apart[:place]]
        yield laws.ONE_TERM[SUM].at(member, A=combination.over, x=one, f=guarded(combination.term(member), is_new))


def _pointwise(combination: Combination, member: Var, relation: Operator) -> Term:
    """The comparison of one term, with what is taken away on its right side."""
    summands = [(factor, combination.part(total, member)) for total, factor in combination.parts]
    summands += [(combination.share, ONE)] if combination.share != ZERO else []
    left = added(times(factor, part) for factor, part in summands if not _is_negated(factor))
    right = added(times(negative(factor), part) for factor, part in summands if _is_negated(factor))
    return call(relation, left, right)


def _is_negated(factor: Term) -> bool:
    return negative(factor).size < factor.size


def _bounds(total: Bind, member: Var, relation: Operator) -> list[Theorem]:
    if relation is LESS:
        turned = bind(SUM, member, total.over, negative(total.at(member)))
        positive = laws.POSITIVE_SUM.at(member, A=total.over, f=turned.at(member))
        return [kernel.apply("sum-bound", total, ZERO, True), positive, _linear(total, negative(turned), member)]
    return [
        kernel.apply("sum-bound", total, ZERO, upper) for upper in ([True] if relation is AT_MOST else [True, False])
    ]


def _from_each(rule: Theorem, member: Var, each: Theorem, others: Sequence[Term]) -> Theorem:
    """Meet the rule's premise about all the terms from the theorem about one."""
    for premise in rule.statement.premises:
        if isinstance(premise, Bind) and premise.op is ops.ALL and premise.body.op in (AT_MOST, GREATER):
            body = premise.at(member)
            given = [kept for kept in each.statement.premises if kept not in others]
            given += [
                call(ops.IN, member, premise.over),
                *(call(ops.DEFINED, other.parts[0].parts[1]) for other in others),
            ]
            rule = kernel.cut(rule, kernel.generalise(follows(given, body, [each]), member, premise.over))
    return rule


def _linear(total: Bind, combination: Term, member: Var) -> Theorem:
    return with_identity(kernel.apply("linearity", total, combination), member)


def _taken_apart(combination: Combination, total: Bind, member: Var) -> Iterator[Theorem]:
    """Say how the one sum is made of those of the combination."""
    over = combination.over
    pieces: list[Term] = []
    for part, factor in combination.parts:
        widened = bind(SUM, member, over, combination.part(part, member))
        pieces.append(call(MULTIPLY, widened, factor))
        if part.op is ops.SIZE:
            yield as_a_sum(part)
        if part.parts[0] != over:
            yield laws.EXTENDED[SUM].at(member, A=part.parts[0], B=over, f=term_of(part, member))
    if combination.share != ZERO:
        pieces.append(call(MULTIPLY, bind(SUM, member, over, ONE), combination.share))
        yield _linear(bind(SUM, member, over, ONE), call(ops.SIZE, over), member)
    for single in _terms_apart(combination, member):
        pieces.append(negative(sides(single)[0]))
        yield single
    yield _linear(total, added(pieces), member)
