"""The program in which cvc5 runs. It reads a question from each line, and writes the answer on a line.

It imports nothing of ours, so that it starts at once.
"""

import json
import sys
from contextlib import suppress

import cvc5


def answer(text: str, options: dict[str, str]) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in {**options, "incremental": "false"}.items():
        solver.setOption(name, value)
    solver.setLogic("AUFNIRA")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "question")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise RuntimeError(complaint)
    result = solver.checkSat()
    if result.isUnsat():
        return "unsat"
    return "sat" if result.isSat() else "unknown"


def limit_memory(megabytes: int) -> None:
    """Windows has no such limit, and macOS may refuse it. There only the clock stops cvc5."""
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


if __name__ == "__main__":
    limit_memory(int(sys.argv[1]))
    for line in sys.stdin:
        try:
            print(answer(*json.loads(line)), flush=True)
        except RuntimeError:  # it does not take such a question
            print("unknown", flush=True)
