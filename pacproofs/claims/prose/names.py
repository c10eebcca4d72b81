"""What each name means at one place in a proof.

A proof may fix or define a name that the statement has too. It then gets another name in the tables, so that nothing in
the statement changes its meaning.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count

from pacproofs.core.formula.parser import GREEK, is_name
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import member_sort
from pacproofs.core.formula.written import Form, Loop, Name, Written, names, walk
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import BOOL, Sort
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.statement import KINDS, Statement, read_formula
from pacproofs.errors import InputError
from pacproofs.syntax.phrases import in_symbols
from pacproofs.syntax.reader import read_with
from pacproofs.syntax.strict import replaced, strict
from pacproofs.syntax.vocabulary import Vocabulary

MOST_LETS = 100


@dataclass(frozen=True)
class Fixed:
    """A variable, and what is supposed of it."""

    kind: Written | None  # Name("int"), Name("real") or a collection. None if the claim declares it
    conditions: tuple[Written, ...] = ()

    @property
    def is_number(self) -> bool:
        return isinstance(self.kind, Name) and self.kind.id in KINDS


class Names:
    def __init__(self, statement: Statement, text: str) -> None:
        self.statement = statement
        self.scope = replace(statement.scope, labels={}, lengths=dict(statement.scope.lengths))
        self.fixed: dict[str, Fixed] = {}
        self.lets: dict[str, str] = {}
        self.aliases: dict[str, str] = {}  # from a name as it is typed to the one in the tables
        self.families: dict[str, str] = {}  # likewise for a let whose first parameters are typed as a subscript
        self.adjectives: dict[str, str] = {}  # from a word such as "bad" to the set that it stands for
        self.failures: dict[str, InputError] = {}  # why a name that the proof introduces could not be read
        wording = statement.wording
        stated = [*wording.given, *wording.given.values(), *wording.let, *wording.let.values(), *wording.assume]
        self.of_statement = set(re.findall(r"\w+", " ".join([*stated, wording.show])))
        self._in_text = set(re.findall(r"\w+", re.sub(r"[{}]", "", text)))
        self._used: set[str] = set()  # as a variable, anywhere so far

    def vocabulary(self, local: Mapping[str, Sort | None] | None = None) -> Vocabulary:
        return Vocabulary(self.scope, local or {}, is_in_proof=True, aliases=self.aliases, families=self.families)

    def is_known(self, word: str) -> bool:
        return word in self.families or self.vocabulary().known(word) is not None

    def is_symbol(self, word: str) -> bool:
        """Whether a word among others is mathematics, and no English."""
        return word in GREEK.values() or word in self.scope.variables or word in ("eps", "epsilon")

    def read(self, typed: str, local: Mapping[str, Sort | None] | None = None) -> Written:
        try:
            tree = read_with(self.vocabulary(local), self._with_a_base(in_symbols(typed)))
        except InputError as error:
            raise self.failures.get(error.diagnostic.terms.get("name", ""), error) from None
        return self._with_free_loop_variables(tree)

    def _with_a_base(self, text: str) -> str:
        """A plain log is the logarithm that the claim has. If that has two, the reader asks which is meant."""
        bases = self.of_statement & {"ln", "log2"} or {"ln"}
        if len(bases) > 1:
            return text
        return re.sub(r"(?:\\|\b)log(?!\w|\s*_)", r"\\ln " if "ln" in bases else r"\\log_{2} ", text)

    def term(self, tree: Written, sort: Sort | None = BOOL, variables: Mapping[str, Term] | None = None) -> Term:
        scope = replace(self.scope, variables={**self.scope.variables, **variables}) if variables else self.scope
        return read_formula(scope, "show", strict(tree), sort)

    def statement_in(self, typed: str) -> Written:
        tree = self.read(typed)
        self.term(tree)
        return tree

    def _with_free_loop_variables(self, tree: Written) -> Written:
        """A loop may not bind the name of a let, or c or m, so it gets another."""

        def renamed(node: Written) -> Written | None:
            if not isinstance(node, Loop) or node.var.id == "S" or not self.scope.is_taken(node.var.id):
                return None
            new = Name(self.new_name(node.var.id))
            where, body = (_renamed(part, node.var, new) for part in (node.where, node.body))
            return self._with_free_loop_variables(replace(node, var=new, where=where, body=body))

        tree = replaced(tree, renamed)
        self._used |= {node.var.id for node in walk(tree) if isinstance(node, Loop)}
        return tree

    def new_name(self, typed: str) -> str:
        taken = self.scope.names() | self.of_statement | self._in_text | self._used
        stem = typed if is_name(typed) else "v"
        options = (f"{stem}{'' if '_' in stem else '_'}{number}" for number in count(1))
        return next(name for name in options if name not in taken and name.replace("_", "") not in taken)

    def meant(self, typed: str) -> str:
        return self.vocabulary().known(typed) or typed

    def fix(self, typed: str, kind: Written) -> str:
        """Declare a variable, and give its name in the tables."""
        name = self.aliases.get(typed, typed)
        over = None if strict(kind) in KINDS else self.term(kind, None)
        sort = KINDS[strict(kind)] if over is None else member_sort(over)
        is_free = name not in self.scope.names() or (name in self.fixed and self.fixed[name].kind is not None)
        if not is_free or not is_name(name) or name in self.given_for([kind]):
            name = self.new_name(typed)
            self.aliases = {**self.aliases, typed: name}
        var = Var(name, sort)
        self.scope = replace(self.scope, variables={**self.scope.variables, name: var})
        if over is not None and over.op is ops.SAMPLES:
            self.scope.lengths[var] = over.parts[0]
        self.fixed = {**self.fixed, name: Fixed(kind)}
        self._used.add(name)
        return name

    def suppose_of(self, name: str, condition: Written, is_alternative: bool = False) -> None:
        """An alternative is joined to the condition before it by "or"."""
        fixed = self.fixed.get(name, Fixed(None))
        conditions = list(fixed.conditions)
        conditions.append(Form("or", (conditions.pop(), condition)) if is_alternative and conditions else condition)
        self.fixed = {**self.fixed, name: replace(fixed, conditions=tuple(conditions))}

    def forget(self, name: str) -> None:
        """Nothing more is supposed of this variable of the claim's."""
        self.fixed = {**self.fixed, name: Fixed(None)}

    def release(self, typed: str) -> None:
        """The name has the statement's meaning again."""
        self.aliases = {name: meant for name, meant in self.aliases.items() if name != typed}

    @contextmanager
    def for_a_while(self) -> Iterator[None]:
        """What is fixed inside this does not replace what was fixed before."""
        fixed, aliases, variables = self.fixed, self.aliases, self.scope.variables
        try:
            yield
        finally:
            of_lets = {typed: name for typed, name in self.aliases.items() if name in self.scope.lets}
            self.fixed, self.aliases = {**self.fixed, **fixed}, {**aliases, **of_lets}
            self.scope = replace(self.scope, variables={**self.scope.variables, **variables})

    def define(self, typed: str, parameters: tuple[str, ...], body: Written, is_family: bool = False) -> str:
        """Add an abbreviation, and give its head in the tables."""
        if len(self.lets) >= MOST_LETS:
            raise InputError(f"there are more than {MOST_LETS} abbreviations", "use fewer", code="too-large")
        for parameter in parameters:
            if self.scope.is_taken(parameter):
                new = self.new_name(parameter)
                body = _renamed(body, Name(parameter), Name(new))
                parameters = tuple(new if other == parameter else other for other in parameters)
        is_free = is_name(typed) and typed not in {*self.scope.names(), *self.of_statement, *self._used, *parameters}
        name = typed if is_free else self.new_name(typed)
        if is_family:
            self.families = {**self.families, typed: name}
        elif not is_free:
            self.aliases = {**self.aliases, typed: name}
        head = f"{name}({', '.join(parameters)})" if parameters else name
        self.lets[head] = strict(body)
        let = Let(parameters, body, head=head, formula=self.lets[head])
        self.scope = replace(self.scope, lets={**self.scope.lets, name: let})
        return head

    def mentioned(self, trees: Iterable[Written]) -> set[str]:
        """The names that they use, also by way of lets."""
        found: set[str] = set()
        waiting = [name for tree in trees for name in names(tree)]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                if let := self.scope.lets.get(name):
                    waiting += names(let.body) - set(let.parameters)
        return found

    def given_for(self, trees: Iterable[Written]) -> dict[str, Fixed]:
        """The fixed variables that they need, each after those that its collection mentions."""
        given: dict[str, Fixed] = {}
        seen: set[str] = set()

        def add(trees: Iterable[Written]) -> None:
            mentioned = self.mentioned(trees)
            for name, fixed in self.fixed.items():
                if name in mentioned and name not in seen:
                    seen.add(name)
                    add([fixed.kind] if fixed.kind else [])
                    given[name] = fixed

        add(trees)
        known = -1
        while known < len(given):
            known = len(given)
            add([condition for fixed in given.values() for condition in fixed.conditions])
        return given

    def with_value(self, tree: Written, name: str, value: Written) -> Written:
        """With the value in place of the variable, also inside the lets that mention it."""

        def replacement(node: Written) -> Written | None:
            match node:
                case Name(other) if other == name:
                    return value
                case Loop(var=var) if var.id in names(value) and var.id != name:
                    new = Name(self.new_name(var.id))
                    where, body = (_renamed(part, var, new) for part in (node.where, node.body))
                    return replaced(replace(node, var=new, where=where, body=body), replacement)
                case Name(other) | Form("call", (Name(other), *_)) if other in self.scope.lets:
                    let, arguments = self.scope.lets[other], node.args[1:] if isinstance(node, Form) else ()
                    if name in self.mentioned([Name(other)]) and len(arguments) == len(let.parameters):
                        values: dict[Written, Written] = dict(zip(map(Name, let.parameters), arguments, strict=True))
                        return replaced(replaced(let.body, values.get), replacement)
            return None

        return replaced(tree, replacement)


def conjunction(parts: Iterable[Written]) -> Written | None:
    distinct = tuple(dict.fromkeys(parts))
    if len(distinct) > 1:
        return Form("and", distinct)
    return distinct[0] if distinct else None


def conjuncts(tree: Written) -> list[Written]:
    if isinstance(tree, Form) and tree.op == "and":
        return [conjunct for part in tree.args for conjunct in conjuncts(part)]
    return [tree]


def _renamed(tree: Written, old: Name, new: Name) -> Written:
    return replaced(tree, lambda node: new if node == old else None)
