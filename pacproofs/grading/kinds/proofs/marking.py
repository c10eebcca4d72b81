"""The mark of a proof. Marks need a derivation from the student's own steps, and a step costs only with a witness."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.goals import Goal
from pacproofs.claims.readings import as_read
from pacproofs.grading.kinds.proofs.reading import Reading
from pacproofs.grading.kinds.proofs.sketch import INDUCTION
from pacproofs.grading.kinds.proofs.tables import NOT_ALLOWED
from pacproofs.grading.marks import Mark, for_review, right
from pacproofs.report import Result

MOST_FAULTS = 3  # of each kind, in the feedback


class Milestone(NamedTuple):
    says: str
    goal: Goal
    weight: float
    is_required: bool


@dataclass(frozen=True)
class Scheme:
    """What a question asks for."""

    claim: Goal
    milestones: Sequence[Milestone]
    lemmas: Mapping[str, Claim]
    check: Callable[[Claim], Check]  # starts the check of a proof
    unaided: Callable[[Step | None], Result]  # the result of a step, or of the claim, that has no steps before it


class Marking:
    """The check of one proof, and what that is worth."""

    def __init__(self, reading: Reading, scheme: Scheme) -> None:
        self.reading, self.scheme, self.sketch = reading, scheme, reading.sketch
        steps = reading.claim.steps
        restating = [step for step in steps if scheme.claim.is_restated_by(step)]
        self.working = [step for step in steps if step not in restating]
        self.closing = [step for step in restating if not self.only_announces(step)]
        # The claim comes last wherever it was written, so that no step is proved from it.
        self.steps = [*self.working, *self.closing]
        self.check = scheme.check(replace(reading.claim, steps=tuple(self.steps)))
        self.results = {step: self.check.step(step) for step in self.steps}

    def only_announces(self, step: Step) -> bool:
        """Whether it sets out the claim before the work starts, and nothing later says that the work is done."""
        steps = self.reading.claim.steps
        if step.source is None or step.source.is_closing or step.rule or step.citations or self.sketch.concludes:
            return False
        is_first = all(step.source.offset < other.source.offset for other in steps if other.source and other != step)
        return is_first and bool(self.working) and step.statement.show == self.scheme.claim.show

    def proved(self, steps: Sequence[Step]) -> list[Step]:
        return [step for step in steps if self.results[step].verdict.is_derived]

    def undecided(self, steps: Sequence[Step]) -> list[Step]:
        """Those that are neither proved, nor false, nor too long."""
        results = ((step, self.results[step]) for step in steps)
        return [
            step for step, result in results if not (result.verdict.is_derived or result.witness or result.is_too_long)
        ]

    @cached_property
    def false(self) -> list[Step]:
        return [step for step in self.steps if self.results[step].witness]

    @cached_property
    def too_long(self) -> list[Step]:
        return [step for step in self.steps if self.results[step].is_too_long]

    def mark(self) -> Mark:
        milestones, slips = self.scheme.milestones, self.reading.slips
        is_whole = not self.false and self.reaches_the_claim
        if is_whole and not slips and all(self.reaches(one) for one in milestones if one.is_required):
            return right("Correct: your proved steps reach the claim.").saying(*self.faults())

        reached = [milestone for milestone in milestones if self.reaches(milestone)]
        missed = [milestone for milestone in milestones if milestone not in reached]
        earned = sum(milestone.weight for milestone in reached) + (is_whole and not slips)
        share = earned / (sum(milestone.weight for milestone in milestones) + 1)
        lines = [*self.faults(), *(f"Reached: {milestone.says}" for milestone in reached)]
        lines += [f"Required, and not reached by your own steps: {one.says}" for one in missed if one.is_required]
        mistake, advice = self.shortfall()
        if doubt := self.doubt(reached, missed):
            is_finished = self.gives_the_claim and self.comes_to_an_end
            stops_short = self.working and not (self.closing or self.false or is_finished)
            return for_review(doubt, share).saying(*lines, *([advice] if stops_short else []))
        return Mark(share, "", mistake).saying(*lines, advice)

    def reaches(self, milestone: Milestone, steps: Sequence[Step] | None = None) -> bool:
        """By default, with the proved steps. Students are shown a required milestone, so restating that is no work."""
        goal, steps = milestone.goal, self.proved(self.working) if steps is None else steps
        if not steps:
            return False
        if not goal.needs_no_idea(self.check):
            return goal.follows_from(self.check, steps)
        if milestone.is_required:
            return goal.is_made_easier_by(steps) or goal.is_rearranged_by(steps)
        return goal.is_stated_by(steps)

    @cached_property
    def reaches_the_claim(self) -> bool:
        return self.gives_the_claim and self.comes_to_an_end and self.does_the_work and not self.lacks_a_base_case

    @cached_property
    def gives_the_claim(self) -> bool:
        """Whether the kernel derives the claim from the proved steps, with no further idea."""
        proved = self.proved(self.steps)
        return bool(proved) and self.scheme.claim.follows_from(self.check, proved)

    @cached_property
    def comes_to_an_end(self) -> bool:
        """A table of steps has no words with which to say that the rest is algebra."""
        goal, working = self.scheme.claim, self.proved(self.working)
        is_in_tables = all(step.source is None for step in self.steps)
        if self.closing or self.sketch.concludes or goal.is_near(working):
            return True
        return is_in_tables and goal.is_left_to_algebra_by(working)

    @cached_property
    def does_the_work(self) -> bool:
        """Whether the student supplied what the claim takes. The prover may have found it all without them."""
        goal, proved = self.scheme.claim, self.proved(self.steps)
        if goal.is_made_easier_by(proved) or (self.names(INDUCTION) and goal.has_its_inductive_step_in(proved)):
            return True
        unaided = self.unaided_ideas()
        if unaided is None:
            return True
        if not unaided:
            return (bool(self.closing) or self.sketch.concludes) and self.does_the_bookkeeping()
        return self.is_named_as_the_reason(unaided[0]) or self.has_an_idea_of_its_own()

    def does_the_bookkeeping(self) -> bool:
        """A claim that takes no idea is all bookkeeping, and the student must show some of that."""
        goal, working = self.scheme.claim, self.proved(self.working)
        if any(step.source is None and INDUCTION in self.results[step].ideas for step in self.proved(self.closing)):
            return True
        if goal.is_rearranged_by(self.proved(self.steps)) or goal.has_a_premise_used_up_by(working):
            return True
        # In an induction, the next case is about a part of the claim even where it is only restated.
        return (goal.has_its_reason_in(working) and not self.names(INDUCTION)) or goal.has_a_part_bounded_by(working)

    def unaided_ideas(self) -> list[str] | None:
        """The idea by which the claim follows in one step, in a list that is empty if it needs none. Or else None."""
        if self.scheme.claim.needs_no_idea(self.check):
            return []
        results = map(self.scheme.unaided, [*self.proved(self.closing), None])
        return next((result.ideas for result in results if result.verdict.is_derived), None)

    def is_named_as_the_reason(self, idea: str) -> bool:
        """In prose, to name an induction is not yet to do it."""
        if idea == INDUCTION:
            return any(step.source is None and step.rule == INDUCTION for step in self.closing)
        if self.scheme.claim.is_touched_by(self.proved(self.working)):
            return self.names(idea)
        return self.sketch.names_only(idea, self.scheme.lemmas)

    def has_an_idea_of_its_own(self) -> bool:
        """Whether the claim follows from steps that use an idea for something else than the claim in disguise."""
        goal, proved = self.scheme.claim, self.proved(self.working)
        with_ideas = [step for step in proved if self.results[step].ideas]
        return any(not goal.gives(self.check, step) for step in with_ideas) and goal.follows_from(self.check, proved)

    def names(self, idea: str) -> bool:
        return self.sketch.names(idea, self.scheme.lemmas)

    @cached_property
    def lacks_a_base_case(self) -> bool:
        """The prover checks the first case of an induction by itself, so the student must at least speak of it."""
        goal = self.scheme.claim
        if not self.names(INDUCTION) or self.sketch.mentions_a_base_case or not self.reading.lines:
            return False
        proved = self.proved(self.working)
        has_a_first_case = any(not goal.show.free <= step.statement.show.free and not step.given for step in proved)
        return not has_a_first_case and not goal.is_made_easier_by(proved) and goal.has_its_inductive_step_in(proved)

    def doubt(self, reached: Sequence[Milestone], missed: Sequence[Milestone]) -> str:
        """Why a person must look, if they must."""
        if any(slip.diagnostic.code != NOT_ALLOWED for slip in self.reading.slips):
            return "a step cannot be read or checked"
        if self.false:
            return self.doubt_beside_a_false_step(missed)
        if self.reaches_the_claim:
            return self.doubt_about_a_whole_proof(missed)
        if not self.steps and not self.reading.slips:
            return "it displays no formula between $$ and $$, so nothing could be checked"
        if self.undecided(self.working):
            return "it rests on a step that is neither proved nor refuted"
        if self.too_long and (self.working or not self.sketch.unread):
            return ""
        if self.gives_the_claim and self.comes_to_an_end and self.does_the_work:
            return "its induction does not seem to have a base case"
        if self.names(INDUCTION) and self.scheme.claim.has_its_next_case_supposed_in(self.working):
            return "its induction supposes the next case, which is what it has to show"
        if any(step.source is None and step.rule == INDUCTION for step in self.closing):
            return "its induction was not found, and the claim was derived in another way"
        is_rearranged_twice = bool(self.working) and len({step.statement.show for step in self.closing}) > 1
        is_touched = is_rearranged_twice or self.scheme.claim.is_touched_by(self.proved(self.working))
        if self.comes_to_an_end and (reached or is_touched):
            return "what its steps leave unsaid may be plain to a person"
        if self.reading.lines and self.sketch.may_hold_an_argument and (self.comes_to_an_end or not reached):
            return "some of its argument may be in the words, which are not checked"
        return ""

    def doubt_beside_a_false_step(self, missed: Sequence[Milestone]) -> str:
        if all(step.source and step.source.follows_unread_mathematics for step in self.false):
            return "a step is false as it was read, but the words before it may give it a condition"
        if self.reading.may_write_e_for_eps:
            return "its e was read as the constant, and may stand for eps"
        undecided = self.undecided(self.working)
        if undecided and any(self.reaches(one, [*self.proved(self.working), *undecided]) for one in missed):
            return "it reaches a milestone by a step that is neither proved nor refuted"
        return ""

    def doubt_about_a_whole_proof(self, missed: Sequence[Milestone]) -> str:
        if self.reading.slips:
            return "a step cannot be read or checked"
        if self.undecided(self.working):
            return "it rests on a step that is neither proved nor refuted"
        return ""

    def shortfall(self) -> tuple[str, str]:
        """The mistake, in the same words for everyone who made it, and what to tell the student."""
        if self.false:
            return "a step is false", "A proof with a false step does not prove the claim."
        if self.reaches_the_claim:
            return "a required step is missing", "Show the algebra, since restating earns nothing."
        if self.too_long:
            return "a step is too long", "A step may use one idea, and one that needs more earns nothing."
        if self.closing:
            return "the claim is restated", "Restating the claim earns nothing: your other steps do not reach it."
        ends = [
            f"They end at `{as_read(step)}`, and it asks for `{self.reading.claim.table.show}`."
            for step in self.proved(self.working)[-1:]
        ]
        return "the proof stops short", " ".join(["Your proved steps do not reach the claim.", *ends])

    def faults(self) -> list[str]:
        """What cannot be read, the first false step with its witness, and the first steps that are not proved."""
        name = self.reading.name
        lines = [f"{slip}." for slip in self.reading.slips[:MOST_FAULTS]]
        if self.false and (witness := self.results[self.false[0]].witness):
            lines += [f"{name(self.false[0])} is false. A witness:", *(f"  {line}" for line in witness.explanation)]
        for step in self.too_long[:MOST_FAULTS]:
            ideas = " and ".join(self.results[step].ideas)
            lines.append(f"{name(step)} is too long for one step: it takes {ideas}. Give each a step of its own.")
        for step in self.undecided(self.steps)[:MOST_FAULTS]:
            result = self.results[step]
            lines.append(f"{name(step)} is not proved: {self.reading.by_lines(result.gap or result.reason)}.")
        return lines
