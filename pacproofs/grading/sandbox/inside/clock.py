"""The limit on time. It counts processor time, so that a busy machine changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import time as real_time

GRACE_SECONDS = 1.0  # for code that catches OutOfTime


class OutOfTime(BaseException):
    pass


class Clock:
    def __init__(self, processor_time: Callable[[], float], give_up: Callable[[], object]) -> None:
        self.processor_time, self.give_up = processor_time, give_up
        self.deadline = inf
        self.excused = 0.0  # the seconds for which it was stopped
        self.rang = False

    def now(self) -> float:
        return self.processor_time() - self.excused

    def lag(self) -> float:
        """Real time less processor time. It grows while this process does not run, as in a pause or under load."""
        return real_time() - self.processor_time()

    def tick(self, *_: object) -> None:
        """Stop code that is past its deadline. A signal calls this many times a second."""
        late = self.now() - self.deadline
        if late > GRACE_SECONDS:
            self.give_up()
        if late > 0:
            self.rang = True
            raise OutOfTime

    def attempt(self, seconds: float, action: Callable[[], object]) -> BaseException | None:
        """Run the action for at most so many seconds, and return what stopped it, if anything did."""
        outer, self.rang = self.deadline, False
        try:
            self.deadline = self.now() + seconds
            action()
            self.deadline = outer
        except BaseException as error:
            self.deadline = outer
            return OutOfTime().with_traceback(error.__traceback__) if self.rang else error
        return OutOfTime() if self.rang else None

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Do not count the time of what is done inside, such as importing a library."""
        start = self.now()
        deadline, self.deadline = self.deadline, inf
        try:
            yield
        finally:
            self.excused += self.now() - start
            self.deadline = deadline
