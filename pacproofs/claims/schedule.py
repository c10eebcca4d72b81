"""Handing out claims to several checkers at once, each claim after those that it rests on."""

from bisect import insort
from collections.abc import Callable, Mapping, Sequence
from graphlib import TopologicalSorter
from threading import Condition

from pacproofs.claims.claim import Claim
from pacproofs.report import ClaimResult


class Schedule:
    """It may be used from several threads. `known` has the results of the claims that need no check."""

    def __init__(
        self, claims: Sequence[Claim], known: Mapping[Claim, ClaimResult], weight: Callable[[Claim], int]
    ) -> None:
        self.results = dict(known)
        self.failure: BaseException | None = None
        self._weights = {claim: weight(claim) for claim in claims}
        self._order = TopologicalSorter({c: [part for part in c.support if part not in known] for c in claims})
        self._order.prepare()
        self._ready: list[Claim] = []  # the lightest first
        self._unreported: list[Claim] = []
        self._changed = Condition()

    def take(self, *, heaviest: bool) -> Claim | None:
        """Wait for a claim that can be checked. None once all have been, or one has failed."""
        with self._changed:
            while self.failure is None and self._order.is_active():
                for claim in self._order.get_ready():
                    insort(self._ready, claim, key=self._weights.__getitem__)
                if self._ready:
                    return self._ready.pop(-1 if heaviest else 0)
                self._changed.wait(1)  # on Windows, Ctrl-C cannot end a wait that has no limit
            return None

    def finish(self, claim: Claim, result: ClaimResult) -> None:
        with self._changed:
            self.results[claim] = result
            self._order.done(claim)
            self._unreported.append(claim)
            self._changed.notify_all()

    def newly_finished(self) -> list[Claim]:
        with self._changed:
            claims, self._unreported = self._unreported, []
            return claims

    def fail(self, error: BaseException) -> None:
        with self._changed:
            self.failure = self.failure or error
            self._changed.notify_all()
