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
from pacproofs.syntax.latex import latex, symbol
from pacproofs.syntax.strict import is_chain

NUMBER_SETS = {"real": [r"\mathbb{R}"], "int": [r"\mathbb{Z}"]}
TO_NUMBERS = r"{}\to \mathbb{R}"
FEW_LETS = 4
LINE_LENGTH = 60  # characters of formulas, as they are typed


def claim_lines(claim: Claim, *, brief: bool = False) -> Iterator[nodes.Element]:
    table, statement = claim.table, claim.statement
    if table.in_words:
        yield line(table.in_words)
        return
    if variables := [*_implicit(statement), *ranges(table.given, statement)]:
        yield line(label("For all"), *joined(variables), *_uniform(statement), kind="formula")
    yield from _implication(table.assume, table.show or "", statement.scope)
    lets = [*let_lines(claim, stated_lets(claim), "where"), *_concept_class(statement)]
    if brief and len(lets) > FEW_LETS:
        yield folded("Its abbreviations", *lets)
    else:
        yield from lets


def step_lines(step: Step, claim: Claim) -> Iterator[nodes.Element]:
    """A step is checked under its own premises or, if it names none, under all those of the claim."""
    table = step.table
    if variables := [*ranges(table.given, step.statement)]:
        yield line(label("For all"), *joined(variables), kind="formula")
    premises = claim.table.assume if table.assume is None else table.assume
    if table.when:
        premises = [*premises, table.when]
    yield from _implication(premises, table.show, step.statement.scope)


def _implication(premises: list[str], show: str, scope: Scope) -> Iterator[nodes.Element]:
    for number, group in enumerate(_by_lines(premises)):
        listed = joined((formula(premise, scope) for premise in group), ",\N{EN SPACE} ")
        yield line(label("and" if number else "if"), *listed, kind="formula")
    first, *others = (maths(*latex(part, scope)) for part in _conclusions(show))
    yield line(label("then"), first, kind="formula") if premises else line(first, kind="formula")
    for other in others:
        yield line(label("and"), other, kind="formula")


def _conclusions(show: str) -> Sequence[Written]:
    """A long conclusion has a line for each of its parts."""
    match written := parse(show):
        case Form("and", parts) if len(show) > LINE_LENGTH and not is_chain(parts):
            return parts
    return [written]


def _by_lines(premises: list[str]) -> list[list[str]]:
    """Short premises share a line. None follows a loop, which would seem to reach over it."""
    lines: list[list[str]] = []
    for premise in premises:
        is_closed = not lines or any(isinstance(part, Loop) for part in walk(parse(lines[-1][-1])))
        if is_closed or len("".join([*lines[-1], premise])) > LINE_LENGTH:
            lines.append([])
        lines[-1].append(premise)
    return lines


def formulas(claim: Claim, *, with_steps: bool = False) -> list[Written]:
    """The formulas of its statement, with the bodies of the lets that they use."""
    table, lets = claim.table, claim.statement.scope.lets
    texts = [table.show or "True", *table.assume, *table.given.values()]
    if with_steps:
        texts += [step.table.show for step in claim.steps]
        texts += claim.written.lets.values() if claim.written else ()
    trees = [parse(text) for text in texts]
    seen: set[str] = set()
    for tree in trees:  # which grows, as lets use other lets
        new = (names(tree) & lets.keys()) - seen
        seen |= new
        trees += [lets[name].body for name in sorted(new)]
    return trees


def stated_lets(claim: Claim) -> set[str]:
    return {name for written in formulas(claim) for name in names(written)} & claim.statement.scope.lets.keys()


def let_lines(claim: Claim, shown: Iterable[str], opening: str) -> list[nodes.Element]:
    scope = claim.statement.scope
    lines: list[nodes.Element] = []
    for name, let in scope.lets.items():
        if name in shown:
            defined = maths(*latex(parse(let.head), scope), "{}:={}", *latex(let.body, scope))
            lines.append(line(label("and" if lines else opening), defined, kind="formula"))
    return lines


def _uniform(statement: Statement) -> list[Part]:
    """That the distribution is uniform is a premise, which the model makes without being told."""
    if statement.model and statement.model.setting.is_uniform and statement.is_about_masses:
        return [", with ", maths(r"\mathcal{D}\text{ uniform on }X")]
    return []


def _concept_class(statement: Statement) -> Iterator[nodes.Element]:
    """The formulas of a [[class]], which are part of what the claim says."""
    table = statement.wording.concept_class
    if table is None:
        return
    scope = Scope({})
    variables: list[Part] = [maths(rf"x \in X = \mathbb{{R}}^{{{table.dimension}}}")]
    limits: list[Part] = [formula(limit, scope) for limit in table.assume]
    if table.parameters:
        parameters = ", ".join(symbol(spell_name(name)) for name in table.parameters)
        variables.append(maths(rf"{parameters} \in \mathbb{{R}}"))
    holds = maths(r"g(x) :={}", *latex(parse(table.holds), scope))
    yield line(label("A member is"), holds, " for ", *joined([*variables, *limits]), kind="formula")
    if table.learner and statement.is_about_learner:
        learner = maths("h(x) :={}", *latex(parse(table.learner), statement.scope))
        yield line(label("The learner is"), learner, kind="formula")


def ranges(given: dict[str, str], statement: Statement) -> Iterator[Part]:
    scope = statement.scope
    for name, kind in given.items():
        if statement.least(name) is not None:
            continue  # it is the model's own, which has a floor
        if kind == "set" and "set" not in scope.names():
            yield maths(rf"\text{{sets }} {symbol(spell_name(name))}")
            continue
        match parse(kind):
            case Form("call", (Name("subsets"), whole)) if "subsets" not in scope.lets:
                sign, pieces = r"\subseteq", latex(whole, scope)
            case Form("call", (Name("maps"), domain)) if "maps" not in scope.lets:
                sign, pieces = ":", [*latex(domain, scope), TO_NUMBERS]
            case collection:
                sign, pieces = r"\in", NUMBER_SETS.get(kind) or latex(collection, scope)
        first, *rest = pieces
        yield maths(f"{symbol(spell_name(name))} {sign} {first}", *rest)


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
        pieces = [r"\text{distributions } \mathcal{D}"]
        if model.setting.noisy and TARGET in statement.free:
            pieces.append(r"\text{ over labelled examples}")
        yield maths(*pieces)
    if THE_SAMPLE in statement.free:
        yield maths(r"\text{samples } S")
