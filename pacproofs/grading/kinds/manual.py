"""The student writes any text, and a person marks it."""

from typing import Any

from pacproofs.grading.intake.answers import Written, is_blank
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.question import Asked, QuestionTable
from pacproofs.grading.kinds.typed import unescaped
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review
from pacproofs.grading.sandbox.parent import Sandbox


def _text(answer: Any) -> str:
    if isinstance(answer, dict):
        filled = {key: _text(value) for key, value in answer.items() if not is_blank(value)}
        return "\n".join(text if key.casefold() == "answer" else f"{key}: {text}" for key, text in filled.items())
    return "\n".join(map(_text, answer)) if isinstance(answer, list) else unescaped(str(answer)).strip()


class ManualQuestion(WrittenQuestion[QuestionTable]):
    schema = QuestionTable
    needs_a_person = True
    blank = "answer = '''\n\n'''"

    def notes(self) -> list[str]:
        return ["Answer in words. A person will mark it."]

    @classmethod
    def content(cls, written: Written) -> Any:
        """Text that is not valid TOML can still be read by a person."""
        return written.raw or written.value

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        return f"a text of {len(_text(answer).split())} words"

    def mark(self, answer: Any) -> Mark:
        return for_review("it is marked by hand").saying("The answer:", _text(answer))

    def mark_work(self, work: Work, sandbox: Sandbox) -> Mark:
        texts = dict.fromkeys(_text(self.content(version)) for version in work.answers_to(self.table.id))
        if not texts:
            return self.not_found(work)
        places = [
            *(f"{stray.file}, from [{stray.heading}" for stray in work.strays if stray.heading),
            *work.unread,
            *work.prose,
        ]
        mark = self.mark("\n\nAnother version:\n".join(texts))
        return mark.saying(f"It may go on in: {'; '.join(places[:5])}") if places else mark
