"""What in a text may be the answer to a written question: as the grader reads it, or as a student would."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from pacproofs.files import MAX_CHARACTERS
from pacproofs.grading.answers import is_blank, loosely, parts
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.starter import starter_files
from pacproofs.grading.work import Work

Answer = tuple[str, Any]  # a question's id, and what may answer it
MOST_LINES, MOST_LINE_LENGTH = 200, 300  # that are read under a heading
MOST_VALUES, MOST_BARE_NUMBERS = 20, 2  # for one question in one text. More are a column of data
COMMENT_MARK = re.compile(r"^[ \t]*(?:[#;%>+]|//)+ ?")
# A line that starts with a question's id: [q1], [[q1.step]], ## Question q1, or q1: 99.
LABEL = r"""
    ^[ \t#;%>+*/|-]* (?:ok[ ]+)?
    (?P<opening> \[+[ ]? | (?:question|problem|exercise)[ ]+ )?
    ["']? (?P<id>{any_id}) ["']? (?:\.(?:steps?|let|atoms?)\b[\w.]*)? (?![\w-]|\.\w)
    [\] *]* (?P<rest>.*)
"""
ENTRY = re.compile(r"""["']([\w.-]+)["'] *: *("[^"\n]*"|'[^'\n]*'|[\d./]+)""")  # of a dictionary in Python
TOML_LINE = re.compile(r"""\s*(?:[\[\]{]|["']?[\w.-]+["']?\s*=)""")
BLANK_LINE = re.compile(r"""\s*\w+\s*=\s*(?:""|''|\[\s*\])\s*""")
CUE = r"""(?i:\b(?:answers?|ans|key|solution|result|correct)\b["'*]*\s*(?:is|are|should be|[=:,]|- )?\s*)"""
SAYS_THE_ANSWER = re.compile(rf"(?i)\W*(?:(?:the|correct|right|my|model) )*{CUE}(.+)")
NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?![\w%]|\.\d)"
# What a starter may put where an answer in words will go.
PROMPT = re.compile(r"(?i)\b(your|todo|fixme|answer (goes )?here)\b|^\W*(write|type|replace|explain|put|fill)\b")
WORDS = re.compile(r"[^\W\d]{2,},? [^\W\d]+,? [^\W\d]{2,}")


class AnswerFinder:
    def __init__(self, assignment: Assignment) -> None:
        self.questions = {one.table.id: one for one in assignment.questions if not one.runs_code}
        self.ids = [question.table.id for question in assignment.questions]
        self.by_loose_id = {loosely(name): name for name in self.ids}
        # Students are meant to see what the starter would say if it were written from the questions.
        public = b"\n".join(starter_files(assignment.title, assignment.questions, {}).values()).decode()
        self.public_comments = {line for line in public.splitlines() if line.startswith("#")}
        self.public_words = set(map(loosely, self.public_comments))
        self.public_numbers = set(re.findall(NUMBER, public))
        longest_first = sorted(self.ids, key=len, reverse=True)
        any_id = "|".join("[-_. ]?".join(map(re.escape, re.split("[-_.]", name))) for name in longest_first)
        self.label = re.compile(LABEL.format(any_id=any_id), re.IGNORECASE | re.MULTILINE | re.VERBOSE)

    def in_data(self, data: Any) -> Iterator[Answer]:
        """Under a question's id, at any depth of JSON."""
        found, waiting = [], [data]
        while waiting:
            value = waiting.pop()
            waiting += parts(value)
            if isinstance(value, dict):
                found += [(self.by_loose_id.get(loosely(key), ""), answer) for key, answer in value.items()]
        yield from self.without_data(found)

    def in_text(self, place: str, text: str) -> Iterator[Answer]:
        named_for = self.by_loose_id.get(loosely(PurePosixPath(place).stem))
        if named_for and len(text) <= MOST_LINE_LENGTH:
            text = f"[{named_for}]\n{text}"
        labels = list(self.label.finditer(text))
        headings = [label for label in labels if _is_heading(label)]
        if headings:
            yield from self.in_tables(text[headings[0].start() :])
        found = [answer for label in labels for answer in self.beside(label)]
        starts = [heading.start() for heading in headings]
        for heading, (start, end) in zip(headings, pairwise([*starts, len(text)]), strict=True):
            name = self.by_loose_id.get(loosely(heading["id"]), "")
            lines = [*_comment_above(text[max(0, start - 10_000) : start]), *_lines_below(text[heading.end() : end])]
            found += [(name, value) for value in self.in_lines(name, lines)]
        if len(text) <= MAX_CHARACTERS:
            found += [(self.by_loose_id.get(loosely(key), ""), _unquoted(value)) for key, value in ENTRY.findall(text)]
            said = [value for value in re.findall(f"{CUE}({NUMBER})", text) if self.is_telling(value, 2)]
            found += [(name, value) for name in self.questions for value in said]
            if labels and not headings and all(TOML_LINE.match(line) or line[:1] in " #" for line in text.splitlines()):
                yield from self.as_graded(text)
        yield from self.without_data(found)

    def without_data(self, found: list[Answer]) -> Iterator[Answer]:
        for name, question in self.questions.items():
            values = {repr(value): value for other, value in found if other == name and not is_blank(value)}
            if len(values) <= MOST_VALUES and not question.needs_a_person:
                yield from ((name, value) for value in values.values())

    def in_tables(self, text: str) -> Iterator[Answer]:
        """As it stands, with its comments switched on, and with only the lines that look like TOML."""
        lines = [line for line in text[:MAX_CHARACTERS].splitlines() if line not in self.public_comments]
        switched_on = [COMMENT_MARK.sub("", line) for line in lines]
        typed, commented, both = [], [], []
        for line, plain in zip(lines, switched_on, strict=True):
            if not TOML_LINE.match(plain) or BLANK_LINE.fullmatch(plain):
                continue
            is_heading = self.label.match(plain) and plain.lstrip().startswith("[")
            both.append(plain)
            if is_heading or line == plain:
                typed.append(plain)
            if is_heading or line != plain:
                commented.append(plain)
        filled = [line for line in switched_on if not BLANK_LINE.fullmatch(line)]
        for version in dict.fromkeys(map("\n".join, (lines, filled, typed, commented, both))):
            yield from self.as_graded(version)

    def as_graded(self, text: str) -> Iterator[Answer]:
        """With no starter to take away from it."""
        work = Work({"answers.toml": text.encode(errors="replace")[:MAX_CHARACTERS]}, ids=self.ids)
        for name, question in self.questions.items():
            for written in work.answers_to(name):
                is_any_text = question.needs_a_person and written.raw  # such as the task, under its heading
                if not written.problem and not is_any_text:
                    yield name, written.value

    def beside(self, label: re.Match[str]) -> Iterator[Answer]:
        """As in `finite-m: 99`. Code and data have many lines like `m = 3`, so a short id needs a telling value."""
        name, rest = self.by_loose_id.get(loosely(label["id"]), ""), label["rest"][:MOST_LINE_LENGTH]
        is_short = not label["opening"] and (len(name) == 1 or name.isdigit())
        if not rest or (is_short and rest.startswith((",", ";", "\t"))):
            return
        for value in self.in_lines(name, [rest.lstrip("=:,;|.)-\t ") if not rest.startswith("-") else rest]):
            if not is_short or self.is_telling(value, 2):
                yield name, value

    def in_lines(self, name: str, lines: list[str]) -> Iterator[str]:
        if name not in self.questions:
            return
        bare = []
        for line in lines:
            if line in self.public_comments:
                continue
            line = COMMENT_MARK.sub("", line[:MOST_LINE_LENGTH]).strip()
            statement, _, remark = line.partition("#")
            numbers = [number for number in re.findall(NUMBER, line) if self.is_telling(number, 3)]
            numbers += [number for number in re.findall(NUMBER, remark) if self.is_telling(number, 2)]
            numbers += [number for number in re.findall(f"{CUE}({NUMBER})", line) if self.is_telling(number, 2)]
            yield from numbers
            for part in (statement, remark):
                if said := SAYS_THE_ANSWER.match(part):
                    yield _unquoted(said[1])
                elif part is remark or not self.is_given(name, part):
                    bare.append(_unquoted(part))
        if sum(bool(re.fullmatch(NUMBER, value)) for value in bare) <= MOST_BARE_NUMBERS:
            yield from (value for value in bare if not WORDS.search(value))

    def is_given(self, name: str, line: str) -> bool:
        """Whether it is a part of the task, as an option or `n = 3` is."""
        question = self.questions[name]
        variable, equals, _ = line.partition("=")
        sets_a_value = bool(equals) and variable.strip() in question.values
        is_option = loosely(line) in map(loosely, getattr(question.table, "options", ()))
        return sets_a_value or is_option or (len(line.split()) > 1 and loosely(line) in self.public_words)

    def is_telling(self, value: str, digits: int) -> bool:
        """Whether it has so many significant digits that it is hardly there by chance."""
        return value not in self.public_numbers and len(re.sub(r"\D", "", value).strip("0")) >= digits


def _is_heading(label: re.Match[str]) -> bool:
    return bool(label["opening"]) or not label["rest"].strip(": \t")


def _comment_above(text: str) -> list[str]:
    block: list[str] = []
    for line in reversed(text.splitlines()):
        if not line.lstrip().startswith("#") or TOML_LINE.match(COMMENT_MARK.sub("", line)):
            break
        block.append(line)
    return block


def _lines_below(text: str) -> list[str]:
    """Without a comment that a blank line joins to the next heading."""
    lines = text.split("\n", MOST_LINES)[:MOST_LINES]
    return re.sub(r"\n\n(#.*\n)+\Z", "", "\n".join(lines)).splitlines()


def _unquoted(value: str) -> str:
    return value.strip().rstrip(",;.|").strip("\"'`* ")
