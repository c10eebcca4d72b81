"""The hints that the words of a proof give: its rules, its citations and their values, and terms to try."""

import re
from dataclasses import dataclass, field

from pacproofs.claims.prose.defining import Definition
from pacproofs.claims.prose.written import LABEL
from pacproofs.core.kernel.rules import RULES

IDEAS = {
    "union-bound": r"union[- ]bound|\bBoole's|sub-?additiv",
    "independence": r"\bindependen(?:t|ce|tly)\b(?! of)|\bindependence of|\biid\b",
    "markov": r"\bMarkov",
    "derivative": r"\bderivative|\bdifferentiat|\bslope",
    "permutation": r"\bsymmetr|\bpermut|\bswap|\bexchangeab",
    "pairing": r"\bpairing|\bpair(?:s|ed)? (?:up|off|each)",
    "counting": r"\bcounting\b",
    "quantile": r"\bquantile",
}
MOST_TERMS = 4


@dataclass
class Reasons:
    rules: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    values: list[Definition] = field(default_factory=list)  # for the variables of what is cited
    terms: list[str] = field(default_factory=list)  # as they were typed
    tags: list[str] = field(default_factory=list)  # of the earlier displays that the words point to
    on: str | None = None  # what a derivative is taken with respect to

    @property
    def names_an_idea(self) -> bool:
        return bool(self.rules or self.cited)

    def hear(self, words: str) -> None:
        found = [
            (match.start(), rule) for rule, idea in IDEAS.items() if (match := re.search(idea, words, re.IGNORECASE))
        ]
        self.tags += re.findall(rf"\(({LABEL})\)", words)
        self.rules += [rule for _, rule in sorted(found)]

    def cite(self, name: str) -> None:
        (self.rules if name in RULES else self.cited).append(name)

    def __add__(self, other: "Reasons") -> "Reasons":
        return Reasons(
            self.rules + other.rules,
            self.cited + other.cited,
            self.values + other.values,
            self.terms + other.terms,
            self.tags + other.tags,
            other.on or self.on,
        )
