"""How far an induction has come: its variable, what it is to show, and whether its hypothesis is in force."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pacproofs.claims.prose.drafts import Draft
from pacproofs.claims.prose.names import Names, conjunction, conjuncts
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import COMPARISONS, TRUE, Form, Loop, Name, Numeral, Written, walk
from pacproofs.core.logic.sorts import INT
from pacproofs.syntax.strict import ONE, ZERO, call


@dataclass
class Induction:
    known: Names
    offset: int  # of the words that announce it
    typed: str | None = None  # its variable, if the words name it
    goals: list[Draft] = field(default_factory=list)  # what a display announced, which is checked last
    hypothesis: Written | None = None
    at: Written | None = None  # the value for which the hypothesis is assumed
    start: Written | None = None  # the value of the base case, if the words give it
    bounds: list[Written] = field(default_factory=list)  # on the variable, that are supposed beside the hypothesis
    is_in_base: bool = False
    is_in_step: bool = False
    has_step: bool = False  # whether a display has used the hypothesis

    @property
    def variable(self) -> str | None:
        if self.typed:
            return self.known.meant(self.typed)
        statement = self.known.statement
        numbers = [name for name, sort in statement.numbers.items() if sort == INT]
        return numbers[0] if len(numbers) == 1 else next((name for name in "nmk" if name in numbers), None)

    def assumed_at(self, hypothesis: Written) -> Written | None:
        """The value at which a hypothesis that is written out says what is to be shown."""
        variable = Name(self.variable or "")
        others = [name for name, fixed in self.known.fixed.items() if fixed.kind == Name("int") and name != variable.id]
        if mentioned := [name for name in others if name in self.known.mentioned([hypothesis])]:
            return Name(mentioned[-1])
        before = Form("-", (variable, ONE))
        return before if before in walk(hypothesis) and before not in walk(self._goal_at(variable)) else variable

    def note_the_first_case(self, condition: Written) -> None:
        match condition:
            case Form("==", (Name(name), Numeral() as value)) if name == self.variable:
                self.start = self.start or value

    def general_result(self) -> tuple[Written, list[Written]] | None:
        """The hypothesis about a variable of the proof's own, and the values that the step has carried it to."""
        name = self.variable or ""
        variable, is_the_proofs = Name(name), name in self.known.fixed and self.known.fixed[name].kind is not None
        if not is_the_proofs or self.hypothesis is None or self.at != variable:
            return None
        supposed = [*self.bounds, *conjuncts(self.hypothesis)]
        statement = conjunction(part for part in supposed if not is_a_bound(part))
        bounds = [part for part in supposed if is_a_bound(part)]
        if statement is None or name not in self.known.mentioned([statement]):
            return None
        start = self.start or next(filter(None, (_least(variable, bound) for bound in bounds)), ZERO)
        reached: list[Written] = [Form(">=", (variable, start))]
        if before := conjunction(self.known.with_value(bound, name, Form("-", (variable, ONE))) for bound in bounds):
            reached.append(Form("or", (Form("==", (variable, start)), before)))
        return statement, reached

    def assume_for(self, value: Written) -> None:
        self.suppose(self.holds_for(value), value)

    def assume_below(self, var: str, bound: Written) -> None:
        """The hypothesis of a strong induction."""
        premises = self._premises_at(Name(var)) or TRUE
        self.suppose(Loop("all", Name(var), call("range", bound), premises, self._goal_at(Name(var))), None)

    def suppose(self, hypothesis: Written | None, at: Written | None) -> None:
        self.hypothesis, self.at, self.is_in_base, self.is_in_step = hypothesis, at, False, True

    def holds_for(self, value: Written) -> Written | None:
        if self.variable is None:
            return None
        premises = None if value == Name(self.variable) and not self.goals else self._premises_at(value)
        return conjunction([*([premises] if premises else []), self._goal_at(value)])

    def _goal_at(self, value: Written) -> Written:
        goal = conjunction(draft.tree for draft in self.goals) or parse(self.known.statement.wording.show)
        return self.known.with_value(goal, self.variable or "", value)

    def _premises_at(self, value: Written) -> Written | None:
        variable = self.variable or ""
        premises = [*map(parse, self.known.statement.wording.assume), *(goal.when for goal in self.goals if goal.when)]
        about_it = [premise for premise in premises if variable in self.known.mentioned([premise])]
        return conjunction(self.known.with_value(premise, variable, value) for premise in about_it)

    def neighbour_in(self, trees: Sequence[Written]) -> Written | None:
        """The value that a chain steps up from: n if it mentions n + 1, and else n - 1 if it mentions that."""
        parts = {part for tree in trees for part in walk(tree)}
        others = [
            name for name, fixed in self.known.fixed.items() if fixed.kind == Name("int") and name != self.variable
        ]
        candidates = [self.at] if isinstance(self.at, Name) else [*map(Name, [*others[-1:], self.variable or ""])]
        for name in candidates:
            if Form("+", (name, ONE)) in parts or Form("+", (ONE, name)) in parts:
                return name
        before = Form("-", (Name(self.variable or ""), ONE))
        return before if before in parts else None

    def is_left_by(self, trees: Sequence[Written], is_new_paragraph: bool) -> bool:
        """Whether this chain comes after the inductive step, and is no part of it."""
        if not self.has_step or not isinstance(self.at, Name):
            return False
        goals = [goal.tree for goal in self.goals] or [parse(self.known.statement.wording.show)]
        if all(tree in goals for tree in trees):
            return True
        is_about_others = self.at.id != self.variable and self.at.id not in self.known.mentioned(trees)
        return is_new_paragraph and (is_about_others or self.neighbour_in(trees) != self.at)


def is_a_bound(tree: Written) -> bool:
    """Whether it is such as k + 1 <= n or k in range(n), and so no hypothesis."""
    signs = {part.op for part in walk(tree) if isinstance(part, Form)}
    called = {part.args[0] for part in walk(tree) if isinstance(part, Form) and part.op == "call"}
    has_loops = any(isinstance(part, Loop) for part in walk(tree))
    return (
        bool(signs) and signs <= {*COMPARISONS, "in", "call", "+", "-"} and called <= {Name("range")} and not has_loops
    )


def _least(variable: Name, bound: Written) -> Written | None:
    match bound:
        case Form(">=", (name, low)) | Form("<=", (low, name)) | Form("in", (name, Form("call", (_, low, _)))):
            return low if name == variable and variable not in walk(low) else None
    return None
