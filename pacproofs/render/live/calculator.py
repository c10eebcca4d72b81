"""A theorem's m beside the true m, at the values chosen and as one of them moves."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from docutils import nodes

from pacproofs.calculator.bound import Bound, solve
from pacproofs.calculator.reading import promise
from pacproofs.calculator.values import SHORT_NAMES, read_values, readings
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import INT
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import Part, badge, box, folded, line, link, table
from pacproofs.render.cards.witness import witness_box
from pacproofs.render.live.chart import Axis, chart
from pacproofs.render.live.forms import Fields, Reply, as_file, choice, form, hidden, row, slider
from pacproofs.report import Verdict
from pacproofs.support.markup import tag

# For each kind of variable: where its slider starts, its ends and its step, and the values that are plotted.
CHANCE = ("0.1", (0.01, 0.5, 0.01), [Fraction(n, 100) for n in (1, 2, 4, 7, 12, 20, 30, 45)])
SIZE = ("3", (1, 20, 1), [1, 2, 3, 5, 8, 12, 16, 20])
COUNT = ("100", (2, 1000, 1), [2, 10, 100, 1000, 10**4, 10**5, 10**6])
CAPTIONS = {"eps": "ε", "delta": "δ", "eta": "η", "size(H)": "|H|", "size(X)": "|X|"}
LARGEST_PLOTTED = 10**100


def is_theorem(claim: Claim) -> bool:
    """Whether it names an m that is enough for eps and delta. A lower bound does not."""
    statement = claim.statement
    return bool(statement.model and {"m", "eps", "delta"} <= statement.numbers.keys() and promise(statement.show))


def _kind(claim: Claim, name: str) -> tuple[str, tuple[float, float, float], Sequence[Rational]]:
    if name in SHORT_NAMES:
        return COUNT
    return SIZE if claim.statement.numbers[name] == INT else CHANCE


def _variables(claim: Claim) -> list[str]:
    return ["eps", "delta", *(name for name in claim.statement.numbers if name not in ("m", "eps", "delta"))]


def calculator(claims: Sequence[Claim], start: Fields, verdicts: Mapping[str, Verdict], spec: str) -> nodes.Element:
    """`spec` has those of the claims that are not built in. The form shows its first answer without being run."""
    kinds = {name: _kind(claim, name) for claim in claims for name in _variables(claim)}
    fields = {name: kind[0] for name, kind in kinds.items()} | {"delta": "0.05", **start}
    fields |= {"claim": claims[0].id, "across": "eps", "verdicts": json.dumps(verdicts), "spec": spec}
    used = {name: " ".join(claim.id for claim in claims if name in _variables(claim)) for name in kinds}
    theorems = [tag("option", claim.table.title or claim.id, value=claim.id) for claim in claims]
    axes = [tag("option", CAPTIONS.get(name, name), value=name, data_for=used[name]) for name in kinds]
    controls = [
        row(choice("Theorem", "claim", theorems)) if len(claims) > 1 else hidden("claim", claims[0].id),
        row(*(slider(CAPTIONS.get(n, n), n, fields[n], kind[1], data_for=used[n]) for n, kind in kinds.items())),
        row(choice("Plot against", "across", axes), tag("button", "Calculate")),
        *(hidden(name, fields[name]) for name in ("verdicts", "spec")),
    ]
    *_, last = run(fields)
    return form("calculator", controls, last.shown or (), eager=True)


def run(fields: Fields) -> Iterator[Reply]:
    library = _library(fields["spec"])
    claim = library.find(fields["claim"])
    typed = {name: fields[name] for name in _variables(claim)}
    values = read_values(typed)
    across = fields["across"] if fields["across"] in values else "eps"
    verdicts = json.loads(fields["verdicts"])
    # The theorem's m is quick, the true m may take a search, and the plot takes several. Each is shown as it comes.
    here = solve(claim, values)
    (asked, *_), status = _in_words(here, claim, verdicts), f"The theorem asks for {here.m} examples."
    yield Reply([asked, line("Looking for the true m…"), box("plot pending")], f"{status} Plotting…")
    here = _bracketed(library, claim, **values)
    bounds, said = {values[across]: here}, [*_in_words(here, claim, verdicts), *map(line, readings(typed))]
    yield Reply([*said, box("plot pending")], f"{status} Plotting…")
    for value in _kind(claim, across)[2]:
        with suppress(InputError):
            bounds[value] = _bracketed(library, claim, **{**values, across: value})
        yield Reply(status=f"{status} Plotting…")
    yield Reply([*said, *_plot(claim, across, bounds, values[across]), *_witness(here, library, claim)], status)


@lru_cache(maxsize=4)
def _library(spec: str) -> Library:
    with as_file(spec) as path:
        library = Library([path])
        library.claims(library.own)  # while the file is there for a message to quote
    return library


@lru_cache(maxsize=256)
def _bracketed(library: Library, claim: Claim, /, **values: Rational) -> Bound:
    """A bound with its true m. As the reader slides the value that is plotted, the rest of the plot stays the same."""
    return solve(claim, values, library)


def _in_words(bound: Bound, claim: Claim, verdicts: Fields) -> list[nodes.Element]:
    def by(name: str) -> list[Part]:
        return [" by ", link(name), ", which is ", badge(Verdict(verdicts[name])), "."]

    lines = [line("The theorem asks for ", nodes.strong("", str(bound.m)), " examples,", *by(claim.id))]
    if (true := bound.true_m) is None:
        return [*lines, line("The number that is really needed is not worked out for this theorem.")]
    needed: list[Part] = ["At least ", nodes.strong("", str(true.low)), " are needed"]
    needed += [", by a witness. " if true.witness else ". "]
    enough = [nodes.strong("", str(true.high)), " are enough,", *by(true.claim)] if true.claim else []
    false = [line("The witness refutes ", link(name), ".") for name in true.refuted]
    return [*lines, line(*needed, *enough), *false]


def _sample_sizes(bound: Bound) -> list[int | str | None]:
    """The theorem's m, the least that is known to be enough, and the most that is known to be needed."""
    return [bound.m, bound.true_m.high, bound.true_m.low] if bound.true_m else [bound.m, None, None]


def _plot(claim: Claim, name: str, bounds: Mapping[Rational, Bound], marked: Rational) -> list[nodes.Element]:
    rows = [(x, _sample_sizes(bound)) for x, bound in sorted(bounds.items()) if x < LARGEST_PLOTTED]
    names = ("the theorem's m", "enough", "needed")
    series = [
        (names[i], [(float(x), float(m)) for x, ms in rows if isinstance(m := ms[i], int) and 0 < m < LARGEST_PLOTTED])
        for i in range(3)
    ]
    points = [point for _, points in series for point in points]
    if len({x for x, _ in points}) < 2:
        return []
    xs, caption = [x for x, _ in points], CAPTIONS.get(name, name)
    across = Axis.decades(caption, xs) if _kind(claim, name) is COUNT else Axis(caption, 0, max(xs))
    drawn = chart(
        across, Axis.decades("examples, m", [m for _, m in points]), series, float(min(marked, LARGEST_PLOTTED))
    )
    cells = ([[f"{float(x):g}"], *([str(m) if m is not None else "?"] for m in ms)] for x, ms in rows)
    return [drawn, folded("The plot, as a table", table([[caption], *([name] for name in names)], cells))]


def _witness(bound: Bound, library: Library, claim: Claim) -> list[nodes.Element]:
    if not (true := bound.true_m) or not true.witness:
        return []
    statement = read_statement(true.witness.statement, library.sources(claim.place).models)
    return [folded(f"Why {true.low - 1} are too few", witness_box(true.witness, statement))]
