"""The keys of a spec file."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pacproofs.support.files import Table
from pacproofs.support.schema_errors import BadCharacter

MAX_CLAIMS = 1000
MAX_ITEMS = 200
MAX_DIMENSION = 50
MAX_PARAMETERS = 100


def _no_control_characters(text: str) -> str:
    # A tab is only suspect before the rest of a LaTeX command, as in "\times".
    if control := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|\t(?:imes|ext|heta|au|ilde|frac|o|op)\b", text):
        raise BadCharacter(
            "it holds a control character, which is what \\frac or \\times becomes between double quotes; "
            "use 'single quotes' or '''triple single quotes'''",
            control.start(),
        )
    return text


def _identifier(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", text):
        raise ValueError("an id is up to 100 letters, digits, dots and hyphens, with no spaces")
    return text


Text = Annotated[str, AfterValidator(_no_control_characters)]
Id = Annotated[str, AfterValidator(_identifier)]
Texts = Annotated[list[Text], Field(max_length=MAX_ITEMS)]
Named = Annotated[dict[Text, Text], Field(max_length=MAX_ITEMS)]


class StepTable(Table):
    id: Id
    given: Named = {}
    assume: Texts | None = None
    when: Text | None = None
    uses: Texts = []
    rule: Text | None = None
    on: Text | None = None
    terms: Texts = []
    definitions: Texts = []
    cite: Text | Texts | None = None
    substitution: Named = Field({}, alias="with")
    assumed: Text | None = None
    show: Text
    why: Text = ""

    @property
    def cites(self) -> list[str]:
        return [self.cite] if isinstance(self.cite, str) else self.cite or []


class ClaimTable(Table):
    id: Id
    title: Text = ""
    plain: Text = ""
    source: Text = ""
    model: Text | None = None
    given: Named = {}
    let: Named = {}
    assume: Texts = []
    show: Text | None = None
    in_words: Text | None = None
    sketch: Text = ""
    expect: Literal["proved", "conditional", "checked", "tested", "assumed", "refuted", "flawed"] | None = None
    sharper: list[Id] = []
    corrected_by: Id | None = None
    assumed: Text | None = None
    scope: dict[Text, Annotated[int, Field(ge=0, le=100_000)]] = {}
    proof: Text | None = None
    step: list[StepTable] = Field([], max_length=MAX_ITEMS)

    @property
    def has_proof(self) -> bool:
        return bool(self.step or self.proof)

    @property
    def is_erratum(self) -> bool:
        return self.expect in ("refuted", "flawed")


class DefinitionTable(Table):
    id: Id
    title: Text = ""
    models: Texts = Field(min_length=1)
    given: Named = {}
    let: Named = {}
    show: Text
    sketch: Text = ""


class ClassTable(Table):
    id: Id
    dimension: int = Field(ge=1, le=MAX_DIMENSION)
    parameters: list[Text] = Field(max_length=MAX_PARAMETERS)
    assume: Texts = []
    holds: Text
    learner: Text | None = None


Classes = Annotated[list[ClassTable], Field(alias="class", max_length=MAX_ITEMS)]


class SpecFile(Table):
    classes: Classes = []
    definition: list[DefinitionTable] = Field([], max_length=MAX_CLAIMS)
    claim: list[ClaimTable] = Field([], max_length=MAX_CLAIMS)
