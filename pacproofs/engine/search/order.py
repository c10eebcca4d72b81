"""Trying a user's learner on shuffled and repeated samples, before relying on its word that only the set matters."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from pacproofs.core.probability.distribution import point_text
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.errors import InputError, NoValue
from pacproofs.support import budget

LONGEST = 100_000  # draws in a sample that is tried
DRAWS_PER_TRIAL = 1000  # longer samples are tried fewer times
USUAL_SIZE = 8


def check_order(judge: Judge, case: Case, trials: int = 32, longest: int = LONGEST // 5) -> None:
    """At the size of each sample that the statement speaks of."""
    if judge.model and judge.model.learner.python and judge.statement.is_about_learner:
        for m in judge.sample_sizes(case) or [USUAL_SIZE]:
            with suppress(NoValue):
                check_run(judge.run(case, fuel=trials * budget.CASE * 8), min(m, longest), trials)


def check_run(run: Run, m: int, trials: int = 256) -> None:
    """Raises if the learner gives two hypotheses for one set of points."""
    model = run.of_model
    if not model.learner.python or model.learner.closed_forms or model.learner.detail(run.world) != Detail.SET:
        return
    target, points, random = run.world.target, run.world.distribution.points, Random(0)
    m = min(m, LONGEST)
    for trial in range(max(2, trials * DRAWS_PER_TRIAL // max(m, DRAWS_PER_TRIAL))):
        count = min(m, len(points) if trial == 0 else random.randint(1, len(points)))
        seen = tuple(points[i] for i in sorted(random.sample(range(len(points)), count)))
        usual = [bool(run.learned(target, seen)(x)) for x in points]
        for other in _arranged(seen, m, random):
            if [bool(run.learned(target, other)(x)) for x in points] != usual:
                raise InputError(
                    f"the learner of the model '{model.name}' depends on the order or the repeats of the points "
                    f"{', '.join(map(point_text, seen))}, in a sample of {m:,}; declare it with ordered=True"
                )
            run.cache.clear()


def _arranged(seen: Sample, m: int, random: Random) -> Iterator[Sample]:
    """Samples of m draws that show just these points: each once at the start, once at the end, and anywhere."""
    if seen:
        once, filler = tuple(random.sample(seen, len(seen))), (random.choice(seen),) * (m - len(seen))
        yield once + filler
        yield filler + once[::-1]
        yield tuple(random.sample([*seen, *random.choices(seen, k=len(filler))], m))
