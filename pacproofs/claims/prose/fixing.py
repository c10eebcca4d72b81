"""Reading a clause that introduces names or conditions, as after "Fix", "Let", "For every" or "Suppose"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from pacproofs.claims.prose.defining import Definition, define, definition_in, is_new, name_in
from pacproofs.claims.prose.names import Names
from pacproofs.claims.prose.notes import Notes
from pacproofs.claims.prose.outline import DEFINES, MEMBER, RELATION, Text
from pacproofs.claims.prose.sentences import FORMULA, SIGNS_IN_WORDS, Marks
from pacproofs.claims.prose.wordings import NOUNS, SUBJECT, Wordings
from pacproofs.core.formula.written import TRUE, Form, Loop, Name, Written
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.errors import InputError
from pacproofs.syntax.strict import call

WHOLE_LETTERS = "ijklndNKM"  # a number with one of these names is whole, unless the words say that it is real
NUMBER_SETS = (
    r"(?:\\math(?:bb|bf)\s*\{?\s*)?(?P<letter>[NZRℕℤℝ])\s*\}?"
    r"(?:\s*[_^]\s*\{?(?P<bound>\+|>\s*0|(?:\\geq?|≥|>=)?\s*[01])\}?)?"
)
INTERVAL = r"(?s)(?:\\left)?(?P<left>[(\[])(?P<ends>.*?)(?:\\right)?(?P<right>[)\]])"
BEST = (
    r"(?s)\\?(?:operatorname\*?|mathrm|text)?\{?\\?arg\s*\\?,?\s*\\?(?P<op>min|max)\}?(?:\\limits)?"
    r"\s*_\s*\{(?P<member>[^{}]*(?:\{[^{}]*\}[^{}]*)*)\}(?P<body>.*)"
)
LEAST_ERROR = (
    r"\b(?:best|optimal)\b|\bminimi[sz]\w+ (?:of )?(?:the )?(?:true )?error"
    r"|\b(?:least|smallest|lowest|minim\w+) (?:true )?error"
)
OF_THE_LEARNER = r"\b(?:return|output|learn|ERM|produce|algorithm|chosen by|target)"
# Words that add no condition.
PLAIN = {
    *("a", "an", "any", "some", "the", "all", "each", "every", "one", "two", "single", "arbitrary", "arbitrarily"),
    *("fixed", "given", "particular", "be", "is", "are", "and", "or", "with", "such", "that", "which", "where", "for"),
    *("satisfying", "satisfies", "satisfy", "having", "has", "have", "so", "now", "first", "next", "also", "further"),
    *("instead", "number", "numbers", "value", "values", "parameter", "constant", "set", "sets", "sample", "class"),
    *("holds", "hold", "true", "there", "exists", "us", "to", "chosen", "later", "as", "in", "of", "we", "case"),
    *("moment", "both", "whose", "error", "size", "subset", "member", "element", "again", "other", "hand", "on"),
}
SIGNS = {"positive": "> 0", "nonnegative": ">= 0", "non-negative": ">= 0", "negative": "< 0", "natural": ">= 0"}
JOINS = r"\b(?:and|or|with|that|satisf\w+|where|which|whose|having|has|have|so)\b"


class Mood(Enum):
    FIX = auto()  # "Fix", "For every": a name that was fixed before is fixed anew
    LET = auto()  # "Let", "Take": likewise, and an equation defines
    MENTION = auto()  # "for every" in passing, "there is": only a new name is fixed
    SUPPOSE = auto()  # "Suppose", "If": the conditions are on the paragraph, and not on a name


@dataclass
class Clause:
    known: Names
    marks: Marks
    notes: Notes
    mood: Mood
    is_required: bool = False  # whether a formula in it that cannot be read is a slip
    cases_of: str | None = None  # the variable of an induction, of which "let n = 0" is a case
    conditions: list[Written] = field(default_factory=list)  # those that are on no fixed name
    subjects: list[str] = field(default_factory=list)  # the names that it fixes, as they were typed
    taken: set[str] = field(default_factory=set)  # the marks of the formulas that it has dealt with
    words: list[str] = field(default_factory=list)
    _waiting: list[str] = field(default_factory=list)  # names that have not been given a collection yet
    _defined: str | None = None

    def read(self, clause: str) -> None:
        wordings = Wordings(self.known, self.marks)
        rewritten = wordings.as_formulas(clause)
        if self.mood is Mood.LET:
            rewritten = wordings.as_definitions(rewritten)
        self.taken = set(re.findall(FORMULA, clause))
        gaps, formulas = re.split(FORMULA, rewritten), re.findall(FORMULA, rewritten)
        self.words = re.findall(r"[A-Za-z][\w-]*", gaps[0])
        for number, mark in enumerate(formulas):
            if number and not self._goes_on(gaps[number], mark):
                self.taken -= set(formulas[number:])
                break
            self.words += re.findall(r"[A-Za-z][\w-]*", gaps[number + 1])
            self._formula(self.marks.formula(mark), is_alternative="or" in gaps[number].split())
        with self.notes.reading(0, is_required=False):
            self._declare_by_nouns()
            self._adjectives(wordings)
        if re.search(SIGNS_IN_WORDS, clause):
            self.notes.has_unread = True

    def _goes_on(self, gap: str, mark: str) -> bool:
        """In "for every $g$, $a(g) < 1$" the second formula is what is said, and no condition."""
        if re.search(JOINS, gap) or re.fullmatch(r"\s*\(\s*", gap):
            return True
        formula = self.marks.formula(mark)
        first = name_in(formula.split(f"{DEFINES}|{RELATION}")[0].text)
        is_introduced = formula.has(DEFINES) or (first is not None and not self.known.is_known(first))
        is_fixed_again = self.is_required and formula.has(MEMBER) and first not in (None, *self.subjects)
        return is_fixed_again or is_introduced or bool(self._waiting and first)

    def _formula(self, formula: Text, is_alternative: bool) -> None:
        parts = (
            [formula]
            if formula.has(r"[∀∃]|\\forall|\\exists")
            else formula.split(r"[,;]|:(?!=)|\\text\{ *and *\}")[::2]
        )
        for part in parts:
            is_required = part.has(DEFINES) or (self.is_required and part.has(RELATION))
            with self.notes.reading(part.offset, is_required=is_required):
                self._part(part, is_alternative)

    def _part(self, part: Text, is_alternative: bool) -> None:
        if name := name_in(part.text):
            if self.mood is Mood.SUPPOSE and self.known.is_known(name):
                if self.known.vocabulary().sort(tree := self.known.read(part.text)) == self.known.vocabulary().sort(
                    TRUE
                ):
                    self._condition(tree, is_alternative)  # an event that has a name
            else:
                self._waiting.append(name)
            return
        sides = part.split(f"{DEFINES}|{RELATION}")
        name = name_in(sides[0].text) if len(sides) > 1 else None
        if name and len(sides) > 2 and (best := re.fullmatch(BEST, part.cut(sides[2].offset - part.offset).text)):
            self._best(name, best)
        elif (definition := definition_in(part)) and self._defines(definition):
            self._define(definition, part.offset)
        elif name and len(sides) == 3 and re.fullmatch(MEMBER, sides[1].text) and self._may_fix(name):
            for subject in [*self._take_waiting(), name]:
                self._member(subject, sides[1].text, sides[2].text)
        elif part.has(r"~|∼|\\sim\b"):
            self._waiting.clear()  # "S ~ D^m" only recalls how the sample is drawn
        elif len(sides) > 1 or "(" in part.text:
            self._comparison(part, sides, is_alternative)

    def _take_waiting(self) -> list[str]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def _defines(self, definition: Definition) -> bool:
        name = definition.head.whole_name
        if definition.is_marked:
            return True
        if self.mood is not Mood.LET or name in (*self.subjects, self.cases_of):
            return False
        return not (
            definition.head.parameters and (self.subjects or self._waiting) and not is_new(definition.head, self.known)
        )

    def _define(self, definition: Definition, offset: int) -> None:
        head = definition.head
        is_of_the_model = (
            head.whole_name in ("S", "h", "c", "H", "error", "empirical_error") and self.known.scope.has_model
        )
        is_required = definition.is_marked or (self.is_required and not is_of_the_model)
        with self.notes.reading(offset, is_required=is_required):
            self.notes.defined(offset, define(self.known, head, definition.body.text))
            self._defined = self.known.meant(head.whole_name)

    def _may_fix(self, name: str) -> bool:
        if name in self.subjects:
            return False
        if self.mood in (Mood.FIX, Mood.LET) or not self._is_declared(name):
            return True
        return self.mood is Mood.SUPPOSE and name == "h" and name not in self.known.aliases

    def _is_declared(self, name: str) -> bool:
        return self.known.meant(name) in self.known.scope.names()

    def _is_the_models_own(self, name: str) -> bool:
        """Whether the words only recall what the model calls so, as in "let h be what the learner returns"."""
        if not self.known.scope.has_model or name in self.known.statement.scope.variables:
            return False
        return name == "c" or (name == "h" and re.search(OF_THE_LEARNER, " ".join(self.words)) is not None)

    def _member(self, name: str, sign: str, whole: str) -> None:
        numbers, interval = re.fullmatch(NUMBER_SETS, whole), re.fullmatch(INTERVAL, whole)
        if numbers and (whole.startswith(("\\", "ℕ", "ℤ", "ℝ")) or not self.known.is_known(numbers["letter"])):
            self._number(name, "real" if numbers["letter"] in "Rℝ" else "int", _bounds_of(name, numbers))
        elif interval and len(ends := Text(interval["ends"], 0).split(",")) == 3:
            self._number(name, "real", list(_between(name, interval, ends[0].text, ends[2].text)))
        else:
            over = self.known.read(whole)
            self._fix(name, over if re.fullmatch(r"∈|\\?in", sign) else call("subsets", over))

    def _fix(self, name: str, over: Written) -> None:
        declared = {var.name: collection for var, collection in self.known.statement.declared}
        if self._is_the_models_own(name) or (name == "S" and over in (call("samples", Name("m")), Name("S"))):
            self.known.release(name)
            return
        if name in declared and declared[name] == self.known.term(over, None):
            self.known.release(name)
            self.known.forget(name)
        else:
            self.known.fix(name, over)
        self.subjects.append(name)

    def _number(self, name: str, kind: str, bounds: list[str]) -> None:
        if self._is_new_number(name):
            self.known.fix(name, Name(kind))
            self.subjects.append(name)
        for bound in bounds:
            self._condition(self.known.statement_in(bound), is_alternative=False)

    def _is_new_number(self, name: str) -> bool:
        meant = self.known.meant(name)
        if (
            name in self.subjects
            or meant in self.known.statement.scope.variables
            or (name == "m" and self._is_declared("m"))
        ):
            return False
        if not self._is_declared(name):
            return name != "e" and len(name) < 8
        is_fixed_number = meant in self.known.fixed and self.known.scope.variables[meant].sort in NUMERIC
        is_hidden = meant in ("c", "h", "C", "E") and self.known.vocabulary().sort(Name(meant)) not in NUMERIC
        is_free_again = is_fixed_number or is_hidden or (meant in self.known.lets and bool(self._nouns_of_numbers()))
        return self.mood in (Mood.FIX, Mood.LET) and not self.subjects and is_free_again

    def _nouns_of_numbers(self) -> list[str]:
        return [NOUNS[word] for word in self.words if NOUNS.get(word) in ("int", "real")]

    def _kind_of_number(self, name: str) -> str:
        said = self._nouns_of_numbers()
        return said[0] if said else "int" if name.partition("_")[0] in WHOLE_LETTERS else "real"

    def _comparison(self, part: Text, sides: list[Text], is_alternative: bool) -> None:
        """A condition, which may bring in numbers, as "0 < t < 1" and "i, j >= 1" do."""
        lone = [name for side in sides[::2] if (name := name_in(side.text))]
        is_ordered = len(sides) > 1 and not part.has(MEMBER)
        others = (
            self._take_waiting() if is_ordered and lone and name_in(sides[0].text) not in (None, *self._waiting) else []
        )
        self._declare_by_nouns(part.text)
        if is_ordered:
            new = [name for name in lone if not self._is_declared(name)]
            for name in [*others, *(new or lone[:1])]:
                self._number(name, self._kind_of_number(name), [])
        subject = self.subjects[-1] if self.subjects else "h"
        for other in others:
            self._condition(self.known.statement_in(other + part.text[len(sides[0].text) :]), is_alternative=False)
        text = part.text.replace(SUBJECT, subject)
        for letter in re.findall(r"\(\s*([fg])\s*\)", text):
            if (
                not self._is_declared(letter)
                and self.known.scope.has_model
                and not re.search(rf"{letter}\s*(?:{MEMBER})", text)
            ):
                self._fix(letter, Name("H"))
        self._condition(self.known.statement_in(text), is_alternative)

    def _condition(self, tree: Written, is_alternative: bool) -> None:
        subjects = [self.known.meant(name) for name in self.subjects]
        if not subjects and (self.mood is Mood.MENTION or self._defined):
            self.notes.has_unread = True
        elif self.mood is Mood.SUPPOSE or not subjects:
            self.conditions.append(
                Form("or", (self.conditions.pop(), tree)) if is_alternative and self.conditions else tree
            )
        else:
            mentioned = [name for name in subjects if name in self.known.mentioned([tree])]
            for name in mentioned[-1:] or subjects:
                self.known.suppose_of(name, tree, is_alternative)

    def _declare_by_nouns(self, condition: str = "") -> None:
        """Fix the names that stand alone, as in "a hypothesis $g$"."""
        nouns = [NOUNS[word] for word in self.words if word in NOUNS]
        for name in self._take_waiting():
            if self._is_declared(name) and not self._is_fixed_again(name, nouns, condition):
                continue
            usual = (
                {"f": "H", "g": "H", "h": "H", "x": "X"}.get(name.partition("_")[0])
                if self.known.scope.has_model
                else None
            )
            is_number = any(word in SIGNS or word.startswith("number") for word in self.words)
            kind = nouns[0] if nouns else None if is_number else usual
            if kind in ("H", "X") and self.known.scope.has_model:
                self._fix(name, Name(kind))
            elif kind or is_number or (name[0].islower() and all(word in PLAIN for word in self.words)):
                self._number(name, kind or self._kind_of_number(name), [])

    def _is_fixed_again(self, name: str, nouns: list[str], condition: str) -> bool:
        """In "for every such $g$" it is the same g as before."""
        if self.mood not in (Mood.FIX, Mood.LET) or ("such" in self.words[:3] and "that" not in self.words):
            return False
        if name == "h" and name not in self.known.aliases:
            return True
        has_news = bool(condition) or any(Wordings(self.known, self.marks).said_of(word, name) for word in self.words)
        is_member = self.known.vocabulary().sort(Name(self.known.meant(name))) not in NUMERIC
        is_plain = bool(nouns) and all(word in PLAIN or word in NOUNS for word in self.words)
        return (
            is_member
            and (has_news or is_plain)
            and self.known.meant(name) in (*self.known.fixed, *self.known.statement.scope.variables)
        )

    def _adjectives(self, wordings: Wordings) -> None:
        others = [word for word in self.words if (word.lower() not in PLAIN and word not in NOUNS) or word in SIGNS]
        if self._defined and not self.subjects:
            if named := re.search(
                r"(?:of|the) (?:all |the )?([\w-]+) (?:hypotheses|ones|points|concepts)", " ".join(self.words)
            ):
                self.known.adjectives[named[1]] = self._defined
            return
        if self.subjects and re.search(LEAST_ERROR, " ".join(self.words)) and not self.conditions:
            name = self.known.meant(self.subjects[0])
            if not self.known.fixed[name].conditions:
                rival = Name(self.known.new_name("g") if "g" in (name, *self.known.scope.lets) else "g")
                is_least = Form("<=", (call("error", Name(name)), call("error", rival)))
                self.known.suppose_of(name, Loop("all", rival, Name("H"), TRUE, is_least))
            return
        for word in others:
            said = [
                f"{name} {SIGNS[word]}" if word in SIGNS else wordings.said_of(word, name) for name in self.subjects
            ]
            if word == "distinct" and len(self.subjects) == 2:
                said = [" != ".join(self.subjects)]
            if not said or None in said or "not" in others:
                self.notes.has_unread = self.notes.has_unread or bool(self.subjects) or self.mood is Mood.SUPPOSE
                continue
            for formula in filter(None, said):
                self._condition(self.known.statement_in(formula), is_alternative=False)

    def _best(self, name: str, best: re.Match[str]) -> None:
        r"""g := \arg\min_{f \in H} error(f) fixes any member at which the least is reached."""
        extreme = self.known.read(rf"\{best['op']}_{{{best['member']}}} ({best['body']})")
        if not isinstance(extreme, Loop):
            raise InputError("it is not clear what is made least", r"write \arg\min_{g \in H} error(g)", code="syntax")
        if name == "h" and name not in self.known.aliases:
            return  # which recalls what the learner returns
        var = Name(self.known.fix(name, extreme.over))
        self.subjects.append(name)
        own, where = (self.known.with_value(part, extreme.var.id, var) for part in (extreme.body, extreme.where))
        is_best = Form("<=" if best["op"] == "min" else ">=", (own, extreme.body))
        for condition in [where, Loop("all", extreme.var, extreme.over, extreme.where, is_best)]:
            if condition != TRUE:
                self.known.suppose_of(var.id, condition)


def _bounds_of(name: str, numbers: re.Match[str]) -> list[str]:
    bound = numbers["bound"] or ""
    if bound == "+" or re.fullmatch(r">\s*0", bound):
        return [f"{name} > 0"]
    return [f"{name} >= {bound[-1:] or 0}"] if bound or numbers["letter"] in "Nℕ" else []


def _between(name: str, interval: re.Match[str], low: str, high: str) -> Iterator[str]:
    if not re.search("infty|∞", low):
        yield f"{low} {'<' if interval['left'] == '(' else '<='} {name}"
    if not re.search("infty|∞", high):
        yield f"{name} {'<' if interval['right'] == ')' else '<='} {high}"
