"""The student gives values and a distribution on which a false claim fails."""

import re
from fractions import Fraction
from typing import Any

from pydantic import Field

from pacproofs.calculator.own_world import own_case
from pacproofs.calculator.schema import AtomTable, Exact, Label
from pacproofs.calculator.values import read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id
from pacproofs.core.exact.decimals import exact_text, readable
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.text import text
from pacproofs.core.logic.operators import conjuncts
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.explain import reasons
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.errors import InputError, suggest
from pacproofs.grading.intake.answers import is_blank
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, at_values
from pacproofs.grading.kinds.stated import in_full
from pacproofs.grading.kinds.typed import single, tidy, whole_number
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.support.files import Table, inside, validate

FUEL = 2_000_000
MOST_ATOMS = 500
ROUNDING = Fraction(1, 50)  # masses that miss 1 by no more than this may have been rounded


class CounterexampleForm(Form):
    claim: Id
    values: dict[str, Exact] = Field(default={})


class CounterexampleTable(CounterexampleForm, QuestionTable):
    pass


class _Atoms(Table):
    atoms: list[AtomTable] = Field(min_length=1, max_length=MOST_ATOMS)
    hypotheses: list[list[Label]] = Field(default=[], max_length=MOST_ATOMS)


def _read(answer: Any) -> tuple[dict[str, Rational], _Atoms | None]:
    if not isinstance(answer, dict):
        raise InputError("a table is wanted; give each value a line of its own under the question's heading")
    given = {"atoms" if key.casefold() in ("atom", "atoms") else key: value for key, value in answer.items()}
    world = {key: given.pop(key) for key in _Atoms.model_fields if key in given}
    if isinstance(world.get("atoms"), list):
        world["atoms"] = [*map(_atom, world["atoms"])]
    values = {}
    for name, value in given.items():
        if name != "model":
            with inside(name):
                if is_blank(value):
                    raise InputError("it is blank; fill it in")
                values[name] = whole_number(single(value)) if name == "m" else tidy(single(value))
    return read_values(values), validate(world, _Atoms) if world else None


def _atom(typed: Any) -> Any:
    """A point may be a bare number, on the line, or text such as "(0, 1)"."""
    if not isinstance(typed, dict):
        return typed
    atom = {key.casefold(): value for key, value in typed.items()}
    point = atom.get("point", [])
    if isinstance(point, str) and (inner := re.fullmatch(r"\s*[(\[]([^()]*)[)\]]\s*", point)):
        atom["point"] = inner[1].split(",")
    elif not isinstance(point, list):
        atom["point"] = [point]
    return atom


class CounterexampleQuestion(WrittenQuestion[CounterexampleTable]):
    schema, form = CounterexampleTable, CounterexampleForm

    def __init__(self, table: CounterexampleTable, library: Library) -> None:
        super().__init__(table, library)
        self.statement = library.find(table.claim).statement
        self.judge, self.values = Judge(self.statement), read_values(table.values)
        for name in self.values.keys() - self.statement.numbers.keys():
            raise InputError(f"values: the claim has no variable '{name}'; {suggest(name, self.statement.numbers)}")

    def stated(self) -> list[Claim]:
        return [self.library.find(self.table.claim)]

    def notes(self) -> list[str]:
        how = "Give values that meet the claim's premises and break its conclusion."
        if self.statement.is_about_model:
            how += ' List the distribution as atoms, whose masses add up to exactly 1. Put a fraction in quotes: "1/3".'
        return [in_full(self.stated()[0]), " ".join([*at_values(self.values), how])]

    def skeleton(self) -> str:
        model = self.statement.model if self.statement.is_about_model else None
        read_off = {"n", "d", "size(H)"} & model.sizes.keys() if model else set()
        lines = [f'{name} = ""' for name in self.statement.numbers if name not in {*self.values, *read_off}]
        if model:
            point = [0] * (int(model.concepts.dimension) if model.concepts.dimension.isdigit() else 1)
            lines += ["atoms = [", f'  # {{ point = {point}, label = 1, mass = "1/2" }},', "]"]
            lines += ["hypotheses = []  # each is a list, with a label for every atom"] * model.setting.any_class
        return "\n".join([f"[{self.heading}]", *lines])

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark:
        return cls.of(asked).mark(answer)

    @classmethod
    def resembles(cls, answer: Any) -> bool:
        """A table that is more than one value with a note."""
        keys = {key.casefold() for key in answer} if isinstance(answer, dict) else set()
        return bool(keys & {"atom", "atoms"}) or (len(keys) > 1 and "answer" not in keys)

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        values, world = _read(answer)
        if world:
            Distribution.of((tuple(atom.point), atom.mass) for atom in world.atoms)
            if len({len(atom.point) for atom in world.atoms}) > 1:
                raise InputError("the points have different numbers of coordinates; correct them")
        if asked:
            cls.of(asked).case(values, world)
        said = [f"{name} = {readable(value)}" for name, value in values.items()]
        return ", ".join([*said, *([f"{len(world.atoms)} atoms"] if world else [])])

    def public(self) -> dict[str, Any]:
        return {**super().public(), "values": {name: exact_text(value) for name, value in self.values.items()}}

    def case(self, typed: dict[str, Rational], world: _Atoms | None) -> Case:
        statement = self.statement
        model = statement.model if statement.is_about_model else None
        values = {tidy(name, statement.numbers): value for name, value in typed.items()}
        for name, value in values.items():
            if name not in statement.numbers:
                raise InputError(f"the claim has no variable '{name}'; {suggest(name, statement.numbers)}")
            if self.values.get(name, value) != value:
                raise InputError(f"the question fixes {name}; leave it out")
        case = Case({**values, **self.values})
        if model:
            given = world or validate({}, _Atoms)
            case = own_case(model, given.atoms, given.hypotheses, case.values)
        for name in statement.numbers:
            if name not in case.values:
                raise InputError(f"{name} has no value; add the line {name} = ...")
            if not statement.allows(name, value := case.values[name]):
                raise InputError(f"{name} cannot be {value}; make it a whole number that the model allows")
        return case

    def mark(self, answer: Any) -> Mark:
        values, world = _read(answer)
        if world and abs((total := sum(atom.mass for atom in world.atoms)) - 1) > ROUNDING:
            return wrong("it is not a distribution", f"The masses add up to {readable(total)}, not 1.")
        case = self.case(values, world)
        outcome = self.judge.judge(case, FUEL, measure=False)
        if outcome.status == Status.FAILS:
            return right("\n".join(["Correct.", *reasons(self.judge, case, outcome.binding, FUEL, truth=False)]))
        if outcome.status == Status.HOLDS:
            lines = [] if self.statement.members else reasons(self.judge, case, {}, FUEL, truth=True)
            return wrong("the claim holds on it", "\n".join(["The claim is true on your example.", *lines]))
        if outcome.status == Status.VACUOUS:
            premises = ", ".join(map(text, conjuncts(self.judge.premises)))
            return wrong("it does not meet the premises", f"Your example must meet all the premises: {premises}.")
        return for_review(outcome.problem)
