"""The steps of a proof so far: under which conditions each link stands, and in which order they are checked."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto

from pacproofs.claims.prose.cases import Cases, Kind
from pacproofs.claims.prose.defining import Definition, define, name_in
from pacproofs.claims.prose.drafts import Draft, draft_of, give_reasons, presupposed
from pacproofs.claims.prose.induction import Induction, is_a_bound
from pacproofs.claims.prose.links import Link
from pacproofs.claims.prose.names import Names, conjunction, conjuncts
from pacproofs.claims.prose.notes import Notes
from pacproofs.claims.prose.outline import MEMBER, RELATION, Text
from pacproofs.claims.prose.reasons import Reasons
from pacproofs.claims.prose.sentences import Break
from pacproofs.claims.prose.written import Source, line_of
from pacproofs.claims.schema import MAX_ITEMS
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import Form, Loop, Name, Numeral, Written, names, walk
from pacproofs.core.logic.terms import Term
from pacproofs.errors import InputError
from pacproofs.syntax.strict import ONE, strict

USUAL_COLLECTIONS = {"g": "H", "i": "range(1, m + 1)"}  # of a letter that is used and was never introduced


class Goal(Enum):
    """Whether a display is said before it is proved."""

    NONE = auto()
    NEXT = auto()  # "We claim that": its proof comes at once
    LAST = auto()  # "It suffices to show": its proof is all the rest
    OF_INDUCTION = auto()


class Argument:
    def __init__(self, known: Names, notes: Notes) -> None:
        self.known, self.notes, self.cases = known, notes, Cases(known)
        self.claim = parse(known.statement.wording.show)
        self.drafts: list[Draft] = []
        self.goals: list[tuple[Goal, list[Draft]]] = []  # those that wait for their proofs
        self.induction: Induction | None = None
        self.closing = Reasons()  # why the claim follows at the end
        self.closing_offset = len(notes.text.rstrip()) - 1
        self.last: list[Draft] = []  # the links of the last display
        self.last_side = ""
        self.cited_in_paragraph = Reasons()
        self.is_new_paragraph = True  # whether it has had no display yet
        self.awaits_case = False  # whether the heading of a case has not given its condition yet
        self.doubts_h = False  # whether a fixed h may have given way to the learner's
        self.is_h_new = False  # whether h was fixed since the last display
        self.in_hand: dict[str, None] = {}  # the fixed names that the steps of this paragraph have mentioned
        self.cited_values: dict[str, Definition] = {}  # a display may go on to use such a name
        self.count = 0

    def after(self, gap: Break, has_later_case: bool) -> None:
        self.cases.after(gap, has_later_case)
        if gap is Break.PARAGRAPH:
            if self.last and self.last[-1] in self.drafts and not self.induction:
                self._place_goals(lambda goal, _: goal is Goal.NEXT)
            self.cited_in_paragraph, self.in_hand = Reasons(), {}
        self.is_new_paragraph = True

    def has_fixed_h(self) -> None:
        self.doubts_h, self.is_h_new = False, True

    def begin_display(self) -> None:
        self.last, self.awaits_case = [], False

    def recalls_a_premise(self, typed: str) -> bool:
        """Whether a statement among the words says nothing that the steps lack."""
        with suppress(InputError):
            tree = self.known.read(typed)
            in_force = [condition for fixed in self.known.fixed.values() for condition in fixed.conditions]
            return tree in (self.claim, *in_force) or not any(map(self.cases.is_news, conjuncts(tree)))
        return False

    def suppose(self, trees: Sequence[Written], kind: Kind, replaces: bool = False) -> None:
        if not trees:
            return
        induction, tree = self.induction, conjunction(trees)
        assert tree is not None
        is_bound = all(map(is_a_bound, conjuncts(tree)))
        if induction and kind is Kind.SUPPOSITION and not is_bound and not induction.has_step:
            self.cases.drop(lambda old: old.is_used)
            induction.suppose(tree, induction.assumed_at(tree))
            return
        if induction and not induction.is_in_step:
            induction.note_the_first_case(tree)
        if self.awaits_case:
            kind, self.awaits_case = Kind.CASE, False
        self.cases.add(trees, kind, replaces)

    def deny_the_claim(self) -> None:
        self.cases.add([Form("not", (self.claim,))], Kind.SUPPOSITION)
        self.cases.mark_for_refuting()

    def announce_induction(self, variable: str | None, offset: int) -> None:
        if variable and not self.known.is_known(variable) and len(variable) == 1:
            self.known.fix(variable, Name("int"))
        if self.induction and self.induction.has_step:
            self.induction.typed = self.induction.typed or variable
            self._draw_the_conclusion(self.induction)
            self.induction.is_in_step = False
            self.cases.drop()
        elif self.induction:
            self.induction.typed = variable or self.induction.typed
        else:
            self.induction = Induction(self.known, offset, variable)

    def begin_base(self, offset: int) -> None:
        self.induction = self.induction or Induction(self.known, offset)
        self.induction.is_in_base, self.induction.is_in_step = True, False

    def begin_step(self, offset: int) -> Induction:
        induction = self.induction = self.induction or Induction(self.known, offset)
        if not induction.is_in_step:
            self.cases.drop(lambda old: old.is_used or _is_an_equation(old.tree))
            induction.is_in_base, induction.is_in_step, self.awaits_case = False, True, False
        return induction

    def assume_the_claim(self, induction: Induction, formula: Text, is_strong: bool) -> None:
        """The formula is "n", "n - 1", "k >= 0", "n = k", or for a strong induction "k < n"."""
        sides = formula.split(RELATION)
        if len(sides) == 3 and sides[1].text == "=":
            sides = sides[2:]
        name = name_in(sides[0].text)
        if name and is_strong and len(sides) == 3 and re.match(r"<|\\l|≤", sides[1].text):
            bound = self.known.read(sides[2].text)
            induction.assume_below(name, bound if sides[1].text in ("<", r"\lt") else Form("+", (bound, ONE)))
            return
        for letter in re.findall(r"(?<![\w\\])[a-z](?!\w)", sides[0].text):
            if not self.known.is_known(letter):
                self.known.fix(letter, Name("int"))
        induction.assume_for(self.known.read(sides[0].text))
        if len(sides) > 1 and not formula.has(MEMBER) and formula.split(RELATION)[1].text != "=":
            self.cases.add([self.known.statement_in(formula.text)], Kind.CASE)

    def end_induction(self) -> None:
        induction, self.induction = self.induction, None
        if induction is None:
            return
        self._draw_the_conclusion(induction)
        self.cases.drop()
        self.drafts += induction.goals
        is_stated = any(draft.hints.get("rule") == "induction" and self._is_the_claim(draft) for draft in self.drafts)
        is_of_the_claim = induction.variable in (*self.known.statement.scope.variables, "m")
        if not induction.goals and not is_stated and is_of_the_claim:
            self.closing, self.closing_offset = Reasons(["induction"], on=induction.variable), induction.offset

    def _draw_the_conclusion(self, induction: Induction) -> None:
        """An induction on a variable of the proof's own shows its hypothesis for every value, said or not."""
        if not induction.is_in_step or not induction.has_step or induction.goals:
            return
        if general := induction.general_result():
            tree, conditions = general
            last = self.drafts[-1]
            source = Source(last.source.offset, last.source.line, strict(tree), follows_unread_mathematics=True)
            self.drafts.append(draft := draft_of(self.known, tree, conditions, source, last.display))
            draft.hints.update(rule="induction", on=induction.variable)

    def chain(
        self,
        links: Sequence[Link],
        conditions: Sequence[Written],
        display: int,
        goal: Goal,
        reasons: Callable[[int], Reasons],
    ) -> None:
        self.count += len(links)
        if self.count >= MAX_ITEMS:
            error = InputError(
                f"the proof has more than {MAX_ITEMS - 1} steps", "make a lemma of a part", code="too-large"
            )
            raise error
        self.last_side = links[-1].last_side if links else ""
        self._settle_h(links)
        read: list[tuple[Link, Written, Term, list[Written]]] = []
        for link in links:
            with self.notes.reading(link.offset):
                tree = self._read(link.text)
                read.append((link, tree, self.known.term(tree), [*map(self.known.statement_in, link.premises)]))
        if not read:
            return
        trees, terms = [tree for _, tree, _, _ in read], [term for _, _, term, _ in read]
        if terms == [self.known.statement.show]:
            trees = [self.claim]
            self.cases.drop(lambda old: old.is_stale or old.is_to_be_refuted)
        hypothesis = self._hypothesis(trees, goal, links[0].continues)
        in_force = [*self.cases.on(trees, terms), *hypothesis, *filter(self.cases.is_news, conditions)]
        drafts = []
        for link, tree, _, premises in read:
            line = line_of(self.notes.text, link.offset)
            source = Source(link.offset, line, " ".join(link.text.split()), self.notes.has_unread, link.continues)
            drafts.append(draft := draft_of(self.known, tree, [*in_force, *premises], source, display))
            if others := presupposed(self.known, draft, self.in_hand):
                draft.narrowed = draft_of(self.known, tree, [*in_force, *premises], source, display, others)
            self.in_hand |= dict.fromkeys(draft.given)
            self._hint_at_induction(draft, goal)
            own = reasons(link.offset)
            give_reasons(self.known, draft, self.cited_in_paragraph + own)
            self.cited_in_paragraph += Reasons(
                cited=[name for name in own.cited if name not in self.cited_in_paragraph.cited],
                values=[value for value in own.values if value not in self.cited_in_paragraph.values],
            )
        self._add(drafts, goal)
        self.is_new_paragraph = False

    def _read(self, typed: str) -> Written:
        """A fact about numbers, such as 1 - x <= exp(-x), is meant for all of them. So is the k of an induction."""
        try:
            return self.known.read(typed)
        except InputError as error:
            name = error.diagnostic.terms.get("name", "")
            if error.diagnostic.code == "unknown-name" and name in self.cited_values:
                value = self.cited_values.pop(name)
                define(self.known, value.head, value.body.text)
                return self._read(typed)
            if error.diagnostic.code != "unknown-name" or len(name) != 1 or name in self.known.failures:
                raise
            others = self.known.mentioned([self.known.read(typed, {name: None})]) if name in "xyztu" else {"m"}
            if name == "k" and self.induction and self.induction.is_in_step:
                self.known.fix(name, Name("int"))
            elif name in USUAL_COLLECTIONS and self.known.scope.has_model:
                self.known.fix(name, parse(USUAL_COLLECTIONS[name]))
                self.notes.has_unread = True
            elif all(other == name or self.known.vocabulary().is_built_in(other) for other in others):
                self.known.fix(name, Name("real"))
                self.notes.has_unread = True
            else:
                raise
            return self.known.read(typed)

    def _settle_h(self, links: Sequence[Link]) -> None:
        """After "Fix h in H", h is the learner's again once the proof has moved on to all of H, or to the claim."""
        fixed = self.known.aliases.get("h")
        if fixed not in self.known.fixed:
            return
        is_first, self.is_h_new = self.is_h_new, False
        with suppress(InputError):
            trees = [self.known.read(link.text) for link in links]
            parts = [part for tree in trees for part in walk(tree)]
            chances = [part for part in parts if _is_a_probability(part) and fixed in names(part)]
            is_constant = any(not self._depends_on_the_sample(part) for part in chances)
            as_learners = {self.known.with_value(part, fixed, Name("h")) for part in chances}
            is_the_claims = any(part in as_learners for part in walk(self.claim))
            is_bound = any(isinstance(part, Loop) and part.var.id == "h" for part in parts)
            has_moved_on = is_the_claims or self.doubts_h or is_bound
            if is_constant or (has_moved_on and not is_first):
                self.known.release("h")
                self.notes.has_unread = self.notes.has_unread or not is_constant

    def _depends_on_the_sample(self, chance: Written) -> bool:
        event = chance.body if isinstance(chance, Loop) else chance.args[1] if isinstance(chance, Form) else chance
        return self.known.vocabulary().follows(event, "sample") or (isinstance(chance, Loop) and chance.var.id != "S")

    def _hypothesis(self, trees: Sequence[Written], goal: Goal, continues: bool) -> list[Written]:
        induction = self.induction
        if induction is None or not induction.is_in_step:
            return []
        if not continues and induction.is_left_by(trees, self.is_new_paragraph):
            self._draw_the_conclusion(induction)
            induction.is_in_step = False
            self.cases.drop()
            return []
        if induction.hypothesis is None:
            induction.assume_for(induction.neighbour_in(trees) or Name(induction.variable or ""))
        if not induction.has_step:
            induction.bounds = [
                part for old in self.cases.conditions for part in conjuncts(old.tree) if is_a_bound(part)
            ]
        induction.has_step = True
        return [induction.hypothesis] if induction.hypothesis else []

    def _hint_at_induction(self, draft: Draft, goal: Goal) -> None:
        """The rule goes to a link that says the general result."""
        induction = self.induction
        if not induction or induction.is_in_step or (induction.is_in_base and goal is not Goal.OF_INDUCTION):
            return
        variable = induction.variable
        is_general = variable in {var.name for var in draft.term.free} and not self.cases.conditions
        if goal is Goal.OF_INDUCTION or (is_general and (induction.has_step or self._is_the_claim(draft))):
            draft.hints.update(rule="induction", on=variable)

    def _add(self, drafts: list[Draft], goal: Goal) -> None:
        self.last += drafts
        induction = self.induction
        if (
            induction
            and not induction.is_in_step
            and not induction.has_step
            and not induction.is_in_base
            and goal is not Goal.NONE
        ):
            induction.goals += drafts
        elif goal in (Goal.NEXT, Goal.LAST) and not (induction and induction.is_in_step and goal is Goal.NEXT):
            self.goals.append((Goal.LAST if self._is_the_claim(drafts[-1]) else goal, drafts))
        else:
            if induction and self._ends(induction, drafts):
                induction.goals += drafts if drafts[0].hints.get("rule") == "induction" and not induction.goals else []
                self.end_induction()
            self.drafts += [draft for draft in drafts if draft not in self.drafts]
            self._place_goals(lambda _, waiting: waiting[-1].last_side == drafts[-1].last_side)

    def _ends(self, induction: Induction, drafts: list[Draft]) -> bool:
        """Whether these links come after the induction, and so may use what it has shown."""
        if induction.is_in_step or induction.is_in_base or self.cases.conditions:
            return False
        if not induction.goals:
            return induction.has_step and drafts[0].hints.get("rule") == "induction" and self._is_the_claim(drafts[-1])
        trees = [draft.tree for draft in drafts]
        return induction.has_step or (induction.neighbour_in(trees) is None and not self.notes.text.count("ase case"))

    def _place_goals(self, is_proved: Callable[[Goal, list[Draft]], bool]) -> None:
        for entry in reversed(self.goals):
            if is_proved(*entry):
                self.drafts += entry[1]
        self.goals = [entry for entry in self.goals if entry[1][0] not in self.drafts]

    def _is_the_claim(self, draft: Draft) -> bool:
        return draft.is_unconditional and draft.term == self.known.statement.show

    def explain_last(self, reasons: Reasons) -> None:
        for draft in self.last:
            give_reasons(self.known, draft, reasons)

    def finished(self, reasons: Reasons) -> list[Draft]:
        """All the steps. `reasons` are those that the words give after the last display."""
        self._place_goals(lambda _, waiting: not self._is_the_claim(waiting[-1]))
        self.end_induction()
        self._place_goals(lambda *_: True)
        stated = [draft for draft in self.drafts if self._is_the_claim(draft)]
        if stated:
            closing = stated[-1]
        elif reasons.names_an_idea or reasons.tags or self.closing.names_an_idea:
            offset = self.closing_offset
            source = Source(offset, line_of(self.notes.text, offset), "", self.notes.has_unread, is_closing=True)
            self.drafts.append(closing := Draft(self.claim, self.known.statement.show, source, None, {}, None))
        else:
            return self.drafts
        if self.closing.names_an_idea:
            closing.hints.update(rule="induction", on=self.closing.on)
        give_reasons(self.known, closing, reasons)
        return self.drafts


def _is_an_equation(tree: Written) -> bool:
    return isinstance(tree, Form) and tree.op == "==" and isinstance(tree.args[1], Numeral)


def _is_a_probability(tree: Written) -> bool:
    if isinstance(tree, Loop):
        return tree.op == "Pr"
    return isinstance(tree, Form) and tree.op == "call" and tree.args[0] == Name("Pr")
