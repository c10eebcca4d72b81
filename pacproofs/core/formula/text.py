"""A term as plain text, close to how it was written."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, count

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.formula.infinity import as_compared
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, DIVIDE, INEQUALITIES, MULTIPLY, NEGATE, POWER, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.operators import ONE, SAMPLE_SIZE, TARGET, ZERO, X
from pacproofs.core.logic.sorts import SAMPLE
from pacproofs.core.logic.terms import Bind, Bound, Call, Every, Num, Term, Var

# How tightly each form binds. A higher level binds tighter.
CONDITIONAL, OR, AND, NOT, RELATION, SUM, PRODUCT, MINUS, EXPONENT, ATOM = range(10)
LEVELS = {
    ops.IF: CONDITIONAL,
    ops.OR: OR,
    ops.AND: AND,
    ops.NOT: NOT,
    **dict.fromkeys([*INEQUALITIES, ops.EQUAL, ops.IN], RELATION),
    ADD: SUM,
    SUBTRACT: SUM,
    MULTIPLY: PRODUCT,
    DIVIDE: PRODUCT,
    NEGATE: MINUS,
    POWER: EXPONENT,
    WHOLE_POWER: EXPONENT,
}


def text(term: Term, labels: Mapping[Term, str] | None = None) -> str:
    """The term as text. A part that has a label is written as that label."""
    return _Writer(labels or {}).at(term)


def disagreement(term: Term) -> tuple[Term, Term] | None:
    """The hypothesis and the target, if this is error(g)."""
    if ops.is_chance(term) and term.parts[0] == X and (event := term.parts[1].parts[0]).op is ops.NOT:
        return _compared(event.parts[0])
    return None


def _mistaken(count: Bind, size: Term) -> Term | None:
    """The hypothesis, if this sum over this size is empirical_error(g)."""
    is_the_sample = isinstance(count.over, Var) and count.over.name == ops.THE_SAMPLE.name and size == SAMPLE_SIZE
    if not is_the_sample or not ops.is_indicator(count.body) or (event := count.body.parts[0]).op is not ops.NOT:
        return None
    pair = _compared(event.parts[0])
    return pair[0] if pair and pair[1] == TARGET else None


def _compared(body: Term) -> tuple[Term, Term] | None:
    """The two concepts of g(x) == f(x), where x is the variable of the nearest binder."""
    match body:
        case Call(ops.EQUAL, (Call(ops.APPLY, (g, Bound(0))), Call(ops.APPLY, (f, Bound(0))))):
            return None if g.loose or f.loose else (g, f)
    return None


def _unmistakable(term: Bind) -> Var:
    """The binder's variable, numbered if its body has another of that name."""
    var, taken = term.fresh(), {other.name for other in term.body.free}
    names = chain([var.name], (f"{var.name}{number}" for number in count(2)))
    return replace(var, name=next(name for name in names if name not in taken))


@dataclass
class _Writer:
    labels: Mapping[Term, str]

    def at(self, term: Term, level: int = CONDITIONAL) -> str:
        """The text of a term, in brackets if its surroundings, which bind at `level`, need them."""
        match term:
            case _ if term in self.labels:
                return self.labels[term]
            case _ if comparison := as_compared(term):
                return self.at(comparison, level)
            case Call(ops.NOT, (inner,)) if comparison := as_compared(inner):
                return self.at(ops.call(ops.NOT, comparison), level)
            case Num(value):
                digits = exact_text(value)
                return f"({value})" if value < 0 or "/" in digits else digits
            case Var(name):
                return name
            case Every(member):
                return "X" if term == X else f"every {member}"
            case Bind():
                return self.notation(term) or self.binder(term)
            case Call(ops.IF, (test, Num(1), Num(0))):
                return self.at(test, ATOM)
            case Call(ops.HOLDS, (inner,)):
                return self.at(inner, level)
            case Call(op, (Bind(ops.SUM) as count, size)) if op is DIVIDE and (g := _mistaken(count, size)):
                return f"empirical_error({self.at(g)})"
            case Call(op) if op in LEVELS:
                shown, own = self.operation(term)
                return f"({shown})" if own < level else shown
            case Call():
                return self.function(term)
        return "_"

    def listed(self, *terms: Term) -> str:
        return ", ".join(map(self.at, terms))

    def function(self, term: Call) -> str:
        match term.op, term.args:
            case ops.LEARN, (target, sample):
                if target == TARGET and self.at(sample) == "S":
                    return "h"
                return f"learned({self.at(target)}{self.keywords(TARGET, sample)})"
            case ops.APPLY | ops.AT, (g, x):
                return self.at(g, ATOM) + (self.at(x) if x.op is ops.TUPLE else f"({self.at(x)})")
            case ops.COORDINATE, (x, Call(op, (i, Num(1)))) if op is SUBTRACT:
                return f"coordinate({self.listed(x, i)})"
            case ops.COORDINATE | ops.DRAW, (whole, i):
                return f"{self.at(whole, ATOM)}[{self.at(i)}]"
            case ops.DEFINED, (inner,):
                return f"a value for {self.at(inner)}"
            case ops.RANGE, (Num(0), stop):
                return f"range({self.at(stop)})"
            case ops.SET, args:
                return f"{{{self.listed(*args)}}}"
        name = "" if term.op is ops.TUPLE else term.op.name
        return f"{name}({self.listed(*term.args)})" if term.args else name

    def operation(self, term: Call) -> tuple[str, int]:
        """The text of a sign with its arguments, and how tightly that binds."""
        level = LEVELS[term.op]
        match term.op.name, term.args:
            case "not", (Call(ops.EQUAL | ops.IN as op, (a, b)) as inner,) if inner not in self.labels:
                sign = "!=" if op is ops.EQUAL else "not in"
                return f"{self.at(a, SUM)} {sign} {self.at(b, SUM)}", RELATION
            case "not", (a,):
                return f"not {self.at(a, level)}", level
            case _, (a,):
                return f"-{self.at(a, level)}", level
            case "if", (test, a, b):
                return f"{self.at(a, OR)} if {self.at(test, OR)} else {self.at(b)}", level
            case "**" | "whole **", (a, b):
                return f"{self.at(a, ATOM)}**{self.at(b, level)}", level
        sign = term.op.name if level == PRODUCT else f" {term.op.name} "
        first, *rest = term.args
        # Signs group to the left. Comparisons do not, for a < b < c would be read as a chain.
        leftmost = self.at(first, level + 1 if level == RELATION else level)
        return sign.join([leftmost, *(self.at(other, level + 1) for other in rest)]), level

    def keywords(self, target: Term, sample: Term) -> str:
        """The keyword arguments, where the target or the sample is not the usual one."""
        shown = [("target", self.at(target), "c"), ("sample", self.at(sample), "S")]
        return "".join(f", {key}={value}" for key, value, usual in shown if value != usual)

    def notation(self, term: Bind) -> str | None:
        """The prelude's error(...) or consistent(...), if the term is one of them written out."""
        is_over_sample = term.over.sort == SAMPLE
        sample = term.over if is_over_sample else ops.THE_SAMPLE
        if term.op is ops.ALL and is_over_sample:
            name, pair = "consistent", _compared(term.body)
        else:
            name, pair = "error", disagreement(term)
        if pair is None:
            return None
        g, target = pair
        if g.op is ops.LEARN and g.parts[0] == target and (name == "error" or g.parts[1] == sample):
            return f"{name}(h{self.keywords(*g.parts)})"
        return f"{name}({self.at(g)}{self.keywords(target, sample)})" if target == TARGET else None

    def binder(self, term: Bind) -> str:
        var = _unmistakable(term)
        name, over, body = term.op.name, term.over, term.at(var)
        where: Term | None = None
        if ops.is_chance(term):
            name = "mass" if over == X else "Pr"
            body = body.parts[0]
        elif term.op is ops.MEAN:
            name = "integral" if over == X else "E"
        if var.name == "S" and over == ops.call(ops.SAMPLES, SAMPLE_SIZE) and term.op is ops.MEAN:
            return f"{name}({self.at(body)})"
        if term.op is ops.FILTER:
            body, where = var, body
        elif isinstance(over, Bind) and over.op is ops.FILTER and over not in self.labels:
            where, over = over.at(var), over.over
        elif body.op is ops.IF and body.parts[1:] != (ONE, ZERO) and body.parts[2] == ZERO and name != "prod":
            where, body, _ = body.parts
        loop = f"{self.at(body)} for {var.name} in {self.at(over, OR)}"
        if where:
            loop += f" if {self.at(where, OR)}"
        if term.args:
            return f"{name}(({loop}), {self.listed(*term.args)})"
        return f"{{{loop}}}" if term.op in (ops.FILTER, ops.IMAGE) else f"{name}({loop})"
