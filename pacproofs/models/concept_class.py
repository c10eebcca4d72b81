"""The interface of a concept class and of its domain: all that the rest of the program may ask of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Operator
from pacproofs.core.probability.distribution import Point
from pacproofs.models.family import Family
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes
from pacproofs.report import ClassWording

if TYPE_CHECKING:
    from pacproofs.core.kernel.theorem import Theorem  # which loads Z3

Listing = Callable[[Scene], Collection]
# A fit returns a member with the given labels if there is one. If there is none, it raises Undefined or returns a
# member that gets a label wrong, so the caller checks the labels.
Fit = Callable[[Scene, Mapping[Point, int]], Concept]


class Arithmetic(Enum):
    """What a learner must do with the coordinates, which tells where floating point could trouble it."""

    ORDER = auto()  # add and compare them, as for boxes
    POWERS = auto()  # multiply them, as for discs round the origin
    SOLVER = auto()  # solve for its parameters, as for half-planes
    UNKNOWN = auto()


@dataclass(frozen=True)
class Ends:
    """What is known of the VC dimension of a class: a set that it shatters, and an upper end."""

    shattered: tuple[Point, ...]
    high: int | None  # None if it is open
    reason: str = ""  # why no larger set is shattered
    theorem: "Theorem | None" = None  # that the dimension lies between the ends
    claims: tuple[str, ...] = ()  # those that the reason names

    @property
    def low(self) -> int:
        return len(self.shattered)


@dataclass(frozen=True, kw_only=True)
class Domain:
    """The points X, which several classes may share."""

    points: Listing
    coordinates: str = ""  # how many a point has, if that is known: a whole number, or the name of a size
    draw_point: Callable[[Pick, Sizes], Point] | None = None
    is_real_space: bool = False  # every tuple of that many numbers is a point
    is_cube: bool = False  # the points are the tuples of 0s and 1s
    # Streams of points to grow a shattered set from, the likeliest first. Without them, points are drawn.
    pools: Callable[[Sizes], Iterable[Iterable[Point]]] | None = None

    def width(self, sizes: Sizes) -> int | None:
        """Return how many coordinates a point has, if these sizes tell."""
        return int(self.coordinates) if self.coordinates.isdigit() else sizes.get(self.coordinates)


@dataclass(frozen=True, kw_only=True, eq=False)
class ConceptClass:
    """The hypotheses H, and the targets, which are H unless the vocabulary has a C."""

    # What it is. A proof takes the sizes, the domain's coordinates and `infinite` on trust.
    concept: Any  # the frozen dataclass of a target, or a union of them
    domain: Domain
    hypotheses: Listing
    sizes: Sizes = field(default_factory=dict)  # each is at least 1; up to this value, cases are enumerated
    vocabulary: Mapping[str, Primitive] = field(default_factory=dict)
    infinite: frozenset[str] = frozenset()  # the collections that are not known to be finite
    is_extensional: bool = True  # concepts that agree everywhere are equal; otherwise their parameters decide
    always_has_target: bool = True  # at every size, so that no world need be drawn to show one

    # How to find members.
    draw_target: Callable[[Pick, Sizes], Concept] | None = None
    fit: Fit | None = None  # a target, efficiently
    fit_by_search: Fit | None = None  # a target, by exhaustive search, where there is no efficient way
    fit_hypothesis: Fit | None = None  # a member of H; it charges the scene for its work
    fit_cost: int = 0  # of `fit`, in turns of a loop, if it calls a solver
    # For an infinite X: points that show every way in which these concepts label a point, or None.
    cover: Callable[[Scene, Sequence[Concept]], Iterable[Point] | None] | None = None

    # How H labels points. What is left out is worked out from `fit_hypothesis`, or from the listing.
    lists_each_labelling: bool = False  # the listing of H has a member for each way to label the world's atoms
    is_intersection_closed: bool = False  # the common part of two members is a member
    vc: Callable[[Scene], Ends] | None = None
    proves_dimension: bool = False  # whether `vc` may give a theorem
    most_labellings: Callable[[Scene, int], int] | None = None  # an upper bound, for so many points
    general_position: Callable[[int], list[Point]] | None = None  # so many points, likely to have many labellings

    # Where learning it is hard.
    families: Sequence[type[Family]] = ()
    shatters: Callable[[Sizes], int] | None = None  # the size of some set that the targets shatter

    # What it takes to learn it in floating point, for the samples that students' learners are given.
    arithmetic: Arithmetic = Arithmetic.UNKNOWN
    parameters: int | None = None  # how many real numbers pick out a member, if a learner may try them by brute force

    # Where it came from.
    wording: ClassWording | None = None  # its [[class]] table, which is stored with whatever speaks of it
    user_code: tuple[Any, ...] = ()  # the functions in it that a user wrote

    @cached_property
    def symbols(self) -> dict[str, Operator]:
        """The names that it adds to formulas."""
        symbols = {"H": ops.H.op, "samples": ops.SAMPLES}
        for name, primitive in self.vocabulary.items():
            symbols[name] = ops.C.op if name == "C" else primitive.operator(name)
        return symbols

    @property
    def has_user_code(self) -> bool:
        """Such code is metered, may list a member twice, and is not trusted by a proof."""
        return bool(self.user_code)

    @property
    def fit_calls_solver(self) -> bool:
        """Then which of the fitting targets it returns may change with the solver's version."""
        return self.fit_cost > 0

    @property
    def has_own_targets(self) -> bool:
        """Whether the targets are a class C, and not H."""
        return "C" in self.vocabulary

    @property
    def targets(self) -> Listing:
        return self.vocabulary["C"].evaluate if self.has_own_targets else self.hypotheses

    @cached_property
    def of_targets(self) -> "ConceptClass":
        """The class whose H is the targets of this one, to ask how those label points."""
        if not self.has_own_targets:
            return self
        fit = self.fit or self.fit_by_search
        return replace(self, hypotheses=self.targets, fit_hypothesis=fit, is_intersection_closed=False, vc=None)
