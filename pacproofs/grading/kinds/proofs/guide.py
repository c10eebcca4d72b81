"""All that a student must know to write a proof: the sentence forms, the notation, and one worked proof."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from pacproofs.claims.claim import Claim
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import Loop, names, walk
from pacproofs.engine.statement import Statement
from pacproofs.grading.kinds.stated import public_claim, statement_lines
from pacproofs.models import MODELS, Model
from pacproofs.models.glossary import words

HOW = """\
**How to write a proof.** Write sentences, as you would on paper, and put each step between `$$` and `$$`. Only these
displayed formulas are checked, so the whole argument must be displayed, and end at the claim. Each link of
a chain such as `$$a = b <= c$$` is a step. It may use the premises, earlier steps and any routine work: algebra,
`1 - x <= e^(-x)`, complements, passing to a larger event, linearity, and what the notation means. It may also use one
idea: the union bound, independence, Markov's inequality, induction, or one lemma that the question grants.
A false step costs marks, and restating the claim earns none. These sentences are understood:"""
SENTENCES = (
    ("Fix $g in H$ with $error(g) > eps$.", "Later steps about g hold for every such g"),
    ("Suppose $n >= 2$.  Otherwise, ...", "A condition on the rest of the paragraph"),
    ("Let $B := {g in H : error(g) > eps}$.", "An abbreviation. So is $p(g) := 1 - error(g)$"),
    ("By [some-lemma], ...", "Uses a lemma that the question grants"),
    ("By induction on $n$, ...", "Display the base case. Then, in a new paragraph,"),
    ("", "suppose the case n, and display the step to n + 1"),
)
NOTATION = (
    "Formulas may be in plain text, in LaTeX with or without `aligned`, or in both. Write out sums, with no dots."
)
OF_NUMBERS = (
    (r"a^2   e^(-a)   ln(a)   log2(a)   sqrt(a)", r"e^{-a}   \ln a   \log_2 a   \sqrt{a}   \frac{a}{b}"),
    (r"<=   >=   =   !=   eps   delta", r"\le   \ge   =   \ne   \varepsilon   \delta"),
    (r"abs(a)   size(A)   binomial(n, k)   n!", r"|a|   |A|   \binom{n}{k}   n!"),
    (r"sum(i^2 for i in range(1, n + 1))", r"\sum_{i=1}^{n} i^2"),
    (r"sum(... for g in H if ...)", r"\sum_{g \in H : ...} ..."),
    (r"all(... for g in H)   any(... for g in H)", r"\forall g \in H: ...   \exists g \in H: ..."),
    (r"and   or   not   implies(P, Q)", r"\land   \lor   \neg   P \implies Q"),
)
OF_EVERY_MODEL = (
    ("X   H   c", "The points, the hypothesis class, and the true labels"),
    ("S   m   h", "The sample, its size, and what the learner returns"),
    ("S[i]   sum(... for x in S)", "One example, for i in range(m); a sum over all of them"),
    (r"(g(x) != c(x))   \mathbb{1}[...]", "As a number, a condition is 1 if it holds, and else 0"),
    ("error(g)   empirical_error(g)", "The true error of g, and its error on the sample"),
    ("consistent(g)", "g gets every example right"),
    (r"Pr(...)   E(...)   \Pr[...]   \mathbb{E}[...]", "A chance and a mean, over the draw of the sample"),
    ("mass(g(x) = c(x) for x in X)", "A chance over the draw of one point"),
    ("integral(Y(x) for x in X)", "A mean over the draw of one point"),
)
OF_SHATTERING = (
    ("subsets(A)   finite(A)", "The subsets of A; A is finite"),
    ("cuts(H, A)", "The set of the labellings that H gives the points A"),
    ("shatters(A)", "H gives the points A every labelling"),
    ("vc(H)   growth(k)", "The VC dimension; the most labellings of k points"),
)
SHATTERING = {"cuts", "shatters", "shattered_by", "vc", "growth"}
RARE = ("samples", "learned", "quantile", "shattered_by", "maps", "C")

WORKED_CLAIM = ClaimTable(
    id="all-fit",
    model="finite",
    given={"a": "real"},
    assume=["all(error(g) <= a for g in H)"],
    show="Pr(any(not consistent(g) for g in H)) <= size(H)*m*a",
    step=[],
)
WORKED_LEMMA = "bernoulli"
WORKED_PROOF = r"""Fix $g \in H$. The draws are independent, so by [bernoulli],
$$\Pr[consistent(g)] = (1 - error(g))^m \ge 1 - m \cdot error(g) \ge 1 - ma.$$
Hence $$Pr(not consistent(g)) <= m*a.$$

By the union bound,
$$Pr(any(not consistent(g) for g in H))
    <= sum(Pr(not consistent(g)) for g in H) <= |H|*m*a.$$
"""


def guide(stated: Sequence[Claim]) -> list[str]:
    """Its paragraphs, in Markdown, for a handout with these claims and lemmas."""
    used = {name for claim in stated for name in _names_in(claim)}
    models = dict.fromkeys(claim.statement.model for claim in stated if claim.statement.model)
    rows = [*OF_EVERY_MODEL, *(OF_SHATTERING if used & SHATTERING else ())]
    worked = f"[example]\nanswer = '''\n{WORKED_PROOF}'''"
    return [
        " ".join(HOW.split()),
        _columns(SENTENCES),
        NOTATION,
        _columns(OF_NUMBERS),
        _columns(rows),
        *_other_names(used, models),
        "**A worked proof.** Suppose that a question granted [bernoulli], that `(1 + x)^n >= 1 + n*x`, and asked for:",
        indent("\n".join(statement_lines(WORKED_CLAIM)), "    "),
        "This answer would earn full marks:",
        indent(worked, "    "),
    ]


def setting(statement: Statement) -> str:
    """What the letters of a built-in model stand for. The learner is left out if the claim is not about it."""
    model = statement.model
    if model is None or model is not MODELS.get(model.name) or not statement.is_about_model:
        return ""
    letters = words("models").get(model.name, {})
    sentences = [sentence for letter, sentence in letters.items() if letter != "h" or statement.is_about_learner]
    return " ".join(sentences).replace(r"\mathcal{H}", "H")


def _columns(rows: Sequence[tuple[str, str]]) -> str:
    """A block of code, which looks the same on a page and in the comments of a file."""
    width = max(len(left) for left, _ in rows) + 3
    return "\n".join(f"    {left:{width}}{right}" for left, right in rows)


def _other_names(used: set[str], models: Iterable[Model]) -> Iterator[str]:
    """A list of the models' own names, and of the rarer ones, that the questions use."""
    own = (name for model in models if model is MODELS.get(model.name) for name in model.concepts.vocabulary)
    meanings = words("symbols")
    listed = [name for name in dict.fromkeys([*RARE, *own]) if name in used and name in meanings]
    if listed:
        yield "\n".join(f"- `{name}`, printed ${meanings[name][0]}$. {meanings[name][1]}." for name in listed)


def _names_in(claim: Claim) -> set[str]:
    table = public_claim(claim)
    kinds = [kind for kind in table.given.values() if kind not in ("int", "real", "set")]
    trees = [parse(formula) for formula in (*kinds, *table.let.values(), *table.assume, table.show or "True")]
    loops = {node.op for tree in trees for node in walk(tree) if isinstance(node, Loop)}
    return loops.union(*map(names, trees)) - claim.statement.scope.lets.keys() - table.given.keys()
