"""How long a writer waits to be told that a step fails. The attempts are model-written, and each has one such step."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import pacproofs, report, spread

FINITE = 'model = "finite"\ngiven = { eps = "real" }\nassume = ["0 < eps < 1", "m >= 1"]'
AGNOSTIC = FINITE.replace("finite", "agnostic")
VECTOR = 'given = { n = "int", a = "maps(range(n))" }\nassume = ["n >= 1"]'
SIGNS = "sum(prod(exp(a(i)) if i in B else exp(-a(i)) for i in range(n)) for B in subsets(range(n)))"
# The keys of a claim, and the one step of its proof.
ATTEMPTS = [
    (FINITE, "Pr(error(h) > eps) <= (1 - eps)**m"),
    (FINITE, "E(error(h)) <= (ln(size(H)) + 1) / m"),
    (FINITE, "Pr(error(h) > eps) <= size(H) * (1 - eps)**(m + 1)"),
    (AGNOSTIC, "Pr(any(abs(empirical_error(g) - error(g)) > eps for g in H)) <= 2*size(H)*exp(-2*m*eps**2)"),
    (AGNOSTIC, "all(Pr(error(g) - empirical_error(g) > eps) <= exp(-2*m*eps**2) for g in H)"),
    (VECTOR, f"{SIGNS} == prod(exp(a(i)) + exp(-a(i)) for i in range(n))"),
    (VECTOR, "exp(sum(a(i) for i in range(n)) / n) <= sum(exp(a(i)) for i in range(n)) / n"),
    ('given = { n = "int", d = "int" }\nassume = ["1 <= d <= n"]', "binomial(n, d) <= (exp(1)*n/d)**d"),
    ('given = { x = "real" }', "exp(x) + exp(-x) <= 2*exp(x**2/2)"),
]


def run():
    seconds = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "attempt.toml"
        for keys, step in ATTEMPTS:
            proof = json.dumps(f"$${step}$$")
            path.write_text(f'[[claim]]\nid = "attempt"\n{keys}\nshow = "{step}"\nproof = {proof}\nexpect = "proved"\n')
            seconds.append(pacproofs("verify", "--no-cache", path, allowed=(1,)).seconds)
    report(
        "verify, a step that fails", spread(seconds), "3 s, 8 s at worst", median(seconds) <= 3 and max(seconds) <= 8
    )
