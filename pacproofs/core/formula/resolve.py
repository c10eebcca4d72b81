"""From a formula as written to a term: look names up, expand abbreviations, and explain a clash of sorts.

`Pr(event)` is short for `Pr(event for S in samples(m))`, and an abbreviation takes c and S from the place
where it is used. So in a term nothing is implicit.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import count

from pacproofs.core.formula import advice, written
from pacproofs.core.formula.infinity import allowing_infinity
from pacproofs.core.formula.parser import MAX_DEPTH, MAX_NODES, parse
from pacproofs.core.formula.prelude import Let, prelude
from pacproofs.core.formula.text import text
from pacproofs.core.formula.written import COMPARISONS, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import NEGATE, NUMBERS, WHOLE_POWER
from pacproofs.core.logic.operators import FALSE, ONE, SAMPLE_SIZE, TARGET, THE_SAMPLE, TRUE, ZERO, X, call
from pacproofs.core.logic.sorts import BOOL, CONCEPT, INT, NUMERIC, POINT, REAL, SAMPLE, Sort, fits, members
from pacproofs.core.logic.terms import Call, Num, Operator, Term, Var, bind
from pacproofs.errors import InputError, Refused, suggest

FUNCTIONS = {
    op.name: op
    for op in (*NUMBERS.values(), ops.IMPLIES, ops.RANGE, ops.SIZE, ops.SUBSETS, ops.UNION, ops.MAPS, ops.FINITE)
    if op.name.isidentifier()
}
SIGNS = {**NUMBERS, "neg": NEGATE, "and": ops.AND, "or": ops.OR, "not": ops.NOT}
FOLDS = {binder.name: binder for binder in (ops.ALL, ops.ANY, ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST)}
LOOPS = (*FOLDS, "mass", "integral", "quantile", "Pr", "E")
IMPLICIT = ("S", "c", "m", "X")  # with H, every model has these, and nothing else may take their names
# Only the prelude and the prover's own formulas can name these.
INTERNAL = {op.name: op for op in (ops.H.op, ops.C.op, ops.DIMENSION.op, ops.LONGER, ops.LEARN, ops.SAMPLES)}
LABELLED = ("shatters", "shattered_by", "cuts", "vc", "growth")  # the printer knows the rest of the prelude by form


class WrongSort(InputError):
    """It keeps the term at fault, by which the part of the text that gave that term can be found."""

    term: Term | None = None


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use. Its own hide a model's, which hide the prelude's and the functions."""

    variables: Mapping[str, Term]
    lets: Mapping[str, Let] = field(default_factory=dict)
    symbols: Mapping[str, Operator] | None = None  # None if there is no model
    # The length of each variable for a sample. A premise or a binder must say so too.
    lengths: dict[Term, Term] = field(default_factory=lambda: {THE_SAMPLE: SAMPLE_SIZE})
    labels: dict[Term, str] = field(default_factory=dict)  # for printing: the let that gave each term

    @property
    def has_model(self) -> bool:
        return self.symbols is not None

    def meaning(self, name: str) -> Term | Let | Operator | None:
        of_model = () if self.symbols is None else (self.symbols, prelude())
        for table in (self.variables, self.lets, *of_model, FUNCTIONS):
            if name in table:
                return table[name]
        return None

    def names(self) -> set[str]:
        of_model = [] if self.symbols is None else [*IMPLICIT, *self.symbols, *prelude()]
        return {*FUNCTIONS, *LOOPS, *self.variables, *self.lets, *of_model}

    def is_taken(self, name: str) -> bool:
        """Whether a new variable may not hide this name."""
        return name in self.lets or (self.has_model and name in (*IMPLICIT, "H"))

    def read(self, formula: str, sort: Sort | None = BOOL) -> Term:
        """The term of a user's formula. It must have this sort, unless that is None."""
        term = Resolver(is_ours=False).resolve(parse(formula), Bindings(self))
        _check_size(term)
        return term if sort is None else expect(term, sort)

    def text(self, term: Term) -> str:
        return text(term, self.labels)


@lru_cache(maxsize=1 << 14)
def template(formula: str, *args: Term) -> Term:
    """One of our own formulas, with these terms for a, b and c."""
    scope = Scope(dict(zip("abc", args, strict=False)), {}, INTERNAL, lengths={})
    return Resolver(is_ours=True).resolve(parse(formula), Bindings(scope))


@dataclass(frozen=True)
class Bindings:
    """What is bound at one place in a formula."""

    scope: Scope
    local: Mapping[str, Term] = field(default_factory=dict)  # the variables of loops, and the parameters of a let
    sample: Term = THE_SAMPLE
    target: Term = TARGET
    expanding: tuple[str, ...] = ()  # the lets that are being written out, with the innermost last
    hidden_samples: frozenset[Var] = frozenset()  # those that a Pr or E inside a let has hidden from its arguments


class Resolver:
    def __init__(self, is_ours: bool) -> None:
        self.is_ours = is_ours  # in our own formulas a comparison is of numbers, and says that both sides have values
        self.serial = count(1)
        self.visited = 0
        self.depth = 0

    def resolve(self, node: Written, at: Bindings) -> Term:
        self.visited += 1
        self.depth += 1
        if self.visited > MAX_NODES or self.depth > MAX_DEPTH:
            raise _too_large()
        term = self._resolve(node, at)
        self.depth -= 1
        return term

    def _resolve(self, node: Written, at: Bindings) -> Term:
        match node:
            case Numeral(value):
                return Num(value)
            case Name(name):
                return self.name(name, at)
            case Loop():
                return self.loop(node, at)
            case Form("call", (Name(name), *args)):
                return self.call(name, args, at)
            case Form("target", (inner, target)):
                return self.resolve(inner, replace(at, target=expect(self.resolve(target, at), CONCEPT)))
            case Form("sample", (inner, sample)):
                if _draws_its_own_sample(inner):
                    cure = "write Pr(... for T in samples(k))"
                    raise InputError("Pr and E draw a sample of their own", cure, code="bad-loop")
                return self.resolve(inner, replace(at, sample=expect(self.resolve(sample, at), SAMPLE)))
        term = _form(node.op, [self.resolve(arg, at) for arg in node.args], at.scope)
        return allowing_infinity(term) if node.op in COMPARISONS and not self.is_ours else term

    def name(self, name: str, at: Bindings, *, is_called: bool = False) -> Term:
        if name in at.local:
            return _local(name, at)
        if name in IMPLICIT and at.scope.has_model and name not in at.scope.variables:
            return {"S": at.sample, "c": at.target, "m": SAMPLE_SIZE, "X": X}[name]
        meaning = at.scope.meaning(name)
        if name == "h" and isinstance(meaning, Operator) and meaning.takes == (CONCEPT,):
            meaning = prelude()[name]  # a class has a parameter h, but h alone is still the hypothesis
        if meaning is None:
            raise _unknown(name, at, is_called)
        if isinstance(meaning, Let):
            return self.expand(name, meaning, [], at)
        if isinstance(meaning, Operator):
            if meaning.takes:
                raise InputError(f"'{name}' is a function", f"write {name}(...)", code="not-called", name=name)
            return Call(meaning)
        return meaning

    def expand(self, name: str, let: Let, args: list[Term], at: Bindings) -> Term:
        _check_count(name, len(args), len(let.parameters))
        if let.is_of_prelude:
            return self.expand_notation(name, let, args, at)
        if name in at.expanding:
            cause = f"the let '{name}' is defined in terms of itself"
            raise InputError(cause, "write it without recursion", code="recursive-let", name=name)
        local = dict(zip(let.parameters, args, strict=True))
        inner = replace(at, local=local, expanding=(*at.expanding, name), hidden_samples=frozenset())
        body = self.resolve(let.body, inner)
        for arg in args:
            _check_size(arg)
        if body.parts and at.target == TARGET and isinstance(at.sample, Var) and at.sample.name == "S":
            at.scope.labels[body] = _label(name, args, at.scope)
        return body

    def expand_notation(self, name: str, let: Let, args: list[Term], at: Bindings) -> Term:
        """The prelude's formulas have a scope of their own, which no name of the user's can reach into."""
        local = dict(zip(let.parameters, map(expect, args, let.sorts), strict=True))
        scope = Scope({}, {}, INTERNAL, at.scope.lengths)
        body = self.resolve(let.body, Bindings(scope, local, at.sample, at.target))
        if name in LABELLED:
            at.scope.labels[body] = _label(name, args, at.scope)
        return body

    def call(self, name: str, arguments: list[Written], at: Bindings) -> Term:
        meaning = at.local[name] if name in at.local else at.scope.meaning(name)
        if name in ("Pr", "E") and at.scope.has_model and meaning is None:
            _check_count(name, len(arguments), 1)
            in_full = Loop(name, Name("S"), Name("S"), written.TRUE, arguments[0])
            return self.bind(in_full, call(ops.SAMPLES, SAMPLE_SIZE), at)
        args = [self.resolve(arg, at) for arg in arguments]
        if isinstance(meaning, Let) and meaning.parameters:
            return self.expand(name, meaning, args, at)
        # A class may have a parameter c or h. Of a point, those are still the target and the hypothesis.
        of_point = name in ("c", "h") and [arg.sort for arg in args] == [POINT]
        if isinstance(meaning, Operator) and meaning.takes and not of_point:
            return _function(meaning, args, at.scope)
        callee = self.name(name, at, is_called=True)
        if callee.sort.name == "function":
            _check_count(name, len(args), 1)
            return call(ops.AT, callee, expect(args[0], callee.sort.parts[0]))
        if callee.sort != CONCEPT:
            cure = f"for a product write {name}*(...)"
            raise InputError(f"'{name}' is not a function", cure, code="missing-product", name=name)
        _check_count(name, len(args), 1)
        return _checked(ops.APPLY, [callee, *args])

    def loop(self, node: Loop, at: Bindings) -> Term:
        if node.op not in (*LOOPS, "set"):
            raise InputError(f"'{node.op}' cannot take a 'for'", suggest(node.op, LOOPS), code="bad-loop")
        over = self.resolve(node.over, at)
        name = node.var.id
        if at.scope.is_taken(name) and (name, member_sort(over)) != ("S", SAMPLE):
            cure = "give the loop variable another name"
            raise InputError(f"'{name}' already has a meaning", cure, code="name-taken", name=name)
        return self.bind(node, over, at)

    def bind(self, node: Loop, over: Term, at: Bindings) -> Term:
        var = Var(node.var.id, member_sort(over), next(self.serial))
        inner = replace(at, local={**at.local, var.name: var})
        if over.op is ops.SAMPLES:
            inner = replace(inner, scope=replace(at.scope, lengths={**at.scope.lengths, var: over.parts[0]}))
        if (var.name, var.sort) == ("S", SAMPLE):
            inner = replace(inner, sample=var)
            if at.expanding:
                inner = replace(inner, hidden_samples=at.hidden_samples | at.sample.free)
        where = expect(self.resolve(node.where, inner), BOOL)
        body = self.resolve(node.body, inner)
        args = [expect(self.resolve(arg, at), REAL) for arg in node.args]
        _check_count(node.op, 1 + len(args), 2 if node.op == "quantile" else 1)
        _check_size(body)
        return _loop(node.op, var, over, where, body, args)


def _local(name: str, at: Bindings) -> Term:
    value = at.local[name]
    if not isinstance(value, Var) and value.free & at.hidden_samples:
        raise InputError(
            f"'{name}' stands for {text(value)}, which depends on the sample, inside a Pr or E of "
            f"the let '{at.expanding[-1]}'",
            "that is ambiguous, so write the Pr or E where it is used",
            code="ambiguous-sample",
            name=name,
        )
    return value


def _label(name: str, args: list[Term], scope: Scope) -> str:
    return f"{name}({', '.join(map(scope.text, args))})" if args else name


def _loop(name: str, var: Var, over: Term, where: Term, body: Term, args: list[Term]) -> Term:
    """A filter becomes part of the body where it can, and otherwise part of the collection."""
    filtered = over if where == TRUE else bind(ops.FILTER, var, over, where)
    if name == "set":
        return bind(ops.FILTER, var, over, where) if body == var else bind(ops.IMAGE, var, filtered, body)
    body = expect(body, BOOL if name in ("all", "any", "mass", "Pr") else REAL)
    if name in ("mass", "integral", "quantile") and over != X:
        raise InputError(f"{name} is taken over the distribution", f"write {name}(... for x in X)", code="bad-loop")
    if name in ("Pr", "E") and (where != TRUE or (over != X and over.op is not ops.SAMPLES)):
        cure = f"write {name}(... for T in samples(k)), with no 'if'"
        raise InputError(f"{name} is taken over a fresh sample", cure, code="bad-loop")
    match name:
        case "all":
            return ops.for_all(var, over, ops.implies(where, body))
        case "any":
            return ops.exists(var, over, ops.conjunction(where, body))
        case "mass" | "Pr":
            return ops.chance(var, over, ops.conjunction(where, body))
        case "min" | "max":
            return bind(FOLDS[name], var, filtered, body)
        case "quantile":
            return bind(ops.QUANTILE, var, filtered, body, *args)
        case "prod":
            return bind(ops.PRODUCT, var, over, _or_else(where, body, ONE))
        case "sum":
            return bind(ops.SUM, var, over, _or_else(where, body, ZERO))
    return bind(ops.MEAN, var, over, _or_else(where, body, ZERO))  # integral and E


def _or_else(where: Term, body: Term, neutral: Term) -> Term:
    return body if where == TRUE else call(ops.IF, where, body, neutral)


def _form(sign: str, args: list[Term], scope: Scope) -> Term:
    match sign, args:
        case "True", _:
            return TRUE
        case "False", _:
            return FALSE
        case "!=", _:
            return call(ops.NOT, _form("==", args, scope))
        case "not in", _:
            return call(ops.NOT, _form("in", args, scope))
        case "==", _:
            return call(ops.EQUAL, *_of_one_sort(args))
        case "in", [member, collection]:
            sort = member_sort(collection)
            return call(ops.IN, expect(member, REAL if sort in NUMERIC else sort), collection)
        case "if", [test, *values]:
            return call(ops.IF, expect(test, BOOL), *_of_one_sort(values))
        case "set", _:
            return call(ops.SET, *_of_one_sort(args))
        case "index", [whole, _]:
            if whole.sort not in (POINT, SAMPLE):
                cause = f"'{text(whole)}' is neither a point nor a sample"
                raise InputError(cause, "for a product use * and round brackets", code="missing-product")
            return _checked(ops.DRAW if whole.sort == SAMPLE else ops.COORDINATE, args)
        case "apply", [callee, _]:
            if callee.sort in NUMERIC:
                cause = f"'{text(callee)}(...)' is not a product"
                raise InputError(cause, "write a * before the bracket", code="missing-product")
            return _checked(ops.APPLY, args)
        case "**", [base, Num() as exponent] if base.sort == exponent.sort == INT:
            return call(WHOLE_POWER, base, exponent)
        case "point", _:
            if not scope.has_model:
                cure = "write decimals with a point, and join with 'and'"
                raise InputError("a comma cannot stand here", cure, code="stray-comma")
            return _checked(ops.TUPLE, args)
    return _checked(SIGNS[sign], args)


def _function(op: Operator, args: list[Term], scope: Scope) -> Term:
    if op is ops.RANGE and len(args) == 1:
        return _checked(op, [ZERO, *args])
    if op is ops.SIZE and len(args) == 1 and args[0] in scope.lengths:
        return scope.lengths[args[0]]
    if op in (NUMBERS["min"], NUMBERS["max"]) and len(args) > 2:
        return reduce(lambda a, b: _checked(op, [a, b]), args)
    return _checked(op, args)


def _checked(op: Operator, args: list[Term]) -> Term:
    """Apply the operator, or else say which argument does not fit."""
    takes = (op.takes[0],) * len(args) if op.variadic else op.takes
    _check_count(op.name, len(args), len(takes))
    fitted = tuple(arg if sort is None else expect(arg, sort) for arg, sort in zip(args, takes, strict=True))
    try:
        return Call(op, fitted)
    except Refused:
        if op is ops.UNION:
            cure = "for a sample, write {x for x in S}"
            raise InputError("union takes two sets of one kind", cure, code="wrong-sort") from None
        raise _no_collection(args[0]) from None


def _of_one_sort(terms: list[Term]) -> list[Term]:
    if any(term.sort in NUMERIC for term in terms):
        return [expect(term, REAL) for term in terms]
    return [expect(term, terms[0].sort) for term in terms]


def _draws_its_own_sample(node: Written) -> bool:
    match node:
        case Form("target", (inner, _)):
            return _draws_its_own_sample(inner)
        case Form("call", (Name("Pr" | "E"), *_)):
            return True
    return False


def member_sort(collection: Term) -> Sort:
    sort = members(collection.sort)
    if sort is None:
        raise _no_collection(collection)
    return sort


def expect(term: Term, sort: Sort) -> Term:
    """The term, which must have this sort. A statement that is used as a number is 1 or 0."""
    if fits(term.sort, sort):
        return term
    if sort in NUMERIC and term.sort == BOOL:
        return ops.indicator(term)
    _check_size(term)
    raise _wrong_sort(term, *advice.wrong_sort(text(term), term.sort, sort))


def _no_collection(term: Term) -> InputError:
    _check_size(term)
    return _wrong_sort(term, f"'{text(term)}' is not a collection", "use one such as X, H or range(n)")


def _wrong_sort(term: Term, cause: str, cure: str) -> WrongSort:
    error = WrongSort(cause, cure, code="wrong-sort", part=text(term), sort=str(term.sort))
    error.term = term
    return error


def _unknown(name: str, at: Bindings, is_called: bool) -> InputError:
    if not at.scope.has_model and name in (*IMPLICIT, "H", "Pr", "E", "samples", *prelude()):
        cure = "name a 'model' that has it, or declare it in 'given'"
        return InputError(f"unknown name '{name}'", cure, code="unknown-name", name=name)
    if name in LOOPS:
        return InputError(f"{name} takes a generator", f"write {name}(... for x in ...)", code="bad-loop")
    known = at.scope.names() | set(at.local)
    functions = {other for other in known - set(at.local) if _takes_arguments(other, at.scope)}
    return advice.unknown_name(name, functions if is_called else known - functions, known)


def _takes_arguments(name: str, scope: Scope) -> bool:
    meaning = scope.meaning(name)
    if isinstance(meaning, Let):
        return bool(meaning.parameters)
    if isinstance(meaning, Operator):
        return bool(meaning.takes)
    return meaning is None and name in LOOPS


def _check_count(name: str, given: int, wanted: int) -> None:
    if given != wanted:
        arguments = "1 argument" if wanted == 1 else f"{wanted} arguments"
        raise InputError(f"{name} takes {arguments}, not {given}", "check its commas", code="argument-count", name=name)


def _check_size(term: Term) -> None:
    """Refuse a term that is too large or too deep. Arguments are shared, so a huge one is quick to build."""
    level, total = [term], 0
    for _ in range(MAX_DEPTH + 1):
        total += len(level)
        if total > MAX_NODES:
            break
        level = [part for whole in level for part in whole.parts]
        if not level:
            return
    raise _too_large()


def _too_large() -> InputError:
    return InputError(
        f"with its lets written out, the formula has more than {MAX_NODES} parts or is nested "
        f"more than {MAX_DEPTH} deep",
        "split it into smaller claims",
        code="too-large",
    )
