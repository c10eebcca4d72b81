"""Several processes give what one gives."""

import pytest

import pacproofs
from pacproofs.claims import runner


def chain(length):
    """Each claim cites the one before it, and every fifth is false."""
    claims = []
    for n in range(length):
        claim = {"id": f"c{n}", "given": {"x": "real"}, "show": f"x*x + {n} >= {n + (n % 5 == 4)}"}
        cites = [{"id": "s", "cite": f"c{n - 1}", "show": "x*x >= 0"}] if n % 5 else []
        claims.append({**claim, "step": cites})
    return claims


def test_each_claim_is_checked_once_and_after_those_that_it_cites(spec, monkeypatch):
    path, seen, pools, real = spec(*chain(60)), [], [], runner.Pool
    monkeypatch.setattr(runner, "count_workers", lambda jobs, tasks: jobs)
    monkeypatch.setattr(runner, "Pool", lambda *args: pools.append(args[0]) or real(*args))
    together = pacproofs.verify(path, jobs=3, cache=False, progress=lambda done, total: seen.append((done, total)))
    assert together == pacproofs.verify(path, jobs=1, cache=False)
    assert (pools, seen) == ([2], [(done, 60) for done in range(1, 61)])
    assert [claim.verdict for claim in together.claims[:5]] == ["proved"] * 4 + ["refuted"]


@pytest.mark.parametrize("where", ["_check", "_in_worker"])
def test_an_error_in_any_process_ends_the_run(spec, monkeypatch, where):
    def fail(*args):
        raise pacproofs.InternalError("it went wrong")

    monkeypatch.setattr(runner, "count_workers", lambda jobs, tasks: jobs)
    monkeypatch.setattr(runner, where, fail)
    with pytest.raises(pacproofs.InternalError, match="it went wrong"):
        pacproofs.verify(spec(*chain(60)), jobs=2, cache=False)
