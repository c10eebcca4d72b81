"""What the words of a proof say: which ideas they name, and whether they bring the proof to an end."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.prose import Formula, Words, WrittenProof

INDUCTION = "induction"
IDEAS = {
    "the union bound": r"union|boole|sub-?additiv",
    "independence": r"independen|\bi\.?i\.?d\b|\bproduct\b",
    "Markov's inequality": r"markov",
    INDUCTION: r"induct",
    "the derivative": r"derivative|differentiat",
    "symmetry": r"symmetr|permut|pairing",
    "counting codes": r"\bcounting\b",
    "a quantile": r"quantile",
}
# Words of a lemma's title that do not tell it from another.
COMMON_WORDS = {"bound", "inequality", "theorem", "lemma", "that", "with", "most", "least", "lecture", "error", "class"}
CONCLUDES = re.compile(
    r"(?i)\b(claim|result|follows?|required|desired|wanted|needed|prove[sdn]|done|q\.?e\.?d|complete[sd]?|finish"
    r"|conclu|contradict|absurd|impossible|assum|choice|premise|at most|at least)|[∎□■]|\\(qed|square|blacksquare)"
)
GIVES_UP = re.compile(r"(?i)n't\b|\b(not|cannot|unable|unsure|stuck|todo|remains)\b|out of time")
BASE_CASE = re.compile(r"(?i)\b(base|basis)\b|(?<![\w{(])[a-z]\s*==?\s*\d+\b(?!\s*[-+*/^}])")
RELATION = re.compile(r"[<>=≤≥]|\\[lg]eq?\b")
LEAST_WORDS_OF_AN_ARGUMENT = 40


@dataclass(frozen=True)
class Sketch:
    """All of a proof that is not checked."""

    words: str  # with its inline formulas, and with the names of any rules and citations
    last_words: str = ""  # after the last display
    unread: Sequence[str] = ()  # the inline formulas that compare something

    @classmethod
    def of_prose(cls, written: WrittenProof) -> "Sketch":
        stretches, inline = [""], []
        for piece in written.pieces:
            if isinstance(piece, Formula) and piece.is_display:
                stretches.append("")
                continue
            stretches[-1] += piece.text if isinstance(piece, Words) else piece.typed
            if isinstance(piece, Formula) and not piece.lets and RELATION.search(piece.typed):
                inline.append(piece.typed)
        return cls(" ".join(stretches), stretches[-1], inline)

    @classmethod
    def of_tables(cls, steps: Sequence[Step]) -> "Sketch":
        hints = (hint for step in steps for hint in (step.table.why, step.table.rule or "", *step.table.cites))
        return cls(" ".join(hints))

    @property
    def concludes(self) -> bool:
        """Whether its last words say that the claim follows."""
        says_so = CONCLUDES.search(self.last_words) or RELATION.search(self.last_words)
        return bool(says_so) and not GIVES_UP.search(self.last_words)

    @property
    def mentions_a_base_case(self) -> bool:
        return bool(BASE_CASE.search(self.words))

    @property
    def may_hold_an_argument(self) -> bool:
        return bool(self.unread) or len(self.words.split()) >= LEAST_WORDS_OF_AN_ARGUMENT

    def names(self, idea: str, lemmas: Mapping[str, Claim]) -> bool:
        return bool(_patterns(lemmas).get(idea, re.compile(re.escape(idea))).search(self.words))

    def names_only(self, idea: str, lemmas: Mapping[str, Claim]) -> bool:
        """A list of every idea names none."""
        patterns = _patterns(lemmas)
        rest = patterns[idea].sub("", self.words) if idea in patterns else self.words
        return self.names(idea, lemmas) and not any(pattern.search(rest) for pattern in patterns.values())


def _patterns(lemmas: Mapping[str, Claim]) -> dict[str, re.Pattern[str]]:
    """How the words may name each idea. A lemma goes by its id, or by a word of its title."""
    patterns = dict(IDEAS)
    for name, lemma in lemmas.items():
        known_as = re.findall(r"[^\W\d_]{4,}", f"{name} {lemma.table.title or lemma.table.assumed or ''}".casefold())
        spellings = [name, *(word for word in known_as if word not in COMMON_WORDS)]
        if len(lemmas) == 1:
            spellings.append("lemma")
        patterns[name] = "|".join(rf"\b{re.escape(spelling)}\b" for spelling in spellings)
    return {idea: re.compile(pattern, re.IGNORECASE) for idea, pattern in patterns.items()}
