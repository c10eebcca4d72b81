"""A core formula as plain text, close to how it was written."""

from pacproofs.exact.decimals import exact_text
from pacproofs.formula.tree import COMPARISONS, TARGET, TRUE, Bind, Call, Formula, Name, Num

# A higher level binds tighter.
LEVELS = {
    "if": 0,
    "or": 1,
    "and": 2,
    "not": 3,
    **dict.fromkeys([*COMPARISONS, "same", "in", "not in"], 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "neg": 7,
    "**": 8,
}
ATOM = 9


def text(node: Formula, level: int = 0) -> str:
    """`level` is how tightly the surroundings bind."""
    match node:
        case Num(value):
            return exact_text(value) if "/" not in exact_text(value) else f"({value})"
        case Name(name):
            return name.partition("#")[0]
        case Call(label=label) | Bind(label=label) if label:
            return label
        case Bind():
            return _binder(node)
        case Call("if", (test, Num(1), Num(0))):
            return text(test, ATOM)
        case Call(op) if op in LEVELS:
            written = _operation(node)
            return f"({written})" if LEVELS[op] < level else written
        case Call("learned", (target, _)):
            return "h" if target == TARGET else f"learned({text(target)})"
        case Call("error" | "consistent" as op, (g, target, *_)):
            shown = "h" if isinstance(g, Call) and g.op == "learned" and g.args[0] == target else text(g)
            return f"{op}({shown}{'' if target == TARGET else f', target={text(target)}'})"
        case Call("apply", (g, x)):
            return f"{text(g)}({text(x)})"
    inside = ", ".join(map(text, node.args))
    if node.op == "set":
        return f"{{{inside}}}"
    return f"{'' if node.op == 'point' else node.op}({inside})" if inside else node.op


def _operation(node: Call) -> str:
    level = LEVELS[node.op]
    match node.op, node.args:
        case "not", (Call("same", (a, b), label=""),):
            return f"{text(a, 5)} != {text(b, 5)}"
        case "not" | "neg", (a,):
            return ("not " if node.op == "not" else "-") + text(a, level)
        case "if", (test, a, b):
            return f"{text(a, 1)} if {text(test, 1)} else {text(b)}"
        case "**", (a, b):
            return f"{text(a, ATOM)}**{text(b, level)}"
    sign = node.op if level == 6 else f" {'==' if node.op == 'same' else node.op} "
    first, *rest = node.args
    return sign.join([text(first, level + (level == 4)), *(text(arg, level + 1) for arg in rest)])


def _binder(node: Bind) -> str:
    if node.op in ("Pr", "E"):
        return f"{node.op}({text(node.body)})"
    loop = f"{text(node.body)} for {text(node.var)} in {text(node.over)}"
    loop += "" if node.where == TRUE else f" if {text(node.where, 1)}"
    if node.args:
        return f"{node.op}(({loop}), {', '.join(map(text, node.args))})"
    return f"{{{loop}}}" if node.op == "set" else f"{node.op}({loop})"
