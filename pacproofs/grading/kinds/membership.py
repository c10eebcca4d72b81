"""Whether a student's hypothesis is in a class, as far as the points at which it was asked can tell."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import OnPoints
from pacproofs.errors import NoValue, TooLarge
from pacproofs.grading.kinds.samples.noisy import NoisyTrial
from pacproofs.grading.kinds.samples.trial import Trial
from pacproofs.models import Model
from pacproofs.models.scene import Listed, Sizes
from pacproofs.support import budget


class Membership:
    """Of the model's hypotheses, or of its targets."""

    def __init__(self, model: Model, *, of_targets: bool) -> None:
        concepts = model.concepts.of_targets if of_targets else model.concepts
        self.is_of_hypotheses = concepts is model.concepts
        self.model = model if self.is_of_hypotheses else Model.of(model.name, concepts, model.learner)
        self._known: dict[object, bool | None] = {}  # most of a class gives the same answers

    def holds(self, trial: Trial, labels: Sequence[int]) -> bool | None:
        """Say whether some member gives the trial's queries these labels. None if that could not be worked out."""
        if isinstance(trial, NoisyTrial) and self.is_of_hypotheses and trial.queries == trial.ground.points:
            return tuple(labels) in trial.ground.rows
        key = (tuple(trial.sizes.values()), trial.queries, tuple(labels))
        if key not in self._known:
            said = dict(zip(trial.queries, labels, strict=True))
            self._known[key] = self._by_truth_table(trial.sizes, said) or self._gives(trial.sizes, said)
        return self._known[key]

    def witness(self, trial: Trial, labels: Sequence[int]) -> dict[Point, int]:
        """Find a few of the labels that no member gives, none of which can be left out."""
        said = dict(zip(trial.queries, labels, strict=True))
        for x in reversed(trial.queries):  # the sample's own points come first, and are the last to go
            rest = {other: label for other, label in said.items() if other != x}
            if rest and self._gives(trial.sizes, rest) is False:
                said = rest
        return said

    def _by_truth_table(self, sizes: Sizes, said: Mapping[Point, int]) -> bool:
        """Look the labels up in a class on a finite space. It is a quick way to a yes, and a no says nothing."""
        run = Run.of(self.model, Case(sizes), fuel=budget.EXACT)
        if not self.model.concepts.has_user_code and run.points.complete and run.hypotheses.contains:
            with suppress(TooLarge):
                return run.hypotheses.contains(Listed.labelled(said, said.values()))
        return False

    def _gives(self, sizes: Sizes, said: Mapping[Point, int]) -> bool | None:
        try:
            run = Run.of(self.model, Case(sizes), fuel=budget.EXACT)
            return OnPoints(run, list(said)).gives(tuple(said.values()))
        except NoValue:
            return None
