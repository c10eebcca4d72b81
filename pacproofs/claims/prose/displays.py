"""Parting a display into statements, each with the conditions and the remarks that stand beside it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from pacproofs.claims.prose.outline import (
    ARROW,
    DEFINES,
    END,
    MEMBER,
    RELATION,
    Text,
    blanked,
    groups,
    outline,
    overwritten,
)
from pacproofs.claims.prose.spans import ENVIRONMENTS, ID
from pacproofs.claims.prose.written import IN_THE_MARGIN

LAYOUT = (
    rf"\\begin\{{(?:alignat\*?|alignedat|array)\}}\{{[^{{}}]*\}}|\\(?:begin|end)\{{(?:{ENVIRONMENTS}|alignedat|array)\}}"
    rf"|\\(?:label|[hv]?phantom|[hv]space\*?|color)\{{[^{{}}]*\}}|(?<=\\\\)\[[\d.]+ ?[a-z]{{2}}\]|[∎□■◻✓]|\bQED\b"
    rf"|\\(?:nonumber|notag|qed|qedhere|square|blacksquare|Box|checkmark|hfill|displaystyle|therefore){END}|∴"
    r"|(?<!\\)\\[,;:! ]|(?<![^\n])[ \t]*>(?=[ \t]*(?:\n|\Z|[&\\]))"
)
TEXT = r"\\(?:text(?:rm|it|bf|normal|sf|tt)?|mbox)\s*"
QUANTIFIER = rf"[∀∃]|\\(?:forall|exists){END}"
WORD = r"(?<![\w\\])"
CONDITION = rf"{WORD}(?i:for|whenever|when|provided|where|with|if(?!.*\belse\b))\b|∀|\\forall{END}"
REMARK = rf"{WORD}(?i:by|since|because|as|using|from|due to)\b"
SO = rf"{WORD}(?:and\s+)?(?:so that|so|hence|thus|therefore|then|i\.e\.|that is|which (?:gives|implies|means))(?!\w)"
GAP = rf"\\\\|\\q?quad{END}|&\s*&|⏎"  # ⏎ marks the end of a line of plain text that is a statement of its own
SIGN = rf"{DEFINES}|{ARROW}|{RELATION}|[-+*/−×·]|\\(?:cdot|times|cup|cap|land|lor|wedge|vee){END}|{WORD}(?:or|else)\b"
# Words that are part of a formula, though they are set as text.
IN_A_FORMULA = (
    r"\s*(?:\w+|is [\w ]+|such that|s\.t\.|[\w ]*there (?:is|exists)[\w ]*|(?:not )?consistent with|for some)?\s*"
)
REASON_IN_BRACKETS = (
    rf"\s*(?:{REMARK}|{TEXT}\{{[^{{}}]*\}}\s*$|{TEXT}\{{\s*{REMARK}|\[{ID}\]"
    r"|(?i:union bound|independen|markov|hoeffding|induct|IH\b|defin|linearity|monoton|algebra|symmetry|assumption))"
)


@dataclass
class Assertion:
    """One statement of a display, which may be a chain or a definition."""

    start: int
    stop: int
    conditions: list[Text] = field(default_factory=list)  # such as "for all g in H", with those words


@dataclass
class Display:
    body: Text  # its text, with all but the statements blanked out
    assertions: list[Assertion]
    remarks: list[Text]

    def text_of(self, assertion: Assertion) -> Text:
        return self.body.cut(assertion.start, assertion.stop)


def read_display(typed: Text, is_known: Callable[[str], bool]) -> Display:
    return _Parter(typed, is_known).parted()


def without_layout(typed: Text) -> tuple[str, list[Text]]:
    r"""Without what only sets it in type, and what is written above and below it, as by \overset and \underbrace."""
    text, remarks = blanked(blanked(typed.text, IN_THE_MARGIN), LAYOUT), []
    commands = r"\\(?:(?P<above>overset|stackrel|underset|tag\*?|textcolor)|boxed|fbox|underbrace|overbrace)\s*\{"
    while match := re.search(commands, text):
        start, stop = next(groups(text, match.end() - 1))
        if match["above"]:
            is_definition = re.fullmatch(r"\W*(?:\\text|\\mathrm|\\rm)?\W*(?:def|Delta)\W*", text[start:stop])
            remarks.append(Text(text[start:stop], typed.offset + start))
            text = overwritten(text, match.start(), stop + 1)
            if match["above"].startswith("tag") or not text[stop + 1 :].lstrip().startswith("{"):
                continue
            start, stop = next(groups(text, stop + 1))
            text = overwritten(overwritten(text, start - 1, start), stop, stop + 1)
            if is_definition and text[start:stop] == "=" and len(text[: match.start()].split()) == 1:
                text = overwritten(text, start - 1, start, ":")
            continue
        text = overwritten(overwritten(text, match.start(), start), stop, stop + 1)
        if "brace" in match[0] and (label := re.compile(r"\s*[_^]\s*(?:(\{)|\\?\w+)").match(text, stop + 1)):
            end = next(groups(text, label.end() - 1))[1] + 1 if label[1] else label.end()
            text = overwritten(text, label.start(), end)
    return text, remarks


def _with_plain_words(text: str) -> str:
    r"""Without the \text round the words outside every bracket. Those that start a remark get a ‹ before them."""
    for match in re.finditer(rf"{TEXT}\{{(░*)\}}", outline(text)):
        words = text[slice(*match.span(1))]
        is_expected = re.fullmatch(IN_A_FORMULA, words) or re.match(rf"[\s,;.]*(?:$|{CONDITION}|{SO}|and\b)", words)
        text = overwritten(text, match.start(), match.start(1), "" if is_expected else "‹")
        text = overwritten(text, match.end(1), match.end())
    return text.replace("$", " ")


def _with_ends_of_lines(text: str) -> str:
    """In plain text, two lines that are each a whole statement are two statements."""
    if "\\" in text:
        return text
    lines = list(re.finditer(r"[^\n]*\S[^\n]*", outline(text)))
    for above, below in pairwise(lines):
        runs_on = re.search(rf"(?:{SIGN}|\band|:)\s*$", above[0]) or re.match(rf"\s*(?:{SIGN})", below[0])
        if re.search(RELATION, above[0]) and re.search(RELATION, below[0]) and not runs_on:
            text = overwritten(text, above.end(), above.end() + 1, "⏎")
    return text


class _Parter:
    def __init__(self, typed: Text, is_known: Callable[[str], bool]) -> None:
        text, self.remarks = without_layout(typed)
        text = _with_plain_words(_with_ends_of_lines(text))
        for match in re.finditer(
            r"(&\s*&)|&|(?<![.\w]\w\.\w)(?<!\b\w\.\w)(?<!\.)\.(?=\s*(?:$|\\\\|\\q?quad|⏎))", outline(text)
        ):
            if not match[1]:
                text = overwritten(text, *match.span())
        self.text, self.outline, self.is_known = Text(text, typed.offset), outline(text), is_known
        self.body = " " * len(text)
        self.assertions: list[Assertion] = []
        self.row: list[Assertion] = []  # those that a condition after them covers
        self.leading: list[Text] = []  # the conditions that stand before the statements of this row

    def parted(self) -> Display:
        place = 0
        while (place := self.after_gaps(place)) < len(self.outline):
            place = self.part(place)
        return Display(Text(self.body, self.text.offset), self.assertions, self.remarks)

    def at(self, pattern: str, place: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self.outline, place)

    def next(self, pattern: str, place: int) -> int:
        match = re.compile(pattern).search(self.outline, place)
        return match.start() if match else len(self.outline)

    def after_gaps(self, place: int) -> int:
        gaps = self.at(rf"(?:\s|[,;]|{GAP}|{SO}|and\b)*", place)
        assert gaps
        if re.search(r"\\\\|⏎", gaps[0]) and self.row and not self.at(f"{SIGN}|{CONDITION}", gaps.end()):
            self.row, self.leading = [], []
        return gaps.end()

    def part(self, start: int) -> int:
        """Take the part that starts here, and say where it stops."""
        if self.at(CONDITION, start) and not self.is_unfinished():
            return self.condition(start)
        if self.at(f"‹|{REMARK}", start):
            return self.remark(start)
        bracket = self.at(r"[(\[](░*)[)\]]", start)
        if self.row and not self.is_unfinished() and bracket and self.is_reason(bracket):
            self.remarks.append(self.text.cut(*bracket.span()))
            return bracket.end()
        stop = self.end_of_statement(start)
        part = self.text.cut(start, stop)
        if self.row and not self.is_unfinished() and not self.at(SIGN, start):
            inside = part.cut(1, -1) if re.fullmatch(r"\(░*\)", outline(part.text)) else part
            if self.declares(inside) or (
                inside is not part and re.match(CONDITION, _with_plain_words(inside.text).strip())
            ):
                self.cover(Text(_with_plain_words(inside.text), inside.offset))
                return stop
            if not part.has(f"{RELATION}|{DEFINES}|{ARROW}") and self.is_remark(part, inside is not part):
                self.remarks.append(part)
                return stop
        self.statement(start, stop)
        return stop

    def is_reason(self, bracket: re.Match[str]) -> bool:
        """Whether a bracket holds words or a citation, as (union bound) does, and no factor."""
        inside = self.text.text[slice(*bracket.span(1))]
        if bracket[0][0] == "[" and re.fullmatch(ID, inside):
            return not self.is_known(inside)
        if re.match(rf"\s*(?:{TEXT}\{{\s*)?{CONDITION}", inside):
            return False
        word = re.match(rf"\s*(?:{TEXT}\{{\s*)?([A-Za-z]{{4,}}) +[A-Za-z]", inside)
        return bool(re.match(REASON_IN_BRACKETS, inside) or (word and not self.is_known(word[1])))

    def is_remark(self, part: Text, is_bracketed: bool) -> bool:
        """Whether a part with no relation is one, and not a statement such as consistent(h)."""
        first_word = re.match(r"[A-Za-z][\w']+(?!\w*[(_])", part.text)
        return is_bracketed or part.text.startswith("[") or bool(first_word and not self.is_known(first_word[0]))

    def declares(self, part: Text) -> bool:
        """Whether it is like the "g in H" of "a(g) <= b, g in H"."""
        match = re.match(rf"\\?([^\W\d]+)\s*(?:{MEMBER}|{RELATION})", part.text)
        if not match or self.is_known(match[1]):
            return False
        return re.search(rf"(?<![a-zA-Z]){match[1]}(?![a-zA-Z])", self.body[self.row[0].start :]) is not None

    def end_of_statement(self, start: int) -> int:
        stop = self.next(rf"{GAP}|[,;‹]|{SO}|{REMARK}|{CONDITION}", start + 1)
        quantifier = re.compile(QUANTIFIER).search(self.outline, start, stop + len(r"\forall "))
        if quantifier and quantifier.start() <= stop:
            before = self.outline[start : quantifier.start()]
            is_inside = re.search(rf"(?:^|{SIGN}|\band|\bnot|\\neg|¬|[∧∨])\s*$", before)
            if is_inside:  # it reaches as far as it can
                stop = self.next(rf"\\\\|⏎|‹|{SO}|{REMARK}", quantifier.end())
        elif self.at(r",\s*else\b|(?:for some|with\s+S)\b", stop):
            stop = self.end_of_statement(stop + 1)
        for bracket in re.compile(r"(?<=\s)[(\[](░*)[)\]]").finditer(self.outline, start + 1, stop):
            inside = self.text.text[slice(*bracket.span(1))]
            is_last = not self.outline[bracket.end() : stop].strip() or self.at(rf"\s*(?:{RELATION})", bracket.end())
            follows_term = not re.search(
                rf"(?:{SIGN}|Pr|\\left|\\[bB]igg?l?)\s*$", self.outline[start : bracket.start()]
            )
            if is_last and follows_term and (self.is_reason(bracket) or re.match(CONDITION, inside)):
                return bracket.start()
        return stop

    def is_unfinished(self) -> bool:
        """Whether the last statement ends with a sign."""
        return re.search(rf"(?:{SIGN})$", self.body.rstrip()[-30:]) is not None

    def statement(self, start: int, stop: int) -> None:
        goes_on = bool(self.assertions) and (self.at(SIGN, start) is not None or self.is_unfinished())
        if goes_on and self.at("[-−]", start) and not self.is_unfinished():
            goes_on = not self.text.cut(start, stop).has(RELATION)  # or else the minus starts a statement
        self.body = overwritten(self.body, start, stop, blanked(self.text.text[start:stop], "⏎"))
        if goes_on:
            self.assertions[-1].stop = stop
        else:
            self.assertions.append(Assertion(start, stop, [*self.leading]))
        if self.assertions[-1] not in self.row:
            self.row.append(self.assertions[-1])

    def remark(self, start: int) -> int:
        stop = self.next(rf"{GAP}", start + 1)
        if not self.row and not self.assertions:  # as in "\text{By independence: } a = b"
            stop = min(stop, self.next(r"(?<=[:,])", start + 1))
        self.remarks.append(self.text.cut(start, stop))
        return stop

    def condition(self, start: int) -> int:
        first_sign = self.next(f"{RELATION}|{DEFINES}|:", start)
        if self.row:
            stop = self.next(rf"{GAP}|‹|{SO}|{REMARK}", min(first_sign, self.next(r"\\\\|⏎", start)))
            self.cover(self.text.cut(start, stop))
            return stop
        stop = self.next(rf"{GAP}|,|(?<!\\):(?!=)|\\colon{END}|\.\s|{SO}|\bwe have\b|{QUANTIFIER}", first_sign)
        self.leading.append(self.text.cut(start, stop))
        mark = self.at(rf"[:.]|\\colon{END}|we have\b", stop)
        return mark.end() if mark else stop

    def cover(self, condition: Text) -> None:
        for assertion in self.row:
            assertion.conditions.append(condition)
