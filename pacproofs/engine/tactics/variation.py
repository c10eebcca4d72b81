"""The tactics for the rules that vary one of a statement's own variables: induction and the derivative."""

from dataclasses import replace

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES, SUBTRACT
from pacproofs.core.logic.operators import ONE, ZERO, call, conjunction, conjuncts
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Bind, Num, Term, Var, fresh, substitute
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import BRIEF, FULL, PLAIN, RESPELLINGS, Facts
from pacproofs.engine.tactics.normal import comparisons, normal
from pacproofs.engine.tactics.prover import Prover, unless_refused
from pacproofs.engine.tactics.shapes import has_folds
from pacproofs.engine.tactics.terms import Terms
from pacproofs.errors import Refused


@unless_refused
def by_varying(rule: str, prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """Prove a step by induction on the variable, or by the derivative with respect to it."""
    prover.names_a_rule = True
    if goal.op is ops.IMPLIES and var in goal.parts[0].free:
        # The condition may say where the variable starts, as a premise does.
        condition, conclusion = goal.parts
        consequence = by_varying(rule, prover, context.supposing(*conjuncts(condition)), conclusion, var)
        if consequence and (theorem := prover.solve(context.knowing(consequence), goal, Facts.LOGARITHMS)):
            return theorem
    if rule == "induction":
        return _by_induction(prover, context, goal, var)
    return _by_derivative(prover, context, goal, var)


def _by_induction(prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """Prove the first case, and then any other from the one before: k - 1, or the set without any one member."""
    conditions = conjunction(*(premise for premise in context.premises if var in premise.free))
    claim = goal if conditions == ops.TRUE else ops.implies(call(ops.HOLDS, conditions), goal)
    start = _start(prover, context, var) if var.sort == INT else ZERO
    rule = kernel.apply("induction", claim, var, start)

    # The rule asks that, for each k, the claim for all the smaller cases implies the claim for k.
    cases = rule.statement.premises[1]
    assert isinstance(cases, Bind)
    k, inner = context.under(cases)
    step = cases.at(k)
    smaller_cases = step.parts[0].parts[0]
    assert isinstance(smaller_cases, Bind)
    goal_at_k = substitute(goal, {var: k})
    case = _varied(inner, var, k).supposing(smaller_cases, *conjuncts(substitute(conditions, {var: k})))

    before: Term
    if var.sort == INT:
        removed = None
        is_first, before = ops.equal(k, start), call(SUBTRACT, k, ONE)
        later = case.supposing(call(ops.NOT, is_first))
    else:
        removed = fresh(Var("x", ops.member_sort(k)), step, *case.formulas)
        is_first, before = template("all(False for y in a)", k), template("{y for y in a if y != b}", k, removed)
        later = case.supposing(call(ops.IN, removed, k))

    first_case = _first_case(prover, case.supposing(is_first), goal_at_k)
    if first_case is None and removed is None:
        prover.unshown = [substitute(goal, {var: start})]
        return None
    later_case = None
    if first_case is not None:
        # The hypothesis serves better without its conditions, if they can be shown.
        hypothesis = kernel.instance(smaller_cases, before)
        hypothesis = prover.prove(later.knowing(hypothesis), substitute(goal, {var: before}), BRIEF) or hypothesis
        opened = later.opened if removed is None else (*later.opened, (removed, k))
        later = replace(later, lemmas=(*later.lemmas, *_lemmas_at(context, var, before)), opened=opened)
        later_case = _later_case(prover, later.knowing(hypothesis), goal_at_k)
    if first_case is None or later_case is None:
        prover.unshown = [ops.implies(substitute(goal, {var: substitute(before, {k: var})}), goal)]
        return None

    if removed is not None:
        later_case = kernel.generalise(later_case, removed, k)
    one_case = prover.join(inner, step, [first_case, later_case])
    if one_case is None:
        return None
    every_case = prover.meet(context, kernel.generalise(one_case, k, cases.over), BRIEF)
    if every_case is None:
        return None
    conclusion = prover.meet(context, kernel.cut(rule, every_case), FULL)
    return None if conclusion is None else prover.join(context, goal, [conclusion])


def _start(prover: Prover, context: Context, var: Var) -> Term:
    """The least value that the premises allow, or else 0."""
    for bound in _bounds(context, var):
        if bound.sort == INT:
            for start in (template("a + 1", bound), bound):
                if prover.prove(Context(context.premises), ops.at_most(start, var), PLAIN):
                    return normal(start)
    return ZERO


def _bounds(context: Context, var: Var) -> list[Term]:
    """What the premises compare the variable with: formulas first, and then numerals from the greatest down."""
    pairs = [pair for premise in context.premises for pair in comparisons(premise)]
    bounds = [a if b == var else b for a, b in pairs if var in (a, b)]
    for premise in context.premises:
        if premise.op is ops.IN and premise.parts[0] == var and premise.parts[1].op is ops.RANGE:
            bounds.append(premise.parts[1].parts[0])
    usable = [bound for bound in dict.fromkeys(bounds) if var not in bound.free and not bound.loose]
    numerals = sorted((bound for bound in usable if isinstance(bound, Num)), key=lambda bound: -bound.value)
    return [*(bound for bound in usable if not isinstance(bound, Num)), *numerals]


def _first_case(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """In the first case a sum is mostly empty, or has only one or two terms."""
    known = context
    for total in Terms(goal, context).folds(in_goal=True):
        listings: list[tuple[Term, ...]] = [()]
        if total.parts[0].op is ops.RANGE:
            low = total.parts[0].parts[0]
            listings += [(low,), (low, template("a + 1", low))]
        for members in listings:
            if written_out := prover.apply_unasked(context, "split", (total, *members), BRIEF):
                known = known.knowing(written_out)
                break
    return prover.prove(known, goal)


def _later_case(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """A sum mostly has only to shed its last term, which costs less to try than the facts about logarithms."""
    if has_folds(goal) and (theorem := prover.prove(context, goal, replace(PLAIN, depth=2, stages=RESPELLINGS))):
        return theorem
    return prover.prove(context, goal)


def _lemmas_at(context: Context, var: Var, value: Term) -> list[Lemma]:
    """The lemmas that depend on a variable of the claim, at another value of it."""
    return [lemma.at({var: value}) for lemma in context.lemmas if lemma.depends_on(var)]


def _varied(context: Context, var: Var, new: Var) -> Context:
    """The context with its lemmas and hints at the new variable."""
    unchanged = [lemma for lemma in context.lemmas if not lemma.depends_on(var)]
    hints = tuple(substitute(hint, {var: new}) for hint in context.hints)
    return replace(context, lemmas=(*unchanged, *_lemmas_at(context, var, new)), hints=hints)


def _by_derivative(prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """Show an inequality at one point, the anchor, and that its slack only grows on either side of that."""
    anchors = [*(hint for hint in context.hints if hint.sort in NUMERIC), *_bounds(context, var), ZERO, ONE]
    known = context
    for part in conjuncts(goal):
        if part.op not in (*INEQUALITIES, ops.EQUAL):
            continue
        for small, large in list(comparisons(part))[:2]:
            inequality = ops.at_most(small, large)
            anchor = next((a for a in anchors if prover.prove(context, substitute(inequality, {var: a}))), None)
            if anchor is None:
                prover.unshown = [substitute(part, {var: anchors[0]})]
                return None
            to_the_right = _falls(prover, context, call(SUBTRACT, small, large), var, anchor, var)
            to_the_left = _falls(prover, context, call(SUBTRACT, large, small), var, var, anchor)
            known = known.knowing(*filter(None, [to_the_right, to_the_left]))
    return prover.prove(known, goal, BRIEF if prover.unshown else FULL)


def _falls(prover: Prover, context: Context, function: Term, var: Var, low: Term, high: Term) -> Theorem | None:
    """Show that the function is no greater at `high` than at `low`, since its derivative is not positive."""
    if prover.prove(Context(context.premises), ops.at_most(high, low), PLAIN):
        return None  # the variable is never on this side
    try:
        rule = kernel.apply("derivative", function, var, low, high)
    except Refused:
        return None
    is_ordered, everywhere = rule.statement.premises
    assert isinstance(everywhere, Bind)
    t, inner = context.supposing(is_ordered).under(everywhere)
    at_t = prover.prove(_varied(inner, var, t), everywhere.at(t))
    if at_t is None:
        _, conclusion = everywhere.at(t).parts
        _, slope_is_not_positive = conclusion.parts
        prover.unshown = [substitute(slope_is_not_positive, {t: var})]
        return None
    prover.concluded.append(rule.statement.show)
    return kernel.cut(rule, kernel.generalise(at_t, t, everywhere.over))
