"""The names that a text may use, and the little that the reader must know of their sorts.

Sorts tell a call from a product, and a size from an absolute value. They are only estimated here. The resolver
checks them, so a wrong estimate gives an error and never another meaning.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from pacproofs.core.formula.parser import GREEK, is_name, spell_name
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import FUNCTIONS, INTERNAL, LOOPS, Scope
from pacproofs.core.formula.written import COMPARISONS, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic.sorts import BOOL, CONCEPT, INT, NUMERIC, POINT, REAL, SAMPLE, Sort, members, set_of
from pacproofs.core.logic.terms import Operator
from pacproofs.errors import InputError, suggest
from pacproofs.syntax.grammar import ambiguous
from pacproofs.syntax.spellings import DERIVED_FUNCTIONS, INFINITIES, NUMBER_WORDS, PREFIX_FUNCTIONS, SYNONYMS

LONGEST_SPLIT_WORD = 24
MOST_LETTERS_IN_A_ROW = 3  # more are a word, such as "mean", and no product
IMPLICIT_SORTS = {"S": SAMPLE, "c": CONCEPT, "m": INT, "X": set_of(POINT)}
STATEMENTS = (*COMPARISONS, "and", "or", "not", "in", "not in", "apply", "True", "False")


@dataclass(frozen=True)
class Vocabulary:
    scope: Scope
    local: Mapping[str, Sort | None] = field(default_factory=dict)  # bound names, with None for an unknown sort
    is_open: bool = False  # whether a name that is not in scope is taken on trust
    is_in_proof: bool = False  # where a set of samples, such as {error(h) > eps}, is an event
    aliases: Mapping[str, str] = field(default_factory=dict)  # the name that is meant, for one that is typed
    families: Mapping[str, str] = field(default_factory=dict)  # the let that is meant by a name with a subscript
    _let_sorts: dict[str, Sort | None] = field(default_factory=dict)

    @cached_property
    def names(self) -> set[str]:
        return {*self.scope.names(), *self.local, "True", "False"}

    def binding(self, name: str, over: Written) -> "Vocabulary":
        """With a variable for a member of this collection."""
        sort = self.sort(over)
        return replace(self, local={**self.local, name: members(sort) if sort else None})

    def meaning(self, name: str) -> object:
        return None if name in self.local else self.scope.meaning(name)

    def known(self, word: str) -> str | None:
        """The name in scope, or the derived function, that this word spells."""
        name = spell_name(word)
        if name in self.aliases and name not in self.local:
            return self.aliases[name]
        spellings = [name, SYNONYMS.get(name, name)]
        head, underscore, subscript = name.partition("_")
        for letter in (head, SYNONYMS[head]) if head in ("eps", "epsilon") else (head,):
            spellings.append(letter + underscore + subscript)
            if subscript.isdigit():
                spellings.append(letter + subscript)
        if len(name) > 1 and name.lower() in (*FUNCTIONS, *DERIVED_FUNCTIONS):
            spellings.append(name.lower())
        if name == "P" and self.scope.symbols is None:
            spellings = [name]
        return next((one for one in spellings if one in self.names or one in DERIVED_FUNCTIONS), None)

    def is_built_in(self, name: str) -> bool:
        """Whether it is one of the functions that every formula has, and no name hides it."""
        is_function = name in (*FUNCTIONS, *LOOPS, *DERIVED_FUNCTIONS)
        return is_function and name not in self.local and self.scope.meaning(name) is FUNCTIONS.get(name)

    def arity(self, name: str) -> int:
        """How many arguments a let or a symbol takes."""
        meaning = self.meaning(name)
        if isinstance(meaning, Let):
            return len(meaning.parameters)
        return len(meaning.takes) if isinstance(meaning, Operator) else 0

    def is_function(self, name: str) -> bool:
        return self.is_built_in(name) or self.arity(name) > 0

    def split(self, word: str) -> list[str] | None:
        """The factors that a word runs together, as in `em` or `nln2`. It is an error if it splits in two ways."""
        if len(word) > LONGEST_SPLIT_WORD or word.lower() in (*GREEK.values(), "epsilon", *NUMBER_WORDS, *INFINITIES):
            return None

        @cache
        def ways(start: int) -> list[list[str]]:
            if start == len(word):
                return [[]]
            return [[piece, *rest] for piece in self._pieces(word, start) for rest in ways(start + len(piece))][:2]

        if len(ways(0)) > 1:
            raise ambiguous(f"'{word}'", *map(" ".join, ways(0)), cure="write each * and each bracket")
        pieces = ways(0)[0] if ways(0) else []
        if {"log2", "log10"} & set(pieces[:-1]):
            cure = "write log2(n) or ln(2*n)"
            raise ambiguous(f"'{word}'", "a logarithm to that base", "that of a product", cure=cure)
        letters = [piece for piece in pieces if len(piece) == 1 and piece.isascii() and piece.isalpha()]
        return pieces if pieces and len(letters) <= MOST_LETTERS_IN_A_ROW else None

    def _pieces(self, word: str, start: int) -> Iterator[str]:
        rest = word[start:]
        if rest[0].isdigit():
            if start and not word[:start].endswith(("log", "lg")):  # or log2 would also be log 2
                yield rest[: len(rest) - len(rest.lstrip("0123456789"))]
            return
        for end in range(1, len(rest) + 1):
            piece = rest[:end]
            if piece[-1].isdigit() and rest[end : end + 1].isdigit():
                continue
            name = self.known(piece)
            if piece == "e" or (name and self._may_be_factor(name, piece, is_last=end == len(rest))):
                yield piece

    def _may_be_factor(self, name: str, piece: str, is_last: bool) -> bool:
        if self.is_built_in(name):
            return name == piece and len(name) > 1 and (is_last or name in PREFIX_FUNCTIONS)
        return self.sort(Name(name)) in (*NUMERIC, None) and (is_last or not self.arity(name))

    def unknown(self, word: str) -> InputError:
        if word.startswith("\\") or not is_name(word):
            return InputError(f"'{word[:40]}' is not read here", "write it in another way", code="syntax", token=word)
        name = spell_name(word)[:60]
        return InputError(f"unknown name '{name}'", suggest(name, self.names), code="unknown-name", name=name)

    def sort(self, node: Written) -> Sort | None:
        """Its sort, or None if that depends on a name whose sort is not known."""
        match node:
            case Numeral():
                return REAL
            case Name(name):
                return self._sort_of_name(name)
            case Loop("set"):
                member = self.binding(node.var.id, node.over).sort(node.body)
                return set_of(member or POINT)
            case Loop():
                return BOOL if node.op in ("all", "any") else REAL
            case Form("call", (Name(name), *args)):
                return self._sort_of_call(name, args)
            case Form("target" | "sample", (inner, _)) | Form("if", (_, inner, _)):
                return self.sort(inner)
            case Form("index", (whole, _)):
                return {SAMPLE: POINT, POINT: REAL, None: None}.get(self.sort(whole))
            case Form("set", (first, *_)):
                return set_of(self.sort(first) or POINT)
            case Form("point"):
                return POINT
        return BOOL if node.op in STATEMENTS else REAL

    def _sort_of_name(self, name: str) -> Sort | None:
        if name in self.local:
            return self.local[name]
        meaning = self.scope.meaning(name)
        if meaning is None:
            return IMPLICIT_SORTS.get(name) if self.scope.symbols is not None else None
        if isinstance(meaning, Let):
            return self._sort_of_let(name, meaning)
        if isinstance(meaning, Operator):
            return meaning.gives if isinstance(meaning.gives, Sort) else None
        return meaning.sort

    def _sort_of_let(self, name: str, let: Let) -> Sort | None:
        if let.latex:
            inner = Vocabulary(Scope({}, {}, INTERNAL), dict(zip(let.parameters, let.sorts, strict=True)))
            return inner.sort(let.body)
        if name not in self._let_sorts:
            self._let_sorts[name] = None  # in case it is defined in terms of itself
            self._let_sorts[name] = replace(self, local=dict.fromkeys(let.parameters)).sort(let.body)
        return self._let_sorts[name]

    def _sort_of_call(self, name: str, args: list[Written]) -> Sort | None:
        if not self.is_function(name):
            return {CONCEPT: BOOL, None: None}.get(self._sort_of_name(name), REAL)
        if not self.is_built_in(name):
            return self._sort_of_name(name)
        function = FUNCTIONS.get(name)
        if function and isinstance(function.gives, Sort):
            return function.gives
        if function and name in ("subsets", "maps", "union") and args and not isinstance(function.gives, Sort):
            collection = set_of(members(self.sort(args[0]) or SAMPLE) or POINT)
            return collection if name == "union" else function.gives(collection)
        return BOOL if name == "finite" else REAL

    def follows(self, node: Written, key: str) -> bool:
        """Whether it would change with `target=` or `sample=`, which is the `key`."""
        usual = {"target": ("c", "h", "error"), "sample": ("S", "h", "learned")}[key]
        waiting, seen = [node], set[str]()
        while waiting:
            match waiting.pop():
                case Name(name) if name in self.scope.lets:
                    if name not in seen:
                        seen.add(name)
                        waiting.append(self.scope.lets[name].body)
                case Name(name) if name in (*usual, "consistent", "empirical_error"):
                    if name not in self.local or name == "S":
                        return True
                case Form(op, args):
                    waiting += args[1:] if op == key else args
                case Loop(_, _, over, where, body, args):
                    waiting += [over, where, body, *args]
        return False
