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

LONGEST_SHUFFLED_SAMPLE = 100_000
DRAWS_PER_TRIAL = 1000  # longer samples are tried fewer times
USUAL_SAMPLE_SIZE = 8


def check_order(judge: Judge, case: Case, trials: int = 32, longest: int = LONGEST_SHUFFLED_SAMPLE // 5) -> None:
    """Check the learner on one case, at the size of each sample that the statement speaks of."""
    if judge.model and judge.model.learner.has_user_code and judge.statement.is_about_learner:
        for m in judge.sample_sizes(case) or [USUAL_SAMPLE_SIZE]:
            with suppress(NoValue):
                check_run(judge.run(case, fuel=trials * budget.CASE * 8), min(m, longest), trials)


def check_run(run: Run, m: int, trials: int = 256) -> None:
    """Raise an InputError if the learner gives two hypotheses for samples of m draws that show the same points."""
    model = run.of_model
    if not model.learner.has_user_code or model.learner.closed_forms or model.learner.detail(run.world) != Detail.SET:
        return
    target, points = run.world.target, run.world.distribution.points
    random = Random(0)
    m = min(m, LONGEST_SHUFFLED_SAMPLE)
    if m > DRAWS_PER_TRIAL:
        trials = trials * DRAWS_PER_TRIAL // m

    def labels_after(sample: Sample) -> list[bool]:
        h = run.learned(target, sample)
        return [bool(h(x)) for x in points]

    for trial in range(max(2, trials)):
        count = len(points) if trial == 0 else random.randint(1, len(points))
        places = sorted(random.sample(range(len(points)), min(m, count)))
        seen = tuple(points[place] for place in places)
        expected = labels_after(seen)
        for sample in _arrangements(seen, m, random):
            if labels_after(sample) != expected:
                raise InputError(
                    f"the learner of the model '{model.name}' depends on the order or the repeats of the points "
                    f"{', '.join(map(point_text, seen))}, in a sample of {m:,}",
                    "declare it with ordered=True",
                    code="learner-depends-on-order",
                    model=model.name,
                )
            run.cache.clear()


def _arrangements(seen: Sample, m: int, random: Random) -> Iterator[Sample]:
    """Yield samples of m draws that show just these points: each once at the start, once at the end, and anywhere."""
    if not seen:
        return
    shuffled = tuple(random.sample(seen, len(seen)))
    filler = (random.choice(seen),) * (m - len(seen))
    yield shuffled + filler
    yield filler + shuffled[::-1]
    yield tuple(random.sample([*seen, *random.choices(seen, k=len(filler))], m))
