"""A list that is costly to make, and often not needed."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class Deferred(Sequence[T]):
    """It is made when it is first looked at.

    >>> squares = Deferred(lambda: print("now") or [1, 4, 9])
    >>> squares[1], len(squares)
    now
    (4, 3)
    """

    def __init__(self, make: Callable[[], Sequence[T]]) -> None:
        self._make = make

    @cached_property
    def _items(self) -> Sequence[T]:
        return self._make()

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)
