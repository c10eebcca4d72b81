"""The tactics for the rules that vary one of a statement's own variables: induction and the derivative."""

from collections.abc import Iterator
from dataclasses import replace

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES, SUBTRACT
from pacproofs.core.logic.operators import ONE, ZERO, call, conjunction, conjuncts
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Bind, Term, Var, fresh, substitute
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.normal import comparisons, normal
from pacproofs.engine.tactics.prover import BRIEF, FULL, PLAIN, REARRANGED, Prover, attempt
from pacproofs.engine.tactics.shapes import has_folds
from pacproofs.engine.tactics.terms import Terms
from pacproofs.errors import Refused


@attempt
def by_varying(rule: str, prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """The condition of an implication may say where the variable starts, as a premise does."""
    if goal.op is ops.IMPLIES and var in goal.parts[0].free:
        then = by_varying(rule, prover, context.supposing(*conjuncts(goal.parts[0])), goal.parts[1], var)
        if found := then and prover.solve(context.knowing(then), goal, BRIEF):
            return found
    return (by_induction if rule == "induction" else by_derivative)(prover, context, goal, var)


def by_induction(prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """The first case, and then any other from the one before: k - 1, or the set without any one of its members."""
    about = conjunction(*(premise for premise in context.premises if var in premise.free))
    claim = ops.implies(call(ops.HOLDS, about), goal) if about != ops.TRUE else goal
    start = next(_starts(prover, context, var), ZERO) if var.sort == INT else ZERO
    rule = kernel.apply("induction", claim, var, start)
    cases = rule.statement.premises[1]
    assert isinstance(cases, Bind)
    k, inner = context.under(cases)
    step = cases.at(k)
    smaller = step.parts[0].parts[0]
    assert isinstance(smaller, Bind)
    show = substitute(goal, {var: k})
    case = _varied(inner, var, k).supposing(smaller, *conjuncts(substitute(about, {var: k})))

    x = fresh(Var("x", ops.member_sort(k)), step, *case.formulas) if var.sort != INT else None
    is_first = ops.equal(k, start) if x is None else template("all(False for y in a)", k)
    before = call(SUBTRACT, k, ONE) if x is None else template("{y for y in a if y != b}", k, x)
    first = _first_case(prover, case.supposing(is_first), show)
    later = case.supposing(call(ops.NOT, is_first) if x is None else call(ops.IN, x, k))
    hypothesis = _hypothesis(prover, later, kernel.instance(smaller, before), substitute(goal, {var: before}))
    copies = [copy for lemma in context.lemmas for copy in lemma.also_at(var, before)]
    later = replace(later, lemmas=(*later.lemmas, *copies), opened=later.opened + (((x, k),) if x else ()))
    later = later.knowing(*hypothesis)
    # A sum mostly has only to shed its last term, which costs less to try than the facts about logarithms.
    following = first and ((has_folds(show) and prover.prove(later, show, REARRANGED)) or prover.prove(later, show))
    if not first or not following:
        prover.unshown = [
            _as_written(show, k, var, start)
            if not first and x is None
            else ops.implies(substitute(goal, {var: _as_written(before, k, var, var)}), goal)
        ]
        return None
    both = [first, following if x is None else kernel.generalise(following, x, k)]
    whole = prover.join(inner, step, both)
    every = whole and prover.meet(context, kernel.generalise(whole, k, cases.over), BRIEF)
    found = every and prover.meet(context, kernel.cut(rule, every), FULL)
    return found and prover.join(context, goal, [found])


def _as_written(term: Term, k: Var, var: Var, value: Term) -> Term:
    return substitute(term, {k: value})


def _starts(prover: Prover, context: Context, var: Var) -> Iterator[Term]:
    """The least value that the premises allow."""
    for bound in _bounds(context, var):
        for start in (template("a + 1", bound), bound) if bound.sort == INT else ():
            if prover.prove(Context(context.premises), ops.at_most(start, var), PLAIN):
                yield normal(start)


def _bounds(context: Context, var: Var) -> list[Term]:
    """What the premises compare the variable with: numerals from the greatest down, and then the rest."""
    pairs = [pair for premise in context.premises for pair in comparisons(premise)]
    found = [a if b == var else b for a, b in pairs if var in (a, b)]
    found += [
        p.parts[1].parts[0]
        for p in context.premises
        if p.op is ops.IN and p.parts[0] == var and p.parts[1].op is ops.RANGE
    ]
    usable = [term for term in dict.fromkeys(found) if var not in term.free and not term.loose]
    return sorted(usable, key=lambda term: -getattr(term, "value", 10**9))


def _first_case(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """There, sums are empty or have one term."""
    known = context
    for total in Terms(goal, context).folds(in_goal=True):
        over = total.parts[0]
        for parts in [
            (),
            *([over.parts[:1], (over.parts[0], template("a + 1", over.parts[0]))] if over.op is ops.RANGE else []),
        ]:
            if found := prover.aside(context, "split", (total, *parts), BRIEF):
                known = known.knowing(found)
                break
    return prover.prove(known, goal)


def _hypothesis(prover: Prover, context: Context, instance: Theorem, show: Term) -> list[Theorem]:
    """Without its conditions, if they can be shown."""
    return [prover.prove(context.knowing(instance), show, BRIEF) or instance]


def _varied(context: Context, var: Var, new: Var) -> Context:
    """With the lemmas and the hints at the new variable as well."""
    copies = [copy for lemma in context.lemmas for copy in lemma.also_at(var, new)]
    kept = [lemma for lemma in context.lemmas if var.fixed or var not in lemma.theorem.statement.free]
    return replace(
        context, lemmas=(*kept, *copies), hints=tuple(substitute(hint, {var: new}) for hint in context.hints)
    )


def by_derivative(prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """The gap between the two sides is least at some point, since it falls before that and rises after it."""
    known = context
    for part in conjuncts(goal):
        for small, large in list(comparisons(part))[: 2 if part.op in (*INEQUALITIES, ops.EQUAL) else 0]:
            anchors = [*(hint for hint in context.hints if hint.sort in NUMERIC), *_bounds(context, var), ZERO, ONE]
            gap = call(SUBTRACT, small, large)
            anchor = next(
                (a for a in anchors if prover.prove(context, substitute(ops.at_most(small, large), {var: a}))), None
            )
            if anchor is None:
                prover.unshown = [substitute(part, {var: anchors[0]})]
                return None
            sides = [(gap, anchor, var), (call(SUBTRACT, large, small), var, anchor)]
            found = [_falls(prover, context, function, var, low, high) for function, low, high in sides]
            known = known.knowing(*filter(None, found))
    return prover.prove(known, goal, BRIEF if prover.unshown else FULL)


def _falls(prover: Prover, context: Context, function: Term, var: Var, low: Term, high: Term) -> Theorem | None:
    if prover.prove(Context(context.premises), ops.at_most(high, low), PLAIN):
        return None  # the variable is never on this side
    try:
        rule = kernel.apply("derivative", function, var, low, high)
    except Refused:
        return None
    ordered, slope = rule.statement.premises
    assert isinstance(slope, Bind)
    t, inner = context.supposing(ordered).under(slope)
    if not (body := prover.prove(_varied(inner, var, t), slope.at(t))):
        prover.unshown = [substitute(slope.at(t).parts[1].parts[1], {t: var})]
        return None
    prover.concluded.append(rule.statement.show)
    return kernel.cut(rule, kernel.generalise(body, t, slope.over))
