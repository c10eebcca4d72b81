"""A hard family for the worst consistent learner: points on a curve, of which some member cuts off any one."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Self

from pacproofs.core.exact import reals
from pacproofs.engine.classes.concepts import FormulaClass, Member
from pacproofs.models.family import Above, Law, Threshold, ladder
from pacproofs.models.scene import Sizes
from pacproofs.models.unseen import MOST_LIGHT_POINTS, LaidOut, Unseen, missed

if TYPE_CHECKING:
    from pacproofs.engine.classes.curves import Curve


def cut_off_family(own: FormulaClass) -> type[Unseen]:
    @cache
    def layout() -> "tuple[Curve, Member] | None":
        from pacproofs.engine.classes.curves import find_curve  # which loads Z3

        return find_curve(own)

    class CutOff(Unseen):
        name: ClassVar[str] = "cut-off"
        gives_only_a_bound: ClassVar[bool] = True

        @staticmethod
        def room(sizes: Sizes) -> int:
            return MOST_LIGHT_POINTS if layout() else 0

        @classmethod
        def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
            """To miss one point must be a failure, so the more of them the better."""
            p = above(threshold)
            counts = [MOST_LIGHT_POINTS] if sharp else ladder(1 // p)
            return (cls(min(1 // p, count), p) for count in counts)

        @classmethod
        def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterator[Self]:
            return iter(())

        def laid_out(self, sizes: Sizes) -> LaidOut:
            found = layout()
            assert found is not None
            curve, target = found
            heavy, *light = curve.points(self.points + 1)
            return target, heavy, light

        def failure(self, sizes: Sizes, fails: Threshold) -> Law:
            """A member may cut off several of the points, too."""
            least = missed(self.points, self.p, min(1, fails.steps(self.p)))
            is_enough = fails(self.p)
            return lambda bits, m: reals.hull(bits, least(bits, m) if is_enough else 0, 1)

        def least_mean_error(self) -> None:
            """Of the points that are missed, h may be wrong on only one."""

        def describe(self, sizes: Sizes) -> str:
            rest = ", and the rest on one more" if self.points * self.p < 1 else ""
            return (
                f"{self.masses_text()} on a curve{rest}, all with one label; for each point, some member of the class "
                "is wrong there alone, and so fits any sample that misses it"
            )

    return CutOff
