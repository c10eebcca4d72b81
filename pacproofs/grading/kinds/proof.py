"""The student gives the steps of a proof. A milestone counts when proved steps reach it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Claim, Step, read_step
from pacproofs.claims.goals import Goal
from pacproofs.claims.hints import named_by
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.claims.schema import Id, Named, StepTable, Text
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.policy import MARK, REPLAY
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.statement import read_statement
from pacproofs.errors import CutShort, InputError, suggest
from pacproofs.grading.intake.answers import is_blank
from pacproofs.grading.kinds.question import Amount, Asked, Form, QuestionTable
from pacproofs.grading.kinds.stated import in_full, public_claim
from pacproofs.grading.kinds.steps import StepReader
from pacproofs.grading.kinds.typed import unescaped
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right
from pacproofs.report import Result, Verdict
from pacproofs.support.files import Table, inside, validate
from pacproofs.syntax.declarations import read_head, read_name

MOST_STEPS = 30
NOT_ALLOWED = "not-allowed"  # the step can be read, and rests on what the question does not grant
STEPS = (
    "Repeat the block below for each step. `id` is a name, and `show` is a formula. A step about probability also "
    'names its `rule`. It may have variables of its own, as in `given = { g = "H" }`, and a condition, as in '
    '`when = "error(g) > eps"`. To use a lemma, add `cite` with its name, and values as in `with = { N = "size(H)" }`.'
)


class MilestoneTable(Table):
    says: Text
    given: Named = Field(default={})
    when: Text | None = None
    show: Text
    weight: Amount = 1
    required: bool = False


class ProofForm(Form):
    claim: Id
    lemmas: list[Id] = Field(default=[])
    milestone: list[MilestoneTable] = Field(default=[], max_length=20)


class ProofTable(ProofForm, QuestionTable):
    pass


class _Proof(Table):
    let: Named = Field(default={})
    step: list[dict[str, Any]] = Field(min_length=1, max_length=MOST_STEPS)


class _Reading(NamedTuple):
    claim: Claim  # the instructor's statement, with the steps that can be read
    slips: list[InputError]  # what is wrong with the others
    reader: StepReader  # which knows how the formulas were read


class _Progress:
    """The verdict on each of a student's steps, and the goals that they reach."""

    def __init__(self, check: Check, steps: Sequence[Step]) -> None:
        self.check = check
        self.results = {step.id: check.step(step) for step in steps}
        self.proved = [step for step in steps if self.results[step.id].verdict.is_derived]
        self.unrefuted = [step for step in steps if self.results[step.id].verdict != Verdict.REFUTED]
        self.is_flawed = len(self.unrefuted) < len(steps)
        self._reached: dict[Goal, bool | None] = {}

    def reaches(self, goal: Goal) -> bool | None:
        """Whether the proved steps do. None if they leave some of the algebra to the prover."""
        if goal not in self._reached:
            self._reached[goal] = goal.is_reached(self.check, self.proved)
        return self._reached[goal]

    def may_reach_without_proof(self, goal: Goal) -> bool:
        return self.unrefuted != self.proved and goal.is_reached(self.check, self.unrefuted) is not False


def _read(answer: Any) -> _Proof:
    if isinstance(answer, list):  # headed [[proof]]
        answer = {"step": answer}
    if isinstance(answer, dict):
        answer = {"step" if key.casefold() in ("step", "steps") else key: value for key, value in answer.items()}
        if isinstance(answer.get("step"), dict):
            answer["step"] = [answer["step"]]
    return validate(_unescaped(answer), _Proof)


def _unescaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unescaped(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [*map(_unescaped, value)]
    return unescaped(value) if isinstance(value, str) else value


def _step_table(number: int, typed: dict[str, Any]) -> StepTable:
    """Blank keys are left out, but an empty `assume` means that the step needs no premise."""
    data = {key.casefold(): value for key, value in typed.items() if key == "show" or not is_blank(value)}
    data["id"] = str(data.get("id", f"step-{number}"))
    uses = data.get("uses", [])
    if isinstance(uses, str | list):
        data["uses"] = [uses] if isinstance(uses, str) else [*map(str, uses)]
    if typed.get("assume") == []:
        data["assume"] = []
    table = validate(data, StepTable)
    if table.assumed is not None:
        raise InputError("'assumed' proves nothing here", "cite a lemma that the question allows", code=NOT_ALLOWED)
    return table


def _variables(proof: _Proof) -> list[str]:
    """The names that any step declares."""
    tables = [value for step in proof.step for key, value in step.items() if key.casefold() == "given"]
    return [read_name(name) for table in tables if isinstance(table, dict) for name in table]


class ProofQuestion(WrittenQuestion[ProofTable]):
    schema, form = ProofTable, ProofForm
    is_tested_by_default = True

    def __init__(self, table: ProofTable, library: Library) -> None:
        super().__init__(table, library)
        self.claim = library.find(table.claim)
        self.lemmas = {name: library.find(name) for name in table.lemmas}
        if self.claim.table.show is None or table.claim in table.lemmas:
            cause = "the claim needs a formula, and may not be one of its own lemmas"
            raise InputError(cause, "change it", code="bad-key")
        self.sources = replace(library.sources(), claim=self.lemma)
        whole = MilestoneTable(says="The claim itself.", show=self.claim.table.show, required=True)
        self.milestones = []
        for number, milestone in enumerate([*table.milestone, whole], 1):
            step = StepTable.model_validate(
                {"id": "milestone", **milestone.model_dump(exclude={"says", "weight", "required"})}
            )
            with inside(f"milestone number {number}", "milestone", number - 1):
                statement = read_step(step, self.claim.statement, self.sources).statement
            self.milestones.append((milestone, Goal(statement, is_claim=milestone is whole)))

    def trusted(self) -> list[Claim]:
        definitions = self.library.definitions(self.library.files)
        return [*self.lemmas.values(), *(d for d in definitions if d.statement.model is self.claim.statement.model)]

    def stated(self) -> list[Claim]:
        return [self.claim, *self.lemmas.values()]

    def required(self) -> list[MilestoneTable]:
        return [milestone for milestone in self.table.milestone if milestone.required]

    def notes(self) -> list[str]:
        cited = [in_full(lemma, f'You may cite "{name}"') for name, lemma in self.lemmas.items()]
        required = [f"Your steps must also show `{milestone.show}`. {milestone.says}" for milestone in self.required()]
        return [in_full(self.claim), *cited, *required, STEPS]

    def public(self) -> dict[str, Any]:
        required = [milestone.model_dump(exclude_defaults=True) for milestone in self.required()]
        return {**super().public(), "milestone": required}

    def skeleton(self) -> str:
        return f'[[{self.heading}.step]]\nid = ""\nshow = ""'

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark:
        return cls.of(asked).mark(answer)

    def trivial_answers(self) -> list[Any]:
        return [{"step": [{"id": "trivial", "show": show}]} for show in ("1 < 2", self.claim.table.show)]

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        if asked:
            claim, slips, reader = cls.of(asked).read(answer)
            if slips:
                raise slips[0]
            return "\n  ".join([f"the steps {', '.join(step.id for step in claim.steps)}", *reader.readings])
        proof, reader = _read(answer), StepReader(Scope({}, {}, {}), is_open=True)
        reader.lets(proof.let, _variables(proof))
        ids: list[str] = []
        for number, data in enumerate(proof.step, 1):
            if not is_blank(data):
                with inside(f"step number {number}"):
                    table = reader.step(_step_table(number, data))
                    _check_names(table, ids)
                    ids.append(table.id)
        return "\n  ".join([f"the steps {', '.join(ids)}", *reader.readings])

    def lemma(self, name: str) -> Claim:
        if name not in self.lemmas:
            allowed = f"only {', '.join(self.lemmas)}" if self.lemmas else "no lemma"
            raise InputError(f"this question allows {allowed}", "prove the rest", code=NOT_ALLOWED)
        return self.lemmas[name]

    def read(self, answer: Any) -> _Reading:
        proof, table = _read(answer), self.claim.table
        reader = StepReader(self.claim.statement.scope)
        lets = self.with_lets(reader.lets(proof.let, _variables(proof)))
        own = table.model_copy(update={"let": lets, "step": [], "scope": {}})
        statement = read_statement(self.claim.statement.wording.model_copy(update={"let": lets}), self.sources.models)
        reader.scope = statement.scope
        steps, ids, slips = list[Step](), list[str](), list[InputError]()
        for number, data in enumerate(proof.step, 1):
            try:
                if not is_blank(data):
                    with inside(f"Step number {number} was left out"):
                        step = reader.step(_step_table(number, data))
                        _check_names(step, ids)
                        kept = [name for name in step.uses if name in [earlier.id for earlier in steps]]
                        steps.append(read_step(step.model_copy(update={"uses": kept}), statement, self.sources))
            except InputError as error:
                slips.append(error)
            ids.append(str(data.get("id") or f"step-{number}"))
        named = named_by([step.table for step in steps], statement.model, self.sources)
        lemmas = [*self.lemmas.values()]
        claim = Claim(own, "answers", statement, tuple(steps), named, lemmas=lemmas, definitions=self.claim.definitions)
        return _Reading(claim, slips, reader)

    def with_lets(self, own: dict[str, str]) -> dict[str, str]:
        """The claim's lets and the student's. Those that its statement uses may be repeated, but not changed."""
        lets, stated = dict(self.claim.table.let), public_claim(self.claim).let
        theirs = {read_head(head): head for head in lets}
        for head, body in own.items():
            head = theirs.get(read_head(head), head)
            if head in stated and parse(body) != parse(stated[head]):
                error = InputError("the question defines it already", "leave it out", code="name-taken")
                raise error.within(f"let '{head}'")
            lets[head] = body
        return lets

    @cached_property
    def taken(self) -> dict[str, dict[str, Any]]:
        """What each lemma about another model took from it, and so needs of this one."""
        own = (None, self.claim.statement.model)
        foreign = [lemma for lemma in self.lemmas.values() if lemma.statement.model not in own]
        results = check_claims(self.library, foreign, jobs=1, policy=REPLAY).claims
        if any(result.cut_short for result in results):
            raise CutShort("the check of a lemma was stopped")
        return {result.id: result.model_dump(include={"setting", "cites", "definitions"}) for result in results}

    @cached_property
    def cross_checked(self) -> dict[Sequent, Evaluation]:
        """Most of a class takes the same steps."""
        return {}

    def granted(self, given: Claim) -> Result:
        """The instructor vouches for the lemmas and the definitions, and `assignment check` holds them to that."""
        return Result(id=given.id, verdict=Verdict.PROVED, reason="", **self.taken.get(given.id, {}))

    def mark(self, answer: Any) -> Mark:
        claim, slips, reader = self.read(answer)
        mark = self.mark_steps(claim, slips)
        if reader.may_write_e_for_eps and not mark.review:
            mark = mark.unless("its e was read as the constant, and may stand for eps")
        return mark.saying(*reader.readings)

    def mark_steps(self, claim: Claim, slips: list[InputError]) -> Mark:
        known = {given: self.granted(given) for given in (*claim.support, *claim.definitions())}
        progress = _Progress(Check(claim, known, policy=MARK, cross_checked=self.cross_checked), claim.steps)
        lines = [*(f"{slip}." for slip in slips[:3]), *_faults(list(progress.results.values()))]
        is_whole = all(progress.reaches(goal) for milestone, goal in self.milestones if milestone.required)
        if is_whole and not progress.is_flawed and not slips:
            return right("Correct: your proved steps reach the claim.").saying(*lines)

        # The claim itself earns nothing beside a step that is false, or that was left out.
        counted = self.milestones[:-1] if progress.is_flawed or is_whole else self.milestones
        earned, remarks, doubt = _credit(counted, progress)
        lines += remarks
        share = earned / sum(milestone.weight for milestone, _ in self.milestones)
        if not doubt and self.is_nearly_done(progress):
            doubt = "it reaches every milestone, and what is left may be plain to a person"
        if any(slip.diagnostic.code != NOT_ALLOWED for slip in slips) or (is_whole and not progress.is_flawed):
            doubt = "a step cannot be read or checked"
        if doubt:
            return for_review(doubt, share).saying(*lines)
        if progress.is_flawed:
            lines.append("A proof with a false step does not prove the claim.")
            return Mark(share, "", "a step is false").saying(*lines)
        return Mark(share, "", "the proof stops short").saying(*lines, "Your proved steps do not reach the claim.")

    def is_nearly_done(self, progress: _Progress) -> bool:
        *others, last = (goal for _, goal in self.milestones)
        if not others or progress.is_flawed or not last.is_near(progress.proved):
            return False
        return all(map(progress.reaches, others)) and not progress.reaches(last)


def _credit(milestones: Sequence[tuple[MilestoneTable, Goal]], progress: _Progress) -> tuple[float, list[str], str]:
    """The weight of the milestones that are reached, a line about each, and any reason for a review."""
    earned, lines, doubt = 0.0, [], ""
    for milestone, goal in milestones:
        if progress.reaches(goal):
            earned += milestone.weight
            lines.append(f"Reached: {milestone.says}")
        elif progress.may_reach_without_proof(goal):
            doubt = "it rests on a step that is neither proved nor refuted"
            lines.append(f"Reached by steps that are not proved: {milestone.says}")
        elif progress.reaches(goal) is None:
            doubt = doubt or "its steps leave some of the algebra to the prover"
            lines.append(f"Not reached by your steps and arithmetic alone: {milestone.says}")
        elif milestone.required and goal.needs_no_step:
            lines.append(f"Show the algebra, since restating earns nothing: {milestone.says}")
    return earned, lines, doubt


def _check_names(step: StepTable, earlier: Sequence[str]) -> None:
    if step.id in earlier:
        raise InputError(f"an earlier step is called '{step.id}' too", "rename one of them", code="name-taken")
    for name in step.uses:
        if name not in earlier:
            cause = f"no earlier step is called '{name}'"
            raise InputError(cause, suggest(name, earlier), code="unknown-step", name=name).within("uses")


def _faults(results: list[Result]) -> list[str]:
    """The first false step with its witness, and the first other step that is not proved."""
    lines = []
    for result in results:
        if result.witness:
            explanation = (f"  {line}" for line in result.witness.explanation)
            lines += [f"Step '{result.id}' is false. A witness:", *explanation]
            break
    unproved = [result for result in results if not result.verdict.is_derived and not result.witness]
    if unproved:
        lines.append(f"Step '{unproved[0].id}' is {unproved[0].verdict}, not proved: {unproved[0].reason}.")
    return lines
