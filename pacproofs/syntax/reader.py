"""The lenient reader: from plain text, Unicode or LaTeX, mixed freely, to the written tree.

Whatever the strict syntax can say means the same here. What a person could read in two ways is an error with the
code "ambiguous", which names the readings. This reader is not trusted: the checker sees only the strict text of the
tree, which is also what the person is shown.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from pacproofs.core.formula.parser import is_name, parse, spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import TRUE, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic.sorts import INT, NUMERIC, Sort
from pacproofs.errors import InputError
from pacproofs.syntax import calls, events, sets
from pacproofs.syntax.factors import Factors
from pacproofs.syntax.grammar import (
    Node,
    Part,
    Token,
    ambiguous,
    first_token,
    is_bracket,
    is_token,
    items_of,
    lone_atom,
    parse_tokens,
    separators_of,
    subscript_text,
    too_deep,
    unexpected,
)
from pacproofs.syntax.habits import Habit
from pacproofs.syntax.notation import with_names
from pacproofs.syntax.products import read_product
from pacproofs.syntax.strict import EULER, call, strict
from pacproofs.syntax.tokens import spelt, with_paired_bars, with_thousands
from pacproofs.syntax.vocabulary import Vocabulary

MOST_NESTED_FACTORS = 40
RELATIONS = {"=": "==", "∉": "not in", **{sign: sign for sign in ("<", "<=", ">", ">=", "==", "!=", "in")}}


def read(text: str, scope: Scope, local: Mapping[str, Sort | None] | None = None, *, is_open: bool = False) -> Written:
    """One formula. `local` has further names, with their sorts if known. With `is_open`, any name is taken on trust.

    >>> strict(read(r"\\frac{1}{2} e^{-2} + 3²", Scope({})))
    '1/2*exp(-2) + 3**2'
    """
    return read_with(Vocabulary(scope, local or {}, is_open), text)


def read_with(vocabulary: Vocabulary, text: str) -> Written:
    tokens = with_thousands(spelt(text, vocabulary.names), commas=False)
    return Reader(vocabulary).formula(tokens[:-1] if tokens and tokens[-1].text == "." else tokens)


@dataclass(frozen=True)
class Reader:
    vocabulary: Vocabulary
    habit: Habit | None = None
    is_literal: bool = False  # whether the order of operations settles a text, such as m^1/2, that may mean another
    is_in_braces: bool = False  # if so the text is LaTeX, in which an exponent is one character
    _nesting: list[None] = field(default_factory=list)  # an entry for each factor that is being read

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting.append(None)
        if len(self._nesting) > MOST_NESTED_FACTORS:
            raise too_deep()
        yield
        self._nesting.pop()

    def doubt(self, error: InputError) -> None:
        """Refuse a text whose writer may not mean what the order of operations says, unless it is taken literally."""
        if not self.is_literal:
            raise error

    def binding(self, name: str, over: Written) -> "Reader":
        return replace(self, vocabulary=self.vocabulary.binding(name, over))

    def parsed(self, tokens: Sequence[Token]) -> Node:
        named = with_names(tokens, self.vocabulary.scope)
        return parse_tokens(with_paired_bars(named, prefers_flat=self.vocabulary.is_in_proof))

    def formula(self, tokens: Sequence[Token], *, is_number: bool = False) -> Written:
        """The one formula that these tokens make."""
        items = self.parsed(tokens)
        if separators := separators_of(items):
            raise _stray_separator(separators[0], tokens)
        [item] = items_of(items)
        try:
            tree = self.number(item) if is_number else self.read(item)
        except RecursionError:  # words that split into many factors make a tree deeper than the grammar saw
            raise too_deep() from None
        if not isinstance(tree, Numeral):
            parse(strict(tree))  # which has limits of its own
        return tree

    def read(self, node: Part) -> Written:
        assert isinstance(node, Node)
        operands = [part for part in node.parts if isinstance(part, Node)]
        match node.rule:
            case "product":
                return self.product(node.parts, may_be_set=True)
            case "sum":
                return self.sum(node)
            case "union":
                return events.combined(self, node)
            case "stacked":
                return self.stacked(node, is_bracketed=False)
            case "comparison":
                return self.comparison(node)
            case "finite":
                return call("finite", self.read(operands[0]))
            case "negated":
                return Form("not", (self.read(operands[0]),))
            case "conjunction" | "disjunction":
                return Form(first_token(node.parts[1]).text, tuple(map(self.read, operands)))
            case "implication":
                return self.implication(node)
            case "conditional":
                value, test, otherwise = map(self.read, operands)
                return Form("if", (test, value, otherwise))
            case "quantified":
                return self.quantified(node)
        raise InputError("a 'for' needs a function round it", "write sum(... for x in A) or the like", code="syntax")

    def product(self, parts: Iterable[Part], *, may_be_set: bool = False) -> Written:
        """Plain braces that stand alone are a set only if `may_be_set`."""
        return read_product(Factors(self, parts, may_be_set))

    def sum(self, node: Node) -> Written:
        total = self.number(node.parts[0])
        has_long_body = self.habit is Habit.LONG_SUM and not is_bracket(_last_part(node.parts[0]), "(", "[")
        for sign, part in zip(node.parts[1::2], node.parts[2::2], strict=True):
            op, term = first_token(sign).text, self.number(part)
            if has_long_body and isinstance(total, Loop) and total.op == "sum":
                total = replace(total, body=Form(op, (total.body, term)))
            else:
                total = Form(op, (total, term))
        return total

    def number(self, node: Part) -> Written:
        """Where a number is wanted, plain braces are LaTeX's, and make no set."""
        atom = lone_atom(node)
        return self.group(atom) if atom and is_bracket(atom, "{") else self.read(node)

    def group(self, bracket: Part) -> Written:
        """The one formula in a pair of brackets."""
        if separators := separators_of(bracket):
            raise unexpected(Token("COMMA", separators[0]))
        [item] = items_of(bracket)
        inner = replace(self, is_in_braces=True) if is_bracket(bracket, "{") else self
        return inner.stacked(item, is_bracketed=True) if item.rule == "stacked" else inner.number(item)

    def stacked(self, node: Node, is_bracketed: bool) -> Written:
        r"""TeX's \over and \choose take all that is on either side. The plain word `choose` may not."""
        upper, sign, lower = node.parts
        top, bottom = self.number(upper), self.number(lower)
        if is_token(sign, "STACK", r"\over"):
            return Form("/", (top, bottom))
        if is_token(sign, "STACK", "choose"):
            is_top_plain = lone_atom(upper) or (is_bracketed and _is_short(upper, top, "+", "-"))
            is_bottom_plain = lone_atom(lower) or (is_bracketed and _is_short(lower, bottom, "-"))
            if not (is_top_plain and is_bottom_plain):
                whole = strict(call("binomial", top, bottom))
                raise ambiguous("'choose'", whole, "a choice between its neighbours", cure="write binomial(n, k)")
        return call("binomial", top, bottom)

    def implication(self, node: Node) -> Written:
        if len(node.parts) > 3:
            raise ambiguous("a row of arrows", "a chain", "one inside another", cure="add brackets")
        left, right = self.read(node.parts[0]), self.read(node.parts[2])
        sign = first_token(node.parts[1]).text
        return call("implies", left, right) if sign == "⇒" else Form("==" if sign == "⇔" else "!=", (left, right))

    def comparison(self, node: Node) -> Written:
        operands, signs = node.parts[::2], [first_token(sign) for sign in node.parts[1::2]]
        if len(signs) == 1 and (symbol := lone_atom(operands[1])):
            if signs[0].text == "in" and is_token(symbol, "WORD", r"\mathbb{Z}"):
                return call("integer", self.number(operands[0]))
            if signs[0].text == "!=" and is_token(symbol, "WORD", r"\emptyset"):
                return Loop("any", self.new_variable(), self.read(operands[0]), TRUE, TRUE)
        is_numeric = any(sign.text in ("<", "<=", ">", ">=") for sign in signs)
        terms = [self.number(operand) if is_numeric else self.read(operand) for operand in operands]
        links: list[Written] = []
        for sign, (left, right) in zip(signs, pairwise(terms), strict=True):
            if sign.text == "⊆":
                links.append(events.inclusion(self, left, right))
            elif sign.text == "⊇":
                links.append(events.inclusion(self, right, left))
            elif sign.text in RELATIONS:
                links.append(Form(RELATIONS[sign.text], (left, right)))
            else:
                raise unexpected(sign)
        return _conjunction(links)

    def new_variable(self) -> Name:
        options = (f"x{number or ''}" for number in count())
        return Name(next(name for name in options if name not in self.vocabulary.names))

    def variable(self, node: Part) -> Name | None:
        """The name that a binder declares, if this is one."""
        match node:
            case Node("product", (Token("WORD", word),)) | Token("WORD", word) if is_name(spell_name(word)):
                return Name(spell_name(word))
            case Node("product", (Token("WORD", word), Token("UNDERSCORE"), below)) if is_name(word):
                if subscript := subscript_text(below):
                    return Name(f"{spell_name(word)}_{subscript}")
        return None

    def membership(self, node: Part) -> tuple[Name, Written] | None:
        """The variable and the collection of `x in A` or `B ⊆ A`."""
        match node:
            case Node("comparison", (left, Token("IN", "in" | "⊆" as sign), right)) if var := self.variable(left):
                return var, call("subsets", self.read(right)) if sign == "⊆" else self.read(right)
        return None

    def quantified(self, node: Node) -> Written:
        quantifier, left, sign, right, *rest = node.parts
        member = self.membership(Node("comparison", (left, sign, right)))
        if member is None:
            raise InputError("a quantifier binds one name", "write it as in ∀ x ∈ A: ...", code="syntax")
        var, over = member
        inner = self.binding(var.id, over)
        clauses = {first_token(word).kind: inner.read(part) for word, part in zip(rest[::2], rest[1::2], strict=True)}
        where, body = clauses.get("WITH", TRUE), clauses.get("COLON") or clauses.get("COMMA")
        is_universal = is_token(quantifier, "QUANTIFIER", "∀")
        if is_universal and body is None:
            raise InputError("'for all' says nothing here", "add a colon, and what holds", code="syntax")
        if body is None and self.vocabulary.is_in_proof:
            where, body = TRUE, where
        return Loop("all" if is_universal else "any", var, over, where, body or TRUE)

    def generator(self, op: str, node: Node, args: tuple[Written, ...] = ()) -> Written:
        body, loop, *later = node.parts
        assert isinstance(loop, Node)
        _, word, sign, collection, *conditions = loop.parts
        var = self.variable(word)
        if var is None or not is_token(sign, "IN", "in"):
            raise InputError("a 'for' binds one name", "write 'for x in X'", code="syntax")
        if later and op not in ("all", "any", "sum", "prod"):
            raise InputError(f"{op} takes one 'for'", "nest a second one inside its body", code="syntax")
        inner = self.binding(var.id, over := self.read(collection))
        where = _conjunction([inner.read(test) for test in conditions[1::2]])
        with self.nested():
            value = inner.generator(op, Node("generator", (body, *later))) if later else inner.read(body)
        return Loop(op, var, over, where, value, args)

    def bracket(self, bracket: Part, *, is_alone: bool) -> Written:
        """A bracket that holds no function's arguments. Plain braces make a set only if no arithmetic is round them."""
        items, separators = items_of(bracket), separators_of(bracket)
        match first_token(bracket).text:
            case "⌊":
                return call("floor", self.group(bracket))
            case "⌈":
                return call("ceil", self.group(bracket))
            case "[" if self.habit in (Habit.SQUARE_FLOOR, Habit.SQUARE_CEILING):
                return call("floor" if self.habit is Habit.SQUARE_FLOOR else "ceil", self.group(bracket))
            case r"\lvert":
                return self.between_bars(bracket)
            case "(" if separators:
                return Form("point", tuple(map(self.number, self.listed(bracket))))
            case "(" if is_bracket(lone_atom(items[0]), "{"):
                return self.read(items[0])
            case "{" if not separators and items[0].rule != "generator":
                if items[0].rule == "stacked" or not is_alone or first_token(bracket).is_latex:
                    return self.group(bracket)
                member = self.read(items[0])
                return member if member == EULER or events.is_event(self, member) else Form("set", (member,))
            case "{" | r"\{":
                return sets.written_set(self, bracket)
        return self.group(bracket)

    def listed(self, bracket: Part) -> list[Node]:
        """Its items, which only commas may part."""
        for separator in separators_of(bracket):
            if separator != ",":
                raise unexpected(Token("SEPARATOR", separator))
        return items_of(bracket)

    def between_bars(self, bracket: Part) -> Written:
        if separators := separators_of(bracket):
            raise unexpected(Token("COMMA", separators[0]))
        inner = self.read(items_of(bracket)[0])
        return self.magnitude(inner, first_token(bracket))

    def magnitude(self, inner: Written, bar: Token) -> Written:
        sort = self.vocabulary.sort(inner)
        if isinstance(inner, Name) and inner.id in calls.SIZES and sort == INT:
            return inner
        if sort is None:  # we typeset a size with \lvert, and a collection is mostly a capital
            is_size = bar.typed == r"\lvert" or (isinstance(inner, Name) and inner.id[0].isupper())
        else:
            is_size = sort not in NUMERIC and sort.name != "bool"
        return call("size" if is_size else "abs", inner)

    def conditions(self, items: Sequence[Node]) -> Written:
        return _conjunction([self.read(item) for item in items])

    def euler_or_variable(self) -> Written:
        """What a plain e stands for."""
        is_declared = "e" in self.vocabulary.names
        if self.habit is not Habit.OTHER_E or "e" in self.vocabulary.local:
            return Name("e") if is_declared else EULER
        eps = self.vocabulary.known("eps")
        return Name(eps) if eps and not is_declared else EULER

    @property
    def drops_asides(self) -> bool:
        return self.habit is Habit.ASIDE


def _conjunction(parts: list[Written]) -> Written:
    if len(parts) > 1:
        return Form("and", tuple(parts))
    return parts[0] if parts else TRUE


def _last_part(node: Part) -> Part:
    return node.parts[-1] if isinstance(node, Node) else node


def _is_short(node: Part, tree: Written, *signs: str) -> bool:
    """Whether it is like 2n or n - 1, which nobody would take apart."""
    assert isinstance(node, Node)
    if node.rule == "product":
        return len(node.parts) == 2 and is_token(node.parts[0], "NUMBER") and is_token(node.parts[1], "WORD")
    return isinstance(tree, Form) and tree.op in signs and [*map(type, tree.args)] == [Name, Numeral]


def _stray_separator(separator: str, tokens: Sequence[Token]) -> InputError:
    for left, comma, right in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (left.kind, comma.kind, right.kind) == ("NUMBER", "COMMA", "NUMBER") and not right.is_spaced:
            return InputError(
                f"the comma in '{left.typed[-30:]},{right.typed[:30]}' is ambiguous",
                "write 0.05 or 1000, with no comma",
                code="ambiguous",
                readings=("a decimal comma", "a mark of the thousands", "a list"),
            )
    return InputError(f"one formula is wanted, and '{separator}' makes a list", "write it alone", code="syntax")
