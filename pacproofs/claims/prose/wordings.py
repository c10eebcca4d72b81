"""Conditions and sets that are put into words, as in "$g$ is bad" or "the set of hypotheses with $...$"."""

import re

from pacproofs.claims.prose.defining import definition_in, head_in, name_in
from pacproofs.claims.prose.names import Names
from pacproofs.claims.prose.outline import MEMBER, RELATION, Text
from pacproofs.claims.prose.sentences import FIRST_INLINE, FORMULA, INLINE, Marks
from pacproofs.core.formula.written import Name
from pacproofs.core.logic.sorts import BOOL

TRUE_ERROR = r"(?:(?:its|whose|an?) )?(?:true |generali[sz]ation )?(?<!empirical )(?<!training )error"
A_THING = (
    r"(?:the |this )?(?:(?:event|indicator(?: variable| function)?(?: of the event)?)(?: that| of)? "
    r"|(?:\w+ )?(?:quantity|sum|set|mean|value|number|function|probability|term|difference|variable"
    r"|statement|claim|proposition|assertion) )?"
)
SUBJECT = "⟨it⟩"  # stands for what the words speak of, until that is known
NOUNS = {
    **dict.fromkeys(("hypothesis", "hypotheses", "concept", "concepts", "classifier", "classifiers"), "H"),
    **dict.fromkeys(("point", "points", "instance", "instances", "example", "examples"), "X"),
    **dict.fromkeys(("integer", "integers", "whole", "natural", "index", "indices"), "int"),
    **dict.fromkeys(("real", "reals"), "real"),
}
COMPARED = {
    ">": "(?:greater|more|larger|bigger|higher|worse) than|exceed(?:s|ing)|above|over",
    "<": "(?:less|smaller|lower) than|below|under",
    ">=": "at least",
    "<=": "at most",
}
SUCH_THAT = r"(?:with|such that|satisfying|for which|having|where|(?:that|which) (?:satisfy|satisfies|have|has))"


class Wordings:
    def __init__(self, known: Names, marks: Marks) -> None:
        self.known, self.marks = known, marks

    def mark(self, text: str, like: str) -> str:
        return self.marks.add(FIRST_INLINE, Text(text, self.marks[like].offset))

    def typed(self, mark: str) -> str:
        return self.marks.formula(mark).text

    def said_of(self, adjective: str, subject: str) -> str | None:
        """The formula for "g is bad", if the word has a meaning."""
        if adjective in self.known.adjectives:
            return f"{subject} in {self.known.adjectives[adjective]}"
        if adjective == "finite":
            return f"finite({subject})"
        if adjective in ("nonempty", "non-empty", "empty"):
            return f"size({subject}) {'==' if adjective == 'empty' else '>='} {int(adjective != 'empty')}"
        name = "shatters" if adjective == "shattered" else self.known.meant(adjective)
        vocabulary = self.known.vocabulary()
        is_predicate = vocabulary.arity(name) == 1 and vocabulary.sort(Name(name)) == BOOL
        return f"{name}({subject})" if is_predicate and len(adjective) > 2 else None

    def as_formulas(self, words: str) -> str:
        """With one formula in place of each condition that is partly in words."""
        words = re.sub(rf"({INLINE}) (?:in|from) ({INLINE})", self._membership, words)
        words = re.sub(rf"({INLINE}) (?:be )?an? (\w+ )?(?:subset|member|element) of ({INLINE})", self._part, words)
        is_so = (
            rf"({INLINE}) is (not )?(?:an? )?([\w-]+)(?: hypothesis| (?:with|on|by) (?:{INLINE}|the (?:\w+ )?sample))?"
        )
        words = re.sub(is_so, self._predicate, words)
        for sign, phrase in COMPARED.items():
            size = rf"{TRUE_ERROR} (?:is )?(?:{phrase}) ({INLINE})"
            for match in reversed(list(re.finditer(size, words))):
                mark = self.mark(f"error({SUBJECT}) {sign} {self.typed(match[1])}", match[1])
                words = f"{words[: match.start()]}with {mark}{words[match.end() :]}"
        return re.sub(rf"({FORMULA}),? (?:holds )?for (all|every|each|some) ({INLINE})", self._quantified, words)

    def _membership(self, match: re.Match[str]) -> str:
        if self.marks.formula(match[1]).has(RELATION):
            return match[0]
        return self.mark(rf"{self.typed(match[1])} \in {self.typed(match[2])}", match[1])

    def _part(self, match: re.Match[str]) -> str:
        sign = r"\subseteq" if "subset" in match[0] else r"\in"
        return f"{self.mark(f'{self.typed(match[1])} {sign} {self.typed(match[3])}', match[1])} {match[2] or ''}"

    def _predicate(self, match: re.Match[str]) -> str:
        subject = name_in(self.typed(match[1]))
        formula = self.said_of(match[3], subject) if subject else None
        return match[0] if formula is None else self.mark(f"not ({formula})" if match[2] else formula, match[1])

    def _quantified(self, match: re.Match[str]) -> str:
        condition, member = self.marks.formula(match[1]), self.marks.formula(match[3])
        definition = definition_in(condition)
        is_definition = definition and (definition.is_marked or not self.known.is_known(definition.head.name))
        if is_definition or not member.has(MEMBER) or not condition.has(rf"{RELATION}|\("):
            return match[0]
        quantifier = "∃" if match[2] == "some" else "∀"
        return self.mark(f"{quantifier} {member.text}: {condition.text}", match[1])

    def as_definitions(self, words: str) -> str:
        """With "$B := ...$" in place of "$B$ be the set of ...", "$A$ denote the event that ..." and the like."""
        stands_for = r"(?:be|denotes?|stand for|mean|to be|as|for|is)"
        words = re.sub(rf"^ ?by ({INLINE})", r" \1 be", words)
        words = re.sub(rf"^ ?({INLINE}) by ({INLINE})", r" \2 be \1", words)
        a_set = (
            rf"({INLINE}) {stands_for} the (?:set|class|collection|family) of (?:all |those |the )*"
            rf"((?:[\w-]+ ?){{0,2}}?)({INLINE})?(?: ?in ({INLINE}))?"
            rf"(?:,? ?(?:that is,? (?:those )?)?(?:{SUCH_THAT} )+({FORMULA})|(?= ?(?:$|,|and\b)))"
        )
        words = re.sub(a_set, self._set, words)
        return re.sub(rf"({INLINE}) {stands_for} {A_THING}({FORMULA})", self._thing, words)

    def _thing(self, match: re.Match[str]) -> str:
        if not head_in(self.typed(match[1])):
            return match[0]
        definition = definition_in(self.marks.formula(match[2]))
        if definition and definition.head == head_in(self.typed(match[1])):
            return match[2]
        return self.mark(f"{self.typed(match[1])} := {self.typed(match[2])}", match[2])

    def _set(self, match: re.Match[str]) -> str:
        words, condition = match[2].split(), self.typed(match[5]) if match[5] else ""
        whole = self.typed(match[4]) if match[4] else next((NOUNS[word] for word in words if word in NOUNS), "")
        member = self.marks.formula(match[3]).split(MEMBER) if match[3] else []
        if len(member) == 3:
            whole = member[2].text
        letters = re.findall(r"\(\s*([fghx])\s*\)", condition)
        subject = member[0].text if member else letters[0] if letters else "x" if whole == "X" else "g"
        adjectives = [word for word in words if word not in NOUNS]
        conditions = [self.said_of(word, subject) for word in adjectives]
        if not head_in(self.typed(match[1])) or whole in ("", "int", "real") or not (condition or any(conditions)):
            return match[0]
        if not condition and not all(conditions):
            return match[0]
        tests = " and ".join(f"({test})" for test in [*conditions, condition.replace(SUBJECT, subject)] if test)
        sign = member[1].text if len(member) == 3 else r"\in"
        definition = self.mark(rf"{self.typed(match[1])} := \{{{subject} {sign} {whole} : {tests}\}}", match[1])
        unknown = [word for word, formula in zip(adjectives, conditions, strict=True) if not formula]
        return f"{definition} be the {unknown[0]} ones" if unknown else definition
