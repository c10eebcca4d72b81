"""The student picks options by their letters. Only the right ones, and all of them, earn the marks."""

from string import ascii_lowercase
from typing import Any

from pydantic import Field

from pacproofs.claims.library import Library
from pacproofs.claims.schema import Text
from pacproofs.errors import InputError
from pacproofs.grading.kinds.options import lookalikes, plain, read_options
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, right, wrong
from pacproofs.support.files import inside


class _Options(Form):
    options: list[Text] = Field(min_length=2, max_length=len(ascii_lowercase))


class ChoiceForm(_Options):
    several: bool = True


class ChoiceTable(_Options, QuestionTable):
    answer: Any


class ChoiceQuestion(WrittenQuestion[ChoiceTable]):
    schema, form = ChoiceTable, ChoiceForm
    has_fixed_answer = True

    def __init__(self, table: ChoiceTable, library: Library) -> None:
        super().__init__(table, library)
        self.letters, self.has_several = [*ascii_lowercase[: len(table.options)]], isinstance(table.answer, list)
        if len({*map(plain, table.options)} - {""}) < len(table.options):
            error = InputError("one is blank, or two are the same", "change it", code="bad-options")
            raise error.within("options", "options")
        letters = table.answer if self.has_several else [table.answer]
        self.key = sorted({str(letter).casefold() for letter in letters})
        with inside("answer", "answer"):
            if not self.key or not {*self.key} <= {*self.letters}:
                cure = f'write a letter from "a" to "{self.letters[-1]}", or a list of them'
                raise InputError("it names no option", cure, code="bad-key")

    def notes(self) -> list[str]:
        options = [
            f"- ({letter}) {' '.join(option.split())}"
            for letter, option in zip(self.letters, self.table.options, strict=True)
        ]
        how = "the letter of every right option, with commas between" if self.has_several else "one letter"
        asked = f"Give {how}."
        if lookalikes(self.table.options):
            asked += " Keep the brackets round a letter, since a bare one may also be the text of an option."
        return ["\n".join(options), asked]

    def public(self) -> dict[str, Any]:
        return {**super().public(), "several": self.has_several}

    def own_answer(self) -> Any:
        return self.unambiguous(self.key)

    def trivial_answers(self) -> list[Any]:
        return [] if self.letters == self.key else [self.unambiguous(self.letters)]

    def unambiguous(self, letters: list[str]) -> list[str]:
        twins = lookalikes(self.table.options)
        return [f"option {letter}" if letter in twins else letter for letter in letters]

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        letters = read_options(answer, asked.form.options if asked else [*ascii_lowercase])
        if len(letters) > 1 and asked and not asked.form.several:
            raise InputError(f"it names the options {', '.join(letters)}", "give one letter", code="not-one-option")
        return f"the {'options' if len(letters) > 1 else 'option'} {', '.join(letters)}"

    def mark(self, answer: Any) -> Mark:
        letters = read_options(answer, self.table.options)
        chosen = ", ".join(letters)
        if letters == self.key:
            return right(f"Correct: {chosen}.")
        why = "which is not right" if self.has_several or len(letters) == 1 else "but only one option is right"
        return wrong(f"chose {chosen}", f"You chose {chosen}, {why}.")
