"""Recognising the events that have a shorter way to their probability than listing the samples."""

from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import (
    ABS,
    ADD,
    AT_LEAST,
    AT_MOST,
    DIVIDE,
    GREATER,
    INEQUALITIES,
    LESS,
    MULTIPLY,
    SUBTRACT,
    is_arithmetic,
)
from pacproofs.core.logic.operators import TARGET, call
from pacproofs.core.logic.sorts import BOOL, CONCEPT, NUMERIC, POINT, SAMPLE
from pacproofs.core.logic.terms import Bind, Bound, Call, Num, Operator, Term, Var, bind, fresh, walk
from pacproofs.engine.replacing import replaced

MIRRORED = {LESS: GREATER, AT_MOST: AT_LEAST, GREATER: LESS, AT_LEAST: AT_MOST}
INVERSE = {ADD: SUBTRACT, SUBTRACT: ADD, MULTIPLY: DIVIDE, DIVIDE: MULTIPLY}
LOGIC = (ops.TRUE.op, ops.FALSE.op, ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.IF, ops.EQUAL)
IGNORING_REPEATS = (ops.LEAST, ops.GREATEST, ops.ANY, ops.ALL)  # loops that see only which values occur


class Event(NamedTuple):
    """A probability over samples, taken apart: that of the `formula`, or of its opposite."""

    sample: Var
    formula: Term
    opposite: bool


class Solved(NamedTuple):
    """An inequality whose unknown is on the left alone."""

    left: Term
    sign: Operator
    right: Term


class FailureEvent(NamedTuple):
    """error(h) > threshold, or >= unless `strict`; or the opposite of that."""

    threshold: Term
    strict: bool
    opposite: bool


class SomeMember(NamedTuple):
    """The `event` holds for some `g` in H; or the opposite of that."""

    g: Var
    sample: Var
    event: Term
    opposite: bool
    condition: Term  # that the loop puts on g, which is part of the event
    # If not, it is a max or a min, which has a value only if finitely many meet the condition, and some do.
    is_quantifier: bool


class SomeHypothesis(NamedTuple):
    """Some `g` in H has a property, whose probability for that g alone is `chance`; or the opposite of that."""

    g: Var
    chance: Term
    opposite: bool


class OfLearned(NamedTuple):
    """The body of a mean over samples, with a variable in the place of the hypothesis that is learned."""

    h: Var
    body: Term


def is_over_samples(term: Term) -> bool:
    return term.op is ops.MEAN and term.parts[0] != ops.X


def opened_mean(term: Term) -> tuple[Var, Term] | None:
    """If the term is a mean over samples and lies under no binder, return a variable for the sample, and the body."""
    if not isinstance(term, Bind) or not is_over_samples(term) or term.loose:
        return None
    sample = term.fresh()
    return sample, term.at(sample)


def event_of(term: Term) -> Event | None:
    """Take a probability over samples apart."""
    opened = opened_mean(term) if ops.is_chance(term) else None
    if opened is None:
        return None
    sample, indicator = opened
    formula, opposite = without_nots(indicator.parts[0])
    return Event(sample, formula, opposite)


def without_nots(formula: Term) -> tuple[Term, bool]:
    """Return the formula without its leading `not`s, and whether they were odd in number."""
    negated = False
    while formula.op is ops.NOT:
        formula = formula.parts[0]
        negated = not negated
    return formula, negated


def solved_for(inequality: Term, unknown: Term, positive: list[Term] | None = None) -> Solved | None:
    """Move the unknown to the left, and move to the right all that is added to it or scales it.

    Only a positive numeral is divided out, unless a list `positive` is given. Then any other factor is taken to be
    above 0, and is added to the list.
    """
    if not isinstance(inequality, Call) or inequality.op not in INEQUALITIES:
        return None
    left, right = inequality.args
    sign = inequality.op
    if unknown in walk(right):
        left, right, sign = right, left, MIRRORED[sign]
    while isinstance(left, Call) and left.op in INVERSE:
        first, second = left.args
        is_in_first = unknown in walk(first)
        inner, other = (first, second) if is_in_first else (second, first)
        if unknown in walk(other) or (left.op is DIVIDE and not is_in_first):
            break
        is_positive_numeral = isinstance(other, Num) and other.value > 0
        if left.op in (MULTIPLY, DIVIDE) and not is_positive_numeral:
            if positive is None:
                break
            positive.append(other)
        if left.op is SUBTRACT and not is_in_first:  # a - x < b is x > a - b
            right, sign = call(SUBTRACT, other, right), MIRRORED[sign]
        else:
            right = call(INVERSE[left.op], right, other)
        left = inner
    if unknown in walk(right):
        return None
    return Solved(left, sign, right)


def _is_error_of_learned(term: Term, sample: Var) -> bool:
    return disagreement(term) == (call(ops.LEARN, TARGET, sample), TARGET)


def failure_event(term: Term) -> FailureEvent | None:
    """Recognise Pr(error(h) > ...), however it is turned round."""
    event = event_of(term)
    if event is None:
        return None
    solved = solved_for(event.formula, event.sample)
    if solved is None or not _is_error_of_learned(solved.left, event.sample):
        return None
    # `<=` is the opposite of `>`, and `<` of `>=`.
    is_success = solved.sign in (LESS, AT_MOST)
    return FailureEvent(solved.right, strict=solved.sign in (GREATER, AT_MOST), opposite=event.opposite != is_success)


def is_mean_error(term: Term) -> bool:
    """Recognise E(error(h))."""
    opened = opened_mean(term)
    if opened is None:
        return False
    sample, body = opened
    return _is_error_of_learned(body, sample)


def reads_error(term: Term) -> bool:
    """Whether a mean over samples is one that the law of the learner's error gives."""
    return failure_event(term) is not None or is_mean_error(term)


def reads_a_count(term: Term) -> bool:
    """Whether a mean over samples adds something up over a sample."""
    return any(part.op is ops.SUM and (part.parts[0].sort == SAMPLE or _reads_a_draw(part)) for part in walk(term))


def _reads_a_draw(total: Term) -> bool:
    return any(part.op is ops.DRAW for part in walk(total))


def some_member(term: Term) -> SomeMember | None:
    """Recognise Pr(any(... for g in H)), or the same by all, max or min. It may be over a part of H."""
    event = event_of(term)
    if event is None:
        return None
    solved = solved_for(event.formula, event.sample)
    loop = solved.left if solved else event.formula
    if not isinstance(loop, Bind) or not _is_part_of_the_class(loop.over):
        return None
    g = loop.fresh(event.formula, event.sample)
    if solved and loop.op in (ops.GREATEST, ops.LEAST):
        # The greatest is above a bound if some value is, and below it if all are. The least is the other way round.
        of_one: Term = call(solved.sign, loop.at(g), solved.right)
        is_any = (loop.op is ops.GREATEST) == (solved.sign in (GREATER, AT_LEAST))
    elif loop.op in (ops.ANY, ops.ALL):
        of_one = loop.at(g)
        is_any = loop.op is ops.ANY
    else:
        return None
    condition = loop.over.at(g) if isinstance(loop.over, Bind) else ops.TRUE
    of_some = ops.conjunction(condition, of_one if is_any else call(ops.NOT, of_one))
    return SomeMember(g, event.sample, of_some, event.opposite == is_any, condition, loop.op in (ops.ANY, ops.ALL))


def _is_part_of_the_class(over: Term) -> bool:
    return over == ops.H or (over.op is ops.FILTER and over.parts[0] == ops.H)


def some_hypothesis(term: Term) -> SomeHypothesis | None:
    """Recognise the same, where only g's own mistakes matter."""
    some = some_member(term)
    if some is None or not only_mistakes(some.event, some.g, some.sample):
        return None
    if not some.is_quantifier and some.condition != ops.TRUE:
        return None
    return SomeHypothesis(some.g, ops.chance(some.sample, term.parts[0], some.event), some.opposite)


def is_widest_gap(term: Term) -> bool:
    """Recognise the mean of the greatest difference, over H, between a hypothesis's error and its empirical error."""
    opened = opened_mean(term)
    if opened is None or not isinstance(loop := opened[1], Bind) or loop.op is not ops.GREATEST or loop.over != ops.H:
        return False
    sample, g = opened[0], loop.fresh(term, opened[0])
    gap = loop.at(g)
    gap = gap.parts[0] if gap.op is ABS else gap
    error = template("mass(a(x) != b(x) for x in X)", g, TARGET)
    lengths = (call(ops.SIZE, sample), term.parts[0].parts[0])
    mistakes = template("sum(a(x) != b(x) for x in c)", g, TARGET, sample)
    return gap.op is SUBTRACT and any({*gap.parts} == {error, call(DIVIDE, mistakes, length)} for length in lengths)


def over_the_examples(term: Term, sample: Var, length: Term) -> Term:
    """Write each loop over the places of the sample as one over its examples, if it reads only the example in hand."""
    if sample not in term.free or not term.parts:
        return term
    if isinstance(term, Call):
        return Call(term.op, tuple(over_the_examples(arg, sample, length) for arg in term.args))
    assert isinstance(term, Bind)
    var = term.fresh(sample)
    body = over_the_examples(term.at(var), sample, length)
    every_place = [call(ops.RANGE, ops.ZERO, end) for end in (length, call(ops.SIZE, sample))]
    if term.op in (ops.SUM, ops.PRODUCT, ops.ANY, ops.ALL) and term.over in every_place:
        x = fresh(Var("x", POINT), body)
        of_example = replaced(body, {call(ops.DRAW, sample, var): x})
        if var not in of_example.free:
            return bind(term.op, x, sample, of_example)
    return bind(term.op, var, term.over, body, *term.args)


def only_mistakes(term: Term, g: Var | None = None, sample: Var | None = None, x: Var | None = None) -> bool:
    """Whether it reads nothing of a world but size(H), which errors occur in H, and the mistakes of g.

    `x` is the example in hand.
    """
    if isinstance(term, Bind):
        var = term.fresh(*filter(None, (g, sample, x)))
        if term.over == ops.H and term.op in IGNORING_REPEATS:
            return only_mistakes(term.at(var), g=var)
        is_mass = term.over == ops.X and term.op is ops.MEAN
        is_count = term.over == sample and term.op in (ops.SUM, ops.ANY, ops.ALL)
        return (is_mass or is_count) and only_mistakes(term.at(var), g, sample, x=var)
    if not isinstance(term, Call):
        return term.sort in NUMERIC
    if term.op is ops.EQUAL and g and x and set(term.args) == {call(ops.APPLY, g, x), call(ops.APPLY, TARGET, x)}:
        return True
    if term.op is ops.SIZE:
        return term.args[0] in (ops.H, sample)
    is_plain = (is_arithmetic(term.op) or term.op in LOGIC) and term.sort in (BOOL, *NUMERIC)
    return is_plain and all(only_mistakes(arg, g, sample, x) for arg in term.args)


def of_learned(term: Term) -> OfLearned | None:
    """Recognise a mean that reads the sample only through the labels that h gives."""
    opened = opened_mean(term)
    if opened is None or not is_pairwise(term):
        return None
    sample, body = opened
    learned = call(ops.LEARN, TARGET, sample)
    if any(part.op is ops.LEARN and part != learned for part in walk(body)):
        return None
    h = fresh(Var("h", CONCEPT), term)

    def with_variable(part: Term) -> Term:
        if part == learned:
            return h
        if sample not in part.free:
            return part
        if isinstance(part, Bind):
            var = part.fresh(h, sample)
            return bind(part.op, var, part.over, with_variable(part.at(var)))
        assert isinstance(part, Call)
        return Call(part.op, tuple(map(with_variable, part.args)))

    return OfLearned(h, with_variable(body))


def is_pairwise(term: Term, in_loop: bool = False) -> bool:
    """Whether it reads only masses of labels, of at most one hypothesis at a time besides its free variables.

    `in_loop` is true inside a loop over H. A mean over samples counts as one such loop, for the sake of its h.
    """
    if isinstance(term, Bind):
        if term.op is ops.MEAN and term.over == ops.X:
            return is_pairwise(term.body, in_loop)
        if in_loop and term.loose:
            return False
        if is_over_samples(term):
            return is_pairwise(term.over.parts[0]) and is_pairwise(term.body, in_loop=True)
        return term.over == ops.H and term.op in IGNORING_REPEATS and is_pairwise(term.body, in_loop=True)
    if not isinstance(term, Call):
        return term.sort in NUMERIC
    if term.op is ops.APPLY:
        g, x = term.args
        is_variable = g.op is None
        is_learned = g.op is ops.LEARN and g.parts[0] == TARGET and isinstance(g.parts[1], Bound)
        return isinstance(x, Bound) and (is_variable or is_learned)
    if term.op is ops.SIZE:
        return term.args[0] == ops.H
    return (is_arithmetic(term.op) or term.op in LOGIC) and all(is_pairwise(arg, in_loop) for arg in term.args)
