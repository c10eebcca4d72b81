"""The kernel: every way in which a Theorem can come to be.

    assume       takes a definition or a cited claim as true, and records that
    discharge    replaces such an assumption by a theorem that proves it
    instantiate  puts terms for variables
    generalise   turns a variable into `all`
    instance     takes one member out of an `all`, or puts one into an `any`
    cut          removes a premise that another theorem shows
    follows      joins theorems by logic and algebra, with a solver
    fact         states one of the facts about the functions of numbers
    enclose      puts a constant between two rationals
    apply        states one of the rules about sums and means, with its side conditions as premises

A theorem holds under every meaning of the model's names, and every distribution, under which all that it
rests on does. Nothing here searches.

>>> from pacproofs.core.formula.resolve import Scope
>>> x = Var("x", REAL)
>>> read = Scope({"x": x}).read
>>> lemma = instantiate(fact("1 + x <= exp(x)"), {LETTERS[0]: x})
>>> [type(follows(Sequent((), read(show)), [lemma])).__name__ for show in ("x < exp(x)", "x + 2 < exp(x)")]
['Theorem', 'Doubt']
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, final

from pacproofs.core.exact import decimals, reals
from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import solver
from pacproofs.core.kernel.rules import RULES
from pacproofs.core.kernel.rules.inference import takes
from pacproofs.core.kernel.solver import Doubt, Plan
from pacproofs.core.kernel.translate import Translation, any_of, negation
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.functions import applied
from pacproofs.core.logic.numbers import FACTS
from pacproofs.core.logic.operators import ALL, ANY, DEFINED, FUNCTION, HOLDS, IN, call, conjunction, for_all, implies
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import NUMERIC, REAL
from pacproofs.core.logic.terms import Bind, Num, Term, Var, require, substitute
from pacproofs.errors import NoValue, Refused

LETTERS = tuple(Var(letter, REAL) for letter in "abc")  # the variables of the facts
AT_ONCE = Plan()
LONGEST_ENCLOSURE = 1000  # in bits
DIGITS_OF_AN_ENCLOSURE = 12


@dataclass(frozen=True)
class Application:
    """One use of a function of this module. Calling it again makes the same theorem again."""

    rule: Callable[..., Any]
    arguments: tuple[Any, ...]
    uses: tuple["Theorem", ...]  # those among the arguments


@final
class Theorem:
    """A statement that the kernel has derived. Nothing else can construct, change or subclass one."""

    __slots__ = ("by", "rests_on", "statement")
    statement: Sequent
    rests_on: frozenset[Assumption]
    by: Application

    def __init__(self, *args: object, **options: object) -> None:
        raise Refused("only a rule of the kernel makes a theorem")

    def __init_subclass__(cls) -> None:
        raise Refused("only a rule of the kernel makes a theorem")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise Refused("a theorem cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """A copy is made by replaying its proof."""
        return self.by.rule, self.by.arguments


def _theorem(statement: Sequent, by: Application, rests_on: Iterable[Assumption] | None = None) -> Theorem:
    """Make a theorem. Unless told otherwise, it rests on all that the theorems which it uses do."""
    if rests_on is None:
        rests_on = (assumption for used in by.uses for assumption in used.rests_on)
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "statement", statement)
    object.__setattr__(theorem, "by", by)
    object.__setattr__(theorem, "rests_on", frozenset(rests_on))
    return theorem


def _statement(theorem: Theorem) -> Sequent:
    require(type(theorem) is Theorem, "a theorem is made only from theorems")
    return theorem.statement


def _have_values(terms: Iterable[Term]) -> list[Term]:
    """The premises that say that the terms have values. A variable, a numeral or a function always has one."""
    return [call(DEFINED, term) for term in terms if term.op not in (None, FUNCTION)]


def assume(assumption: Assumption) -> Theorem:
    """Take the assumption as true. The theorem rests on it, and on all that it needs."""
    return _theorem(assumption.statement, Application(assume, (assumption,), ()), [assumption, *assumption.needs])


def discharge(theorem: Theorem, assumption: Assumption, proof: Theorem) -> Theorem:
    """Make the theorem rest on what the proof rests on, in place of the assumption that it proves."""
    require(_statement(proof).covers(assumption.statement), "the proof is of something else than the assumption")
    by = Application(discharge, (theorem, assumption, proof), (theorem, proof))
    return _theorem(_statement(theorem), by, (theorem.rests_on - {assumption}) | proof.rests_on)


def instantiate(theorem: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """Put terms for variables, in the premises too. Each term must have a value, which becomes a premise."""
    old, values = _statement(theorem), dict(values)
    require(not any(var.fixed for var in values), "a size of the model cannot be given another value")
    show, *premises = (applied(substitute(formula, values)) for formula in old.formulas)
    statement = Sequent((*_have_values(values.values()), *premises), show)
    return _theorem(statement, Application(instantiate, (theorem, values), (theorem,)))


def generalise(theorem: Theorem, var: Var, over: Term) -> Theorem:
    """Turn a variable into `all(... for var in over)`.

    The premises about the variable move inside the `all`, but for the one that says it is in `over`.
    """
    old = _statement(theorem)
    require(not var.fixed and var not in over.free, "the variable is a size of the model, or its own collection's")
    about = [premise for premise in old.premises if var in premise.free and premise != call(IN, var, over)]
    others = [premise for premise in old.premises if var not in premise.free]
    body = implies(call(HOLDS, conjunction(*about)), old.show) if about else old.show
    statement = Sequent((*others, *_have_values([over])), for_all(var, over, body))
    return _theorem(statement, Application(generalise, (theorem, var, over), (theorem,)))


def instance(quantifier: Bind, member: Term) -> Theorem:
    """An `all` gives its body at a member of its collection, and the body at a member gives an `any`."""
    require(quantifier.op in (ALL, ANY), "it needs an all or an any")
    body = quantifier.at(member)
    is_member = call(IN, member, quantifier.over)
    if quantifier.op is ALL:
        statement = Sequent((is_member, quantifier), body)
    else:
        statement = Sequent((is_member, body), quantifier)
    return _theorem(statement, Application(instance, (quantifier, member), ()))


def cut(theorem: Theorem, lemma: Theorem) -> Theorem:
    """Replace the premise that the lemma concludes by the lemma's own premises."""
    old, shown = _statement(theorem), _statement(lemma)
    kept = [premise for premise in old.premises if premise != shown.show]
    statement = Sequent((*kept, *shown.premises), old.show)
    return _theorem(statement, Application(cut, (theorem, lemma), (theorem, lemma)))


def follows(goal: Sequent, theorems: Iterable[Theorem], effort: int = 30_000, plan: Plan = AT_ONCE) -> Theorem | Doubt:
    """Ask a solver whether the theorems contradict the failure of the goal.

    Each theorem is used at the goal's own values of the variables. For others, instantiate or generalise it.
    """
    used = tuple(theorems)
    smt = Translation(plan.dialect, is_shared=True)

    def truth(statement: Sequent) -> str:
        """The goal's own premises are asserted outright, so only the others are conditions."""
        unmet = [negation(smt.stated(premise)) for premise in statement.premises if premise not in goal.premises]
        return any_of([*unmet, smt.stated(statement.show)])

    formulas = [smt.stated(premise) for premise in goal.premises]
    formulas += [truth(_statement(theorem)) for theorem in used]
    formulas.append(negation(truth(goal)))
    formulas += smt.links()
    if "false" not in formulas:
        variables = sorted((var for var in goal.free if var.sort in NUMERIC), key=repr)
        names = [smt.variable(var) for var in variables]
        assertions = [f"(assert {formula})" for formula in dict.fromkeys(formulas)]
        text, *names = smt.renumbered(["\n".join([*smt.lines, *assertions]), *names])
        numbers = tuple(zip(variables, names, strict=True))
        doubt = solver.refute(plan.solver, text, effort, numbers, plan.methods(text))
        if doubt is not None:
            return doubt
    return _theorem(goal, Application(follows, (goal, used, effort, plan), used))


def fact(name: str) -> Theorem:
    """State one of the facts in logic/numbers.py, about the reals a, b and c."""
    require(name in FACTS, f"there is no fact called '{name}'")
    return _theorem(Sequent((), template(FACTS[name], *LETTERS)), Application(fact, (name,), ()))


def enclose(term: Term) -> Theorem:
    """Put a constant between two rationals, which are rounded outwards unless they are equal."""
    try:
        low, high = decimals.ends(constant(term))
    except NoValue as error:
        raise Refused(f"it is no constant: {error}") from None
    is_short = max(reals.length(low), reals.length(high)) < LONGEST_ENCLOSURE
    require(term.sort in NUMERIC and is_short, "it is no short number")
    if low != high:
        low, high = decimals.below(low, DIGITS_OF_AN_ENCLOSURE), decimals.above(high, DIGITS_OF_AN_ENCLOSURE)
    statement = Sequent((), template("a <= b <= c", Num(low), term, Num(high)))
    return _theorem(statement, Application(enclose, (term,), ()))


def apply(rule: str, *arguments: Any) -> Theorem:
    """State a rule at these arguments. Its premises are its side conditions, and that its terms have values."""
    require(rule in RULES, f"there is no rule called '{rule}'")
    require(takes(RULES[rule], arguments), f"the rule '{rule}' does not take such arguments")
    inference = RULES[rule](*arguments)
    statement = Sequent((*inference.conditions, *_have_values(inference.terms)), inference.conclusion)
    return _theorem(statement, Application(apply, (rule, *arguments), ()))
