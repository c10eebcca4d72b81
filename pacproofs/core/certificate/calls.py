"""The calls of the kernel that make a theorem, as JSON, and their replay.

Each call is a list that starts with the name of a function of the kernel. It names an earlier theorem by the place
of its call, and an assumption by its name and a digest of what it says. The last call makes the theorem.
"""

import time
from collections.abc import Callable, Sequence

from pacproofs.core.certificate.terms import BINDERS, Json, TermTable
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.replaying import ask_again, how_asked
from pacproofs.core.kernel.rules.sums import Code
from pacproofs.core.kernel.solver import Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.terms import Bind, Binder, Term, require
from pacproofs.errors import CutShort, Refused

# The limits on one proof. Past any of them its replay is given up.
MOST_CALLS = 20_000
LARGEST_TERM = 100_000  # in nodes, written out
MOST_NODES = 10_000_000  # of all that its calls take
MOST_SECONDS = 10  # of processor time, after which no further call is made


def write_calls(theorem: Theorem, terms: TermTable) -> list[Json]:
    writer = _Writer(terms)
    last = writer.place_of(theorem)
    return writer.calls[: last + 1]  # its proof may have come to the same theorem on the way


class _Writer:
    def __init__(self, terms: TermTable) -> None:
        self.terms = terms
        self.calls: list[Json] = []
        self.places: dict[tuple[Sequent, frozenset[Assumption]], int] = {}

    def place_of(self, theorem: Theorem) -> int:
        """Write its proof, unless a theorem that says the same has been written."""
        key = (theorem.statement, theorem.rests_on)
        for used in theorem.by.uses:
            if key not in self.places:
                self.place_of(used)
        if key not in self.places:
            self.calls.append([theorem.by.rule.__name__, *self._arguments(theorem)])
            self.places[key] = len(self.calls) - 1
        return self.places[key]

    def _arguments(self, theorem: Theorem) -> list[Json]:
        write, place_of = self.terms.write, self.place_of
        match theorem.by.rule, theorem.by.arguments:
            case kernel.assume, (assumption,):
                return [assumption.name, self.terms.include(assumption.statement)]
            case kernel.discharge, (used, assumption, proof):
                return [place_of(used), assumption.name, place_of(proof)]
            case kernel.instantiate, (used, values):
                return [place_of(used), [[write(var), write(value)] for var, value in values.items()]]
            case kernel.follows, (goal, used, *_):
                return [[*map(write, goal.premises)], write(goal.show), [*map(place_of, used)], how_asked(theorem)]
            case kernel.fact, (name,):
                return [name]
            case kernel.apply, (rule, *arguments):
                return [rule, *map(self._argument_of_a_rule, arguments)]
        return [place_of(part) if isinstance(part, Theorem) else write(part) for part in theorem.by.arguments]

    def _argument_of_a_rule(self, argument: object) -> Json:
        match argument:
            case None | bool():
                return argument
            case Binder():
                return {"binder": argument.name}
            case [*codes]:
                return {"codes": [[*map(self._argument_of_a_rule, vars(code).values())] for code in codes]}
        assert isinstance(argument, Term)
        return self.terms.write(argument)


def replay_calls(
    calls: Sequence[Json], terms: TermTable, assumption_called: Callable[[str], Assumption], solver: Solver
) -> Theorem:
    """Make the calls, and put each of the kernel's questions to this solver. Anything amiss raises Refused."""
    require(0 < len(calls) <= MOST_CALLS, "it has no calls, or too many")
    replay, started = _Replay(terms, assumption_called, solver), time.process_time()
    for call in calls:
        if time.process_time() - started > MOST_SECONDS:
            raise CutShort(f"the replay of a certificate was stopped after {MOST_SECONDS} seconds")
        try:
            replay.theorems.append(replay.make(call))
        except RecursionError:
            raise Refused("it is nested too deeply") from None
    return replay.theorems[-1]


class _Replay:
    def __init__(self, terms: TermTable, assumption_called: Callable[[str], Assumption], solver: Solver) -> None:
        self.terms, self.assumption_called, self.solver = terms, assumption_called, solver
        self.theorems: list[Theorem] = []
        self.nodes = 0

    def make(self, call: Json) -> Theorem:
        match call:
            case ["follows", list(premises), show, list(used), str(how)]:
                goal = Sequent(tuple(map(self.term, premises)), self.term(show))
                answer = ask_again(goal, [*map(self.theorem, used)], how, self.solver)
                if not isinstance(answer, Theorem):
                    raise Refused(f"{self.solver} did not confirm one of its questions")
                return answer
            case ["assume", str(name), str(digest)]:
                assumption = self.assumption_called(name)
                require(self.terms.include(assumption.statement) == digest, f"{name} has changed")
                return kernel.assume(assumption)
            case ["discharge", used, str(name), proof]:
                theorem = self.theorem(used)
                return kernel.discharge(theorem, _need_called(name, theorem), self.theorem(proof))
            case ["instantiate", used, list(values)]:
                require(all(isinstance(pair, list) and len(pair) == 2 for pair in values), "each value is a pair")
                substitution = {self.terms.read_variable(var): self.term(value) for var, value in values}
                return kernel.instantiate(self.theorem(used), substitution)
            case ["generalise", used, var, over]:
                return kernel.generalise(self.theorem(used), self.terms.read_variable(var), self.term(over))
            case ["instance", written, member]:
                quantifier = self.term(written)
                if not isinstance(quantifier, Bind):
                    raise Refused("it needs an all or an any")
                return kernel.instance(quantifier, self.term(member))
            case ["cut", used, lemma]:
                return kernel.cut(self.theorem(used), self.theorem(lemma))
            case ["fact", str(name)]:
                return kernel.fact(name)
            case ["enclose", constant]:
                return kernel.enclose(self.term(constant))
            case ["apply", str(rule), *arguments]:
                return kernel.apply(rule, *map(self.argument_of_a_rule, arguments))
        raise Refused("this is no call of the kernel")

    def argument_of_a_rule(self, data: Json) -> object:
        match data:
            case None | bool():
                return data
            case {"binder": str(name)} if name in BINDERS:
                return BINDERS[name]
            case {"codes": list(codes)}:
                return [*map(self.code, codes)]
        return self.term(data)

    def code(self, data: Json) -> Code:
        match data:
            case [member, index, indices, value, values, bool(distinct)]:
                variable, term = self.terms.read_variable, self.term
                return Code(variable(member), variable(index), term(indices), term(value), term(values), distinct)
        raise Refused("this is no code")

    def term(self, data: Json) -> Term:
        term = self.terms.read(data)
        require(not term.loose, "a bound variable stands outside its binder")
        self.count(term)
        return term

    def theorem(self, place: Json) -> Theorem:
        require(type(place) is int and 0 <= place < len(self.theorems), "it names no earlier theorem")
        theorem: Theorem = self.theorems[place]
        for formula in theorem.statement.formulas:
            self.count(formula)
        return theorem

    def count(self, term: Term) -> None:
        """A few calls can make a term of any size, since it shares its parts. The kernel would go through them all."""
        self.nodes += term.size
        require(term.size <= LARGEST_TERM and self.nodes <= MOST_NODES, "its terms are too large")


def _need_called(name: str, theorem: Theorem) -> Assumption:
    """What a claim that the theorem cites took from another model."""
    for assumption in sorted(theorem.rests_on, key=lambda assumption: assumption.name):
        for need in assumption.needs:
            if need.name == name:
                return need
    raise Refused(f"nothing that it cites needs {name}")
