"""The kernel: every way in which a Theorem can come to be.

    assume       takes a definition or a cited claim as true, and records that
    discharge    replaces such an assumption by a theorem that proves it
    instantiate  puts terms for variables
    generalise   turns a variable into `all`
    instance     takes one member out of an `all`, or puts one into an `any`
    cut          removes a premise that another theorem shows
    follows      joins theorems by logic and algebra, with Z3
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
from pacproofs.core.kernel.solver import Doubt, Method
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


@dataclass(frozen=True)
class Application:
    """One use of a function of this module. Calling it again makes the same theorem again."""

    rule: Callable[..., Any]
    arguments: tuple[Any, ...]
    uses: tuple["Theorem", ...]  # those among the arguments


@final
class Theorem:
    """It cannot be constructed, changed or subclassed."""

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
    inherited = (assumption for used in by.uses for assumption in used.rests_on)
    made = object.__new__(Theorem)
    fields = {"statement": statement, "by": by, "rests_on": frozenset(inherited if rests_on is None else rests_on)}
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


def _statement(theorem: Theorem) -> Sequent:
    require(type(theorem) is Theorem, "a theorem is made only from theorems")
    return theorem.statement


def _has_value(term: Term) -> list[Term]:
    return [call(DEFINED, term)] if term.op not in (None, FUNCTION) else []


def assume(assumption: Assumption) -> Theorem:
    return _theorem(assumption.statement, Application(assume, (assumption,), ()), [assumption, *assumption.needs])


def discharge(theorem: Theorem, assumption: Assumption, proof: Theorem) -> Theorem:
    require(_statement(proof).covers(assumption.statement), "the proof is of something else than the assumption")
    by = Application(discharge, (theorem, assumption, proof), (theorem, proof))
    return _theorem(_statement(theorem), by, (theorem.rests_on - {assumption}) | proof.rests_on)


def instantiate(theorem: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """Each term must have a value, which becomes a premise."""
    old, values = _statement(theorem), dict(values)
    require(not any(var.fixed for var in values), "a size of the model cannot be given another value")
    show, *premises = (applied(substitute(formula, values)) for formula in old.formulas)
    needed = [premise for value in values.values() for premise in _has_value(value)]
    return _theorem(Sequent((*needed, *premises), show), Application(instantiate, (theorem, values), (theorem,)))


def generalise(theorem: Theorem, var: Var, over: Term) -> Theorem:
    """The premises about the variable move inside the `all`, but for the one that says it is in `over`."""
    old = _statement(theorem)
    require(not var.fixed and var not in over.free, "the variable is a size of the model, or its own collection's")
    about = [premise for premise in old.premises if var in premise.free and premise != call(IN, var, over)]
    others = [premise for premise in old.premises if var not in premise.free]
    body = implies(call(HOLDS, conjunction(*about)), old.show) if about else old.show
    statement = Sequent((*others, *_has_value(over)), for_all(var, over, body))
    return _theorem(statement, Application(generalise, (theorem, var, over), (theorem,)))


def instance(quantifier: Bind, member: Term) -> Theorem:
    require(quantifier.op in (ALL, ANY), "it needs an all or an any")
    given, show = (quantifier, quantifier.at(member))[:: 1 if quantifier.op is ALL else -1]
    statement = Sequent((call(IN, member, quantifier.over), given), show)
    return _theorem(statement, Application(instance, (quantifier, member), ()))


def cut(theorem: Theorem, lemma: Theorem) -> Theorem:
    old, shown = _statement(theorem), _statement(lemma)
    premises = (*(premise for premise in old.premises if premise != shown.show), *shown.premises)
    return _theorem(Sequent(premises, old.show), Application(cut, (theorem, lemma), (theorem, lemma)))


def follows(
    goal: Sequent,
    theorems: Iterable[Theorem],
    effort: int = 30_000,
    naming: bool = False,
    method: Method | None = None,
) -> Theorem | Doubt:
    """Ask Z3, once, whether the theorems contradict the failure of the goal.

    Each theorem is used at the goal's own values of the variables. For others, instantiate or generalise it.
    """
    used = tuple(theorems)
    if method is None:  # for the callers that do not use engine/solving.py yet
        for method in (Method.GENERAL, Method.WITHOUT_QUANTIFIERS, Method.MATCHING, Method.REALS):
            result = follows(goal, used, effort, naming, method)
            if isinstance(result, Theorem) or result.hopeless:
                break
        return result
    smt = Translation(naming, multiplies_out=method is not Method.CONGRUENCE)

    def truth(statement: Sequent) -> str:
        """The goal's own premises are asserted outright, so only the others are conditions."""
        unmet = [negation(smt.stated(premise)) for premise in statement.premises if premise not in goal.premises]
        return any_of([*unmet, smt.stated(statement.show)])

    formulas = [smt.stated(premise) for premise in goal.premises]
    formulas += [truth(_statement(theorem)) for theorem in used]
    formulas.append(negation(truth(goal)))
    formulas += smt.links()
    if "false" not in formulas:
        numbers = tuple((var, smt.variable(var)) for var in sorted(goal.free, key=repr) if var.sort in NUMERIC)
        assertions = [f"(assert {formula})" for formula in dict.fromkeys(formulas)]
        doubt = solver.refute("\n".join([*smt.lines, *assertions]), effort, numbers, method)
        if doubt is not None:
            return doubt
    return _theorem(goal, Application(follows, (goal, used, effort, naming, method), used))


def fact(name: str) -> Theorem:
    require(name in FACTS, f"there is no fact called '{name}'")
    return _theorem(Sequent((), template(FACTS[name], *LETTERS)), Application(fact, (name,), ()))


def enclose(term: Term) -> Theorem:
    try:
        low, high = decimals.ends(constant(term))
    except NoValue as error:
        raise Refused(f"it is no constant: {error}") from None
    require(term.sort in NUMERIC and max(reals.length(low), reals.length(high)) < 1000, "it is no short number")
    ends = (low, high) if low == high else (decimals.below(low, 12), decimals.above(high, 12))
    return _theorem(
        Sequent((), template("a <= b <= c", Num(ends[0]), term, Num(ends[1]))), Application(enclose, (term,), ())
    )


def apply(rule: str, *arguments: Any) -> Theorem:
    require(rule in RULES, f"there is no rule called '{rule}'")
    inference = RULES[rule](*arguments)
    premises = (*inference.conditions, *(premise for term in inference.terms for premise in _has_value(term)))
    return _theorem(Sequent(premises, inference.conclusion), Application(apply, (rule, *arguments), ()))
