"""What the child reports, read as plain data that a student's code may have tampered with."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import ValidationError

from pacproofs.errors import GraderFault
from pacproofs.report import Record


class NotStarted(GraderFault):
    """The child ended before it was confined."""


class Answer(NamedTuple):
    """What one call gave: labels, or else an error."""

    labels: Sequence[int] = ()
    error: str = ""
    doubt: str = ""  # why, if it is wrong, the cause may be the grader's
    raised: str = ""  # the name of the exception, if the error is one that the code raised
    timed_out: bool = False


@dataclass(frozen=True)
class Reply:
    answers: list[Answer]  # one for each call, or fewer that end in an error
    missing: bool  # whether the file ran, and left no such function
    skipped: list[str]  # the statements that failed
    twice: list[str]  # what it defined both before and after one of those
    lacking: list[str]  # the libraries that it could not import
    chance: bool  # whether it may have drawn random numbers
    held_up: bool  # whether it may have seen a pause, or load, on the real clock
    unlisted: bool  # whether it tried to import a library that the assignment does not allow
    output: str


class _Message(Record):
    """One line from the child. It says that it is confined, has loaded the file, has made a call, or has finished."""

    confined: bool = False
    loaded: bool = False
    missing: bool = False
    skipped: tuple[str, ...] = ()
    twice: tuple[str, ...] = ()
    labels: list[int] | None = None
    error: str | None = None
    doubt: str = ""
    raised: str = ""
    timed_out: bool = False
    finished: bool = False
    lacking: tuple[str, ...] = ()
    unlisted: bool = False
    chance: bool = False
    held_up: bool = False
    output: str = ""


def read_reply(lines: list[bytes], calls: Sequence[Mapping[str, Any]], ending: Answer) -> Reply:
    """Read the lines that the child wrote. If it stopped early, `ending` stands for the answer that it owed."""
    messages = []
    for line in lines[: len(calls) + 10]:
        with suppress(ValidationError):
            messages.append(_Message.model_validate_json(line))
    if not messages or not messages[0].confined:
        last_line = lines[-1].decode(errors="replace") if lines else ""
        raise NotStarted(f"the sandbox did not start: {last_line[:300]}")
    loading = next((message for message in messages if message.loaded), _Message())
    results = [message for message in messages if message.labels is not None or message.error is not None]
    answers = [_answer(call, message) for call, message in zip(calls, results, strict=False)]
    if not loading.loaded:
        first = answers[0] if answers else ending
        answers = [first._replace(doubt="its file could not be run to the end here")]
    elif len(answers) < len(calls) and not loading.missing and not any(answer.error for answer in answers):
        answers.append(ending)
    last = messages[-1]
    return Reply(
        answers=answers,
        missing=loading.missing,
        skipped=_first_few(loading.skipped),
        twice=_first_few(loading.twice),
        lacking=_first_few(last.lacking),
        chance=last.chance,
        held_up=last.held_up,
        unlisted=last.unlisted,
        output=last.output[:1000],
    )


def _first_few(texts: Sequence[str]) -> list[str]:
    return [text[:1000] for text in texts[:3]]


def _answer(call: Mapping[str, Any], message: _Message) -> Answer:
    if message.labels is not None and len(message.labels) == len(call["queries"]) and {*message.labels} <= {0, 1}:
        return Answer(message.labels, doubt=message.doubt[:200])
    error = message.error or "It sent the grader something that is not an answer."
    raised = message.raised if message.raised.isidentifier() and len(message.raised) < 40 else ""
    return Answer(error=error[:1500], doubt=message.doubt[:200], raised=raised, timed_out=message.timed_out)
