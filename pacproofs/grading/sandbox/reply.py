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


@dataclass(frozen=True)
class Reply:
    answers: list[Answer]  # one for each call, or fewer that end in an error
    missing: bool  # whether the file ran, and left no such function
    skipped: list[str]  # the statements that failed
    twice: list[str]  # what it defined both before and after one of those
    lacking: list[str]  # the libraries that it could not import
    chance: bool  # whether it may have drawn random numbers
    held_up: bool  # whether it may have seen a pause, or load, on the real clock
    output: str


class _Message(Record):
    confined: bool = False
    loaded: bool = False
    missing: bool = False
    skipped: tuple[str, ...] = ()
    twice: tuple[str, ...] = ()
    labels: list[int] | None = None
    error: str | None = None
    doubt: str = ""
    finished: bool = False
    lacking: tuple[str, ...] = ()
    chance: bool = False
    held_up: bool = False
    output: str = ""


def read_reply(lines: list[bytes], calls: Sequence[Mapping[str, Any]], ending: Answer) -> Reply:
    """`ending` stands for the next answer, if the child stopped before it."""
    messages = []
    for line in lines[: len(calls) + 10]:
        with suppress(ValidationError):
            messages.append(_Message.model_validate_json(line))
    if not messages or not messages[0].confined:
        raise NotStarted(f"the sandbox did not start: {b''.join(lines[-1:]).decode(errors='replace')[:300]}")
    loaded, last = next((message for message in messages if message.loaded), _Message()), messages[-1]
    given = [message for message in messages if message.labels is not None or message.error is not None]
    answers = [_answer(call, message) for call, message in zip(calls, given, strict=False)]
    if not loaded.loaded:
        answers = [(answers or [ending])[0]._replace(doubt="its file could not be run to the end here")]
    elif len(answers) < len(calls) and not loaded.missing and not any(answer.error for answer in answers):
        answers.append(ending)
    skipped, twice, lacking = (
        [text[:1000] for text in texts[:3]] for texts in (loaded.skipped, loaded.twice, last.lacking)
    )
    return Reply(answers, loaded.missing, skipped, twice, lacking, last.chance, last.held_up, last.output[:1000])


def _answer(call: Mapping[str, Any], message: _Message) -> Answer:
    if message.labels is not None and len(message.labels) == len(call["queries"]) and {*message.labels} <= {0, 1}:
        return Answer(message.labels, doubt=message.doubt[:200])
    error = message.error or "It sent the grader something that is not an answer."
    return Answer(error=error[:1500], doubt=message.doubt[:200])
