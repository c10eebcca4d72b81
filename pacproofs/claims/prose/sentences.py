"""The words of a proof as sentences. A formula or a citation is one character there, so that patterns are short."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pacproofs.claims.prose.displays import without_layout
from pacproofs.claims.prose.outline import Text, blanked, outline
from pacproofs.claims.prose.written import Formula, Piece, Reference, Words

# The characters that stand for them are in the ranges that Unicode leaves for private use.
FIRST_INLINE, FIRST_DISPLAY, FIRST_CITATION = 0xF0000, 0x100000, 0xF8000
INLINE, DISPLAY, CITATION = "[\U000f0000-\U000f7fff]", "[\U00100000-\U00107fff]", "[\U000f8000-\U000fffff]"
FORMULA = f"(?:{INLINE}|{DISPLAY})"
HEADING = r"[ \t]*(?:#|\*\*|__|\\(?:textbf|paragraph|(?:sub)*section))"
MARKUP = (
    r"\\(?:emph|text\w\w|paragraph|(?:sub)*section\*?|item|noindent|(?:begin|end)\{\w+\})"
    r"|[*#{}\"“”~]|(?<!\w)_+|_+(?!\w)"
)
ABBREVIATIONS = {"i.e.": "that is", "s.t.": "such that", "e.g.": "say", "i.i.d.": "iid", "w.r.t.": "in", "w.p.": "wp"}
IN_A_FORMULA = ("in", "not", "or")
SIGNS_IN_WORDS = r"[<>=≤≥≠∈⊆]"


class Break(Enum):
    """What stands before a sentence."""

    NONE = auto()
    SOFT = auto()  # a blank line after a display, from a writer who also puts one before it
    PARAGRAPH = auto()


@dataclass(frozen=True)
class Sentence:
    words: str
    before: Break


class Marks:
    """What each of the private characters stands for."""

    def __init__(self) -> None:
        self.texts: dict[str, Text] = {}

    def add(self, first: int, text: Text) -> str:
        mark = chr(first + len(self.texts))
        self.texts[mark] = text
        return mark

    def __getitem__(self, mark: str) -> Text:
        return self.texts[mark]

    def formula(self, mark: str) -> Text:
        """Without its layout, and without a stop at its end."""
        typed = self.texts[mark]
        text = re.sub(
            r"(?<!\.\.)[.,;]\s*$", "", blanked(without_layout(typed)[0], r"\\q?quad\b|^\s*&|&(?=\s*[=:<>\\])")
        )
        return Text(text, typed.offset).cut(0)

    def among_words(self, mixed: Text, is_known: Callable[[str], bool]) -> str:
        """Words and formulas with no dollars between them, as in "for all g in H with error(g) > eps"."""
        text = re.sub(
            r"\\forall(?![a-zA-Z])|∀", lambda sign: "∀".ljust(len(sign[0])), blanked(mixed.text, r"\\q?quad\b")
        )
        words, start = [], 0
        english = r"∀|s\.t\.|(?<![\w\\^])(?:[A-Za-z]{2,}|a(?= [a-z]{3}))(?![\w(\[^])|\Z"
        for word in re.finditer(english, outline(text)):
            if word[0] not in IN_A_FORMULA and not is_known(word[0]):
                formula = Text(text, mixed.offset).cut(start, word.start())
                stripped = formula.text.strip(",. ")
                if stripped:
                    words.append(self.add(FIRST_INLINE, Text(stripped, formula.offset)))
                if formula.text.endswith(","):
                    words.append(",")
                words.append({"∀": "for all", **ABBREVIATIONS}.get(word[0], word[0]))
                start = word.end()
        return " ".join(words).strip()


def sentences_of(pieces: Sequence[Piece], marks: Marks) -> Iterator[Sentence]:
    text = "".join(_marked(piece, marks) for piece in pieces)
    text = re.sub(r"(?m)^[ \t]*>", "", text)
    before, start = Break.PARAGRAPH, 0
    for gap in re.finditer(r"\n\s*\n|\n(?=[ \t]*#)|\Z", text):
        kind = _break(text[: gap.start()].rstrip(), text[gap.end() :])
        if kind is not Break.NONE:
            for words in _sentences(text[start : gap.start()]):
                yield Sentence(words, before)
                before = Break.NONE
            before, start = kind, gap.end()


def _marked(piece: Piece, marks: Marks) -> str:
    match piece:
        case Words(text):
            return re.sub(f"{FORMULA}|{CITATION}|(?s:<!--.*?-->)", " ", text)
        case Reference(name, _, offset):
            return marks.add(FIRST_CITATION, Text(name, offset))
        case Formula(typed, is_display, offset):
            mark = marks.add(FIRST_DISPLAY if is_display else FIRST_INLINE, Text(typed, offset))
            stop = re.search(r"(?<!\.\.)(?<!\\right)(?<!\\)([.,])[\s}]*$", without_layout(Text(typed, offset))[0])
            return mark + (stop[1] if stop else "")


def _break(above: str, below: str) -> Break:
    """A blank line beside a display may be there only to set it off."""
    if not below.strip() or re.match(HEADING, below):
        return Break.PARAGRAPH
    if re.match(rf"\s*{DISPLAY}", below):
        return Break.NONE
    last = re.search(rf"(\n\s*\n\s*)?{DISPLAY}[.,]?$", above[-200:])
    if not last:
        return Break.PARAGRAPH
    if below.lstrip()[0].islower():
        return Break.NONE
    return Break.SOFT if last[1] else Break.PARAGRAPH


def _sentences(paragraph: str) -> Iterator[str]:
    text = re.sub(r"(?m)^\s*(?:[-+*]|\(?\d+[.)])\s", ". ", paragraph)
    text = re.sub(r"(?m)^[ \t]*#.*$|^[ \t]*\*\*[^*\n]*\*\*[ \t]*$", r"\g<0>. ", text)
    text = " ".join(re.sub(MARKUP, " ", text).split())
    for short, long in ABBREVIATIONS.items():
        text = text.replace(short, long)
    for sentence in re.split(rf"[.!?]+\)?(?:\s|$)|(?<={DISPLAY})\s*(?=[A-Z][a-z ])", text):
        if sentence.strip(" ."):
            yield sentence.strip(" .")
