"""What the symbols mean, in words: for one card, and for a page of notation."""

from collections.abc import Iterable

from docutils import nodes

from pacproofs.core.formula.parser import parse, spell_name
from pacproofs.core.formula.prelude import prelude
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Loop, Written, names, walk
from pacproofs.core.kernel.rules import RULES
from pacproofs.core.logic import operators as ops
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError, suggest
from pacproofs.models import MODELS, facts
from pacproofs.models.glossary import words
from pacproofs.render.cards.elements import Backlinks, Part, box, line, maths, table, unsearched
from pacproofs.render.cards.markdown import phrase
from pacproofs.syntax.latex import latex

USUAL_VARIABLES = {"eps", "delta"}  # a claim declares them itself


def setting(statement: Statement, steps: Iterable[Statement] = ()) -> list[nodes.Element]:
    """The letters X, C, H and h mean something else in each model. Those that go unused go unexplained."""
    model = statement.model
    if model is None or model is not MODELS.get(model.name) or model.name not in words("models"):
        return []
    terms = {term for part in (statement, *steps) for term in part.terms}
    if ops.TARGET in terms and not model.setting.noisy:
        terms.add(facts.targets(model))
    learns = any(term.op is ops.LEARN for term in terms)
    is_used = {"C": ops.C in terms, "H": ops.H in terms or learns, "h": learns}
    (_, first), *others = words("models")[model.name].items()
    sentences = [first, *(text for letter, text in others if is_used[letter])]
    return [line(*phrase(" ".join(sentences)), kind="setting")]


def symbols(statement: Statement, formulas: Iterable[Written]) -> list[nodes.Element]:
    """The meaning of each name in these formulas that the claim did not make up."""
    used: set[str] = set()
    for written in formulas:
        used |= names(written) | {part.op for part in walk(written) if isinstance(part, Loop)}
    model = statement.model
    made_up = {*statement.scope.lets, *map(spell_name, statement.wording.given)}
    if model:
        made_up -= USUAL_VARIABLES
    if model and model is not MODELS.get(model.name):
        made_up.update(model.concepts.vocabulary, model.wording.parameters if model.wording else ())
    used -= made_up
    entries = (entry for name, entry in words("symbols").items() if name in used)
    return [line(nodes.math("", printed), ": ", *phrase(meaning)) for printed, meaning in entries]


def notation() -> nodes.Element:
    """An abbreviation of the prelude that has no words here is explained by its formula."""
    rows: list[list[list[Part]]] = [
        [[nodes.math("", printed)], [*phrase(meaning), ". Typed as ", nodes.literal("", name)]]
        for name, (printed, meaning) in words("symbols").items()
    ]
    scope = Scope({}, {}, MODELS["finite"].concepts.symbols)
    for name, let in prelude().items():
        if name not in words("symbols"):
            head = f"{name}({', '.join(let.parameters)})" if let.parameters else name
            meaning: list[Part] = ["Short for ", maths(*latex(let.body, scope)), ". Typed as ", nodes.literal("", name)]
            rows.append([[maths(*latex(parse(head), scope))], meaning])
    return table([["Symbol"], ["Means"]], rows)


def rule(name: str) -> nodes.Element:
    """A rule that has no words here is explained as the kernel explains it."""
    if name not in RULES:
        raise InputError(f"no rule is called '{name}'", suggest(name, RULES), code="unknown-name", name=name)
    idea = (
        phrase(words("rules")[name]) if name in words("rules") else [(RULES[name].__doc__ or "").partition("\n\n")[0]]
    )
    typed = line("As a hint, a proof may name it with ", nodes.literal("", f"[{name}]"), ".", kind="source")
    return box("claim", line(*idea), unsearched(box("typed", typed)), Backlinks(key=f"rule {name}"))


def settings() -> nodes.Element:
    rows: list[list[list[Part]]] = [
        [[nodes.literal("", name)], phrase(" ".join(said.values()))] for name, said in words("models").items()
    ]
    return table([["Model"], ["Its letters"]], rows)
