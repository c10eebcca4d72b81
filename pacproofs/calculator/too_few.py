"""Hard worlds on which a number of examples is too few: the low end of the true sample size."""

from dataclasses import replace

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.values import least_whole
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.evaluate.witness import make_witness
from pacproofs.engine.search import passes, shrink
from pacproofs.engine.search.climbing import nearby_members
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import Statement
from pacproofs.report import Witness
from pacproofs.support import budget

SHRINKING_WORK = 10_000
MOST_TUNINGS = 8  # of the hardest member of a family, each to a neighbour that needs more examples
LARGEST_OWN_SIZE = 16  # at which a user's Python is run, for a witness
SAWTOOTH = 60  # how many more sizes are tried, where the chance is not monotone
FUEL = 10 * budget.CASE


class TooFew:
    """`statement` is a guarantee without its premise on the sample size, which is called `length`.

    `values` are all its numbers, with a sample size that is thought to be enough.
    """

    def __init__(self, statement: Statement, values: Values, length: str = "m") -> None:
        assert statement.model is not None
        self.values, self.length = {name: values[name] for name in statement.numbers}, length
        self.chance = statement.show.parts[0]
        self.search = Search(statement, dict.fromkeys(statement.model.sizes, LARGEST_OWN_SIZE))

    def witness(self, m: int) -> Witness | None:
        """Return a hard world on which m examples are too few, if one is found."""
        for case in passes.hard_cases(self.search, self.values):
            if self._fails(case, m):
                return self._witness(case, m)
        return None

    def low_end(self) -> tuple[int, Witness | None]:
        """Return one more than the greatest m at which a hard world is seen to fail, and the witness of that."""
        low, worst = 0, None
        for case in passes.hard_cases(self.search, self.values):
            if enough := self._first_success(case, low):
                low, worst = enough, case
        if worst is None:
            return low, None
        for _ in range(MOST_TUNINGS):
            nearby = nearby_members(self.search, self._at(worst, low))
            if (harder := next((case for case in nearby if self._fails(case, low)), None)) is None:
                break
            low, worst = self._first_success(harder, low) or low, harder
        if not events.reads_error(self.chance):
            # The tail of a count is not monotone in m, since the count is a whole number.
            for m in reversed(range(low, low + SAWTOOTH)):
                if self._fails(worst, m):
                    low = m + 1
                    break
        return low, self._witness(worst, low - 1)

    def _first_success(self, case: Case, low: int) -> int | None:
        """If the case fails at about `low` examples, return where it stops failing."""
        # A mean over no examples has no value, and a chance of few may go up and down.
        for start in (low, low + 1):
            if self._fails(case, start):
                return least_whole(lambda m: not self._fails(case, m), start + 1)
        return None

    def _at(self, case: Case, m: int) -> Case:
        return replace(case, values={**self.values, self.length: m})

    def _fails(self, case: Case, m: int) -> bool:
        return self.search.judge.judge(self._at(case, m), FUEL, measure=False).status == Status.FAILS

    def _witness(self, case: Case, m: int) -> Witness:
        simpler = shrink.simplify_world(self.search, self._at(case, m), work=SHRINKING_WORK)
        return make_witness(self.search.judge, simpler)
