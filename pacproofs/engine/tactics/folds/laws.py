"""What is true of every finite sum or product. Each law is derived when it is first needed for a sort of member.

A law speaks of the sets A and B, of the functions f and g of their members, and of some numbers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from pacproofs.core.formula.resolve import Scope, template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import INT, REAL, SAMPLE, Sort, function_of, set_of
from pacproofs.core.logic.terms import Bind, Every, Term, Var, bind, substitute, walk
from pacproofs.engine.tactics.algebra import laws as of_numbers
from pacproofs.engine.tactics.algebra.laws import derived

Read = Callable[[str], Term]
Proof = Callable[[Read, Sequence[Term], Term], Theorem]  # from a reader of formulas, the premises and the conclusion


@dataclass(frozen=True)
class Law:
    premises: tuple[str, ...]
    show: str
    proof: Proof

    def at(self, member: Var, **values: Term) -> Theorem:
        """The law at these values. Those of f and g are formulas in the member."""
        letters = _letters(member.sort)
        functions = {
            letters[name]: bind(ops.FUNCTION, member, Every(member.sort), value)
            for name, value in values.items()
            if name in "fg"
        }
        # The functions go first, since one cannot be applied to a term that may have no value.
        theorem = kernel.instantiate(_theorem(self, member.sort), functions)
        return kernel.instantiate(theorem, {letters[name]: value for name, value in values.items() if name not in "fg"})


@cache
def _letters(member: Sort) -> dict[str, Var]:
    """Their names have a space, so that no formula of a user's has the same variables."""
    sorts = {
        **dict.fromkeys(("A", "B", "rest"), set_of(member)),
        **dict.fromkeys(("f", "g"), function_of(member)),
        **dict.fromkeys(("low", "middle", "high", "d"), INT),
        "x": member,
        "s": SAMPLE,
        "a": REAL,
    }
    return {name: Var(f"any {name}", sort) for name, sort in sorts.items()}


@cache
def _theorem(law: Law, member: Sort) -> Theorem:
    read = partial(Scope(_letters(member)).read, sort=None)
    return law.proof(read, [*map(read, law.premises)], read(law.show))


def _by_rules(*moves: Sequence[str | bool | None]) -> Proof:
    """Each move is the name of a rule, and then its arguments."""

    def proof(read: Read, premises: Sequence[Term], show: Term) -> Theorem:
        return derived(premises, show, [_met(premises, _applied(read, *move)) for move in moves])

    return proof


def _by_cases(condition: str, if_true: Proof, if_false: Proof) -> Proof:
    def proof(read: Read, premises: Sequence[Term], show: Term) -> Theorem:
        test = read(condition)
        cases = [if_true(read, [*premises, test], show), if_false(read, [*premises, call(ops.NOT, test)], show)]
        return derived(premises, show, cases)

    return proof


def _of_each_member(formula: str, of_x: Proof, move: Sequence[str | bool]) -> Proof:
    """The law follows from a formula that holds for each x in A, and from one rule."""

    def proof(read: Read, premises: Sequence[Term], show: Term) -> Theorem:
        x, whole = read("x"), read("A")
        assert isinstance(x, Var)
        each = of_x(read, [*premises, call(ops.IN, x, whole)], read(formula))
        return derived(premises, show, [kernel.generalise(each, x, whole), _applied(read, *move)])

    return proof


def _applied(read: Read, rule: object, *arguments: object) -> Theorem:
    return kernel.apply(str(rule), *(read(arg) if isinstance(arg, str) else arg for arg in arguments))


def _met(premises: Sequence[Term], theorem: Theorem, *reasons: Theorem) -> Theorem:
    """Derive the premises of a theorem one by one, which is easier for Z3 than all at once."""
    for premise in theorem.statement.premises:
        if premise not in premises:
            theorem = kernel.cut(theorem, derived(premises, premise, reasons))
    return theorem


def _member_by_member(*reasons: Sequence[of_numbers.Law | str]) -> Proof:
    """An induction on A. Each reason is a fact about numbers, then its arguments, which may speak of x and the rest."""

    def proof(read: Read, premises: Sequence[Term], show: Term) -> Theorem:
        whole, x, rest = read("A"), read("x"), read("rest")
        assert isinstance(whole, Var) and isinstance(x, Var) and isinstance(rest, Var)
        rule = kernel.apply("induction", show, whole)
        cases = rule.statement.premises[1]
        assert isinstance(cases, Bind)
        part = cases.fresh(*premises)
        smaller_cases, goal = cases.at(part).parts[0].parts[0], cases.at(part).parts[1]
        assert isinstance(smaller_cases, Bind)
        others = template("{y for y in a if y != b}", part, x)
        known = [*premises, call(ops.IN, part, cases.over)]
        is_finite = derived(known, call(ops.FINITE, part), [kernel.apply("sets", part, whole)])

        def facts(rest_is: Term) -> Iterator[Theorem]:
            for fact, *formulas in reasons:
                yield of_numbers.instance(fact, *(substitute(read(str(text)), {rest: rest_is}) for text in formulas))

        def case(supposed: list[Term], rules: Iterable[Theorem], rest_is: Term) -> Theorem:
            theorems = [_met([*known, *supposed], rule, is_finite) for rule in rules]
            for premise in premises:
                if isinstance(premise, Bind) and rest_is is others:
                    theorems.append(_met([*known, *supposed], kernel.instance(premise, x)))
            ground = [theorem.statement.show for theorem in theorems]
            result = derived([*_without_loops(premises), *ground], goal, facts(rest_is))
            for theorem in theorems:
                result = kernel.cut(result, theorem)
            return result

        folds = [term for term in dict.fromkeys(walk(goal)) if _is_a_fold_over(part, term)]
        empty = case([template("all(False for y in a)", part)], (kernel.apply("split", fold) for fold in folds), part)
        splits = [kernel.apply("split", fold, others, x) for fold in folds]
        has_x: list[Term] = [smaller_cases, call(ops.IN, x, part)]
        hypothesis = derived(has_x, substitute(goal, {part: others}), [kernel.instance(smaller_cases, others)])
        later = case(has_x, [hypothesis, *splits], others)
        step = derived(known, cases.at(part), [empty, kernel.generalise(later, x, part)])
        return kernel.cut(rule, kernel.generalise(step, part, cases.over))

    return proof


def _without_loops(premises: Sequence[Term]) -> list[Term]:
    return [premise for premise in premises if not isinstance(premise, Bind)]


def _is_a_fold_over(collection: Term, term: Term) -> bool:
    return term.op in (ops.SUM, ops.PRODUCT, ops.SIZE) and term.parts[0] == collection


def _of_sums_and_products(law: Callable[[str, str, str], Law]) -> dict[object, Law]:
    """`law` takes the name of the fold, the sign that joins its terms, and its value when it has none."""
    return {ops.SUM: law("sum", "+", "0"), ops.PRODUCT: law("prod", "*", "1")}


def _reindexed(fold: str, index: str, over: str) -> Law:
    old, new = f"{fold}(f(i) for i in range(low, high))", f"{fold}(f({index}) for i in {over})"
    move = ("injection", new, old, f"{{{index} for i in {over}}}", True)
    return Law(("f in maps(range(low, high))",), f"{old} == {new}", _by_rules(move))


def _extended(fold: str, sign: str, nothing: str) -> Law:
    old, new = f"{fold}(f(i) for i in A)", f"{fold}(f(i) for i in B if i in A)"
    move = ("injection", old, new, None, True)
    premises = ("finite(A)", "finite(B)", "A in subsets(B)", "f in maps(A)")
    return Law(premises, f"{old} == {new}", _by_rules(move))


def _one_term(fold: str, sign: str, nothing: str) -> Law:
    picked, alone = f"{fold}(f(i) for i in A if i == x)", f"{fold}(f(i) for i in {{x}})"
    empty = f"{fold}(f(i) for i in {{j for j in A if False}})"
    if_a_member = _by_rules(("injection", picked, alone, None, True), ("split", alone, "x"))
    if_not = _by_rules(("injection", picked, empty, None, True), ("split", empty))
    premises = ("finite(A)", "implies(x in A, f(x) == f(x))")
    return Law(premises, f"{picked} == (f(x) if x in A else {nothing})", _by_cases("x in A", if_a_member, if_not))


def _over_a_union(fold: str, sign: str, nothing: str) -> Law:
    whole, others = f"{fold}(f(i) for i in union(A, B))", "{j for j in B if j not in A}"
    show = f"{whole} == {fold}(f(i) for i in A) {sign} {fold}(f(i) for i in {others})"
    return Law(("finite(A)", "finite(B)", "f in maps(union(A, B))"), show, _by_rules(("split", whole, "A", others)))


def _over_one_member(fold: str, sign: str, nothing: str) -> Law:
    alone = f"{fold}(f(i) for i in {{x}})"
    return Law(("f(x) == f(x)",), f"{alone} == f(x)", _by_rules(("split", alone, "x")))


def _range_in_parts(fold: str, condition: str, value: str, *parts: str) -> Law:
    """Where the condition holds, range(low, high) falls into these parts, and the fold over it has this value."""
    whole = f"{fold}(f(i) for i in range(low, high))"
    proof = _by_cases(condition, _by_rules(("split", whole, *parts)), _by_rules())
    return Law(("f in maps(range(low, high))",), f"implies({condition}, {whole} == {value})", proof)


def _empty_range(fold: str, sign: str, nothing: str) -> Law:
    return _range_in_parts(fold, "high <= low", nothing)


def _first_term(fold: str, sign: str, nothing: str) -> Law:
    rest = "range(middle, high)"
    value = f"f(low) {sign} {fold}(f(i) for i in {rest})"
    return _range_in_parts(fold, "low + 1 == middle <= high", value, "low", rest)


def _last_term(fold: str, sign: str, nothing: str) -> Law:
    rest = "range(low, middle)"
    value = f"{fold}(f(i) for i in {rest}) {sign} f(middle)"
    return _range_in_parts(fold, "low <= middle == high - 1", value, rest, "middle")


def _joined_ranges(fold: str, sign: str, nothing: str) -> Law:
    halves = ("range(low, middle)", "range(middle, high)")
    value = f" {sign} ".join(f"{fold}(f(i) for i in {half})" for half in halves)
    return _range_in_parts(fold, "low <= middle <= high", value, *halves)


SHIFTED = _of_sums_and_products(lambda fold, *_: _reindexed(fold, "i + d", "range(low - d, high - d)"))
REFLECTED = _of_sums_and_products(lambda fold, *_: _reindexed(fold, "d - i", "range(d - high + 1, d - low + 1)"))
EXTENDED = _of_sums_and_products(_extended)

ONE_TERM = _of_sums_and_products(_one_term)
OVER_A_UNION = _of_sums_and_products(_over_a_union)
OVER_ONE_MEMBER = _of_sums_and_products(_over_one_member)
EMPTY_RANGE = _of_sums_and_products(_empty_range)
FIRST_TERM = _of_sums_and_products(_first_term)
LAST_TERM = _of_sums_and_products(_last_term)
JOINED_RANGES = _of_sums_and_products(_joined_ranges)

SUM_OF_F = "sum(f(i) for i in A)"
OTHERS = "{j for j in A if j != x}"
SUM_OF_OTHERS = f"sum(f(i) for i in {OTHERS})"
X_APART = (("split", SUM_OF_F, OTHERS, "x"), ("sum-bound", SUM_OF_OTHERS, "0", False))
NOT_NEGATIVE = ("finite(A)", "all(f(i) >= 0 for i in A)")
TERMS_AND_THEIR_SUM = Law(
    NOT_NEGATIVE,
    f"{SUM_OF_F} >= 0 and all(f(i) <= {SUM_OF_F} for i in A)",
    _of_each_member(f"f(x) <= {SUM_OF_F}", _by_rules(*X_APART), ("sum-bound", SUM_OF_F, "0", False)),
)
SUM_OF_DRAWS = "sum(f(i) for i in s)"


def _by_the_places(read: Read, premises: Sequence[Term], show: Term) -> Theorem:
    """Each draw of a sample is at some place."""
    place = Var("place", INT)
    by_places = _applied(read, "draws", SUM_OF_DRAWS)
    total = by_places.statement.show.parts[1]
    assert isinstance(total, Bind)
    draws = _applied(read, "draws", "s")
    over_places = _met(premises, TERMS_AND_THEIR_SUM.at(place, A=total.over, f=total.at(place)), draws)
    return derived(premises, show, [by_places, draws, over_places])


DRAWS_AND_THEIR_SUM = Law(
    ("all(f(i) >= 0 for i in s)",),
    f"{SUM_OF_DRAWS} >= 0 and all(f(i) <= {SUM_OF_DRAWS} for i in s)",
    _by_the_places,
)
POSITIVE_SUM = Law(
    ("finite(A)", "all(f(i) > 0 for i in A)"),
    f"all({SUM_OF_F} > 0 for i in A) and implies(size(A) >= 1, {SUM_OF_F} > 0)",
    _of_each_member(f"{SUM_OF_F} > 0", _by_rules(*X_APART), ("split", "size(A)")),
)
SIZE_AND_MEMBERS = Law(
    ("finite(A)",),
    "(size(A) >= 1) == any(True for i in A)",
    _of_each_member("size(A) >= 1", _by_rules(("split", "size(A)", OTHERS, "x")), ("split", "size(A)")),
)
ONLY_ONE_TERM = Law(
    (
        "finite(A)",
        "all(f(i) <= 1 for i in A)",
        "all(f(i) == 0 or f(j) == 0 or i == j for i in A for j in A)",
    ),
    f"{SUM_OF_F} <= 1",
    _by_rules(("injection", SUM_OF_F, "sum(1 for i in {0})", "{0 for i in A}"), ("split", "sum(1 for i in {0})", "0")),
)

OF_F = ("finite(A)", "all(f(i) == f(i) for i in A)")
OF_F_AND_G = (*OF_F, "all(g(i) == g(i) for i in A)")
F_REST, G_REST, SUM_REST = "prod(f(i) for i in rest)", "prod(g(i) for i in rest)", "sum(f(i) for i in rest)"

CONSTANT_PRODUCT = Law(
    ("finite(A)",),
    "prod(a for i in A) == a**size(A)",
    _member_by_member((of_numbers.SMALL_POWERS, "a", "size(rest)"), ("one more factor", "a", "size(rest) + 1")),
)
PRODUCT_OF_PRODUCTS = Law(
    OF_F_AND_G, "prod(f(i)*g(i) for i in A) == prod(f(i) for i in A)*prod(g(i) for i in A)", _member_by_member()
)
PRODUCT_OF_QUOTIENTS = Law(
    (*OF_F, "all(g(i) != 0 for i in A)"),
    "prod(f(i)/g(i) for i in A) == prod(f(i) for i in A)/prod(g(i) for i in A)",
    _member_by_member(),
)
PRODUCT_OF_EXPS = Law(
    OF_F,
    "prod(exp(f(i)) for i in A) == exp(sum(f(i) for i in A))",
    _member_by_member((of_numbers.EXP_OF_ZERO, SUM_REST), ("exp of a sum", SUM_REST, "f(x)")),
)
PRODUCT_OF_POWERS = Law(
    (*OF_F, "a > 0"),
    "prod(a**f(i) for i in A) == a**sum(f(i) for i in A)",
    _member_by_member(
        (of_numbers.SMALL_POWERS, "a", SUM_REST),
        (of_numbers.POWER_AS_EXP, "a", SUM_REST),
        (of_numbers.POWER_AS_EXP, "a", "f(x)"),
        (of_numbers.POWER_AS_EXP, "a", f"{SUM_REST} + f(x)"),
        (of_numbers.EXP_OF_A_SUM, f"({SUM_REST} + f(x))*ln(a)", f"{SUM_REST}*ln(a)", "f(x)*ln(a)"),
    ),
)
COUNT_REST = "sum(f(i) == 1 for i in rest)"
COUNTED_FACTORS = Law(
    OF_F,
    "prod(a for i in A if f(i) == 1) == a**sum(f(i) == 1 for i in A) and sum(f(i) == 1 for i in A) >= 0",
    _member_by_member((of_numbers.SMALL_POWERS, "a", COUNT_REST), ("one more factor", "a", f"{COUNT_REST} + 1")),
)
LN_OF_A_PRODUCT = Law(
    ("finite(A)", "all(f(i) > 0 for i in A)"),
    "prod(f(i) for i in A) > 0 and ln(prod(f(i) for i in A)) == sum(ln(f(i)) for i in A)",
    _member_by_member((of_numbers.LN_OF_ONE, F_REST), ("ln of a product", F_REST, "f(x)")),
)
POSITIVE_PRODUCT = Law(("finite(A)", "all(f(i) > 0 for i in A)"), "prod(f(i) for i in A) > 0", _member_by_member())
ORDERED_PRODUCTS = Law(
    ("finite(A)", "all(0 <= f(i) <= g(i) for i in A)"),
    "0 <= prod(f(i) for i in A) <= prod(g(i) for i in A)",
    _member_by_member(),
)
OPPOSITE_FACTORS = Law(
    OF_F_AND_G,
    "prod(f(i) for i in A) == prod(f(i) for i in A if g(i) == 1)*prod(f(i) for i in A if g(i) != 1)",
    _member_by_member(),
)


def terms_and_their_sum(member: Var, over: Term, term: Term) -> Theorem:
    """If no term is negative, then nor is the sum, and no term is larger."""
    if over.sort == SAMPLE:
        return DRAWS_AND_THEIR_SUM.at(member, s=over, f=term)
    return TERMS_AND_THEIR_SUM.at(member, A=over, f=term)
