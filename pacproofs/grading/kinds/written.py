"""What the questions with a written answer share: finding it, and reading it apart from marking it."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self, cast

from pacproofs.claims.library import Library
from pacproofs.errors import InputError
from pacproofs.grading.intake.answers import Written, is_blank, loosely, text_of
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.question import MOST_VERSIONS, Asked, Question, T, agreed, no_answer, wrapped
from pacproofs.grading.kinds.stated import misstated
from pacproofs.grading.marks import Mark, for_review, unanswered
from pacproofs.grading.sandbox.parent import Sandbox


def comment(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in wrapped(text))


class WrittenQuestion(Question[T]):
    blank: ClassVar[str] = 'answer = ""'
    is_tested_by_default: ClassVar[bool] = False  # whether `preview` runs `against_claim` unasked

    def __init__(self, table: T, library: Library) -> None:
        super().__init__(table, library)
        self._marked: dict[str, Mark] = {}  # most of a class gives the same answers

    @classmethod
    def of(cls, asked: Asked, **stand_ins: Any) -> Self:
        """The question as a student has it, with anything in place of its secret keys."""
        return cls(cast(T, cls.schema.model_construct(**dict(asked.form), points=1, **stand_ins)), asked.library)

    @property
    def heading(self) -> str:
        """Its id as a key of TOML. In quotes, q1.a stands apart from q1."""
        return self.table.id if re.fullmatch(r"[A-Za-z0-9_-]+", self.table.id) else f'"{self.table.id}"'

    def skeleton(self) -> str:
        return f"[{self.heading}]\n{self.blank}"

    def stub(self) -> str:
        return f"{comment(self.with_points())}\n{self.skeleton()}"

    @classmethod
    def content(cls, written: Written) -> Any:
        if written.problem:
            raise InputError(written.problem, "", code="unreadable-answer")  # the problem ends with its cure
        return written.value

    @classmethod
    @abstractmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        """How `mark` reads the answer, as far as that needs no key. Raises InputError if it cannot."""

    @classmethod
    def against_claim(cls, answer: Any, asked: Asked) -> Mark | None:
        """What a student could learn by writing the claim out and checking it."""
        return None

    @abstractmethod
    def mark(self, answer: Any) -> Mark:
        """Raises InputError if the answer cannot be read."""

    def mark_example(self, answer: Any, sandbox: Sandbox) -> Mark:
        if is_blank(answer):
            return unanswered("It is blank.")
        key = repr(answer)
        if key not in self._marked:
            # A check that the clock or the memory cuts short raises, so what is kept depends on the answer alone.
            try:
                self._marked[key] = self.mark(answer)
            except InputError as error:
                self._marked[key] = for_review(f"it cannot be read: {error}")
        return self._marked[key]

    def mark_work(self, work: Work, sandbox: Sandbox) -> Mark:
        versions = _distinct(work.answers_to(self.table.id))
        if not versions:
            return self.not_found(work)
        marks = {
            f"{version.file} ({number})": self.mark_version(version, sandbox)
            for number, version in enumerate(versions[:MOST_VERSIONS], 1)
        }
        mark = agreed(marks, len(versions))
        illegible = [stray.file for stray in work.strays if not stray.heading and stray.file != versions[0].file]
        return mark.unless(f"{illegible[0]} cannot be read") if illegible else mark

    def mark_version(self, written: Written, sandbox: Sandbox) -> Mark:
        try:
            mark = self.mark_example(self.content(written), sandbox)
        except InputError as error:
            return for_review(f"it cannot be read: {written.file}: {error}")
        if written.heading != self.table.id:
            return mark.saying(f"[{written.heading}] was read as [{self.table.id}].")
        return mark

    def not_found(self, work: Work) -> Mark:
        name = self.table.id
        if strays := work.strays:
            places = [_describe(stray) for stray in strays[:5]]
            return for_review(f"nothing is under [{name}], but {', and '.join(dict.fromkeys(places))}")
        has_heading = any(work.question_of(written) == name for written in work.written)
        for attempt in work.attempts:
            keys = map(loosely, attempt.value if isinstance(attempt.value, dict) else ())
            is_garbled = attempt.problem or re.search(r"(?im)^answer *=", attempt.raw)
            has_it_as_key = loosely(name) in keys and name not in ("m", "answer")
            if (is_garbled and not has_heading) or has_it_as_key:
                return for_review(f"nothing is under [{name}], but its answer may be under [{attempt.heading}]")
        for remark in work.comments:
            if work.question_of(remark) == name:
                return for_review(f"nothing is under [{name}] but a comment, in {remark.file}: {remark.value[:80]}")
        if not work.attempts and (holder := self.mentioned_in(work)):
            return for_review(f"no answers.toml is filled in, but the answer may be in {holder}")
        return no_answer(work, f"under [{name}] in answers.toml")

    def mentioned_in(self, work: Work) -> str | None:
        """A file that names the question more often than the starter's do, as in a notebook's text."""
        words = [re.escape(word) for word in re.split("[-_]", self.table.id)]
        if len(words) > 1:
            name = re.compile(rf"(?i)\b{'[-_ ]'.join(words)}\b")
        else:  # one word, such as "proof", counts only as a heading
            name = re.compile(rf'(?im)^[\s"#]*\[+{words[0]}[].]')

        def count(holder: Work, file: str) -> int:
            return len(name.findall(text_of(holder.files[file])))

        endings = (".py", ".ipynb", ".json", ".yaml", ".yml", ".csv")
        given = sum(count(work.starter, file) for file in work.starter.named(*endings)) if work.starter else 0
        return next((file for file in work.named(*endings) if count(work, file) > given), None)

    def faults_in_starter(self, starter: Work) -> Iterator[str]:
        name = self.table.id
        places = [written for written in starter.written if written.heading == name]
        if not places:
            yield f"No file of it has the heading [{name}]; add it to answers.toml."
        for place in places:
            if place.problem:
                yield f"{place.file}: {place.problem}"
            text = text_of(starter.files[place.file])
            # The task is the comment just above the heading, and any just below.
            task = re.search(rf'(?m)((?:^[ \t]*#.*\n)*)^\[+"?{re.escape(name)}[]."].*\n((?:[ \t]*#.*\n)*(?=\w))?', text)
            yield from misstated("".join(task.groups("")) if task else "", self.table.points, self.values)


def _distinct(versions: Sequence[Written]) -> list[Written]:
    """The first of each set of versions that say the same."""
    first: dict[str, Written] = {}
    for version in versions:
        first.setdefault(repr((version.value, version.problem, version.raw)), version)
    return list(first.values())


def _describe(stray: Written) -> str:
    place = f"{stray.file} has [{stray.heading[:80]}]" if stray.heading else stray.file
    return f"{place}: {stray.problem}" if stray.problem else place
