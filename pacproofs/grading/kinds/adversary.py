"""The student writes an adversary, which is handed a learner and must return a concept that is hard for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from pacproofs.claims.library import Library
from pacproofs.claims.schema import Text
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.explain import reasons
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import read_statement
from pacproofs.errors import GraderFault
from pacproofs.grading.kinds.code import CodeQuestion, CodeTable, Run, crashed
from pacproofs.grading.marks import Mark, right, wrong
from pacproofs.grading.sandbox.inside.calls import samples
from pacproofs.grading.sandbox.parent import Calls
from pacproofs.grading.sandbox.reply import Answer
from pacproofs.models import World
from pacproofs.models.scene import DOMAIN_SIZE, Listed
from pacproofs.report import Wording

FUEL = 1_000_000


class AdversaryTable(CodeTable):
    show: Text
    says: Text


@dataclass(frozen=True)
class Opinionated:
    """Returns the first of its favourite labellings that fits. If none does, it corrects the first."""

    m: int
    favourites: tuple[tuple[int, ...], ...]

    def labels(self, points: Sequence[Point], labels: Sequence[int]) -> list[int]:
        seen = {int(x[0]): label for x, label in zip(points, labels, strict=True)}
        fitting = (row for row in self.favourites if all(row[i] == label for i, label in seen.items()))
        return [seen.get(i, label) for i, label in enumerate(next(fitting, self.favourites[0]))]

    def __call__(self, points: Sequence[Point], labels: Sequence[int]) -> Listed:
        return _concept(self.labels(points, labels))

    def call(self) -> dict[str, Any]:
        """The child gets the learner as a table of its answers."""
        points = _domain(2 * self.m)
        rows = ["".join(map(str, self.labels(*sample))) for sample in samples(points)]
        return {"m": self.m, "queries": points, "learner": rows}


def _domain(size: int) -> list[Point]:
    return [(i,) for i in range(size)]


def _concept(labels: Sequence[int]) -> Listed:
    return Listed.labelled(_domain(len(labels)), labels)


def _learners() -> Iterator[Opinionated]:
    """Every labelling is easy for some of them, so no answer that ignores the learner will do."""
    random = Random(0)
    for m in (1, 2):
        rows = list(product((0, 1), repeat=2 * m))
        for row in rows:
            opposite = tuple(1 - label for label in row)
            yield Opinionated(m, (row,))
            yield Opinionated(m, (row, opposite))
            yield Opinionated(m, (row, random.choice(rows), random.choice(rows)))
        for parity in (0, 1):
            yield Opinionated(m, tuple(row for row in rows if sum(row) % 2 == parity))
    # These do well on the concept that defeats them on one particular sample.
    for first, half in product((0, 1), ((0, 0, 0, 1, 1, 1), (1, 1, 1, 0, 0, 0))):
        yield Opinionated(3, ((first,) * 6, half))


class AdversaryQuestion(CodeQuestion[AdversaryTable]):
    schema = AdversaryTable
    parameters = ("learner", "points", "m")

    def __init__(self, table: AdversaryTable, library: Library) -> None:
        super().__init__(table, library)
        self.learners = list(_learners())
        self.calls = Calls(learner.call() for learner in self.learners)
        self.judge = Judge(read_statement(Wording(model="any-learner", show=table.show), library.models))
        self._hard: set[tuple[object, ...]] = set()  # most of a class gives the same answers

    def notes(self) -> list[str]:
        return [
            "`points` is the whole domain: 2m points, where m is at most 3. `learner(sample, labels)` is a "
            "deterministic learner, which you may call on any m of them, with repeats. Return a concept, as a function "
            "from a point to a label."
        ]

    def mark(self, answers: list[Answer], run: Run) -> Mark:
        for learner, answer in zip(self.learners, answers, strict=False):
            place = (
                f"With m = {learner.m} and {2 * learner.m} points, the learner returned the first of the labellings "
                f"{[*map(list, learner.favourites)]} that fitted its sample. If none did, it corrected the first."
            )
            if answer.error:
                return crashed(place, answer)
            if (learner, *answer.labels) in self._hard:
                continue
            judge = self.judge.with_learner(learner)
            world = World(_concept(answer.labels), Distribution.uniform(_domain(2 * learner.m)))
            case = Case({DOMAIN_SIZE: 2 * learner.m, "m": learner.m}, world)
            outcome = judge.judge(case, FUEL, measure=False)
            if outcome.status == Status.FAILS:
                lines = [f"Not so: {self.table.says}", place, f"You chose the labels {answer.labels}."]
                lines += reasons(judge, case, outcome.binding, FUEL, truth=False)
                return wrong("the concept is not hard", "\n".join(lines))
            if outcome.status != Status.HOLDS:
                raise GraderFault(f"the question could not be evaluated: {outcome.problem}")
            self._hard.add((learner, *answer.labels))
        return right(f"Correct against all {len(self.learners)} learners.")
