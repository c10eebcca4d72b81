"""What in a text may be the answer to a written question: as the grader reads it, or as a student would."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.intake.answers import is_blank, loosely, parts
from pacproofs.grading.intake.work import Work
from pacproofs.grading.publish.leaks import essays, layout, prose
from pacproofs.grading.publish.leaks.copies import DISPLAY
from pacproofs.grading.publish.leaks.layout import COMMENT_MARK, MOST_LINE_LENGTH, TOML_LINE, Label, Line, Section
from pacproofs.grading.publish.leaks.prose import NUMBER, WORDS
from pacproofs.grading.publish.starter import starter_files
from pacproofs.support.files import MAX_CHARACTERS
from pacproofs.syntax.spellings import NUMBER_WORDS

MOST_CANDIDATES, MOST_BARE_NUMBERS = 20, 2  # for one question in one text. More are a column of data
LEAST_ESSAY_WORDS = 3  # of an answer for a person to mark
ENTRY = re.compile(r"""["']([\w.-]+)["'] *: *("[^"\n]*"|'[^'\n]*'|[\d./]+)""")  # of a dictionary in Python
BLANK_LINE = re.compile(r"""\s*\w+\s*=\s*(?:""|''|\[\s*\])\s*""")
ENDLESS_KEY = re.compile(r"(?m)^(?:[^.=\n]*+\.){100}.*")  # tomllib takes quadratic time over the dots of a key
CUE = r"""(?i:\b(?:answers?|ans|key|solution|result|correct)\b["'*]*\s*+(?:is|are|should be|[=:,]|- )?\s*)"""
SAYS_THE_ANSWER = re.compile(rf"(?i)\W*(?:(?:the|correct|right|my|model) )*{CUE}(.+)")
CUED_NUMBER = re.compile(f"{CUE}({NUMBER})")
ANSWER_COLUMN = re.compile(CUE)
OTHER_COLUMN = re.compile(r"(?i)\b(points?|pts|marks?|score|worth|weight|page|section|chapter|lecture|week|parts)\b")
WORTH = re.compile(r"(?i)\W*+(?P<points>\d++(?:\.\d+)?) ?(?:points?|pts?|marks?)\W*")
COPIES_A_NAME = re.compile(r"\s*\w+ *= *([^\W\d]\w*),?\s*")
BINDS_NAMES = re.compile(r"\s*(?:def |for |import |from \S+ import )(.*)|([\w, ]+)=")


class Candidate(NamedTuple):
    """A value that may answer the question, with the line that it stands on."""

    question: str
    value: Any
    line: int


class AnswerFinder:
    def __init__(self, assignment: Assignment) -> None:
        self.questions = {question.table.id: question for question in assignment.questions if not question.runs_code}
        self.ids = [question.table.id for question in assignment.questions]
        self.choices = {name for name, question in self.questions.items() if question.table.kind == "choice"}
        self.labeller = layout.Labeller(self.ids)
        # Students are meant to see what the starter would say if it were written from the questions.
        public = b"\n".join(starter_files(assignment.title, assignment.questions, {}).values()).decode()
        self.public_comments = {line for line in public.splitlines() if line.startswith("#")}
        self.public_words = set(map(loosely, self.public_comments))
        self.public_numbers = set(re.findall(NUMBER, public))
        self.public_prose = _only_words(assignment.table.text + public)

    def in_data(self, data: Any, source: str) -> Iterator[Candidate]:
        """Yield what stands under a question's id at any depth of JSON, with its line in the source."""
        if data is None:
            return
        line_of_key: dict[str, int] = {}
        for number, line in enumerate(source.split("\n"), 1):
            for key in re.findall(r'"([\w. -]+)"\s*:', line):
                line_of_key.setdefault(key, number)
        candidates, waiting = [], [data]
        while waiting:
            value = waiting.pop()
            waiting += parts(value)
            if isinstance(value, dict):
                candidates += [
                    Candidate(self.labeller.question(key), value[key], line_of_key.get(key, 1)) for key in value
                ]
        yield from self.unless_data(candidates)

    def in_text(self, place: str, text: str) -> Iterator[Candidate]:
        """Yield every candidate in a text. A short file that is named for a question counts as under its heading."""
        lines = [Line(number, line) for number, line in enumerate(text.splitlines(), 1)]
        named_for = self.labeller.question(PurePosixPath(place).stem)
        if named_for and len(text) <= MOST_LINE_LENGTH:
            lines.insert(0, Line(0, f"[{named_for}]"))
        labels = list(self.without_variables(list(self.labeller.labels(lines)), place, lines))
        sections = list(layout.sections([label for label in labels if label.is_heading], lines))
        sections = [section for section in sections if section.heading.question in self.questions]
        is_small = len(text) <= MAX_CHARACTERS

        yield from self.in_toml(labels, lines, is_small)
        for section in sections:
            yield from self.in_essay(section)
            yield from self.in_proof(section)
        written = [label for label in labels if label.question in self.questions]
        rows = [(label, layout.columns(label, lines)) for label in written]
        plain = [answer for label, row in rows for answer in self.beside(label, row)]
        stated = [answer for label in written if not label.rest.startswith("=") for answer in self.stated_beside(label)]
        for heading, above, below in sections:
            plain += self.in_lines(heading.question, [*above, *below])
            stated += self.in_sentences(heading.question, [*above, *essays.before_another_topic(heading, below)])
        if is_small:
            plain += self.anywhere(lines)
        # Each is counted apart, so that a long explanation does not pass a key off as data.
        yield from self.unless_data(plain)
        yield from self.unless_data(stated)
        yield from self.unless_data(answer for label, row in rows for answer in self.in_row(label, row))

    def unless_data(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """Yield each distinct candidate, unless a question has so many that they must be a column of data."""
        by_question: dict[str, dict[str, Candidate]] = {}
        for answer in candidates:
            if answer.question in self.questions and not is_blank(answer.value):
                by_question.setdefault(answer.question, {}).setdefault(repr(answer.value), answer)
        for name, answers in by_question.items():
            if len(answers) <= MOST_CANDIDATES and not self.questions[name].needs_a_person:
                yield from answers.values()

    def without_variables(self, labels: list[Label], place: str, lines: list[Line]) -> Iterator[Label]:
        """Drop a label such as `q2 = a` in a program, where it copies a variable and does not choose the option a."""
        if not labels:
            return
        variables = set()
        for line in lines:
            if binding := BINDS_NAMES.match(line.text):
                variables.update(re.findall(r"\w+", binding[1] or binding[2] or ""))
        for label in labels:
            copied = COPIES_A_NAME.fullmatch(label.line.text)
            is_variable = copied is not None and (place.endswith(".py") or copied[1] in variables)
            if not (is_variable and label.question in self.choices):
                yield label

    def anywhere(self, lines: list[Line]) -> Iterator[Candidate]:
        """Yield each entry of a dictionary, and each number that its line or the one before calls an answer."""
        before = ""
        for number, text in lines:
            for key, value in ENTRY.findall(text):
                yield Candidate(self.labeller.question(key), _unquoted(value), number)
            for match in CUED_NUMBER.finditer(f"{before}\n{text}"):
                if match.end() > len(before) and self.is_distinctive(match[1], 2):
                    yield from (Candidate(name, match[1], number) for name in self.questions)
            before = text.strip() or before

    def in_toml(self, labels: list[Label], lines: list[Line], is_small: bool) -> Iterator[Candidate]:
        """Read the text as a file of answers: from its first heading on, or whole if it is TOML with none."""
        first_heading = next((label.line.number for label in labels if label.is_heading), None)
        if first_heading is not None:
            answers = self.in_tables("\n".join(line.text for line in lines if line.number >= first_heading))
        elif labels and is_small and all(_may_be_toml(line.text) for line in lines):
            labelled = {label.question for label in labels}
            whole = "\n".join(line.text for line in lines)
            answers = ((name, value) for name, value in self.as_graded(whole) if name in labelled)
        else:
            return
        for name, value in answers:
            if self.questions[name].needs_a_person:
                texts = self.own_sentences(" ".join(_filled_values(value)))
            else:
                texts = _filled_values(value)
            if texts:
                yield Candidate(name, value, _line_of(texts[0], name, labels, lines))

    def in_tables(self, text: str) -> Iterator[tuple[str, Any]]:
        """Read TOML as it stands, with its comments switched on, and with only the lines that look like TOML."""
        lines = [line for line in text[:MAX_CHARACTERS].splitlines() if line not in self.public_comments]
        lines = [line for line in lines if not WORTH.fullmatch(line)]  # `in_lines` tells those from answers
        switched_on = [COMMENT_MARK.sub("", line) for line in lines]
        typed, commented, both = [], [], []
        for line, plain in zip(lines, switched_on, strict=True):
            if not TOML_LINE.match(plain) or BLANK_LINE.fullmatch(plain):
                continue
            is_heading = self.labeller.pattern.match(plain) and plain.lstrip().startswith("[")
            both.append(plain)
            if is_heading or line == plain:
                typed.append(plain)
            if is_heading or line != plain:
                commented.append(plain)
        filled = [line for line in switched_on if not BLANK_LINE.fullmatch(line)]
        versions = ["\n".join(version) for version in (lines, filled, typed, commented, both)]
        for version in dict.fromkeys(versions):
            yield from self.as_graded(version)

    def as_graded(self, text: str) -> Iterator[tuple[str, Any]]:
        """Yield each question and answer that the grader would find in this text, if there were no starter."""
        content = ENDLESS_KEY.sub("", text).encode(errors="replace")[:MAX_CHARACTERS]
        work = Work({"answers.toml": content}, ids=self.ids)
        for name, question in self.questions.items():
            for written in work.answers_to(name):
                is_any_text = question.needs_a_person and written.raw  # such as the task, which in_essay tells apart
                if not written.problem and not is_any_text:
                    yield name, written.value

    def in_essay(self, section: Section) -> Iterator[Candidate]:
        """Yield each paragraph that says something of its own, under a question that a person marks."""
        name = section.heading.question
        if not self.questions[name].needs_a_person:
            return
        for paragraph in essays.paragraphs(section):
            text = " ".join(line.text for line in paragraph.lines)
            stated = text if paragraph.is_called_the_answer else " ".join(prose.statements(text))
            if sentences := self.own_sentences(stated):
                opening = sentences[0].split()[0]
                yield Candidate(name, text, next(line.number for line in paragraph.lines if opening in line.text))

    def in_proof(self, section: Section) -> Iterator[Candidate]:
        """Yield all that stands under the heading of a proof, in comments or not, if it displays a formula."""
        name = section.heading.question
        if self.questions[name].table.kind != "proof":
            return
        beside = Line(section.heading.line.number, section.heading.rest)
        lines = [line for line in (beside, *section.below) if line.text not in self.public_comments]
        text = "\n".join(COMMENT_MARK.sub("", line.text) for line in lines)
        if display := DISPLAY.search(text):
            yield Candidate(name, text, lines[text.count("\n", 0, display.start())].number)

    def own_sentences(self, text: str) -> list[str]:
        """The sentences that are neither placeholders nor the task's, if they are enough to be an answer."""
        own = [
            sentence
            for sentence in prose.sentences(text)
            if not prose.is_placeholder(sentence) and not self.is_public(sentence)
        ]
        return own if len(" ".join(own).split()) >= LEAST_ESSAY_WORDS else []

    def beside(self, label: Label, row: list[tuple[str, str]]) -> Iterator[Candidate]:
        """Yield what follows an id, as in `finite-m: 99`. After a short id, as in `m = 3`, it must be distinctive."""
        if not label.rest or (_is_short(label) and label.rest.startswith((",", ";", "\t"))):
            return
        if row and self.is_no_answer(*row[0]):
            return
        rest = label.rest if label.rest.startswith("-") else label.rest.lstrip("=:,;|.)-\t ")
        for answer in self.in_lines(label.question, [Line(label.line.number, rest)]):
            if not _is_short(label) or self.is_distinctive(answer.value, 2):
                yield answer

    def stated_beside(self, label: Label) -> Iterator[Candidate]:
        """Yield what a sentence after an id states, as in `vc: the dimension is 4`, or `vc is 4`."""
        if not _is_short(label):
            yield from self.in_sentences(label.question, [Line(label.line.number, f"It {label.rest.lstrip(': ')}")])

    def in_row(self, label: Label, row: list[tuple[str, str]]) -> Iterator[Candidate]:
        """Yield the cells in the label's row of a table. Outside a column of answers, many numbers are data."""
        if essays.is_code(label.line.text):
            return
        cells = [(top, cell) for top, cell in row if not self.is_no_answer(top, cell)]
        is_data = _is_short(label) or _has_many_numbers(cell for _, cell in cells)
        for top, cell in cells:
            if ANSWER_COLUMN.search(top) or not is_data:
                yield from self.in_lines(label.question, [Line(label.line.number, cell)])

    def in_lines(self, name: str, lines: list[Line]) -> Iterator[Candidate]:
        """Yield each value that stands alone or is called the answer, and any number hardly there by chance."""
        bare = []
        for number, text in lines:
            if text in self.public_comments:
                continue
            line = COMMENT_MARK.sub("", text[:MOST_LINE_LENGTH]).strip()
            statement, _, remark = line.partition("#")
            values = [value for value in re.findall(NUMBER, line) if self.is_distinctive(value, 3)]
            values += [value for value in re.findall(NUMBER, remark) if self.is_distinctive(value, 2)]
            values += [value for value in CUED_NUMBER.findall(line) if self.is_distinctive(value, 2)]
            for part in (statement, remark):
                if said := SAYS_THE_ANSWER.match(part):
                    values.append(_unquoted(said[1]))
                elif self.is_its_worth(name, part):
                    continue
                elif part is remark or not self.is_given(name, part):
                    bare.append(Candidate(name, _unquoted(part), number))
            yield from (Candidate(name, value, number) for value in values)
        if not _has_many_numbers(answer.value for answer in bare):
            yield from (answer for answer in bare if not WORDS.search(answer.value))

    def in_sentences(self, name: str, lines: list[Line]) -> Iterator[Candidate]:
        """Yield what a sentence says that something is. In code, or in "there are 2 parts", it must be distinctive."""
        for number, text in lines:
            line = COMMENT_MARK.sub("", text[:MOST_LINE_LENGTH]).strip()
            if text in self.public_comments or self.is_given(name, line.strip("$")):
                continue
            is_code = essays.is_code(line)
            for sentence in prose.statements(line):
                for value, counts_things in prose.stated_values(sentence):
                    if (is_code or counts_things) and _is_number_or_letter(value) and not self.is_distinctive(value, 2):
                        continue
                    if not self.is_public(sentence):
                        yield Candidate(name, _unquoted(value), number)

    def is_no_answer(self, column: str, cell: str) -> bool:
        """Whether the cell is there for another reason, as in a table of points."""
        is_for_other_things = bool(OTHER_COLUMN.search(column)) and not ANSWER_COLUMN.search(column)
        return is_for_other_things and not self.is_distinctive(cell, 2)

    def is_its_worth(self, name: str, text: str) -> bool:
        """Whether the text only says what the question is worth. The grader would read "4 points" as the answer 4."""
        match = WORTH.fullmatch(text)
        return match is not None and float(match["points"]) == self.questions[name].table.points

    def is_public(self, sentence: str) -> bool:
        return _only_words(sentence) in self.public_prose

    def is_given(self, name: str, line: str) -> bool:
        """Whether it is a part of the task, as an option or `n = 3` is."""
        question = self.questions[name]
        variable, equals, _ = line.partition("=")
        sets_a_value = bool(equals) and variable.strip() in question.values
        is_option = loosely(line) in map(loosely, getattr(question.table, "options", ()))
        return sets_a_value or is_option or (len(line.split()) > 1 and loosely(line) in self.public_words)

    def is_distinctive(self, value: str, digits: int) -> bool:
        """Whether it has so many significant digits that it is hardly there by chance."""
        return value not in self.public_numbers and len(re.sub(r"\D", "", value).strip("0")) >= digits


def _may_be_toml(line: str) -> bool:
    return not line or line.startswith((" ", "#")) or bool(TOML_LINE.match(line))


def _is_short(label: Label) -> bool:
    """Whether its id is one letter or a number, with nothing to announce it. Such a line is often code or data."""
    return not label.is_announced and (len(label.question) == 1 or label.question.isdigit())


def _is_number_or_letter(text: str) -> bool:
    word = text.strip()
    return word.lower() in NUMBER_WORDS or bool(re.fullmatch(rf"{NUMBER}|\w", word))


def _has_many_numbers(texts: Iterable[str]) -> bool:
    numbers = [text for text in texts if re.fullmatch(NUMBER, text)]
    return len(numbers) > MOST_BARE_NUMBERS


def _line_of(words: str, name: str, labels: list[Label], lines: list[Line]) -> int:
    """Find the line where the words start, under the question's label. Failing that, give the label's own line."""
    start = next((label.line.number for label in labels if label.question == name), 1)
    opening = " ".join(words.strip().partition("\n")[0].split()[:3])
    index = start - lines[0].number
    return next((number for number, text in lines[index : index + layout.MOST_SECTION_LINES] if opening in text), start)


def _filled_values(value: Any) -> list[str]:
    """List every value in an answer that is not blank, as text."""
    if isinstance(value, dict | list):
        return [text for part in parts(value) if not is_blank(part) for text in _filled_values(part)]
    return [str(value)]


def _only_words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text.casefold()} ")


def _unquoted(value: str) -> str:
    return value.strip().rstrip(",;.|").strip("\"'`*$ ")
