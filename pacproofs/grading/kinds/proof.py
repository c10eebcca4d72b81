"""The student writes a proof, and its displayed formulas are checked. A milestone counts when proved steps reach it."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Claim, Step, read_step
from pacproofs.claims.goals import Goal
from pacproofs.claims.library import Library
from pacproofs.claims.prose import displays_in
from pacproofs.claims.runner import check_claims
from pacproofs.claims.schema import ClaimTable, Id, Named, StepTable, Text
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.policy import MARK, REPLAY
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.statement import read_statement
from pacproofs.errors import CutShort, InputError
from pacproofs.grading.intake import texts
from pacproofs.grading.intake.answers import Written, is_blank
from pacproofs.grading.kinds.proofs.guide import setting
from pacproofs.grading.kinds.proofs.marking import Marking, Milestone, Scheme
from pacproofs.grading.kinds.proofs.reading import Reading, read_prose
from pacproofs.grading.kinds.proofs.tables import NOT_ALLOWED, Tables, preview_tables, read_tables
from pacproofs.grading.kinds.question import Amount, Asked, Form, QuestionTable
from pacproofs.grading.kinds.stated import in_full, public_claim, written_out
from pacproofs.grading.kinds.typed import only, unescaped
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark
from pacproofs.report import Result, Verdict
from pacproofs.support.files import Table, inside

KEYS_OF_TABLES = {"step", "steps", "let", "show"}
LINE_OF_A_TABLE = re.compile(r"(?im)^\s*(show\s*=|\[+[^]\n]*\.(steps?|let)\s*\])")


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


def _prose_in(answer: Any) -> str | None:
    """The text of an answer that is one text, and not tables of steps."""
    if isinstance(answer, dict) and KEYS_OF_TABLES & {key.casefold() for key in answer if not is_blank(answer[key])}:
        return None
    text = only(answer)
    return text if isinstance(text, str) else None


def _as_text(answer: Any) -> texts.Text | None:
    if isinstance(answer, texts.Text):
        return answer._replace(text=unescaped(answer.text))
    prose = _prose_in(answer)
    return None if prose is None else texts.Text(unescaped(prose))


class ProofQuestion(WrittenQuestion[ProofTable]):
    schema, form = ProofTable, ProofForm
    blank = "answer = '''\n\n'''"
    is_tested_by_default = True

    def __init__(self, table: ProofTable, library: Library) -> None:
        super().__init__(table, library)
        self.claim = library.find(table.claim)
        self.lemmas = {name: library.find(name) for name in table.lemmas}
        if self.claim.table.show is None or table.claim in table.lemmas:
            cause = "the claim needs a formula, and may not be one of its own lemmas"
            raise InputError(cause, "change it", code="bad-key")
        self.sources = replace(library.sources(), claim=self.lemma)
        self.milestones = []
        for index, milestone in enumerate(table.milestone):
            with inside(f"milestone number {index + 1}", "milestone", index):
                step = StepTable.model_validate(
                    {"id": "milestone", **milestone.model_dump(include={"given", "when", "show"})}
                )
                goal = Goal(read_step(step, self.claim.statement, self.sources).statement)
            self.milestones.append(Milestone(milestone.says, goal, milestone.weight, milestone.required))
        self._cross_checked: dict[Sequent, Evaluation] = {}  # most of a class takes the same steps
        self._unaided: dict[object, Result] = {}

    def trusted(self) -> list[Claim]:
        definitions = self.library.definitions(self.library.files)
        return [*self.lemmas.values(), *(d for d in definitions if d.statement.model is self.claim.statement.model)]

    def stated(self) -> list[Claim]:
        return [self.claim, *self.lemmas.values()]

    def public_claims(self) -> list[ClaimTable]:
        """A proof may name a lemma by its title, so `preview` needs that."""
        own = [lemma for lemma in self.lemmas.values() if not lemma.is_built_in]
        titled = [public_claim(lemma).model_copy(update={"title": _title(lemma)}) for lemma in own]
        return [*super().public_claims(), *titled]

    def required(self) -> list[MilestoneTable]:
        return [milestone for milestone in self.table.milestone if milestone.required]

    def notes(self) -> list[str]:
        lemmas = []
        for name, lemma in self.lemmas.items():
            title = f" ({lemma.table.title})" if lemma.table.title else ""
            lemmas.append(in_full(written_out(lemma), f"You may use [{name}]{title}"))
        required = [f"Your steps must also show `{milestone.show}`. {milestone.says}" for milestone in self.required()]
        return [in_full(public_claim(self.claim)), setting(self.claim.statement), *lemmas, *required]

    def public(self) -> dict[str, Any]:
        required = [milestone.model_dump(exclude_defaults=True) for milestone in self.required()]
        return {**super().public(), "milestone": required}

    def trivial_answers(self) -> list[Any]:
        return ["$$1 < 2$$", f"$${self.claim.table.show}$$"]

    @classmethod
    def content(cls, written: Written) -> Any:
        """Prose comes with its lines. It is read even where it is not TOML, as LaTeX in double quotes seldom is."""
        if (written.raw or written.problem) and written.heading and not LINE_OF_A_TABLE.search(written.source):
            typed = texts.as_typed(written)
            return typed if typed.text.strip() else ""
        answer = super().content(written)
        prose = _prose_in(answer)
        return answer if prose is None or is_blank(prose) else texts.placed(prose, written)

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark:
        question = cls.of(asked)
        return Marking(question.read(answer), question.scheme).mark()

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        text = _as_text(answer)
        if asked is None:
            if text is not None:
                return f"a proof of {displays_in(text.text)} displayed formulas"
            return "\n  ".join(preview_tables(Tables.of(answer)))
        reading = cls.of(asked).read(answer)
        if reading.slips:
            raise reading.slips[0]
        ids = [step.id for step in reading.claim.steps]
        steps = f"a proof of {len(ids)} steps" if text is not None else f"the steps {', '.join(ids)}"
        return "\n  ".join([steps, *reading.readings])

    def lemma(self, name: str) -> Claim:
        if name not in self.lemmas:
            allowed = f"only {', '.join(self.lemmas)}" if self.lemmas else "no lemma"
            raise InputError(f"this question allows {allowed}", "prove the rest", code=NOT_ALLOWED)
        return self.lemmas[name]

    @cached_property
    def as_set(self) -> Claim:
        """The claim as students have it: with its lemmas, and with nothing of any proof of its own."""
        table = public_claim(self.claim)
        wording = self.claim.statement.wording.model_copy(update={"let": table.let})
        statement = read_statement(wording, self.sources.models)
        return Claim(
            table, "answers", statement, (), lemmas=[*self.lemmas.values()], definitions=self.claim.definitions
        )

    def read(self, answer: Any) -> Reading:
        text = _as_text(answer)
        if text is None:
            return read_tables(Tables.of(answer), self.as_set, self.sources)
        return read_prose(text, self.as_set, self.sources)

    def mark(self, answer: Any) -> Mark:
        reading = self.read(answer)
        return Marking(reading, self.scheme).mark().saying(*reading.readings)

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme(Goal(self.as_set.statement), self.milestones, self.lemmas, self.check, self.unaided)

    def check(self, claim: Claim) -> Check:
        known = {given: self.granted(given) for given in (*claim.support, *claim.definitions())}
        return Check(claim, known, policy=MARK, cross_checked=self._cross_checked)

    def unaided(self, step: Step | None) -> Result:
        """The result of a step that has no steps before it. With None, that step is the claim itself."""
        if step is None:
            table = StepTable.model_validate({"id": "claim", "show": self.claim.table.show})
            step = read_step(table, self.as_set.statement, self.sources)
        key = (
            step.statement.sequent,
            step.rule,
            step.on,
            step.terms,
            *step.table.cites,
            *step.table.substitution.items(),
        )
        if key not in self._unaided:
            step = replace(step, table=step.table.model_copy(update={"uses": []}))
            self._unaided[key] = self.check(replace(self.as_set, steps=(step,))).step(step)
        return self._unaided[key]

    def granted(self, given: Claim) -> Result:
        """The instructor vouches for the lemmas and the definitions, and `assignment check` holds them to that."""
        return Result(id=given.id, verdict=Verdict.PROVED, reason="", **self.taken.get(given.id, {}))

    @cached_property
    def taken(self) -> dict[str, dict[str, Any]]:
        """What each lemma about another model took from it, and so needs of this one."""
        own = (None, self.claim.statement.model)
        foreign = [lemma for lemma in self.lemmas.values() if lemma.statement.model not in own]
        results = check_claims(self.library, foreign, jobs=1, policy=REPLAY).claims
        if any(result.cut_short for result in results):
            raise CutShort("the check of a lemma was stopped")
        return {result.id: result.model_dump(include={"setting", "cites", "definitions"}) for result in results}


def _title(lemma: Claim) -> str:
    return lemma.table.title or lemma.table.assumed or ""
