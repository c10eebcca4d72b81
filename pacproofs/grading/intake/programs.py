"""A Python file or a notebook, as far as it can be known without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import decode_source
from pathlib import PurePosixPath

from pacproofs.errors import InputError
from pacproofs.support.files import decode

MOST_CODE_CHARACTERS = 300_000
TEST_FILE = re.compile(r"(?i)(^|/)(tests?/.*|tests?([-_][^/]*)?|[^/]*[-_]tests?|conftest)( ?\(\d+\)|-\d+)?\.\w+$")
TESTS = re.compile(r"\b(assert|def test|pytest|unittest|doctest)")
WRAPPERS = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # magics that run the rest of their cell as it stands
TITLE = re.compile(r"#[^=:]*|\W*")
SHELL_HABIT = re.compile(r"\s*(pip|conda|cd|ls|run) .*\s*")  # IPython takes these lines without their %


@dataclass(frozen=True)
class Cell:
    text: str
    tree: ast.Module | None  # None if it is not Python
    problem: str = ""
    has_magics: bool = False


@dataclass(frozen=True)
class Program:
    name: str
    cells: tuple[Cell, ...]
    in_ipython: bool = False
    illegible: str = ""  # why the file as a whole cannot be read
    prose: frozenset[str] = frozenset()  # the lines of a notebook's other cells, without its titles

    @property
    def problems(self) -> list[str]:
        return [self.illegible] if self.illegible else [cell.problem for cell in self.cells if cell.problem]

    @cached_property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.cells if cell.tree for statement in cell.tree.body]

    @cached_property
    def bindings(self) -> dict[str, ast.AST]:
        """For each name at the top of the file, the node that last gives it a value."""
        bindings: dict[str, ast.AST] = {}
        for statement in self.statements:
            for name, node in _bindings(statement):
                if name == "*":  # such an import may replace any name so far
                    bindings = dict.fromkeys(bindings, node)
                bindings[name] = node
        return bindings

    @property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {name: node for name, node in self.bindings.items() if isinstance(node, ast.FunctionDef)}

    @property
    def is_test(self) -> bool:
        return bool(TEST_FILE.search(self.name) and TESTS.search(self.text))

    def seems_to_define(self, function: str, *, where_unread: bool = False) -> bool:
        """Whether its text defines the function, even in a string, a magic, or a cell that is not Python.

        With `where_unread`, only the cells that are not Python are searched.
        """
        texts = [cell.text for cell in self.cells if cell.problem] if where_unread else [self.text]
        return any(re.search(rf"\bdef\s+{function}\b|\b{function}\s*=(?!=)", text) for text in texts)

    def has_the_code_of(self, other: "Program") -> bool:
        return not self.problems and shape(*self.statements) == shape(*other.statements)


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Yield each name that the statement binds, in order, without looking inside functions or classes."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                yield name, node
            case ast.alias():
                yield node.asname or node.name, node
            case _:
                waiting += reversed([*ast.iter_child_nodes(node)])


def names_mentioned(node: ast.AST) -> list[str]:
    """List the variables that the code uses, and then its attributes."""
    parts = list(ast.walk(node))
    variables = [part.id for part in parts if isinstance(part, ast.Name)]
    attributes = [part.attr for part in parts if isinstance(part, ast.Attribute)]
    return variables + attributes


def _is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def shape(*nodes: ast.AST) -> list[object]:
    """Reduce code to a form that is the same whatever its layout, comments and docstrings."""
    outline: list[object] = []
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if _is_remark(node):
            continue
        names_and_literals = [repr(value) for _, value in ast.iter_fields(node) if isinstance(value, str | float | int)]
        outline += [type(node), names_and_literals]
        waiting += ast.iter_child_nodes(node)
    return outline


def is_stub(node: ast.AST | None) -> bool:
    """Whether it is a function that does nothing, or only raises NotImplementedError."""
    if not isinstance(node, ast.FunctionDef):
        return False
    match [statement for statement in node.body if not _is_remark(statement)]:
        case [] | [ast.Return(value=None | ast.Constant(value=None))]:
            return True
        case [ast.Raise(exc=ast.Name(id="NotImplementedError") | ast.Call(func=ast.Name(id="NotImplementedError")))]:
            return True
    return False


def importable(source: bytes) -> bytes:
    """Recode source as UTF-8 if it is text that Python could not import as it stands."""
    with suppress(SyntaxError, UnicodeError, LookupError):
        decode_source(source)
        return source
    with suppress(InputError):
        return decode(source).encode()
    return source


@lru_cache(maxsize=16)
def read_program(name: str, content: bytes) -> Program:
    """Parse a file or a notebook. What cannot be read is noted in the result, and is not raised."""
    is_notebook = name.lower().endswith(".ipynb")
    try:
        if is_notebook:
            texts, prose = _notebook(content)
        else:
            texts, prose = [decode_source(importable(content))], frozenset()
    except Exception:  # nbformat raises many kinds
        what = "a Jupyter notebook" if is_notebook else "plain text"
        return Program(name, (), illegible=f"{name} is not {what}; save it again")
    if sum(map(len, texts)) > MOST_CODE_CHARACTERS:
        too_long = f"{name} has more than {MOST_CODE_CHARACTERS:,} characters of code; hand in less"
        return Program(name, (), illegible=too_long)
    file = PurePosixPath(name).name
    if is_notebook:
        cells = tuple(_cell(f"{file}, code cell {number}", text) for number, text in enumerate(texts, 1))
        return Program(name, cells, in_ipython=True, prose=prose)
    cell = _cell(file, texts[0])
    # A notebook that was saved as .py keeps its magics.
    return Program(name, (cell,), in_ipython=cell.has_magics or "get_ipython()" in cell.text)


def _notebook(content: bytes) -> tuple[list[str], frozenset[str]]:
    """Return the text of each code cell, and the lines of the other cells that are not titles."""
    import nbformat

    cells = nbformat.convert(nbformat.reader.reads(decode(content)), 4).cells
    lines = (line.strip() for cell in cells if cell.cell_type != "code" for line in str(cell.source).splitlines())
    prose = frozenset(line for line in lines if not TITLE.fullmatch(line))
    return [str(cell.source) for cell in cells if cell.cell_type == "code"], prose


def _cell(place: str, text: str) -> Cell:
    """Parse the text as Python, or else as IPython would, with its magics turned into calls."""
    cell = _parsed(place, text, text)
    if cell.tree:
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        python = "" if SHELL_HABIT.fullmatch(text) else TransformerManager().transform_cell(WRAPPERS.sub("", text))
    except (SyntaxError, RuntimeError, ValueError):
        return cell
    if python.strip() != text.strip():
        cell = _parsed(place, text, python)
    return Cell(text, cell.tree, cell.problem, has_magics=cell.tree is not None)


def _parsed(place: str, text: str, python: str) -> Cell:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Cell(text, ast.parse(python))
    except SyntaxError as error:
        line = f", line {error.lineno}: {(error.text or '').strip()[:150]}" if error.lineno else ""
        return Cell(text, None, f"{place}{line}\n{type(error).__name__}: {error.msg}")
    except (ValueError, RecursionError, MemoryError):
        return Cell(text, None, f"{place} is not Python that can be read")
