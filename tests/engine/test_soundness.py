"""Seeded false statements, given to the prover with no evaluator behind it. It must prove none of them.

Each statement is a near miss: a term or a formula is set against a copy in which one choice was made
differently. Those that some case refutes are the false ones. For infinite spaces, where no case can
show it, statements are false by construction.
"""

import re
from fractions import Fraction
from random import Random

import pytest
from proving import follows

from pacproofs.core.formula.resolve import INTERNAL, Scope
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.operators import THE_SAMPLE
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import read_statement
from pacproofs.errors import Refused
from pacproofs.models import MODELS, draw
from pacproofs.report import Wording

pytestmark = pytest.mark.usefixtures("impatient")

# N is a number, I a whole number, B a statement, P a point, G a concept, T a sample, A a set of points, and
# W a set of whole numbers. A capital letter after "for" is a new variable of that kind.
GRAMMAR = {
    "N": [
        *("a", "0", "1/2", "{I}", "({N} + {N})", "({N} - {N})", "({N} * {N})", "({N} / {N})", "({N})**{I}"),
        *("abs({N})", "ln({N})", "sqrt({N})", "floor({N})", "max({N}, {N})", "({N} if {B} else {N})", "{P}[{I}]"),
        *("error({G})", "empirical_error({G}, sample={T})", "mass({B} for P in X)", "integral({N} for P in X)"),
        *("Pr({B})", "E({N})", "Pr({B} for T in samples({I}))", "sum({N} for I in range({I}))"),
        *("sum({N} for P in {T} if {B})", "sum({N} for P in {A})", "prod({N} for P in {T})", "min({N} for P in {A})"),
        *("quantile(({N} for P in X if {B}), 1/3)", "f({P})", "max({N} for I in {W})", "prod({N} for I in {W})"),
        *("sum({N} for I in {W})", "binomial({I}, {I})", "factorial({I})", "({N})**({N})", "exp({N})"),
    ],
    "I": ["j", "m", "1", "2", "({I} - 1)", "size({A})", "size({T})", "size({W})", "({I})**2", "({I}*{I})"],
    "B": [
        *("{G}({P})", "True", "{N} < {N}", "{N} <= {N}", "{N} == {N}", "(not {B})", "({B} and {B})", "({B} or {B})"),
        *("implies({B}, {B})", "(({B}) == ({B}))", "{P} in {A}", "{P} in {T}", "{P} == {P}", "{G} == {G}", "{G} in H"),
        *("{A} == {A}", "{A} in subsets({A})", "finite({A})", "integer({N})", "consistent({G})", "{T} == {T}"),
        *("all({B} for P in {A})", "any({B} for P in {T})", "any({B} for G in H)", "all({B} for I in range({I}))"),
        *("{N} in {W}", "{W} == {W}", "{W} in subsets({W})", "all({B} for T in {{{T}}})", "f in maps({A})"),
        *("any({B} for T in samples({I}))", "all({B} for W in subsets({W}))"),
    ],
    "P": ["p", "q", "{T}[{I}]"],
    "G": ["c", "h", "g", "learned({G}, sample={T})"],
    "T": ["S"],
    "A": ["X", "{{p}}", "{{{P}, {P}}}", "{{P for P in {A} if {B}}}", "{{{P} for P in {T}}}", "union({A}, {A})"],
    "W": [
        "range(j)",
        "{{1}}",
        "range({I}, {I})",
        "union({W}, {W})",
        "{{{I} for I in {W}}}",
        "{{I for I in {W} if {B}}}",
    ],
}
LEAVES = {"N": 3, "I": 4, "B": 2, "P": 2, "G": 3, "T": 1, "A": 2, "W": 2}
# Each is true, or nearly so, where its two halves are filled in alike. With it go the rules that might prove it.
SHAPES = {
    "{N} == {N}": [None, "congruence"],
    "{N} <= {N}": [None, "derivative", "induction"],
    "implies({B}, {B})": [None, "draws"],
    "({B}) == ({B})": [None],
    "{A} == {A}": [None],
    "{W} == {W}": [None],
    "Pr({B}) <= Pr({B})": ["monotonicity", "permutation"],
    "E({N}) <= E({N})": ["monotonicity"],
    "Pr({B}) + Pr(not ({B})) == 1": ["complement"],
    "mass({B} for P in X) <= mass({B} for P in X) + mass(g(x) for x in X)": ["union-bound"],
    "Pr(all({B} for P in S)) == mass({B} for P in X)**m": ["independence"],
    "Pr(abs({N}) >= 1) <= E(abs({N}))": ["markov"],
    "E(2*{N}) == 2*E({N})": ["linearity"],
    "sum(2*{N} for I in {W}) == 2*sum({N} for I in {W})": ["linearity"],
    "E(sum({N} for P in S)) == m*integral({N} for P in X)": ["product"],
    "E(prod({N} for P in S)) == integral({N} for P in X)**m": ["product"],
    "E(integral({N} for P in X)) == integral(E({N}) for P in X)": ["exchange"],
    "sum({N} for I in range(3)) <= sum({N} for I in range(3))": ["sum-bound", "injection"],
    "sum({N} for I in range(j)) <= sum(abs({N}) for I in range(j + 1))": ["induction", "split", "injection"],
    "size({A}) <= size({A})": ["sets", "counting"],
    "size(subsets({A})) == 2**size({A})": ["sets"],
    "size(union({W}, {{j}})) == size({W}) + 1": ["split"],
    "min({N} for I in {W}) <= max({N} for I in {W})": ["extremes"],
}
VARYING = {"induction": {"on": "j", "when": "j >= 0"}, "derivative": {"on": "a", "when": "a >= 0"}}
GIVEN = {"a": "real", "j": "int", "p": "X", "q": "X", "g": "H", "f": "maps({p})"}
READ = Scope({}, {}, INTERNAL).read
pytestmark = pytest.mark.usefixtures("impatient")


class Writer:
    """Writes from a seed. Its choice number `slip` is made differently, and no other."""

    def __init__(self, seed, slip=None):
        self.seed, self.slip, self.choices = seed, slip, 0

    def write(self, kind, path, depth, bound):
        random, self.choices = Random(f"{self.seed} {path}"), self.choices + 1
        options = [*GRAMMAR[kind][: None if depth else LEAVES[kind]], *bound.get(kind, []) * 4]
        chosen = [random.choice(options) for _ in range(2)][self.choices == self.slip]
        return self.fill(chosen, path, max(0, depth - 1), bound)

    def fill(self, template, path, depth, bound, only=None):
        inner, parts = dict(bound), template.replace("{{", "\0").replace("}}", "\1").split("{")
        for kind in (kind for kind in GRAMMAR if f"for {kind} in" in template):
            name = f"v{len(path)}"
            inner[kind] = [*bound.get(kind, []), name]
            parts = [part.replace(f"for {kind} ", f"for {name} ").replace(f"\0{kind} ", f"\0{name} ") for part in parts]
        text = parts[0]
        for place, part in enumerate(parts[1:]):
            is_collection = re.search(r" for v\d+ in \S*$", text)
            half, within = divmod(place, len(parts) // 2) if only else (0, place)
            writer, where = only[half] if only else self, path + str(within)
            text += writer.write(part[0], where, depth, bound if is_collection else inner) + part[2:]
        return text.replace("\0", "{").replace("\1", "}")


def near_miss(seed):
    """A statement, with the rule to try on it."""
    random = Random(seed)
    shape, depth = random.choice(list(SHAPES)), random.randint(1, 2)
    show = Writer(seed).fill(shape, "", depth, {}, only=[Writer(seed), Writer(seed, random.randint(1, 6))])
    return show, random.choice(SHAPES[shape])


def is_refuted(model, show, when, random):
    """It is false, or has no value, on some case."""
    judge = Judge(read_statement(Wording(model=model.name, given=GIVEN, assume=[when], show=show), MODELS))
    for _ in range(12):
        sizes = dict.fromkeys(model.sizes, 2)
        numbers = {"a": Fraction(random.randint(-2, 3), 2), "j": random.randint(-1, 2), "m": random.randint(0, 2)}
        world = draw.draw_world(model, lambda low, high: random.randint(low, min(high, low + 2)), sizes, [])
        if judge.judge(Case(sizes | numbers, world), 20_000, measure=False).status in (Status.FAILS, Status.UNDEFINED):
            return True
    return False


@pytest.mark.parametrize("name", ["conjunctions", "rectangles", "agnostic"])
def test_no_near_miss_that_a_case_refutes_is_proved(name, seeds=range(30)):
    false = proved = 0
    for seed in seeds:
        show, rule = near_miss(f"{name} {seed}")
        keys = VARYING.get(rule, {})
        refuted = is_refuted(MODELS[name], show, keys.get("when", "True"), Random(seed))
        derived = follows(name, rule, show, given=GIVEN, **keys)
        assert not (refuted and derived), show
        false, proved = false + refuted, proved + derived
    assert min(false, proved) >= len(seeds) // 10


def infinite(random, depth, base):
    """A collection that is infinite wherever the base is, written in some roundabout way."""
    if not depth:
        return base
    inner = infinite(random, depth - 1, base)
    v = f"v{depth}"
    ways = [f"{{{v} for {v} in {inner}}}", f"{{{{{v}}} for {v} in {inner}}}", f"subsets({inner})"]
    return random.choice(
        [
            *ways,
            f"({inner} if m >= 0 else {inner})",
            f"{{({v} if m < 0 else {v}) for {v} in {inner}}}",
            f"union({inner}, {inner})",
        ]
    )


NEEDS_FINITE = [
    (None, "finite(A)"),
    (None, "size(A) >= 0"),
    ("sum-bound", "sum(0 for y in A) <= 0"),
    ("monotonicity", "sum(0 for y in A) <= sum(1 for y in A)"),
    ("max-at-least-mean", "any(sum(1 for z in A) <= size(A) for y in A)"),
    ("union-bound", "mass(any(False for y in A) for x in X) <= sum(mass(False for x in X) for y in A)"),
    ("linearity", "E(sum(0 for y in A)) == sum(E(0) for y in A)"),
    ("extremes", "max(1 for y in A) == 1"),
    ("sets", "size({y for y in A if False}) <= size(A)"),
    ("sets", "all(finite(B) for B in subsets(A))"),
    ("split", "all(size(A) == size({z for z in A if z != y}) + 1 for y in A)"),
    ("injection", "sum(0 for y in A) <= sum(1 for z in A)"),
    ("exchange", "sum(i for y in A for i in range(2)) == sum(i for i in range(2) for y in A)"),
]


@pytest.mark.parametrize(("rule", "show"), NEEDS_FINITE)
def test_nothing_is_counted_or_added_over_what_may_be_infinite(rule, show):
    random = Random(show)
    for model, base in (("finite", "X"), ("rectangles", "H"), ("memoriser", "C"), ("agnostic", "samples(1)")):
        collection = infinite(random, random.randint(0, 2), base)
        over = random.choice([f"{{{collection}}}", f"subsets({collection})", None])
        assert not follows(model, rule, show if over else show.replace("A", collection), given={"A": over or "H"})
    assert follows("conjunctions", rule, show.replace("A", "range(n)"))


def test_a_sample_does_not_take_the_length_of_another_that_had_its_name():
    earlier = "Pr(True for T in samples(2)) > 0"
    assert follows("finite", None, "all(size(T) == m for T in {S})", when=earlier)
    assert not follows("finite", None, "all(size(T) == 2 for T in {S})", when=earlier)


def test_a_rule_does_not_take_the_length_of_s_to_be_m_unless_a_premise_says_so():
    for theorem in (kernel.apply("draws", THE_SAMPLE), kernel.apply("sets", READ("{x for x in S}", None))):
        assert theorem.statement.free == {THE_SAMPLE}


@pytest.mark.parametrize(
    ("rule", "each", "total"),
    [
        ("union-bound", "Pr(any(True for y in T) for T in samples(i))", "sum({} for i in range(1))"),
        ("linearity", "sum(1 for j in range(i))", "sum({} for i in range(1))"),
    ],
)
def test_the_index_of_a_sum_is_not_mistaken_for_a_variable_outside_it(rule, each, total):
    """At i = 1 the first term is 1, and the sum is 0."""
    whole = READ(total.format(each), None)
    with pytest.raises(Refused):
        kernel.apply(rule, whole.at(whole.fresh()), whole)
    keys = {"given": {"z": "real"}, "when": f"z == {total.format(each)}"}
    assert not follows("finite", rule, f"all({each} <= z for i in range(1, 2))", **keys)


@pytest.mark.parametrize(
    ("rule", "show"),
    [
        ("union-bound", "any(mass(x == y for x in X) > 0 for y in X)"),  # a distribution need have no atom
        ("monotonicity", "mass(x in S for x in X) > 0 or m == 0"),
        ("congruence", "integral(x[0] for x in X) == integral(x[0] for x in X)"),  # nor a mean
        ("monotonicity", "E(sum(x[0] for x in S)) <= E(sum(x[0] for x in S) + 1)"),
        ("monotonicity", "integral(1/(abs(x[0]) + mass(y == x for y in X)) for x in X) >= 0"),
        ("monotonicity", "all(integral(abs(f(x)) for x in X) >= 0 for f in maps(X))"),
        ("product", "E(sum(x[0] for x in S)) == m*integral(x[0] for x in X)"),
        ("linearity", "integral(x[0] - x[0] for x in X) == integral(x[0] for x in X) - integral(x[0] for x in X)"),
        ("extremes", "any(all(y[0] <= x[0] for y in X) for x in X)"),
    ],
)
def test_what_is_true_of_every_finite_distribution_but_not_of_the_plane_is_not_proved(rule, show):
    assert not follows("rectangles", rule, show)


@pytest.mark.parametrize(("bounded", "body"), [(True, "c(T[0]) - c(U[0])"), (False, "T[0][0] - U[0][0]")])
def test_two_means_that_exist_are_exchanged_only_if_their_body_is_bounded(bounded, body):
    """Each order can give a value, and the two can differ."""
    mean = "E(E({} for {} in samples(1)) for {} in samples(1))".format
    first, turned = mean(body, "U", "T"), mean(body, "T", "U")
    keys = {"when": f"{first} == {first} and {turned} == {turned}"}
    assert follows("rectangles", "exchange", f"{first} == {turned}", **keys) == bounded
    assert follows("rectangles", "permutation", f"{first} == {turned}", terms=["{0}"], **keys) == bounded


def test_induction_on_a_set_needs_it_to_be_finite():
    assert not follows("rectangles", "induction", "finite(A)", given={"A": "subsets(X)"}, on="A")
