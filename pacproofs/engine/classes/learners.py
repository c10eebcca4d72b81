"""The learner of a class that is given by formulas, with the families that are hard for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE
from pacproofs.core.logic.terms import Term
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.core.probability.samples import Detail
from pacproofs.engine.classes.concepts import FormulaClass, truth
from pacproofs.engine.classes.cutting_off import cut_off_family
from pacproofs.engine.classes.memorising import unseen_family, unseen_label
from pacproofs.engine.classes.statistic import SufficientStatistic
from pacproofs.engine.evaluate import mistakes
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.compiler import Code, Compiler
from pacproofs.engine.evaluate.sampling import detail_read
from pacproofs.models import consistent
from pacproofs.models.family import Family
from pacproofs.models.learner import Learner
from pacproofs.models.scene import Concept, Listed, Scene, World


@dataclass(frozen=True)
class Learnt:
    """What the learner's formula says of each point, after these examples."""

    points: tuple[Point, ...]
    positives: Listed
    code: Code
    payer: Scene | None = field(default=None, compare=False)

    def __call__(self, x: Point) -> bool:
        world = World(self.positives, Distribution((), ()))
        return truth(self.code, {"x": x, "S": self.points, "m": len(self.points)}, world, self.payer)


def learner_of(own: FormulaClass) -> tuple[Learner, list[type[Family]]]:
    formula = own.formulas.learner
    if formula is None:
        return _worst_consistent(own), [cut_off_family(own)]
    statistic = SufficientStatistic(formula)
    label = unseen_label(statistic)
    families: list[type[Family]] = [] if label is None else [unseen_family(own, not label)]
    return _by_formula(formula, statistic, has_families=bool(families)), families


def _worst_consistent(own: FormulaClass) -> Learner:
    return Learner(
        choice=lambda scene, target, sample: consistent.worst(scene, own.on_atoms(scene), target, sample),
        stands_for="consistent learners",
        cost=lambda sizes: 20,
        fits=True,
        monotone=True,
        closed_forms=True,
        failure=lambda scene, fails: consistent.failure(scene, own.on_atoms(scene), fails),
        always_use_failure=True,
    )


def _by_formula(formula: Term, statistic: SufficientStatistic, has_families: bool) -> Learner:
    code = Compiler().code(formula)
    detail = detail_read(THE_SAMPLE, formula)(Run(None, {}))
    if SAMPLE_SIZE in formula.free:
        detail = max(detail, Detail.REPEATS)

    def learn(points: Sequence[Point], labels: Sequence[int], payer: Scene | None = None) -> Concept:
        return Learnt(tuple(points), Listed.labelled(points, labels), code, payer)

    return Learner(
        function=learn,
        choice=lambda scene, target, sample: learn(sample, [target(x) for x in sample], scene),
        detail=lambda world: detail,
        closed_forms=has_families,
        failure=partial(mistakes.failure, statistic=statistic.on_atoms) if detail == Detail.SET else None,
        always_use_failure=True,
    )
