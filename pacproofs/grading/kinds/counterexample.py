"""The student gives values and a distribution on which a false claim fails."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from pydantic import Field

from pacproofs.calculator.own_world import SIZES_READ_OFF, own_case
from pacproofs.calculator.schema import AtomTable, Exact, Label
from pacproofs.calculator.values import Number, exact_value, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Id
from pacproofs.core.exact.decimals import exact_text, readable
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.text import text
from pacproofs.core.logic.operators import conjuncts
from pacproofs.core.probability.distribution import Distribution, point_text
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.explain import reasons
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.errors import InputError, suggest
from pacproofs.grading.intake.answers import is_blank
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, at_values
from pacproofs.grading.kinds.sample_size import read_count
from pacproofs.grading.kinds.stated import in_full, public_claim
from pacproofs.grading.kinds.typed import read_as, single, students_number, unescaped
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.support.files import Table, inside, validate
from pacproofs.syntax.answers import read_list
from pacproofs.syntax.vocabulary import Vocabulary

FUEL = 2_000_000  # for evaluating the claim on one example
MOST_ATOMS_IN_AN_ANSWER = 500
MOST_READINGS = 10  # of masses and coordinates, in the feedback
ROUNDING = Fraction(1, 50)  # masses that miss 1 by no more than this may have been rounded


class CounterexampleForm(Form):
    claim: Id
    values: dict[str, Exact] = Field(default={})


class CounterexampleTable(CounterexampleForm, QuestionTable):
    pass


class _Atoms(Table):
    atoms: list[AtomTable] = Field(min_length=1, max_length=MOST_ATOMS_IN_AN_ANSWER)
    hypotheses: list[list[Label]] = Field(default=[], max_length=MOST_ATOMS_IN_AN_ANSWER)


def _read(answer: Any) -> tuple[dict[str, Rational], _Atoms | None]:
    if not isinstance(answer, dict):
        cure = "give each value a line of its own under the question's heading"
        raise InputError("a table is wanted", cure, code="not-a-table")
    given = {"atoms" if key.casefold() in ("atom", "atoms") else key: value for key, value in answer.items()}
    world = {key: given.pop(key) for key in _Atoms.model_fields if key in given}
    if isinstance(world.get("atoms"), list):
        atoms = []
        for number, atom in enumerate(world["atoms"], 1):
            with inside(f"atoms number {number}"):
                atoms.append(_atom(atom))
        world["atoms"] = atoms
    values: dict[str, Number] = {}
    for name, value in given.items():
        if _is_value(name):
            with inside(name):
                if is_blank(value):
                    raise InputError("it is blank", "fill it in", code="blank")
                values[name] = _count(single(value)) if name == "m" else students_number(value)
    return read_values(values), validate(world, _Atoms) if world else None


def _is_value(key: str) -> bool:
    return key not in ("model", "hypotheses") and key.casefold() not in ("atom", "atoms")


def _count(typed: str) -> Rational:
    side, *others = read_count(typed).sides
    if others or side.is_infinite:
        raise InputError(f"'{typed[:60]}' is not one number", "write it alone", code="not-a-number")
    return exact_value(side.tree, typed)


def _atom(typed: Any) -> Any:
    """A point may be a bare number, on the line, or text such as "(0, 1)"."""
    if not isinstance(typed, dict):
        return typed
    atom = {key.casefold(): value for key, value in typed.items()}
    point = atom.get("point", [])
    if isinstance(point, str):
        with inside("point"):
            entries = read_list(unescaped(point))
        atom["point"] = entries[0] if len(entries) == 1 and isinstance(entries[0], list) else [unescaped(point)]
    elif not isinstance(point, list):
        atom["point"] = [point]
    if isinstance(atom.get("mass"), str):
        atom["mass"] = _one_way(atom["mass"], "mass")
    if isinstance(atom.get("point"), list):
        atom["point"] = [_one_way(x, "point") if isinstance(x, str) else x for x in atom["point"]]
    return atom


def _one_way(typed: str, key: str) -> str:
    """The text, if it is a number that can be read in only one way."""
    with inside(key):
        students_number(typed)
    return unescaped(typed)


def _atom_readings(answer: dict[str, Any], world: _Atoms) -> Iterator[str]:
    """How each mass or coordinate that was typed as text was read, where that is not as it was typed."""
    listed = next(value for key, value in reversed(answer.items()) if key.casefold() in ("atom", "atoms"))
    for typed, atom in zip(listed, world.atoms, strict=True):
        given = {key.casefold(): value for key, value in typed.items()}
        pairs = [(given["mass"], exact_text(atom.mass))]
        if isinstance(given["point"], list):
            pairs += zip(given["point"], map(exact_text, atom.point), strict=True)
        else:
            pairs.append((given["point"], point_text(tuple(atom.point))))
        for written, reading in pairs:
            if isinstance(written, str):
                yield read_as(written, reading, f"'{unescaped(written)[:60]}'")


class CounterexampleQuestion(WrittenQuestion[CounterexampleTable]):
    schema, form = CounterexampleTable, CounterexampleForm

    def __init__(self, table: CounterexampleTable, library: Library) -> None:
        super().__init__(table, library)
        self.statement = library.find(table.claim).statement
        self.judge, self.values = Judge(self.statement), read_values(table.values)
        with inside("values", "values"):
            self.check_names(self.values)

    def check_names(self, values: Mapping[str, Rational]) -> None:
        for name in values:
            if name not in self.statement.numbers:
                cure = suggest(name, self.statement.numbers)
                raise InputError(f"the claim has no variable '{name}'", cure, code="unknown-name", name=name)

    def stated(self) -> list[Claim]:
        return [self.library.find(self.table.claim)]

    def notes(self) -> list[str]:
        how = "Give values that meet the claim's premises and break its conclusion."
        if self.statement.is_about_model:
            how += ' List the distribution as atoms, whose masses add up to exactly 1. Put a fraction in quotes: "1/3".'
        return [in_full(public_claim(self.stated()[0])), " ".join([*at_values(self.values), how])]

    def skeleton(self) -> str:
        model = self.statement.model if self.statement.is_about_model else None
        read_off = set(SIZES_READ_OFF) & model.sizes.keys() if model else set()
        lines = [f'{name} = ""' for name in self.statement.numbers if name not in {*self.values, *read_off}]
        if model:
            point = [0] * (model.domain.width({}) or 1)
            lines += ["atoms = [", f'  # {{ point = {point}, label = 1, mass = "1/2" }},', "]"]
            if model.setting.any_class:
                lines.append("hypotheses = []  # each is a list, with a label for every atom")
        return "\n".join([f"[{self.heading}]", *lines])

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark:
        return cls.of(asked).mark(answer)

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        values, world = _read(answer)
        if world:
            Distribution.of((tuple(atom.point), atom.mass) for atom in world.atoms)
            if len({len(atom.point) for atom in world.atoms}) > 1:
                cause = "the points have different numbers of coordinates"
                raise InputError(cause, "correct them", code="bad-point")
        if asked:
            cls.of(asked).case(values, world)
        said = [f"{name} = {readable(value)}" for name, value in values.items()]
        if world:
            said.append(f"{len(world.atoms)} atoms")
        return ", ".join(said)

    def public(self) -> dict[str, Any]:
        return {**super().public(), "values": {name: exact_text(value) for name, value in self.values.items()}}

    def case(self, typed: dict[str, Rational], world: _Atoms | None) -> Case:
        statement = self.statement
        model = statement.model if statement.is_about_model else None
        vocabulary = Vocabulary(statement.scope)
        values = {vocabulary.known(name) or name: value for name, value in typed.items()}
        self.check_names(values)
        for name, value in values.items():
            if self.values.get(name, value) != value:
                raise InputError(f"the question fixes {name}", "leave it out", code="given-twice", name=name)
        case = Case({**values, **self.values})
        if model:
            given = world or validate({}, _Atoms)
            case = own_case(model, given.atoms, given.hypotheses, case.values)
        for name in statement.numbers:
            if name not in case.values:
                raise InputError(f"{name} has no value", f"add the line {name} = ...", code="missing-value", name=name)
            if not statement.allows(name, value := case.values[name]):
                cure = "make it a whole number that the model allows"
                raise InputError(f"{name} cannot be {value}", cure, code="bad-value", name=name)
        return case

    def mark(self, answer: Any) -> Mark:
        values, world = _read(answer)
        texts = [single(typed) for name, typed in answer.items() if _is_value(name)]
        readings = [
            read_as(typed, exact_text(value), name) for (name, value), typed in zip(values.items(), texts, strict=True)
        ]
        if world:
            readings += [*dict.fromkeys(filter(None, _atom_readings(answer, world)))][:MOST_READINGS]
        return self.against_claim_at(values, world).saying(*readings)

    def against_claim_at(self, values: dict[str, Rational], world: _Atoms | None) -> Mark:
        total = sum(atom.mass for atom in world.atoms) if world else 1
        if abs(total - 1) > ROUNDING:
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
