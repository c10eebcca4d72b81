"""A formula as a mathematician would write it. The input is the tree as it was typed, with its lets."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import FUNCTIONS, Scope
from pacproofs.core.formula.written import COMPARISONS, TRUE, Form, Loop, Name, Numeral, Written, operator, walk
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Operator

BREAK = "\n"  # where a line may be broken; it never stands inside a group
GREEK = ["alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "kappa", "mu", "nu", "rho", "sigma", "tau"]
FIXED = {"eps": r"\varepsilon", **{name: "\\" + name for name in GREEK}}
RELATIONS = {"in": r"\in", "not in": r"\notin", "==": "=", "!=": r"\ne"}
LOGARITHMS = ("ln", "log2", "log10")
# How tightly each form binds. A quantifier or a sum reaches as far to the right as it can.
QUANTIFIER, IMPLIES, OR, AND, NOT, RELATION, ADD, SUM, TIMES, LOG, POWER, ATOM = range(12)

Typeset = tuple[str, int]


def latex(node: Written, scope: Scope) -> list[str]:
    """Pieces that are each valid LaTeX, and between which a line may be broken."""
    return [piece for piece in _Writer(scope).at(node, QUANTIFIER).split(BREAK) if piece.strip()]


def symbol(name: str) -> str:
    if name in FIXED:
        return FIXED[name]
    if indexed := re.fullmatch(r"([A-Za-z])(?:_([A-Za-z0-9])|_?(\d+))", name):
        return f"{indexed[1]}_{{{indexed[2] or indexed[3]}}}"
    return name if len(name) == 1 and name != "_" else r"\mathrm{" + name.replace("_", r"\_") + "}"


def _solid(text: str) -> str:
    return text.replace(BREAK, " ")


def _fill(template: str, args: list[str]) -> str:
    def argument(found: re.Match[str]) -> str:
        before, text = template[: found.start()], args[int(found[1]) - 1]
        in_group = before.count("{") > before.count("}") or r"\left" in before
        if in_group:
            return _solid(text)
        gap = BREAK if before.endswith((", ", r";\ ")) and len("".join(args)) > 60 else ""
        return gap + (text if len(text) >= 60 else _solid(text))

    return re.sub(r"#(\d)", argument, template)


def _bracket(text: str, left: str = "(", right: str = ")") -> str:
    """Brackets of a fixed size may stand on different lines. Stretching ones may not."""
    if BREAK in text and (len(text) > 60 or r"\bigl\{" in text):
        size = "bigg" if re.search(r"\\frac|\\sum|\\prod", text) else "big"
        return rf"\{size}l{left}{text}\{size}r{right}"
    return rf"\mathopen{{}}\left{left}{_solid(text)}\right{right}\mathclose{{}}"


def _relation(left: str, rest: str) -> str:
    """A single letter is not left alone at the end of a line."""
    return left + (rest.removeprefix(BREAK) if len(left) == 1 else rest)


def _without_minus(node: Written) -> Written | None:
    """-2*m is read as (-2)*m, but written as minus the whole product."""
    match node:
        case Form("neg", (a,)):
            return a
        case Form("*" | "/" as op, (a, b)) if (rest := _without_minus(a)) is not None:
            return Form(op, (rest, b))
    return None


@dataclass
class _Writer:
    scope: Scope
    target: str = ""
    sample: str = ""
    local: frozenset[str] = field(default_factory=frozenset)  # the names of the loops round it
    small: bool = False  # inside an exponent or an index

    def at(self, node: Written, level: int) -> str:
        text, own = self.write(node)
        return _bracket(text) if own < level else text

    def number(self, node: Written, level: int) -> str:
        """A statement that is used as a number is 1 if it is true."""
        return (
            r"\mathbf{1}" + _bracket(self.at(node, QUANTIFIER), "[", "]")
            if self.is_statement(node)
            else self.at(node, level)
        )

    def inline(self, node: Written) -> str:
        return _solid(replace(self, small=True).at(node, QUANTIFIER))

    def meaning(self, name: str) -> object:
        return None if name in self.local else self.scope.meaning(name)

    def template(self, name: str) -> str:
        """In the prelude's, #c and #S stand for a target and a sample other than the usual."""
        latex, others = getattr(self.meaning(name), "latex", ""), {"c": self.target, "S": self.sample}
        filled = re.sub(r"#([cS])", lambda found: others[found[1]] and f", {others[found[1]]}", latex)
        return filled.replace("_{, ", "_{").replace("_{}", "")

    def is_statement(self, node: Written) -> bool:
        match node:
            case Name(name) | Form("call", (Name(name), *_)) if name in self.scope.lets:
                return self.is_statement(self.scope.lets[name].body)
            case Form("target" | "sample", (inner, _)):
                return self.is_statement(inner)
            case Form("call", (Name(name), *_)):
                meaning = self.meaning(name)
                if isinstance(meaning, Let):
                    return self.is_statement(meaning.body)
                return isinstance(meaning, Operator) and (meaning.gives == BOOL or meaning.name == "finite")
        return operator(node) in (*COMPARISONS, "and", "or", "not", "in", "not in", "all", "any")

    def write(self, node: Written) -> Typeset:
        match node:
            case Numeral(value):
                return re.sub(r"e([-+]?\d+)", r" \\cdot 10^{\1}", exact_text(value)), TIMES if "e" in exact_text(
                    value
                ) else ATOM
            case Name("c" | "S" as name) if other := self.target if name == "c" else self.sample:
                return other, ATOM
            case Name(name):
                return (symbol(name) if "#" in self.template(name) else self.template(name) or symbol(name)), ATOM
            case Loop():
                return replace(self, local=self.local | {node.var.id}).binder(node)
            case Form("call", (Name(name), *args)):
                return self.call(name, args)
            case Form("target", (inner, target)):
                return replace(self, target=self.inline(target)).write(inner)
            case Form("sample", (inner, sample)):
                return replace(self, sample=self.inline(sample)).write(inner)
            case Form("index", (whole, index)):
                return f"{self.at(whole, ATOM)}[{self.inline(index)}]", ATOM
        return self.logic(node) or self.arithmetic(node)

    def logic(self, node: Form) -> Typeset | None:
        match node.op, node.args:
            case "True" | "False", _:
                return rf"\text{{{node.op.lower()}}}", ATOM
            case "and", args if is_chain(args):
                links = [link for link in args if isinstance(link, Form)]
                return self.number(links[0].args[0], ADD) + "".join(map(self.link, links)), RELATION
            case "and" | "or", args:
                level = AND if node.op == "and" else OR
                return rf"\ {BREAK}\text{{{node.op}}}\ \ {BREAK}".join(self.at(arg, AND + 1) + r"\ " for arg in args)[
                    :-2
                ], level
            case "not", (a,):
                return r"\neg " + self.at(a, ADD), NOT
            case "==" | "!=", (a, b) if self.is_statement(a) or self.is_statement(b):
                sign = r"\iff" if node.op == "==" else r"\text{ xor }"
                return f"{self.at(a, OR)}{BREAK}{{}}{sign} {{}}{BREAK}{self.at(b, OR)}", IMPLIES
            case "in", (a, b) if whole := self.subsets_of(b):
                return _relation(self.at(a, ADD), rf"{BREAK}{{}}\subseteq {self.at(whole, ADD)}"), RELATION
            case op, (a, _) if op in (*COMPARISONS, "in", "not in"):
                return _relation(self.number(a, ADD), self.link(node)), RELATION
            case "if", (test, a, b):
                first = rf"{self.at(a, ADD)}\ {BREAK}\text{{if }} {self.at(test, OR)}"
                return rf"{first},\ {BREAK}\text{{else }} {self.at(b, QUANTIFIER)}", QUANTIFIER
        return None

    def link(self, node: Form) -> str:
        sign = RELATIONS.get(node.op) or NUMBERS[node.op].latex.split()[1]
        return f"{BREAK}{{}}{sign} {self.number(node.args[1], ADD)}"

    def arithmetic(self, node: Form) -> Typeset:
        match node.op, node.args:
            case "+" | "-", (a, b):
                return f"{self.number(a, ADD)}{BREAK}{{}}{node.op} {self.number(b, SUM)}", ADD
            case _ if (rest := _without_minus(node)) is not None:
                return "{-}" + self.number(rest, SUM), ADD
            case "*", (a, b):
                left, right = self.number(a, TIMES), self.number(b, TIMES)
                ambiguous = re.match(r"\{?\d", right) or right.startswith((r"\frac", r"\mathrm"))
                if self.ends_in_logarithm(a):  # or the next factor would seem to be inside it
                    left = _bracket(left)
                if len(left + right) > 50 and not self.small and not (isinstance(a, Numeral) and not ambiguous):
                    return rf"{left}{BREAK}{{}}\cdot {right}", TIMES  # a product that may wrap shows its sign
                sign = r"\cdot " if ambiguous else "" if isinstance(a, Numeral) else r"\,"
                return f"{left} {{}}{sign}{right}", TIMES
            case "/", (a, b) if self.small:
                return f"{self.number(a, TIMES)}/{self.number(b, LOG)}", SUM
            case "/", (a, b) if any(isinstance(part, Loop) for part in walk(a)):
                share = rf"\frac{{1}}{{{_solid(self.number(b, QUANTIFIER))}}}"
                return rf"{share}{BREAK}{{}}\cdot {self.number(a, SUM)}", SUM
            case "/", (a, b):
                return _fill(NUMBERS["/"].latex, [self.number(a, QUANTIFIER), self.number(b, QUANTIFIER)]), POWER
            case "**", (a, b):
                return _fill(NUMBERS["**"].latex, [self.number(a, ATOM), self.inline(b)]), POWER
            case "apply", (g, x):
                return self.at(g, ATOM) + self.arguments([x]), ATOM
        listed = rf",\,{BREAK}".join(self.at(arg, QUANTIFIER) for arg in node.args)
        return (rf"\{{{listed}\}}" if node.op == "set" else f"({_solid(listed)})"), ATOM

    def ends_in_logarithm(self, node: Written) -> bool:
        last = node.args[-1] if isinstance(node, Form) and node.op == "*" else node
        return isinstance(last, Form) and last.op == "call" and last.args[0] in [*map(Name, LOGARITHMS)]

    def arguments(self, args: list[Written]) -> str:
        if len(args) == 1 and operator(args[0]) == "point":
            return self.at(args[0], ATOM)
        return _bracket(f", {BREAK}".join(self.at(arg, QUANTIFIER) for arg in args))

    def call(self, name: str, args: list[Written]) -> Typeset:
        meaning = self.meaning(name)
        is_own = isinstance(meaning, Let) or (meaning is not None and meaning is not FUNCTIONS.get(name))
        match "" if is_own else name, args:
            case "implies", [a, b]:
                return rf"{self.at(a, OR)}{BREAK}{{}}\implies {{}}{BREAK}{self.at(b, OR)}", IMPLIES
            case "Pr" | "E", [a]:
                return (r"\Pr" if name == "Pr" else r"\mathbb{E}") + _bracket(self.at(a, QUANTIFIER), "[", "]"), ATOM
            case "range", _:
                low, high = self.ends(args)
                return rf"\{{{low}, \dots, {high}\}}", ATOM
            case "ln" | "log2" | "log10", [a]:
                return _fill(NUMBERS[name].latex, [self.number(a, POWER if operator(a) == "/" else ATOM)]), LOG
            case "exp", [Numeral(1)]:
                return r"{e}", ATOM
            case "exp", [a]:
                return _fill(NUMBERS[name].latex, [self.inline(a)]), POWER
            case "factorial", [a]:
                return _fill(NUMBERS[name].latex, [self.number(a, ATOM)]), POWER
            case "min" | "max", _:
                return "\\" + name + self.arguments(args), ATOM
            case "size", [Loop() as inner]:
                return rf"\bigl\lvert {self.at(inner, QUANTIFIER)} \bigr\rvert", ATOM
        if "#" not in (template := self.template(name)):
            return self.at(Name(name), ATOM) + self.arguments(args), ATOM
        return _fill(template, [self.at(arg, QUANTIFIER) for arg in args]), RELATION if name in (
            "integer",
            "finite",
        ) else ATOM

    def ends(self, args: list[Written]) -> tuple[str, str]:
        """The first and the last member of a range."""
        low = self.inline(args[0]) if len(args) == 2 else "0"
        match args[-1]:
            case Form("+", (last, Numeral(1))):
                return low, self.inline(last)
            case Numeral(stop):
                return low, exact_text(stop - 1)
        return low, self.inline(args[-1]) + " - 1"

    def subsets_of(self, node: Written) -> Written | None:
        match node:
            case Form("call", (Name("subsets"), whole)) if isinstance(self.meaning("subsets"), Operator):
                return whole
        return None

    def member(self, node: Loop) -> str:
        whole = self.subsets_of(node.over)
        return symbol(node.var.id) + (r" \subseteq " if whole else r" \in ") + self.at(whole or node.over, ADD)

    def binder(self, node: Loop) -> Typeset:
        var, member = symbol(node.var.id), self.member(node)
        where = "" if node.where == TRUE else self.at(node.where, OR)
        if node.op == "any" and node.body == node.where == TRUE:
            return rf"{self.at(node.over, ADD)} \ne \emptyset", RELATION
        if node.op == "set" and operator(node.where) == "False":
            return r"\emptyset", ATOM
        if node.op in ("all", "any"):
            sign = r"\forall" if node.op == "all" else r"\exists"
            head = f"{sign} {member}" + (rf"\ {BREAK}\text{{with }} {where}" if where else "")
            return (head if node.body == TRUE else rf"{head}:\ {BREAK}{self.at(node.body, QUANTIFIER)}"), QUANTIFIER
        if node.op == "set":
            body = self.at(node.body, OR)
            parts = (member, where) if body == var else (body, member + (rf",\ {BREAK}{where}" if where else ""))
            return r"\bigl\{" + rf" : {{}}{BREAK}".join(filter(None, parts)) + r"\bigr\}", ATOM
        if node.op == "mass":
            event = node.body if node.where == TRUE else Form("and", (node.where, node.body))
            return rf"\mathcal{{D}}\{{{var} : {{}}{BREAK}{self.at(event, QUANTIFIER)}\}}", ATOM
        if node.op in ("Pr", "E"):
            name, drawn = r"\Pr\nolimits" if node.op == "Pr" else r"\mathbb{E}", r"\mathcal{D}"
            if isinstance(node.over, Form) and node.over.args[:1] == (Name("samples"),):
                drawn += f"^{{{self.inline(node.over.args[-1])}}}"
            return rf"{name}_{{{var} \sim {drawn}}}{BREAK}" + _bracket(self.at(node.body, QUANTIFIER), "[", "]"), ATOM
        if node.op in ("integral", "quantile"):
            inside = self.number(node.body, ADD) + (rf"{BREAK}{{}}\ ;\ {where}" if where else "")
            name = rf"\mathrm{{quantile}}^{{{self.inline(node.args[0])}}}" if node.args else r"\mathbb{E}"
            return rf"{name}_{{{var} \sim \mathcal{{D}}}}{BREAK}" + _bracket(inside, "[", "]"), ATOM
        limits = _solid(replace(self, small=True).member(node))
        if where:
            limits = rf"\substack{{{limits} \\ {self.inline(node.where)}}}"
        elif isinstance(node.over, Form) and node.over.args[:1] == (Name("range"),):
            low, high = self.ends(list(node.over.args[1:]))
            limits = f"{var} = {low}}}^{{{high}"
        return rf"\{node.op}_{{{limits}}}{BREAK}\,{self.number(node.body, SUM)}", SUM


def is_chain(args: tuple[Written, ...]) -> bool:
    """Whether it was typed as a < b < c, in which case the links share their middle terms."""
    links = [arg.args for arg in args if isinstance(arg, Form) and arg.op in COMPARISONS]
    return len(links) == len(args) and all(a[1] is b[0] for a, b in pairwise(links))
