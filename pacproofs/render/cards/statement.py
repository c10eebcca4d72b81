"""What a claim or a step says, typeset: its variables, its premises, its conclusion and its abbreviations."""

from collections.abc import Iterable, Iterator, Sequence

from docutils import nodes

from pacproofs.claims.claim import Claim, Step
from pacproofs.core.formula.parser import parse, spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Form, Loop, Name, Written, names, walk
from pacproofs.core.logic.operators import TARGET, THE_SAMPLE
from pacproofs.engine.statement import Statement
from pacproofs.models import facts
from pacproofs.render.cards.elements import Part, folded, formula, joined, label, line, maths
from pacproofs.syntax.latex import is_chain, latex, symbol

NUMBER_SETS = {"real": [r"\mathbb{R}"], "int": [r"\mathbb{Z}"]}
TO_NUMBERS = r"{}\to \mathbb{R}"
FEW_LETS = 4
LINE = 60  # characters of formulas, as they are typed


def claim_lines(claim: Claim, *, brief: bool = False) -> Iterator[nodes.Element]:
    table, statement = claim.table, claim.statement
    if table.in_words:
        yield line(table.in_words)
        return
    if ranges := [*_implicit(statement), *_given(table.given, statement)]:
        yield line(label("For all"), *joined(ranges), *_uniform(statement), kind="formula")
    yield from _implication(table.assume, table.show or "", statement.scope)
    lets = [*let_lines(claim, stated_lets(claim), "where"), *_concept_class(statement)]
    yield from [folded("Its abbreviations", *lets)] if brief and len(lets) > FEW_LETS else lets


def step_lines(step: Step, claim: Claim) -> Iterator[nodes.Element]:
    """A step is checked under its own premises or, if it names none, under all those of the claim."""
    table = step.table
    if ranges := [*_given(table.given, step.statement)]:
        yield line(label("For all"), *joined(ranges), kind="formula")
    premises = [*(claim.table.assume if table.assume is None else table.assume), *filter(None, [table.when])]
    yield from _implication(premises, table.show, step.statement.scope)


def _implication(premises: list[str], show: str, scope: Scope) -> Iterator[nodes.Element]:
    for number, group in enumerate(_by_lines(premises)):
        listed = joined((formula(premise, scope) for premise in group), ",\N{EN SPACE} ")
        yield line(label("and" if number else "if"), *listed, kind="formula")
    for number, part in enumerate(_conclusions(show)):
        opening = [label("and")] if number else [label("then")] if premises else []
        yield line(*opening, maths(*latex(part, scope)), kind="formula")


def _conclusions(show: str) -> Sequence[Written]:
    """A long conclusion has a line for each of its parts."""
    match written := parse(show):
        case Form("and", parts) if len(show) > LINE and not is_chain(parts):
            return parts
    return [written]


def _by_lines(premises: list[str]) -> list[list[str]]:
    """Short premises share a line. None follows a loop, which would seem to reach over it."""
    lines: list[list[str]] = []
    for premise in premises:
        is_closed = not lines or any(isinstance(part, Loop) for part in walk(parse(lines[-1][-1])))
        if is_closed or len("".join([*lines[-1], premise])) > LINE:
            lines.append([])
        lines[-1].append(premise)
    return lines


def formulas(claim: Claim, *, with_steps: bool = False) -> list[Written]:
    """Those of its statement, with the bodies of the lets that they use."""
    table, lets = claim.table, claim.statement.scope.lets
    texts = [table.show or "True", *table.assume, *table.given.values()]
    texts += [step.show for step in table.step if with_steps]
    found, seen = [*map(parse, texts)], set[str]()
    for written in found:
        new = names(written) & lets.keys() - seen
        seen |= new
        found += [lets[name].body for name in sorted(new)]
    return found


def stated_lets(claim: Claim) -> set[str]:
    return {name for written in formulas(claim) for name in names(written)} & claim.statement.scope.lets.keys()


def let_lines(claim: Claim, shown: Iterable[str], opening: str) -> list[nodes.Element]:
    scope, lines = claim.statement.scope, list[nodes.Element]()
    for (head, body), name in zip(claim.table.let.items(), scope.lets, strict=True):
        if name in shown:
            defined = maths(*latex(parse(head), scope), "{}:={}", *latex(parse(body), scope))
            lines.append(line(label("and" if lines else opening), defined, kind="formula"))
    return lines


def _uniform(statement: Statement) -> list[Part]:
    """It is a premise, which the model makes without being told."""
    if statement.model and statement.model.setting.is_uniform and statement.is_about_masses:
        return [", with ", maths(r"\mathcal{D}\text{ uniform on }X")]
    return []


def _concept_class(statement: Statement) -> Iterator[nodes.Element]:
    """The formulas of a [[class]], which are part of what the claim says."""
    if (own := statement.wording.concept_class) is None:
        return
    scope, listed = Scope({}), ", ".join(symbol(spell_name(name)) for name in own.parameters)
    limits = joined(
        [maths(rf"{listed} \in \mathbb{{R}}")] * bool(listed) + [formula(text, scope) for text in own.assume]
    )
    holds = maths(r"g(x) :={}", *latex(parse(own.holds), scope))
    space = maths(rf"x \in X = \mathbb{{R}}^{{{own.dimension}}}")
    yield line(label("A member is"), holds, " for ", *joined([space, *limits]), kind="formula")
    if own.learner and statement.is_about_learner:
        yield line(
            label("The learner is"), maths("h(x) :={}", *latex(parse(own.learner), statement.scope)), kind="formula"
        )


def _given(given: dict[str, str], statement: Statement) -> Iterator[Part]:
    for name, kind in given.items():
        if statement.least(name) is not None:
            continue  # it is the model's own, which has a floor
        sign, written, after = r"\in", parse(kind), list[str]()
        match written:
            case Form("call", (Name("subsets" | "maps" as made), inner)) if made not in statement.scope.lets:
                sign, written, after = (r"\subseteq", inner, []) if made == "subsets" else (":", inner, [TO_NUMBERS])
        first, *rest = NUMBER_SETS.get(kind) or latex(written, statement.scope)
        yield maths(f"{symbol(spell_name(name))} {sign} {first}", *rest, *after)


def _implicit(statement: Statement) -> Iterator[Part]:
    """What the model quantifies over without being told."""
    model = statement.model
    if model is None:
        return
    for name in statement.numbers:
        if statement.least(name) is not None:
            yield formula(f"{name} >= {statement.least(name)}", statement.scope)
    if statement.is_about_learner and model.learner.stands_for:
        yield model.learner.stands_for
    if TARGET in statement.free and not model.setting.noisy:
        yield formula(f"c in {statement.scope.text(facts.targets(model))}", statement.scope)
    if statement.is_about_masses and not model.setting.is_uniform:
        is_labelled = model.setting.noisy and TARGET in statement.free
        yield maths(r"\text{distributions } \mathcal{D}", *[r"\text{ over labelled examples}"] * is_labelled)
    if THE_SAMPLE in statement.free:
        yield maths(r"\text{samples } S")
