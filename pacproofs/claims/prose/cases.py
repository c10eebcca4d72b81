"""The conditions that "Suppose", "If", "Case" and "Otherwise" put on the steps after them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pacproofs.claims.prose.names import Names, conjunction, conjuncts
from pacproofs.claims.prose.sentences import Break
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import Form, Written
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Term, walk

MIRRORED = {">": "<", ">=": "<="}


class Kind(Enum):
    SUPPOSITION = auto()  # "Suppose": it adds to the conditions before it
    ALTERNATIVE = auto()  # "If", "When", "For n = 0", "Otherwise": it replaces the alternative before it
    CASE = auto()  # "Case 1": an alternative that may run over several paragraphs


@dataclass
class Condition:
    tree: Written
    kind: Kind
    is_used: bool = False  # whether a display has come since
    is_stale: bool = False  # whether its paragraph may have ended
    is_to_be_refuted: bool = False  # if so it lasts until the contradiction, in whichever paragraph that comes


class Cases:
    def __init__(self, known: Names) -> None:
        self.known = known
        self.conditions: list[Condition] = []
        self.alternatives: list[Written] = []  # those that an "Otherwise" would be the opposite of
        self._paragraphs_since = 0  # the last of them
        premises = [parse(premise) for premise in known.statement.wording.assume]
        self.premises = {_oriented(link) for premise in premises for link in conjuncts(premise)}

    def is_news(self, tree: Written) -> bool:
        """Whether it is more than a premise of the claim, said again."""
        return _oriented(tree) not in self.premises

    def add(self, trees: Sequence[Written], kind: Kind, replaces: bool = False) -> None:
        tree = conjunction(link for whole in trees for link in conjuncts(whole) if self.is_news(link))
        if tree is None:
            return
        if kind is Kind.CASE:
            self.drop(lambda old: old.kind is not Kind.SUPPOSITION or old.is_stale)
        elif kind is Kind.ALTERNATIVE:
            self.drop(lambda old: old.kind is kind or (old.is_stale and old.kind is not Kind.CASE))
        is_opposed = any(_have_the_same_sides(old.tree, tree) and old.is_used for old in self.conditions)
        if kind is Kind.SUPPOSITION:
            self.drop(lambda old: old.is_used and (replaces or old.is_stale or _have_the_same_sides(old.tree, tree)))
            self.drop(lambda old: old.kind is Kind.ALTERNATIVE and not old.is_used)
        is_one_of_several = self._paragraphs_since <= 1 and (kind is not Kind.SUPPOSITION or replaces or is_opposed)
        self.alternatives = [*self.alternatives, tree] if is_one_of_several else [tree]
        self.conditions.append(Condition(tree, kind))
        self._paragraphs_since = 0

    def otherwise(self) -> bool:
        """Whether there was anything for it to be the opposite of."""
        opposite = conjunction(Form("not", (tree,)) for tree in self.alternatives)
        if opposite is None:
            return False
        self.drop(lambda old: old.tree in self.alternatives)
        self.conditions.append(Condition(opposite, Kind.SUPPOSITION))
        self.alternatives = []
        return True

    def mark_for_refuting(self) -> None:
        if self.conditions:
            self.conditions[-1].is_to_be_refuted = True

    def contradiction(self) -> None:
        """It ends the supposition that was made for its sake, or else the last one that a step has used."""
        marked = [number for number, old in enumerate(self.conditions) if old.is_to_be_refuted]
        if self.conditions and self.conditions[-1].is_used:
            del self.conditions[marked[-1] if marked else -1 :]

    def drop(self, is_over: Callable[[Condition], bool] = lambda _: True) -> None:
        self.conditions = [condition for condition in self.conditions if not is_over(condition)]

    def after(self, gap: Break, has_later_case: bool) -> None:
        """A supposition that no display has followed yet goes on into the next paragraph."""
        if gap is Break.PARAGRAPH:
            self._paragraphs_since += any(condition.is_used for condition in self.conditions) or not self.conditions
            self.drop(lambda old: old.kind is Kind.ALTERNATIVE or (old.is_used and not _lasts(old, has_later_case)))
        elif gap is Break.SOFT:
            for condition in self.conditions:
                condition.is_stale = not condition.is_to_be_refuted

    def on(self, trees: Sequence[Written], terms: Sequence[Term]) -> list[Written]:
        """The conditions on a chain.

        After "if error(h) > eps, then some bad g fits", a bound on a probability is meant for every sample. So a
        condition on the sample, or on a fixed name, ends at a chain about chance that does not depend on that.
        """
        if self.conditions and any(map(is_about_chance, terms)):
            own = self._variables(trees, terms)
            self.drop(lambda old: not self._variables([old.tree], [self.known.term(old.tree)]) <= own)
        for condition in self.conditions:
            condition.is_used = True
        return [condition.tree for condition in self.conditions]

    def _variables(self, trees: Sequence[Written], terms: Sequence[Term]) -> set[str]:
        sample = {"S"} if any(ops.THE_SAMPLE in term.free for term in terms) else set()
        members = {name for name, fixed in self.known.given_for(trees).items() if fixed.kind and not fixed.is_number}
        return sample | members


def _lasts(condition: Condition, has_later_case: bool) -> bool:
    return condition.is_to_be_refuted or (condition.kind is Kind.CASE and has_later_case)


def is_about_chance(term: Term) -> bool:
    return any(part.op is ops.MEAN and part.parts[0] != ops.X for part in walk(term))


def _oriented(tree: Written) -> Written:
    if isinstance(tree, Form) and tree.op in MIRRORED:
        return Form(MIRRORED[tree.op], tree.args[::-1])
    return tree


def _have_the_same_sides(first: Written, second: Written) -> bool:
    """Whether they are like t >= 0 and t < 0, or n == 0 and n >= 1."""
    if not isinstance(first, Form) or not isinstance(second, Form):
        return False
    if Form("not", (first,)) == second or Form("not", (second,)) == first:
        return True
    if len(first.args) != 2 or len(second.args) != 2 or "and" in (first.op, second.op):
        return False
    return set(first.args) == set(second.args) or (first.op == "==" and first.args[0] == second.args[0])
