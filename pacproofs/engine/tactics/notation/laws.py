"""The plain facts about shattering. Each is derived when it is first needed.

A law speaks of a class F, a set of points A, a number k, a whole number n and a concept g.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import INTERNAL, Bindings, Resolver, Scope
from pacproofs.core.formula.text import text
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import CONCEPT, INT, POINT, REAL, set_of
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine import solving
from pacproofs.engine.tactics.effort import FIRM, Facts
from pacproofs.engine.tactics.instances import tiers
from pacproofs.errors import Refused

SORTS = {
    "F": set_of(CONCEPT),
    **dict.fromkeys(("A", "B", "D"), set_of(POINT)),
    "g": CONCEPT,
    **dict.fromkeys(("n", "j"), INT),
    "k": REAL,
    "p": POINT,
}
# Their names have a space, so that no formula of a user's has the same variables.
LETTERS = {name: Var(f"any {name}", sort) for name, sort in SORTS.items()}
ABBREVIATIONS = {
    "nothing": "{x for x in X if False}",
    "positives": "{{x for x in A if e(x)} for e in F}",
    "shattered": "{Y for Y in subsets(X) if finite(Y) and shattered_by(F, Y)}",
    "sizes": "{size(Y) for Y in shattered}",
    "small": "{Y for Y in subsets(X) if finite(Y) and size(Y) <= k}",
    "counts": "{size(cuts(H, Y)) for Y in small}",
}
SCOPE = Scope(LETTERS, {name: Let((), parse(body)) for name, body in ABBREVIATIONS.items()}, INTERNAL, lengths={})


@cache
def read(formula: str) -> Term:
    """A comparison with vc(F) is one of numbers here, so the laws say themselves what holds if it is infinite."""
    return Resolver(is_ours=True).resolve(parse(formula), Bindings(SCOPE))


@dataclass(frozen=True)
class Proof:
    """The premises under which a law is being derived."""

    premises: tuple[Term, ...]

    def supposing(self, *formulas: str) -> "Proof":
        return Proof((*self.premises, *map(read, formulas)))

    def have(self, formula: str | Term, *reasons: Theorem) -> Theorem:
        statement = Sequent(self.premises, read(formula) if isinstance(formula, str) else formula)
        result = solving.follows_by_congruence(statement, reasons, FIRM)
        for naming in (False, True):
            if not isinstance(result, Theorem):
                result = solving.follows(statement, reasons, FIRM, naming)
        if not isinstance(result, Theorem):
            raise Refused(f"{text(statement.show)} was not derived")
        return result

    def met(self, theorem: Theorem, *reasons: Theorem) -> Theorem:
        """Derive the premises of a theorem one by one, which is easier for Z3 than all at once."""
        for premise in theorem.statement.premises:
            if premise not in self.premises:
                theorem = kernel.cut(theorem, self.have(premise, *reasons))
        return theorem

    def rule(self, name: str, *arguments: str, by: Sequence[Theorem] = ()) -> Theorem:
        return self.met(kernel.apply(name, *map(read, arguments)), *by)

    def instance(self, quantifier: str, member: str, *reasons: Theorem) -> Theorem:
        term = read(quantifier)
        assert isinstance(term, Bind)
        return self.met(kernel.instance(term, read(member)), *reasons)


@dataclass(frozen=True)
class Law:
    premises: tuple[str, ...]
    show: str
    reasons: Callable[[Proof], Sequence[Theorem]]

    def at(self, **values: Term | str) -> Theorem:
        terms = {LETTERS[name]: read(value) if isinstance(value, str) else value for name, value in values.items()}
        return kernel.instantiate(_theorem(self), terms)


@cache
def _theorem(law: Law) -> Theorem:
    proof = Proof(()).supposing(*law.premises)
    return proof.have(law.show, *law.reasons(proof))


def law(show: str, *premises: str) -> Callable[[Callable[[Proof], Sequence[Theorem]]], Law]:
    """Make a law from the function that gives its reasons."""
    return lambda reasons: Law(premises, show, reasons)


def _for_all(theorem: Theorem, letter: str, over: str) -> Theorem:
    return kernel.generalise(theorem, LETTERS[letter], read(over))


def _of_numbers(*formulas: str) -> list[Theorem]:
    """What is known of the powers and the other functions of numbers that these have."""
    return list(next(iter(tiers([*map(read, formulas)], Facts.DIRECT))).theorems)


HAS_A_MEMBER = "any(True for e in F)"


@law(
    "finite(cuts(F, A)) and size(cuts(F, A)) <= 2**size(A) and shattered_by(F, A) == (size(cuts(F, A)) == 2**size(A))",
    "finite(A)",
)
def cuts_among_subsets(proof: Proof) -> list[Theorem]:
    shattered, with_every_cut = proof.supposing("shattered_by(F, A)"), proof.supposing("cuts(F, A) == subsets(A)")
    each = with_every_cut.supposing("B in subsets(A)")
    is_a_cut = each.have("B in cuts(F, A)")
    is_cut_out = each.have("any(all(e(x) == (x in B) for x in A) for e in F)", is_a_cut)
    return [
        proof.rule("sets", "subsets(A)"),
        proof.rule("sets", "cuts(F, A)", "subsets(A)"),
        shattered.have("cuts(F, A) == subsets(A)"),
        _for_all(is_cut_out, "B", "subsets(A)"),
        proof.have(ops.call(ops.DEFINED, read("shattered_by(F, A)"))),
    ]


@law("finite(cuts(F, A)) and size(cuts(F, A)) <= size(F)", "finite(F)")
def cuts_among_members(proof: Proof) -> list[Theorem]:
    cut_out = proof.supposing("g in F", "all(g(x) == (x in B) for x in A)", "B in subsets(A)")
    by_one = cut_out.have("B in positives", cut_out.have("B == {x for x in A if g(x)}"))
    each = proof.supposing("B in cuts(F, A)").have("B in positives", _for_all(by_one, "g", "F"))
    return [
        proof.rule("sets", "positives"),
        proof.rule("sets", "cuts(F, A)", "positives", by=[_for_all(each, "B", "cuts(F, A)")]),
    ]


@law("size(nothing) == 0 and finite(nothing)")
def empty_set(proof: Proof) -> list[Theorem]:
    return [proof.rule("split", "size(nothing)")]


@law("size(cuts(F, A)) >= 1", "finite(A)", HAS_A_MEMBER)
def some_cut(proof: Proof) -> list[Theorem]:
    one = proof.supposing("g in F")
    is_a_cut = one.have("{x for x in A if g(x)} in cuts(F, A)")
    none = "{Y for Y in subsets(A) if False}"
    fewer = one.rule("sets", none, "cuts(F, A)")
    counted = one.have("size(cuts(F, A)) >= 1", fewer, one.have(f"{none} != cuts(F, A)", is_a_cut))
    return [_for_all(counted, "g", "F")]


def _is_greatest(proof: Proof, member: str, values: str, *reasons: Theorem) -> Theorem:
    """A member of a finite set of numbers is at most their maximum."""
    greatest = f"max(i for i in {values})"
    has_one = proof.instance(f"any(True for i in {values})", member, *reasons)
    bounds = proof.rule("extremes", greatest, by=[has_one, *reasons])
    return proof.instance(f"all(i <= {greatest} for i in {values})", member, bounds, *reasons)


def _is_attained(proof: Proof, values: str, witnessed: str, *reasons: Theorem) -> list[Theorem]:
    """The maximum of a finite set of numbers is one of them, and so comes from a witness."""
    greatest = f"max(i for i in {values})"
    is_a_value = proof.have(f"{greatest} in {values}", proof.rule("extremes", greatest, by=reasons))
    from_a_witness = Proof(()).supposing(f"n in {values}").have(witnessed.format("n"))
    return [is_a_value, kernel.instantiate(from_a_witness, {LETTERS["n"]: read(greatest)})]


@law("size(A) in sizes", "finite(A)", "shattered_by(F, A)")
def among_the_sizes(proof: Proof) -> list[Theorem]:
    return [proof.instance("any(size(A) == size(Y) for Y in shattered)", "A")]


@law("implies(finite(sizes), size(A) <= vc(F))", "finite(A)", "shattered_by(F, A)")
def dimension_is_greatest(proof: Proof) -> list[Theorem]:
    return [_is_greatest(proof.supposing("finite(sizes)"), "size(A)", "sizes", among_the_sizes.at())]


@law("any(True for i in sizes) and implies(finite(sizes), 0 <= vc(F))", HAS_A_MEMBER)
def dimension_has_a_value(proof: Proof) -> list[Theorem]:
    is_shattered = proof.have("shattered_by(F, nothing)")
    is_a_size = proof.met(among_the_sizes.at(A="nothing"), is_shattered)
    is_no_more = proof.met(dimension_is_greatest.at(A="nothing"), is_shattered)
    return [proof.instance("any(True for i in sizes)", "size(nothing)", is_a_size), is_no_more]


SHATTERED_OF_SIZE = "any(finite(Y) and shattered_by(F, Y) and size(Y) == {} for Y in subsets(X))"


@law(SHATTERED_OF_SIZE.format("vc(F)"), HAS_A_MEMBER, "finite(sizes)")
def dimension_is_attained(proof: Proof) -> list[Theorem]:
    return _is_attained(proof, "sizes", SHATTERED_OF_SIZE, dimension_has_a_value.at())


def _bounded_dimension(relation: str) -> Law:
    bounds_each = f"all(size(Y) {relation} k for Y in shattered)"

    def reasons(proof: Proof) -> list[Theorem]:
        each = proof.supposing("n in sizes").have(f"0 <= n {relation} k")
        bounded, places = _for_all(each, "n", "sizes"), "range(floor(k) + 1)"
        is_a_place = Proof(()).supposing(f"0 <= n {relation} k").have(f"n in {places}", *_of_numbers("floor(k)"))
        inside = _for_all(kernel.cut(is_a_place, each), "n", "sizes")
        finite = proof.have("finite(sizes)", proof.rule("sets", "sizes", places, by=[inside, *_of_numbers("floor(k)")]))
        is_a_size = _is_attained(proof, "sizes", SHATTERED_OF_SIZE, finite, dimension_has_a_value.at())[0]
        return [finite, proof.instance(f"all(0 <= i {relation} k for i in sizes)", "vc(F)", bounded, is_a_size)]

    return Law((HAS_A_MEMBER, bounds_each), f"finite(sizes) and vc(F) {relation} k", reasons)


dimension_at_most, dimension_below = _bounded_dimension("<="), _bounded_dimension("<")

SUBSET_OF_SIZE = "implies(0 <= n <= size({0}), any(finite(Y) and size(Y) == n for Y in subsets({0})))"


@law(SUBSET_OF_SIZE.format("A"), "finite(A)")
def subset_of_each_size(proof: Proof) -> list[Theorem]:
    """By induction on the set: it will do itself, or else it will without one of its points."""
    claim, rest = SUBSET_OF_SIZE.format, "{x for x in B if x != p}"
    smaller = f"all(implies(Z != B, {claim('Z')}) for Z in subsets(B))"
    case = proof.supposing("B in subsets(A)", smaller)
    is_finite = case.have("finite(B)", case.rule("sets", "B", "A"))
    witnessed = "any(finite(Y) and size(Y) == n for Y in subsets({}))".format
    itself = case.supposing("size(B) == n").instance(witnessed("B"), "B", is_finite)
    empty = case.supposing("not any(True for x in B)").rule("split", "size(B)", by=[is_finite])
    with_a_point = case.supposing("p in B")
    one_fewer = with_a_point.rule("split", "size(B)", rest, "p", by=[is_finite])
    of_the_rest = with_a_point.instance(smaller, rest)
    in_the_rest = with_a_point.supposing(f"D in subsets({rest})", "finite(D) and size(D) == n")
    carried = _for_all(in_the_rest.instance(witnessed("B"), "D"), "D", f"subsets({rest})")
    carried = with_a_point.supposing(witnessed(rest)).have(witnessed("B"), carried)
    differs = with_a_point.have(f"{rest} != B")
    step = with_a_point.have(claim("B"), itself, one_fewer, of_the_rest, carried, differs, is_finite)
    either_way = case.have(claim("B"), _for_all(step, "p", "B"), empty, itself, is_finite)
    return [
        proof.met(kernel.apply("induction", read(claim("A")), LETTERS["A"]), _for_all(either_way, "B", "subsets(A)"))
    ]


NONE_OF_SIZE = "all(implies(finite(Y) and size(Y) == n, not shattered_by(F, Y)) for Y in subsets(X))"


@law("shattered_by(F, B)", "shattered_by(F, A)", "B in subsets(A)")
def subsets_are_shattered(proof: Proof) -> list[Theorem]:
    each = proof.supposing("D in subsets(B)")
    on_the_whole = each.instance("shattered_by(F, A)", "D")
    return [_for_all(each.have("any(all(e(x) == (x in D) for x in B) for e in F)", on_the_whole), "D", "subsets(B)")]


@law("all(size(Y) < n for Y in shattered)", "n >= 0", NONE_OF_SIZE)
def none_larger(proof: Proof) -> list[Theorem]:
    each = proof.supposing("A in shattered")
    part = each.supposing("B in subsets(A)")
    not_that = part.have(
        "not (finite(B) and size(B) == n)", part.instance(NONE_OF_SIZE, "B"), subsets_are_shattered.at()
    )
    none = each.have("not any(finite(Y) and size(Y) == n for Y in subsets(A))", _for_all(not_that, "B", "subsets(A)"))
    return [_for_all(each.have("size(A) < n", none, subset_of_each_size.at()), "A", "shattered")]


@law("finite(counts)")
def counts_are_finite(proof: Proof) -> list[Theorem]:
    """A set of at most k points has at most 2**k cuts."""
    places = "range(floor(2**k) + 1)"
    small = Proof(()).supposing("0 <= j <= k", "0 <= n <= 2**j")
    powers = tiers([read("2**j <= 2**k")], Facts.LOGARITHMS)
    is_less = small.have("2**j <= 2**k", *(theorem for tier in powers for theorem in tier.theorems))
    is_a_place = small.have(f"n in {places}", is_less, *_of_numbers("floor(2**k)"))
    each = proof.supposing("A in small")
    at_the_set = kernel.instantiate(is_a_place, {LETTERS["j"]: read("size(A)"), LETTERS["n"]: read("size(cuts(H, A))")})
    bounded = _for_all(each.met(at_the_set, cuts_among_subsets.at(F="H")), "A", "small")
    return [proof.rule("sets", "counts", places, by=[bounded, *_of_numbers("floor(2**k)")])]


@law("size(cuts(H, A)) in counts", "finite(A)", "size(A) <= k")
def among_the_counts(proof: Proof) -> list[Theorem]:
    return [proof.instance("any(size(cuts(H, A)) == size(cuts(H, Y)) for Y in small)", "A")]


@law("size(cuts(H, A)) <= growth(k)", "finite(A)", "size(A) <= k")
def growth_is_greatest(proof: Proof) -> list[Theorem]:
    return [_is_greatest(proof, "size(cuts(H, A))", "counts", among_the_counts.at(), counts_are_finite.at())]


@law("finite(counts) and any(True for i in counts)", "k >= 0")
def growth_has_a_value(proof: Proof) -> list[Theorem]:
    is_a_count = proof.met(among_the_counts.at(A="nothing"), empty_set.at())
    return [counts_are_finite.at(), proof.instance("any(True for i in counts)", "size(cuts(H, nothing))", is_a_count)]


SMALL_WITH_CUTS = "any(finite(Y) and size(Y) <= k and size(cuts(H, Y)) == {} for Y in subsets(X))"


@law(SMALL_WITH_CUTS.format("growth(k)"), "k >= 0")
def growth_is_attained(proof: Proof) -> list[Theorem]:
    return _is_attained(proof, "counts", SMALL_WITH_CUTS, growth_has_a_value.at())
