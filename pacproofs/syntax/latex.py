"""A formula as a mathematician would write it. The input is the tree as it was typed, with its lets.

The reader reads whatever is typeset here back as the same term. So two terms never look alike, and a bracket that a
person might leave out, as in a(bc), is kept.
"""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from pacproofs.core.formula.parser import GREEK
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import (
    FALSE,
    TRUE,
    Form,
    Loop,
    Name,
    Numeral,
    Written,
    names,
    operator,
    walk,
)
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Operator
from pacproofs.syntax.spellings import BARE_HEADS
from pacproofs.syntax.strict import EULER, decimal_text, is_chain
from pacproofs.syntax.vocabulary import Vocabulary

BREAK = "\n"  # where a line may be broken; it never stands inside a group
LONG = 60  # characters of LaTeX, from which a part is worth breaking
LONG_PRODUCT = 50
CAPITALS = ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")
LETTERS = {
    **{name: f"\\{name}" for name in (*GREEK.values(), "epsilon") if name in CAPITALS or name.islower()},
    "eps": r"\varepsilon",
    "omicron": r"\mathrm{omicron}",
}
RELATIONS = {"in": r"\in", "not in": r"\notin", "==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
LOGIC = (*RELATIONS, "and", "or", "not", "all", "any", "True", "False")
# How tightly each form binds. A quantifier or a sum reaches as far to the right as it can.
QUANTIFIER, IMPLIES, OR, AND, NOT, RELATION, UNION, ADD, SUM, TIMES, LOG, POWER, ATOM = range(13)

Typeset = tuple[str, int]


def latex(node: Written, scope: Scope) -> list[str]:
    """Pieces that are each valid LaTeX, and between which a line may be broken."""
    return [piece for piece in _Writer(Vocabulary(scope)).at(node, QUANTIFIER).split(BREAK) if piece.strip()]


def symbol(name: str) -> str:
    """A letter, perhaps with a subscript, or else an upright word."""
    if name in LETTERS:
        return LETTERS[name]
    indexed = re.fullmatch(r"([A-Za-z]+?)(?:_([A-Za-z0-9])|_?([0-9]+))", name)
    if indexed and (len(indexed[1]) == 1 or indexed[1] in LETTERS):
        return f"{symbol(indexed[1])}_{{{indexed[2] or indexed[3]}}}"
    return name if len(name) == 1 and name != "_" else _upright(name)


def _upright(name: str) -> str:
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


def _solid(text: str) -> str:
    return text.replace(BREAK, " ")


def _fill(template: str, args: list[str]) -> str:
    """The template with these for #1, #2 and so on. A line may be broken only in a long argument outside any group."""

    def argument(hole: re.Match[str]) -> str:
        before, text = template[: hole.start()], args[int(hole[1]) - 1]
        if before.count("{") > before.count("}") or r"\left" in before:
            return _solid(text)
        gap = BREAK if before.endswith((", ", r";\ ")) and len("".join(args)) > LONG else ""
        return gap + (text if len(text) >= LONG else _solid(text))

    return re.sub(r"#(\d)", argument, template)


def _bracket(text: str, left: str = "(", right: str = ")") -> str:
    """Brackets of a fixed size may stand on different lines. Stretching ones may not."""
    if BREAK in text and (len(text) > LONG or r"\bigl\{" in text):
        size = "bigg" if any(tall in text for tall in (r"\frac", r"\sum", r"\prod")) else "big"
        return rf"\{size}l{left}{text}\{size}r{right}"
    return rf"\mathopen{{}}\left{left}{_solid(text)}\right{right}\mathclose{{}}"


def _relation(left: str, rest: str) -> str:
    """A single letter is not left alone at the end of a line."""
    return left + (rest.removeprefix(BREAK) if len(left) == 1 else rest)


def _numeral(value: Fraction) -> Typeset:
    digits, _, exponent = decimal_text(value).partition("e")
    return (rf"{digits} \times 10^{{{exponent}}}", SUM) if exponent else (digits, ATOM)


def _without_minus(node: Written) -> Written | None:
    """-2*m is read as (-2)*m, but written as minus the whole product. So -(2*m) must keep its brackets."""
    match node:
        case Form("neg", (a,)) if operator(a) not in ("*", "/", "neg"):
            return a
        case Form("*" | "/" as op, (a, b)) if (rest := _without_minus(a)) is not None:
            return Form(op, (rest, b))
    return None


@dataclass(frozen=True)
class _Writer:
    vocabulary: Vocabulary
    target: str = ""  # what stands in place of c, and of S
    sample: str = ""
    small: bool = False  # inside an exponent or an index

    def at(self, node: Written, level: int) -> str:
        text, own = self.write(node)
        return _bracket(text) if own < level else text

    def number(self, node: Written, level: int) -> str:
        """A statement that is used as a number is 1 if it is true."""
        if self.is_statement(node):
            return r"\mathbf{1}" + _bracket(self.at(node, QUANTIFIER), "[", "]")
        return self.at(node, level)

    def inline(self, node: Written, level: int = QUANTIFIER) -> str:
        return _solid(replace(self, small=True).at(node, level))

    def template(self, name: str) -> str:
        """In the prelude's, #c and #S stand for a target and a sample other than the usual."""
        template: str = getattr(self.vocabulary.meaning(name), "latex", "")
        for hole, other in (("#c", self.target), ("#S", self.sample)):
            template = template.replace(hole, f", {other}" if other else "")
        return template.replace("_{, ", "_{").replace("_{}", "")

    def is_statement(self, node: Written) -> bool:
        """A concept at a point is not counted, since it is a label as much as a truth."""
        match node:
            case Name(name) | Form("call", (Name(name), *_)):
                meaning = self.vocabulary.meaning(name)
                if isinstance(meaning, Let):
                    return self.vocabulary.sort(node) == BOOL and self.is_statement(meaning.body)
                return isinstance(meaning, Operator) and self.vocabulary.sort(node) == BOOL
            case Form("target" | "sample", (inner, _)):
                return self.is_statement(inner)
        return operator(node) in LOGIC

    def write(self, node: Written) -> Typeset:
        match node:
            case Numeral(value):
                return _numeral(value)
            case Name(name):
                return self.name(name), ATOM
            case Loop():
                return self.binder(node)
            case Form("call", (Name(name), *args)):
                return self.call(name, args)
            case Form("target" | "sample" as key, (inner, value)):
                return self.overridden(key, inner, value)
            case Form("index", (whole, index)):
                return f"{self.at(whole, ATOM)}[{self.inline(index)}]", ATOM
        return self.logic(node) or self.arithmetic(node)

    def name(self, name: str) -> str:
        if other := {"c": self.target, "S": self.sample}.get(name):
            return other
        if (template := self.template(name)) and "#" not in template:
            return template
        letters = name.rstrip("0123456789")
        is_like_another = f"{letters}_{name.removeprefix(letters)}" in self.vocabulary.names  # x1 beside x_1
        return _upright(name) if is_like_another else symbol(name)

    def overridden(self, key: str, inner: Written, value: Written) -> Typeset:
        """The other target or sample is put in place of c or S where that shows all that it changes."""
        if self.can_substitute(key, inner, value):
            shown = self.inline(value, ATOM)
            return (replace(self, target=shown) if key == "target" else replace(self, sample=shown)).write(inner)
        usual = "c" if key == "target" else "S"
        return f"{{{_solid(self.at(inner, ATOM))}}}_{{{usual} := {self.inline(value, UNION)}}}", ATOM

    def can_substitute(self, key: str, inner: Written, value: Written) -> bool:
        """Not if c or S lies hidden in a let, or if a name would be captured."""
        vocabulary = self.vocabulary
        if vocabulary.follows(value, "target") or vocabulary.follows(value, "sample"):
            return False
        for part in walk(inner):
            match part:
                case Name(name) if name in vocabulary.scope.lets and vocabulary.follows(part, key):
                    return False
                case Name("Pr" | "E") if key == "sample":
                    return False
                case Loop(var=Name(name)) if name == "S" or name in names(value):
                    return False
                case Form("target" | "sample" as other, (body, new)) if not self.can_substitute(other, body, new):
                    return False
        return True

    def logic(self, node: Form) -> Typeset | None:
        match node.op, node.args:
            case "True" | "False", _:
                return rf"\text{{{node.op.lower()}}}", ATOM
            case "and", args if is_chain(args):
                links = [link for link in args if isinstance(link, Form)]
                return self.number(links[0].args[0], UNION) + "".join(map(self.link, links)), RELATION
            case "and" | "or", args:
                word = rf"\ \ {BREAK}\text{{{node.op}}}\ \ {BREAK}"
                return word.join(self.at(arg, AND + 1) for arg in args), AND if node.op == "and" else OR
            case "not", (a,):
                return r"\neg " + self.at(a, ADD), NOT
            case "==" | "!=", (a, b) if self.is_statement(a) or self.is_statement(b):
                sign = r"\iff" if node.op == "==" else r"\text{ xor }"
                return f"{self.at(a, OR)}{BREAK}{{}}{sign} {{}}{BREAK}{self.at(b, OR)}", IMPLIES
            case "in", (a, b) if whole := self.subsets_of(b):
                return _relation(self.at(a, UNION), rf"{BREAK}{{}}\subseteq {self.at(whole, UNION)}"), RELATION
            case op, (a, _) if op in RELATIONS:
                return _relation(self.number(a, UNION), self.link(node)), RELATION
            case "if", (test, a, b):
                first = rf"{self.at(a, UNION)}\ {BREAK}\text{{if }} {self.at(test, OR)}"
                return rf"{first},\ {BREAK}\text{{else }} {self.at(b, QUANTIFIER)}", QUANTIFIER
        return None

    def link(self, node: Form) -> str:
        right = self.number(node.args[1], UNION)
        if node.op == "!=" and right == r"\emptyset":  # "A is not empty" is another term
            right = _bracket(right)
        return f"{BREAK}{{}}{RELATIONS[node.op]} {right}"

    def arithmetic(self, node: Form) -> Typeset:
        match node.op, node.args:
            case "+" | "-", (a, b):
                return f"{self.number(a, ADD)}{BREAK}{{}}{node.op} {self.number(b, SUM)}", ADD
            case _ if (rest := _without_minus(node)) is not None:
                return "{-}" + self.number(rest, TIMES if isinstance(rest, Numeral) else SUM), ADD
            case "neg", (a,):
                return "{-}" + _bracket(self.at(a, QUANTIFIER)), ADD
            case "*", (a, b):
                return self.product(a, b), TIMES
            case "/", (a, b) if self.small or any(isinstance(part, Loop) for part in walk(a)):
                return f"{self.left_factor(a)}/{self.number(b, LOG)}", SUM  # unlike a fraction, this may be broken
            case "/", (a, b):
                return _fill(NUMBERS["/"].latex, [self.number(a, QUANTIFIER), self.number(b, QUANTIFIER)]), POWER
            case "**", (a, b):
                base = _bracket(self.euler()) if a == EULER else self.number(a, ATOM)  # or it would look like exp(b)
                return _fill(NUMBERS["**"].latex, [base, self.inline(b)]), POWER
            case "apply", (g, x):
                return self.at(g, ATOM) + self.arguments([x]), POWER
        listed = rf",\,{BREAK}".join(self.at(arg, QUANTIFIER) for arg in node.args)
        if node.op == "set":
            return rf"\{{{listed}\}}", ATOM
        return f"({_solid(listed)},)" if len(node.args) == 1 else f"({_solid(listed)})", ATOM

    def product(self, a: Written, b: Written) -> str:
        left, right = self.left_factor(a), self.number(b, LOG)
        starts_with_digit = right.lstrip("{")[:1].isdigit()
        is_decimal = isinstance(a, Numeral) and a.value.denominator > 1
        needs_sign = starts_with_digit or right.startswith((r"\frac", r"\mathrm"))
        needs_sign = needs_sign or (is_decimal and right.lstrip("{").startswith((r"\mathopen", r"\big")))
        is_coefficient = isinstance(a, Numeral) and not needs_sign
        if len(left + right) > LONG_PRODUCT and not self.small and not is_coefficient:
            return rf"{left}{BREAK}{{}}\cdot {right}"  # a product that may wrap shows its sign
        if needs_sign:
            return rf"{left} {{}}\cdot {right}"
        return f"{left} {{}}{right}" if is_coefficient else rf"{left} {{}}\,{right}"

    def left_factor(self, node: Written) -> str:
        """If it ends in ln x or the like it needs brackets, or the next factor would seem to be inside that."""
        last = node.args[-1] if isinstance(node, Form) and node.op == "*" else node
        while isinstance(last, Form) and last.op in ("target", "sample"):
            last = last.args[0]
        return _bracket(self.at(node, QUANTIFIER)) if self.is_call(last, *BARE_HEADS) else self.number(node, TIMES)

    def is_call(self, node: Written, *functions: str) -> bool:
        match node:
            case Form("call", (Name(name), *_)):
                return name in functions and self.vocabulary.is_built_in(name)
        return False

    def euler(self) -> str:
        """It is upright where a variable is called e."""
        return r"\mathrm{e}" if "e" in self.vocabulary.names else "e"

    def arguments(self, args: list[Written]) -> str:
        match args:
            case [Form("point", (_, _, *_)) as point]:
                return self.at(point, ATOM)
        return _bracket(f", {BREAK}".join(self.at(arg, QUANTIFIER) for arg in args))

    def call(self, name: str, args: list[Written]) -> Typeset:
        match name if self.vocabulary.is_built_in(name) else "", args:
            case "implies", [a, b]:
                return rf"{self.at(a, OR)}{BREAK}{{}}\implies {{}}{BREAK}{self.at(b, OR)}", IMPLIES
            case "Pr" | "E", [a]:
                return (r"\Pr" if name == "Pr" else r"\mathbb{E}") + _bracket(self.at(a, QUANTIFIER), "[", "]"), ATOM
            case "range", [_] | [_, _]:
                low, high = self.ends(args)
                return rf"\{{{low}, \dots, {high}\}}", ATOM
            case function, [a] if function in BARE_HEADS:
                return _fill(NUMBERS[name].latex, [self.bare_argument(a)]), LOG
            case "exp", [Numeral(1)]:
                return f"{{{self.euler()}}}", ATOM
            case "exp", [a]:
                return f"{self.euler()}^{{{self.inline(a)}}}", POWER
            case "factorial", [a]:
                return f"{self.number(a, ATOM)}!", POWER
            case "min" | "max", _:
                return "\\" + name + self.arguments(args), ATOM
            case "size", [Loop() as inner]:
                return rf"\bigl\lvert {self.at(inner, QUANTIFIER)} \bigr\rvert", ATOM
            case "integer" | "finite", [a]:
                return _fill(self.template(name), [self.at(a, UNION)]), RELATION
            case "union", [a, b]:
                return _fill(self.template(name), [self.at(a, UNION), self.at(b, ADD)]), UNION
        template = self.template(name)
        if "#" not in template:
            return self.name(name) + self.arguments(args), ATOM
        first = ATOM if template.startswith(("#1", "{#1}")) else QUANTIFIER  # no bracket of the template's is round it
        shown = [self.at(arg, QUANTIFIER if place else first) for place, arg in enumerate(args)]
        return _fill(template, shown), POWER if first == ATOM and "^" in template else ATOM

    def bare_argument(self, node: Written) -> str:
        """An atom or a fraction needs no brackets, unless it starts with some that would seem to hold all of it."""
        if isinstance(node, Form) and node.op == "index" and not isinstance(node.args[0], Name):
            return _bracket(self.at(node, QUANTIFIER))
        return self.number(node, POWER if operator(node) == "/" else ATOM)

    def ends(self, args: list[Written]) -> tuple[str, str]:
        """The first and the last member of a range."""
        low = self.inline(args[0], ADD) if len(args) == 2 else "0"
        match args[-1]:
            case Form("+", (Numeral() | Form("-", (_, Numeral(1))), Numeral(1))):
                pass  # its last member would look like that of another range
            case Form("+", (last, Numeral(1))):
                return low, self.inline(last)
            case Numeral(stop) if stop >= 1:
                return low, _numeral(stop - 1)[0]
        return low, self.inline(args[-1], ADD) + " - 1"

    def subsets_of(self, node: Written) -> Written | None:
        return node.args[1] if isinstance(node, Form) and self.is_call(node, "subsets") else None

    def binder(self, node: Loop) -> Typeset:
        """`self` writes what lies outside the binder, and `inner` what its variable reaches."""
        inner = replace(self, vocabulary=self.vocabulary.binding(node.var.id, node.over))
        match node.op:
            case "all" | "any":
                return self.quantifier(node, inner)
            case "set":
                return self.comprehension(node, inner), ATOM
            case "mass":
                event = [part for part in (node.where, node.body) if part != TRUE] or [TRUE]
                shown = inner.at(event[0] if len(event) == 1 else Form("and", tuple(event)), QUANTIFIER)
                return rf"\mathcal{{D}}\{{{inner.name(node.var.id)} : {{}}{BREAK}{shown}\}}", ATOM
            case "Pr" | "E" | "integral" | "quantile":
                return self.mean(node, inner), ATOM
        return self.big_operator(node, inner), SUM

    def member(self, node: Loop, inner: "_Writer") -> str:
        whole = self.subsets_of(node.over)
        return inner.name(node.var.id) + (r" \subseteq " if whole else r" \in ") + self.at(whole or node.over, UNION)

    def quantifier(self, node: Loop, inner: "_Writer") -> Typeset:
        is_bare = node.op == "any" and node.body == TRUE
        if is_bare and node.where == TRUE:
            return rf"{self.at(node.over, UNION)} \ne \emptyset", RELATION
        head = (r"\forall " if node.op == "all" else r"\exists ") + self.member(node, inner)
        if node.where != TRUE:
            head += rf"\ {BREAK}\text{{with }} {inner.at(node.where, OR)}"
        return (head if is_bare else rf"{head}:\ {BREAK}{inner.at(node.body, QUANTIFIER)}"), QUANTIFIER

    def comprehension(self, node: Loop, inner: "_Writer") -> str:
        has_model = self.vocabulary.scope.symbols is not None
        if has_model and (node.body, node.over, node.where) == (node.var, Name("X"), FALSE):
            return r"\emptyset"
        member, where = self.member(node, inner), inner.at(node.where, OR)
        if node.body == node.var and node.where != TRUE:
            before, after = member, where
        else:
            before = inner.at(node.body, UNION)
            after = member if node.where == TRUE else rf"{member},\ {BREAK}{where}"
        return rf"\bigl\{{{before} : {{}}{BREAK}{after}\bigr\}}"

    def mean(self, node: Loop, inner: "_Writer") -> str:
        match node.over:
            case Name("X"):
                drawn = r"\mathcal{D}"
            case Form("call", (Name("samples"), size)) if isinstance(self.vocabulary.meaning("samples"), Operator):
                drawn = rf"\mathcal{{D}}^{{{self.inline(size)}}}"
            case _:
                drawn = self.inline(node.over, UNION)
        name = r"\Pr\nolimits" if node.op == "Pr" else r"\mathbb{E}"
        if node.args:
            name = rf"\mathrm{{quantile}}^{{{self.inline(node.args[0])}}}"
        inside = inner.at(node.body, QUANTIFIER) if node.op in ("Pr", "E") else inner.number(node.body, ADD)
        if node.where != TRUE:
            inside += rf"{BREAK}{{}}\ ;\ {inner.at(node.where, OR)}"
        return rf"{name}_{{{inner.name(node.var.id)} \sim {drawn}}}{BREAK}" + _bracket(inside, "[", "]")

    def big_operator(self, node: Loop, inner: "_Writer") -> str:
        member = _solid(replace(self, small=True).member(node, inner))
        if node.where != TRUE:
            limits = rf"_{{\substack{{{member} \\ {inner.inline(node.where)}}}}}"
        elif isinstance(node.over, Form) and self.is_call(node.over, "range"):
            low, high = self.ends(list(node.over.args[1:]))
            limits = f"_{{{inner.name(node.var.id)} = {low}}}^{{{high}}}"
        else:
            limits = f"_{{{member}}}"
        return rf"\{node.op}{limits}{BREAK}\,{inner.number(node.body, SUM)}"
