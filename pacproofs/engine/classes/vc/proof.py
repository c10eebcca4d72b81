"""The two ends of the VC dimension of a class, as theorems that rest only on what its formulas say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import SUBTRACT
from pacproofs.core.logic.operators import FALSE, TARGET, H, call, equal
from pacproofs.core.logic.sorts import CONCEPT, POINT
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, bind, substitute
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.facts import class_facts
from pacproofs.engine.classes.formulas import Formulas, at_point
from pacproofs.engine.classes.vc import dependence, sets
from pacproofs.engine.classes.vc.linear import Linear, dot
from pacproofs.engine.classes.vc.sets import A, B, binder
from pacproofs.engine.classes.vc.steps import about_functions, chosen, cut, shown, with_values
from pacproofs.models import Model
from pacproofs.models.facts import facts

G, Y = Var("g", CONCEPT), Var("y", POINT)
_assumed = cache(kernel.assume)  # so that classes share the lemmas that rest on it


@dataclass(frozen=True)
class Obstacle:
    """No points, in the order of their first coordinates, have members that give them all these labellings."""

    theorem: Theorem  # a contradiction, about real numbers alone
    points: Sequence[Sequence[Var]]
    members: Mapping[tuple[int, ...], Sequence[Var]]


def _cuts_out(whole: Term, part: Term) -> Bind:
    """State that some member holds on just this part."""
    term = binder("shatters(a)", whole).at(part)
    assert isinstance(term, Bind)
    return term


def _coordinates(y: Term, count: int) -> list[Term]:
    return [call(ops.COORDINATE, y, Num(i)) for i in range(count)]


class Proofs:
    def __init__(self, formulas: Formulas, model: Model) -> None:
        self.formulas, self.symbols = formulas, [model.concepts.symbols[var.name] for var in formulas.parameters]
        own = class_facts(formulas, self.symbols, int(model.domain.coordinates))
        self.shape, self.some, self.point = map(kernel.assume, (own.shape, own.some, own.point))
        self.dimension = _assumed(next(fact for fact in facts(model) if ops.COORDINATE in fact.about))
        self.axes = sorted(own.point.statement.free, key=lambda var: var.serial)

    def own(self, g: Term) -> dict[Var, Term]:
        return {var: call(symbol, g) for var, symbol in zip(self.formulas.parameters, self.symbols, strict=True)}

    def of(self, formula: Term, g: Term, y: Term) -> Term:
        """Write a formula of the class for this member and this point."""
        return substitute(at_point(formula, _coordinates(y, len(self.axes))), self.own(g))

    @cached_property
    def label(self) -> Theorem:
        """What the member g says of the point y, in its parameters."""
        shape = kernel.instantiate(self.shape, {TARGET: G})
        labels = ops.conjuncts(shape.statement.show)[-1]
        assert isinstance(labels, Bind)
        said = equal(call(ops.APPLY, G, Y), self.of(self.formulas.holds, G, Y))
        goal = ops.conjunction(self.of(self.formulas.limits, G, Y), said)
        return shown([call(ops.IN, G, H)], goal, shape, kernel.instance(labels, Y), self.dimension)

    def labels(self, g: Var, part: Term, points: Sequence[Var]) -> tuple[list[Term], list[Theorem]]:
        """Return the premises that g cuts this part out of A, and what they say of each point."""
        cuts = _cuts_out(A, part).at(g)
        assert isinstance(cuts, Bind)
        said = [kernel.instantiate(self.label, {G: g, Y: y}) for y in points]
        return [call(ops.IN, g, H), cuts], [*said, *(kernel.instance(cuts, y) for y in points)]

    def without(self, theorem: Theorem, parts: Mapping[Var, Term], points: Sequence[Var]) -> Theorem:
        """The theorem supposes members that cut out these parts of A. It is enough that A is shattered."""
        shatters = binder("shatters(a)", A)
        for g, part in parts.items():
            inside = shown([call(ops.IN, y, A) for y in points], call(ops.IN, part, shatters.over))
            theorem = cut(chosen(theorem, g, _cuts_out(A, part)), kernel.instance(shatters, part), inside)
        return theorem

    def by_obstacle(self, obstacle: Obstacle) -> Theorem:
        """Prove that a finite shattered A has fewer points than the obstacle."""
        points = sets.some_points(len(obstacle.points))
        premises, theorems = sets.in_order(points), [self.dimension]
        parts: dict[Var, Term] = {}  # of A, that each member cuts out
        values: dict[Var, Term] = {}  # for the unknowns of the obstacle
        for y, unknowns in zip(points, obstacle.points, strict=True):
            values.update(zip(unknowns, _coordinates(y, len(unknowns)), strict=True))
        for serial, (labels, unknowns) in enumerate(obstacle.members.items(), 1):
            g = Var("g", CONCEPT, serial)
            parts[g] = _set_of([y for y, label in zip(points, labels, strict=True) if label])
            values.update(zip(unknowns, self.own(g).values(), strict=True))
            supposed, said = self.labels(g, parts[g], points)
            premises += supposed
            theorems += said
        clash = shown(premises, FALSE, kernel.instantiate(obstacle.theorem, values), *theorems)
        return sets.fewer(len(points), self.without(clash, parts, points), self.dimension)

    def by_dependence(self, linear: Linear) -> Theorem:
        """With k features, k + 1 points have a dependence. No two members cut out its signs and their opposite."""
        k = len(linear.features)
        points = sets.some_points(k + 1)
        f, g = Var("g", CONCEPT, 1), Var("g", CONCEPT, 2)
        vectors = [[self.of(feature, f, y) for feature in linear.features] for y in points]
        weights = [call(SUBTRACT, self.of(weight, f, Y), self.of(weight, g, Y)) for weight in linear.weights]
        multipliers = dependence.multipliers(vectors)
        inside = sets.in_order(points)
        inside = inside[: len(inside) - k]  # without the order of their first coordinates
        each = (
            template("a == b and c > 0", Y, y, multiplier) for y, multiplier in zip(points, multipliers, strict=True)
        )
        positive = Call(ops.OR, (FALSE, *each))
        parts = {f: bind(ops.FILTER, Y, A, positive), g: bind(ops.FILTER, Y, A, call(ops.NOT, positive))}

        higher = self.difference(linear, f, g)
        agreed = []
        for y, multiplier, vector in zip(points, multipliers, vectors, strict=True):
            (of_f, by_f), (of_g, by_g) = (self.labels(member, part, [y]) for member, part in parts.items())
            supposed = [*inside, *of_f, *of_g]
            goal = dependence.agree(multiplier, dot(weights, vector))
            agreed.append(shown(supposed, goal, kernel.instantiate(higher, {Y: y}), *by_f, *by_g))
        values: dict[Var, Term] = dict(zip(dependence.reals("w", k), weights, strict=True))
        for unknowns, vector in zip(dependence.unknown_vectors(k), vectors, strict=True):
            values.update(zip(unknowns, vector, strict=True))
        signs = kernel.instantiate(dependence.signs_clash(k), values)
        members = [call(ops.IN, member, H) for member in parts]
        needed = (premise for premise in signs.statement.premises if premise.op is ops.DEFINED)
        signs = cut(signs, *agreed, *(shown(members, premise, self.dimension) for premise in needed))
        clash = with_values(dependence.clash(vectors, self.without(signs, parts, points)), self.dimension)
        return sets.fewer(k + 1, clash, self.dimension)

    def difference(self, linear: Linear, f: Var, g: Var) -> Theorem:
        """Where f and g disagree on y, the sign of the product of the weights with its features says which holds."""
        names = self.formulas.parameters
        first, second = (dependence.reals(name, len(names)) for name in "pq")

        def pair(formula: Term) -> list[Term]:
            return [
                substitute(at_point(formula, self.axes), dict(zip(names, own, strict=True))) for own in (first, second)
            ]

        product = dot(
            (call(SUBTRACT, *pair(weight)) for weight in linear.weights), (pair(x)[0] for x in linear.features)
        )
        identity = shown((), equal(product, call(SUBTRACT, *pair(linear.score))))
        holds, scores = pair(self.formulas.holds), pair(linear.score)
        limits = pair(self.formulas.limits)
        sign = "a == (b > 0)" if linear.is_strict else "a == (b >= 0)"
        meant = shown(limits[:1], template(sign, holds[0], scores[0]), *about_functions(holds[:1]))
        both = [meant, kernel.instantiate(meant, dict(zip(first, second, strict=True)))]
        signs = template("implies(a and not b, c > 0) and implies(b and not a, c < 0)", *holds, product)
        unknowns = [*first, *second, *self.axes]
        values = [*self.own(f).values(), *self.own(g).values(), *_coordinates(Y, len(self.axes))]
        lemma = kernel.instantiate(shown(limits, signs, identity, *both), dict(zip(unknowns, values, strict=True)))
        allowed = (kernel.instantiate(self.label, {G: member}) for member in (f, g))
        return shown([call(ops.IN, f, H), call(ops.IN, g, H)], lemma.statement.show, lemma, self.dimension, *allowed)

    def shattered(self, points: Sequence[Point], members: Sequence[Sequence[Fraction]]) -> tuple[Term, Theorem]:
        """Return the set of the points, and a theorem that it has their number and that these members shatter it."""
        numerals = [[*map(Num, x)] for x in points]
        tuples = [Call(ops.TUPLE, tuple(x)) for x in numerals]
        spelt = [kernel.instantiate(self.point, dict(zip(self.axes, x, strict=True))) for x in numerals]
        whole, some = _set_of(tuples), self.some.statement.show
        assert isinstance(some, Bind)
        given, goal = [call(ops.IN, G, H), some.at(G)], _cuts_out(whole, B)
        point = Call(ops.TUPLE, tuple(self.axes))
        spelt_out = shown(
            given,
            equal(call(ops.APPLY, G, point), at_point(self.formulas.holds, self.axes)),
            kernel.instantiate(self.label, {Y: point}),
            self.point,
        )
        said = [kernel.instantiate(spelt_out, dict(zip(self.axes, x, strict=True))) for x in numerals]
        fits = [
            equal(theorem.statement.show.parts[1], call(ops.IN, x, B)) for theorem, x in zip(said, tuples, strict=True)
        ]
        cuts = shown([*given, *fits], goal, *said, *spelt, kernel.instance(goal, G))
        cuts = kernel.cut(chosen(cuts, G, some), self.some)
        cases = [
            kernel.instantiate(cuts, dict(zip(self.formulas.parameters, map(Num, own), strict=True))) for own in members
        ]
        constants = about_functions(premise for case in cases for premise in case.statement.premises)
        every = kernel.generalise(shown((), goal, *cases, *constants, *spelt), B, call(ops.SUBSETS, whole))
        size = kernel.apply("split", call(ops.SIZE, whole), *tuples)
        counted = shown((), template("finite(a) and size(a) == b", whole, Num(len(points))), size, *spelt)
        return whole, shown((), ops.conjunction(counted.statement.show, every.statement.show), counted, every, *spelt)


def _set_of(points: Sequence[Term]) -> Term:
    return Call(ops.SET, tuple(points)) if points else template("{x for x in X if False}")
