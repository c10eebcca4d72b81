"""Running Hypothesis as a search engine: the same draws every time, and nothing left behind."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from tempfile import TemporaryDirectory
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky, Unsatisfiable

from pacproofs.errors import PacproofsError
from pacproofs.models.scene import Pick

T = TypeVar("T")
MOST_DRAWS_TO_SHRINK = 60


class _Stop(BaseException):
    """Ends the run. It is not an Exception, so that Hypothesis lets it through without a replay."""


class _Fails(Exception):
    """What Hypothesis shrinks."""


def guided(
    strategies: Sequence[st.SearchStrategy[T]],
    attempt: Callable[[T], float | None],
    is_finished: Callable[[], bool],
    count: int,
) -> None:
    """Attempt up to `count` values from the strategies, steered towards a high score, until `is_finished`.

    A positive score is a failure. From then on Hypothesis shrinks, so the last value that fails is the simplest.
    """
    has_failed = False
    draws_since_failure = 0

    def check_budget(_: None) -> None:
        """This is called before each draw, since one that is filtered out has taken work as well."""
        nonlocal draws_since_failure
        if has_failed:
            draws_since_failure += 1
            if draws_since_failure > MOST_DRAWS_TO_SHRINK:
                raise _Stop
        elif is_finished():
            raise _Stop

    @seed(0)
    @settings(
        settings.get_profile("default"),
        max_examples=count,
        phases=[Phase.generate, Phase.target, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        print_blob=False,
    )
    @given(st.none().map(check_budget), st.one_of(strategies))
    def test(_: None, value: T) -> None:
        nonlocal has_failed
        try:
            score = attempt(value)
        except PacproofsError as error:
            raise _Stop from error
        if score is None:
            return
        if score > 0:
            has_failed = True
            raise _Fails
        target(score)

    try:
        with _temporary_home(), suppress(_Fails, Flaky, Unsatisfiable):
            test()
    except _Stop as stop:
        if stop.__cause__:
            raise stop.__cause__ from None


def picks() -> st.SearchStrategy[Pick]:
    """A stream of choices, which Hypothesis makes as they are asked for, and shrinks towards the least."""

    def stream(data: st.DataObject) -> Pick:
        return lambda low, high: data.draw(_whole_numbers(low, high))

    return st.builds(stream, st.data())


@cache
def _whole_numbers(low: int, high: int) -> st.SearchStrategy[int]:
    return st.integers(low, high)


@contextmanager
def _temporary_home() -> Iterator[None]:
    """Keep Hypothesis from leaving a folder .hypothesis beside the user's files.

    It has no public way to ask where its home is. So afterwards that is the default again, which the variable
    HYPOTHESIS_STORAGE_DIRECTORY sets.
    """
    with TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
