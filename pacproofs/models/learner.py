"""The interface of a learner, and the fit that a consistent learner gives its class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.models.concept_class import Fit
from pacproofs.models.family import Law, Threshold
from pacproofs.models.scene import Concept, Scene, Sizes, World

Learn = Callable[..., Concept]  # learn(points, labels, **sizes)
FailureLaw = Callable[[Scene, Threshold], Law]  # the chance that the error is a failure, in the scene's world


def usual_cost(sizes: Sizes) -> int:
    return sum(sizes.values()) // 4


@dataclass(frozen=True, kw_only=True, eq=False)
class Learner:
    """A `function` of the examples alone, or a `choice` that sees the whole scene, as an adversary's does."""

    function: Learn | None = None
    choice: Callable[[Scene, Concept, Sample], Concept] | None = None
    stands_for: str = ""  # the learners that a choice speaks for
    detail: Callable[[World], Detail] = lambda world: Detail.SET  # how much of the sample it reads
    cost: Callable[[Sizes], int] = usual_cost  # of learning, in turns of a loop
    fits: bool = False  # whether it always returns a member of H that fits the sample
    minimises: bool = False  # whether it returns a member of H with the fewest mistakes
    monotone: bool = False  # whether more examples never raise the error
    closed_forms: bool = False  # whether the laws of the class's families are about this learner
    failure: FailureLaw | None = None  # a fast method, which is tested against running the learner on every sample
    always_use_failure: bool = False  # even on a few atoms, where a quick learner would be run on every sample
    user_code: tuple[Any, ...] = ()  # the functions in it that a user wrote

    @property
    def has_user_code(self) -> bool:
        """Such code is metered, and neither a proof nor its `detail` is taken on trust."""
        return bool(self.user_code)


def users_learner(learn: Learn, ordered: bool) -> Learner:
    detail = Detail.ORDER if ordered else Detail.SET
    return Learner(function=learn, detail=lambda world: detail, user_code=(learn,))


def fit_by(learn: Learn) -> Fit:
    """Make a fit of a learner that returns a member that fits whenever there is one."""
    return lambda scene, labels: learn(list(labels), list(labels.values()), **scene.sizes)


def charged_fit_by(learn: Learn, cost: Callable[[Sizes], int] = usual_cost) -> Fit:
    """Make the same fit, which also charges the scene for its work."""
    fit = fit_by(learn)

    def charged(scene: Scene, labels: Mapping[Point, int]) -> Concept:
        scene.spend(cost(scene.sizes) * (1 + len(labels) // 4))
        return fit(scene, labels)

    return charged
