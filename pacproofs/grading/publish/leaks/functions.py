"""What in a text may be the code that a question asks for, under any name and even in a comment."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Any

from pacproofs.grading.intake.programs import MOST_CODE_CHARACTERS, is_stub
from pacproofs.grading.kinds.code import CodeQuestion

START = re.compile(r"[ \t]*(?:(?P<function>def )|(?:class|import|from) \w|\w+ *=)")
COMMENT_MARK = re.compile(r"(?m)^([ \t]*)(?:#+|>>>|\.\.\.(?= )|[>+]) ?")
LIKE_CODE = re.compile(r"[=()\[\]{}]|^\s*(return|import|from|if|elif|else|for|while|try|except|break|continue|class)\b")
GIVES_UP = re.compile(r"(?m)^[ \t]*(raise NotImplementedError.*|pass|\.\.\.)$")
MOST_DEFINITION_LINES = 500
TRAINS = ("fit", "learn", "train", "__init__")
# A method as a function. It may return the hypothesis, or keep it for `predict` as in scikit-learn.
AS_FUNCTION = """
def {function}(*arguments, _class={name}):
    try:
        instance = _class()
    except TypeError:
        instance = object.__new__(_class)
    result = instance.{method}(*arguments)
    return getattr(instance, "predict", instance) if result is None or result is instance else result
"""


@dataclass(frozen=True)
class Definition:
    name: str
    node: ast.stmt
    is_outermost: bool
    line: int
    method: str = ""  # of the class that it defines, if that is what may answer


def readings(text: str) -> Iterator[list[Definition]]:
    """The definitions of a text as it stands, and with its comments switched on and its stubs' ends taken out."""
    if "def " not in text and "lambda" not in text:
        return
    if statements := _statements(text):
        yield [
            Definition(_name(node), node, True, node.lineno) for node in statements if not isinstance(node, ast.Expr)
        ]
    yield _definitions(text)
    yield _definitions(GIVES_UP.sub("", "\n".join(map(_switched_on, text.splitlines()))))


def _switched_on(line: str) -> str:
    """Uncomment a line that looks like code. A comment that is prose stays one."""
    plain = COMMENT_MARK.sub(r"\1", line)
    return plain if LIKE_CODE.search(plain) else line


def _definitions(text: str) -> list[Definition]:
    """Parse each definition on its own, since the text between them may be prose."""
    lines = text.splitlines()
    definitions = []
    covered = 0  # the lines before this one are inside a definition that has been read
    for number, line in enumerate(lines):
        start = START.match(line)
        is_outermost = number >= covered
        if not start or not (is_outermost or start["function"]):
            continue
        block = _block(lines[number : number + MOST_DEFINITION_LINES])
        if statements := _statements(dedent("\n".join(block))):
            node = statements[0]
            definitions.append(Definition(_name(node), node, is_outermost, number + 1))
            covered = max(covered, number + len(block))
    return definitions


def _block(lines: list[str]) -> list[str]:
    """Return the first line with those that continue it or are indented under it."""
    depth = _indent(lines[0])
    for number, line in enumerate(lines[1:], 1):
        if line.strip() and _indent(line) <= depth and not line.lstrip().startswith((")", "]", "}", "#")):
            return lines[:number]
    return lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _name(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


def _statements(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source[:MOST_CODE_CHARACTERS]).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def candidates(
    readings: list[list[Definition]], question: CodeQuestion[Any]
) -> Iterator[tuple[Definition, list[Definition]]]:
    """Yield each definition that may answer the question, with the reading that it is in.

    A library has many functions of other names, so each of those is tried in one reading only.
    """
    seen = set()
    for reading in readings:
        whole = [definition for definition in reading if _may_answer(definition, question)]
        methods = [method for definition in reading for method in _methods(definition, question)]
        for definition in (*whole, *methods):
            source = (ast.dump(definition.node), definition.method)
            if definition.name == question.table.function or source not in seen:
                seen.add(source)
                yield definition, reading


def _may_answer(definition: Definition, question: CodeQuestion[Any]) -> bool:
    """Whether it has the function's name, or takes the same arguments and could return a function."""
    node = definition.node
    if is_stub(node):
        return False
    if definition.name == question.table.function:
        return True
    function = node.value if isinstance(node, ast.Assign) else node
    if not (definition.is_outermost and definition.name) or not isinstance(function, ast.FunctionDef | ast.Lambda):
        return False
    names = _arguments(function)
    return _takes(function, names, question) and _may_learn(function, names, question)


def _methods(definition: Definition, question: CodeQuestion[Any]) -> Iterator[Definition]:
    """Yield the methods of a class that may answer, once `self` is set aside."""
    if not isinstance(definition.node, ast.ClassDef):
        return
    methods = [node for node in definition.node.body if isinstance(node, ast.FunctionDef) and not is_stub(node)]
    predicts = any(method.name in ("predict", "__call__") for method in methods)
    for method in methods:
        is_static = "staticmethod" in map(ast.unparse, method.decorator_list)
        names = _arguments(method) if is_static else _arguments(method)[1:]
        is_named_for_it = method.name == question.table.function or (predicts and method.name in TRAINS)
        is_likely = is_named_for_it or _may_learn(method, names, question)
        if is_likely and _takes(method, names, question):
            yield replace(definition, method=method.name, line=definition.line + method.lineno - definition.node.lineno)


def _arguments(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]


def _takes(function: ast.FunctionDef | ast.Lambda, names: list[str], question: CodeQuestion[Any]) -> bool:
    return len(names) - len(function.args.defaults) <= len(question.parameters) <= len(names)


def _may_learn(function: ast.FunctionDef | ast.Lambda, names: list[str], question: CodeQuestion[Any]) -> bool:
    """Whether it may return a hypothesis: it makes or returns something callable, or has the task's parameters."""
    inner = [part for part in ast.walk(function) if part is not function]
    makes_a_function = any(isinstance(part, ast.FunctionDef | ast.Lambda | ast.ClassDef) for part in inner)
    return makes_a_function or names == list(question.parameters) or any(map(_returns_a_callable, inner))


def _returns_a_callable(node: ast.AST) -> bool:
    match node:
        case ast.Return(value=ast.Attribute()):
            return True
        case ast.Return(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return name == "partial" or name[0].isupper()
    return False


def program(definition: Definition, beside: list[Definition], function: str) -> str:
    """Write a program in which the definition is the only version of the function."""
    others = [other.node for other in beside if other.is_outermost and other.name not in (definition.name, function)]
    if definition.method:
        renaming = [AS_FUNCTION.format(function=function, name=definition.name, method=definition.method)]
    elif definition.name != function:
        renaming = [f"{function} = {definition.name}"]
    else:
        renaming = []
    return "\n".join([*map(ast.unparse, [*others, definition.node]), *renaming, ""])
