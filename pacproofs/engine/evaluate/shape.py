"""The shape of a mean over samples, which decides how it is evaluated and which worlds the search tries."""

from functools import cached_property

from pacproofs.core.logic.terms import Term
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.reduction import Reduction, reduction


class Shape:
    """What is recognised in one Pr(...) or E(...) over samples. It may have several shapes, or none.

    Each is looked for at most once. Get a term's shape from `Compiler.shape`, which keeps it.
    """

    def __init__(self, term: Term) -> None:
        self.term = term

    @cached_property
    def failure(self) -> events.FailureEvent | None:
        """Pr(error(h) > t), however it is turned round."""
        return events.failure_event(self.term)

    @cached_property
    def is_mean_error(self) -> bool:
        """E(error(h))."""
        return events.is_mean_error(self.term)

    @property
    def reads_error(self) -> bool:
        """Whether the law of the learner's error gives its value."""
        return self.failure is not None or self.is_mean_error

    @cached_property
    def reduction(self) -> Reduction | None:
        """Something that comes down to one of those two, such as the accuracy."""
        return None if self.reads_error else reduction(self.term)

    @cached_property
    def some_hypothesis(self) -> events.SomeHypothesis | None:
        """Pr(any(... for g in H)), where only the mistakes of g matter."""
        return events.some_hypothesis(self.term)

    @cached_property
    def of_learned(self) -> events.OfLearned | None:
        """A mean that reads the sample only through the labels that h gives."""
        return events.of_learned(self.term)

    @cached_property
    def is_widest_gap(self) -> bool:
        """E(max(error(g) - empirical_error(g) for g in H)), either way round or with `abs`."""
        return events.is_widest_gap(self.term)
