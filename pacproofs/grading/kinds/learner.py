"""The student writes a learner, and the instructor's formulas must hold of what it returns."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from pacproofs.calculator.schema import Exact
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Named, Text
from pacproofs.core.logic.terms import Term
from pacproofs.engine.statement import find_model, read_statement
from pacproofs.errors import InputError, suggest
from pacproofs.grading.kinds.code import CodeQuestion, CodeTable, Run, crashed
from pacproofs.grading.kinds.membership import Membership
from pacproofs.grading.kinds.properties import IN_C, IN_H, MOST_SHOWN, Minimiser, Property, PropertyTable, typed
from pacproofs.grading.kinds.question import AS_FLOAT
from pacproofs.grading.kinds.samples.noisy import AGNOSTIC, noisy_trials, own_noisy_trials
from pacproofs.grading.kinds.samples.own import SampleTable
from pacproofs.grading.kinds.samples.realizable import own_realizable_trials, realizable_trials
from pacproofs.grading.kinds.samples.rounding import may_be_rounding
from pacproofs.grading.kinds.samples.space import ROUNDING, Space, bad_range
from pacproofs.grading.kinds.samples.trial import Trial, plainest_first
from pacproofs.grading.marks import Mark, right
from pacproofs.grading.sandbox.parent import Calls
from pacproofs.grading.sandbox.reply import Answer
from pacproofs.report import Wording
from pacproofs.support.files import inside

SHRINKS = 10
FEWEST_TRIALS = 20
UNDECIDED = "its hypothesis was shown neither to be in the class nor to be outside it"
SLOW = "it runs out of time only on samples that are long, moved or scaled, and may be right"
# A text that sets the goal itself gets no note of it, so a starter that was edited by hand still states its task.
SAYS_FEWEST = re.compile(r"fewest\s+(mistakes|errors)|empirical\s+(risk|error)\s+minimi[sz]|\bERM\b", re.IGNORECASE)
MEMORISER = """def {function}(points, labels, *sizes):
    votes = dict.fromkeys(points, 0)
    for x, label in zip(points, labels):
        votes[x] += 1 if label else -1
    return lambda x: votes.get(x, 0) > 0"""


def _two_ends(ends: Any) -> Any:
    if not isinstance(ends, list) or len(ends) != 2:
        raise ValueError("write two numbers, as in range = [0, 1]")
    return ends


class LearnerTable(CodeTable):
    model: Text
    sizes: dict[str, Annotated[int, Field(ge=1, le=8)]] = Field(default={})
    let: Named = Field(default={})
    noise: Annotated[float, AS_FLOAT, Field(ge=0, le=0.5)] = 0  # the chance that a label is flipped
    range: Annotated[list[Exact], BeforeValidator(_two_ends)] | None = None
    distinct: bool = False
    property: list[PropertyTable] = Field(default=[], max_length=20)
    sample: list[SampleTable] = Field(default=[], max_length=200)


MINIMISER = PropertyTable(
    show="h in H and empirical_error(h) <= min(empirical_error(g) for g in H)",
    says="The hypothesis is in the class, and no member makes fewer mistakes on the sample.",
)


class Attempt(NamedTuple):
    trial: Trial
    answer: Answer


class LearnerQuestion(CodeQuestion[LearnerTable]):
    schema = LearnerTable
    cure_for_trivial = (
        "The properties must rule this answer out. Ask for a member of the class that fits the sample, "
        'with show = "consistent(h) and h in H", or say what h is at every x in X.'
    )

    def __init__(self, table: LearnerTable, library: Library) -> None:
        super().__init__(table, library)
        with inside("", "model"):
            model = self.model = find_model(table.model, library.models)
            if not model.has_one_class:
                cause = f"the model '{table.model}' has no fixed class to learn"
                raise InputError(cause, "use another", code="no-fixed-class", name=table.model)
        for name in table.sizes:
            if name not in model.sizes:
                with inside("sizes", "sizes", name):
                    raise InputError(
                        f"the model has no '{name}'", suggest(name, model.sizes), code="unknown-name", name=name
                    )
        limits = (table.range[0], table.range[1]) if table.range else None
        self.space = Space(model, {**model.sizes, **table.sizes}, limits, table.distinct)
        self.space.check_range()
        self.classes: dict[Term, Membership] = {
            IN_H: Membership(model, of_targets=False),
            IN_C: Membership(model, of_targets=True),
        }
        self.properties = self.read_properties()
        self.trials = plainest_first([*self.own_trials(), *self.drawn_trials()])
        self.calls = Calls(trial.call() for trial in self.trials)
        self.parameters = ("points", "labels", *model.sizes)
        self._memory: dict[tuple[Property, int, tuple[int, ...]], bool | None] = {}

    def read_properties(self) -> list[Property]:
        table, properties = self.table, []
        if not table.property and not table.noise:
            raise InputError(
                "the key 'property' is missing",
                "add one, or set `noise` to ask for a minimiser",
                code="missing-key",
                key="property",
            )
        model = AGNOSTIC if table.noise else self.model
        let = table.let if model.concepts.has_own_targets else {"C": "H", **table.let}
        kind = Property if table.property else Minimiser
        for number, wanted in enumerate(table.property or [MINIMISER], 1):
            with inside(f"property number {number}", "property", number - 1):
                statement = read_statement(Wording(model=model.name, let=let, show=wanted.show), {model.name: model})
                properties.append(kind(wanted, statement, self.classes))
        return properties

    def own_trials(self) -> list[Trial]:
        read = own_noisy_trials if self.table.noise else own_realizable_trials
        trials = []
        for number, sample in enumerate(self.table.sample, 1):
            with inside(f"sample number {number}", "sample", number - 1):
                trials += read(self.space, sample)
        return trials

    def drawn_trials(self) -> list[Trial]:
        noise = self.table.noise
        trials = noisy_trials(self.space, noise) if noise else realizable_trials(self.space)
        if self.table.range and sum(len(trial.points) > 2 for trial in trials) < FEWEST_TRIALS:
            raise bad_range("too few of the model's points are inside it to make samples", "widen it")
        return trials

    def notes(self) -> list[str]:
        if not self.table.noise:
            labels = "Some concept of the class always fits the sample."
        elif self.table.distinct:
            labels = "The labels are noisy: no member of the class need fit them."
        else:
            labels = "The labels are noisy: no member of the class need fit them, and one point can come with both."
        notes = [" ".join([labels, *self.space.promises()])]
        if not self.table.property and not SAYS_FEWEST.search(self.table.text):
            notes.append("Return a member of the class that makes the fewest mistakes on the sample.")
        return notes

    def trivial_answers(self) -> list[Any]:
        """List the constants, and a memoriser unless the class is so rich that it is a right answer."""
        constants = super().trivial_answers()
        if all(self.classes[IN_H].holds(trial, _memorised(trial)) for trial in self.trials):
            return constants
        return [*constants, MEMORISER.format(function=self.table.function)]

    def mark(self, answers: list[Answer], run: Run) -> Mark:
        pairs = [
            Attempt(trial, _with_doubt(trial, answer)) for trial, answer in zip(self.trials, answers, strict=False)
        ]
        # No property holds of a hypothesis that was never returned.
        crash = self.first_crash(pairs, run)
        if crash and not crash.answer.doubt:
            return crashed(self.shown(crash.trial), crash.answer)
        failures = [self.first_failure(wanted, pairs, run) for wanted in self.properties]
        has_surely_failed_all = all(failure and not failure.answer.doubt for failure in failures)
        if crash and not has_surely_failed_all:
            return crashed(self.shown(crash.trial), crash.answer)
        earned, lines, mistake, doubt = 0.0, list[str](), "", ""
        for wanted, failure in zip(self.properties, failures, strict=True):
            if failure is None:
                earned += wanted.weight
                continue
            trial, answer = failure
            mistake, doubt = mistake or f"not so: {wanted.says}", doubt or answer.doubt
            if answer.doubt == UNDECIDED:
                lines += [
                    f"Not decided: {wanted.says}",
                    f"  {self.shown(trial)}",
                    f"  {wanted.culprit(trial, answer.labels)}",
                ]
            else:
                lines += [f"Not so: {wanted.says}", *(f"  {line}" for line in self.witness(wanted, *failure, run))]
        if not lines:
            return right(f"Correct on all {len(self.trials)} samples.")
        return Mark(earned / sum(p.weight for p in self.properties), "\n".join(lines), mistake).unless(doubt)

    def first_crash(self, pairs: Sequence[Attempt], run: Run) -> Attempt | None:
        """Return the first crash. One that is surely the student's comes first."""
        doubtful = []
        for trial, answer in pairs:
            if not answer.error:
                continue
            if answer.doubt:
                doubtful.append(Attempt(trial, answer))
            elif not answer.timed_out and may_be_rounding(self.space, trial, _returned, run):
                doubtful.append(Attempt(trial, answer._replace(doubt=ROUNDING)))
            else:
                return Attempt(trial, answer)
        return next(iter(doubtful), None)

    def first_failure(self, wanted: Property, pairs: Sequence[Attempt], run: Run) -> Attempt | None:
        """Return the first sure failure; or else the first in doubt; or else the first trial that is not decided."""
        rounded = undecided = None
        for number, (trial, answer) in enumerate(pairs):
            if answer.error:
                continue
            key = (wanted, number, tuple(answer.labels))  # most of a class gives the same answers
            if key not in self._memory:
                self._memory[key] = wanted.holds(trial, answer.labels)
            if self._memory[key] is False:
                if answer.doubt:
                    return rounded or Attempt(trial, answer)
                if not may_be_rounding(self.space, trial, partial(_may_hold, wanted, trial), run):
                    return Attempt(trial, answer)
                rounded = rounded or Attempt(trial, answer._replace(doubt=ROUNDING))
            if self._memory[key] is None and undecided is None:
                undecided = Attempt(trial, answer._replace(doubt=UNDECIDED))
        return rounded or undecided

    def witness(self, wanted: Property, trial: Trial, answer: Answer, run: Run) -> list[str]:
        def fails(trial: Trial, answer: Answer) -> bool:
            """A crash is another failure than the one being shown."""
            return not answer.error and wanted.holds(trial, answer.labels) is False

        [alone] = run([trial.call()]) or [answer]
        if not fails(trial, alone):
            note = "It is right when this is the first call. Does it keep something from an earlier one, or use chance?"
            return [self.shown(trial), wanted.culprit(trial, answer.labels), note]
        for _ in range(SHRINKS if len(trial.points) > 2 else 0):
            options = list(trial.shorter())
            answers = run([option.call() for option in options])
            smaller = next((pair for pair in zip(options, answers, strict=False) if fails(*pair)), None)
            if smaller is None:
                break
            trial, answer = smaller
        return [self.shown(trial), wanted.culprit(trial, answer.labels)]

    def shown(self, trial: Trial) -> str:
        labels = [str(label) for label in trial.labels[:MOST_SHOWN]]
        if len(trial.points) > MOST_SHOWN:
            labels.append("...")
        arguments = [typed(trial, trial.points), f"[{', '.join(labels)}]", *map(str, trial.sizes.values())]
        return f"In {self.table.function}({', '.join(arguments)}):"


def _returned(answer: Answer) -> bool:
    return not answer.error


def _may_hold(wanted: Property, trial: Trial, answer: Answer) -> bool:
    return not answer.error and wanted.holds(trial, answer.labels) is not False


def _with_doubt(trial: Trial, answer: Answer) -> Answer:
    """Add any reason why a failure here may not be the student's."""
    doubt = answer.doubt or trial.placement.doubt
    if not doubt and answer.timed_out and trial.placement.rank > 0:
        doubt = SLOW
    return answer._replace(doubt=doubt)


def _memorised(trial: Trial) -> list[int]:
    """Return the labels that MEMORISER gives to the queries."""
    dimension = len(trial.queries[0])
    balance = Counter[object]()  # of each point's positive examples over its negative ones
    for example, label in zip(trial.points, trial.labels, strict=True):
        balance[example[:dimension]] += 1 if label else -1
    return [int(balance[x] > 0) for x in trial.queries]
