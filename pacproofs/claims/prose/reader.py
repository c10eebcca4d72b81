"""Going through the sentences of a proof, and acting on the words that carry its logic."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pacproofs.claims.prose import cues
from pacproofs.claims.prose.argument import Argument, Goal
from pacproofs.claims.prose.cases import Kind
from pacproofs.claims.prose.defining import Definition, Head, define, definition_in, is_new, name_in, name_the_draws
from pacproofs.claims.prose.displays import Assertion, Display, read_display
from pacproofs.claims.prose.drafts import Draft
from pacproofs.claims.prose.fixing import Clause, Mood
from pacproofs.claims.prose.links import links_of
from pacproofs.claims.prose.names import Names
from pacproofs.claims.prose.notes import Notes
from pacproofs.claims.prose.outline import ARROW, DEFINES, MEMBER, RELATION, Text
from pacproofs.claims.prose.reasons import Reasons
from pacproofs.claims.prose.sentences import (
    DISPLAY,
    FIRST_INLINE,
    FORMULA,
    INLINE,
    SIGNS_IN_WORDS,
    Break,
    Marks,
    Sentence,
    sentences_of,
)
from pacproofs.claims.prose.spans import cited_in_remark, pieces_of
from pacproofs.claims.prose.wordings import SUBJECT, Wordings
from pacproofs.claims.prose.written import Formula, Piece, WrittenProof
from pacproofs.core.formula.written import Written
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError

DRAWS = r"(?s)(?:S\s*=\s*)?\W*([a-z])_\{?1\b.*(?:dots|\.\.\.|…).*\1_\{?m\W*"
OF_A_CHAIN = r"\\?(?:Pr|mathbb|E\b|sum|mass|integral)"  # what is defined, where a chain may go on from it


class ProofReader:
    def __init__(self, text: str, statement: Statement) -> None:
        self.text, self.pieces, self.marks = text, pieces_of(text), Marks()
        self.known, self.notes = Names(statement, text), Notes(text)
        self.argument = Argument(self.known, self.notes)
        self.taken: set[str] = set()  # the marks of the formulas that a clause has dealt with
        self.reasons = Reasons()  # those that the words have given since the last display
        self.words = ""  # of the sentence that is being read
        self.offset = 0  # of the last formula so far
        self.seeks_a_contradiction = False  # from the next supposition

    def read(self) -> WrittenProof:
        sentences = list(sentences_of(self.pieces, self.marks))
        with_cases = [number for number, sentence in enumerate(sentences) if re.match(r"(?i)case\b", sentence.words)]
        for number, sentence in enumerate(sentences):
            if sentence.before is not Break.NONE:
                self.argument.after(sentence.before, has_later_case=bool(with_cases) and with_cases[-1] >= number)
            self.sentence(sentence)
        drafts = self.argument.finished(self.reasons)
        self.point_to_tagged_displays(drafts)
        steps = tuple(draft.step(number) for number, draft in enumerate(drafts, 1))
        ids: dict[int | None, list[str]] = {}
        for draft, step in sorted(zip(drafts, steps, strict=True), key=lambda pair: pair[0].source.offset):
            ids.setdefault(draft.display, []).append(step.table.id)
        pieces = tuple(self.with_readings(piece, ids) for piece in self.pieces)
        slips = tuple(slip for _, slip in sorted(self.notes.slips.items()))
        return WrittenProof(self.text, self.known.lets, steps, slips, pieces)

    def point_to_tagged_displays(self, drafts: list[Draft]) -> None:
        """Words such as "by (2)" name the steps that a link uses."""
        tags = {piece.offset: piece.tag for piece in self.pieces if isinstance(piece, Formula) and piece.is_display}
        for place, draft in enumerate(drafts):
            earlier = enumerate(drafts[:place] if draft.tags else (), 1)
            if uses := [str(number) for number, other in earlier if tags.get(other.display or -1) in draft.tags]:
                draft.hints["uses"] = uses

    def with_readings(self, piece: Piece, ids: dict[int | None, list[str]]) -> Piece:
        if not isinstance(piece, Formula):
            return piece
        inside = range(piece.offset, piece.offset + len(piece.typed) + 1)
        lets = tuple(head for offset, heads in self.notes.lets.items() if offset in inside for head in heads)
        slip = next((slip for offset, slip in self.notes.slips.items() if offset in inside), None)
        return replace(piece, steps=tuple(ids.get(piece.offset, ())), lets=lets, slip=slip)

    def sentence(self, sentence: Sentence) -> None:
        self.seeks_a_contradiction |= bool(re.search(cues.SEEKS_A_CONTRADICTION, sentence.words))
        self.words = self.with_dollars(re.sub(cues.ASIDES, "", sentence.words))
        if re.search(cues.ENDS_CASES, self.words):
            self.argument.cases.drop(lambda condition: not condition.is_to_be_refuted)
        elif re.match(cues.MOVES_ON, self.words):
            self.argument.cases.drop(lambda condition: condition.is_stale and condition.kind is not Kind.CASE)
        if re.search(cues.SPEAKS_OF_THE_LEARNER, self.words):
            self.argument.doubts_h = True
        explains = self.argument.last and re.match(cues.EXPLAINS, self.words) and not re.search(DISPLAY, self.words)
        before, self.reasons = self.reasons, Reasons()
        place, has_display = 0, False
        while match := cues.CUE.search(self.words, place):
            self.hear(self.words[place : match.start()])
            if match.lastgroup == "display" and match[0] not in self.taken:
                self.reasons, before, has_display = before + self.reasons, Reasons(), True
            place = max(match.end(), getattr(self, match.lastgroup or "")(match))
        self.hear(self.words[place:])
        if has_display or explains:
            self.argument.explain_last(self.reasons)
        self.reasons = before if has_display else before + self.reasons

    def with_dollars(self, words: str) -> str:
        """The formulas of a sentence such as "Fix g in H with error(g) > eps", whose writer left the dollars out."""
        match = re.match(cues.WITHOUT_DOLLARS, words)
        if not match or not re.search(rf"{SIGNS_IN_WORDS}|\b\w in [A-Z]\b", match[2]):
            return words
        offset = max(self.text.find(match[2][:12], self.offset), self.offset)
        marked = self.marks.among_words(Text(match[2], offset), self.known.is_symbol)
        return f"{match[1]}{marked} {words[match.end() :]}"

    def hear(self, words: str) -> None:
        self.reasons.hear(words)
        if re.search(SIGNS_IN_WORDS, words):
            self.notes.has_unread = True

    def clause_at(self, start: int) -> str:
        rest = self.words[start:]
        end = re.search(cues.CLAUSE_END, rest, re.IGNORECASE)
        assert end
        return rest[: end.start()]

    def clause(self, words: str, mood: Mood, is_required: bool = False) -> Clause:
        cases_of = self.argument.induction.variable if self.argument.induction else None
        clause = Clause(self.known, self.marks, self.notes, mood, is_required, cases_of)
        range_ = re.search(rf"(?<={FORMULA}),? for (?:{cues.EVERY} |some )?(?={INLINE})", words)
        if range_ and mood in (Mood.LET, Mood.SUPPOSE):
            is_inside = Wordings(self.known, self.marks).as_formulas(words) != words and mood is Mood.SUPPOSE
            is_abbreviation = name_in(self.marks.formula(words[range_.start() - 1]).text) is not None
            if not is_inside and not is_abbreviation:
                self.clause(words[range_.end() :], Mood.MENTION)
                words = words[: range_.start()]
        clause.read(words)
        self.taken |= clause.taken
        if "h" in clause.subjects:
            self.argument.has_fixed_h()
        return clause

    def fix(self, match: re.Match[str]) -> int:
        opener, words = match[0].lower(), self.clause_at(match.end())
        is_every = opener.startswith(("for", "given", "there"))
        is_in_passing = is_every and match.start() > 0 and not re.search(DISPLAY, self.words[match.end() :])
        mood = Mood.FIX if is_every else Mood.LET
        if is_in_passing or opener.startswith("there"):
            mood = Mood.MENTION
        clause = self.clause(words, mood, is_required=opener in ("fix", "let", "define"))
        self.argument.suppose(clause.conditions, Kind.ALTERNATIVE if is_every else Kind.SUPPOSITION)
        return match.end()

    def for_a_value(self, match: re.Match[str]) -> int:
        r"""In "for $g \in H$" a name is fixed, and "for $n = 0$" is a case."""
        formula = self.marks.formula(self.words[match.end() + 1])
        sides = [name_in(side.text) for side in formula.split(RELATION)[::2]]
        is_case = not formula.has(MEMBER) and all(self.known.is_known(name) for name in sides if name)
        if is_case and match.start() > 0 and not re.search(DISPLAY, self.words[match.end() :]):
            return match.end()
        return self.suppose(match) if is_case else self.fix(match)

    def suppose(self, match: re.Match[str]) -> int:
        opener = match[0].lower()
        words = self.clause_at(match.end())
        if opener.startswith(("case", "base", "induct")) and not re.search(FORMULA, words):
            label = re.compile(rf"[^:]{{0,12}}:(?= ?{INLINE})").match(self.words, match.end())
            words = self.clause_at(label.end()) if label else ""
        is_supposition = opener.startswith(("suppos", "assum"))
        if not is_supposition and not re.match(rf" ?{DISPLAY},? then", self.words[match.end() :]):
            words = re.split(DISPLAY, words)[0]
        if is_supposition:
            words = re.sub(rf"(?<={INLINE}),(?= {INLINE})", " and", words)
        clause = self.clause(words, Mood.SUPPOSE, is_required=is_supposition and not self.argument.induction)
        if is_supposition:
            kind = Kind.SUPPOSITION
        else:
            kind = Kind.CASE if re.match(r"(?i)(?:base )?case", self.words) else Kind.ALTERNATIVE
        replaces = re.search(cues.REPLACES, self.words[: match.end() + 10])
        self.argument.suppose(clause.conditions, kind, replaces=bool(replaces))
        if self.seeks_a_contradiction and is_supposition and clause.conditions:
            self.argument.cases.mark_for_refuting()
            self.seeks_a_contradiction = False
        return match.end()

    def deny_the_claim(self, match: re.Match[str]) -> int:
        """As in "Suppose not"."""
        self.argument.deny_the_claim()
        self.seeks_a_contradiction = False
        return match.end()

    def contradiction(self, match: re.Match[str]) -> int:
        self.argument.cases.contradiction()
        return match.end()

    def bare_case(self, match: re.Match[str]) -> int:
        """A formula alone after the heading of a case, as in "Case 1. $n = 0$."."""
        if self.argument.awaits_case:
            self.argument.suppose(self.clause(match[0], Mood.SUPPOSE).conditions, Kind.CASE)
        return self.inline(match)

    def case(self, match: re.Match[str]) -> int:
        self.argument.cases.drop(lambda old: old.kind is not Kind.SUPPOSITION or old.is_stale)
        self.argument.awaits_case = True
        return self.suppose(match)

    def otherwise(self, match: re.Match[str]) -> int:
        if not self.argument.cases.otherwise():
            self.notes.has_unread = True
        return match.end()

    def call(self, match: re.Match[str]) -> int:
        """As in "Call $g$ bad if $error(g) > eps$"."""
        wordings = Wordings(self.known, self.marks)
        words = self.clause_at(match.end())
        formulas = re.findall(FORMULA, rewritten := wordings.as_formulas(words))
        if not formulas or wordings.said_of(match["adjective"], "g"):
            return match.end()
        body = " and ".join(f"({self.marks.formula(mark).text})" for mark in formulas)
        body = body.replace(") and (", ") or (") if " or " in rewritten and " and " not in rewritten else body
        subject = re.search(INLINE, match[0])
        letters = re.findall(r"\(\s*([a-z])\s*\)", body)
        name = name_in(self.marks.formula(subject[0]).split(MEMBER)[0].text) if subject else next(iter(letters), "g")
        offset = self.marks[formulas[0]].offset
        with self.notes.reading(offset, is_required=False):
            head = Head(match["adjective"], (), (name or "g",))
            self.notes.defined(offset, define(self.known, head, body.replace(SUBJECT, name or "g")))
            self.taken |= set(re.findall(FORMULA, match[0] + words))
        return match.end()

    def induction(self, match: re.Match[str]) -> int:
        variable = match["variable"] and name_in(self.marks.formula(match["variable"]).text.strip("|"))
        self.argument.announce_induction(variable or match["letter"], self.place_of(match))
        return match.end()

    def place_of(self, match: re.Match[str]) -> int:
        """Where these words stand in the text."""
        found = self.text.find(match[0].split()[0], self.offset)
        return found if found >= 0 else self.offset

    def base(self, match: re.Match[str]) -> int:
        self.argument.begin_base(self.place_of(match))
        return self.case(match)

    def inductive_step(self, match: re.Match[str]) -> int:
        self.argument.begin_step(self.place_of(match))
        return match.end()

    def assume_the_claim(self, match: re.Match[str]) -> int:
        """As in "Assume that the claim holds for some $k >= 0$"."""
        induction = self.argument.begin_step(self.place_of(match))
        words = self.clause_at(match.end())
        marks = re.findall(INLINE, words)
        self.taken |= set(marks)
        with self.notes.reading(self.offset, is_required=False):
            if marks:
                formula = self.marks.formula(marks[0])
            else:
                formula = Text(words.split()[-1] if words.split() else "", self.offset)
            self.argument.assume_the_claim(induction, formula, is_strong=bool(re.search(r"\b(?:all|every)\b", words)))
        if stated := re.compile(cues.SPELLS_OUT).match(self.words, match.end() + len(words)):
            self.taken.add(stated[1])  # which spells the hypothesis out
        self.taken |= set(re.findall(DISPLAY, words))
        return match.end() + len(words)

    def end_induction(self, match: re.Match[str]) -> int:
        self.argument.end_induction()
        return match.end()

    def derivative(self, match: re.Match[str]) -> int:
        self.reasons.hear(match[0])
        self.reasons.on = name_in(self.marks.formula(match[0][-1]).text)
        return match.end()

    def citation(self, match: re.Match[str]) -> int:
        name, self.offset = self.marks[match[0]]
        self.reasons.cite(name)
        if name == "induction":
            self.argument.announce_induction(None, self.offset)
        values = re.compile(cues.VALUES).match(self.words, match.end())
        for mark in re.findall(INLINE, values[1]) if values else ():
            definitions = [definition_in(part) for part in self.marks.formula(mark).split("[,;]")[::2]]
            for definition in filter(None, definitions):
                self.taken.add(mark)
                self.reasons.values.append(definition)
                self.argument.cited_values[definition.head.whole_name] = definition
        return values.start(1) if values and values[1][0] in self.taken else match.end()

    def define_if_new(self, definition: Definition, offset: int) -> bool:
        """The displays may use a name that the words only give a value in passing."""
        if is_new(definition.head, self.known):
            with suppress(InputError):
                head = define(self.known, definition.head, definition.body.text)
                self.notes.defined(offset, head)
                return True
        return False

    def inline(self, match: re.Match[str]) -> int:
        formula = self.marks.formula(match[0])
        self.offset = max(self.offset, formula.offset)
        if match[0] in self.taken:
            return match.end()
        definition = definition_in(formula)
        if draws := re.fullmatch(DRAWS, formula.text):
            name_the_draws(self.known, draws[1])
        elif definition and definition.is_marked:
            self.clause(match[0], Mood.LET)
        elif not formula.has(f"{RELATION}|{ARROW}") or formula.has(r"\\mapsto|↦"):
            self.reasons.terms.append(formula.text)
        elif not (definition and self.define_if_new(definition, formula.offset)):
            self.notes.has_unread = self.notes.has_unread or not self.argument.recalls_a_premise(formula.text)
        return match.end()

    def display(self, match: re.Match[str]) -> int:
        typed = self.marks[match[0]]
        self.offset = typed.offset + len(typed.text)
        if match[0] in self.taken:
            return match.end()
        before = re.split(DISPLAY, self.words[: match.start()])[-1]
        trailing, end = self.condition_after(match.end())
        goal, is_defining = self.goal_after(before), bool(re.search(cues.INTRODUCES, before))
        self.argument.begin_display()
        with self.notes.reading(typed.offset):
            display = read_display(typed, self.known.is_known)
            for assertion in display.assertions:
                self.assertion(display, assertion, trailing, typed.offset, goal, is_defining)
        if self.argument.last:
            self.reasons = Reasons()
        return end

    def condition_after(self, end: int) -> tuple[list[str], int]:
        """Any phrase such as "for all $g \\in H$" after the display that ends here, and where that ends."""
        after = re.compile(cues.AFTER_A_DISPLAY).match(self.words, end)
        if not after:
            return [], end
        clause = self.clause_at(after.end())
        stop = after.end() + len(clause)
        is_attached = not after[0].startswith(",") and after["opener"] in ("for", "where", "with")
        if re.match(cues.LEADS_TO_A_DISPLAY, self.words[stop:]) and not is_attached:
            return [], end
        return [after["opener"] + clause], stop

    def goal_after(self, words: str) -> Goal:
        """Whether a display after these words is said before it is proved."""
        if re.search(cues.BY_INDUCTION, self.words):
            return Goal.OF_INDUCTION
        if not re.search(cues.ANNOUNCES, words) or re.search(cues.CONCLUDES, words):
            return Goal.NONE
        return Goal.LAST if re.search(cues.LEAVES_FOR_LAST, words) else Goal.NEXT

    def assertion(
        self, display: Display, assertion: Assertion, trailing: list[str], place: int, goal: Goal, is_defining: bool
    ) -> None:
        statement = display.text_of(assertion)
        phrases = [*(self.marks.among_words(words, self.known.is_symbol) for words in assertion.conditions), *trailing]
        with self.notes.reading(statement.offset), self.known.for_a_while():
            conditions = [condition for phrase in phrases for condition in self.beside_a_display(phrase)]
            definition = definition_in(statement)
            if definition and self.defines(definition, is_defining):
                self.define_in_display(statement, definition, conditions, place, goal)
            else:
                links = links_of(statement, self.argument.last_side)
                self.argument.chain(links, conditions, place, goal, self.reasons_in(display, statement))

    def defines(self, definition: Definition, is_introduced: bool) -> bool:
        """After a word such as "define", an equation may give a name that is in use another meaning."""
        if definition.is_marked or is_new(definition.head, self.known):
            return True
        name = self.known.meant(definition.head.whole_name)
        is_variable = name in self.known.statement.scope.variables or name in ("m", "h", "S", "H")
        is_free = not is_variable and name not in self.known.scope.lets
        return is_introduced and is_free and not definition.head.parameters

    def define_in_display(
        self, statement: Text, definition: Definition, conditions: list[Written], place: int, goal: Goal
    ) -> None:
        """In "p := Pr(A) = 1 - q <= 1" a chain goes on from what is defined."""
        sides = definition.body.split(RELATION)
        is_chain = len(sides) > 1 and not definition.head.parameters and re.match(OF_A_CHAIN, sides[0].text)
        head, body = statement.split(f"{DEFINES}|=")[0].text, sides[0].text if is_chain else definition.body.text
        mark = self.marks.add(FIRST_INLINE, Text(f"{head} := {body}", statement.offset))
        self.clause(mark, Mood.LET, is_required=True)
        self.argument.last_side = head
        if is_chain:
            self.argument.chain(links_of(definition.body, ""), conditions, place, goal, lambda _: self.reasons)

    def beside_a_display(self, phrase: str) -> list[Written]:
        """Act on "for all g in H", "whenever t > 0" or "where p := ...", and give the conditions."""
        opening = re.match(f"(?i)(?:for|{cues.CONDITIONS})?", phrase)
        assert opening
        opener, rest = opening[0].lower(), phrase[opening.end() :]
        formulas = [self.marks.formula(mark) for mark in re.findall(INLINE, rest)]
        if re.match(r"(?i)for some", phrase):
            cure = r"write \exists g \in H: ... before it"
            raise InputError("'for some' is not read after a formula", cure, code="syntax")
        if opener in ("where", "with"):
            return self.where(rest, formulas)
        has_a_member = opener == "for" and any(formula.has(MEMBER) for formula in formulas)
        is_every = not opener or has_a_member or re.match(rf"(?i)for {cues.EVERY}", phrase)
        return self.clause(rest, Mood.FIX if is_every else Mood.SUPPOSE).conditions

    def where(self, words: str, formulas: list[Text]) -> list[Written]:
        """After a display, "where" defines a name, or else it only gives a reason."""
        for definition in filter(None, map(definition_in, formulas)):
            is_fixed = self.known.meant(definition.head.whole_name) in self.known.fixed
            if definition.is_marked or is_fixed or is_new(definition.head, self.known):
                return self.clause(words, Mood.LET).conditions
        if re.match(rf" {INLINE} (?:is|denotes) the (?:set|event)", words):
            self.clause(words, Mood.LET)
        else:
            self.reasons.hear(words)
            self.clause(words, Mood.MENTION)
        return []

    def reasons_in(self, display: Display, statement: Text) -> Callable[[int], Reasons]:
        """The reasons for the link at each place. A remark is for the link that it stands on, or the one before."""
        signs = [part.offset for part in display.body.split(RELATION)[1::2]]
        own: dict[int, Reasons] = {}
        for remark in display.remarks:
            is_above = [sign for sign in signs if 0 <= sign - remark.offset - len(remark.text) <= 2]
            earlier = [sign for sign in signs if sign < remark.offset]
            reasons = own.setdefault((is_above or earlier[-1:] or signs or [0])[0], Reasons())
            reasons.hear(remark.text)
            for name in cited_in_remark(remark.text):
                reasons.cite(name)
            if re.search(cues.HYPOTHESIS, remark.text):
                self.argument.begin_step(remark.offset)
        if re.search(cues.HYPOTHESIS, self.words, re.IGNORECASE):
            self.argument.begin_step(statement.offset)
        return lambda offset: self.reasons + own.get(offset, Reasons())
