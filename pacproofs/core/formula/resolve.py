"""From a formula as written to a term: look names up, expand abbreviations, and explain a clash of sorts.

`Pr(event)` is short for `Pr(event for S in samples(m))`, and an abbreviation takes c and S from the place
where it is used. So in a term nothing is implicit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import count

from pacproofs.core.formula import written
from pacproofs.core.formula.infinity import allowing_infinity
from pacproofs.core.formula.parser import MAX_DEPTH, parse
from pacproofs.core.formula.prelude import Let, prelude
from pacproofs.core.formula.text import text
from pacproofs.core.formula.written import COMPARISONS, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import NEGATE, NUMBERS, WHOLE_POWER
from pacproofs.core.logic.operators import FALSE, ONE, SAMPLE_SIZE, TARGET, THE_SAMPLE, TRUE, ZERO, X, call
from pacproofs.core.logic.sorts import BOOL, CONCEPT, INT, NUMERIC, POINT, REAL, SAMPLE, Sort, common, fits, members
from pacproofs.core.logic.terms import Call, Num, Operator, Term, Var, bind
from pacproofs.errors import InputError, Refused, suggest

MAX_NODES = 20_000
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
HABITS = {
    "log": "'log' is ambiguous; write ln, log2 or log10",
    "e": "unknown name 'e'; write exp(x) for e**x",
    "len": "unknown name 'len'; write size(...)",
    "epsilon": "unknown name 'epsilon'; write eps, or declare it in 'given'",
}
SORT_NAMES = {BOOL: "a statement", REAL: "a number", INT: "a number"}


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use. Its own hide a model's, which hide the prelude's and the functions."""

    variables: Mapping[str, Term]
    lets: Mapping[str, Let] = field(default_factory=dict)
    symbols: Mapping[str, Operator] | None = None  # None if there is no model
    # The length of each variable for a sample. A premise or a binder must say so too.
    lengths: dict[Term, Term] = field(default_factory=lambda: {THE_SAMPLE: SAMPLE_SIZE})
    labels: dict[Term, str] = field(default_factory=dict)  # for printing: the let that gave each term

    def meaning(self, name: str) -> Term | Let | Operator | None:
        of_model = () if self.symbols is None else (self.symbols, prelude())
        return next((table[name] for table in (self.variables, self.lets, *of_model, FUNCTIONS) if name in table), None)

    def names(self) -> set[str]:
        of_model = [] if self.symbols is None else [*IMPLICIT, *self.symbols, *prelude()]
        return {*FUNCTIONS, *LOOPS, *self.variables, *self.lets, *of_model}

    def is_taken(self, name: str) -> bool:
        return name in self.lets or (self.symbols is not None and name in (*IMPLICIT, "H"))

    def read(self, formula: str, sort: Sort | None = BOOL) -> Term:
        term = _Resolver(is_ours=False).resolve(parse(formula), _Place(self))
        _check_size(term)
        return term if sort is None else expect(term, sort)

    def text(self, term: Term) -> str:
        return text(term, self.labels)


@lru_cache(maxsize=1 << 14)
def template(formula: str, *args: Term) -> Term:
    """One of our own formulas, with these terms for a, b and c."""
    scope = Scope(dict(zip("abc", args, strict=False)), {}, INTERNAL, lengths={})
    return _Resolver(is_ours=True).resolve(parse(formula), _Place(scope))


@dataclass(frozen=True)
class _Place:
    """What is bound at one place in a formula."""

    scope: Scope
    local: Mapping[str, Term] = field(default_factory=dict)
    sample: Term = THE_SAMPLE
    target: Term = TARGET
    expanding: tuple[str, ...] = ()
    unseen: frozenset[Var] = frozenset()  # samples that a Pr or E inside a let has hidden from its arguments


class _Resolver:
    def __init__(self, is_ours: bool) -> None:
        self.is_ours = is_ours  # in our own formulas a comparison is of numbers, and says that both sides have values
        self.serial = count(1)
        self.visited = self.depth = 0

    def resolve(self, node: Written, at: _Place) -> Term:
        self.visited, self.depth = self.visited + 1, self.depth + 1
        if self.visited > MAX_NODES or self.depth > MAX_DEPTH:
            raise _too_large()
        term = self._resolve(node, at)
        self.depth -= 1
        return term

    def _resolve(self, node: Written, at: _Place) -> Term:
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
                if _draws_its_own(inner):
                    raise InputError("Pr and E draw a sample of their own; write Pr(... for T in samples(k))")
                return self.resolve(inner, replace(at, sample=expect(self.resolve(sample, at), SAMPLE)))
        term = _form(node.op, [self.resolve(arg, at) for arg in node.args], at.scope)
        return allowing_infinity(term) if node.op in COMPARISONS and not self.is_ours else term

    def name(self, name: str, at: _Place) -> Term:
        if name in at.local:
            if not isinstance(value := at.local[name], Var) and value.free & at.unseen:
                raise InputError(
                    f"'{name}' stands for {text(value)}, which depends on the sample, inside a Pr or E of "
                    f"the let '{at.expanding[-1]}'; that is ambiguous, so write the Pr or E where it is used"
                )
            return value
        meaning = at.scope.meaning(name)
        if name in IMPLICIT and at.scope.symbols is not None and name not in at.scope.variables:
            return {"S": at.sample, "c": at.target, "m": SAMPLE_SIZE, "X": X}[name]
        if name == "h" and isinstance(meaning, Operator) and meaning.takes == (CONCEPT,):
            meaning = prelude()[name]
        if isinstance(meaning, Let):
            return self.expand(name, meaning, [], at)
        if isinstance(meaning, Operator) and not meaning.takes:
            return Call(meaning)
        if isinstance(meaning, Term):
            return meaning
        raise InputError(f"'{name}' is a function; write {name}(...)") if meaning else _unknown(name, at)

    def expand(self, name: str, let: Let, args: list[Term], at: _Place) -> Term:
        _count(name, args, len(let.parameters))
        if let.latex:  # the prelude's, which no name of the user's can reach into
            local = dict(zip(let.parameters, map(expect, args, let.sorts), strict=True))
            scope = Scope({}, {}, INTERNAL, at.scope.lengths)
            body = self.resolve(let.body, _Place(scope, local, at.sample, at.target))
            if name in LABELLED:
                at.scope.labels[body] = f"{name}({', '.join(map(at.scope.text, args))})"
            return body
        if name in at.expanding:
            raise InputError(f"the let '{name}' is defined in terms of itself; write it without recursion")
        local = dict(zip(let.parameters, args, strict=True))
        body = self.resolve(let.body, replace(at, local=local, expanding=(*at.expanding, name), unseen=frozenset()))
        for arg in args:
            _check_size(arg)
        if body.parts and at.target == TARGET and text(at.sample) == "S":
            at.scope.labels[body] = f"{name}({', '.join(map(at.scope.text, args))})" if args else name
        return body

    def call(self, name: str, arguments: list[Written], at: _Place) -> Term:
        meaning = at.local.get(name) or at.scope.meaning(name)
        if name in ("Pr", "E") and at.scope.symbols is not None and not meaning:
            _count(name, arguments, 1)
            return self.bind(
                Loop(name, Name("S"), Name("S"), written.TRUE, arguments[0]), call(ops.SAMPLES, SAMPLE_SIZE), at
            )
        args = [self.resolve(arg, at) for arg in arguments]
        if isinstance(meaning, Let) and meaning.parameters:
            return self.expand(name, meaning, args, at)
        # A class may have a parameter c or h. Of a point, those are still the target and the hypothesis.
        of_point = name in ("c", "h") and [arg.sort for arg in args] == [POINT]
        if isinstance(meaning, Operator) and meaning.takes and not of_point:
            return _function(meaning, args, at.scope)
        if (concept := self.name(name, at)).sort.name == "function":
            _count(name, args, 1)
            return call(ops.AT, concept, expect(args[0], concept.sort.parts[0]))
        if concept.sort != CONCEPT:
            raise InputError(f"'{name}' is not a function; for a product write {name}*(...)")
        return _checked(ops.APPLY, [concept, *args], name)

    def loop(self, node: Loop, at: _Place) -> Term:
        if node.op not in (*LOOPS, "set"):
            raise InputError(f"'{node.op}' cannot take a 'for'; {suggest(node.op, LOOPS)}")
        over = self.resolve(node.over, at)
        if at.scope.is_taken(node.var.id) and (node.var.id, member_sort(over)) != ("S", SAMPLE):
            raise InputError(f"'{node.var.id}' already has a meaning; give the loop variable another name")
        return self.bind(node, over, at)

    def bind(self, node: Loop, over: Term, at: _Place) -> Term:
        var = Var(node.var.id, member_sort(over), next(self.serial))
        inner = replace(at, local={**at.local, var.name: var})
        if over.op is ops.SAMPLES:
            inner = replace(inner, scope=replace(at.scope, lengths={**at.scope.lengths, var: over.parts[0]}))
        if (var.name, var.sort) == ("S", SAMPLE):
            inner = replace(inner, sample=var, unseen=at.unseen | (at.sample.free if at.expanding else set()))
        where, body = expect(self.resolve(node.where, inner), BOOL), self.resolve(node.body, inner)
        args = [expect(self.resolve(arg, at), REAL) for arg in node.args]
        _count(node.op, [body, *args], 1 + (node.op == "quantile"))
        _check_size(body)
        return _loop(node.op, var, over, where, body, args)


def _loop(name: str, var: Var, over: Term, where: Term, body: Term, args: list[Term]) -> Term:
    """A filter becomes part of the body where it can, and otherwise part of the collection."""
    filtered = over if where == TRUE else bind(ops.FILTER, var, over, where)
    if name == "set":
        return bind(ops.FILTER, var, over, where) if body == var else bind(ops.IMAGE, var, filtered, body)
    body = expect(body, BOOL if name in ("all", "any", "mass", "Pr") else REAL)
    if name in ("mass", "integral", "quantile") and over != X:
        raise InputError(f"{name} is taken over the distribution; write {name}(... for x in X)")
    if name in ("Pr", "E") and (where != TRUE or (over != X and over.op is not ops.SAMPLES)):
        raise InputError(f"{name} is taken over a fresh sample; write {name}(... for T in samples(k)), with no 'if'")
    match name:
        case "all":
            return ops.for_all(var, over, ops.implies(where, body))
        case "any":
            return ops.exists(var, over, ops.conjunction(where, body))
        case "mass" | "Pr":
            return ops.chance(var, over, ops.conjunction(where, body))
        case "min" | "max" | "quantile":
            return bind(FOLDS.get(name, ops.QUANTILE), var, filtered, body, *args)
    kept = body if where == TRUE else call(ops.IF, where, body, ONE if name == "prod" else ZERO)
    return bind(FOLDS.get(name, ops.MEAN), var, over, kept)


def _form(sign: str, args: list[Term], scope: Scope) -> Term:
    match sign, args:
        case "True" | "False", _:
            return TRUE if sign == "True" else FALSE
        case "!=" | "not in", _:
            return call(ops.NOT, _form({"!=": "==", "not in": "in"}[sign], args, scope))
        case "==", _:
            return call(ops.EQUAL, *_alike(args))
        case "in", [member, collection]:
            sort = member_sort(collection)
            return call(ops.IN, expect(member, REAL if sort in NUMERIC else sort), collection)
        case "if", [test, *values]:
            return call(ops.IF, expect(test, BOOL), *_alike(values))
        case "set", _:
            return call(ops.SET, *_alike(args))
        case "index", [whole, _] if whole.sort not in (POINT, SAMPLE):
            raise InputError(f"'{text(whole)}' is neither a point nor a sample; for a product use * and round brackets")
        case "index", [whole, _]:
            return _checked(ops.DRAW if whole.sort == SAMPLE else ops.COORDINATE, args)
        case "apply", [g, _] if g.sort in NUMERIC:
            raise InputError(f"'{text(g)}(...)' is not a product; write a * before the bracket")
        case "**", [base, Num() as exponent] if base.sort == exponent.sort == INT:
            return call(WHOLE_POWER, base, exponent)
        case "point", _ if scope.symbols is None:
            raise InputError("a comma cannot stand here; write decimals with a point, and join with 'and'")
    return _checked({"apply": ops.APPLY, "point": ops.TUPLE}.get(sign) or SIGNS[sign], args)


def _function(op: Operator, args: list[Term], scope: Scope) -> Term:
    if op is ops.RANGE and len(args) == 1:
        return _checked(op, [ZERO, *args])
    if op is ops.SIZE and len(args) == 1 and args[0] in scope.lengths:
        return scope.lengths[args[0]]
    if op in (NUMBERS["min"], NUMBERS["max"]) and len(args) > 2:
        return reduce(lambda a, b: _checked(op, [a, b]), args)
    return _checked(op, args)


def _checked(op: Operator, args: list[Term], name: str = "") -> Term:
    takes = op.takes[:1] * len(args) if op.variadic else op.takes
    _count(name or op.name, args[bool(name) :], len(takes) - bool(name))
    try:
        return Call(op, tuple(expect(arg, sort) if sort else arg for arg, sort in zip(args, takes, strict=True)))
    except Refused:
        if op is ops.UNION:
            raise InputError("union takes two sets of one kind; for a sample, write {x for x in S}") from None
        raise _no_collection(args[0]) from None


def _alike(terms: list[Term]) -> list[Term]:
    sort = common(*(term.sort for term in terms)) or terms[0].sort
    numeric = any(term.sort in NUMERIC for term in terms)
    return [expect(term, REAL if numeric else sort) for term in terms]


def _draws_its_own(node: Written) -> bool:
    match node:
        case Form("target", (inner, _)):
            return _draws_its_own(inner)
        case Form("call", (Name("Pr" | "E"), *_)):
            return True
    return False


def member_sort(collection: Term) -> Sort:
    if (sort := members(collection.sort)) is None:
        raise _no_collection(collection)
    return sort


def expect(term: Term, sort: Sort) -> Term:
    """A statement that is used as a number is 1 or 0."""
    if fits(term.sort, sort):
        return term
    if sort in NUMERIC and term.sort == BOOL:
        return ops.indicator(term)
    _check_size(term)
    found, wanted = (
        SORT_NAMES.get(s, f"a collection of {members(s)}s" if members(s) and s.parts else f"a {s}")
        for s in (term.sort, sort)
    )
    cure = "check the arguments"
    if sort == BOOL:
        cure = f"compare it, using one of {' '.join(COMPARISONS)}"
        cure = "join statements with 'and', and write decimals with a point" if term.sort == POINT else cure
    elif sort == INT and term.sort == REAL:
        wanted, cure = "a whole number", "use floor(...) or ceil(...)"
    elif members(term.sort) and sort in NUMERIC:
        cure = f"write size({text(term)}) for its size"
    raise InputError(f"'{text(term)}' is {found} where {wanted} is needed; {cure}")


def _unknown(name: str, at: _Place) -> InputError:
    if name in HABITS:
        return InputError(HABITS[name])
    if at.scope.symbols is None and name in (*IMPLICIT, "H", "Pr", "E", "samples", *prelude()):
        return InputError(f"unknown name '{name}'; name a 'model' that has it, or declare it in 'given'")
    if name in LOOPS:
        return InputError(f"{name} takes a generator; write {name}(... for x in ...)")
    cure = suggest(name, at.scope.names() | set(at.local))
    return InputError(f"unknown name '{name}'; declare it in 'given' or 'let', or {cure}")


def _no_collection(term: Term) -> InputError:
    _check_size(term)
    return InputError(f"'{text(term)}' is not a collection; use one such as X, H or range(n)")


def _count(name: str, args: Sequence[object], wanted: int) -> None:
    if len(args) != wanted:
        raise InputError(f"{name} takes {wanted} argument{'s' * (wanted != 1)}, not {len(args)}; check its commas")


def _check_size(term: Term) -> None:
    """Expanded arguments are shared, so the tree can be far larger than the work of building it."""
    level, total = [term], 0
    for _ in range(MAX_DEPTH + 1):
        total += len(level)
        if total > MAX_NODES:
            break
        level = [part for found in level for part in found.parts]
        if not level:
            return
    raise _too_large()


def _too_large() -> InputError:
    return InputError(
        f"with its lets written out, the formula has more than {MAX_NODES} parts or is nested "
        f"more than {MAX_DEPTH} deep; split it into smaller claims"
    )
