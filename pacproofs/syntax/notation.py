r"""Reading a symbol back from the LaTeX that typesets it, so that \mathrm{depth}_{s}(x) is depth(s, x).

The templates are those of the prelude and of the model, so a user's own symbols are read back too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from pacproofs.core.formula.resolve import FUNCTIONS, Scope
from pacproofs.errors import InputError
from pacproofs.syntax.grammar import Token
from pacproofs.syntax.tokens import depths, spelt

SUBSCRIPTED = "{#1}_{#2}"  # several symbols look like this, so the reader tells them apart by their sorts
# The functions whose notation the reader knows already. Any other is read back from its template.
IN_THE_GRAMMAR = (
    *("abs", "min", "max", "floor", "ceil", "sqrt", "exp", "factorial", "binomial", "integer"),
    *("implies", "range", "size", "union", "finite"),
)
Pattern = tuple[str | int, ...]  # the texts of tokens, and the numbers of the arguments between them


def with_names(tokens: Sequence[Token], scope: Scope) -> list[Token]:
    """With a name, or a call by name, in place of each symbol that is written as it is typeset."""
    if not any(token.is_latex or token.text == "{" for token in tokens):
        return list(tokens)
    patterns: dict[str | int, list[tuple[str, Pattern]]] = {}
    for name, pattern in sorted(_patterns(scope), key=lambda entry: (-len(entry[1]), entry[0])):
        patterns.setdefault(pattern[0], []).append((name, pattern))
    return _Rewriter(tokens, patterns).rewritten(0, len(tokens))


def _patterns(scope: Scope) -> Iterator[tuple[str, Pattern]]:
    for name in scope.names():
        meaning = scope.meaning(name)
        template = getattr(meaning, "latex", "")
        if meaning is FUNCTIONS.get(name) and name in IN_THE_GRAMMAR:
            continue
        # Where the subscripts are a target or a sample, the reader takes them from there.
        head = template.partition("_{")[0] if "#c" in template or "#S" in template else template
        pattern = _pattern(head)
        is_plain_name = len(pattern) == 1 and (pattern[0] == name or head != template)
        if pattern and not is_plain_name and template != SUBSCRIPTED and isinstance(pattern[0], str):
            yield name, pattern


@lru_cache(maxsize=512)
def _pattern(template: str) -> Pattern:
    pattern: list[str | int] = []
    for number, piece in enumerate(template.split("#")):
        if number:
            if not piece[:1].isdigit():
                return ()
            pattern.append(int(piece[0]))
        pattern += [token.text for token in spelt(piece[1:] if number else piece)]
    try:
        depths(spelt(template))
    except InputError:
        return ()
    return () if pattern and isinstance(pattern[-1], int) else tuple(pattern)


class _Rewriter:
    def __init__(self, tokens: Sequence[Token], patterns: dict[str | int, list[tuple[str, Pattern]]]) -> None:
        self.tokens, self.patterns, self.depths = tokens, patterns, depths(tokens)

    def rewritten(self, start: int, end: int) -> list[Token]:
        result: list[Token] = []
        while start < end:
            token = self.tokens[start]
            is_argument = token.text == "{" and bool(result) and result[-1].kind in ("CARET", "UNDERSCORE")
            for name, pattern in [] if is_argument else self.patterns.get(token.text, []):
                if match := self.matched(pattern, start, end):
                    start, spans = match
                    result += [replace(token, kind="WORD", text=name), *self.arguments(spans)]
                    break
            else:
                result.append(token)
                start += 1
        return result

    def arguments(self, spans: dict[int, tuple[int, int]]) -> list[Token]:
        listed: list[Token] = []
        for _, span in sorted(spans.items()):
            listed += [Token("COMMA", ",", ","), *self.rewritten(*span)]
        return [Token("OPEN", "(", "("), *listed[1:], Token("CLOSE", ")", ")")] if listed else []

    def matched(self, pattern: Pattern, place: int, end: int) -> tuple[int, dict[int, tuple[int, int]]] | None:
        """Where the match ends, and where each argument lies. An argument runs up to the pattern's next token."""
        spans = {}
        for index, wanted in enumerate(pattern):
            if place >= end:
                return None
            if isinstance(wanted, str):
                if self.tokens[place].text != wanted:
                    return None
                place += 1
                continue
            start, depth = place, self.depths[place]
            while place < end and self.depths[place] >= depth:
                token = self.tokens[place]
                if self.depths[place] == depth and token.text == pattern[index + 1] and token.kind != "CLOSE":
                    break
                place += 1
            if place == start:
                return None
            spans[wanted] = (start, place)
        return place, spans
