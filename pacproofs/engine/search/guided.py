"""Running Hypothesis as a search engine: the same draws every time, and nothing left behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable

from pacproofs.errors import PacproofsError

T = TypeVar("T")
MOST_SHRINKS = 60


class _Stop(BaseException):
    """Not an Exception, so that Hypothesis lets it through without a replay."""


class _Fails(Exception):
    """What Hypothesis shrinks."""


def guided(
    strategy: st.SearchStrategy[T], attempt: Callable[[T], float | None], finished: Callable[[], bool], count: int
) -> T | None:
    """Draw up to `count` values, steered towards a high score, until `finished`.

    A positive score is a failure. It is shrunk, and the simplest value that failed is returned.
    """
    failed: list[T] = []
    shrinks = iter(range(MOST_SHRINKS))

    def within_budget(_: None) -> None:
        """It is checked before each draw, since one that is filtered out has taken work as well."""
        if next(shrinks, None) is None if failed else finished():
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
    @given(st.none().map(within_budget), strategy)
    def test(_: None, value: T) -> None:
        try:
            score = attempt(value)
        except PacproofsError as error:
            raise _Stop from error
        if score is not None and score > 0:
            failed.append(value)
            raise _Fails
        if score is not None:
            target(score)

    try:
        with _elsewhere(), suppress(_Fails, Flaky, Unsatisfiable):
            test()
    except _Stop as stop:
        if stop.__cause__:
            raise stop.__cause__ from None
    return failed[-1] if failed else None


@contextmanager
def _elsewhere() -> Iterator[None]:
    """Hypothesis keeps files under its home, which by default is in the user's own folder."""
    before = configuration.storage_directory(intent_to_write=False)
    with TemporaryDirectory() as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(before, "path", before))  # type: ignore[arg-type]
