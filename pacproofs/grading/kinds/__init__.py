"""The kinds of question. Each owns its schema, its marking, its part of the starter and its trivial answers."""

from collections.abc import Mapping
from typing import Any

from pacproofs.errors import InputError, suggest
from pacproofs.grading.kinds.adversary import AdversaryQuestion
from pacproofs.grading.kinds.bound import BoundQuestion
from pacproofs.grading.kinds.choice import ChoiceQuestion
from pacproofs.grading.kinds.counterexample import CounterexampleQuestion
from pacproofs.grading.kinds.learner import LearnerQuestion
from pacproofs.grading.kinds.manual import ManualQuestion
from pacproofs.grading.kinds.proof import ProofQuestion
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.kinds.sample_size import SampleSizeQuestion
from pacproofs.grading.kinds.shatter import ShatterQuestion
from pacproofs.grading.kinds.value import ValueQuestion
from pacproofs.grading.kinds.written import WrittenQuestion

WRITTEN: dict[str, type[WrittenQuestion[Any]]] = {
    "shatter": ShatterQuestion,
    "choice": ChoiceQuestion,
    "proof": ProofQuestion,
    "counterexample": CounterexampleQuestion,
    "manual": ManualQuestion,
    "sample-size": SampleSizeQuestion,
    "bound": BoundQuestion,
    "value": ValueQuestion,
}
KINDS: dict[str, type[Question[Any]]] = {"learner": LearnerQuestion, "adversary": AdversaryQuestion, **WRITTEN}


def kind_of(data: Mapping[str, Any]) -> type[Question[Any]]:
    if (name := str(data.get("kind", ""))) not in KINDS:
        error = InputError(f"unknown kind '{name}'", suggest(name, KINDS), code="unknown-kind", name=name)
        raise error.within("", "kind")
    return KINDS[name]
