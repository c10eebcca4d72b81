"""The program in which cvc5 runs. It reads a question from each line, and writes the answer on a line.

It imports nothing of ours, so that it starts at once.
"""

import json
import signal
import sys
from contextlib import suppress
from typing import Any

import cvc5
from cvc5 import Kind

RING = (Kind.ADD, Kind.SUB, Kind.NEG, Kind.MULT)
LOGIC = (Kind.AND, Kind.OR, Kind.NOT, Kind.ITE, Kind.EQUAL)
ABOUT_REALS = (*LOGIC, *RING, Kind.ABS, Kind.LT, Kind.LEQ, Kind.GT)


def answer(text: str, options: dict[str, str], reals_alone: bool) -> str:
    terms = cvc5.TermManager()
    if reals_alone:
        reader = _solver(terms, "AUFNIRA", {"produce-assertions": "true"})
        _read(reader, text)
        solver = _solver(terms, "QF_NRA", options)
        for assertion in Forgetting(terms, reader).assertions:
            solver.assertFormula(assertion)
    else:
        solver = _solver(terms, "AUFNIRA", options)
        _read(solver, text)
    result = solver.checkSat()
    if result.isUnsat():
        return "unsat"
    return "sat" if result.isSat() else "unknown"


def _solver(terms: Any, logic: str, options: dict[str, str]) -> Any:
    solver = cvc5.Solver(terms)
    for name, value in {**options, "incremental": "false"}.items():
        solver.setOption(name, value)
    solver.setLogic(logic)
    return solver


def _read(solver: Any, text: str) -> None:
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "question")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise RuntimeError(complaint)


class Forgetting:
    """Puts a new unknown for all that is not arithmetic on the reals. That forgets facts, so `unsat` carries over."""

    def __init__(self, terms: Any, reader: Any) -> None:
        self.terms, self.reader = terms, reader
        self.done: dict[Any, Any] = {}
        self.unknowns: dict[Any, Any] = {}
        self.assertions: list[Any] = []
        for assertion in reader.getAssertions():
            self.assertions.append(self.kept(assertion))

    def kept(self, term: Any) -> Any:
        """Return what is kept of a formula or a number. A whole number becomes a real."""
        if term not in self.done:
            self.done[term] = self._kept(term)
        return self.done[term]

    def _kept(self, term: Any) -> Any:
        kind, parts, make = term.getKind(), list(term), self.terms.mkTerm
        function = parts[0].getSymbol() if kind == Kind.APPLY_UF else None
        if kind in (Kind.CONST_BOOLEAN, Kind.CONST_RATIONAL):
            return term
        if kind == Kind.CONST_INTEGER:
            return self.terms.mkReal(str(term))
        if function == "times":
            return make(Kind.MULT, *map(self.kept, parts[1:]))
        if kind == Kind.TO_REAL or (kind == Kind.TO_INTEGER and _is_whole(parts[0])):
            return self.kept(parts[0])
        if kind in (Kind.LT, Kind.LEQ) and all(part.getSort().isInteger() for part in parts):
            left, right = map(self.kept, parts)
            self.assert_whole(make(Kind.SUB, right, left) if kind == Kind.LT else make(Kind.SUB, left, right))
        if kind in ABOUT_REALS and all(map(_is_a_formula_or_a_number, parts)):
            return make(kind, *map(self.kept, parts))

        new = self.unknown(term)
        if kind == Kind.DIVISION or function == "over":
            top, bottom = map(self.kept, parts[-2:])
            is_the_quotient = make(Kind.EQUAL, make(Kind.MULT, new, bottom), top)
            self.assertions.append(make(Kind.OR, make(Kind.EQUAL, bottom, self.terms.mkReal(0)), is_the_quotient))
        if term.getSort().isInteger():
            self.assert_whole(new)
        return new

    def assert_whole(self, number: Any) -> None:
        """Say what is remembered of a whole number: that it does not lie between 0 and 1."""
        make, zero, one = self.terms.mkTerm, self.terms.mkReal(0), self.terms.mkReal(1)
        self.assertions.append(make(Kind.OR, make(Kind.LEQ, number, zero), make(Kind.LEQ, one, number)))

    def unknown(self, term: Any) -> Any:
        """Return the unknown for a term. The same one stands for f(n + 1 - 1) and for f(n)."""
        sort = term.getSort() if term.getSort().isBoolean() else self.terms.getRealSort()
        simplest = self.reader.simplify(term) if term.getKind() == Kind.APPLY_UF else term
        return self.unknowns.setdefault(simplest, self.terms.mkConst(sort))


def _is_a_formula_or_a_number(term: Any) -> bool:
    sort = term.getSort()
    return bool(sort.isBoolean() or sort.isReal() or sort.isInteger())


def _is_whole(number: Any) -> bool:
    """Whether its form shows that it is a whole number."""
    kind, parts = number.getKind(), list(number)
    if kind == Kind.CONST_RATIONAL:
        return bool(number.getRealValue().denominator == 1)
    if kind == Kind.ITE:
        return all(map(_is_whole, parts[1:]))
    if kind in RING:
        return all(map(_is_whole, parts))
    return bool(kind == Kind.TO_REAL or number.getSort().isInteger())


def limit_memory(megabytes: int) -> None:
    """Windows has no such limit, and macOS may refuse it. There only the clock stops cvc5."""
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


def limit_time(seconds: int) -> None:
    """End this process once it has worked so much longer. On Windows that is left to its parent's clock."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


if __name__ == "__main__":
    megabytes, seconds = map(int, sys.argv[1:])
    limit_memory(megabytes)
    for line in sys.stdin:
        limit_time(seconds)
        try:
            print(answer(*json.loads(line)), flush=True)
        except RuntimeError:  # it does not take such a question, or the question is nested too deeply
            print("unknown", flush=True)
