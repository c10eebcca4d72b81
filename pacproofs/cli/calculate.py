"""The commands `bound`, `probability` and `vc`."""

from pathlib import Path
from shlex import join
from typing import TYPE_CHECKING

import click

from pacproofs import api
from pacproofs.cli.terminal import json_option, model_option, print_json, printable
from pacproofs.core.exact.decimals import readable
from pacproofs.engine.evaluate.witness import read_rational
from pacproofs.errors import InputError
from pacproofs.models import Model
from pacproofs.report import Verdict

if TYPE_CHECKING:
    from pacproofs.calculator.bound import Bound
    from pacproofs.calculator.bracket import TrueSize
    from pacproofs.calculator.dimension import Dimension
    from pacproofs.calculator.failure import Failure, MeanError

WRITE_A_PAIR = "write name=value with no spaces, as in eps=0.1"
LONGEST_FRACTION = 60


def _split(arguments: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
    """The paths and ids, and the values by their names."""
    names, values = list[str](), dict[str, str]()
    for argument in arguments:
        name, sign, value = argument.partition("=")
        if not sign or argument.endswith(".toml"):
            names.append(argument)
        elif not name or not value:
            raise InputError(f"'{argument}' is not whole", WRITE_A_PAIR, code="not-a-pair")
        elif name in values:
            raise InputError(f"{name} is given twice", "leave one out", code="given-twice", name=name)
        else:
            values[name] = value
    return names, values


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[PATH] ID name=value...")
@model_option
@json_option
def bound(arguments: tuple[str, ...], models: list[Model], as_json: bool) -> None:
    """Solve a theorem for the one of m, eps, delta and its sizes that is left out.

    \b
    pacproofs bound rectangles eps=0.1 delta=5%
    pacproofs bound finite H=3**10 m=200 delta=1/20
    pacproofs bound vc-upper m=10000 eps=0.1 delta=0.05
    """
    targets, values = _split(arguments)
    result = api.solve_bound(targets, values, models)
    if as_json:
        print_json(result)
    else:
        _say(_bound_lines(result, [target for target in targets if target != result.claim]), values)
    is_refuted = result.verdict == Verdict.REFUTED or (result.true_m and result.true_m.refuted)
    raise SystemExit(1 if is_refuted else 0)


def _say(lines: list[str], values: dict[str, str]) -> None:
    """Print the answer, and then how any value was read that was not plain."""
    from pacproofs.calculator.values import readings

    click.echo(printable("\n".join([*lines, *readings(values)])))


def _shown(value: int | str) -> str:
    return readable(read_rational(value), 12)


def _bound_lines(result: "Bound", paths: list[str]) -> list[str]:
    given = ", ".join(f"{name} = {_shown(value)}" for name, value in result.values.items() if name != result.solved)
    answer = result.m if result.solved == result.length else _shown(result.values[result.solved])
    is_a_size = result.solved != result.length and isinstance(result.values[result.solved], int)
    lines = [
        f"{result.solved} = {answer}{', or less' if is_a_size else ''}",
        f"  by the claim '{result.claim}', at {given}",
    ]
    lines += [f"  provided that {condition}" for condition in result.conditions]
    if result.verdict and result.verdict != Verdict.PROVED:
        lines.append(f"  That claim is {_standing(result.verdict)}.")
    if result.at_limit:
        further = "larger" if is_a_size else "smaller"
        lines.append(f"  The calculator stops here. The claim may allow a far {further} {result.solved}.")
    claims = [result.claim]
    if true := result.true_m:
        lines += ["", *_true_lines(true, result.length)]
        claims += [true.claim] if true.claim and true.claim != result.claim else []
    return [
        *lines,
        "",
        f"This takes the claims as written. To check them: {join(['pacproofs', 'verify', *paths, *claims])}",
    ]


def _standing(verdict: Verdict) -> str:
    if verdict == Verdict.REFUTED:
        return "false"
    return f"only {verdict}, not proved" if verdict.passes else f"{verdict}, not proved"


def _span(low: int, high: int | None) -> str:
    if high is None:
        return f"{low} or more"
    return str(low) if low == high else f"from {low} to {high}"


def _true_lines(true: "TrueSize", m: str) -> list[str]:
    is_sure = true.claim == true.proved_by
    condition = "" if is_sure else f", if the claim '{true.claim}' is true"
    lines = [f"The true {m} for this learner is {_span(true.low, true.high)}{condition}."]
    if true.witness:
        lines.append(f"  {m} = {true.low - 1} is too few, by this witness:")
        lines += [f"    {line}" for line in true.witness.facts.lines(with_values=False)]
    if true.verdict and not is_sure:
        lines.append(f"  {m} = {true.high} is enough by the claim '{true.claim}', which is {_standing(true.verdict)}.")
    if true.proved_by:
        lines.append(f"  {m} = {true.proved_high} is enough, by the claim '{true.proved_by}', which is proved.")
    if true.proved_because:
        lines.append(f"    It applies since {true.proved_because}.")
    for name in true.refuted:
        if witness := true.elsewhere.get(name):
            lines.append(f"  The claim '{name}' is false, so do not rely on it. It is refuted by this witness:")
            lines += [f"    {line}" for line in witness.explanation]
        else:
            lines.append(f"  The claim '{name}' promises fewer, so do not rely on it.")
    return lines


@click.command()
@click.argument("file", type=Path)
@click.argument("arguments", nargs=-1, metavar="[SPEC.toml]... name=value...")
@model_option
@json_option
def probability(file: Path, arguments: tuple[str, ...], models: list[Model], as_json: bool) -> None:
    """The exact Pr(error(h) > eps) on your own distribution, the least m or eps that reaches delta, or the mean error.

    \b
    pacproofs probability papayas.toml m=20 eps=0.1
    pacproofs probability papayas.toml eps=0.1 delta=0.05
    pacproofs probability papayas.toml m=20 delta=0.05
    pacproofs probability papayas.toml m=20
    """
    specs, values = _split(arguments)
    strays = [name for name in specs if not name.lower().endswith(".toml")]
    if strays:
        raise InputError(f"'{strays[0]}' is not a value", WRITE_A_PAIR, code="not-a-pair")
    result = api.solve_probability([file, *specs], values, models)
    if as_json:
        print_json(result)
        return
    _say(_probability_lines(result), values)


def _probability_lines(result: "Failure | MeanError") -> list[str]:
    from pacproofs.calculator.failure import MeanError

    lines, subject = [], "E(error(h))"
    if not isinstance(result, MeanError):
        subject = f"Pr(error(h) > {_shown(result.eps)})"
        if result.delta:
            answer = f"m = {result.m}" if result.solved == "m" else f"eps = {_shown(result.eps)}"
            lines.append(f"{answer} is the least that reaches delta = {_shown(result.delta)}")
    is_short_fraction = result.exact and "/" in result.exact and len(result.exact) <= LONGEST_FRACTION
    exact = f" (exactly {result.exact})" if is_short_fraction else ""
    lines.append(f"{subject} {'is' if ' ' in result.decimal else '='} {result.decimal}{exact} at m = {result.m}")
    if result.least_error is not None:
        least = _shown(result.least_error)
        lines.append(
            f"  The error counts noisy labels, and the best hypothesis has {least}. h makes the fewest mistakes."
        )
    return lines


@click.command()
@click.argument("arguments", nargs=-1, metavar="[PATH] ID [name=value]...")
@model_option
@json_option
def vc(arguments: tuple[str, ...], models: list[Model], as_json: bool) -> None:
    """The VC dimension of a [[class]] or a model. With eps and delta, an m that is enough.

    \b
    pacproofs vc shapes.toml discs eps=0.1 delta=0.05
    pacproofs vc conjunctions n=4
    """
    targets, values = _split(arguments)
    result = api.solve_vc(targets, values, models)
    if as_json:
        print_json(result)
    else:
        _say(_dimension_lines(result), values)


def _dimension_lines(result: "Dimension") -> list[str]:
    low, high = result.low, result.high
    points = ", ".join(f"({', '.join(map(str, x))})" for x in result.shattered)
    measured = " of the hypotheses H" if result.targets else ""
    lines = [f"The VC dimension{measured} is {_span(low, high)}.", f"  It shatters {points or 'the empty set'}."]
    if high is None:
        lines.append("  No upper end was found. It may be infinite, so no number of examples is known to be enough.")
    else:
        lines.append(f"  It is at most {high}: {result.reason}.")
    if targets := result.targets:
        lines.append(f"That of the targets C is {_span(targets.low, targets.high)}.")
    if result.m is not None:
        lines += ["", f"m = {result.m} is enough for any learner that returns a member that fits its sample."]
    if result.claims:
        lines += [
            "",
            f"This takes the claims as written. To check them: {join(['pacproofs', 'verify', *result.claims])}",
        ]
    return lines
